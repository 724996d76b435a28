//! No input makes a reader panic, and whatever is read can be written and read back.

#![no_main]

use klotski::formats::{self, Format, ReadOptions};
use klotski::{InputError, Puzzle};

fn check(outcome: Result<Puzzle, InputError>) {
    match outcome {
        Ok(puzzle) => {
            for written in [formats::to_text(&puzzle), formats::to_json(&puzzle)] {
                assert_eq!(written.parse::<Puzzle>().unwrap(), puzzle);
            }
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A first byte that is small enough names the format.
    let format = data.first().and_then(|&byte| Format::all().nth(byte.into()));
    let data = &data[usize::from(format.is_some())..];
    let options = format.map_or(ReadOptions::new(), |format| ReadOptions::new().format(format));
    for record in formats::records("fuzz", data, options) {
        record.name();
        check(record.parse());
    }
    if let Ok(text) = str::from_utf8(data) {
        formats::looks_inline(text);
        check(formats::inline(text, options));
    }
    if let Ok(maze) = formats::maze("fuzz", data, options) {
        assert!(maze.rows() * maze.columns() <= data.len());
    }
});

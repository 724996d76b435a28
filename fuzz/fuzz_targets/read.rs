//! No input makes a reader panic, and whatever is read can be written and read back.
//!
//! The readers are private to the library, so their modules are compiled in here.

#![no_main]
#![allow(dead_code, unused_imports)]

#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/maze/grid.rs"]
mod maze;
#[path = "../../src/puzzle/mod.rs"]
mod puzzle;
#[path = "../../src/text.rs"]
mod text;

use clap::ValueEnum;
use formats::{Format, InputError, ReadOptions};
use maze::Maze;
use puzzle::Puzzle;

fn check(outcome: Result<Puzzle, InputError>) {
    match outcome {
        Ok(puzzle) => {
            for written in [formats::to_text(&puzzle), formats::to_json(&puzzle)] {
                assert_eq!(written.parse::<Puzzle>().unwrap(), puzzle);
            }
        }
        Err(error) => assert!(!error.to_string().contains(text::is_active)),
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A first byte that is small enough names the format.
    let format = data.first().and_then(|&byte| Format::value_variants().get(usize::from(byte)));
    let data = &data[usize::from(format.is_some())..];
    let options = ReadOptions { format: format.copied(), encoding: None };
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

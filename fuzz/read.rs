//! No input makes a reader panic, and whatever is read can be written and read back.

#![no_main]

use std::io::Read;
use std::sync::LazyLock;

use klotski::formats::{self, Format, ReadOptions, TileGoal};
use klotski::{InputError, NoteKind, Puzzle};

/// Puzzles whose pieces have long labels, and shared ones.
static LABELLED: LazyLock<[Puzzle; 3]> = LazyLock::new(|| {
    let texts = [
        include_str!("seeds/rush-table.csv"),
        include_str!("seeds/tiles.txt"),
        include_str!("seeds/chinese.txt"),
    ];
    texts.map(|text| text.parse().unwrap())
});

fn check_message(error: &InputError) {
    assert!(!error.to_string().contains(char::is_control));
}

fn check(outcome: Result<Puzzle, InputError>) {
    let puzzle = match outcome {
        Ok(puzzle) => puzzle,
        Err(error) => return check_message(&error),
    };
    for written in [formats::to_text(&puzzle), formats::to_json(&puzzle)] {
        assert_eq!(written.parse::<Puzzle>().unwrap(), puzzle, "{written}");
    }
    assert_eq!(formats::to_pieces(&puzzle).parse::<Puzzle>().unwrap().board(), puzzle.board());
    assert!(puzzle.notes().iter().all(|note| !note.text.contains(char::is_control)));
    for &(mark, _) in puzzle.legend() {
        let text = format!("{} U", puzzle.label(mark));
        let read =
            formats::transcript("fuzz", text.as_bytes(), ReadOptions::new(), &puzzle).unwrap();
        // Among tiles, `D U` may as well be two directions, and a note then says so.
        let is_assumed = read.notes().iter().any(|note| note.kind == NoteKind::MovesAssumed);
        assert!(is_assumed || read.moves().map(|turn| turn.piece).eq([mark]), "{text}");
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // A first byte that is small enough names the format, and the length picks the rest.
    let format = data.first().and_then(|&byte| Format::all().nth(byte.into()));
    let data = &data[usize::from(format.is_some())..];
    let options = format.map_or(ReadOptions::new(), |format| ReadOptions::new().format(format));
    let tile_goal = TileGoal::all().nth(data.len() % 5);
    let options = tile_goal.map_or(options, |goal| options.tile_goal(goal));

    // Where one read ends and the next begins must make no difference.
    let (early, late) = data.split_at(data.len() / 2);
    let mut in_two =
        formats::chunks("fuzz", early.chain(late), options).flat_map(formats::Chunk::into_records);
    for record in formats::records("fuzz", data, options) {
        assert_eq!(in_two.next().map(|other| other.place()), Some(record.place()));
        record.name();
        check(record.parse());
    }
    if let Ok(text) = str::from_utf8(data) {
        formats::looks_inline(text);
        check(formats::inline(text, options));
    }
    let puzzle = &LABELLED[data.len() % LABELLED.len()];
    match formats::solution("fuzz", data, ReadOptions::new(), puzzle) {
        Ok(moves) => assert!(moves.iter().all(|turn| !turn.path.is_empty())),
        Err(error) => check_message(&error),
    }
    if let Ok(maze) = formats::maze("fuzz", data, options) {
        assert!(maze.rows() * maze.columns() <= data.len().pow(2));
    }
});

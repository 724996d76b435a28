//! What a batch allocates for a row. The count is the whole process's, so this file has only one test.

use std::alloc::System;
use std::io::{self, Cursor, Write};

use klotski::batch::Batch;
use klotski::census::{Draw, PieceSets};
use klotski::formats::{chunks, to_json, to_text};
use klotski::report::{RowFormat, RowWriter};
use klotski::{Options, Puzzle};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The tables are built well before this many rows are out.
const WARM_UP: usize = 20_000;
const ROWS: usize = 50_000;

/// The lines that are out, and the allocations so far, at each write.
struct Meter(Vec<(usize, usize)>);

impl Write for Meter {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let (stats, before) = (ALLOCATOR.stats(), self.0.last().map_or(0, |last| last.0));
        let lines = before + text.iter().filter(|&&byte| byte == b'\n').count();
        self.0.push((lines, stats.allocations + stats.reallocations));
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn most_rows_of_a_known_family_allocate_nothing() {
    let (options, classic) = (Options::new().threads(1), Puzzle::bundled("classic").unwrap());
    let levels = PieceSets::of(&classic).pack(&Draw::new(50, 0..=9), &options).unwrap().levels;
    let lines = |line: &dyn Fn(&Puzzle) -> String| {
        String::from_iter(levels.iter().map(|level| line(level) + "\n")).repeat(ROWS / levels.len())
    };
    let in_steps = |level: &Puzzle| {
        format!(r#"{{"board": {:?}, "par": 3, "par_metric": "steps"}}"#, level.board())
    };
    let small = |level: &Puzzle| level.board().join("\n").to_lowercase().replace('.', "0") + "\n";
    let spaced = |level: &Puzzle| {
        let row = |row: &String| Vec::from_iter(row.chars().map(String::from)).join(" ") + "\n";
        String::from_iter(level.board().iter().map(row)).replace('.', "_")
    };
    // Squares in more and more of the empty cells make several families.
    let mixed = (0..8).map(|count| "AAB./AAB./..../....".replacen('.', "?", count)).map(|board| {
        let mut letters = 'C'..;
        String::from_iter(board.chars().map(|c| if c == '?' { letters.next().unwrap() } else { c }))
    });
    for (text, format, solutions) in [
        (String::from_iter(mixed.map(|board| board + "\n")).repeat(ROWS / 8), RowFormat::Csv, true),
        (lines(&small), RowFormat::Csv, false),
        (lines(&spaced), RowFormat::Jsonl, true),
        (
            format!("{}XX..B.....B{}\n", ".".repeat(12), ".".repeat(13)).repeat(ROWS),
            RowFormat::Csv,
            false,
        ),
        (lines(&|level| level.code().unwrap()), RowFormat::Csv, true),
        (lines(&to_text), RowFormat::Jsonl, true),
        (lines(&to_json), RowFormat::Json, false),
        (lines(&in_steps), RowFormat::Csv, false),
        (lines(&|level| in_steps(level).replace(r#""par": 3,"#, "")), RowFormat::Csv, false),
        ("813402765\n213456780\n".repeat(ROWS / 2), RowFormat::Jsonl, true),
    ] {
        let (batch, mut meter) = (Batch::new().solutions(solutions), Meter(Vec::new()));
        let input = chunks("pack", Cursor::new(text), Default::default());
        batch.run(input, &options, &mut RowWriter::new(&mut meter, format, batch)).unwrap();
        let first = meter.0.iter().find(|(lines, _)| *lines >= WARM_UP).unwrap();
        let last = meter.0.last().unwrap();
        // Each slice of the input still has a few buffers.
        let (rows, allocations) = (last.0 - first.0, last.1 - first.1);
        assert!(allocations < rows / 2, "{format:?}: {allocations} for {rows} rows");
    }
}

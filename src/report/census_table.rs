//! A census as a table, with a line for each piece set.

use std::io::{self, Write};

use super::csv::io_error;
use crate::piece_sets::{Census, LayoutCounts, PieceCounts, SetResult};

const COLUMNS: [&str; 9] = [
    "tall",
    "wide",
    "small",
    "empty",
    "layouts",
    "components",
    "largest_component",
    "solvable",
    "hardest",
];

/// One for each of the [`COLUMNS`].
pub fn cells(set: &SetResult) -> [Option<u64>; 9] {
    let (PieceCounts { tall, wide, small, empty }, totals) = (set.pieces, &set.totals);
    [
        Some(tall as u64),
        Some(wide as u64),
        Some(small as u64),
        Some(empty as u64),
        Some(totals.layouts),
        Some(totals.components),
        Some(totals.largest_component),
        Some(totals.solvable),
        totals.distances.highest().map(|hardest| hardest as u64),
    ]
}

/// Writes a census as CSV, with a line for each piece set.
///
/// # Errors
///
/// If the writer fails.
pub fn census_csv(out: &mut dyn Write, census: &Census) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS.iter().chain(&["metric"])).map_err(io_error)?;
    for set in &census.sets {
        table.serialize((cells(set), census.metric())).map_err(io_error)?;
    }
    table.flush()
}

/// Writes the counts of layouts as CSV, with a line for each piece set.
///
/// # Errors
///
/// If the writer fails.
pub fn layout_counts_csv(out: &mut dyn Write, counts: &LayoutCounts) -> io::Result<()> {
    writeln!(out, "{}", COLUMNS[..5].join(","))?;
    counts.sets.iter().try_for_each(|set| {
        let PieceCounts { tall, wide, small, empty } = set.pieces;
        writeln!(out, "{tall},{wide},{small},{empty},{}", set.layouts)
    })
}

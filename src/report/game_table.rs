//! The census of a whole game as a table, with a line for each number of pieces.

use std::io::{self, Write};

use super::csv::io_error;
use crate::games::{GameCensus, Hardest};

/// Writes the census of a whole game as CSV, with a line for each number of pieces.
///
/// # Errors
///
/// If the writer fails.
pub fn game_csv(out: &mut dyn Write, census: &GameCensus) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table
        .write_record(["count", "distance", "metric", "board", "goal", "rules"])
        .map_err(io_error)?;
    for Hardest { count, distance, board, goal, rules } in &census.by_count {
        let texts = [board.join("/"), goal.join("/"), rules.join(" ")];
        table.serialize((count, distance, census.metric(), texts)).map_err(io_error)?;
    }
    table.flush()
}

//! Finds the mark that an author used for the empty cells.

use super::sketch::Drawings;
use crate::formats::error::Fault;
use crate::formats::marks::{BLANK, OTHER_EMPTIES};

/// Writes empty cells as `.`. On a board that has one already, any other mark is a piece.
pub fn with_dots(drawings: Drawings) -> Result<Drawings, Fault> {
    let board = &drawings.board;
    if board.has('.') {
        return Ok(drawings);
    }
    let mut used = OTHER_EMPTIES.into_iter().filter(|&mark| board.has(mark));
    let empty = match (used.next(), used.next()) {
        (Some(first), Some(second)) => {
            let cause =
                format!("either {first} or {second} could mark the empty cells; write them as `.`");
            return Err(board.fault(board.find(|mark| mark == second)[0], cause));
        }
        (only, _) => only.unwrap_or(BLANK),
    };
    drawings.try_map(|sketch| Ok(sketch.map(|mark| if mark == empty { '.' } else { mark })))
}

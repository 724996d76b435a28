//! Reasons why a puzzle has no solution, and those that need no search.

use serde::{Deserialize, Serialize};

use crate::common::parity::tile_parity;
use crate::engine::range;
use crate::puzzle::{Cell, Floor, Puzzle};

/// How it is known that a puzzle has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Proof {
    /// A search ran out of layouts that could lead to the goal.
    Exhaustion,
    /// The goal is an odd permutation away, and moves make only even ones.
    Parity,
    /// There is no solution even with some of the pieces taken off the board.
    Relaxation,
}

impl Proof {
    /// The reason, as a clause.
    pub fn description(self) -> &'static str {
        match self {
            Self::Exhaustion => "no layout that can be reached meets the goal",
            Self::Parity => "the goal has the wrong parity",
            Self::Relaxation => "the goal is out of reach even with pieces taken away",
        }
    }
}

/// A proof that takes no search, if there is one.
pub fn refute(puzzle: &Puzzle) -> Option<Proof> {
    let family = &puzzle.family;
    let mut wanted = family.by_kind(&puzzle.start.0).filter(|(kind, _)| !kind.wanted.is_empty());
    let is_cut_off = wanted.any(|(kind, own)| {
        let range = range(family, kind, own);
        kind.wanted.iter().any(|corner| range.binary_search(corner).is_err())
    });
    if is_cut_off {
        return Some(Proof::Relaxation);
    }
    has_wrong_parity(puzzle).then_some(Proof::Parity)
}

/// With one empty cell among 1x1 pieces, a move swaps that cell with a piece and takes it to the
/// other colour of a chessboard. So the permutation's parity and the colour change together.
fn has_wrong_parity(Puzzle { family, start, .. }: &Puzzle) -> bool {
    let are_distinct_tiles =
        family.kinds.iter().all(|kind| kind.count == 1 && kind.shape.offsets.len() == 1);
    if !are_distinct_tiles || family.empty_cells() != 1 {
        return false;
    }
    let floor = || family.size.cells().filter(|cell| family.floor[cell.index()] != Floor::Wall);
    // The empty cell is one more piece, and the last.
    let from: Vec<Cell> =
        start.0.iter().copied().chain(floor().filter(|cell| !start.0.contains(cell))).collect();
    let placed: Vec<_> = family.kinds.iter().map(|kind| kind.wanted.first().copied()).collect();
    let left: Vec<_> = floor().filter(|&cell| !placed.contains(&Some(cell))).collect();
    let invariant = |cells: &[Cell]| {
        let (row, column) = family.size.row_and_column(cells[cells.len() - 1]);
        tile_parity(cells, usize::from(row + column))
    };
    // A piece that the goal leaves out can end on either of two cells. With more, any parity will do.
    let is_wrong = |first: usize| {
        let mut spare = left.iter().copied().cycle().skip(first);
        let to = placed.iter().chain([&None]).filter_map(|cell| cell.or_else(|| spare.next()));
        invariant(&to.collect::<Vec<_>>()) != invariant(&from)
    };
    left.len() <= 2 && (0..left.len()).all(is_wrong)
}

//! Reasons why a puzzle has no solution, and those that need no search.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::common::parity::tile_parity;
use crate::engine::range;
use crate::puzzle::{Cell, Family, Floor, Puzzle, Size};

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

/// For a corner that the goal wants: where a layout has the pieces of that kind, and the corners from
/// which one could get there on the bare board.
type Source = (Range<usize>, Vec<Cell>);

/// The proofs that take no search, ready for any layout of one family.
pub struct Refuter {
    sources: Vec<Source>,
    parity: Option<GoalParity>,
}

impl Refuter {
    pub fn new(family: &Family) -> Self {
        let (mut sources, mut first) = (Vec::new(), 0);
        for kind in &family.kinds {
            let pieces = first..first + kind.count;
            for &corner in &kind.wanted {
                let holds = |it: &Source| it.0 == pieces && it.1.binary_search(&corner).is_ok();
                if !sources.iter().any(holds) {
                    // A step can be taken back, but a default goal may lie on a wall.
                    let goal = family.admits(kind, corner).then_some(corner);
                    sources.push((pieces.clone(), range(family, kind, goal.as_slice())));
                }
            }
            first += kind.count;
        }
        Self { sources, parity: GoalParity::of(family) }
    }

    pub fn refute(&self, corners: &[Cell]) -> Option<Proof> {
        let is_cut_off = |(pieces, sources): &Source| {
            corners[pieces.clone()].iter().all(|corner| sources.binary_search(corner).is_err())
        };
        if self.sources.iter().any(is_cut_off) {
            return Some(Proof::Relaxation);
        }
        let goal = self.parity.as_ref()?;
        (goal.of_tiles(corners) != goal.parity).then_some(Proof::Parity)
    }
}

/// A proof that takes no search, if there is one.
pub fn refute(puzzle: &Puzzle) -> Option<Proof> {
    Refuter::new(&puzzle.family).refute(&puzzle.start.0)
}

/// With one empty cell among 1x1 pieces, a move swaps that cell with a piece and takes it to the
/// other colour of a chessboard. So the permutation's parity and the colour change together.
struct GoalParity {
    size: Size,
    /// The sum of the cells that are no walls, from which a layout's empty cell follows.
    floor_sum: usize,
    parity: usize,
}

impl GoalParity {
    fn of(family: &Family) -> Option<Self> {
        let are_distinct_tiles =
            family.has_only_tiles() && family.kinds.iter().all(|kind| kind.count == 1);
        (are_distinct_tiles && family.empty_cells() == 1).then_some(())?;
        let floor = || family.size.cells().filter(|cell| family.floor[cell.index()] != Floor::Wall);
        let placed = Vec::from_iter(family.kinds.iter().map(|kind| kind.wanted.first().copied()));
        let left = Vec::from_iter(floor().filter(|&cell| !placed.contains(&Some(cell))));
        let unknown =
            Self { size: family.size, floor_sum: floor().map(Cell::index).sum(), parity: 0 };
        // A piece that the goal leaves out can end on either of two cells. With more, any parity will do.
        (left.len() <= 2).then_some(())?;
        let [parity, other] = [left[0], left[left.len() - 1]].map(|spare| {
            unknown.of_tiles(&Vec::from_iter(placed.iter().map(|cell| cell.unwrap_or(spare))))
        });
        (parity == other).then_some(Self { parity, ..unknown })
    }

    fn of_tiles(&self, tiles: &[Cell]) -> usize {
        let empty =
            Cell((self.floor_sum - tiles.iter().map(|it| it.index()).sum::<usize>()) as u16);
        let (row, column) = self.size.row_and_column(empty);
        // The empty cell is one more piece, and the last.
        let later = tiles.iter().filter(|&&tile| tile > empty).count();
        tile_parity(tiles, later + usize::from(row + column))
    }
}

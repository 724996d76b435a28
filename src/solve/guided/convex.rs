//! How far a layout is from a goal that places several pieces. It is a guess, and no bound.
//!
//! Each piece costs a power of its steps from home. The power is above 1, so that a beam brings the
//! far pieces in first and leaves no straggler to cross a finished board. Two pieces that stand in the
//! row or column where both belong, but in the wrong order, are a *conflict* and cost more, since one
//! must step aside.

use crate::common::bits::Bits;
use crate::engine::{CellSet, Corners, LonePiece};
use crate::puzzle::{Cell, Family, Kind, MAX_CELLS};

/// Scores are integers, in these parts of a step.
const STEP: f64 = 16.0;
const EXPONENT: f64 = 1.6;
pub const CONFLICT: u32 = 5 * STEP as u32;

/// What a piece of `kind` costs at each corner, if it belongs at any of `homes`.
pub fn costs(kind: &LonePiece, homes: &[Cell]) -> [u32; MAX_CELLS] {
    let mut costs = [0; MAX_CELLS];
    for (steps, ring) in (0..).zip(kind.rings(CellSet::all(homes.iter().copied()), CellSet::ONES)) {
        let cost = (STEP * f64::from(steps).powf(EXPONENT)).round() as u32;
        ring.iter().for_each(|corner| costs[corner.index()] = cost);
    }
    costs
}

/// Two pieces that belong in one line, in this order.
struct Rivals {
    pieces: [usize; 2],
    line: CellSet,
}

pub struct ConvexScore {
    /// Each piece of a kind that the goal places, with its costs.
    costs: Vec<(usize, [u32; MAX_CELLS])>,
    rivals: Vec<Rivals>,
}

impl ConvexScore {
    pub fn new(family: &Family) -> Self {
        let size = family.size;
        let placed = || family.pieces().enumerate().filter(|(_, kind)| !kind.wanted.is_empty());
        let of_piece = |(piece, kind): (usize, &Kind)| {
            (piece, costs(&LonePiece::new(family, kind), &kind.wanted))
        };
        let homes = placed().filter(|(_, kind)| kind.count == 1);
        let mut homes = Vec::from_iter(homes.map(|(piece, kind)| (kind.wanted[0], piece)));
        homes.sort_unstable();
        let mut rivals = Vec::new();
        for axis in 0..2 {
            let line_of = |cell: Cell| <[u16; 2]>::from(size.row_and_column(cell))[axis];
            for (at, &(home, first)) in homes.iter().enumerate() {
                let line =
                    CellSet::all(size.cells().filter(|&cell| line_of(cell) == line_of(home)));
                let later = homes[at + 1..].iter().filter(|(home, _)| line.holds(*home));
                rivals.extend(later.map(|&(_, second)| Rivals { pieces: [first, second], line }));
            }
        }
        Self { costs: placed().map(of_piece).collect(), rivals }
    }

    /// Writes the scores of the first layouts of a block.
    pub fn write(&self, corners: &Corners, scores: &mut [u32]) {
        scores.fill(0);
        for (piece, costs) in &self.costs {
            for (score, corner) in scores.iter_mut().zip(&corners[*piece]) {
                *score += costs[corner.index() % MAX_CELLS];
            }
        }
        for Rivals { pieces: [first, second], line } in &self.rivals {
            let pairs = corners[*first].iter().zip(&corners[*second]);
            for (score, (&first, &second)) in scores.iter_mut().zip(pairs) {
                *score +=
                    CONFLICT * u32::from((first > second) & line.holds(first) & line.holds(second));
            }
        }
    }
}

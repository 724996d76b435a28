//! How far one move can take a piece, whatever the others do.
//!
//! On a board that has been emptied for a table, a piece would go anywhere in one move. On the real
//! board every cell that it sweeps must be empty, and there are only so many of those.

use crate::common::bits::Bits;
use crate::engine::{CellSet, LonePiece};
use crate::puzzle::{Cell, Family, MAX_CELLS, Metric};

/// The room that the other pieces leave to one piece.
pub struct Room {
    /// The cells that are counted. Those that only the goal's pieces can enter are not, since they
    /// would pass for room that nothing can use.
    crowded: CellSet,
    /// How many of them the piece may cover in the course of one move.
    spare: u32,
}

impl Room {
    /// For a piece of the kind `moved`. `ranges` has the corners at which each kind can stand.
    pub fn new(family: &Family, pieces: &[LonePiece], ranges: &[CellSet], moved: usize) -> Self {
        let count = |kind: usize| family.kinds[kind].count as u32 - u32::from(kind == moved);
        let others = || (0..pieces.len()).filter(|&kind| count(kind) > 0);
        let cover = |all, kind: usize| all | pieces[kind].cover(ranges[kind]);
        let unnamed = others().filter(|&kind| !family.kinds[kind].named).fold(CellSet::ZERO, cover);
        let crowded =
            if unnamed == CellSet::ZERO { others().fold(unnamed, cover) } else { unnamed };
        let least = |kind: usize| {
            let covered = |corner| (pieces[kind].cells(corner) & crowded).count_ones();
            count(kind) * ranges[kind].iter().map(covered).min().unwrap_or(0)
        };
        Self { crowded, spare: crowded.count_ones() - others().map(least).sum::<u32>() }
    }

    /// Every corner that one move could lead to or through, and perhaps more. After trying
    /// `most_ways`, it gives all that the bare board allows.
    pub fn reach(
        &self,
        piece: &LonePiece,
        from: Cell,
        metric: Metric,
        most_ways: usize,
    ) -> CellSet {
        let bare = piece.reach(CellSet::of(from), CellSet::ONES, metric);
        let swept = |corner| piece.cells(corner) & self.crowded;
        // For each corner, the sets of cells that were swept to get there.
        let mut ways = vec![Vec::new(); MAX_CELLS];
        ways[from.index()].push(swept(from));
        let (mut queue, mut next) = (vec![(from, swept(from))], 0);
        while let Some(&(corner, before)) = queue.get(next) {
            if queue.len() > most_ways {
                return bare;
            }
            for to in (piece.steps(CellSet::of(corner)) & bare).iter() {
                let (cells, known) = (before | swept(to), &mut ways[to.index()]);
                if cells.count_ones() <= self.spare && known.iter().all(|other| other.meets(!cells))
                {
                    known.push(cells);
                    queue.push((to, cells));
                }
            }
            next += 1;
        }
        CellSet::all(queue.into_iter().map(|(corner, _)| corner))
    }
}

//! Which pieces a table most needs to know about.
//!
//! A table's own shortest solution runs through the pieces that it leaves out. Those that it runs
//! through are the ones that would raise the bound. This is counterexample-guided pattern selection
//! (Rovner, Sievers and Helmert, 2019).

use super::groups::Group;
use super::table::PatternDatabase;
use super::unit::Unit;
use crate::common::bits::Bits;
use crate::engine::{CellSet, LonePiece};
use crate::puzzle::{Cell, Metric, Puzzle};

/// Plays the solutions of tables on a puzzle's start.
pub struct Flaws<'a> {
    units: &'a [Unit],
    metric: Metric,
    kinds: Vec<LonePiece>,
    /// In the order of the tables' columns.
    start: Vec<Cell>,
}

impl<'a> Flaws<'a> {
    pub fn new(puzzle: &Puzzle, units: &'a [Unit], metric: Metric) -> Self {
        let by_kind = Vec::from_iter(puzzle.family.by_kind(&puzzle.start.0).map(|(_, own)| own));
        let own = |Unit { range, .. }: &'a Unit| {
            by_kind[range.kind].iter().filter(|corner| range.corners.contains(corner))
        };
        let start = units.iter().flat_map(own).copied().collect();
        Self { units, metric, kinds: LonePiece::each(&puzzle.family), start }
    }

    fn cover(&self, unit: &Unit, corners: &[Cell]) -> CellSet {
        self.kinds[unit.range.kind].cover(CellSet::all(corners[unit.columns()].iter().copied()))
    }

    /// For each unit, how many of its cells the table's solution sweeps.
    pub fn of(&self, group: &Group, table: &PatternDatabase) -> Vec<u32> {
        let (mut corners, mut swept) = (self.start.clone(), CellSet::ZERO);
        while let Some((next, cells)) = self.best_move(group, table, &corners) {
            (corners, swept) = (next, swept | cells);
        }
        self.units.iter().map(|unit| (self.cover(unit, &self.start) & swept).count_ones()).collect()
    }

    /// Of the moves that the table says lead nearer the goal, the one that sweeps least of the
    /// other pieces: the corners after it, and those cells.
    fn best_move(
        &self,
        group: &Group,
        table: &PatternDatabase,
        corners: &[Cell],
    ) -> Option<(Vec<Cell>, CellSet)> {
        let distance = table.distance(corners)?;
        let covered = |units: &mut dyn Iterator<Item = &Unit>, corners| {
            units.fold(CellSet::ZERO, |all, unit| all | self.cover(unit, corners))
        };
        let own = covered(&mut group.counted.iter().copied(), corners);
        let left_out =
            covered(&mut self.units.iter().filter(|unit| !group.counts(unit)), &self.start);
        let mut moves = Vec::new();
        for (unit, column) in group.pieces().map(|(unit, piece)| (unit, unit.column + piece)) {
            let (piece, from) = (&self.kinds[unit.range.kind], corners[column]);
            let fits = piece.clear_of(own ^ piece.cells(from)) & unit.reach[unit.place(from)];
            for to in piece.reach(CellSet::of(from), fits, self.metric).iter() {
                let mut next = corners.to_vec();
                next[column] = to;
                next[unit.columns()].sort_unstable();
                if table.distance(&next).is_some_and(|left| left < distance) {
                    moves.push((next, piece.cover(piece.way(from, to, fits)) & left_out));
                }
            }
        }
        moves.into_iter().min_by_key(|(_, cells)| cells.count_ones())
    }
}

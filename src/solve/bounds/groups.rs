//! Chooses the pieces that share a table. Any choice gives a true bound; pieces that get in one
//! another's way give a high one.

use super::unit::{PlaceGraph, Unit};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::common::sort::sort_by_number;
use crate::puzzle::{MAX_CELLS, Size};

/// The most pieces in a table.
pub const MOST_PIECES: usize = 12;
/// The most tables in a sum that have no piece of the goal. Later ones add little but look-ups.
const MOST_BYSTANDERS: usize = 4;

/// A cell that is seen to be in the way counts for more than an overlap that is only likely.
const FLAW_WEIGHT: f64 = 3.0;

/// Something that a table follows without counting its moves, so that the counted pieces must make
/// way for it.
#[derive(Clone, Copy)]
pub enum Tracker<'a> {
    Nothing,
    /// The only empty cell.
    Hole(&'a PlaceGraph),
    /// A piece of the goal, whose moves another table counts.
    Piece(&'a Unit),
}

/// What one table holds.
pub struct Group<'a> {
    pub counted: Vec<&'a Unit>,
    pub tracker: Tracker<'a>,
}

impl<'a> Group<'a> {
    pub fn counts(&self, unit: &Unit) -> bool {
        self.counted.iter().any(|own| own.column == unit.column)
    }

    /// Each counted piece, as its unit and its number within that.
    pub fn pieces(&self) -> impl Iterator<Item = (&'a Unit, usize)> {
        self.counted.iter().flat_map(|&unit| (0..unit.range.count).map(move |piece| (unit, piece)))
    }

    /// The entries of its table.
    pub fn size(&self) -> u64 {
        let tracked = if let Tracker::Piece(unit) = self.tracker { unit.arrangements() } else { 1 };
        self.counted.iter().fold(tracked, |size, unit| size.saturating_mul(unit.arrangements()))
    }

    fn has_room(&self, unit: &Unit, most: u64) -> bool {
        self.pieces().count() + unit.range.count <= MOST_PIECES
            && self.size().saturating_mul(unit.arrangements()) <= most
    }
}

/// For each unit, how much it is in the way of a group's own solution.
pub type FlawFinder<'a> = &'a dyn Fn(&Group) -> Result<Vec<u32>, Stop>;

/// The order in which the goal's pieces are dealt out.
#[derive(Clone, Copy)]
pub enum GoalCut {
    ByRows,
    ByColumns,
}

/// What is known of the units.
pub struct Grouping<'a> {
    pub size: Size,
    pub units: &'a [Unit],
    pub hole: Option<&'a PlaceGraph>,
    /// The most entries in a table.
    pub most: u64,
    pub flaws: FlawFinder<'a>,
}

impl<'a> Grouping<'a> {
    /// The groups of one sum: first those with pieces of the goal, and then some of the others.
    pub fn groups(&self, cut: GoalCut) -> Result<Vec<Group<'a>>, Stop> {
        let is_usable = |unit: &&Unit| {
            unit.graph.is_some()
                && unit.range.count <= MOST_PIECES
                && unit.arrangements() <= self.most
        };
        let mut left: Vec<_> = self.units.iter().filter(is_usable).collect();
        sort_by_number(&mut left, |unit| {
            let Some((row, column)) = self.goal_of(unit) else { return 0 };
            let (line, along) =
                if let GoalCut::ByRows = cut { (row, column) } else { (column, row) };
            1 + usize::from(line) * MAX_CELLS + usize::from(along)
        });
        // Groups are begun from the end of the list, and the last is the smallest. That one should
        // lie by the cell that the goal leaves empty, so start from a corner that the goal fills.
        if left.iter().any(|unit| unit.wanted.has(0)) {
            left.reverse();
        }
        let singles = left.iter().copied().filter(|unit| unit.is_wanted() && unit.range.count == 1);
        let lead = singles.max_by_key(|unit| unit.area);

        let mut groups = Vec::new();
        while let Some(first) = left.iter().rposition(|unit| unit.is_wanted()) {
            let tracker = self.hole.map_or(Tracker::Nothing, Tracker::Hole);
            groups
                .push(self.grow(Group { counted: vec![left.remove(first)], tracker }, &mut left)?);
        }
        for lead in lead.into_iter().cycle().take(MOST_BYSTANDERS) {
            let group =
                self.grow(Group { counted: Vec::new(), tracker: Tracker::Piece(lead) }, &mut left)?;
            groups.extend(Some(group).filter(|group| !group.counted.is_empty()));
        }
        Ok(groups)
    }

    /// Moves units from `left` to the group, the most telling for their size first, while they fit.
    fn grow(&self, mut group: Group<'a>, left: &mut Vec<&'a Unit>) -> Result<Group<'a>, Stop> {
        loop {
            let fitting: Vec<_> =
                (0..left.len()).filter(|&at| group.has_room(left[at], self.most)).collect();
            let tracked = if let Tracker::Piece(unit) = group.tracker { Some(unit) } else { None };
            let has_choice = fitting.len() > 1
                && fitting.iter().all(|&at| !left[at].is_wanted())
                && fitting.iter().any(|&at| left[at].is_confined);
            let flaws =
                (has_choice && tracked.is_none()).then(|| (self.flaws)(&group)).transpose()?;
            let worth = |unit: &Unit| {
                let number = self.units.partition_point(|other| other.column < unit.column);
                let ties =
                    group.counted.iter().copied().chain(tracked).map(|own| self.tie(unit, own));
                // Where a piece starts says little of where it will be, if it can roam the board.
                let flaw = flaws
                    .as_ref()
                    .filter(|_| unit.is_confined)
                    .map_or(0.0, |flaws| f64::from(flaws[number]));
                // A small piece is soon out of the way, wherever it is.
                let area = f64::from(unit.area);
                area * (FLAW_WEIGHT * flaw + area * ties.sum::<f64>())
                    / (1.0 + unit.arrangements() as f64).ln()
            };
            let best = fitting
                .into_iter()
                .map(|at| (at, worth(left[at])))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((best, _)) = best.filter(|&(_, worth)| worth > 0.0) else { return Ok(group) };
            group.counted.push(left.remove(best));
        }
    }

    fn goal_of(&self, unit: &Unit) -> Option<(u16, u16)> {
        unit.wanted.iter().next().map(|corner| self.size.row_and_column(corner))
    }

    /// How much two units have to do with each other: the nearness of their goals if both have
    /// one, which outweighs all else, and otherwise the odds that they would overlap.
    fn tie(&self, a: &Unit, b: &Unit) -> f64 {
        if let (Some(a), Some(b)) = (self.goal_of(a), self.goal_of(b)) {
            return 1e6 / f64::from(1 + a.0.abs_diff(b.0) + a.1.abs_diff(b.1));
        }
        let (Some(own), Some(theirs)) = (&a.graph, &b.graph) else { return 0.0 };
        let clashes = own
            .places
            .iter()
            .map(|place| (theirs.all() ^ theirs.clear_of(place.cells)).count_ones());
        let odds =
            f64::from(clashes.sum::<u32>()) / (own.places.len() * theirs.places.len()) as f64;
        odds * (a.range.count * b.range.count) as f64
    }
}

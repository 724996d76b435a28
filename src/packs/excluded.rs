//! Tells whether a level lies in the component of a puzzle that a pack must keep clear of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::probe::solve_or_stop;
use crate::common::error::Stop;
use crate::engine::Query;
use crate::explore::Surroundings;
use crate::puzzle::{Direction, Family, Fingerprint, Fingerprinter, Layout, Puzzle};
use crate::run::memory::Lease;
use crate::solve::{SolveOptions, Status};

/// A fingerprint in a set, while that doubles.
pub const FINGERPRINT_BYTES: usize = 48;

pub struct Excluded<'a> {
    /// A puzzle is explored only when a level has its piece set.
    unexplored: FxHashMap<(Family, Vec<u16>), Vec<&'a Puzzle>>,
    layouts: FxHashSet<Fingerprint>,
    /// The piece sets whose goal is one layout that is excluded. Every level can reach that, so they need
    /// no exploring, which for the 15-puzzle would never end.
    closed: FxHashSet<(Family, Vec<u16>)>,
    lease: Lease,
}

impl<'a> Excluded<'a> {
    pub fn new(puzzles: &'a [Puzzle], query: &Query) -> Self {
        let (mut unexplored, layouts, closed) = <(FxHashMap<_, Vec<_>>, _, _)>::default();
        puzzles
            .iter()
            .for_each(|puzzle| unexplored.entry(piece_set(puzzle)).or_default().push(puzzle));
        Self { unexplored, layouts, closed, lease: query.context.budget.empty_lease() }
    }

    /// The level must have a solution.
    pub fn holds(&mut self, level: &Puzzle, query: &Query) -> Result<bool, Stop> {
        if self.unexplored.is_empty() && self.layouts.is_empty() && self.closed.is_empty() {
            return Ok(false);
        }
        let (set, identity) =
            (piece_set(level), |it: &Puzzle| Fingerprinter::new(&it.family).identity(&it.start.0));
        for puzzle in self.unexplored.remove(&set).unwrap_or_default() {
            if self.closed.contains(&set) || self.layouts.contains(&identity(puzzle)) {
                continue;
            }
            if puzzle.family.goal_layout().is_some() {
                let any = Query { any_solution: true, ..query.clone() };
                let outcome = solve_or_stop(puzzle, &any, SolveOptions::default())?;
                self.closed.extend((outcome.status != Status::Unsolvable).then(|| set.clone()));
            } else {
                let component = Surroundings::new(puzzle, u32::MAX, query)?;
                self.lease.grow(component.all().len() * FINGERPRINT_BYTES)?;
                self.layouts.extend(component.all());
            }
        }
        Ok(self.closed.contains(&set) || self.layouts.contains(&identity(level)))
    }
}

/// What no move changes: the family, and the lane of each piece that keeps to its axis. It is the
/// same for mirror images. Levels that differ in it lie in different components.
pub fn piece_set(level: &Puzzle) -> (Family, Vec<u16>) {
    let with_lanes = |family: Family, layout: &Layout| {
        let mut lanes = Vec::new();
        for (kind, corners) in family.by_kind(&layout.0).filter(|_| family.axis) {
            let first = lanes.len();
            lanes.extend(corners.iter().map(|&corner| {
                let (row, column) = family.size.row_and_column(corner);
                if family.allows(kind, Direction::Right) { row } else { column }
            }));
            lanes[first..].sort_unstable();
        }
        (family, lanes)
    };
    let Puzzle { family, start, .. } = level;
    let images = family.images().map(|(image, way)| with_lanes(image, &way.image(&start.0)));
    images.fold(with_lanes(family.clone(), start), Ord::min)
}

//! The moves that some of the pieces need at the least, for every way that they can stand.

use std::sync::Arc;

use super::estimator::NEVER;
use super::groups::{Group, Tracker};
use super::relaxation::Relaxation;
use super::unit::{PlaceGraph, Unit};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{CellSet, Corners};
use crate::puzzle::{Cell, Family, MAX_CELLS, Transform};
use crate::run::memory::{Budget, Lease, bytes_of};
use crate::search::{Bfs, Context, Distances, Listed, Work};

/// What one piece adds to a table's index.
struct Term {
    column: usize,
    by_corner: Box<[u32; MAX_CELLS]>,
}

impl Term {
    fn new(unit: &Unit, piece: usize, by_place: impl Fn(usize) -> u32) -> Self {
        let mut by_corner = Box::new([0; MAX_CELLS]);
        for (place, corner) in unit.range.corners.iter().enumerate() {
            by_corner[corner.index()] = by_place(place);
        }
        Self { column: unit.column + piece, by_corner }
    }
}

/// One byte for each index.
pub struct PatternDatabase {
    terms: Vec<Term>,
    distances: Arc<(Distances<u8>, Lease)>,
    /// The greatest of them.
    pub greatest: u32,
    /// What it took to build.
    pub work: Work,
}

impl PatternDatabase {
    /// `goal` has the cells that the goal covers. The table itself is leased from `budget`.
    pub fn of_group(
        group: &Group,
        goal: CellSet,
        budget: &Budget,
        context: &Context,
    ) -> Result<Self, Stop> {
        let lease = budget.lease(bytes_of(group.size(), 1))?;
        let nowhere = PlaceGraph::nowhere();
        let space = Relaxation::new(group, &nowhere, goal, &context.budget)?;
        let term =
            |((unit, piece), terms): (_, &[u32])| Term::new(unit, piece, |place| terms[place]);
        let mut terms: Vec<_> = group.pieces().zip(space.terms()).map(term).collect();
        // The hole's place is not worth its room, so an index takes the least over its regions.
        let is_tracked = matches!(group.tracker, Tracker::Piece(_));
        if let Tracker::Piece(unit) = group.tracker {
            terms.push(Term::new(unit, 0, |place| place as u32 * space.arrangements));
        }
        let indices = |key| {
            let places = if is_tracked { space.region(key) } else { 1 };
            let (first, stride) = (space.arrangement(key), space.arrangements);
            places.indices().map(move |place| (first + place * stride) as usize)
        };
        let mut search = {
            let (goals, _lease) = space.goals(context)?;
            Bfs::dense(&space, goals, &space, context)?
        };
        let distances = Distances::record_nearest(&mut search, group.size() as usize, indices)?;
        let greatest = search.depth().saturating_sub(1) as u32;
        Ok(Self { terms, distances: Arc::new((distances, lease)), greatest, work: search.work() })
    }

    /// The moves that one of a unit's pieces needs to reach a wanted corner, with the board to itself.
    pub fn of_piece(
        unit: &Unit,
        piece: usize,
        budget: &Budget,
        context: &Context,
    ) -> Result<Self, Stop> {
        let place = |corner| unit.place(corner) as u64;
        let moves =
            |from: u64, all: &mut Vec<u64>| all.extend(unit.reach[from as usize].iter().map(place));
        let (places, goals) = (unit.range.corners.len(), unit.wanted.iter().map(place).collect());
        let distances = Distances::of_nodes(&Listed(moves), places, goals, context)?;
        Ok(Self {
            terms: vec![Term::new(unit, piece, |place| place as u32)],
            work: places as Work,
            greatest: distances.reached().max().unwrap_or(0),
            distances: Arc::new((distances, budget.lease(places)?)),
        })
    }

    /// The same table, asked about each layout's image under a symmetry of the family. `units` has
    /// one piece of each kind.
    pub fn image(&self, transform: &Transform, family: &Family, units: &[Unit]) -> Self {
        let term = |Term { column, by_corner }: &Term| {
            let source = &units[transform.sources[*column]];
            let size = family.kinds[source.range.kind].shape.size;
            let turned =
                |place| transform.symmetry.corner(source.range.corners[place], size, family.size);
            Term::new(source, 0, |place| by_corner[turned(place).index()])
        };
        Self {
            terms: self.terms.iter().map(term).collect(),
            distances: self.distances.clone(),
            ..*self
        }
    }

    /// For one layout, with its corners in the order of the columns.
    pub fn distance(&self, corners: &[Cell]) -> Option<u32> {
        let terms = self.terms.iter().map(|term| term.by_corner[corners[term.column].index()]);
        self.distances.0.get(terms.sum::<u32>() as usize)
    }

    /// Adds each layout's distance to its sum, or [`NEVER`] if it has none.
    #[inline]
    pub fn add_to(&self, corners: &Corners, indices: &mut [u32], sums: &mut [u32]) {
        indices.fill(0);
        for Term { column, by_corner } in &self.terms {
            for (index, corner) in indices.iter_mut().zip(&corners[*column]) {
                *index += by_corner[corner.index() % MAX_CELLS];
            }
        }
        for (sum, &index) in sums.iter_mut().zip(&*indices) {
            *sum += self.distances.0.get(index as usize).unwrap_or(NEVER);
        }
    }
}

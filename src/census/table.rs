//! The distance of every layout of a family, to answer many puzzles from one search.

use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::spread::{self, Spread};
use crate::analysis::{Query, Solution, Status, descend};
use crate::bits::Bits;
use crate::engine::with_key;
use crate::error::{Limit, Stop};
use crate::memory::{Budget, Lease};
use crate::puzzle::{Family, Puzzle};
use crate::rank::{FamilyCount, Ranking, Tiler};
use crate::search::Context;

const UNSOLVABLE: u16 = u16::MAX;

/// Two bytes a layout. Only folded keys have their entries filled.
pub struct Table<K> {
    pub ranking: Ranking<K>,
    distances: Vec<AtomicU16>,
    _lease: Lease,
}

impl<K: Bits> Table<K> {
    pub fn new(
        ranking: Ranking<K>,
        keep: &Budget,
        context: &Context,
    ) -> Result<(Self, Spread<K>), Stop> {
        let lease = keep.lease(ranking.layouts() * size_of::<u16>())?;
        let distances: Vec<_> =
            (0..ranking.layouts()).map(|_| AtomicU16::new(UNSOLVABLE)).collect();
        let record = |keys: &[K], distance: usize| {
            keys.iter()
                .for_each(|&key| distances[ranking.rank(key)].store(distance as u16, Relaxed));
        };
        let spread = spread::spread(&ranking, UNSOLVABLE.into(), context, &record)?;
        if spread.distances.highest() == Some(UNSOLVABLE.into()) {
            return Err(Limit::States.into());
        }
        Ok((Self { ranking, distances, _lease: lease }, spread))
    }

    pub fn distance(&self, folded: K) -> Option<u32> {
        let distance = self.distances[self.ranking.rank(folded)].load(Relaxed);
        (distance != UNSOLVABLE).then_some(distance.into())
    }
}

/// A [`Table`] with keys of any type.
pub trait Distances: Send + Sync {
    /// What a search would give for a puzzle of the family.
    fn solve(&self, puzzle: &Puzzle, with_moves: bool) -> Solution;
}

impl<K: Bits> Distances for Table<K> {
    fn solve(&self, puzzle: &Puzzle, with_moves: bool) -> Solution {
        let engine = &self.ranking.engine;
        match self.distance(engine.folded_key(&puzzle.start.0)) {
            None => Solution::new(Status::Unsolvable),
            Some(optimal) if !with_moves => Solution::solved(optimal),
            Some(optimal) => descend(puzzle, engine, optimal, |key, made| {
                self.distance(key) == Some(optimal - made)
            }),
        }
    }
}

/// A family that has been counted, so that the cost of its table is known.
pub struct Tabulator {
    tiler: Tiler,
    count: FamilyCount,
}

impl Tabulator {
    /// Gives up after about as long as expanding `effort` layouts would take.
    pub fn new(family: &Family, effort: u64, budget: &Budget) -> Result<Self, Limit> {
        let mut tiler = Tiler::new(&[family], (effort / 4) as usize, budget);
        Ok(Self { count: FamilyCount::new(family, &mut tiler)?, tiler })
    }

    pub fn layouts(&self) -> u128 {
        self.count.layouts
    }

    /// The cost of the table, in layouts expanded.
    pub fn effort(&self) -> u128 {
        let FamilyCount { plan, layouts, skeletons, .. } = &self.count;
        let folded = if plan.family.mirrors().next().is_some() { layouts / 2 } else { *layouts };
        folded.saturating_add(skeletons.saturating_mul(4))
    }

    /// The table itself is leased from `keep`, and the search for it from the query's budget.
    pub fn build(&self, keep: &Budget, query: &Query) -> Result<Box<dyn Distances>, Stop> {
        if self.count.layouts > keep.free() as u128 / 2 {
            return Err(Limit::Memory.into());
        }
        with_key!(self.count.plan, K => {
            let ranking = spread::ranking::<K>(&self.count, &self.tiler, query)?;
            Ok(Box::new(Table::new(ranking, keep, &query.context)?.0))
        })
    }
}

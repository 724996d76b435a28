//! The distance of every layout of a family, by its key.

use std::sync::Arc;

use super::ranking::Ranking;
use super::retrograde::{GoalDistances, Retrograde};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::Engine;
use crate::run::memory::Budget;
use crate::search::Context;

/// A table with keys of type `K`. Siblings have the same keys, and may share all but the engine.
pub struct KeyedTable<K> {
    pub ranking: Arc<Ranking<K>>,
    distances: Arc<GoalDistances>,
    sibling: Option<Engine<K>>,
}

impl<K: Bits> KeyedTable<K> {
    pub(super) fn new(ranking: Ranking<K>, distances: GoalDistances) -> Self {
        Self { ranking: ranking.into(), distances: distances.into(), sibling: None }
    }

    /// The table itself is leased from `keep`, and the search for it from the context.
    pub fn search(
        ranking: Ranking<K>,
        keep: &Budget,
        context: &Context,
    ) -> Result<(Self, Retrograde<K>), Stop> {
        let (counted, distances) = Retrograde::record(&ranking, keep, context)?;
        Ok((Self::new(ranking, distances), counted))
    }

    pub(super) fn with_engine(&self, sibling: Engine<K>) -> Self {
        let (ranking, distances) = (self.ranking.clone(), self.distances.clone());
        Self { ranking, distances, sibling: Some(sibling) }
    }

    pub fn engine(&self) -> &Engine<K> {
        self.sibling.as_ref().unwrap_or(&self.ranking.engine)
    }

    #[inline]
    pub fn distance(&self, folded: K) -> Option<u32> {
        self.distance_at(self.locate(folded))
    }

    /// Whether a key is just so many moves from the goal.
    pub(super) fn leads_on(&self) -> impl Fn(K, u32) -> bool {
        |folded, left| self.distance(folded) == Some(left)
    }

    /// Where a key's distance lies.
    #[inline]
    pub fn locate(&self, folded: K) -> usize {
        let ranking = &*self.ranking;
        match &*self.distances {
            GoalDistances::ByRank(..) => ranking.rank(folded),
            GoalDistances::Planes(planes) => {
                planes.locate(ranking.skeleton(folded), ranking.pattern(folded))
            }
        }
    }

    pub fn prefetch(&self, index: usize) {
        if let GoalDistances::Planes(planes) = &*self.distances {
            planes.prefetch(index);
        }
    }

    #[inline]
    pub fn distance_at(&self, index: usize) -> Option<u32> {
        match &*self.distances {
            GoalDistances::ByRank(distances, _) => distances.get(index),
            GoalDistances::Planes(planes) => planes.get(index),
        }
    }
}

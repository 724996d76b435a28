//! The distance of every layout of a family, by its key.

use super::ranking::Ranking;
use super::retrograde::{GoalDistances, Retrograde};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::memory::Budget;
use crate::search::Context;

/// A table with keys of type `K`.
pub struct KeyedTable<K> {
    pub ranking: Ranking<K>,
    pub(super) record: GoalDistances,
}

impl<K: Bits> KeyedTable<K> {
    /// The table itself is leased from `keep`, and the search for it from the context.
    pub fn new(
        ranking: Ranking<K>,
        keep: &Budget,
        context: &Context,
    ) -> Result<(Self, Retrograde<K>), Stop> {
        let (counted, record) = Retrograde::record(&ranking, keep, context)?;
        Ok((Self { ranking, record }, counted))
    }

    #[inline]
    pub fn distance(&self, folded: K) -> Option<u32> {
        self.record.get(&self.ranking, folded)
    }
}

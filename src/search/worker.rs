//! The buffers that one thread works in. They last from level to level.

use super::context::Context;
use super::key_set::KeySet;
use super::level::{Level, Reader, Store};
use super::shared::SharedVisited;
use super::space::{Expand, Expansion, Space, Tally, Watch};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::run::memory::{Budget, Lease};

/// A buffer doubles up to so many bytes, and then grows by a quarter.
const SMALL: usize = 16 << 10;

/// A list of keys with spare room at its end, so that a filter can write first and decide after.
pub struct Buffer<K> {
    keys: Vec<K>,
    len: usize,
    lease: Lease,
}

impl<K: Bits> Buffer<K> {
    pub fn new(budget: &Budget) -> Self {
        Self { keys: Vec::new(), len: 0, lease: budget.empty_lease() }
    }

    pub fn keys(&self) -> &[K] {
        &self.keys[..self.len]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Lends `filter` room for `most` keys, and keeps as many as it returns.
    #[inline]
    pub fn append(
        &mut self,
        most: usize,
        filter: impl FnOnce(&mut [K]) -> usize,
    ) -> Result<(), Limit> {
        let needed = self.len + most;
        if needed > self.keys.len() {
            let room = (needed + needed / 4).max((2 * needed).min(SMALL / size_of::<K>()));
            self.lease.cover(room * size_of::<K>())?;
            self.keys.reserve_exact(room - self.keys.len());
            self.keys.resize(room, K::ZERO);
        }
        self.len += filter(&mut self.keys[self.len..needed]);
        Ok(())
    }

    pub fn extend(&mut self, keys: &[K]) -> Result<(), Limit> {
        self.append(keys.len(), |room| {
            room.copy_from_slice(keys);
            keys.len()
        })
    }
}

/// Expands blocks, and counts what it sees.
pub struct Counter<'a, K> {
    expander: Box<dyn Expand<K> + 'a>,
    pub block_len: usize,
    pub tally: Tally<K>,
}

impl<K> Counter<'_, K> {
    #[inline]
    pub fn expand<'a>(&'a mut self, block: &'a [K], watch: Watch<K>) -> Expansion<'a, K> {
        let expansion = self.expander.expand(block);
        self.tally.count(&expansion);
        watch(&expansion, &mut self.tally);
        expansion
    }
}

/// Aligned so that no two workers write to one cache line.
#[repr(align(128))]
pub struct Worker<'a, K> {
    pub counter: Counter<'a, K>,
    pub table: KeySet<K>,
    pub buffer: Buffer<K>,
    pub reader: Reader<K>,
    /// For the expander's and the reader's buffers.
    pub lease: Lease,
}

impl<'a, K: Bits> Worker<'a, K> {
    pub fn new(space: &'a dyn Space<K>, budget: &Budget) -> Self {
        let (expander, block_len) = (space.expander(), space.block_len());
        let counter = Counter { expander, block_len, tally: Tally::default() };
        let (table, buffer) = (KeySet::new(budget), Buffer::new(budget));
        Self { counter, table, buffer, reader: Reader::default(), lease: budget.empty_lease() }
    }
}

/// One level to expand, and what is needed to tell new keys from old.
pub struct LevelTask<'a, K> {
    pub frontier: &'a Level<K>,
    /// The frontier and the level before it, if there is one.
    pub window: &'a [Level<K>],
    /// A shared set that takes the window's place.
    pub claim: Option<&'a dyn SharedVisited<K>>,
    pub watch: Watch<'a, K>,
    pub store: &'a Store,
    pub context: &'a Context,
}

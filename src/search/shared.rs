//! Visited sets that all workers share.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bitvec::vec::BitVec;
use dashmap::DashSet;
use rustc_hash::FxBuildHasher;

use super::space::Expansion;
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::run::memory::{Budget, Lease};

const WORD: usize = usize::BITS as usize;

/// A set that gives each key to exactly one caller.
pub trait SharedVisited<K>: Sync {
    /// Copies the keys that nobody had claimed to the start of `fresh`, which has room for all.
    /// Returns their number.
    fn claim(&self, keys: &[K], fresh: &mut [K]) -> usize;

    /// The same for a block's successors, where knowing their parents may help.
    fn claim_successors(&self, expansion: &Expansion<K>, fresh: &mut [K]) -> usize {
        self.claim(expansion.successors, fresh)
    }
}

/// One bit for each state, where states have a dense index.
pub struct BitSet {
    bits: BitVec<AtomicUsize>,
    _lease: Lease,
}

impl BitSet {
    pub fn new(len: usize, budget: &Budget) -> Result<Self, Limit> {
        let lease = budget.lease(len.div_ceil(8))?;
        // Its pages are zeroed by the thread that first touches them.
        let words = bytemuck::zeroed_vec(len.div_ceil(WORD));
        Ok(Self { bits: BitVec::try_from_vec(words).map_err(|_| Limit::Memory)?, _lease: lease })
    }

    /// Copies to `unseen` the keys whose bits are clear, and returns their number. Most keys are
    /// old, and reading first drops them with no branch and no write to a shared line.
    #[inline(always)]
    pub fn filter<K>(&self, keys: impl Iterator<Item = (K, usize)>, unseen: &mut [K]) -> usize {
        let (words, mut count) = (self.bits.as_raw_slice(), 0);
        for (key, index) in keys {
            unseen[count] = key;
            count += !words[index / WORD].load(Relaxed) >> (index % WORD) & 1;
        }
        count
    }

    /// Sets the keys' bits, moves those that were clear to the front, and returns their number.
    #[inline(always)]
    pub fn settle<K: Copy>(&self, keys: &mut [K], index: impl Fn(K) -> usize) -> usize {
        // `BitSlice` has no atomic test-and-set, hence the raw words.
        let (words, mut won) = (self.bits.as_raw_slice(), 0);
        for at in 0..keys.len() {
            let index = index(keys[at]);
            let bit = 1 << (index % WORD);
            keys[won] = keys[at];
            // Relaxed suffices: a bit publishes no other data.
            won += usize::from(words[index / WORD].fetch_or(bit, Relaxed) & bit == 0);
        }
        won
    }
}

impl SharedVisited<u64> for BitSet {
    fn claim(&self, keys: &[u64], fresh: &mut [u64]) -> usize {
        let unseen = self.filter(keys.iter().map(|&key| (key, key as usize)), fresh);
        self.settle(&mut fresh[..unseen], |key| key as usize)
    }
}

/// The window in a `DashSet`. Every insertion takes a shard's lock, duplicates too.
pub struct WindowSet<K> {
    keys: DashSet<K, FxBuildHasher>,
    lease: Lease,
}

impl<K: Bits> WindowSet<K> {
    pub fn new(budget: &Budget) -> Self {
        Self { keys: DashSet::default(), lease: budget.empty_lease() }
    }

    pub fn make_room(&mut self, keys: usize) -> Result<(), Limit> {
        // A control byte each, in shards that are under half full after they grow.
        self.lease.cover(keys.saturating_mul(3 * (size_of::<K>() + 1)))
    }

    pub fn insert(&self, keys: &[K]) {
        keys.iter().for_each(|&key| _ = self.keys.insert(key));
    }

    pub fn remove(&self, keys: &[K]) {
        keys.iter().for_each(|key| _ = self.keys.remove(key));
    }
}

impl<K: Bits> SharedVisited<K> for WindowSet<K> {
    fn claim(&self, keys: &[K], fresh: &mut [K]) -> usize {
        let won = keys.iter().filter(|&&key| self.keys.insert(key));
        won.zip(fresh).map(|(&key, place)| *place = key).count()
    }
}

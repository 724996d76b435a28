//! A Bloom filter: a set of hashes in two bytes each, which now and then claims one that it lacks.
//! Only searches that prove nothing may use it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::run::heap;
use crate::run::memory::{Budget, Lease};
use crate::search;
use crate::search::Bfs;

/// With three bits for each hash, this makes it wrong about one stranger in a hundred.
const HASHES_A_WORD: u64 = 4;

pub struct BloomFilter {
    words: Vec<AtomicU64>,
    _lease: Lease,
}

impl BloomFilter {
    pub fn new(capacity: u64, budget: &Budget) -> Result<Self, Limit> {
        let len = usize::try_from(capacity / HASHES_A_WORD + 1).map_err(|_| Limit::Memory)?;
        let lease = budget.lease(len.saturating_mul(size_of::<u64>()))?;
        let mut words = Vec::with_capacity(len);
        heap::prefer_huge_pages(words.spare_capacity_mut());
        words.resize_with(len, AtomicU64::default);
        Ok(Self { words, _lease: lease })
    }

    /// All three bits are in one word, so that a look-up misses the cache only once.
    #[inline(always)]
    fn locate(&self, hash: u64) -> (&AtomicU64, u64) {
        let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let word = (u128::from(hash) * self.words.len() as u128) >> 64;
        let bit = |shift: u32| 1 << ((hash >> shift) % 64);
        (&self.words[word as usize], bit(8) | bit(14) | bit(20))
    }

    #[inline]
    pub fn insert(&self, hash: u64) {
        let (word, bits) = self.locate(hash);
        if word.load(Relaxed) & bits != bits {
            word.fetch_or(bits, Relaxed);
        }
    }

    /// Inserts a hash into a filter that no other thread has, and returns whether it was new.
    #[inline]
    pub fn admit(&self, hash: u64) -> bool {
        let (word, bits) = self.locate(hash);
        let old = word.load(Relaxed);
        word.store(old | bits, Relaxed);
        old & bits != bits
    }

    #[inline]
    pub fn prefetch(&self, hash: u64) {
        heap::prefetch(std::slice::from_ref(self.locate(hash).0));
    }

    /// Inserts the hash of each key in the frontier.
    pub fn insert_frontier<K: Bits>(&self, search: &Bfs<K>) -> Result<(), Stop> {
        search
            .pick(&|keys, _| keys.iter().for_each(|&key| self.insert(search::hash(key))))
            .map(drop)
    }

    #[inline]
    pub fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = self.locate(hash);
        word.load(Relaxed) & bits == bits
    }
}

//! A batch of successors, grouped by partition.

use super::hash::Scrambler;
use crate::common::bits::Bits;

/// Turns each count into the sum of those before it.
pub fn counts_to_starts(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += std::mem::replace(count, total);
    }
}

/// A worker sorts its successors a cache-full at a time. A buffer for every worker and partition
/// would do without the sort, but 64 workers would have a quarter of a million of them.
pub struct SortedRun<K> {
    keys: Vec<K>,
    /// Where each partition ends.
    ends: Vec<u32>,
}

impl<K: Bits> SortedRun<K> {
    pub fn new() -> Self {
        Self { keys: Vec::new(), ends: Vec::new() }
    }

    /// What a run of this many keys and partitions occupies.
    pub fn bytes(keys: usize, bits: u32) -> usize {
        keys * size_of::<K>() + (size_of::<u32>() << bits)
    }

    /// Makes room for `len` keys, and may lose the contents.
    pub fn reserve(&mut self, len: usize) {
        if self.keys.len() < len {
            self.keys = Vec::new();
            self.keys = bytemuck::zeroed_vec(len);
        }
    }

    /// Replaces the contents with `keys`, by a counting sort into `1 << bits` partitions.
    pub fn fill(&mut self, keys: &[K], scrambler: Scrambler, bits: u32) {
        self.reserve(keys.len());
        self.ends.clear();
        self.ends.resize(1 << bits, 0);
        let (sorted, next) = (&mut self.keys[..], &mut self.ends[..]);
        for &key in keys {
            next[scrambler.partition(key, bits)] += 1;
        }
        counts_to_starts(next);
        // Written in order, its lines come into the cache without being read. Scattered, each would be.
        sorted[..keys.len()].fill(K::ZERO);
        for &key in keys {
            let next = &mut next[scrambler.partition(key, bits)];
            let at = *next;
            *next = at + 1;
            sorted[at as usize] = key;
        }
    }

    pub fn partition(&self, index: usize) -> &[K] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.keys[start as usize..self.ends[index] as usize]
    }
}

//! A private set of keys, sized to stay in one core's cache.

use super::hash;
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::run::memory::{Budget, Lease, bytes_of};

/// So many keys go through both passes of [`KeySet::admit`] before the next.
const SIEVED: usize = 256;

/// Open addressing with linear probing. It is kept so sparse that the first probe nearly always
/// settles the matter, and whether a key was new is then arithmetic, not a branch.
pub struct KeySet<K> {
    /// A power of two long; all ones where vacant.
    slots: Vec<K>,
    lease: Lease,
}

#[inline(always)]
fn home<K: Bits>(slots: &[K], key: K) -> usize {
    let mask = slots.len() - 1;
    (hash::slot(key) >> (mask as u64).leading_zeros()) as usize & mask
}

/// The slot that holds `key`, or else the vacant one where it belongs.
#[inline(always)]
fn probe<K: Bits>(slots: &[K], key: K) -> usize {
    let (mut at, mask) = (home(slots, key), slots.len() - 1);
    // One test for both: each branch alone would be a coin toss.
    while (slots[at] ^ key).min(!slots[at]) != K::ZERO {
        at = (at + 1) & mask;
    }
    at
}

impl<K: Bits> KeySet<K> {
    pub fn new(budget: &Budget) -> Self {
        Self { slots: Vec::new(), lease: budget.empty_lease() }
    }

    pub fn slots(&self) -> usize {
        self.slots.len()
    }

    /// Empties the table. The caller must leave some of the `slots` vacant.
    pub fn reset(&mut self, slots: usize) -> Result<(), Limit> {
        let slots = slots.next_power_of_two().max(16);
        self.lease.cover(bytes_of(slots, size_of::<K>()))?;
        if slots > self.slots.capacity() {
            self.slots = Vec::new();
        }
        self.slots.clear();
        self.slots.resize(slots, K::ONES);
        Ok(())
    }

    pub fn insert(&mut self, keys: &[K]) {
        let slots = &mut self.slots[..];
        for &key in keys {
            slots[probe(slots, key)] = key;
        }
    }

    /// Inserts the keys, and copies the new ones to the start of `fresh`, which has room for all.
    /// Returns their number.
    pub fn admit(&mut self, keys: &[K], fresh: &mut [K]) -> usize {
        let (slots, mut count) = (&mut self.slots[..], 0);
        for keys in keys.chunks(SIEVED) {
            // Most keys are old and at home. A pass that only reads drops them, many loads at once.
            let (first, mut end) = (count, count);
            for &key in keys {
                fresh[end] = key;
                end += usize::from(slots[home(slots, key)] != key);
            }
            for at in first..end {
                let key = fresh[at];
                let before = std::mem::replace(&mut slots[probe(slots, key)], key);
                fresh[count] = key;
                count += usize::from(before != key);
            }
        }
        count
    }

    pub fn contains(&self, key: K) -> bool {
        self.slots[probe(&self.slots, key)] == key
    }
}

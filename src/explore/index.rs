//! Finds a key's place in a list.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::common::bits::Bits;
use crate::run::{heap, parallel};
use crate::search;

/// Any other slot holds one more than a place. So the threads that fill an index also zero its pages.
const VACANT: u32 = 0;
/// So many keys are one thread's task.
const TASK: usize = 1 << 10;
/// An index with fewer slots stays in the cache, and so do its keys.
const CACHED_SLOTS: usize = 1 << 18;

/// Open addressing, with four bytes a slot. The keys stay in the caller's list.
pub struct KeyIndex(Vec<AtomicU32>);

impl KeyIndex {
    /// Of the distinct keys at some `places`, with a number of slots, above one, for each.
    pub fn new<K: Bits>(keys: &[K], places: Range<usize>, slots_each: usize) -> Self {
        let index = Self(heap::zeroed_table(places.len() * slots_each + 1));
        parallel::map(parallel::chunks(places, TASK), |places| {
            index.prefetch_slots(&keys[places.clone()]);
            for place in places {
                let mut slot = index.first_slot(keys[place]);
                while index.0[slot]
                    .compare_exchange(VACANT, place as u32 + 1, Relaxed, Relaxed)
                    .is_err()
                {
                    slot = index.next_slot(slot);
                }
            }
        });
        index
    }

    #[inline(always)]
    fn first_slot<K: Bits>(&self, key: K) -> usize {
        ((u128::from(search::hash(key)) * self.0.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn next_slot(&self, slot: usize) -> usize {
        if slot + 1 == self.0.len() { 0 } else { slot + 1 }
    }

    fn prefetch_slots<K: Bits>(&self, wanted: &[K]) {
        if self.0.len() > CACHED_SLOTS {
            wanted.iter().for_each(|&key| heap::prefetch(&self.0[self.first_slot(key)..][..1]));
        }
    }

    /// Starts to load what [`find`](Self::find) will read for the `wanted` keys, so that the cache misses
    /// overlap. `expect` hears of each place that is likely to be found.
    pub fn prefetch<K: Bits>(&self, keys: &[K], wanted: &[K], expect: impl Fn(usize)) {
        self.prefetch_slots(wanted);
        for &key in wanted.iter().take_while(|_| self.0.len() > CACHED_SLOTS) {
            let place = self.0[self.first_slot(key)].load(Relaxed).saturating_sub(1) as usize;
            heap::prefetch(&keys[place..][..1]);
            expect(place);
        }
    }

    #[inline(always)]
    pub fn find<K: Bits>(&self, keys: &[K], key: K) -> Option<u32> {
        let mut slot = self.first_slot(key);
        loop {
            let place = self.0[slot].load(Relaxed).wrapping_sub(1);
            if *keys.get(place as usize)? == key {
                return Some(place);
            }
            slot = self.next_slot(slot);
        }
    }
}

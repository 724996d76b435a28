//! Finds a key's place in a list.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::common::bits::Bits;
use crate::run::parallel;
use crate::search;

/// Any other slot holds one more than a place. So the threads that fill an index also zero its pages.
const VACANT: u32 = 0;
/// So many keys are one thread's task.
const TASK: usize = 1 << 10;

/// Open addressing, with four bytes a slot. The keys stay in the caller's list.
pub struct KeyIndex(Vec<AtomicU32>);

impl KeyIndex {
    /// Of the distinct keys at some `places`, with a number of slots, above one, for each.
    pub fn new<K: Bits>(keys: &[K], places: Range<usize>, slots_each: usize) -> Self {
        let index = Self(bytemuck::zeroed_vec(places.len() * slots_each + 1));
        parallel::map(parallel::chunks(places, TASK), |places| {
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

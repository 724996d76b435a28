//! The index of a key in a fixed list, in two loads and no branch.
//!
//! This is a perfect hash in the manner of PTHash (Pibiri and Trani, 2021). Keys fall into small
//! buckets, and each bucket is given a *pilot* that steers all of its keys to vacant slots.

use std::cmp::Reverse;
use std::ops::Range;

use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::run::parallel;
use crate::search::Context;

const VACANT: u32 = u32::MAX;

/// A key's hash and its index.
type Member = (u64, u32);

/// The buckets come in *sections* of this many. Each has slots of its own, and is built by itself.
const SECTION: usize = 1 << 13;
/// On average a bucket has two keys, and three slots.
const KEYS_A_BUCKET: usize = 2;
const SLOTS_A_BUCKET: usize = 3;

/// About 7 bytes a key.
pub struct Numbering {
    seed: u64,
    pilots: Vec<u16>,
    slots: Vec<u32>,
    /// The slots of a section.
    section_slots: usize,
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Maps a hash onto `0..len` by its high bits.
#[inline(always)]
fn scale(hash: u64, len: usize) -> usize {
    ((u128::from(hash) * len as u128) >> 64) as usize
}

impl Numbering {
    /// The keys are distinct, and fewer than `u32::MAX`.
    pub fn new<K: Bits>(keys: &[K], context: &Context) -> Result<Self, Limit> {
        let mut seeds = (1..).map(|attempt| mix(attempt, 0x9e37_79b9_7f4a_7c15) | 1);
        let attempt = |seed| Self::with_seed(keys, seed, context).transpose();
        seeds.find_map(attempt).expect("some seed works")
    }

    fn with_seed<K: Bits>(keys: &[K], seed: u64, context: &Context) -> Result<Option<Self>, Limit> {
        let buckets = keys.len() / KEYS_A_BUCKET + 1;
        let sections = buckets.div_ceil(SECTION);
        let deal = |(): &mut (), indices: Range<usize>| {
            let mut dealt = vec![Vec::new(); sections];
            for index in indices {
                context.check_at(index)?;
                let hash = hash(seed, keys[index]);
                dealt[scale(hash, buckets) / SECTION].push((hash, index as u32));
            }
            Ok(dealt)
        };
        let share = keys.len().div_ceil(sections.min(rayon::current_num_threads())).max(1);
        let dealt = context.map(parallel::chunks(0..keys.len(), share), || (), deal)?;
        Self::build(seed, buckets, &parallel::all_ok(dealt)?, context)
    }

    /// Each list in `dealt` has some of the members of every section.
    fn build(
        seed: u64,
        buckets: usize,
        dealt: &[Vec<Vec<Member>>],
        context: &Context,
    ) -> Result<Option<Self>, Limit> {
        let section_slots = buckets.min(SECTION) * SLOTS_A_BUCKET;
        let mut pilots = vec![0; buckets];
        let mut slots = vec![0; buckets.div_ceil(SECTION) * section_slots];
        let sections = pilots.chunks_mut(SECTION).zip(slots.chunks_mut(section_slots)).enumerate();
        let seated = context.map(
            sections,
            || (),
            |(), (section, (pilots, slots))| {
                let bucket = |&(hash, _): &Member| scale(hash, buckets) % SECTION;
                let mut members: Vec<_> =
                    dealt.iter().flat_map(|own| &own[section]).copied().collect();
                members.sort_unstable();
                // The large buckets go first, while vacant slots are easy to find.
                let mut order: Vec<_> = members.chunk_by(|a, b| bucket(a) == bucket(b)).collect();
                order.sort_unstable_by_key(|members| Reverse(members.len()));
                slots.fill(VACANT);
                order.into_iter().try_for_each(|members| {
                    pilots[bucket(&members[0])] =
                        (0..=u16::MAX).find(|&pilot| seat(members, pilot, slots))?;
                    Some(())
                })
            },
        )?;
        Ok(seated.iter().all(Option::is_some).then_some(Self {
            seed,
            pilots,
            slots,
            section_slots,
        }))
    }

    /// The key must be one of the list's.
    #[inline(always)]
    pub fn index<K: Bits>(&self, key: K) -> usize {
        let hash = hash(self.seed, key);
        let bucket = scale(hash, self.pilots.len());
        let first = bucket / SECTION * self.section_slots;
        self.slots[first + slot(hash, self.pilots[bucket], self.section_slots)] as usize
    }
}

#[inline(always)]
fn hash<K: Bits>(seed: u64, key: K) -> u64 {
    (0..K::WORDS).fold(seed, |hash, index| mix(hash ^ key.word(index), seed))
}

/// Within a section of so many `slots`.
#[inline(always)]
fn slot(hash: u64, pilot: u16, slots: usize) -> usize {
    scale((hash ^ u64::from(pilot)).wrapping_mul(0xd6e8_feb8_6659_fd93), slots)
}

/// Puts the whole bucket in its section's slots, or none of it.
fn seat(bucket: &[Member], pilot: u16, slots: &mut [u32]) -> bool {
    let len = slots.len();
    for (seated, &(hash, index)) in bucket.iter().enumerate() {
        if slots[slot(hash, pilot, len)] != VACANT {
            bucket[..seated].iter().for_each(|&(hash, _)| slots[slot(hash, pilot, len)] = VACANT);
            return false;
        }
        slots[slot(hash, pilot, len)] = index;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::memory::Budget;

    #[test]
    fn every_key_gets_its_own_index() {
        for len in [0, 1, 2, 3, 1000, 50_000] {
            let keys: Vec<u128> = (0..len).map(|n| (n % 7) << 20 | (n / 7) << 90).collect();
            let numbering = Numbering::new(&keys, &Context::new(Budget::new(0))).unwrap();
            assert!(keys.iter().map(|&key| numbering.index(key)).eq(0..keys.len()));
        }
    }
}

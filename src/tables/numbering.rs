//! The index of a key in a fixed list, in two loads and no branch.
//!
//! This is a perfect hash in the manner of PTHash (Pibiri and Trani, 2021). Keys fall into small
//! buckets, and each bucket is given a *pilot* that steers all of its keys to vacant slots.

use crate::bits::Bits;
use crate::error::Limit;
use crate::search::Context;

const VACANT: u32 = u32::MAX;

/// A key's hash and its index.
type Member = (u64, u32);

/// About 7 bytes a key.
pub struct Numbering {
    seed: u64,
    pilots: Vec<u16>,
    slots: Vec<u32>,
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
        let (pilots, slots) = (vec![0; keys.len() / 2 + 1], vec![VACANT; keys.len() / 2 * 3 + 2]);
        let mut this = Self { seed, pilots, slots };
        let (hashes, starts) = this.buckets(keys, context)?;
        let size = |bucket: usize| (starts[bucket + 1] - starts[bucket]) as usize;
        let buckets = 0..this.pilots.len();
        // The large buckets go first, while vacant slots are easy to find.
        for len in (1..=buckets.clone().map(size).max().unwrap_or(0)).rev() {
            for (seated, bucket) in buckets.clone().filter(|&at| size(at) == len).enumerate() {
                context.check_at(seated)?;
                let members = &hashes[starts[bucket] as usize..][..len];
                let pilot = (0..=u16::MAX).find(|&pilot| this.seat(members, pilot));
                let Some(pilot) = pilot else { return Ok(None) };
                this.pilots[bucket] = pilot;
            }
        }
        Ok(Some(this))
    }

    /// The keys in order of bucket, and where each bucket starts and the last one ends. It is a
    /// counting sort, which unlike the library's can be interrupted.
    fn buckets<K: Bits>(
        &self,
        keys: &[K],
        context: &Context,
    ) -> Result<(Vec<Member>, Vec<u32>), Limit> {
        let count = self.pilots.len();
        let (mut members, mut bounds) = (vec![(0, 0); keys.len()], vec![0u32; count + 1]);
        for (index, &key) in keys.iter().enumerate() {
            context.check_at(index)?;
            bounds[scale(self.hash(key), count)] += 1;
        }
        (1..=count).for_each(|bucket| bounds[bucket] += bounds[bucket - 1]);
        // Each bucket fills from its end, which leaves its bound at its start.
        for (index, &key) in keys.iter().enumerate() {
            context.check_at(index)?;
            let hash = self.hash(key);
            let bound = &mut bounds[scale(hash, count)];
            *bound -= 1;
            members[*bound as usize] = (hash, index as u32);
        }
        Ok((members, bounds))
    }

    /// Puts the whole bucket in its slots, or none of it.
    fn seat(&mut self, bucket: &[Member], pilot: u16) -> bool {
        for (seated, &(hash, index)) in bucket.iter().enumerate() {
            let slot = self.slot(hash, pilot);
            if self.slots[slot] != VACANT {
                for &(hash, _) in &bucket[..seated] {
                    let slot = self.slot(hash, pilot);
                    self.slots[slot] = VACANT;
                }
                return false;
            }
            self.slots[slot] = index;
        }
        true
    }

    #[inline(always)]
    fn hash<K: Bits>(&self, key: K) -> u64 {
        (0..K::WORDS).fold(self.seed, |hash, index| mix(hash ^ key.word(index), self.seed))
    }

    #[inline(always)]
    fn slot(&self, hash: u64, pilot: u16) -> usize {
        scale((hash ^ u64::from(pilot)).wrapping_mul(0xd6e8_feb8_6659_fd93), self.slots.len())
    }

    /// The key must be one of the list's.
    #[inline(always)]
    pub fn index<K: Bits>(&self, key: K) -> usize {
        let hash = self.hash(key);
        self.slots[self.slot(hash, self.pilots[scale(hash, self.pilots.len())])] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Budget;

    #[test]
    fn every_key_gets_its_own_index() {
        for len in [0, 1, 2, 3, 1000, 50_000] {
            let keys: Vec<u128> = (0..len).map(|n| (n % 7) << 20 | (n / 7) << 90).collect();
            let numbering = Numbering::new(&keys, &Context::new(Budget::new(0))).unwrap();
            assert!(keys.iter().map(|&key| numbering.index(key)).eq(0..keys.len()));
        }
    }
}

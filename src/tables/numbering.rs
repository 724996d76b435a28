//! The index of a key in a fixed list, in two loads and no branch.
//!
//! This is a perfect hash in the manner of PTHash (Pibiri and Trani, 2021). Keys fall into small
//! buckets, and each bucket is given a *pilot* that steers all of its keys to vacant slots.

use crate::bits::Bits;

const VACANT: u32 = u32::MAX;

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
    pub fn new<K: Bits>(keys: &[K]) -> Self {
        let seeds = (1..).map(|attempt| mix(attempt, 0x9e37_79b9_7f4a_7c15) | 1);
        seeds.into_iter().find_map(|seed| Self::with_seed(keys, seed)).expect("some seed works")
    }

    fn with_seed<K: Bits>(keys: &[K], seed: u64) -> Option<Self> {
        let (pilots, slots) = (vec![0; keys.len() / 2 + 1], vec![VACANT; keys.len() / 2 * 3 + 2]);
        let mut this = Self { seed, pilots, slots };
        let mut hashes: Vec<_> = keys.iter().map(|&key| this.hash(key)).zip(0u32..).collect();
        hashes.sort_unstable();
        let count = this.pilots.len();
        let mut buckets: Vec<_> =
            hashes.chunk_by(|a, b| scale(a.0, count) == scale(b.0, count)).collect();
        // The large buckets go first, while vacant slots are easy to find.
        buckets.sort_by_key(|bucket| std::cmp::Reverse(bucket.len()));
        for bucket in buckets {
            this.pilots[scale(bucket[0].0, count)] =
                (0..=u16::MAX).find(|&pilot| this.seat(bucket, pilot))?;
        }
        Some(this)
    }

    /// Puts the whole bucket in its slots, or none of it.
    fn seat(&mut self, bucket: &[(u64, u32)], pilot: u16) -> bool {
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

    #[test]
    fn every_key_gets_its_own_index() {
        for len in [0, 1, 2, 3, 1000, 50_000] {
            let keys: Vec<u128> = (0..len).map(|n| (n % 7) << 20 | (n / 7) << 90).collect();
            let numbering = Numbering::new(&keys);
            assert!(keys.iter().map(|&key| numbering.index(key)).eq(0..keys.len()));
        }
    }
}

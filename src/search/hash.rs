//! Three independent hashes of a key: for its process, its partition and its slot.

use crate::common::bits::Bits;

const PARTITION: u64 = 0x9e37_79b9_7f4a_7c15;
/// `PARTITION` times this is 1, modulo 2^64.
const PARTITION_INVERSE: u64 = 0xf1de_83e1_9937_733d;
const SLOT: u64 = 0xd6e8_feb8_6659_fd93;
const OWNER: u64 = 0xa076_1d64_78bd_642f;

/// A digest of every word but the first; zero for a one-word key.
#[inline(always)]
fn tail<K: Bits>(key: K) -> u64 {
    (1..K::WORDS).fold(0, |digest, index| {
        let product = u128::from(digest ^ key.word(index)) * u128::from(SLOT);
        product as u64 ^ (product >> 64) as u64
    })
}

#[inline(always)]
fn fold<K: Bits>(key: K) -> u64 {
    key.word(0) ^ tail(key)
}

/// Good in its high bits.
#[inline(always)]
pub fn slot<K: Bits>(key: K) -> u64 {
    fold(key).wrapping_mul(SLOT)
}

/// Which of `processes` keeps the key.
#[inline(always)]
pub fn owner<K: Bits>(key: K, processes: usize) -> usize {
    (((fold(key).wrapping_mul(OWNER) >> 32) * processes as u64) >> 32) as usize
}

/// A one-to-one hash of a key's first word, whose top bits name its partition. Because it can be
/// undone, a partition on disk need not store the bits that its keys share. It is therefore part of
/// the work folder's format, as is [`owner`].
#[derive(Clone, Copy)]
pub struct Scrambler {
    key_width: u32,
    factor: u64,
    /// The bits of the first word that the hash depends on.
    heeded: u64,
}

impl Scrambler {
    pub fn new(key_width: u32) -> Self {
        let key_width = key_width.max(1);
        Self { key_width, factor: PARTITION << 64u32.saturating_sub(key_width), heeded: !0 }
    }

    /// Keeps keys together that differ only in their low `bits`. This can no longer be undone.
    pub fn ignoring(self, bits: u32) -> Self {
        Self { heeded: !u64::below(bits), ..self }
    }

    /// How many of a hash's top bits can be set.
    pub fn hash_width(self) -> u32 {
        self.key_width.min(64)
    }

    /// The bits of a key beyond its first word.
    pub fn tail_width(self) -> u32 {
        self.key_width - self.hash_width()
    }

    #[inline(always)]
    pub fn scramble<K: Bits>(self, key: K) -> u64 {
        (fold(key) & self.heeded).wrapping_mul(self.factor)
    }

    /// The key with this hash. `rest` is that key with a first word of zero.
    #[inline(always)]
    pub fn unscramble<K: Bits>(self, hash: u64, rest: K) -> K {
        let unused = 64 - self.hash_width();
        rest | K::from_word((hash.wrapping_mul(PARTITION_INVERSE) >> unused) ^ tail(rest))
    }

    /// Which of `1 << bits` partitions holds the key.
    #[inline(always)]
    pub fn partition<K: Bits>(self, key: K, bits: u32) -> usize {
        (self.scramble(key) >> 32 >> (32 - bits)) as usize
    }
}

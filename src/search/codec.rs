//! A partition as bytes: the Elias-Fano code of its keys' hashes.
//!
//! The hashes share a prefix, stored once. Their next `log2 n` bits sort them into about `n`
//! buckets, whose sizes take two bits a key in unary. Only the bits below are stored as they are. So
//! a level of `N` keys of `w` bits takes about `w - log2 N + 2` bits a key.

use super::hash::Scrambler;
use crate::common::bits::Bits;

/// The count with the prefix's length, then the prefix.
const HEADER_WORDS: usize = 2;

/// How the bits of a partition are spent.
struct PartEncoding {
    prefix: u32,
    bucket: u32,
    low: u32,
    tail: u32,
    /// Where the fixed-width records start, in bits.
    records: usize,
    words: usize,
}

impl PartEncoding {
    fn new(count: usize, prefix: u32, scrambler: Scrambler) -> Self {
        let varying = scrambler.hash_width() - prefix;
        let bucket = count.max(1).ilog2().min(varying);
        let (low, tail) = (varying - bucket, scrambler.tail_width());
        let records = 64 * HEADER_WORDS + (count + (1 << bucket)).next_multiple_of(64);
        // Spare words, so that every field can be read as a pair of words.
        let words = (records + count * (low + tail) as usize) / 64 + 2;
        Self { prefix, bucket, low, tail, records, words }
    }

    fn record(&self, index: usize) -> usize {
        self.records + index * (self.low + self.tail) as usize
    }

    /// The part of the tail that is word `index` of a key: its offset in a record and its width.
    fn tail_word(&self, index: usize) -> (usize, u32) {
        let before = (64 * (index as u32 - 1)).min(self.tail);
        ((self.low + before) as usize, (self.tail - before).min(64))
    }
}

/// The `width` bits of `hash` that follow its top `skip`.
#[inline(always)]
fn field(hash: u64, skip: u32, width: u32) -> u64 {
    hash.unbounded_shl(skip).unbounded_shr(64 - width)
}

#[inline(always)]
fn put(words: &mut [u64], at: usize, value: u64) {
    let both = u128::from(value) << (at % 64);
    words[at / 64] |= both as u64;
    words[at / 64 + 1] |= (both >> 64) as u64;
}

#[inline(always)]
fn get(words: &[[u8; 8]], at: usize, width: u32) -> u64 {
    let word = |index: usize| u128::from(u64::from_le_bytes(words[index]));
    ((word(at / 64 + 1) << 64 | word(at / 64)) >> (at % 64)) as u64 & u64::below(width)
}

/// Little-endian words. The order of the keys is not kept.
pub fn encode<K: Bits>(keys: &[K], scrambler: Scrambler) -> Vec<u64> {
    let hashes = keys.iter().map(|&key| scrambler.scramble(key));
    let first = hashes.clone().next().unwrap_or(0);
    let differing = hashes.clone().fold(0, |bits, hash| bits | (hash ^ first));
    let encoding = PartEncoding::new(
        keys.len(),
        differing.leading_zeros().min(scrambler.hash_width()),
        scrambler,
    );
    let bucket_of = |hash| field(hash, encoding.prefix, encoding.bucket) as usize;

    let mut next = vec![0u32; 1 << encoding.bucket];
    hashes.clone().for_each(|hash| next[bucket_of(hash)] += 1);
    super::run::counts_to_starts(&mut next);

    let mut words = vec![0; encoding.words];
    words[0] = keys.len() as u64 | u64::from(encoding.prefix) << 56;
    words[1] = first & !u64::below(64 - encoding.prefix);
    for (&key, hash) in keys.iter().zip(hashes) {
        let bucket = bucket_of(hash);
        let index = next[bucket] as usize;
        next[bucket] += 1;
        words[HEADER_WORDS + (bucket + index) / 64] |= 1 << ((bucket + index) % 64);
        put(
            &mut words,
            encoding.record(index),
            field(hash, encoding.prefix + encoding.bucket, encoding.low),
        );
        for word in 1..K::WORDS {
            put(&mut words, encoding.record(index) + encoding.tail_word(word).0, key.word(word));
        }
    }
    words.iter_mut().for_each(|word| *word = word.to_le());
    words
}

/// Replaces `keys` with those of `bytes`, which [`encode`] made and a checksum vouches for.
pub fn decode<K: Bits>(bytes: &[u8], scrambler: Scrambler, keys: &mut Vec<K>) {
    let words = bytes.as_chunks::<8>().0;
    let (count, prefix) = (get(words, 0, 56) as usize, get(words, 64, 64));
    let encoding = PartEncoding::new(count, get(words, 56, 8) as u32, scrambler);
    let unused = 64 - scrambler.hash_width();
    keys.clear();
    keys.reserve_exact(count);
    for (at, &unary) in words[HEADER_WORDS..encoding.records / 64].iter().enumerate() {
        for bit in u64::from_le_bytes(unary).indices() {
            let index = keys.len();
            let (bucket, record) =
                ((64 * at + bit as usize - index) as u64, encoding.record(index));
            let varying = bucket.unbounded_shl(encoding.low) | get(words, record, encoding.low);
            let rest = K::from_words(|word| match word {
                0 => 0,
                _ => get(words, record + encoding.tail_word(word).0, encoding.tail_word(word).1),
            });
            keys.push(scrambler.unscramble(prefix | varying << unused, rest));
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::common::bits::Words;

    fn round_trip<K: Bits>(width: u32, count: usize) -> usize {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(width.into());
        let key = |_| K::from_words(|_| random.random()) & K::below(width);
        let mut keys: Vec<K> = (0..count).map(key).collect();
        keys.sort();
        keys.dedup();
        let (scrambler, mut back) = (Scrambler::new(width), Vec::<K>::new());
        let words = encode(&keys, scrambler);
        decode(bytemuck::cast_slice(&words), scrambler, &mut back);
        back.sort();
        assert_eq!(back, keys, "{count} keys of {width} bits");
        words.len() * 64
    }

    #[test]
    fn decoding_undoes_encoding() {
        for count in [0, 1, 2, 3, 64, 1000] {
            (0..64).for_each(|width| _ = round_trip::<u64>(width, count));
            (60..128).for_each(|width| _ = round_trip::<u128>(width, count));
            _ = [5, 128, 129, 192, 255].map(|width| round_trip::<Words<4>>(width, count));
        }
    }

    #[test]
    fn a_key_costs_its_width_less_the_logarithm_of_the_count() {
        assert!(round_trip::<u64>(44, 20_000) < 20_000 * (44 - 14 + 2));
    }
}

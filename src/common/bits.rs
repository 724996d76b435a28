//! Words of any width, for bitboards and for keys.

use std::cmp::Ordering;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::{Pod, Zeroable};

/// A fixed number of bits. Shifts must be by less than `BITS`.
pub trait Bits:
    Pod
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const WORDS: usize = Self::BITS.div_ceil(64) as usize;
    const ZERO: Self;
    const ONES: Self;

    /// Built from 64-bit words, least significant first.
    fn from_words(word: impl FnMut(usize) -> u64) -> Self;
    /// Zero past the last word.
    fn word(self, index: usize) -> u64;
    fn trailing_zeros(self) -> u32;
    fn count_ones(self) -> u32;
    fn without_lowest(self) -> Self;

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        Self::from_words(|index| if index == 0 { word } else { 0 })
    }

    /// The same low bits in another width.
    #[inline(always)]
    fn cast<T: Bits>(self) -> T {
        T::from_words(|index| self.word(index))
    }

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::from_word(1) << index
    }

    /// The bits under `index`, which may be `BITS`.
    #[inline(always)]
    fn below(index: u32) -> Self {
        if index < Self::BITS { !(Self::ONES << index) } else { Self::ONES }
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        self.word(index as usize / 64) >> (index % 64) & 1 != 0
    }

    /// The 64 bits from `shift` up.
    #[inline(always)]
    fn word_at(&self, shift: u32) -> u64 {
        (*self >> shift).word(0)
    }

    fn from_indices(indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().fold(Self::ZERO, |bits, index| bits | Self::bit(index))
    }

    /// The indices of the set bits, ascending.
    #[inline(always)]
    fn indices(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let index = (self != Self::ZERO).then(|| self.trailing_zeros());
            self = self.without_lowest();
            index
        })
    }
}

macro_rules! machine_word {
    ($($word:ty),*) => {$(
        impl Bits for $word {
            const BITS: u32 = <$word>::BITS;
            const ZERO: Self = 0;
            const ONES: Self = !0;

            #[inline(always)]
            fn from_words(mut word: impl FnMut(usize) -> u64) -> Self {
                let low = u128::from(word(0));
                (if Self::WORDS > 1 { low | u128::from(word(1)) << 64 } else { low }) as Self
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                if index < Self::WORDS { (u128::from(self) >> (64 * index)) as u64 } else { 0 }
            }

            #[inline(always)]
            fn trailing_zeros(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn count_ones(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}

machine_word!(u32, u64, u128);

/// `N` words, least significant first.
#[derive(Clone, Copy, Debug, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Words<const N: usize>([u64; N]);

/// Written out, because the derived one calls `memcmp`.
impl<const N: usize> PartialEq for Words<N> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differences, (a, b)| differences | a ^ b) == 0
    }
}

impl<const N: usize> Hash for Words<N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<const N: usize> Ord for Words<N> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.iter().rev().cmp(other.0.iter().rev())
    }
}

impl<const N: usize> PartialOrd for Words<N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const N: usize> Bits for Words<N> {
    const BITS: u32 = 64 * N as u32;
    const ZERO: Self = Self([0; N]);
    const ONES: Self = Self([!0; N]);

    #[inline]
    fn from_words(word: impl FnMut(usize) -> u64) -> Self {
        Self(std::array::from_fn(word))
    }

    #[inline]
    fn word(self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    #[inline]
    fn word_at(&self, shift: u32) -> u64 {
        let word = |index| self.0.get(index).copied().unwrap_or(0);
        let (first, shift) = (shift as usize / 64, shift % 64);
        word(first) >> shift | word(first + 1) << 1 << (63 - shift)
    }

    fn trailing_zeros(self) -> u32 {
        let first = self.0.iter().position(|&word| word != 0);
        first.map_or(Self::BITS, |index| 64 * index as u32 + self.0[index].trailing_zeros())
    }

    fn count_ones(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn without_lowest(mut self) -> Self {
        if let Some(word) = self.0.iter_mut().find(|word| **word != 0) {
            *word &= *word - 1;
        }
        self
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::from_words(|index| self.0[index].$method(other.0[index]))
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ONES
    }
}

impl<const N: usize> Words<N> {
    /// Words `high - 1` and `high` side by side, with zeros beyond either end.
    #[inline]
    fn pair(self, high: usize) -> u128 {
        u128::from(self.word(high)) << 64 | u128::from(self.word(high.wrapping_sub(1)))
    }

    #[inline(never)]
    fn far_left(self, by: u32) -> Self {
        let (words, bits) = (by as usize / 64, by % 64);
        Self::from_words(|index| (self.pair(index.wrapping_sub(words)) << bits >> 64) as u64)
    }

    #[inline(never)]
    fn far_right(self, by: u32) -> Self {
        let (words, bits) = (by as usize / 64, by % 64);
        Self::from_words(|index| (self.pair(index + words + 1) >> bits) as u64)
    }
}

/// Boards are mostly shifted by less than a word, which is worth inlining. Keys are not.
const BOARD_WORDS: usize = 8;

impl<const N: usize> Shl<u32> for Words<N> {
    type Output = Self;

    #[inline]
    fn shl(self, by: u32) -> Self {
        if N != BOARD_WORDS || by >= 64 {
            return self.far_left(by);
        }
        Self::from_words(|at| self.0[at] << by | self.word(at.wrapping_sub(1)) >> 1 >> (63 - by))
    }
}

impl<const N: usize> Shr<u32> for Words<N> {
    type Output = Self;

    #[inline]
    fn shr(self, by: u32) -> Self {
        if N != BOARD_WORDS || by >= 64 {
            return self.far_right(by);
        }
        Self::from_words(|at| self.0[at] >> by | self.word(at + 1) << 1 << (63 - by))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_words_act_as_one_u128() {
        for value in [0u128, 1, 1 << 64, !0, 0x8000_0000_0000_0001_dead_beef_0000_0100] {
            let wide: Words<2> = value.cast();
            assert_eq!(wide.trailing_zeros(), value.trailing_zeros());
            assert!(wide.indices().eq(value.indices()));
            for by in 0..128 {
                assert_eq!((wide << by).cast::<u128>(), value << by);
                assert_eq!((wide >> by).cast::<u128>(), value >> by);
                let board: Words<BOARD_WORDS> = value.cast();
                assert_eq!((board << by).cast::<u128>(), value << by);
                assert_eq!(
                    (board << 300 << by >> by >> 300).cast::<u128>(),
                    value & u128::below(212 - by)
                );
            }
        }
    }
}

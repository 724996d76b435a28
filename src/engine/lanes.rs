//! Bitboards that move in step. The compiler turns their loops into vector instructions.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use crate::common::bits::Bits;

/// The lanes for boards of one word, and the most for any.
pub const LANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Lanes<B, const N: usize>(pub [B; N]);

impl<B: Bits, const N: usize> Lanes<B, N> {
    #[inline(always)]
    pub fn splat(board: B) -> Self {
        Self([board; N])
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let mut union = B::ZERO;
        for board in self.0 {
            union = union | board;
        }
        union != B::ZERO
    }

    /// The union of `self << offset` over the offsets: from corners to the cells that they cover.
    #[inline(always)]
    pub fn cover(self, offsets: &[u32]) -> Self {
        let mut cells = Self::splat(B::ZERO);
        for &offset in offsets {
            cells = cells | self << offset;
        }
        cells
    }

    /// The corners from which every offset lands on a cell of `self`.
    #[inline(always)]
    pub fn holds(self, offsets: &[u32]) -> Self {
        let mut corners = Self::splat(B::ONES);
        for &offset in offsets {
            corners = corners & self >> offset;
        }
        corners
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident<$operand:ty> $method:ident |$other:ident, $lane:pat_param| $value:expr;)*) => {$(
        impl<B: Bits, const N: usize> $operator<$operand> for Lanes<B, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, $other: $operand) -> Self {
                for lane in 0..N {
                    let $lane = lane;
                    self.0[lane] = self.0[lane].$method($value);
                }
                self
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd<Self> bitand |other, lane| other.0[lane];
    BitOr<Self> bitor |other, lane| other.0[lane];
    BitXor<Self> bitxor |other, lane| other.0[lane];
    Shl<u32> shl |by, _| by;
    Shr<u32> shr |by, _| by;
}

/// The first `len` boards in groups, the last of which runs on into whatever follows.
#[inline(always)]
pub fn groups<B, const N: usize>(boards: &[B], len: usize) -> &[[B; N]] {
    &boards.as_chunks().0[..len.div_ceil(N)]
}

#[inline(always)]
pub fn groups_mut<B, const N: usize>(boards: &mut [B], len: usize) -> &mut [[B; N]] {
    &mut boards.as_chunks_mut().0[..len.div_ceil(N)]
}

//! Sixteen bitboards that move in step. The compiler turns their loops into vector instructions.

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use crate::bits::Bits;

pub const LANES: usize = 16;

#[derive(Clone, Copy)]
pub struct Lanes<B>(pub [B; LANES]);

impl<B: Bits> Lanes<B> {
    #[inline(always)]
    pub fn splat(board: B) -> Self {
        Self([board; LANES])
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

    /// Those of `corners` from which every offset lands on a cell of `self`.
    #[inline(always)]
    pub fn holds(self, offsets: &[u32], mut corners: Self) -> Self {
        for &offset in offsets {
            corners = corners & self >> offset;
        }
        corners
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident<$operand:ty> $method:ident |$other:ident, $lane:pat_param| $value:expr;)*) => {$(
        impl<B: Bits> $operator<$operand> for Lanes<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $operand) -> Self {
                #[inline(always)]
                fn each<B: Bits>(mut lanes: Lanes<B>, operand: impl Fn(B, usize) -> B) -> Lanes<B> {
                    for lane in 0..LANES {
                        lanes.0[lane] = operand(lanes.0[lane], lane);
                    }
                    lanes
                }
                inline_if_narrow::<B, _>(
                    #[inline(always)]
                    || each(self, #[inline(always)] |board, $lane| board.$method($value)),
                )
            }
        }
    )*};
}

/// Boards of several words do not stay in registers anyway, and inlining their lanes takes the
/// compiler minutes.
#[inline(always)]
fn inline_if_narrow<B: Bits, R>(work: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    if const { B::WORDS == 1 } { work() } else { apart(work) }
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
pub fn groups<B>(boards: &[B], len: usize) -> &[[B; LANES]] {
    &boards.as_chunks().0[..len.div_ceil(LANES)]
}

#[inline(always)]
pub fn groups_mut<B>(boards: &mut [B], len: usize) -> &mut [[B; LANES]] {
    &mut boards.as_chunks_mut().0[..len.div_ceil(LANES)]
}

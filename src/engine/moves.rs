//! The moves of one kind in a block of layouts, and how they are written out.

use super::cpu::Isa;
use crate::common::bits::Bits;
use crate::puzzle::{Cell, MAX_CELLS};
use crate::search::BLOCK;

/// Room that an output needs past its last entry.
pub const SLACK: usize = 8;

/// The lowest corner of a board, or 0. It is visibly less than `B::BITS`, which spares a table of
/// that length its bounds checks.
#[inline(always)]
pub fn lowest<B: Bits>(corners: B) -> usize {
    (corners.trailing_zeros() % B::BITS) as usize
}

/// The entry for the lowest corner. The one check of the table's length is hoisted out of any loop,
/// but only if it is made inside that loop's function.
#[inline(always)]
pub fn code<B: Bits, K: Copy>(codes: &[K], corners: B) -> K {
    codes[..B::BITS as usize][lowest(corners)]
}

/// The pieces that can move: for each, its layout, its corner as a bit, and the corners it reaches.
#[derive(Clone, Copy)]
pub struct Moves<'a, B> {
    pub parents: &'a [u8],
    pub pieces: &'a [B],
    pub reach: &'a [B],
    /// How many entries [`write`](Self::write) makes for a piece before it asks whether to go on.
    pub burst: usize,
}

impl<B: Bits> Moves<'_, B> {
    #[inline(always)]
    pub fn count(self) -> usize {
        let mut count = 0;
        for reach in self.reach {
            count += reach.count_ones() as usize;
        }
        count
    }

    /// The same, where each parent stands for so many layouts.
    #[inline(always)]
    pub fn weighted_count(self, weights: &[u8; BLOCK]) -> usize {
        let mut count = 0;
        for (&parent, reach) in self.parents.iter().zip(self.reach) {
            count += usize::from(weights[usize::from(parent)]) * reach.count_ones() as usize;
        }
        count
    }

    /// Writes an entry to each of `outs` for each move, piece by piece, and its parent to `sources`.
    /// `prepare` turns a piece into a base and a bit for each of its moves; `entries` is given the
    /// base and the bits that are left, and makes the entries for the lowest.
    ///
    /// A loop over each piece's bits would end unpredictably. So a whole burst is written whether
    /// or not the piece has that many moves, and the next piece overwrites the excess.
    #[inline(always)]
    pub fn write<T: Copy, Base: Copy, M: Bits, const N: usize>(
        self,
        isa: impl Isa,
        outs: [&mut [T]; N],
        sources: &mut [u8],
        prepare: impl Fn(usize, B, B) -> (Base, M),
        entries: impl Fn(Base, M) -> [T; N],
    ) {
        isa.run(
            #[inline(always)]
            move || {
                // With one length for all, one comparison checks every bound.
                let (last, mut at) = (sources.len() - 2, 0);
                let (sources, outs) =
                    (&mut sources[..last + 2], outs.map(|out| &mut out[..last + 2]));
                let pieces = self.parents.iter().zip(self.pieces).zip(self.reach);
                for ((&parent, &piece), &reach) in pieces {
                    let (base, mut bits) = prepare(parent.into(), piece, reach);
                    let (mut written, least) = (at, at + self.burst);
                    loop {
                        assert!(written <= last);
                        let rest = bits.without_lowest();
                        let (first, second) = (entries(base, bits), entries(base, rest));
                        (sources[written], sources[written + 1]) = (parent, parent);
                        for out in 0..N {
                            (outs[out][written], outs[out][written + 1]) =
                                (first[out], second[out]);
                        }
                        (bits, written) = (rest.without_lowest(), written + 2);
                        // As one test: the first is predictable, and then the second nearly always holds.
                        if (written >= least) & (bits == M::ZERO) {
                            break;
                        }
                    }
                    at += reach.count_ones() as usize;
                }
            },
        );
    }

    /// The moves one by one, for kinds whose keys take more than an XOR.
    #[inline(always)]
    pub fn write_slides(self, isa: impl Isa, slides: &mut [Slide], sources: &mut [u8]) {
        self.write(
            isa,
            [slides],
            sources,
            #[inline(always)]
            |parent, piece, reach| (Slide::new(parent, piece.trailing_zeros()), reach),
            #[inline(always)]
            |start, corners| [start.ending(corners.trailing_zeros())],
        );
    }
}

/// One piece of one layout goes from one corner to another. A single word, to be copied whole.
#[derive(Clone, Copy, Default)]
pub struct Slide(u32);

impl Slide {
    #[inline(always)]
    pub fn new(parent: usize, from: u32) -> Self {
        Self(parent as u32 | from << 8)
    }

    #[inline(always)]
    pub fn ending(self, to: u32) -> Self {
        Self(self.0 | to << 20)
    }

    /// The layout's index in its block.
    #[inline(always)]
    pub fn parent(self) -> usize {
        self.0 as usize % BLOCK
    }

    /// Visibly less than `B::BITS`, which spares a table of that length its bounds checks.
    #[inline(always)]
    pub fn from<B: Bits>(self) -> u32 {
        (self.0 >> 8) % B::BITS
    }

    #[inline(always)]
    pub fn to<B: Bits>(self) -> u32 {
        (self.0 >> 20) % B::BITS
    }

    /// The same slide with its corners numbered in another way.
    #[inline(always)]
    pub fn renumbered(self, numbers: &[Cell]) -> Self {
        let [from, to] = self.ends();
        Self::new(self.parent(), numbers[from.index()].0.into())
            .ending(numbers[to.index()].0.into())
    }

    /// The corners at which the piece starts and ends.
    #[inline(always)]
    pub fn ends(self) -> [Cell; 2] {
        [8, 20].map(|shift| Cell((self.0 >> shift) as u16 % MAX_CELLS as u16))
    }
}

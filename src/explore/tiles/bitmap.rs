//! The layouts with one empty cell that have been reached, and the moves that bring more.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::orders::{BLOCK_WORDS, Block, Orders, Rotation};
use crate::run::heap::zeroed_table;

/// The words that share a stamp.
const PAGE: usize = 1 << 12;

#[derive(Default)]
pub struct Bitmap {
    pub words: Vec<u64>,
    /// The set bits in each of the chunks in which it is updated.
    pub counts: Vec<u32>,
    pub stamps: Stamps,
}

/// For each page, one more than the last level that may have a layout there.
#[derive(Default)]
pub struct Stamps(Vec<AtomicU32>);

impl Stamps {
    #[inline(always)]
    fn of(&self, words: Range<usize>) -> &[AtomicU32] {
        &self.0[words.start / PAGE..words.end.div_ceil(PAGE)]
    }

    pub fn stamp(&self, words: Range<usize>, level: u32) {
        self.of(words).iter().for_each(|stamp| stamp.store(level + 1, Relaxed));
    }
}

impl Bitmap {
    pub fn new(len: usize, chunk_len: usize) -> Self {
        let stamps = Stamps(bytemuck::zeroed_vec(len.div_ceil(PAGE)));
        Self { words: zeroed_table(len), counts: vec![0; len.div_ceil(chunk_len)], stamps }
    }

    pub fn count(&self) -> u64 {
        self.counts.iter().copied().map(u64::from).sum()
    }
}

/// A bitmap as the source of the level after `level`. Pages with only older layouts are not read.
#[derive(Clone, Copy)]
pub struct BitmapFrontier<'a> {
    pub bitmap: &'a Bitmap,
    pub level: u32,
}

#[inline(always)]
fn or(into: &mut [u64], from: &[u64]) {
    into.iter_mut().zip(from).for_each(|(own, other)| *own |= other);
}

/// Transposes six 64x64 matrices of bits that stand side by side, by swapping ever smaller corners.
#[inline(always)]
fn transpose(rows: &mut [Block; 64]) {
    #[inline(always)]
    fn swap<const SIDE: usize>(rows: &mut [Block; 64]) {
        let low = u64::MAX / ((1 << SIDE) + 1);
        for square in rows.chunks_exact_mut(2 * SIDE) {
            let (top, bottom) = square.split_at_mut(SIDE);
            for (top, bottom) in top.as_flattened_mut().iter_mut().zip(bottom.as_flattened_mut()) {
                let differences = (*top >> SIDE ^ *bottom) & low;
                (*top, *bottom) = (*top ^ differences << SIDE, *bottom ^ differences);
            }
        }
    }
    swap::<32>(rows);
    swap::<16>(rows);
    swap::<8>(rows);
    swap::<4>(rows);
    swap::<2>(rows);
    swap::<1>(rows);
}

impl Orders<'_> {
    /// The squares in which one middle is transposed. Each has its word among the heads, up to 64
    /// heads, and the tails that go with them.
    #[inline(always)]
    fn squares(
        &self,
        cell: usize,
        middle: usize,
    ) -> impl Iterator<Item = (usize, &[usize], &[usize])> {
        let rest = self.board.parity(cell) ^ self.middle_parity(middle);
        (0..2 * self.head_words).map(move |square| {
            let (word, parity) = (square / 2, square % 2);
            let heads = &self.heads_by_parity[parity][64 * word..];
            (word, &heads[..heads.len().min(64)], &self.tails_by_parity[parity ^ rest][..])
        })
    }
}

/// Each of these moves layouts into a `chunk` of another bitmap that begins at the word `first`, and
/// returns whether there may have been any.
impl<'a> BitmapFrontier<'a> {
    #[inline(always)]
    fn get(self, first: usize, len: usize) -> Option<&'a [u64]> {
        let stamps = self.bitmap.stamps.of(first..first + len);
        let is_fresh = stamps.iter().any(|stamp| stamp.load(Relaxed) > self.level);
        is_fresh.then(|| &self.bitmap.words[first..first + len])
    }

    /// A sideways move leaves the order of the tiles as it is.
    #[inline(always)]
    pub fn move_sideways(self, chunk: &mut [u64], first: usize) -> bool {
        self.get(first, chunk.len()).map(|words| or(chunk, words)).is_some()
    }

    #[inline(always)]
    pub fn move_upright(self, rotation: &Rotation, mut chunk: &mut [u64], first: usize) -> bool {
        let ((mut runs, mut within), mut has_moved) = (rotation.runs_from(first), false);
        while !chunk.is_empty()
            && let Some(source) = runs.next()
        {
            let (run, rest) = chunk.split_at_mut(chunk.len().min(rotation.run - within));
            has_moved |= self.move_sideways(run, source + within);
            (chunk, within) = (rest, 0);
        }
        has_moved
    }

    /// From the upper rows into one slab of the lower `cell`.
    #[inline(always)]
    pub fn cross_down(
        self,
        orders: &Orders,
        rotation: &Rotation,
        cell: usize,
        slab: &mut [u64],
        first: usize,
    ) -> bool {
        let (middle, mut has_moved) = (first / slab.len(), false);
        for (word, heads, tails) in orders.squares(cell, middle) {
            let (mut rows, mut is_any) = ([Block::default(); 64], false);
            for (row, head) in rows.iter_mut().zip(heads) {
                is_any |= self.move_sideways(
                    row,
                    rotation.source((head * orders.middles + middle) * BLOCK_WORDS),
                );
            }
            if is_any {
                transpose(&mut rows);
                for (bit, tail) in tails.iter().enumerate() {
                    slab[tail * orders.head_words + word] |= rows[bit % 64][bit / 64];
                }
            }
            has_moved |= is_any;
        }
        has_moved
    }

    /// The first half of a move up from the lower `cell`: transposes the slabs whose middles differ
    /// only in their last digit, to a block for each head and then each of those digits.
    #[inline(always)]
    pub fn stage(self, orders: &Orders, cell: usize, group: usize, blocks: &mut [Block]) -> bool {
        let (radix, len) = (orders.last_radix(), orders.slab());
        let Some(slabs) = self.get(group * radix * len, radix * len) else { return false };
        for (digit, slab) in slabs.chunks_exact(len).enumerate() {
            for (word, heads, tails) in orders.squares(cell, group * radix + digit) {
                let mut rows = [Block::default(); 64];
                for (bit, tail) in tails.iter().enumerate() {
                    rows[bit % 64][bit / 64] = slab[tail * orders.head_words + word];
                }
                transpose(&mut rows);
                heads.iter().zip(&rows).for_each(|(head, row)| blocks[head * radix + digit] = *row);
            }
        }
        true
    }
}

/// A lower bitmap that has been [staged](BitmapFrontier::stage), and whether each of its groups was.
pub struct Staged<'a>(pub &'a [Block], pub Vec<bool>);

impl Staged<'_> {
    /// The second half of the move, into a chunk of whole blocks.
    #[inline(always)]
    pub fn cross_up(
        &self,
        orders: &Orders,
        rotation: &Rotation,
        chunk: &mut [u64],
        first: usize,
    ) -> bool {
        let (Self(blocks, is_staged), radix, mut has_moved) = (self, orders.last_radix(), false);
        for (word, block) in
            (first..).step_by(BLOCK_WORDS).zip(chunk.as_chunks_mut::<BLOCK_WORDS>().0)
        {
            let source = rotation.source(word) / BLOCK_WORDS;
            let (head, middle) = (source / orders.middles, source % orders.middles);
            if is_staged[middle / radix] {
                or(block, &blocks[(middle / radix * orders.heads + head) * radix + middle % radix]);
                has_moved = true;
            }
        }
        has_moved
    }
}

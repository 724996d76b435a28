//! Every layout that has been reached, at a bit each, and the step from one level to the next.

use super::bitmap::{Bitmap, BitmapFrontier, Staged};
use super::board::TileLayout;
use super::orders::{BLOCK_WORDS, Block, Orders};
use crate::common::error::Limit;
use crate::engine::Cpu;
use crate::run::heap::zeroed_table;
use crate::run::memory::Lease;
use crate::search::Context;

/// A chunk takes all its moves and is counted while it is in a core's own cache.
const UPPER_CHUNK: usize = 1024 * BLOCK_WORDS;

pub struct TileBitmaps<'a> {
    orders: &'a Orders<'a>,
    /// One for each place of the empty cell.
    pub bitmaps: Vec<Bitmap>,
    /// Room for one of them on its way up from the lower rows.
    staging: Vec<Block>,
    cpu: Cpu,
    _lease: Lease,
}

fn chunk_len(orders: &Orders, cell: usize) -> usize {
    if orders.is_upper(cell) { UPPER_CHUNK } else { orders.slab() }
}

#[inline(always)]
fn count_ones(words: &[u64]) -> u32 {
    words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as u32
}

impl<'a> TileBitmaps<'a> {
    pub fn bytes(orders: &Orders) -> usize {
        let words: usize =
            (0..orders.board.cells()).chain([0]).map(|cell| orders.words(cell)).sum();
        (words + words / 256) * size_of::<u64>()
    }

    /// Holds only the start.
    pub fn new(orders: &'a Orders, cpu: Cpu, context: &Context) -> Result<Self, Limit> {
        let _lease = context.budget.lease(Self::bytes(orders))?;
        let bitmap = |cell| Bitmap::new(orders.words(cell), chunk_len(orders, cell));
        let mut bitmaps = Vec::from_iter((0..orders.board.cells()).map(bitmap));
        // The tiles are in order, which has the rank 0.
        let first = &mut bitmaps[orders.board.start.empty];
        (first.words[0], first.counts[0]) = (1, 1);
        first.stamps.stamp(0..1, 0);
        let staging = zeroed_table(orders.words(0) / BLOCK_WORDS);
        Ok(Self { orders, bitmaps, staging, cpu, _lease })
    }

    /// To be called when the words have been read from a checkpoint. They may hold a part of the
    /// level after `level`.
    pub fn recount(&mut self, level: u32, context: &Context) -> Result<(), Limit> {
        for (cell, Bitmap { words, counts, stamps }) in self.bitmaps.iter_mut().enumerate() {
            *counts = context.map(
                words.chunks(chunk_len(self.orders, cell)),
                || (),
                |(), chunk| count_ones(chunk),
            )?;
            stamps.stamp(0..words.len(), level + 1);
        }
        Ok(())
    }

    pub fn holds(&self, layout: &TileLayout) -> bool {
        let words = &self.bitmaps[layout.empty].words;
        self.orders.bit(layout).is_some_and(|bit| words[bit / 64] >> (bit % 64) & 1 != 0)
    }

    /// Adds the level after `level`. Each move changes the colour of the empty cell, so the bitmaps of
    /// one colour are updated in place from those of the other. To do it twice does no harm.
    pub fn step(&mut self, level: u32, context: &Context) -> Result<(), Limit> {
        let board = self.orders.board;
        for cell in (0..board.cells()).filter(|&cell| board.colour(cell) != level as usize % 2) {
            let mut own = std::mem::take(&mut self.bitmaps[cell]);
            let updated = self.update(cell, &mut own, level, context);
            self.bitmaps[cell] = own;
            updated?;
        }
        Ok(())
    }

    fn update(
        &mut self,
        cell: usize,
        own: &mut Bitmap,
        level: u32,
        context: &Context,
    ) -> Result<(), Limit> {
        let Self { orders, ref bitmaps, ref mut staging, cpu, .. } = *self;
        let (width, radix) = (orders.board.width, orders.last_radix());
        let frontier = |cell: usize| BitmapFrontier { bitmap: &bitmaps[cell], level };
        let mut is_staged = Vec::new();
        if orders.is_upper(cell) && !orders.is_upper(cell + width) {
            let stage = |(): &mut (), (group, blocks): (usize, &mut [Block])| {
                cpu.run(
                    #[inline(always)]
                    || frontier(cell + width).stage(orders, cell + width, group, blocks),
                )
            };
            is_staged =
                context.map(staging.chunks_mut(orders.heads * radix).enumerate(), || (), stage)?;
        }
        let staged = Staged(staging, is_staged);
        let way = |from: usize| {
            (from, (from.abs_diff(cell) == width).then(|| orders.rotation(from, cell)))
        };
        let ways = Vec::from_iter(orders.board.neighbours(cell).map(way));

        let (Bitmap { words, counts, stamps }, len) = (own, chunk_len(orders, cell));
        let update = |(): &mut (), (task, (words, counts)): (usize, (&mut [u64], &mut [u32]))| {
            cpu.run(
                #[inline(always)]
                || {
                    for (index, (chunk, count)) in words.chunks_mut(len).zip(counts).enumerate() {
                        let (first, mut has_moved) = ((task * radix + index) * len, false);
                        for (from, rotation) in &ways {
                            let source = frontier(*from);
                            has_moved |=
                                match (rotation, orders.is_upper(*from), orders.is_upper(cell)) {
                                    (None, ..) => source.move_sideways(chunk, first),
                                    (Some(by), true, false) => {
                                        source.cross_down(orders, by, cell, chunk, first)
                                    }
                                    (Some(by), false, true) => {
                                        staged.cross_up(orders, by, chunk, first)
                                    }
                                    (Some(by), ..) => source.move_upright(by, chunk, first),
                                };
                        }
                        if has_moved && std::mem::replace(count, count_ones(chunk)) != *count {
                            stamps.stamp(first..first + chunk.len(), level + 1);
                        }
                    }
                },
            )
        };
        // Neighbouring slabs read the same cache lines of the upper rows, so one task has them all.
        let tasks = words.chunks_mut(radix * len).zip(counts.chunks_mut(radix)).enumerate();
        context.map(tasks, || (), update).map(drop)
    }
}

//! Keys in, successors out: unpack, find the moves of each kind, and play them.

use super::Engine;
use super::block::{Block, Pieces};
use super::cpu::{Cpu, Isa, Portable};
use super::fold::Fold;
use super::mover::{Scratch, room};
use super::moves::{SLACK, Slide};
use crate::bits::Bits;
use crate::puzzle::Metric;
use crate::search::{Expand, Expansion};

/// A move generator on boards of type `B`, for keys of type `K`.
pub struct Expander<'a, B, K> {
    cpu: Cpu,
    metric: Metric,
    pieces: Pieces<'a, B, K>,
    /// The kinds in turn: first the `wanted` ones, which the goal places, and any filler last.
    order: Vec<usize>,
    wanted: usize,
    block: Block<B, K>,
    scratch: Scratch<B>,
    slides: Vec<Slide>,
    successors: Vec<K>,
    /// The lesser of each successor and its image, if there is a `fold`.
    folded: Vec<K>,
    sources: Vec<u8>,
    /// Where the successors of each turn start, and then where the last end.
    starts: Vec<usize>,
    fold: Option<Fold<B, K>>,
}

impl<'a, B: Bits, K: Bits> Expander<'a, B, K> {
    pub fn new(engine: &'a Engine<K>) -> Self {
        let (kinds, pieces) = (&engine.family().kinds, Pieces::new(&engine.packing));
        let mut order: Vec<_> = (0..kinds.len()).collect();
        order.sort_by_key(|&kind| (kinds[kind].wanted.is_empty(), pieces.filler == Some(kind)));
        Self {
            cpu: engine.cpu,
            metric: engine.metric,
            pieces,
            order,
            wanted: kinds.iter().filter(|kind| !kind.wanted.is_empty()).count(),
            block: Block::new(kinds.len()),
            scratch: Scratch::new(),
            slides: Vec::new(),
            successors: Vec::new(),
            folded: Vec::new(),
            sources: Vec::new(),
            starts: vec![0; kinds.len() + 1],
            fold: engine.mirror.as_ref().map(|mirror| Fold::new(mirror, &engine.packing)),
        }
    }

    #[inline(always)]
    fn unpack(&mut self, isa: impl Isa, parents: &[K]) {
        let Self { pieces, block, fold, .. } = self;
        pieces.unpack(isa, parents, block);
        if let Some(fold) = fold {
            fold.reflect(isa, pieces, block, parents.len());
        }
    }

    /// Appends the successors of the kind whose `turn` it is.
    #[inline(always)]
    fn generate(&mut self, isa: impl Isa, len: usize, turn: usize) {
        let Self { metric, pieces, block, scratch, fold, .. } = self;
        let index = self.order[turn];
        let moves = pieces.kinds[index].mover.moves(
            &block.corners[index],
            &block.empty,
            len,
            *metric,
            scratch,
        );
        let (start, count) = (self.starts[turn], moves.count());
        self.starts[turn + 1] = start + count;
        let end = start + count + SLACK;
        let successors = &mut room(&mut self.successors, end, K::ZERO)[start..];
        let sources = &mut room(&mut self.sources, end, 0)[start..];
        let slides = room(&mut self.slides, count + SLACK, Slide::default());
        let fold =
            fold.as_ref().map(|fold| (fold, &mut room(&mut self.folded, end, K::ZERO)[start..]));

        let kind = (&*pieces, index);
        if !pieces.is_flip(index) {
            moves.write_slides(slides, sources);
            pieces.play(isa, index, block, &slides[..count], successors);
            if let Some((fold, folded)) = fold {
                fold.play(isa, kind, &mut slides[..count], successors, folded);
            }
            return;
        }
        match fold {
            Some((fold, folded)) if pieces.filler.is_none() => {
                fold.flip(kind, block, moves, [successors, folded], sources);
            }
            _ => {
                pieces.flip(isa, index, block, moves, successors, sources);
                if let Some((fold, folded)) = fold {
                    fold.squares(isa, kind, block, moves, slides, [successors, folded]);
                }
            }
        }
    }

    /// Unpacks the keys and their mirror images, and makes the successors of so many `kinds`.
    fn run_on(&mut self, isa: impl Isa, keys: &[K], kinds: usize) {
        isa.run(
            #[inline(always)]
            || self.unpack(isa, keys),
        );
        for turn in 0..kinds {
            isa.run(
                #[inline(always)]
                || self.generate(isa, keys.len(), turn),
            );
        }
    }

    fn run(&mut self, keys: &[K], kinds: usize) {
        match self.cpu {
            // The widest boards and keys gain little, and would double a lot of code.
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(isa) if const { B::WORDS <= 2 && K::WORDS <= 2 } => {
                self.run_on(isa, keys, kinds)
            }
            _ => self.run_on(Portable, keys, kinds),
        }
    }
}

impl<B: Bits, K: Bits> Expand<K> for Expander<'_, B, K> {
    fn expand<'a>(&'a mut self, parents: &'a [K]) -> Expansion<'a, K> {
        let kinds = self.order.len();
        self.run(parents, kinds);
        let total = self.starts[kinds];
        let (unfolded, fold) = (&self.successors[..total], self.fold.as_ref());
        let ends_with_filler = self.pieces.filler == Some(self.order[kinds - 1]);
        Expansion {
            parents,
            successors: fold.map_or(unfolded, |_| &self.folded[..total]),
            unfolded,
            sources: &self.sources[..total],
            decisive: self.starts[self.wanted],
            structural: self.starts[kinds - usize::from(ends_with_filler)],
            weights: fold.map(|fold| &fold.weights),
        }
    }

    fn fold(&mut self, keys: &mut [K]) {
        self.run(keys, 0);
        let images = self.fold.iter().flat_map(|fold| fold.block.keys.iter());
        keys.iter_mut().zip(images).for_each(|(key, &image)| *key = image.min(*key));
    }
}

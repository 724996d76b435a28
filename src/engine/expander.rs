//! Keys in, successors out: unpack, find the moves of each kind, and play them.

use super::Engine;
use super::block::{Block, Image, Pieces};
use super::cpu::{Cpu, Isa, Portable};
use super::mover::{Column, Scratch, room};
use super::moves::{Moves, SLACK, Slide};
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
    sources: Vec<u8>,
    /// Where the successors of each turn start, and then where the last end.
    starts: Vec<usize>,
    fold: Option<Fold<B, K>>,
}

/// The mirror image of the block. Each move is played there too, which is far cheaper than
/// reflecting each successor.
struct Fold<B, K> {
    kinds: Vec<Image<B>>,
    block: Block<B, K>,
    /// The lesser of each successor and its image.
    successors: Vec<K>,
    weights: Column<u8>,
}

impl<B: Bits, K: Bits> Fold<B, K> {
    /// Folds the `successors` that `slides` of the kind `index` made, into place at `start`.
    #[inline(always)]
    fn play(
        &mut self,
        isa: impl Isa,
        pieces: &Pieces<B, K>,
        index: usize,
        slides: &mut [Slide],
        successors: &[K],
        start: usize,
    ) {
        let Image { twin, corners, .. } = &self.kinds[index];
        let turned = &corners[..B::BITS as usize];
        for slide in slides.iter_mut() {
            let (from, to) = (turned[slide.from::<B>() as usize], turned[slide.to::<B>() as usize]);
            *slide = Slide::new(slide.parent(), from.into()).ending(to.into());
        }
        let folded = &mut self.successors[start..start + slides.len()];
        pieces.play(isa, *twin, &self.block, slides, folded);
        for (folded, &successor) in folded.iter_mut().zip(&successors[start..]) {
            *folded = successor.min(*folded);
        }
    }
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
            sources: Vec::new(),
            starts: vec![0; kinds.len() + 1],
            fold: engine.mirror.as_ref().map(|mirror| Fold {
                kinds: Image::all(mirror, &engine.packing),
                block: Block::new(kinds.len()),
                successors: Vec::new(),
                weights: [0; _],
            }),
        }
    }

    #[inline(always)]
    fn unpack(&mut self, isa: impl Isa, parents: &[K]) {
        let Self { pieces, block, fold, .. } = self;
        pieces.unpack(isa, parents, block);
        if let Some(Fold { kinds, block: images, weights, .. }) = fold {
            pieces.reflect(isa, kinds, block, parents.len(), images);
            for ((weight, key), image) in weights.iter_mut().zip(parents).zip(images.keys.iter()) {
                *weight = 1 + u8::from(key != image);
            }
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
        let successors = room(&mut self.successors, start + count + SLACK, K::ZERO);
        let sources = &mut room(&mut self.sources, start + count + SLACK, 0)[start..];
        let slides = room(&mut self.slides, count + SLACK, Slide::default());
        fold.iter_mut().for_each(|fold| _ = room(&mut fold.successors, start + count, K::ZERO));

        if pieces.is_flip(index) && (fold.is_none() || pieces.filler.is_some()) {
            pieces.flip(isa, index, block, moves, &mut successors[start..], sources);
            if let Some(fold) = fold {
                fold_squares(
                    isa,
                    pieces,
                    (block, fold),
                    moves,
                    slides,
                    &successors[..start + count],
                    start,
                );
            }
        } else {
            moves.write_slides(slides, sources);
            pieces.play(isa, index, block, &slides[..count], &mut successors[start..]);
            if let Some(fold) = fold {
                fold.play(isa, pieces, index, &mut slides[..count], successors, start);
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

/// Folds the filler's successors, which are those from `start` on. The filler is the lowest field,
/// so where a skeleton is less than its image, no move of a square can make the image the lesser.
#[inline(always)]
fn fold_squares<B: Bits, K: Bits>(
    isa: impl Isa,
    pieces: &Pieces<B, K>,
    (block, fold): (&Block<B, K>, &mut Fold<B, K>),
    moves: Moves<B>,
    slides: &mut [Slide],
    successors: &[K],
    mut start: usize,
) {
    let Some(index) = pieces.filler else { return };
    fold.successors[start..successors.len()].copy_from_slice(&successors[start..]);
    for ((&parent, piece), reach) in moves.parents.iter().zip(moves.pieces).zip(moves.reach) {
        let (parent, count) = (usize::from(parent), reach.count_ones() as usize);
        if pieces.skeleton(fold.block.keys[parent]) <= block.keys[parent] {
            for (slide, to) in slides.iter_mut().zip(reach.indices()) {
                *slide = Slide::new(parent, piece.trailing_zeros()).ending(to);
            }
            fold.play(isa, pieces, index, &mut slides[..count], successors, start);
        }
        start += count;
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
            successors: fold.map_or(unfolded, |fold| &fold.successors[..total]),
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

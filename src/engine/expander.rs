//! Keys in, successors out: unpack, find the moves of each kind, and play them.

use super::Engine;
use super::block::{Block, Looking, Pieces};
use super::cpu::{Cpu, Isa, Portable};
use super::mover::{Column, Scratch, Slide, room};
use crate::bits::Bits;
use crate::puzzle::Metric;
use crate::search::{Expand, Expansion};

/// A move generator on boards of type `B`, for keys of type `K`.
pub struct Expander<'a, B, K> {
    cpu: Cpu,
    metric: Metric,
    pieces: Pieces<'a, B, K>,
    block: Block<B, K>,
    scratch: Scratch<B>,
    successors: Vec<K>,
    sources: Vec<u8>,
    fold: Option<Fold<B, K>>,
}

/// The mirror image of the block. Each move is played there too, which is far cheaper than
/// reflecting each successor.
struct Fold<B, K> {
    looking: Looking,
    block: Block<B, K>,
    slides: Vec<Slide>,
    /// The lesser of each successor and its image.
    successors: Vec<K>,
    weights: Column<u8>,
}

impl<'a, B: Bits, K: Bits> Expander<'a, B, K> {
    pub fn new(engine: &'a Engine<K>) -> Self {
        let kinds = engine.family().kinds.len();
        Self {
            cpu: engine.cpu,
            metric: engine.metric,
            pieces: Pieces::new(&engine.packing),
            block: Block::new(kinds),
            scratch: Scratch::new(),
            successors: Vec::new(),
            sources: Vec::new(),
            fold: engine.mirror.as_ref().map(|mirror| Fold {
                looking: Looking::new(mirror, &engine.packing),
                block: Block::new(kinds),
                slides: Vec::new(),
                successors: Vec::new(),
                weights: [0; _],
            }),
        }
    }

    #[inline(always)]
    fn unpack(&mut self, isa: impl Isa, parents: &[K]) {
        let Self { pieces, block, fold, .. } = self;
        pieces.unpack(isa, parents, block);
        if let Some(fold) = fold {
            pieces.reflect(isa, &fold.looking, block, parents.len(), &mut fold.block);
            for ((weight, key), image) in
                fold.weights.iter_mut().zip(parents).zip(fold.block.keys.iter())
            {
                *weight = 1 + u8::from(key != image);
            }
        }
    }

    /// Returns the number of successors.
    #[inline(always)]
    fn generate(&mut self, isa: impl Isa, parents: &[K]) -> usize {
        let Self { metric, pieces, block, scratch, fold, .. } = self;
        let mut total = 0;
        for (index, kind) in pieces.kinds.iter().enumerate() {
            let slides = kind.mover.slides(
                &block.corners[index],
                &block.empty,
                parents.len(),
                *metric,
                scratch,
            );
            let (start, end) = (total, total + slides.len());
            let successors = &mut room(&mut self.successors, end, K::ZERO)[start..];
            pieces.play(isa, index, block, slides, successors);
            for (source, slide) in room(&mut self.sources, end, 0)[start..].iter_mut().zip(slides) {
                *source = slide.parent;
            }
            if let Some(fold) = fold {
                let (twin, turned) = &fold.looking.kinds[index];
                let images = room(&mut fold.slides, slides.len(), Slide::default());
                for (image, &Slide { parent, from, to }) in images.iter_mut().zip(slides) {
                    *image = Slide {
                        parent,
                        from: turned[usize::from(from)],
                        to: turned[usize::from(to)],
                    };
                }
                let folded = &mut room(&mut fold.successors, end, K::ZERO)[start..];
                pieces.play(isa, *twin, &fold.block, images, folded);
                for (folded, &successor) in folded.iter_mut().zip(successors.iter()) {
                    *folded = successor.min(*folded);
                }
            }
            total = end;
        }
        total
    }

    /// Unpacks the keys and their mirror images, and goes on to their successors if asked.
    fn run_on(&mut self, isa: impl Isa, keys: &[K], expand: bool) -> usize {
        isa.run(
            #[inline(always)]
            || {
                self.unpack(isa, keys);
                if expand { self.generate(isa, keys) } else { 0 }
            },
        )
    }

    fn run(&mut self, keys: &[K], expand: bool) -> usize {
        match self.cpu {
            // Boards of several words gain little from vectors, and would double a lot of code.
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2(isa) if const { B::WORDS == 1 } => self.run_on(isa, keys, expand),
            _ => self.run_on(Portable, keys, expand),
        }
    }
}

impl<B: Bits, K: Bits> Expand<K> for Expander<'_, B, K> {
    fn expand<'a>(&'a mut self, parents: &'a [K]) -> Expansion<'a, K> {
        let total = self.run(parents, true);
        let (unfolded, fold) = (&self.successors[..total], self.fold.as_ref());
        Expansion {
            parents,
            successors: fold.map_or(unfolded, |fold| &fold.successors[..total]),
            unfolded,
            sources: &self.sources[..total],
            weights: fold.map(|fold| &fold.weights),
        }
    }

    fn fold(&mut self, keys: &mut [K]) {
        self.run(keys, false);
        let images = self.fold.iter().flat_map(|fold| fold.block.keys.iter());
        keys.iter_mut().zip(images).for_each(|(key, &image)| *key = image.min(*key));
    }
}

//! Folds each successor together with its mirror image.
//!
//! The block is reflected once, and each move is played on that image too, which is far cheaper
//! than reflecting each successor.

use super::block::{Block, KindFields};
use super::cpu::Isa;
use super::lanes::LANES;
use super::mover::Column;
use super::moves::{Moves, Slide, code};
use super::packing::Packing;
use super::shift::Shift;
use crate::common::bits::Bits;
use crate::puzzle::Transform;

/// What a [`Transform`] does to one kind.
struct Image<B, K> {
    /// The kind that it turns into.
    twin: usize,
    /// Where each corner goes.
    corners: Vec<u16>,
    /// What a piece at each corner adds to the image's key.
    codes: Vec<K>,
    /// For a whole bitboard: the corners that each shift leads to. Left to right, that is one entry
    /// for each column.
    shifts: Vec<(B, Shift)>,
}

impl<B: Bits, K: Bits> Image<B, K> {
    fn new(mirror: &Transform, packing: &Packing<K>, index: usize) -> Self {
        // The family is its own image, so `sources` is its own inverse.
        let (family, twin) = (&packing.plan.family, mirror.sources[index]);
        let (mut corners, mut shifts) = (vec![0; B::BITS as usize], Vec::<(B, Shift)>::new());
        for &from in &packing.plan.fields[index].places {
            let shape = family.kinds[index].shape.size;
            let to = mirror.symmetry.corner(from, shape, family.size);
            let (bit, shift) = (B::bit(to.0.into()), Shift::between(from, to));
            corners[from.index()] = to.0;
            match shifts.iter_mut().find(|(_, other)| *other == shift) {
                Some((ends, _)) => *ends = *ends | bit,
                None => shifts.push((bit, shift)),
            }
        }
        let codes = corners.iter().map(|&to| packing.codes[twin][usize::from(to)]).collect();
        Self { twin, corners, codes, shifts }
    }
}

/// The mirror image of a block.
pub struct Fold<B, K> {
    kinds: Vec<Image<B, K>>,
    pub block: Block<B, K>,
    /// The layouts that each parent stands for.
    pub weights: Column<u8>,
}

impl<B: Bits, K: Bits> Fold<B, K> {
    pub fn new(mirror: &Transform, packing: &Packing<K>) -> Self {
        let kinds = mirror.sources.len();
        Self {
            kinds: (0..kinds).map(|index| Image::new(mirror, packing, index)).collect(),
            block: Block::new(kinds),
            weights: [0; _],
        }
    }

    /// Becomes the image of the first `len` layouts of `block`.
    #[inline(always)]
    pub fn reflect(
        &mut self,
        isa: impl Isa,
        pieces: &KindFields<B, K>,
        block: &Block<B, K>,
        len: usize,
    ) {
        for (corners, kind) in block.corners.iter().zip(&self.kinds) {
            let images = &mut self.block.corners[kind.twin][..len.next_multiple_of(LANES)];
            images.fill(B::ZERO);
            for &(ends, shift) in &kind.shifts {
                shift
                    .pass(corners, &mut *images, |image, corners| *image = *image | corners & ends);
            }
        }
        pieces.pack(isa, len, &mut self.block);
        let pairs = block.keys[..len].iter().zip(self.block.keys.iter());
        for (weight, (key, image)) in self.weights.iter_mut().zip(pairs) {
            *weight = 1 + u8::from(key != image);
        }
    }

    /// Writes the successors, and the same folded, of a kind whose moves are two XORs of codes.
    #[inline(always)]
    pub fn flip(
        &self,
        isa: impl Isa,
        (pieces, index): (&KindFields<B, K>, usize),
        block: &Block<B, K>,
        moves: Moves<B>,
        outs: [&mut [K]; 2],
        sources: &mut [u8],
    ) {
        let (codes, turned) = (pieces.kinds[index].codes, &self.kinds[index].codes[..]);
        let (keys, images) = (&*block.keys, &*self.block.keys);
        moves.write(
            isa,
            outs,
            sources,
            #[inline(always)]
            move |parent, piece, reach| {
                ((keys[parent] ^ code(codes, piece), images[parent] ^ code(turned, piece)), reach)
            },
            #[inline(always)]
            move |(key, image), corners| {
                let (key, image) = (key ^ code(codes, corners), image ^ code(turned, corners));
                [key, key.min(image)]
            },
        );
    }

    /// Folds the `successors` that `slides` of the kind `index` made.
    #[inline(always)]
    pub fn play(
        &self,
        isa: impl Isa,
        (pieces, index): (&KindFields<B, K>, usize),
        slides: &mut [Slide],
        successors: &[K],
        folded: &mut [K],
    ) {
        let Image { twin, corners, .. } = &self.kinds[index];
        let (turned, folded) = (&corners[..B::BITS as usize], &mut folded[..slides.len()]);
        for slide in slides.iter_mut() {
            let (from, to) = (turned[slide.from::<B>() as usize], turned[slide.to::<B>() as usize]);
            *slide = Slide::new(slide.parent(), from.into()).ending(to.into());
        }
        pieces.play(isa, *twin, &self.block, slides, folded);
        for (folded, &successor) in folded.iter_mut().zip(successors) {
            *folded = successor.min(*folded);
        }
    }

    /// Folds the filler's successors. The filler is the lowest field, so where a skeleton is less
    /// than its image, no move of a square can make the image the lesser.
    #[inline(always)]
    pub fn squares(
        &self,
        isa: impl Isa,
        kind @ (pieces, _): (&KindFields<B, K>, usize),
        block: &Block<B, K>,
        moves: Moves<B>,
        slides: &mut [Slide],
        [successors, folded]: [&mut [K]; 2],
    ) {
        folded.copy_from_slice(successors);
        let mut at = 0;
        for ((&parent, piece), reach) in moves.parents.iter().zip(moves.pieces).zip(moves.reach) {
            let (parent, count) = (usize::from(parent), reach.count_ones() as usize);
            if pieces.skeleton(self.block.keys[parent]) <= block.keys[parent] {
                for (slide, to) in slides.iter_mut().zip(reach.indices()) {
                    *slide = Slide::new(parent, piece.trailing_zeros()).ending(to);
                }
                self.play(isa, kind, &mut slides[..count], &successors[at..], &mut folded[at..]);
            }
            at += count;
        }
    }
}

//! A lone piece that can leave the [`Crop`], and so is moved by tables and not by shifts.

use super::crop::Crop;
use super::moves::Slide;
use super::packing::Packing;
use crate::common::bits::Bits;
use crate::puzzle::{Cell, Direction, MAX_CELLS, Metric};

/// What goes with one corner of the whole board.
#[derive(Clone)]
pub struct RoamerPlace<B, K> {
    /// The cells of the crop that the piece covers from there. No other piece is ever outside.
    pub cells: B,
    /// What it adds to a key.
    pub code: K,
    /// Where a step in each [`Direction`] leads on the bare board.
    steps: [Option<Cell>; 4],
}

pub struct Roamer<B, K> {
    pub kind: usize,
    shift: u32,
    /// The corner of each place by its number, padded to a power of two.
    corners: Vec<Cell>,
    places: Vec<RoamerPlace<B, K>>,
}

impl<B: Bits, K: Bits> Roamer<B, K> {
    /// `packing` is that of the whole board.
    pub fn new(packing: &Packing<K>, crop: &Crop) -> Option<Self> {
        let (family, index) = (&packing.plan.family, crop.roamer?);
        let (kind, field) = (&family.kinds[index], &packing.plan.fields[index]);
        let mut places = vec![
            RoamerPlace { cells: B::ZERO, code: K::ZERO, steps: [None; 4] };
            family.size.area()
        ];
        for &corner in &field.places {
            let inside = kind.shape.cells(corner).filter_map(|cell| crop.inner(cell));
            places[corner.index()] = RoamerPlace {
                cells: B::from_indices(inside.map(|cell| cell.0.into())),
                code: packing.codes[index][corner.index()],
                steps: Direction::ALL.map(|direction| family.step(kind, corner, direction)),
            };
        }
        let mut corners = field.places.clone();
        corners.resize(corners.len().next_power_of_two(), Cell(0));
        Some(Self { kind: index, shift: field.shift, corners, places })
    }

    #[inline(always)]
    fn corner(&self, key: K) -> Cell {
        self.corners[key.word_at(self.shift) as usize & (self.corners.len() - 1)]
    }

    #[inline(always)]
    pub fn at(&self, corner: Cell) -> &RoamerPlace<B, K> {
        &self.places[corner.index()]
    }

    /// Takes its cells out of each layout's `empty` ones.
    #[inline(always)]
    pub fn cover(&self, keys: &[K], empty: &mut [B]) {
        for (empty, &key) in empty.iter_mut().zip(keys) {
            *empty = *empty ^ self.at(self.corner(key)).cells;
        }
    }

    /// Makes `slides` its moves in each layout, between corners of the whole board.
    #[inline(never)]
    pub fn list_moves(&self, keys: &[K], empty: &[B], metric: Metric, slides: &mut Vec<Slide>) {
        slides.clear();
        // The last layout in which each corner was reached, from 1.
        let mut reached = [0u16; MAX_CELLS];
        for ((mark, &key), &empty) in (1..).zip(keys).zip(empty) {
            let (start, first) = (self.corner(key), slides.len());
            let (taken, slide) = (
                !(empty | self.at(start).cells),
                Slide::new(usize::from(mark) - 1, start.0.into()),
            );
            reached[start.index()] = mark;
            let mut step = |from: Cell, direction: usize, slides: &mut Vec<Slide>| {
                let to = self.at(from).steps[direction]?;
                (self.at(to).cells & taken == B::ZERO && reached[to.index()] != mark).then(|| {
                    reached[to.index()] = mark;
                    slides.push(slide.ending(to.0.into()));
                    to
                })
            };
            for direction in 0..4 {
                let mut at = step(start, direction, slides);
                while let Some(from) = at.filter(|_| metric == Metric::Slides) {
                    at = step(from, direction, slides);
                }
            }
            let mut next = first;
            while let Some(&[_, from]) = slides.get(next).map(|slide| slide.ends()).as_ref()
                && metric == Metric::Moves
            {
                (0..4).for_each(|direction| _ = step(from, direction, slides));
                next += 1;
            }
        }
    }
}

//! A block of keys unpacked into columns of bitboards, and the keys that moves lead to.

use super::cpu::Isa;
use super::lanes::LANES;
use super::mover::{Column, Mover};
use super::moves::{Moves, Slide, code, lowest};
use super::packing::Packing;
use super::plan::Form;
use super::roamer::Roamer;
use super::shift::Shift;
use crate::common::bits::Bits;
use crate::puzzle::{Cell, Floor};

/// One kind, with its field of the key in the forms that the hot loops want.
pub struct KindField<'a, B, K> {
    pub mover: Mover<B>,
    form: Form,
    count: u32,
    shift: u32,
    mask: K,
    pub codes: &'a [K],
    /// The bit of each place, by its number, padded to a power of two.
    places: Vec<B>,
    all_places: B,
    /// The cells of a piece at corner 0.
    body: B,
    /// For a list, the bits of its first `n` entries.
    first_entries: Vec<K>,
}

/// Every kind of one family.
pub struct KindFields<'a, B, K> {
    pub kinds: Vec<KindField<'a, B, K>>,
    pub filler: Option<usize>,
    pub roamer: Option<Roamer<B, K>>,
    /// Every cell but the walls.
    floor: B,
}

/// Up to [`BLOCK`](crate::search::BLOCK) layouts.
pub struct Block<B, K> {
    pub keys: Box<Column<K>>,
    /// For each kind.
    pub corners: Vec<Column<B>>,
    pub empty: Box<Column<B>>,
}

impl<B: Bits, K: Bits> Block<B, K> {
    pub fn new(kinds: usize) -> Self {
        Self {
            keys: bytemuck::zeroed_box(),
            corners: bytemuck::zeroed_vec(kinds),
            empty: bytemuck::zeroed_box(),
        }
    }
}

impl<'a, B: Bits, K: Bits> KindFields<'a, B, K> {
    pub fn new(packing: &'a Packing<K>, roamer: Option<Roamer<B, K>>) -> Self {
        let (plan, family) = (&packing.plan, &packing.plan.family);
        let board = |cells: &mut dyn Iterator<Item = Cell>| {
            B::from_indices(cells.map(|cell| cell.0.into()))
        };
        let piece = |index: usize| {
            let (kind, field) = (&family.kinds[index], &plan.fields[index]);
            let count = kind.count as u32;
            let mut places: Vec<_> =
                field.places.iter().map(|corner| B::bit(corner.0.into())).collect();
            places.resize(places.len().next_power_of_two(), B::ZERO);
            KindField {
                mover: Mover::new(family, kind, &field.places),
                form: field.form,
                count,
                shift: field.shift,
                mask: field.mask(),
                codes: &packing.codes[index],
                places,
                all_places: board(&mut field.places.iter().copied()),
                body: board(&mut kind.shape.cells(Cell(0))),
                first_entries: (0..count)
                    .map(|n| K::below(n * field.stride()) << field.shift)
                    .collect(),
            }
        };
        let floor = board(
            &mut family.size.cells().filter(|cell| family.floor[cell.index()] != Floor::Wall),
        );
        Self {
            kinds: (0..family.kinds.len()).map(piece).collect(),
            filler: plan.filler(),
            roamer,
            floor,
        }
    }

    #[inline(always)]
    pub fn unpack(&self, isa: impl Isa, keys: &[K], block: &mut Block<B, K>) {
        block.keys[..keys.len()].copy_from_slice(keys);
        for (kind, corners) in self.kinds.iter().zip(&mut block.corners) {
            kind.unpack(isa, keys, corners);
        }
        self.find_empty(keys.len(), self.filler, block);
        if let Some(roamer) = &self.roamer {
            roamer.cover(keys, &mut block.empty[..]);
        }
        if let Some(index) = self.filler {
            let filler = &self.kinds[index];
            let boards = block.corners[index].iter_mut().zip(block.empty.iter_mut());
            for (key, (squares, empty)) in keys.iter().zip(boards) {
                // The filler is the lowest field, and bits beyond the free places are ignored.
                *squares = isa.deposit(key.word(0), *empty & filler.all_places);
                *empty = *empty ^ *squares;
            }
        }
    }

    /// The cells that no kind covers, leaving out the kind `except`.
    #[inline(always)]
    fn find_empty(&self, len: usize, except: Option<usize>, block: &mut Block<B, K>) {
        let empty = &mut block.empty[..len.next_multiple_of(LANES)];
        empty.fill(self.floor);
        for (index, (kind, corners)) in self.kinds.iter().zip(&block.corners).enumerate() {
            for &offset in kind.mover.offsets.iter().filter(|_| Some(index) != except) {
                Shift(offset as i32)
                    .pass(corners, &mut *empty, |empty, cells| *empty = *empty ^ cells);
            }
        }
    }

    /// Makes the first `len` keys of a block from its corners.
    #[inline(always)]
    pub fn pack(&self, isa: impl Isa, len: usize, block: &mut Block<B, K>) {
        block.keys[..len].fill(K::ZERO);
        for (kind, corners) in self.kinds.iter().zip(&block.corners) {
            kind.pack(isa, corners, &mut block.keys[..len]);
        }
        // Only a filler's field depends on the empty cells.
        if let Some(index) = self.filler {
            self.find_empty(len, None, block);
            let boards = block.corners[index].iter().zip(block.empty.iter());
            for (key, (&squares, &empty)) in block.keys[..len].iter_mut().zip(boards) {
                *key = self.kinds[index].filler().refill(isa, *key, squares, squares | empty);
            }
        }
    }

    /// The key with any filler taken out.
    #[inline(always)]
    pub fn skeleton(&self, key: K) -> K {
        self.filler.map_or(key, |index| key & !self.kinds[index].mask)
    }

    /// Whether a move of the kind `index` only flips some bits of the key.
    pub fn is_flip(&self, index: usize) -> bool {
        match self.kinds[index].form {
            Form::Filler => true,
            Form::Bitmap | Form::Places => self.filler.is_none(),
            Form::List(_) => self.filler.is_none() && self.kinds[index].count == 1,
        }
    }

    /// Writes the key that each move of such a kind leads to, with no list of slides between.
    #[inline(always)]
    pub fn flip(
        &self,
        isa: impl Isa,
        index: usize,
        block: &Block<B, K>,
        moves: Moves<B>,
        keys: &mut [K],
        sources: &mut [u8],
    ) {
        let (kind, corners) = (&self.kinds[index], &block.corners[index]);
        let (parents, empty, places) = (&*block.keys, &*block.empty, kind.all_places);
        if kind.form == Form::Filler {
            // A square's move leaves the free cells as they are, so it can be made within the field.
            return moves.write(
                isa,
                [keys],
                sources,
                #[inline(always)]
                move |parent, piece, reach| {
                    let free = (corners[parent] | empty[parent]) & places;
                    (
                        parents[parent] ^ K::from_word(isa.extract(piece, free)),
                        isa.extract(reach, free),
                    )
                },
                #[inline(always)]
                |lifted, holes| [lifted ^ K::from_word(holes & holes.wrapping_neg())],
            );
        }
        let codes = kind.codes;
        moves.write(
            isa,
            [keys],
            sources,
            #[inline(always)]
            move |parent, piece, reach| (parents[parent] ^ code(codes, piece), reach),
            #[inline(always)]
            move |lifted, corners| [lifted ^ code(codes, corners)],
        );
    }

    /// Writes the key that each slide of the kind `index` leads to.
    #[inline(always)]
    pub fn play(
        &self,
        isa: impl Isa,
        index: usize,
        block: &Block<B, K>,
        slides: &[Slide],
        keys: &mut [K],
    ) {
        // Copied out, so that the compiler need not read them again after every store.
        let (kind, corners) = (&self.kinds[index], &block.corners[index]);
        let (parents, empty, codes) =
            (&*block.keys, &*block.empty, &kind.codes[..B::BITS as usize]);
        let moves = keys.iter_mut().zip(slides);
        match kind.form {
            Form::Filler => {
                let filler = kind.filler();
                for (key, slide) in moves {
                    let (parent, squares) = (slide.parent(), corners[slide.parent()]);
                    let moved = squares ^ B::bit(slide.from::<B>()) ^ B::bit(slide.to::<B>());
                    *key = filler.refill(isa, parents[parent], moved, squares | empty[parent]);
                }
                return;
            }
            Form::List(stride) if kind.count > 1 => {
                for (key, &slide) in moves {
                    *key = kind.relist(
                        parents[slide.parent()],
                        corners[slide.parent()],
                        slide,
                        stride,
                    );
                }
            }
            Form::Bitmap | Form::Places | Form::List(_) => {
                for (key, slide) in moves {
                    *key = parents[slide.parent()]
                        ^ codes[slide.from::<B>() as usize]
                        ^ codes[slide.to::<B>() as usize];
                }
            }
        }
        if let Some(index) = self.filler {
            let (filler, squares, body) =
                (self.kinds[index].filler(), &block.corners[index], kind.body);
            for (key, slide) in keys.iter_mut().zip(slides) {
                let (squares, empty) = (squares[slide.parent()], empty[slide.parent()]);
                let free = (squares | empty) ^ body << slide.from::<B>() ^ body << slide.to::<B>();
                *key = filler.refill(isa, *key, squares, free);
            }
        }
    }

    /// The same for the roamer, whose slides are between corners of the whole board.
    #[inline(always)]
    pub fn play_roamer(
        &self,
        isa: impl Isa,
        roamer: &Roamer<B, K>,
        block: &Block<B, K>,
        slides: &[Slide],
        keys: &mut [K],
    ) {
        for (key, slide) in keys.iter_mut().zip(slides) {
            let (parent, [from, to]) = (slide.parent(), slide.ends());
            let (from, to) = (roamer.at(from), roamer.at(to));
            *key = block.keys[parent] ^ from.code ^ to.code;
            if let Some(index) = self.filler {
                let squares = block.corners[index][parent];
                let free = (squares | block.empty[parent]) ^ from.cells ^ to.cells;
                *key = self.kinds[index].filler().refill(isa, *key, squares, free);
            }
        }
    }
}

/// What it takes to write a filler's field.
#[derive(Clone, Copy)]
struct Filler<B, K> {
    places: B,
    others: K,
}

impl<B: Bits, K: Bits> Filler<B, K> {
    /// Rewrites the field, for `squares` among the cells that the other kinds leave `free`.
    #[inline(always)]
    fn refill(self, isa: impl Isa, key: K, squares: B, free: B) -> K {
        key & self.others | K::from_word(isa.extract(squares, free & self.places))
    }
}

impl<B: Bits, K: Bits> KindField<'_, B, K> {
    /// The corners of this kind in each key. A filler waits for the other kinds.
    #[inline(always)]
    fn unpack(&self, isa: impl Isa, keys: &[K], corners: &mut Column<B>) {
        let corners = &mut corners[..keys.len()];
        match self.form {
            Form::Bitmap => {
                let first = self.all_places.trailing_zeros();
                for (corners, &key) in corners.iter_mut().zip(keys) {
                    *corners = ((key & self.mask) >> self.shift).cast::<B>() << first;
                }
            }
            Form::Places => {
                for (corners, key) in corners.iter_mut().zip(keys) {
                    *corners = isa.deposit(key.word_at(self.shift), self.all_places);
                }
            }
            Form::List(stride) => {
                // Masked by its own length, which spares the bounds checks.
                let places = &self.places[..=self.places.len() - 1];
                corners.fill(B::ZERO);
                for entry in 0..self.count {
                    let shift = self.shift + entry * stride;
                    for (corners, key) in corners.iter_mut().zip(keys) {
                        let number = key.word_at(shift) as usize & (places.len() - 1);
                        *corners = *corners | places[number];
                    }
                }
            }
            Form::Filler => {}
        }
    }

    /// Adds this kind's field to each key. A filler waits for the other kinds.
    #[inline(always)]
    fn pack(&self, isa: impl Isa, corners: &Column<B>, keys: &mut [K]) {
        let (first, shift, count) = (self.all_places.trailing_zeros(), self.shift, self.count);
        let codes = &self.codes[..B::BITS as usize];
        match self.form {
            Form::Bitmap => {
                for (key, &corners) in keys.iter_mut().zip(corners) {
                    *key = *key | (corners >> first).cast::<K>() << shift;
                }
            }
            Form::Places => {
                for (key, &corners) in keys.iter_mut().zip(corners) {
                    *key = *key | K::from_word(isa.extract(corners, self.all_places)) << shift;
                }
            }
            Form::List(_) if count == 1 => {
                for (key, &corner) in keys.iter_mut().zip(corners) {
                    *key = *key | codes[lowest(corner)];
                }
            }
            Form::List(stride) => {
                for (key, &(mut corners)) in keys.iter_mut().zip(corners) {
                    for entry in 0..count {
                        *key = *key | codes[lowest(corners)] << (entry * stride);
                        corners = corners.without_lowest();
                    }
                }
            }
            Form::Filler => {}
        }
    }

    /// Takes one entry out of a sorted list and puts another in its due place.
    #[inline(always)]
    fn relist(&self, key: K, corners: B, slide: Slide, stride: u32) -> K {
        let (from, to) = (slide.from::<B>(), slide.to::<B>());
        let others = corners ^ B::bit(from);
        let rank = |corner| (others & !(B::ONES << corner)).count_ones();
        let (list, before) = (key & self.mask, self.first_entries[rank(from) as usize]);
        let list = list & before | list >> stride & self.mask & !before;
        let before = self.first_entries[rank(to) as usize];
        let entry = self.codes[to as usize] << (rank(to) * stride);
        key & !self.mask | list & before | entry | (list & !before) << stride
    }

    #[inline(always)]
    fn filler(&self) -> Filler<B, K> {
        Filler { places: self.all_places, others: !self.mask }
    }
}

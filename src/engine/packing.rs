//! One layout to its key and back. The hot loops do the same a block at a time.

use super::plan::{Field, Form, KeyPlan};
use crate::common::bits::Bits;
use crate::puzzle::{Cell, MAX_CELLS};

/// A [`KeyPlan`] with its tables.
pub struct Packing<K> {
    pub plan: KeyPlan,
    /// For each kind and corner, the bits that a piece there adds to a key. In a list, they are
    /// those of its first entry. A filler has none.
    pub codes: Vec<Vec<K>>,
    /// The filler's places, if there is one.
    unfilled: Option<Unfilled>,
}

/// The filler's places that none of the pieces seen so far covers.
#[derive(Clone, Copy)]
struct Unfilled([u64; MAX_CELLS / 64]);

impl Field {
    pub fn mask<K: Bits>(&self) -> K {
        K::below(self.width) << self.shift
    }

    /// How far apart a list's entries are; zero for a bitmap, whose pieces all share one range.
    pub fn stride(&self) -> u32 {
        if let Form::List(bits) = self.form { bits } else { 0 }
    }
}

impl<K: Bits> Packing<K> {
    pub fn new(plan: KeyPlan) -> Self {
        // As long as any board type that the expander may choose has bits.
        let corners = if K::WORDS <= 4 && plan.family.size.area() <= 128 { 128 } else { MAX_CELLS };
        let codes = |field: &Field| {
            let mut codes = vec![K::ZERO; corners];
            for (number, corner) in (0..).zip(&field.places) {
                codes[corner.index()] = match field.form {
                    Form::Bitmap => K::bit(field.shift + u32::from(corner.0 - field.places[0].0)),
                    Form::Places => K::bit(field.shift + number as u32),
                    Form::List(_) => K::from_word(number) << field.shift,
                    Form::Filler => K::ZERO,
                };
            }
            codes
        };
        let unfilled = plan.filler().map(|kind| Unfilled::new(&plan.fields[kind].places));
        Self { codes: plan.fields.iter().map(codes).collect(), unfilled, plan }
    }

    /// The field of a kind other than the filler, for its corners in ascending order.
    pub fn field(&self, kind: usize, corners: &[Cell]) -> K {
        let stride = self.plan.fields[kind].stride();
        let entry = |(at, corner): (u32, &Cell)| self.codes[kind][corner.index()] << (at * stride);
        (0..).zip(corners).map(entry).fold(K::ZERO, |field, entry| field | entry)
    }

    pub fn pack(&self, layout: &[Cell]) -> K {
        let KeyPlan { family, fields, .. } = &self.plan;
        let (mut key, mut squares, mut unfilled) = (K::ZERO, &[][..], self.unfilled);
        for (index, (kind, own)) in family.by_kind(layout).enumerate() {
            if fields[index].form == Form::Filler {
                squares = own;
                continue;
            }
            key = key | self.field(index, own);
            if let Some(unfilled) = &mut unfilled {
                own.iter().for_each(|&corner| unfilled.cover(kind.shape.cells(corner)));
            }
        }
        // The filler is the lowest field.
        let squares = squares.iter().filter(|&&cell| cell != Cell::NOWHERE);
        let bit =
            |unfilled: &Unfilled| u64::from_indices(squares.map(|&cell| unfilled.before(cell)));
        key | K::from_word(unfilled.as_ref().map_or(0, bit))
    }

    /// Calls `visit` with the kind and the corner of each piece, ascending within a kind.
    pub fn unpack(&self, key: K, mut visit: impl FnMut(usize, Cell)) {
        let KeyPlan { family, fields, .. } = &self.plan;
        let mut unfilled = self.unfilled;
        for (index, (kind, field)) in family.kinds.iter().zip(fields).enumerate() {
            let bits = (key & field.mask()) >> field.shift;
            let mut found = |corner| {
                unfilled.iter_mut().for_each(|unfilled| unfilled.cover(kind.shape.cells(corner)));
                visit(index, corner);
            };
            match field.form {
                Form::Bitmap => {
                    bits.indices().for_each(|bit| found(Cell(field.places[0].0 + bit as u16)))
                }
                Form::Places => bits.indices().for_each(|bit| found(field.places[bit as usize])),
                Form::List(width) => (0..kind.count as u32)
                    .map(|at| (bits >> (at * width)).word(0) & u64::below(width))
                    .for_each(|number| found(field.places[number as usize])),
                Form::Filler => {}
            }
        }
        if let Some((index, unfilled)) = self.plan.filler().zip(unfilled) {
            let squares = key.word(0) & u64::below(fields[index].width);
            unfilled.select(squares, |cell| visit(index, cell));
        }
    }

    pub fn write_layout(&self, key: K, corners: &mut [Cell]) {
        let (kinds, mut at) = (&self.plan.family.kinds, 0);
        self.unpack(key, |_, corner| {
            corners[at] = corner;
            at += 1;
        });
        // The filler came last.
        if let Some(filler) = self.plan.filler() {
            let before = kinds[..filler].iter().map(|kind| kind.count).sum::<usize>();
            corners[before..].rotate_right(kinds[filler].count);
        }
    }
}

impl Unfilled {
    fn new(places: &[Cell]) -> Self {
        let mut words = [0; _];
        places.iter().for_each(|cell| words[cell.index() / 64] |= 1 << (cell.0 % 64));
        Self(words)
    }

    fn cover(&mut self, cells: impl Iterator<Item = Cell>) {
        cells.for_each(|cell| self.0[cell.index() / 64] &= !(1 << (cell.0 % 64)));
    }

    /// How many come before a cell.
    fn before(&self, cell: Cell) -> u32 {
        let (earlier, own) = self.0.split_at(cell.index() / 64);
        let within = (own[0] & u64::below(u32::from(cell.0) % 64)).count_ones();
        earlier.iter().map(|word| word.count_ones()).sum::<u32>() + within
    }

    /// Visits those whose number has its bit in `chosen`.
    fn select(&self, mut chosen: u64, mut visit: impl FnMut(Cell)) {
        for (first, mut word) in (0..).step_by(64).zip(self.0) {
            while word != 0 && chosen != 0 {
                if chosen & 1 != 0 {
                    visit(Cell(first + word.trailing_zeros() as u16));
                }
                (word, chosen) = (word.without_lowest(), chosen >> 1);
            }
        }
    }
}

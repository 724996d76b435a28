//! One layout to its key and back. The hot loops do the same a block at a time.

use super::plan::{Field, Form, KeyPlan};
use crate::bits::Bits;
use crate::puzzle::{Cell, MAX_CELLS};

/// A [`KeyPlan`] with its tables.
pub struct Packing<K> {
    pub plan: KeyPlan,
    /// For each kind and corner, the bits that a piece there adds to a key. In a list, they are
    /// those of its first entry. A filler has none.
    pub codes: Vec<Vec<K>>,
}

/// The cells under the pieces seen so far.
struct Covered([bool; MAX_CELLS]);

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
                    Form::List(_) => K::from_word(number) << field.shift,
                    Form::Filler => K::ZERO,
                };
            }
            codes
        };
        Self { codes: plan.fields.iter().map(codes).collect(), plan }
    }

    /// The field of a kind other than the filler, for its corners in ascending order.
    pub fn field(&self, kind: usize, corners: &[Cell]) -> K {
        let stride = self.plan.fields[kind].stride();
        let entry = |(at, corner): (u32, &Cell)| self.codes[kind][corner.index()] << (at * stride);
        (0..).zip(corners).map(entry).fold(K::ZERO, |field, entry| field | entry)
    }

    pub fn pack(&self, layout: &[Cell]) -> K {
        let KeyPlan { family, fields, .. } = &self.plan;
        let (mut key, mut filler) = (K::ZERO, None);
        let mut covered = Covered([false; MAX_CELLS]);
        for (index, (kind, own)) in family.by_kind(layout).enumerate() {
            if fields[index].form == Form::Filler {
                filler = Some((&fields[index], own));
            } else {
                key = key | self.field(index, own);
                own.iter().for_each(|&corner| covered.add(kind.shape.cells(corner)));
            }
        }
        let Some((field, squares)) = filler else { return key };
        let taken = covered.free_places(field).filter(|(_, cell)| squares.contains(cell));
        key | K::from_indices(taken.map(|(bit, _)| bit))
    }

    /// Calls `visit` with the kind and the corner of each piece, ascending within a kind.
    pub fn unpack(&self, key: K, mut visit: impl FnMut(usize, Cell)) {
        let KeyPlan { family, fields, .. } = &self.plan;
        let mut covered = Covered([false; MAX_CELLS]);
        for (index, (kind, field)) in family.kinds.iter().zip(fields).enumerate() {
            let bits = (key & field.mask()) >> field.shift;
            let mut found = |corner| {
                covered.add(kind.shape.cells(corner));
                visit(index, corner);
            };
            match field.form {
                Form::Bitmap => {
                    bits.indices().for_each(|bit| found(Cell(field.places[0].0 + bit as u16)))
                }
                Form::List(width) => (0..kind.count as u32)
                    .map(|at| (bits >> (at * width)).word(0) & u64::below(width))
                    .for_each(|number| found(field.places[number as usize])),
                Form::Filler => {}
            }
        }
        if let Some(index) = self.plan.filler() {
            let taken = covered.free_places(&fields[index]).filter(|&(bit, _)| key.has(bit));
            taken.for_each(|(_, cell)| visit(index, cell));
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

impl Covered {
    fn add(&mut self, cells: impl Iterator<Item = Cell>) {
        cells.for_each(|cell| self.0[cell.index()] = true);
    }

    /// The filler's places that are still free, each with its bit in the key.
    fn free_places(&self, filler: &Field) -> impl Iterator<Item = (u32, Cell)> {
        (filler.shift..).zip(filler.places.iter().copied().filter(|cell| !self.0[cell.index()]))
    }
}

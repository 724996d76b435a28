//! A move generator for numbered tiles: distinct 1x1 pieces round one empty cell.
//!
//! Each tile is a kind of its own, and asking each for its moves finds mostly none. It is quicker to
//! start from the empty cell. A key is a row of equal fields, which one word compares all at once.

use super::plan::{Form, KeyPlan};
use crate::common::bits::Bits;
use crate::puzzle::{Cell, Direction};
use crate::search::{BLOCK, Expand, Expansion};

/// The width of a tile's field, and so the most cells.
const FIELD: u32 = 4;
const CELLS: usize = 1 << FIELD;

/// The keys of one family of tiles. Each field holds the number of a tile's cell, walls left out.
#[derive(Clone)]
pub struct Tiles {
    cells: u32,
    /// The lowest bit of each field.
    ones: u64,
    /// For each cell, its neighbours, and then itself in place of any that it lacks.
    beside: [[u8; 4]; CELLS],
}

impl Tiles {
    pub fn new(plan: &KeyPlan) -> Option<Self> {
        let (family, places) = (&plan.family, &plan.fields[0].places);
        let are_tiles = family.kinds.iter().zip(&plan.fields).all(|(kind, field)| {
            (kind.count, kind.shape.offsets.len()) == (1, 1)
                && (field.form, &field.places) == (Form::List(FIELD), places)
        });
        if !are_tiles || places.len() != family.kinds.len() + 1 {
            return None;
        }
        let mut beside = [[0; 4]; CELLS];
        for ((own, beside), &cell) in (0..).zip(&mut beside).zip(places) {
            let number = |cell: Cell| places.binary_search(&cell).ok().map(|number| number as u8);
            *beside = Direction::ALL
                .map(|way| family.size.step(cell, way).and_then(number).unwrap_or(own));
        }
        let ones = u64::below(plan.width) / u64::below(FIELD);
        Some(Self { cells: places.len() as u32, ones, beside })
    }

    /// The XOR of all cells, less those of the tiles.
    #[inline(always)]
    fn empty_cell(&self, key: u64) -> u64 {
        let last = u64::from(self.cells) - 1;
        let all = [last, 1, last + 1, 0][last as usize % 4];
        let key = key ^ key >> 32;
        let key = key ^ key >> 16;
        let key = key ^ key >> 8;
        (key ^ key >> 4 ^ all) % CELLS as u64
    }

    /// The lowest bit of the field that holds `cell`, or zero if none does.
    #[inline(always)]
    fn field_of(&self, key: u64, cell: u64) -> u64 {
        let differ = key ^ (cell * self.ones);
        let differ = differ | differ >> 2;
        !(differ | differ >> 1) & self.ones
    }
}

pub struct TileExpander<K> {
    tiles: Tiles,
    successors: Vec<K>,
    sources: Vec<u8>,
}

impl<K: Bits> TileExpander<K> {
    pub fn new(tiles: Tiles) -> Self {
        Self { tiles, successors: vec![K::ZERO; 4 * BLOCK + 1], sources: vec![0; 4 * BLOCK + 1] }
    }
}

impl<K: Bits> Expand<K> for TileExpander<K> {
    fn expand<'a>(&'a mut self, parents: &'a [K]) -> Expansion<'a, K> {
        let (Self { tiles, successors, sources }, mut count) = (self, 0);
        for (source, parent) in parents.iter().enumerate() {
            let (key, empty) = (parent.word(0), tiles.empty_cell(parent.word(0)));
            for cell in tiles.beside[empty as usize].map(u64::from) {
                let moved = key ^ (tiles.field_of(key, cell) * (cell ^ empty));
                (successors[count], sources[count]) = (K::from_word(moved), source as u8);
                count += usize::from(cell != empty);
            }
        }
        Expansion::plain(parents, &successors[..count], &sources[..count])
    }
}

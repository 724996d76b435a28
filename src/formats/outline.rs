//! What a [plain](super::plain) grid shares with the others of its family.

use super::options::TileGoal;
use super::plain::{Alphabet, PlainGrid, is_cell};
use crate::common::bits::Bits;
use crate::puzzle::Cell;

/// A grid taken apart. It is written over for each one.
#[derive(Default)]
pub struct Outline {
    /// It leaves out where the pieces stand, and any mark that the goal does not name.
    pub key: Vec<u8>,
    /// Each piece's shape, its mark if the goal names it, its corner and its mark, in that order.
    pieces: Vec<(u64, u8, u8, u8)>,
}

impl Outline {
    pub fn trace(&mut self, grid: &PlainGrid, tile_goal: Option<TileGoal>) {
        let &PlainGrid { text, width, alphabet, setting } = grid;
        let (mut cells, mut left, mut used) = ([0u64; 128], [u8::MAX; 128], 0u128);
        let marks = text.bytes().filter(|&c| is_cell(c));
        let mut area = 0;
        for (mark, column) in marks.map(usize::from).zip((0..width as u8).cycle()) {
            (cells[mark], left[mark]) = (cells[mark] | 1 << area, left[mark].min(column));
            (used, area) = (used | 1 << mark, area + 1);
        }
        let (class, empty, wall) = match alphabet {
            Alphabet::Letters { empty } => ([0, empty], empty, b'#'),
            Alphabet::Exact => ([1, 0], b'.', b'#'),
            Alphabet::Cars { red_row } => ([2, red_row], b'o', b'x'),
            Alphabet::Tiles { parity } => {
                ([3 + parity, tile_goal.map_or(0, |goal| 1 + goal as u8)], b'0', b'#')
            }
        };
        used &= !(1 << empty | 1 << wall);
        self.pieces.clear();
        for mark in used.indices().map(|mark| mark as u8).filter(u8::is_ascii_alphanumeric) {
            let (cells, left) = (cells[usize::from(mark)], left[usize::from(mark)]);
            let first = cells.trailing_zeros() as u8;
            let corner = first - first % width as u8 + left;
            let named = if setting[0].as_bytes().contains(&mark) { mark } else { 0 };
            self.pieces.push((cells >> corner, named, corner, mark));
        }
        self.pieces.sort_unstable();

        self.key.clear();
        self.key.extend([width as u8, area, self.pieces.len() as u8]);
        self.key.extend(class);
        self.key.extend([wall, b'-'].iter().flat_map(|&it| cells[usize::from(it)].to_le_bytes()));
        for &(shape, named, ..) in &self.pieces {
            self.key.extend(shape.to_le_bytes());
            self.key.push(named);
        }
        for text in setting {
            self.key.extend(text.as_bytes());
            self.key.push(b'\n');
        }
    }

    /// Each piece's mark and corner. Grids with one key have like pieces in the same order.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = (char, Cell)> {
        self.pieces.iter().map(|&(.., corner, mark)| (mark.into(), Cell(corner.into())))
    }
}

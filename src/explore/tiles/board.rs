//! Recognises numbered tiles on a rectangle, and stands the rectangle on its narrow side.

use crate::common::sort::sort_by_number;
use crate::puzzle::{Cell, Floor, Puzzle};

/// The ranks of the layouts must fit a `usize`.
const MOST_CELLS: usize = if usize::BITS < 64 { 12 } else { 16 };

/// A layout: its empty cell, and the tiles in reading order. The start has them ascending.
pub struct TileLayout {
    pub empty: usize,
    pub tiles: Vec<usize>,
}

pub struct TileRectangle {
    pub width: usize,
    pub height: usize,
    pub start: TileLayout,
    /// There are two if the goal leaves one tile out.
    pub goals: Vec<TileLayout>,
}

impl TileRectangle {
    /// The rectangle may be framed by walls. The 2x2 board has too few tiles to split into blocks.
    pub fn of(Puzzle { family, start, .. }: &Puzzle) -> Option<Self> {
        let size = family.size;
        let open = size.cells().filter(|cell| family.floor[cell.index()] != Floor::Wall);
        let mut cells = Vec::from_iter(open.map(|cell| size.row_and_column(cell)));
        let ((top, left), (bottom, right)) = (cells[0], cells[cells.len() - 1]);
        let (height, width) =
            (usize::from(bottom - top) + 1, usize::from(right.checked_sub(left)?) + 1);
        let is_rectangle = cells.len() == width * height
            && cells.iter().all(|(_, column)| (left..=right).contains(column));
        let are_tiles = family.kinds.len() + 1 == cells.len()
            && family.kinds.iter().all(|kind| (kind.count, kind.shape.offsets.len()) == (1, 1))
            && !family.floor.contains(&Floor::Gate);
        if !(is_rectangle
            && are_tiles
            && (6..=MOST_CELLS).contains(&cells.len())
            && width.min(height) > 1)
        {
            return None;
        }
        if width > height {
            sort_by_number(&mut cells, |&(_, column)| usize::from(column));
        }
        let cells = Vec::from_iter(cells.into_iter().map(|(row, column)| size.cell(row, column)));
        let piece_at = |corners: &[Cell], cell: &Cell| corners.iter().position(|own| own == cell);
        let pieces = Vec::from_iter(cells.iter().filter_map(|cell| piece_at(&start.0, cell)));
        let layout = |corners: &[Cell]| {
            let number = |piece| pieces.iter().position(|&own| own == piece);
            let tiles =
                Vec::from_iter(cells.iter().filter_map(|cell| number(piece_at(corners, cell)?)));
            let empty = cells.iter().position(|cell| !corners.contains(cell))?;
            (tiles.len() == pieces.len()).then_some(TileLayout { empty, tiles })
        };
        let with_spare_at = |&spare: &Cell| {
            Vec::from_iter(family.kinds.iter().map(|kind| *kind.wanted.first().unwrap_or(&spare)))
        };
        let mut goals = Vec::from_iter(cells.iter().map(with_spare_at));
        goals.dedup();
        let goals = goals.iter().filter_map(|corners| layout(corners)).collect();
        Some(Self {
            width: width.min(height),
            height: width.max(height),
            start: layout(&start.0)?,
            goals,
        })
    }

    pub fn cells(&self) -> usize {
        self.width * self.height
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (width, cells) = (self.width, self.cells());
        let sideways = [cell.wrapping_sub(1), cell + 1].into_iter();
        let sideways = sideways.filter(move |other| other / width == cell / width);
        sideways.chain([cell.wrapping_sub(width), cell + width]).filter(move |&other| other < cells)
    }

    /// Whether layouts with this empty cell lie an even (0) or an odd (1) distance from the start.
    pub fn colour(&self, cell: usize) -> usize {
        [cell, self.start.empty]
            .map(|cell| cell / self.width + cell % self.width)
            .iter()
            .sum::<usize>()
            % 2
    }

    /// The parity of the tiles' order in each layout that can be reached with this empty cell.
    pub fn parity(&self, cell: usize) -> usize {
        (self.width - 1) * (cell / self.width + self.start.empty / self.width) % 2
    }
}

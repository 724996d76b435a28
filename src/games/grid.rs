//! Pieces of any shape as masks of cells, on a board of at most 64 cells.

use crate::common::bits::Bits;
use crate::puzzle::{Direction, Size};

/// Some cells of a [`Grid`]. Bit 0 is the top left cell, and the rest follow in reading order.
pub type Cells = u64;

/// A board, with the masks of its edges.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub width: u32,
    pub height: u32,
    pub all: Cells,
    /// The cells from which a step in each [`Direction`] leaves the board.
    edges: [Cells; 4],
}

impl Grid {
    pub fn new(size: Size) -> Self {
        let (width, height) = (u32::from(size.width), u32::from(size.height));
        let top = Cells::MAX >> (Cells::BITS - width);
        let left: Cells = (0..height).map(|row| 1 << (row * width)).sum();
        let edges = [top, top << (width * (height - 1)), left, left << (width - 1)];
        Self { width, height, all: top * left, edges }
    }

    pub fn area(&self) -> usize {
        (self.width * self.height) as usize
    }

    #[inline]
    pub fn edge(&self, direction: Direction) -> Cells {
        self.edges[direction as usize]
    }

    /// Each cell's neighbour in `direction`, if it has one.
    #[inline]
    pub fn shift(&self, cells: Cells, direction: Direction) -> Cells {
        let inner = cells & !self.edge(direction);
        match direction {
            Direction::Up => inner.unbounded_shr(self.width),
            Direction::Down => inner.unbounded_shl(self.width),
            Direction::Left => inner >> 1,
            Direction::Right => inner << 1,
        }
    }

    /// The cells that are next to any of `cells`.
    #[inline]
    pub fn around(&self, cells: Cells) -> Cells {
        Direction::ALL.iter().fold(0, |all, &direction| all | self.shift(cells, direction))
    }

    /// All that `seed` can reach through `room`, with `seed` itself.
    #[inline]
    pub fn flood(&self, mut seed: Cells, room: Cells) -> Cells {
        loop {
            let grown = seed | self.around(seed) & room;
            if grown == seed {
                return seed;
            }
            seed = grown;
        }
    }

    /// The top left cell of a piece's bounding box.
    #[inline]
    pub fn corner(&self, piece: Cells) -> u32 {
        let (mut column, mut top) = (self.edge(Direction::Left), self.edge(Direction::Up));
        let mut corner = 0;
        while piece & column == 0 {
            (column, corner) = (column << 1, corner + 1);
        }
        while piece & top == 0 {
            (top, corner) = (top << self.width, corner + self.width);
        }
        corner
    }

    /// The piece, slid as far as it goes on the bare board.
    pub fn slide(&self, mut piece: Cells, direction: Direction) -> Cells {
        while piece & self.edge(direction) == 0 {
            piece = self.shift(piece, direction);
        }
        piece
    }

    /// The piece, with its bounding box at the bottom right.
    pub fn at_far_corner(&self, piece: Cells) -> Cells {
        self.slide(self.slide(piece, Direction::Down), Direction::Right)
    }

    /// The reflection in the diagonal of a square board.
    pub fn transpose(&self, cells: Cells) -> Cells {
        let side = self.width as usize;
        cells.indices().map(|cell| 1 << (cell as usize % side * side + cell as usize / side)).sum()
    }

    /// Visits each connected piece of at `most` so many cells that lies in `room` and begins at
    /// the cell `first`, once. This is Redelmeier's method.
    pub fn pieces_from<E>(
        &self,
        first: Cells,
        room: Cells,
        most: u32,
        visit: &mut impl FnMut(Cells) -> Result<(), E>,
    ) -> Result<(), E> {
        self.grow(0, first, room & !(first | (first - 1)), most, visit)
    }

    /// Adds each of the `untried` cells in turn. Those that were tried stay out of later pieces.
    fn grow<E>(
        &self,
        piece: Cells,
        mut untried: Cells,
        unseen: Cells,
        most: u32,
        visit: &mut impl FnMut(Cells) -> Result<(), E>,
    ) -> Result<(), E> {
        while untried != 0 {
            let cell = untried & untried.wrapping_neg();
            untried ^= cell;
            visit(piece | cell)?;
            if most > 1 {
                let fresh = self.around(cell) & unseen;
                self.grow(piece | cell, untried | fresh, unseen ^ fresh, most - 1, visit)?;
            }
        }
        Ok(())
    }
}

/// Each cell, as a mask of its own.
#[inline]
pub fn each_cell(cells: Cells) -> impl Iterator<Item = Cells> {
    cells.indices().map(|cell| 1 << cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_4x4_board_has_11506_connected_pieces() {
        let (grid, mut pieces) = (Grid::new(Size { width: 4, height: 4 }), Vec::new());
        for first in each_cell(grid.all) {
            let mut keep = |piece| {
                pieces.push(piece);
                Ok::<_, ()>(())
            };
            grid.pieces_from(first, grid.all, 16, &mut keep).unwrap();
        }
        let is_connected =
            |&piece: &Cells| grid.flood(piece & piece.wrapping_neg(), piece) == piece;
        pieces.sort_unstable();
        assert_eq!(pieces, Vec::from_iter((1..=grid.all).filter(is_connected)));
        assert_eq!(pieces.len(), 11_506);
    }
}

//! Pieces of any shape as masks of cells, on a board of at most 64 cells.

use crate::common::bits::Bits;
use crate::puzzle::{Direction, Grid};

/// Some cells of a [`Grid`].
pub type Mask = u64;

impl Grid {
    /// The top left cell of a piece's bounding box.
    #[inline]
    pub fn corner(&self, piece: Mask) -> u32 {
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
    pub fn slide(&self, mut piece: Mask, direction: Direction) -> Mask {
        while piece & self.edge(direction) == 0 {
            piece = self.shift(piece, direction);
        }
        piece
    }

    /// The piece, with its bounding box at the bottom right.
    pub fn at_far_corner(&self, piece: Mask) -> Mask {
        self.slide(self.slide(piece, Direction::Down), Direction::Right)
    }

    /// The reflection in the diagonal of a square board.
    pub fn transpose(&self, cells: Mask) -> Mask {
        let side = self.width as usize;
        cells.indices().map(|cell| 1 << (cell as usize % side * side + cell as usize / side)).sum()
    }

    /// Visits each connected piece of at `most` so many cells that lies in `room` and begins at
    /// the cell `first`, once. This is Redelmeier's method.
    pub fn pieces_from<E>(
        &self,
        first: Mask,
        room: Mask,
        most: u32,
        visit: &mut impl FnMut(Mask) -> Result<(), E>,
    ) -> Result<(), E> {
        self.grow(0, first, room & !(first | (first - 1)), most, visit)
    }

    /// Adds each of the `untried` cells in turn. Those that were tried stay out of later pieces.
    fn grow<E>(
        &self,
        piece: Mask,
        mut untried: Mask,
        unseen: Mask,
        most: u32,
        visit: &mut impl FnMut(Mask) -> Result<(), E>,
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
pub fn each_cell(cells: Mask) -> impl Iterator<Item = Mask> {
    cells.indices().map(|cell| 1 << cell)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Size;

    #[test]
    fn a_4x4_board_has_11506_connected_pieces() {
        let (grid, mut pieces) = (Grid::<Mask>::new(Size { width: 4, height: 4 }), Vec::new());
        for first in each_cell(grid.all) {
            let mut keep = |piece| {
                pieces.push(piece);
                Ok::<_, ()>(())
            };
            grid.pieces_from(first, grid.all, 16, &mut keep).unwrap();
        }
        let is_connected = |&piece: &Mask| grid.flood(piece & piece.wrapping_neg(), piece) == piece;
        pieces.sort_unstable();
        assert_eq!(pieces, Vec::from_iter((1..=grid.all).filter(is_connected)));
        assert_eq!(pieces.len(), 11_506);
    }
}

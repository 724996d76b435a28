//! A board as a bitboard: bit 0 is the top left cell, and the rest follow in reading order.

use super::{Direction, Size};
use crate::common::bits::Bits;

/// A board, with the masks of its edges.
#[derive(Clone, Copy, Debug)]
pub struct Grid<B = u64> {
    pub width: u32,
    pub height: u32,
    pub all: B,
    /// The cells from which a step in each [`Direction`] leaves the board.
    edges: [B; 4],
}

impl<B: Bits> Grid<B> {
    pub fn new(size: Size) -> Self {
        let edge = |direction| {
            let last = size.cells().filter(|&cell| size.step(cell, direction).is_none());
            B::from_indices(last.map(|cell| cell.0.into()))
        };
        let (width, height) = (size.width.into(), size.height.into());
        Self { width, height, all: B::below(width * height), edges: Direction::ALL.map(edge) }
    }

    pub fn area(&self) -> usize {
        (self.width * self.height) as usize
    }

    #[inline]
    pub fn edge(&self, direction: Direction) -> B {
        self.edges[direction as usize]
    }

    /// Each cell's neighbour in `direction`, if it has one.
    #[inline]
    pub fn shift(&self, cells: B, direction: Direction) -> B {
        // A row that fills the word is the only one, and so has nothing left to shift.
        let (inner, row) = (cells & !self.edge(direction), self.width % B::BITS);
        match direction {
            Direction::Up => inner >> row,
            Direction::Down => inner << row,
            Direction::Left => inner >> 1,
            Direction::Right => inner << 1,
        }
    }

    /// The cells that are next to any of `cells`.
    #[inline]
    pub fn around(&self, cells: B) -> B {
        Direction::ALL.iter().fold(B::ZERO, |all, &direction| all | self.shift(cells, direction))
    }

    /// All that `seed` can reach through `room`, with `seed` itself.
    #[inline]
    pub fn flood(&self, mut seed: B, room: B) -> B {
        loop {
            let grown = seed | self.around(seed) & room;
            if grown == seed {
                return seed;
            }
            seed = grown;
        }
    }

    /// The connected parts of `cells`.
    #[inline]
    pub fn regions(&self, mut cells: B) -> impl Iterator<Item = B> {
        std::iter::from_fn(move || {
            let region = self.flood(cells ^ cells.without_lowest(), cells);
            cells = cells ^ region;
            (region != B::ZERO).then_some(region)
        })
    }
}

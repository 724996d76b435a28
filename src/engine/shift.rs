//! A shift of a bitboard in either direction.

use crate::bits::Bits;
use crate::puzzle::Cell;

/// One of the two is zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shift {
    down: u32,
    up: u32,
}

impl Shift {
    /// The shift that takes the bit of one cell to that of another.
    pub fn between(Cell(from): Cell, Cell(to): Cell) -> Self {
        Self { down: from.saturating_sub(to).into(), up: to.saturating_sub(from).into() }
    }

    #[inline(always)]
    pub fn apply<B: Bits>(self, board: B) -> B {
        match B::WORDS {
            1 => board >> self.down << self.up,
            // These shifts are dear, and the compiler lifts the test out of a loop.
            _ if self.up == 0 => board >> self.down,
            _ => board << self.up,
        }
    }
}

//! Grids in which a digit names a shape.

use super::detect::Drawings;
use super::error::Fault;
use super::tiling::{self, Tile};

pub const ALPHABET: &str = ".1234";

/// Which digit stands for which shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Legend {
    pub block: char,
    tall: char,
    wide: char,
    square: char,
}

impl Legend {
    pub const BLOCK_IS_4: Self = Self { block: '4', tall: '2', wide: '3', square: '1' };
    pub const BLOCK_IS_1: Self = Self { block: '1', tall: '3', wide: '2', square: '4' };

    /// Every way to give the four shapes a digit each.
    pub fn all() -> impl Iterator<Item = Self> {
        let digits =
            |number: u8| [0, 2, 4, 6].map(|shift| char::from(b'1' + (number >> shift) % 4));
        let orders =
            (0..=u8::MAX).map(digits).filter(|order| ('1'..='4').all(|d| order.contains(&d)));
        orders.map(|[block, tall, wide, square]| Self { block, tall, wide, square })
    }

    pub fn read(self, drawings: Drawings) -> Result<Drawings, Fault> {
        let Self { block, tall, wide, square } = self;
        let tiles = [
            Tile { name: "a 2x2", rows: &[&[block, block], &[block, block]] },
            Tile { name: "a tall domino", rows: &[&[tall], &[tall]] },
            Tile { name: "a wide domino", rows: &[&[wide, wide]] },
            Tile { name: "a square", rows: &[&[square]] },
        ];
        drawings.by_shape().try_map(|sketch| {
            tiling::check_alphabet(&sketch, ALPHABET)?;
            tiling::cut(&sketch, &tiles)
        })
    }
}

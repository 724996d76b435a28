//! The ways to put alike squares on free cells, as words with a fixed number of bits set.

use crate::common::subsets::{CHOOSE, subsets};

/// Numbers the patterns in ascending order.
pub struct Patterns {
    cells: u32,
    squares: u32,
    /// The rank is a sum over the set bits, so each half of a pattern has its own small table.
    low: Vec<u32>,
    high: Vec<u32>,
}

impl Patterns {
    /// At most 32 cells.
    pub fn new(cells: u32, squares: u32) -> Self {
        // The set bit with `below` others under it adds this much.
        let rank = |half: u32, shift: u32, below: u32| -> u32 {
            let bits = (0..cells - shift).filter(|bit| half >> bit & 1 != 0);
            bits.zip(below..)
                .map(|(bit, below)| CHOOSE[(bit + shift) as usize][below as usize + 1])
                .sum()
        };
        let split = cells / 2;
        let low = (0..1 << split).map(|half| rank(half, 0, 0)).collect();
        let upper = |half: u32| {
            squares.checked_sub(half.count_ones()).map_or(0, |below| rank(half, split, below))
        };
        Self { cells, squares, low, high: (0..1 << (cells - split)).map(upper).collect() }
    }

    pub fn cells(&self) -> u32 {
        self.cells
    }

    pub fn len(&self) -> usize {
        CHOOSE[self.cells as usize][self.squares as usize] as usize
    }

    /// Gives a pattern's rank, ignoring any bits above the cells.
    #[inline(always)]
    pub fn ranker(&self) -> impl Fn(u64) -> usize {
        let (low, high, split) = (&self.low[..], &self.high[..], self.cells / 2);
        // Which also shows the compiler that the masks keep within the tables.
        assert!(!low.is_empty() && !high.is_empty());
        move |pattern| {
            let (below, above) = (pattern as usize, (pattern >> split) as usize);
            (low[below & (low.len() - 1)] + high[above & (high.len() - 1)]) as usize
        }
    }

    /// Every pattern, in order of rank.
    pub fn iter(&self) -> impl Iterator<Item = u64> + use<> {
        subsets(self.cells, self.squares)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_up_through_the_patterns() {
        for (cells, squares) in [(0, 0), (1, 1), (6, 0), (6, 4), (7, 7), (13, 5), (32, 2), (32, 31)]
        {
            let patterns = Patterns::new(cells, squares);
            assert!(patterns.iter().map(patterns.ranker()).eq(0..patterns.len()));
        }
    }
}

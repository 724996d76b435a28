//! Pseudo-random choices that are the same on every machine and in every release.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::grid::{Cells, each_cell};

/// The hashes of 1, 2, 3... under one seed.
pub struct Random {
    seed: u64,
    drawn: u64,
}

impl Random {
    /// One of the streams of a seed.
    pub fn new(seed: u64, stream: [usize; 2]) -> Self {
        let stream = stream.map(|number| (number as u64).to_le_bytes());
        Self { seed: xxh3_64_with_seed(stream.as_flattened(), seed), drawn: 0 }
    }

    pub fn word(&mut self) -> u64 {
        self.drawn += 1;
        xxh3_64_with_seed(&self.drawn.to_le_bytes(), self.seed)
    }

    pub fn below(&mut self, end: usize) -> usize {
        ((u128::from(self.word()) * end as u128) >> 64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    pub fn cell(&mut self, cells: Cells) -> Option<Cells> {
        each_cell(cells).nth(self.below(cells.count_ones() as usize))
    }
}

//! Pseudo-random numbers that are the same on every machine.

use rand::SeedableRng;

pub type Random = rand::rngs::ChaCha8Rng;

/// One of a seed's streams. A task with its own draws the same on any thread.
pub fn stream(seed: u64, [first, second]: [usize; 2]) -> Random {
    Random::from_seed(bytemuck::cast([seed, first as u64, second as u64, 0].map(u64::to_le)))
}

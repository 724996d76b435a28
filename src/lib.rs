//! A parallel sliding-block solver.

mod analysis;
mod bits;
mod histogram;
mod options;
mod engine;
mod error;
mod maze;
mod memory;
mod puzzle;
mod search;
mod store;
mod text;

pub use maze::Maze;
pub use puzzle::{Direction, Metric, Move, Puzzle};

//! A parallel sliding-block solver.

mod maze;
mod puzzle;
mod text;

pub use maze::Maze;
pub use puzzle::{Direction, Metric, Move, Puzzle};

//! A parallel sliding-block solver.

mod formats;
mod maze;
mod puzzle;
mod text;

pub use formats::InputError;
pub use maze::Maze;
pub use puzzle::{Direction, Metric, Move, Puzzle};

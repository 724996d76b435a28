//! A grid maze: a second, tiny state space for the same level loop.

mod flood;
mod grid;

pub use flood::{Flood, Trail};
pub use grid::Maze;

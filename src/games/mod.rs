//! Whole games: the hardest puzzle of each piece count, over every set of pieces.

mod cars;
mod driver;
mod game;
pub mod grid;
mod kernel;
mod maker;
mod polyominoes;
mod random;
mod records;
mod results;
mod rules;

pub use driver::census;
pub use game::Game;
pub use maker::PuzzleMaker;
pub use random::Random;
pub use records::{Hardest, Records};
pub use results::{GameCensus, GamePart};
pub use rules::{Arrangement, Shapes};

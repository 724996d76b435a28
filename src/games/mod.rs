//! Whole games: the hardest puzzle of each piece count, over every set of pieces.

mod cars;
mod driver;
mod game;
mod kernel;
mod maker;
pub mod masks;
mod polyominoes;
mod records;
mod results;
mod rules;

pub use driver::census;
pub use game::Game;
pub use maker::PuzzleMaker;
pub use records::{Hardest, Records};
pub use results::{GameCensus, GamePart};
pub use rules::{Arrangement, Shapes};

//! Good solutions to puzzles that are too large to search whole. Nothing here proves anything.

mod beam;
mod bloom;
mod convex;
mod finder;
mod greedy;
mod judge;
mod meter;
mod method;
mod path;
mod quotas;
mod reroute;
mod scores;
mod stages;
mod tiles;
mod trial;
mod tube;

pub use finder::{Finder, Turn};
#[cfg(test)]
pub use method::{Method, Methods};
pub use path::Path;

//! Good solutions to puzzles that are too large to search whole. Nothing here proves anything.

mod beam;
mod bloom;
mod finder;
mod greedy;
mod judge;
mod path;
mod quotas;
mod reroute;
mod scores;
mod stages;
mod trial;
mod tube;

pub use finder::{Finder, Knowledge, Turn};
pub use path::Path;

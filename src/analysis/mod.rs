//! Questions about one puzzle, each answered by the level loop.

mod exits;
mod explore;
mod graph;
mod outcome;
mod query;
mod route;
mod solve;
mod stats;
mod structure;

pub use exits::{Exit, Exits};
pub use explore::{Exploration, explore};
pub use graph::{Graph, NodeId};
pub use outcome::{Solution, Status};
pub use query::{Query, fingerprint};
pub use route::descend;
pub use solve::solve;
pub use stats::{Hardest, Statistics};

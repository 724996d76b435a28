//! Questions about one puzzle, each answered by the level loop.

mod exits;
mod explore;
mod graph;
mod outcome;
mod query;
mod record;
mod route;
mod solve;
mod stats;
mod structure;
mod verify;

pub use exits::Exit;
pub use explore::{Details, Exploration, Scope, explore};
pub use graph::{Graph, NodeId};
pub use outcome::{Solution, Status};
pub use query::Query;
pub use record::{Arrivals, AsRead, ExitList, ExitRecord, GraphCounts};
pub use route::descend;
pub use solve::solve;
pub use stats::{RatedBoard, Statistics};
pub use verify::{Verdict, verify};

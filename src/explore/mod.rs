//! All that one start can reach: the counts, exits and statistics of a state graph, or of a maze.

mod arcs;
mod component;
mod diameter;
mod exits;
mod exploration;
mod flood;
mod graph;
mod graph_arrays;
mod index;
mod measured;
mod record;
mod routes;
mod search;
mod stats;
mod surroundings;
mod tallies;
mod tiles;

pub use diameter::Diameter;
pub use exits::{Exit, Exits};
pub use exploration::Exploration;
pub use flood::{Flood, Trail};
pub use graph::{Graph, NodeId};
pub use measured::{Measured, SHOWN_CLASSES, measure};
pub use record::{ExitSummary, GraphCounts};
pub use search::{Extras, Scope, explore};
pub use stats::{Bottlenecks, Choice, RatedBoard, Statistics};
pub use surroundings::Surroundings;

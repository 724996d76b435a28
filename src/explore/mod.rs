//! All that one start can reach: the counts, exits and statistics of a state graph, or of a maze.

mod arcs;
mod component;
mod diameter;
mod exits;
mod exploration;
mod flood;
mod graph;
mod graph_arrays;
mod measured;
mod record;
mod search;
mod stats;
mod structure;
mod surroundings;
mod tallies;
mod tiles;

pub use diameter::Diameter;
pub use exits::{Exit, Exits};
pub use exploration::Exploration;
pub use flood::{Flood, Trail};
pub use graph::{Graph, NodeId};
pub use measured::add_statistics;
pub use record::{ExitSummary, GraphCounts};
pub use search::{Scope, explore};
pub use stats::{Bottlenecks, Choice, RatedBoard, Statistics};
pub use surroundings::Surroundings;

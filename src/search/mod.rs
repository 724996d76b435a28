//! The level-synchronous breadth-first search. It knows keys and successors, not pieces.
//!
//! Every move can be undone, so a successor of level `d` lies in level `d - 1`, `d` or `d + 1`. To
//! tell which, the search needs only those three: the *window*. Older levels are plain lists, in
//! memory or on disk, or are dropped. There are no parent pointers; [`Bfs::corridor`] finds the
//! shortest paths again from the lists.

mod bfs;
#[cfg(feature = "cluster")]
pub mod cluster;
mod codec;
mod context;
mod corridor;
mod crew;
mod dense;
mod distances;
mod hash;
mod journal;
mod key_set;
mod level;
mod narrow;
mod peers;
mod run;
pub mod schedule;
mod shared;
mod space;
mod wide;
mod worker;

pub use bfs::{Bfs, History};
pub use context::{Context, Storage, Tuning};
pub use corridor::Corridor;
pub use crew::run_crew;
pub use distances::{Distances, sweep};
pub use hash::slot as hash;
pub use journal::{JobState, Journal};
pub use level::{Level, Store};
#[cfg(feature = "cluster")]
pub use peers::Peers;
pub use run::counts_to_starts;
pub use shared::{BitSet, SharedVisited};
pub use space::{BLOCK, Expand, Expansion, Listed, Space, Tally, Work};

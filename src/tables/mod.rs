//! Tables over every layout of a family: a dense rank, a visited set of one bit a layout, and the
//! distances to the goal.
//!
//! Call the places of the pieces other than the squares a *skeleton*. Each skeleton leaves the same
//! number of cells free. So a layout's rank is its skeleton's number, times the patterns that the
//! squares can form on those cells, plus the number of its pattern.

mod bulk;
mod forward;
mod keyed;
mod numbering;
mod offers;
mod pattern_set;
mod patterns;
mod planes;
mod ranking;
mod retrograde;
mod sampling;
mod set_keys;
mod set_moves;
mod set_search;
mod skeleton_graph;
mod table;
mod tiler;
mod tracks;

pub use forward::Forward;
pub use keyed::KeyedTable;
pub use ranking::{FamilyCount, RankBits, Ranking};
pub use retrograde::{Retrograde, prefers_sets, search_bytes};
pub use sampling::Sampling;
pub use table::{AnyTable, DistanceTable, TablePlan, Walker};
pub use tiler::Tiler;

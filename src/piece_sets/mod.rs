//! The census of given piece sets: how many layouts, how connected, and how far from the goal.

mod components;
mod counts;
mod error;
mod layout_counts;
mod one_set;
mod plan;
mod results;
mod sets;
mod subject;

pub use counts::Counts;
pub use error::CensusError;
pub use layout_counts::{LargeCount, LayoutCounts, SetCount};
pub use plan::CensusPlan;
pub use results::{Census, CensusPart, Component, SetResult, Totals};
#[cfg(test)]
pub use sets::PieceSet;
pub use sets::{Filter, PieceCounts};
pub use subject::{CensusOptions, PieceSets};

//! A dense rank for every layout of a family, so that a visited set is one bit a layout.
//!
//! Call the places of the pieces other than the squares a *skeleton*. Each skeleton leaves the same
//! number of cells free. So a layout's rank is its skeleton's number, times the patterns that the
//! squares can form on those cells, plus the number of its pattern.

mod numbering;
mod patterns;
mod ranking;
mod tiler;

pub use patterns::binomial;
pub use ranking::{FamilyCount, RankBits, Ranking};
pub use tiler::Tiler;

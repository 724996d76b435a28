//! Every arrangement of a set of pieces: how many, how connected, and how far from the goal.
//!
//! Call the places of the pieces other than the squares a *skeleton*. Each skeleton leaves the same
//! number of cells free, so a layout has a dense rank: its skeleton's number, times the patterns
//! that the squares can form, plus the number of its pattern. The visited set is then one bit a
//! layout, and one search from all the goal layouts gives every distance.

mod components;
mod generate;
mod numbering;
mod patterns;
mod ranking;
mod results;
mod run;
mod sets;
mod survey;
mod table;
mod tiler;

pub use generate::{Draw, generate};
pub use results::{Census, SetResult};
pub use run::{Refusal, Survey};
pub use sets::{Counts, Filter, PieceCounts, PieceSet};
pub use table::{Distances, Tabulator};

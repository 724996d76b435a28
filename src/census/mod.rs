//! Every arrangement of a set of pieces: how many, how connected, and how far from the goal.
//!
//! One search from all the goal layouts at once gives every distance, with a bit for each
//! [rank](crate::rank) as its visited set. The components need no search at all.

mod components;
mod generate;
mod results;
mod run;
mod sets;
mod spread;
mod survey;
mod table;

pub use generate::{Draw, generate};
pub use results::{Census, SetResult};
pub use run::{Refusal, Survey};
pub use sets::{Counts, Filter, PieceCounts, PieceSet};
pub use table::{Distances, Tabulator};

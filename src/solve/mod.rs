//! The shortest way to one puzzle's goal: its proof, lower bounds, and good solutions short of one.

mod all;
pub mod bounds;
pub mod deadline;
pub mod guided;
mod overlap;
mod prover;
mod record;
mod restore;
mod schedule;
mod search;
mod solution;
mod verify;

pub use all::AllSolutions;
pub use overlap::{Footprint, Overlaps, layouts_along};
pub use record::{Answer, BestRecord, PuzzleRecord};
pub use search::{SolveOptions, solve};
pub use solution::{Hint, Outcome, Solution, Status, between};
pub use verify::{IllegalMove, Length, Verdict, verify};

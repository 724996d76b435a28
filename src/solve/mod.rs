//! The shortest way to one puzzle's goal: its proof, lower bounds, and good solutions short of one.

pub mod bounds;
mod guide;
pub mod guided;
mod pace;
mod prover;
mod record;
mod restore;
mod search;
mod solution;
mod verify;

pub use guide::Sharing;
pub use record::{Answer, BestRecord, PuzzleRecord};
pub use search::{SolveOptions, solve};
pub use solution::{Hint, Outcome, Solution, Status, between};
pub use verify::{IllegalMove, Length, Verdict, verify};

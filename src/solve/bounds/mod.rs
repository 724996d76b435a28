//! Lower bounds on the moves that are left, derived from the puzzle itself.
//!
//! Taking pieces off the board makes no solution longer. With few enough left, the distance of
//! every layout to the goal fits in a [`PatternDatabase`](table::PatternDatabase). Tables that count
//! the moves of different pieces add up, since a move is one piece's (Korf and Felner's disjoint pattern
//! databases, 2002). The greatest of several such sums is still a bound.

mod estimator;
mod flaws;
mod groups;
mod proof;
mod relaxation;
mod shared;
mod sweep;
mod table;
mod unit;

pub use estimator::{Bounds, Estimator, NEVER};
pub use proof::{Proof, Refuter, refute};
pub use shared::{SharedBounds, Sharing};

//! Whole collections: solved in parallel, audited, and reported in input order.
//!
//! One thread cuts the inputs into records, the pool solves them a chunk at a time, and another
//! thread puts the rows back in order. The queues between them are bounded, so memory does not grow
//! with the input.

mod audit;
mod families;
mod pipeline;
mod row;
mod shard_filter;
mod solver;

pub use audit::{Audit, Summary};
pub use pipeline::{Sink, run};
pub use row::{Finding, Row, RowStatus, StoredRow};
pub use solver::Request;

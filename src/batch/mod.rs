//! Whole collections: solved in parallel, audited, and reported in input order.
//!
//! One thread cuts the inputs into chunks. The pool parses, solves and, where it can, audits and
//! prints them, and another thread puts the rows back in order. The queues between them are bounded,
//! so memory does not grow with the input.
//!
//! ```
//! use klotski::Options;
//! use klotski::batch::{Batch, Finding};
//! use klotski::formats::{ReadOptions, records};
//!
//! let pack = "par: 80\nABBC/ABBC/DEEF/DGHF/I..J\n\n1A9BF0C";
//! let records = records("pack.txt", pack.as_bytes(), ReadOptions::new());
//! let mut rows = Vec::new();
//! let summary = Batch::new().run(records, &Options::new(), &mut rows)?;
//!
//! assert_eq!((summary.rows, rows[0].optimal), (2, Some(81)));
//! assert_eq!(rows[0].findings, [Finding::WrongPar]);
//! assert_eq!(rows[1].findings, [Finding::Duplicate { of: 1 }]);
//! # Ok::<(), klotski::Error>(())
//! ```

mod audit;
mod backlog;
mod families;
mod finished;
mod first_rows;
mod intake;
mod look_ups;
pub(crate) mod merge;
mod migrate;
mod pipeline;
mod plain_rows;
mod rounds;
mod row;
mod run;
mod settings;
mod shard_filter;
mod solver;
mod spacing;

pub use audit::Summary;
pub use finished::RowPrinter;
pub use row::{Finding, FindingKind, Row, RowStatus};
pub use run::RowSink;
pub use settings::Batch;

//! The work folder: checksummed blobs in segment files, and a manifest that names the live ones.
//! It knows bytes, not layouts. `docs/work-folder.md` gives the format.

mod disk;
mod folder;
mod job;
mod ledger;
mod manifest;
mod segments;

pub use disk::Disk;
pub use folder::WorkFolder;
pub use job::{Command, Job, STATE_LIMIT, difference, job, stored_limits};
pub use ledger::Ledger;
pub use segments::{Blob, Retention, SegmentStore};

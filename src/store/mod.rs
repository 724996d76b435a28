//! The work folder: checksummed blobs in segment files, and a manifest that names the live ones.
//! It knows bytes, not layouts. `docs/work-folder.md` gives the format.

mod disk;
mod folder;
mod ledger;
mod manifest;
mod segments;

pub use disk::Disk;
pub use folder::WorkFolder;
pub use ledger::Ledger;
pub use manifest::{Job, difference, job};
pub use segments::{Blob, Retention, SegmentStore};

//! What klotski stores for itself: work folders and shard files. `docs/work-folder.md` gives both
//! formats. A work folder is checksummed blobs in segment files, and a manifest that names the live ones.

mod disk;
mod folder;
mod job;
mod ledger;
mod manifest;
mod segments;
mod shard;
mod shard_file;

pub use disk::{Disk, optional};
pub use folder::WorkFolder;
pub use job::{Command, Job, STATE_LIMIT, difference, job, stored_limits};
pub use ledger::Ledger;
pub use segments::{Blob, Retention, SegmentStore};
pub use shard::Shard;
pub use shard_file::{Seal, ShardWriter, read_seal, stored_rows};

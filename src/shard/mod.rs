//! Jobs that are split among independent processes, and the file that each part writes.

mod file;
mod part;

pub use file::{Seal, ShardWriter, read_seal, stored_rows};
pub use part::Shard;

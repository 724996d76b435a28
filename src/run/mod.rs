//! What a search runs with: the caller's options, its memory, its threads and its progress.

pub mod ceiling;
#[cfg(feature = "cluster")]
pub mod cluster;
pub mod heap;
pub mod memory;
pub mod options;
pub mod parallel;
pub mod progress;
mod system;
pub mod threads;
pub mod trace;

//! Text to puzzles, mazes and moves, and puzzles back to text.
//!
//! Almost any block of characters is a valid grid of letters, so four rules keep a file from
//! becoming another puzzle than its owner meant:
//!
//! 1. [`records`] splits an input by the shape of its lines alone, as it arrives.
//!    [`Record::parse`] does the rest, and can run on any thread.
//! 2. Every notation that could claim a record gives its reading. Two that differ are refused.
//! 3. Every line and key is used, or a [note](crate::Note) names it, or its record is refused.
//! 4. A puzzle that is written in any notation reads back as itself or is refused. A test holds
//!    random puzzles to this law.

// Each module imports only from those above it.
mod error;

mod options;

mod text;

mod grid;

mod fields;

mod notations;

mod record;

mod plain;

mod outline;

mod chunk;

mod split;

mod read;

mod argument;
mod bundled;
#[cfg(feature = "cluster")]
mod hosts;
mod maze;
mod solution;
mod write;

#[cfg(test)]
mod tests;

pub use argument::looks_inline;
pub use chunk::Chunk;
pub(crate) use chunk::Listed;
pub use error::{InputError, Place};
pub use maze::maze;
pub use options::{Format, ReadOptions, Remedy, TileGoal};
pub(crate) use outline::Outline;
pub(crate) use plain::{Caption, PlainBoard};
pub use read::{chunks, inline, only, records};
pub use record::Record;
pub use solution::{solution, transcript};
pub use write::{to_json, to_pieces, to_text};

//! Text to puzzles and mazes, and puzzles back to text.
//!
//! [`records`] streams through an input and only finds where each puzzle starts and ends.
//! [`Record::parse`] does the rest, and can run on any thread.

// Each module imports only from its own group and those above it, and never in a circle.

// Options, errors, and text before it has a meaning.
mod error;
mod input;
mod json_value;
mod marks;
mod options;
mod words;

// One puzzle: its cells and fields, and the family of formats that reads them.
mod families;
mod fields;
mod grid;

// The text around a puzzle, and whole inputs.
mod argument;
mod bundled;
mod containers;
mod cut;
#[cfg(feature = "cluster")]
mod hosts;
mod maze;
mod moves;
mod read;
mod record;
mod title;

mod write;

#[cfg(test)]
mod tests;

pub use argument::looks_inline;
pub use error::{InputError, Place};
pub use maze::maze;
pub use moves::solution;
pub use options::{Format, ReadOptions, Remedy, TileGoal};
pub use read::{inline, only, records};
pub use record::Record;
pub use write::{to_json, to_pieces, to_text};

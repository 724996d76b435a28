//! Text to puzzles and mazes, and puzzles back to text.
//!
//! Reading has two halves. `cut` streams through an input on one thread and only finds where each
//! [`Record`] starts and ends. [`Record::parse`] does the rest, on any thread: the container (`native`,
//! `json` or `table`) fills an `Entry`, and `detect` tells which notation its board is in.

mod blocks;
mod chinese;
mod codes;
mod cut;
mod decode;
mod detect;
mod digits;
mod entry;
mod error;
mod items;
mod json;
mod json_cut;
mod letters;
mod line;
mod maze;
mod moves;
mod native;
mod options;
mod paragraph;
mod record;
mod rush;
mod sketch;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod tiling;
mod title;
mod toronto;
mod write;

use std::io::Read;
use std::str::FromStr;

pub use error::{InputError, Place};
pub use line::looks_inline;
pub use maze::maze;
pub use moves::moves;
pub use options::{Format, ReadOptions, Remedy};
pub use record::Record;
pub use write::{to_json, to_text};

use crate::{Maze, Puzzle};

/// The file name in errors from `str::parse`.
const TEXT: &str = "<text>";

/// Cuts `input` into a record for each puzzle, as it arrives. There is always at least one.
pub fn records<'a, R: Read + Send + 'a>(
    file: &str,
    input: R,
    options: ReadOptions,
) -> impl Iterator<Item = Record> + Send + use<'a, R> {
    cut::Cutter::new(source::Source::new(file, input, options), options.format)
}

/// The puzzle of an input that should hold just one.
pub fn only(mut records: impl Iterator<Item = Record>) -> Result<Puzzle, InputError> {
    let nowhere = || Place { file: TEXT.into(), line: None, column: None };
    let first = records.next().ok_or_else(|| InputError::new(nowhere(), cut::NO_PUZZLE))?;
    let puzzle = first.parse()?;
    let cause = "a second puzzle starts here; use `klotski batch` for a collection, \
                 or put `goal:` above a goal";
    records.next().map_or(Ok(puzzle), |second| Err(second.refuse(cause)))
}

/// Reads a command-line argument: rows joined by `/`, a layout code, or a whole board on one line.
pub fn inline(text: &str, options: ReadOptions) -> Result<Puzzle, InputError> {
    let passage = error::Passage { line: 1, column: 1, text: text.into() };
    Record::new("<argument>".into(), passage, record::Body::Inline, options.format).parse()
}

/// Reads one puzzle in any format.
///
/// ```
/// let puzzle: klotski::Puzzle = "ABBC/ABBC/DEEF/DGHF/I..J".parse()?;
/// assert_eq!(puzzle.board(), "1A9BF0C".parse::<klotski::Puzzle>()?.board());
/// # Ok::<(), klotski::InputError>(())
/// ```
impl FromStr for Puzzle {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        only(records(TEXT, text.as_bytes(), ALREADY_DECODED))
    }
}

/// Reads `rows columns`, and then a 0 for each open cell and a 1 for each wall.
///
/// ```
/// let maze: klotski::Maze = "2 3\n0 1 0\n0 0 0".parse()?;
/// assert!(maze.is_open(1, 1) && !maze.is_open(0, 1));
/// # Ok::<(), klotski::InputError>(())
/// ```
impl FromStr for Maze {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        maze(TEXT, text.as_bytes(), ALREADY_DECODED)
    }
}

const ALREADY_DECODED: ReadOptions =
    ReadOptions { format: None, encoding: Some(encoding_rs::UTF_8), remedies: None };

//! Mazes: rows of 0 and 1, text with walls and marked ends, nested lists, and Moving AI's maps.

mod drawing;
mod heading;
mod rows;

use std::io::Read;
use std::str::FromStr;

use heading::Heading;
use rows::MazeRows;

use super::error::InputError;
use super::options::ReadOptions;
use super::read::TEXT;
use super::text::source::{MAX_BYTES, Source, check_decoded};
use crate::puzzle::Maze;

/// Reads a maze. `file` is its name in messages.
pub fn maze(file: &str, mut input: impl Read, options: ReadOptions) -> Result<Maze, InputError> {
    read(Source::new(file, &mut input, options))
}

fn read(mut source: Source<&mut dyn Read>) -> Result<Maze, InputError> {
    source.fill_past(MAX_BYTES)?;
    let top = source.ahead.clone();
    let heading = check_decoded(top.text(), top.options()).and_then(|()| Heading::of(top.text()));
    let heading = heading.map_err(|fault| top.error(fault))?;
    source.skip(heading.length);
    let (mut rows, mut is_row_start) = (MazeRows::default(), true);
    rows.ones_are_open = top.options().ones_are_open;
    loop {
        source.fill_past(MAX_BYTES)?;
        let text = source.ahead.text();
        if text.is_empty() && is_row_start {
            return rows.finish(&heading, &top);
        }
        let start = if is_row_start { heading.punctuation(text) } else { 0 };
        // A row may be far longer than what is held at once.
        let end = text[start..].find(heading.row_end).map(|end| start + end);
        is_row_start = end.is_some() || source.has_ended();
        let stretch = &text[start..end.unwrap_or(text.len())];
        let mut read = rows.read(stretch, &heading);
        if is_row_start {
            read = read.and_then(|()| rows.end_row(stretch, &source.ahead, &heading));
        }
        let truest = |fault| check_decoded(stretch, top.options()).err().unwrap_or(fault);
        read.map_err(|fault| source.ahead.error(truest(fault)))?;
        source.skip(end.map_or(text.len(), |end| end + 1));
    }
}

/// Reads a maze in any format.
///
/// ```
/// let maze: klotski::Maze = "2 3\n0 1 0\n0 0 0".parse()?;
/// assert!(maze.is_open(1, 1) && !maze.is_open(0, 1));
///
/// let drawn: klotski::Maze = "####\n#S.#\n##E#".parse()?;
/// assert_eq!((drawn.start(), drawn.end()), (Some((1, 1)), Some((2, 2))));
/// # Ok::<(), klotski::InputError>(())
/// ```
impl FromStr for Maze {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        maze(TEXT, text.as_bytes(), ReadOptions::new())
    }
}

//! The ways into the readers.

use std::collections::VecDeque;
use std::io::Read;
use std::str::FromStr;

use super::chunk::Chunk;
use super::error::{InputError, Place, SEE_FORMATS};
use super::options::{ReadOptions, Remedy};
use super::record::{Container, Record, RecordText};
use super::split::{NO_PUZZLE, Splitter};
use super::text::source::Passage;
use crate::puzzle::Puzzle;

/// The file name in errors from `str::parse`.
pub const TEXT: &str = "<text>";
/// The most records that are held back while an input seems to be in an unknown format.
const MAX_HELD: usize = 1024;

/// Cuts `input` into a record for each puzzle, as it arrives. There is always at least one.
///
/// ```
/// use klotski::formats::{ReadOptions, records};
///
/// let pack = "name: One\nAB.\n\nname: Two\nA.A\nB..\n";
/// let mut records = records("pack.txt", pack.as_bytes(), ReadOptions::new());
/// assert_eq!(records.next().unwrap().parse()?.name(), Some("One"));
/// let error = records.next().unwrap().parse().unwrap_err();
/// assert_eq!(error.place().to_string(), "pack.txt:5:3");
/// # Ok::<(), klotski::InputError>(())
/// ```
pub fn records<'a, R: Read + Send + 'a>(
    file: &str,
    input: R,
    options: ReadOptions,
) -> impl Iterator<Item = Record> + Send + use<'a, R> {
    let input: Box<dyn Read + Send + 'a> = Box::new(input);
    once_if_unknown(Splitter::new(file, input, options), |_| None)
}

/// The same records, with the plain ones of a list in chunks. A [batch](crate::batch) reads those sooner.
pub fn chunks<'a, R: Read + Send + 'a>(
    file: &str,
    input: R,
    options: ReadOptions,
) -> impl Iterator<Item = Chunk> + Send + use<'a, R> {
    let input: Box<dyn Read + Send + 'a> = Box::new(input);
    once_if_unknown(Splitter::new(file, input, options), Splitter::listed_records)
}

/// Lets an input that is all in an unknown format say so once, and not for every paragraph. The
/// later refusals are held back, and handed out after all if a puzzle or a near miss follows.
/// Between records, `take_many` may take several at once.
fn once_if_unknown<R: Read, T: From<Record>>(
    mut records: Splitter<R>,
    take_many: fn(&mut Splitter<R>) -> Option<T>,
) -> impl Iterator<Item = T> {
    let is_unknown = |record: &Record, is_first: bool| match record.parse() {
        Err(error) => error.cause().ends_with(SEE_FORMATS),
        // A stray word or bracket is a valid board, in which nothing can move.
        Ok(puzzle) => !is_first && puzzle.family.empty_cells() == 0,
    };
    let (mut is_first, mut is_in_doubt, mut held) = (true, false, VecDeque::new());
    std::iter::from_fn(move || {
        while is_in_doubt {
            let record = records.next()?;
            is_in_doubt = held.len() < MAX_HELD && is_unknown(&record, false);
            held.push_back(record);
        }
        if std::mem::take(&mut is_first) {
            let record = records.next()?;
            is_in_doubt = is_unknown(&record, true);
            return Some(record.into());
        }
        held.pop_front().map(T::from).or_else(|| records.next_or(take_many))
    })
    .fuse()
}

/// The puzzle of an input that should hold just one.
pub fn only(mut records: impl Iterator<Item = Record>) -> Result<Puzzle, InputError> {
    let nowhere = || Place::new(TEXT);
    let first = records.next().ok_or_else(|| InputError::new(nowhere(), NO_PUZZLE))?;
    let puzzle = first.parse()?;
    let Some(second) = records.next() else { return Ok(puzzle) };
    Err(second.refuse(|options| {
        let remedy = match options.remedy(Remedy::Collection) {
            Some(name) => format!("use {name} for a collection"),
            None => "read the input as a collection".into(),
        };
        format!("a second puzzle starts here; {remedy}, or put `goal:` above a goal")
    }))
}

/// Reads a command-line argument: rows joined by `/`, a layout code, or a whole board on one line.
pub fn inline(text: &str, options: ReadOptions) -> Result<Puzzle, InputError> {
    let (passage, container) =
        (Passage::new("<argument>", text.into(), options), Container::Argument);
    Record::new(RecordText { passage, container, is_numbered: false, note: None }).parse()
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
        let input: Box<dyn Read + Send> = Box::new(text.as_bytes());
        only(Splitter::new(TEXT, input, ReadOptions::new()))
    }
}

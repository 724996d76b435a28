//! One puzzle's part of an input, not yet parsed.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::containers::{json, native, table};
use super::error::{Fault, InputError, Passage, Place, Unquoted};
use super::families;
use super::families::codes;
use super::fields::{FieldKey, Fields};
use super::input::source;
use super::input::source::MAX_BYTES;
use super::options::ReadOptions;
use crate::puzzle::Puzzle;

/// What kind of text a record holds.
#[derive(Clone, Debug)]
pub enum Container {
    /// Rows and `key: value` lines.
    Text {
        /// The title that stood above them.
        title: Option<Box<str>>,
        /// The byte at which a goal without a `goal:` line starts.
        second_grid: Option<NonZeroUsize>,
        /// Whether this is a line of a list whose lines start with 1, 2, 3.
        is_numbered: bool,
    },
    Inline,
    Json,
    Row(Arc<table::TableHeader>),
}

/// The text of one puzzle, or the reason why it could not be cut out.
#[derive(Clone, Debug)]
pub struct Record(Content);

#[derive(Clone, Debug)]
enum Content {
    Text(RecordText),
    Parsed(Box<(Place, Puzzle)>),
    Failed(InputError),
}

#[derive(Clone, Debug)]
struct RecordText {
    file: Arc<str>,
    passage: Passage,
    container: Container,
    options: ReadOptions,
}

impl Record {
    pub(super) fn new(
        file: Arc<str>,
        passage: Passage,
        container: Container,
        options: ReadOptions,
    ) -> Self {
        Self(Content::Text(RecordText { file, passage, container, options }))
    }

    /// Stands for an input that could not be read.
    pub fn failed(error: InputError) -> Self {
        Self(Content::Failed(error))
    }

    /// Stands for a puzzle that has been read already, and keeps its notes and its legend.
    pub fn parsed(place: Place, puzzle: Puzzle) -> Self {
        Self(Content::Parsed(Box::new((place, puzzle))))
    }

    /// Where the puzzle starts.
    pub fn place(&self) -> Place {
        match &self.0 {
            Content::Text(text) => text.passage.place(&text.file),
            Content::Parsed(parsed) => parsed.0.clone(),
            Content::Failed(error) => error.place().clone(),
        }
    }

    /// Reads the puzzle.
    pub fn parse(&self) -> Result<Puzzle, InputError> {
        match &self.0 {
            Content::Text(text) => {
                text.parse().map_err(|fault| text.passage.error(&text.file, fault))
            }
            Content::Parsed(parsed) => Ok(parsed.1.clone()),
            Content::Failed(error) => Err(error.clone()),
        }
    }

    /// The name, as far as it can be read even if the puzzle cannot.
    pub fn name(&self) -> Option<String> {
        match &self.0 {
            Content::Text(text) => {
                let (fields, _) = text.fields();
                fields.name.clone().or_else(|| codes::name(fields.single_line()?))
            }
            Content::Parsed(parsed) => parsed.1.name.clone(),
            Content::Failed(_) => None,
        }
    }

    /// The options that the record is read with.
    pub(super) fn options(&self) -> ReadOptions {
        match &self.0 {
            Content::Text(text) => text.options,
            _ => ReadOptions::new(),
        }
    }

    /// An error at the start of the record, unless it is an error already.
    pub(super) fn refuse(&self, cause: impl Into<String>) -> InputError {
        match &self.0 {
            Content::Text(RecordText { file, passage, .. }) => {
                passage.error(file, Fault::at(passage.text.trim_start(), cause))
            }
            Content::Parsed(_) => InputError::new(self.place(), cause),
            Content::Failed(error) => error.clone(),
        }
    }
}

impl RecordText {
    /// The fields up to the first faulty one.
    fn fields(&self) -> (Fields<'_>, Result<(), Fault>) {
        let text = &self.passage.text;
        let mut fields = Fields::new(text, self.options);
        let outcome = match &self.container {
            Container::Text { title, second_grid, is_numbered } => {
                fields.is_numbered = *is_numbered;
                let outcome = native::fill(&mut fields, text, second_grid.map(NonZeroUsize::get));
                fields.name = fields.name.take().or_else(|| title.as_deref().map(String::from));
                outcome
            }
            Container::Inline => fields.set(FieldKey::Board, Unquoted::plain(text)),
            Container::Json => json::fill(&mut fields, text),
            Container::Row(header) => header.fill(&mut fields, text),
        };
        (fields, outcome)
    }

    fn parse(&self) -> Result<Puzzle, Fault> {
        let text = &self.passage.text;
        if text.len() > MAX_BYTES {
            return Err(Fault::at(text, source::too_large()));
        }
        source::check_decoded(text, self.options)?;
        let (fields, outcome) = self.fields();
        outcome?;
        let puzzle = families::read(&fields).map_err(|fault| fields.relocate(fault))?;
        json::with_escape_point(&fields, puzzle)
    }
}

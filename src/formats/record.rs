//! One puzzle's part of an input, not yet parsed.

use std::sync::Arc;

use super::containers::{json, native, table};
use super::error::{Fault, InputError, Passage, Place, Unquoted};
use super::families::{self, codes};
use super::fields::{FieldKey, Fields};
use super::input::source::{self, MAX_BYTES};
use super::options::ReadOptions;
use crate::puzzle::Puzzle;

/// What kind of text a record holds.
#[derive(Clone, Debug)]
pub enum Container {
    /// Rows and `key: value` lines.
    Text {
        /// The title that stood above them.
        title: Option<String>,
        /// The byte at which a goal without a `goal:` line starts.
        second_grid: Option<usize>,
    },
    Inline,
    Json,
    Row(Arc<table::TableHeader>),
}

/// The text of one puzzle, or the reason why it could not be cut out.
#[derive(Clone, Debug)]
pub struct Record(Result<RecordText, InputError>);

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
        Self(Ok(RecordText { file, passage, container, options }))
    }

    /// Stands for an input that could not be read.
    pub fn failed(error: InputError) -> Self {
        Self(Err(error))
    }

    /// Where the puzzle starts.
    pub fn place(&self) -> Place {
        match &self.0 {
            Ok(found) => found.passage.place(&found.file),
            Err(error) => error.place().clone(),
        }
    }

    /// Reads the puzzle.
    pub fn parse(&self) -> Result<Puzzle, InputError> {
        let found = self.0.as_ref().map_err(InputError::clone)?;
        found.parse().map_err(|fault| found.passage.error(&found.file, fault))
    }

    /// The name, as far as it can be read even if the puzzle cannot.
    pub fn name(&self) -> Option<String> {
        let (fields, _) = self.0.as_ref().ok()?.fields();
        fields.name.clone().or_else(|| codes::name(fields.single_line()?))
    }

    /// The options that the record is read with.
    pub(super) fn options(&self) -> ReadOptions {
        self.0.as_ref().map(|found| found.options).unwrap_or_default()
    }

    /// An error at the start of the record, unless it is an error already.
    pub(super) fn refuse(&self, cause: impl Into<String>) -> InputError {
        match &self.0 {
            Ok(RecordText { file, passage, .. }) => {
                passage.error(file, Fault::at(passage.text.trim_start(), cause))
            }
            Err(error) => error.clone(),
        }
    }
}

impl RecordText {
    /// The fields up to the first faulty one.
    fn fields(&self) -> (Fields<'_>, Result<(), Fault>) {
        let text = &self.passage.text;
        let mut fields = Fields::new(text, self.options);
        let outcome = match &self.container {
            Container::Text { title, second_grid } => {
                let outcome = native::fill(&mut fields, text, *second_grid);
                fields.name = fields.name.take().or_else(|| title.clone());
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
        families::read(&fields).map_err(|fault| fields.relocate(fault))
    }
}

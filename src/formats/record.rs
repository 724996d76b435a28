//! One puzzle's share of an input, not yet parsed.

use std::sync::Arc;

use super::entry::{Entry, Key};
use super::error::{Fault, InputError, Passage, Place, Unquoted};
use super::source::{self, MAX_BYTES};
use super::{Format, codes, json, native, table};
use crate::Puzzle;

/// What kind of text a record holds.
#[derive(Clone, Debug)]
pub enum Body {
    /// Rows and `key: value` lines.
    Text {
        /// What stood above them.
        title: Option<String>,
        /// The byte at which a goal without a `goal:` line starts.
        second_grid: Option<usize>,
    },
    Inline,
    Json,
    Row(Arc<table::Header>),
}

/// The text of one puzzle, or the reason why it could not be cut out.
#[derive(Clone, Debug)]
pub struct Record(Result<Found, InputError>);

#[derive(Clone, Debug)]
struct Found {
    file: Arc<str>,
    passage: Passage,
    body: Body,
    format: Option<Format>,
}

impl Record {
    pub(super) fn new(
        file: Arc<str>,
        passage: Passage,
        body: Body,
        format: Option<Format>,
    ) -> Self {
        Self(Ok(Found { file, passage, body, format }))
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
        let (entry, _) = self.0.as_ref().ok()?.entry();
        entry.name.clone().or_else(|| codes::name(entry.single_line()?))
    }

    /// An error at the start of the record, unless it is an error already.
    pub(super) fn refuse(&self, cause: impl Into<String>) -> InputError {
        match &self.0 {
            Ok(Found { file, passage, .. }) => {
                passage.error(file, Fault::at(passage.text.trim_start(), cause))
            }
            Err(error) => error.clone(),
        }
    }
}

impl Found {
    /// The fields up to the first faulty one.
    fn entry(&self) -> (Entry<'_>, Result<(), Fault>) {
        let text = &self.passage.text;
        let mut entry = Entry::new(text, self.format);
        let outcome = match &self.body {
            Body::Text { title, second_grid } => {
                let outcome = native::fill(&mut entry, text, *second_grid);
                entry.name = entry.name.take().or_else(|| title.clone());
                outcome
            }
            Body::Inline => entry.set(Key::Board, Unquoted::plain(text)),
            Body::Json => json::fill(&mut entry, text),
            Body::Row(header) => header.fill(&mut entry, text),
        };
        (entry, outcome)
    }

    fn parse(&self) -> Result<Puzzle, Fault> {
        let text = &self.passage.text;
        if text.len() > MAX_BYTES {
            return Err(Fault::at(text, source::too_large()));
        }
        source::check_decoded(text)?;
        let (entry, outcome) = self.entry();
        outcome?;
        entry.read()
    }
}

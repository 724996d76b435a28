//! One puzzle's part of an input, not yet parsed.

use std::sync::Arc;

use super::error::{Fault, InputError, Place, Unquoted};
use super::fields::csv::CsvHeader;
use super::fields::key::FieldKey;
use super::fields::native::Sections;
use super::fields::{Fields, json, native};
use super::grid::one_line::resembles_code;
use super::notations;
use super::options::ReadOptions;
use super::text::source::{MAX_BYTES, Passage, check_decoded, too_long};
use super::text::words::bare;
use crate::puzzle::{Note, Puzzle};

/// What kind of text a record holds.
#[derive(Clone, Debug)]
pub enum Container {
    /// Titles, rows and `key: value` lines.
    Text(Box<Sections>),
    /// A line of a list.
    Line,
    Argument,
    Json,
    /// A row of a table, and the bytes of each of its cells.
    Row(Arc<CsvHeader>, Box<[(u32, u32)]>),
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
pub struct RecordText {
    pub passage: Passage,
    pub container: Container,
    /// Whether it is in a list whose lines start with 1, 2, 3.
    pub is_numbered: bool,
    /// About what was left out between the last record and this one.
    pub note: Option<Box<Note>>,
}

impl Record {
    pub(super) fn new(text: RecordText) -> Self {
        Self(Content::Text(text))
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
            Content::Text(text) => text.passage.place(text.start()),
            Content::Parsed(parsed) => parsed.0.clone(),
            Content::Failed(error) => error.place().clone(),
        }
    }

    /// Reads the puzzle.
    pub fn parse(&self) -> Result<Puzzle, InputError> {
        match &self.0 {
            Content::Text(text) => text.parse().map_err(|fault| text.passage.error(fault)),
            Content::Parsed(parsed) => Ok(parsed.1.clone()),
            Content::Failed(error) => Err(error.clone()),
        }
    }

    /// The name, as far as it can be read even if the puzzle cannot.
    pub fn name(&self) -> Option<String> {
        match &self.0 {
            Content::Text(text) => {
                let (fields, _) = text.fields();
                let code = fields.single_line().map(bare).filter(|line| resembles_code(line));
                fields.name.clone().or(code.map(String::from))
            }
            Content::Parsed(parsed) => parsed.1.name.clone(),
            Content::Failed(_) => None,
        }
    }

    /// An error at the start of the record, unless it is an error already.
    pub(super) fn refuse(&self, cause: impl FnOnce(ReadOptions) -> String) -> InputError {
        match &self.0 {
            Content::Text(text @ RecordText { passage, .. }) => {
                let start = passage.text()[text.start()..].trim_start();
                passage.error(Fault::at(start, cause(passage.options())))
            }
            Content::Parsed(_) => InputError::new(self.place(), cause(ReadOptions::new())),
            Content::Failed(error) => error.clone(),
        }
    }
}

impl RecordText {
    fn start(&self) -> usize {
        if let Container::Text(sections) = &self.container { sections.start } else { 0 }
    }

    /// The fields up to the first faulty one.
    fn fields(&self) -> (Fields<'_>, Result<(), Fault>) {
        let text = self.passage.text();
        let mut fields = Fields::new(&text[self.start()..], self.passage.options());
        fields.is_numbered = self.is_numbered;
        fields.is_text = matches!(self.container, Container::Text(_) | Container::Line);
        fields.notes.extend(self.note.as_deref().cloned());
        let outcome = match &self.container {
            Container::Text(sections) => native::fill(&mut fields, text, sections),
            Container::Line | Container::Argument => {
                fields.set(FieldKey::Board, Unquoted::plain(text))
            }
            Container::Json => json::fill(&mut fields, text),
            Container::Row(header, cells) => header.fill(
                &mut fields,
                cells.iter().map(|&(from, to)| &text[from as usize..to as usize]),
            ),
        };
        (fields, outcome)
    }

    fn parse(&self) -> Result<Puzzle, Fault> {
        let text = self.passage.text();
        if text.len() > MAX_BYTES {
            return Err(too_long("this puzzle's text", text, MAX_BYTES));
        }
        check_decoded(text, self.passage.options())?;
        let (mut fields, outcome) = self.fields();
        outcome?;
        notations::read(&mut fields).map_err(|fault| fields.relocate(fault))
    }
}

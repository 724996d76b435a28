//! Splits an input into records as it arrives, by the shape of its lines. No record is parsed here.
//!
//! Text comes in paragraphs. One is a puzzle, a title, the goal of the one before, or the start of
//! a list with a puzzle on each line. A table's header or a bracket hands over to other rules.

mod csv;
mod json;
mod lines;
mod pairs;
mod paragraph;

use std::cell::Cell;
use std::io::Read;

use lines::{Cut, Lines, Role};
use pairs::Pairing;
use paragraph::{Ending, Paragraph};

use super::chunk::{Chunk, Listing};
use super::error::{Fault, left_out};
use super::fields::key::FieldKey;
use super::fields::native::LineKind;
use super::grid::one_line::{SquareLine, resembles_code};
use super::grid::title;
use super::options::{Format, ReadOptions, TileGoal};
use super::record::{Container, Record, RecordText};
use super::text::source::{MAX_BYTES, Source, check_decoded, too_long};
use super::text::words::bare;
use crate::puzzle::Note;

pub const NO_PUZZLE: &str = "there is no puzzle here; draw one as rows of letters, with `.` for an empty cell, or see docs/formats.md for the other formats";

/// The most text that is held while a rule looks ahead.
const MAX_AHEAD: usize = 4 * MAX_BYTES;

/// A batch takes its input in chunks of about so many bytes.
const CHUNK_BYTES: usize = 1 << 12;

/// Which rules make the next cut.
enum Mode {
    Text,
    /// Each line up to a blank one is a puzzle. If they start with 1, 2, 3, those are no pars.
    List {
        is_numbered: bool,
    },
    /// The rest of a paragraph that has been refused.
    Refused,
    Json(json::Nesting),
    Csv(Box<csv::Rows>),
}

pub struct Splitter<R> {
    source: Source<R>,
    mode: Mode,
    /// For the next record.
    note: Option<Box<Note>>,
    is_first: bool,
    is_in_long_line: bool,
    is_done: bool,
}

impl<R: Read> Splitter<R> {
    pub fn new(file: &str, input: R, options: ReadOptions) -> Self {
        let is_json = options.format == Some(Format::Json);
        let mode = if is_json { Mode::Json(json::Nesting::default()) } else { Mode::Text };
        let source = Source::new(file, input, options);
        Self { source, mode, note: None, is_first: true, is_in_long_line: false, is_done: false }
    }

    /// The next records of a list, as far as they can be nothing but its puzzles.
    pub fn listed_records(&mut self) -> Option<Chunk> {
        let (text, options) = (self.source.ahead.text(), self.source.ahead.options());
        let is_paired = options.tile_goal == Some(TileGoal::Second);
        (!is_paired && !self.is_in_long_line && self.note.is_none()).then_some(())?;
        let at_line_start = self.source.ahead.starts_line().then_some(text);
        // A JSON value is cut off before its line end, and a paragraph before its blank line. That may
        // have been passed before the last read.
        let (listing, records) = match &self.mode {
            &Mode::List { is_numbered } => (Listing::Boards { is_numbered }, text),
            Mode::Csv(rows) => (Listing::Rows(rows.header.clone()), text),
            Mode::Json(nesting) if nesting.is_after_object() => {
                (Listing::Objects, text.trim_start_matches(',').strip_prefix('\n')?)
            }
            Mode::Text if options.format.is_none() => {
                (Listing::Paragraphs, text.strip_prefix('\n').or(at_line_start)?)
            }
            _ => return None,
        };
        let gap = text.len() - records.len();
        let (bytes, count) = listing.measure(&records[..records.floor_char_boundary(CHUNK_BYTES)]);
        (count > 0).then(|| {
            self.source.skip(gap);
            let passage = self.source.passage(bytes);
            self.source.skip_lines(bytes - usize::from(gap > 0));
            Chunk::many(passage, count, listing)
        })
    }

    /// The next record, unless `take_many` takes several. It is asked again after each read, so that
    /// a record which a read cut in two is no exception.
    pub fn next_or<T: From<Record>>(&mut self, take_many: fn(&mut Self) -> Option<T>) -> Option<T> {
        let mut before = 0;
        while !self.is_done {
            let ahead = self.source.ahead.text().len();
            let has_grown = std::mem::replace(&mut before, ahead) < ahead;
            if let Some(many) = (has_grown && !self.is_first).then(|| take_many(self)).flatten() {
                return Some(many);
            }
            if let Some(record) = self.advance() {
                self.is_first = false;
                return Some(record.into());
            }
        }
        None
    }

    /// Makes one cut, or else reads more text.
    fn advance(&mut self) -> Option<Record> {
        let (ahead, wants_more) = (&self.source.ahead, Cell::new(false));
        let (text, options) = (ahead.text(), ahead.options());
        let may_grow = !self.source.has_ended() && text.len() <= MAX_AHEAD;
        let lines = Lines { text, at: 0, wants_more: may_grow.then_some(&wants_more) };
        if self.is_in_long_line && !text.is_empty() {
            let end = text.find('\n');
            self.is_in_long_line = end.is_none();
            self.source.skip(end.map_or(text.len(), |end| end + 1));
            return None;
        }
        let made = self.mode.cut(lines, options, self.is_first);
        if wants_more.get() {
            let failure = self.source.fill().err();
            self.is_done = failure.is_some();
            return failure.map(Record::failed);
        }
        let Some((cut, mode)) = made else {
            self.is_done = true;
            return self.is_first.then(|| Record::failed(self.source.error(NO_PUZZLE)));
        };
        mode.into_iter().for_each(|mode| self.mode = mode);
        let (end, fault) = match cut {
            Cut::Record(range, container) => {
                let has_line_end = text.as_bytes().get(range.end) == Some(&b'\n')
                    && !matches!(self.mode, Mode::Json(_));
                self.source.skip(range.start);
                let passage = self.source.passage(range.len());
                self.source.skip(range.len() + usize::from(has_line_end));
                let is_numbered = matches!(self.mode, Mode::List { is_numbered: true });
                let note = self.note.take();
                return Some(Record::new(RecordText { passage, container, is_numbered, note }));
            }
            Cut::Skip(end, note) => {
                self.note = self.note.take().or(note.map(Box::new));
                (end, check_decoded(&text[..end], options).err())
            }
            Cut::Refusal(end, fault) => {
                (end, Some(check_decoded(&text[..end], options).err().unwrap_or(fault)))
            }
            Cut::LongLine(start) => {
                self.is_in_long_line = true;
                (start, Some(too_long("this line", &text[start..], MAX_BYTES)))
            }
        };
        let refusal = fault.map(|fault| Record::failed(ahead.error(fault)));
        self.source.skip(end);
        refusal
    }
}

impl<R: Read> Iterator for Splitter<R> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        self.next_or(|_| None)
    }
}

impl Mode {
    /// The next cut, and the mode after it if that is another. `None` at the end of the text.
    fn cut(
        &mut self,
        mut lines: Lines,
        options: ReadOptions,
        is_first: bool,
    ) -> Option<(Cut, Option<Self>)> {
        let back_to_text = (Cut::Skip(0, None), Some(Self::Text));
        match self {
            Self::Text => return cut_text(lines, options, is_first),
            Self::Csv(rows) => return Some((rows.cut(lines)?, None)),
            Self::Json(nesting) => {
                let (cut, nesting) = nesting.cut(&lines, options)?;
                return Some((cut, Some(nesting.map_or(Self::Text, Self::Json))));
            }
            Self::List { .. } | Self::Refused => {}
        }
        let line = lines.next()?;
        let is_skipped = matches!(self, Self::Refused)
            || line.is(LineKind::Comment)
            || title::is_list_comment(line.text);
        Some(match line.role {
            Role::TooLong => (Cut::LongLine(0), None),
            Role::Json | Role::Native(LineKind::Blank) => back_to_text,
            _ if is_skipped => (Cut::Skip(lines.at, None), None),
            _ if !line.is_text() || options.tile_goal == Some(TileGoal::Second) => back_to_text,
            _ => (Cut::Record(0..line.end(), Container::Line), None),
        })
    }
}

fn cut_text(mut lines: Lines, options: ReadOptions, is_first: bool) -> Option<(Cut, Option<Mode>)> {
    let (start, first) = (lines.clone(), lines.clone().next()?);
    if first.is(LineKind::Blank) || first.is(LineKind::Comment) {
        lines.next();
        return Some((Cut::Skip(lines.at, None), None));
    }
    let (paragraph, ending) = Paragraph::gather(&mut lines, options);
    let skip_to = |end: usize| {
        let is_said = |line: &&str| {
            line.contains(char::is_alphanumeric) && LineKind::of(line) != LineKind::Comment
        };
        // To leave these out would change the answer.
        let is_rule = |line: &&str| match LineKind::of(line) {
            LineKind::Field(key, value) => key == FieldKey::Rules && !value.is_empty(),
            _ => false,
        };
        let cause = "rules cannot stand above JSON or a table; give each puzzle its own `rules`";
        match lines.text[..end].lines().find(is_rule) {
            Some(rules) => Cut::Refusal(end, Fault::at(rules, cause)),
            None => Cut::Skip(end, left_out(lines.text[..end].lines().filter(is_said))),
        }
    };
    let first_line = &lines.text[paragraph.start()..];
    let refuse = |cause: &str| (Cut::Refusal(lines.at, Fault::at(first_line, cause)), None);
    let (is_words, is_ornament) = (paragraph.is_only_words(), paragraph.is_ornament());
    Some(match ending {
        Ending::Json(at) => (skip_to(at), Some(Mode::Json(json::Nesting::default()))),
        Ending::CsvHeader(0, separator) => {
            let (cut, rows) = csv::Rows::start(start, separator);
            (cut, Some(rows.map_or(Mode::Refused, |rows| Mode::Csv(rows.into()))))
        }
        Ending::CsvHeader(at, _) | Ending::Titles(at) => (skip_to(at), None),
        Ending::LongLine(at) => (Cut::LongLine(at), paragraph.draws().then_some(Mode::Refused)),
        Ending::Overflow => (paragraph.record(None, 0), Some(Mode::Refused)),
        _ if is_ornament || is_first && is_words => (Cut::Skip(lines.at, None), None),
        _ if is_words => refuse("this belongs to no puzzle; remove it, or put `;` before it"),
        _ if options.format == Some(Format::Csv) => refuse("a table needs a header with a `board`"),
        Ending::CodesOrGrid => {
            let readings = [("a grid", Format::Letters), ("a list of codes", Format::Code)];
            refuse(&options.ambiguous(readings))
        }
        Ending::List | Ending::Whole => {
            let pairing =
                Pairing { first: paragraph, rest: lines.clone(), options, starts_input: is_first };
            if ending == Ending::Whole {
                return Some((pairing.cut(), None));
            }
            let pair = pairing.stacked_tiles().map(|cut| (cut, None));
            pair.unwrap_or_else(|| start_list(pairing.first, start, skip_to))
        }
    })
}

/// Cuts out the first puzzle of a list, with the titles and fields above it.
fn start_list(
    mut paragraph: Paragraph,
    mut lines: Lines,
    skip_to: impl Fn(usize) -> Cut,
) -> (Cut, Option<Mode>) {
    let (first, is_counted) = paragraph.end_at_first_listed();
    lines.at = first.start;
    let number = |line: lines::Line| SquareLine::of(bare(line.text))?.count;
    let mut rows =
        lines.filter(|line| !line.is(LineKind::Comment) && !title::is_list_comment(line.text));
    let is_numbered = (1..=3).all(|level| rows.next().and_then(number) == Some(level));
    // A code is its own name, so a title above it is the list's, as a count is.
    let is_unnamed = (is_counted || resembles_code(bare(first.text))) && !paragraph.has_fields();
    let cut = if is_unnamed && first.start > 0 {
        skip_to(first.start)
    } else {
        paragraph.record(None, 0)
    };
    (cut, Some(Mode::List { is_numbered }))
}

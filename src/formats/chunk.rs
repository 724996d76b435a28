//! Many records at once, so that the thread which cuts a long list need only count its lines.

use std::ops::Range;
use std::sync::Arc;

use super::error::Place;
use super::fields::csv::CsvHeader;
use super::fields::native::LineKind;
use super::options::Format;
use super::plain::{self, Plain};
use super::record::{Container, Record, RecordText};
use super::text::source::Passage;

/// One record, or some lines of a list that are a record each.
#[derive(Clone, Debug)]
pub struct Chunk(Content);

#[derive(Clone, Debug)]
enum Content {
    One(Record),
    /// Some lines, each with its line end, and their number.
    Lines(Passage, usize, Listing),
}

/// What the lines of a list hold.
#[derive(Clone, Debug)]
pub enum Listing {
    Boards { is_numbered: bool },
    Objects,
    Rows(Arc<CsvHeader>),
}

impl Listing {
    /// Whether a line is too plain to be anything but one whole record.
    pub fn is_plain(&self, line: &str) -> bool {
        let has_any =
            |text: &str, marks: &[u8]| text.bytes().fold(false, |has, c| has | marks.contains(&c));
        match self {
            Self::Boards { .. } => {
                let is_cell = |c: u8| c.is_ascii_alphanumeric() | b"./ ".contains(&c);
                // A few letters alone may be a short code, or a key such as `goal`.
                line.bytes().fold(!line.starts_with([' ', '/']), |all, c| all & is_cell(c))
                    && (line.trim_end().len() > "target".len()
                        || LineKind::of(line) == LineKind::Text)
            }
            Self::Objects => {
                let inside = line
                    .trim_end_matches(',')
                    .strip_prefix('{')
                    .and_then(|it| it.strip_suffix('}'));
                inside.is_some_and(|inside| !has_any(inside, b"{}"))
            }
            Self::Rows(header) => {
                !has_any(line, b"\"") && !header.skips(line, line.split(header.separator))
            }
        }
    }

    fn record(&self, lines: &Passage, bytes: Range<usize>, number: usize) -> Record {
        let (mut text, mut start) = (&lines.text()[bytes.clone()], 0);
        let container = match self {
            Self::Boards { .. } => Container::Line,
            Self::Objects => {
                text = text.trim_end_matches(',');
                Container::Json
            }
            Self::Rows(header) => {
                let span = |cell: &str| {
                    let from = start;
                    start += cell.len() as u32 + 1;
                    (from, start - 1)
                };
                Container::Row(header.clone(), text.split(header.separator).map(span).collect())
            }
        };
        let passage = lines.line(bytes.start..bytes.start + text.len(), number);
        let is_numbered = matches!(self, Self::Boards { is_numbered: true });
        Record::new(RecordText { passage, container, is_numbered, note: None })
    }
}

impl From<Record> for Chunk {
    fn from(record: Record) -> Self {
        Self(Content::One(record))
    }
}

/// One line of a chunk, which is a whole record.
#[derive(Clone, Copy)]
pub struct ListedLine<'a> {
    text: &'a str,
    pub number: usize,
    start: usize,
    passage: &'a Passage,
    listing: &'a Listing,
}

impl<'a> ListedLine<'a> {
    /// What it holds, if that needs no notation.
    pub fn plain(&self) -> Option<Plain<'a>> {
        match (self.listing, self.passage.options().format) {
            (Listing::Boards { .. }, format) => plain::line(self.text, format),
            (Listing::Objects, None | Some(Format::Json)) => {
                plain::object(self.text.trim_end_matches(','))
            }
            (Listing::Rows(header), None | Some(Format::Csv)) => plain::row(self.text, header),
            _ => None,
        }
    }

    pub fn record(&self) -> Record {
        self.listing.record(self.passage, self.start..self.start + self.text.len(), self.number)
    }

    pub fn file(&self) -> Place {
        Place { line: None, column: None, ..self.passage.place(0) }
    }
}

impl Chunk {
    pub(super) fn lines(passage: Passage, count: usize, listing: Listing) -> Self {
        Self(Content::Lines(passage, count, listing))
    }

    /// The number of its records, which is never zero.
    pub fn count(&self) -> usize {
        if let Content::Lines(_, count, _) = self.0 { count } else { 1 }
    }

    /// Whether its lines are no longer than a 4x5 board, so that their puzzles are small.
    pub(crate) fn is_brief(&self) -> bool {
        matches!(&self.0, Content::Lines(passage, count, _) if passage.text().len() <= 25 * count)
    }

    /// Its records, in order.
    pub fn into_records(self) -> impl Iterator<Item = Record> + Send {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let mut first = rest.take()?;
            rest = first.split_off(1);
            Some(match first.0 {
                Content::One(record) => record,
                Content::Lines(line, _, listing) => {
                    listing.record(&line, 0..line.text().len() - 1, line.first_line())
                }
            })
        })
    }

    /// Keeps so many records, but at least one, and returns any others.
    pub(crate) fn split_off(&mut self, kept: usize) -> Option<Self> {
        let Content::Lines(passage, count, listing) = &mut self.0 else { return None };
        let left = count.checked_sub(kept).filter(|&left| left > 0)?;
        let (text, first) = (passage.text(), passage.first_line());
        let at = text.split_inclusive('\n').take(kept).map(str::len).sum();
        let rest = passage.line(at..text.len(), first + kept);
        (*passage, *count) = (passage.line(0..at, first), kept);
        Some(Self::lines(rest, left, listing.clone()))
    }

    /// Shows each line in order, or else the one record.
    pub(crate) fn visit<'a>(&'a self, visit: &mut dyn FnMut(Result<ListedLine<'a>, &Record>)) {
        let (passage, listing) = match &self.0 {
            Content::One(record) => return visit(Err(record)),
            Content::Lines(passage, _, listing) => (passage, listing),
        };
        let mut start = 0;
        for (number, text) in (passage.first_line()..).zip(passage.text().split_terminator('\n')) {
            visit(Ok(ListedLine { text, number, start, passage, listing }));
            start += text.len() + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::{ReadOptions, chunks};

    #[test]
    fn plain_lines_stay_in_their_chunk_and_any_other_ends_it() {
        let object = r#"{"board": "AB."}"#;
        for (text, counts) in [
            ("4WVE1\nBNMVG\n".repeat(100) + "goal\n....\n", &[1, 199, 1][..]),
            (format!("{object}\n").repeat(9) + &object.repeat(2) + "\n", &[1, 8, 1, 1]),
            (format!("[\n{}{object}\n]\n", format!("{object},\n").repeat(9)), &[1, 9]),
            ("name,board\n".to_owned() + &"a,AB.\n".repeat(9) + ",\n\"b\nc\",AB.\n", &[1, 8, 1]),
        ] {
            let all = Vec::from_iter(chunks("f", text.as_bytes(), ReadOptions::new()));
            assert_eq!(Vec::from_iter(all.iter().map(|chunk| chunk.count())), counts);
            let last = all[1].clone().into_records().last().unwrap();
            assert!(last.parse().is_ok() && last.place().line > Some(8));
        }
    }
}

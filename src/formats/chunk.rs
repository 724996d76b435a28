//! Many records at once, so that the thread which cuts a long list need only count its lines.

use super::error::Place;
use super::options::Format;
use super::record::{Container, Record, RecordText};
use super::text::source::Passage;
use crate::puzzle::Code;

/// One record, or some lines of a list that are a record each.
#[derive(Clone, Debug)]
pub struct Chunk(Content);

#[derive(Clone, Debug)]
enum Content {
    One(Record),
    /// Each of the `count` lines has its line end.
    Lines {
        passage: Passage,
        count: usize,
        is_numbered: bool,
    },
}

impl From<Record> for Chunk {
    fn from(record: Record) -> Self {
        Self(Content::One(record))
    }
}

/// A line that can only be a layout code, and so needs no reader.
#[derive(Clone, Copy)]
pub struct ListedCode<'a> {
    pub code: Code,
    /// The puzzle's name.
    pub text: &'a str,
    pub line: usize,
    passage: &'a Passage,
    start: usize,
}

impl ListedCode<'_> {
    pub fn record(&self) -> Record {
        line(self.passage.line(self.start..self.start + self.text.len(), self.line), false)
    }

    pub fn file(&self) -> Place {
        Place { line: None, column: None, ..self.passage.place(0) }
    }
}

fn line(passage: Passage, is_numbered: bool) -> Record {
    Record::new(RecordText { passage, container: Container::Line, is_numbered, note: None })
}

fn sure_code(text: &str, format: Option<Format>) -> Option<Code> {
    // Nine digits may be numbered tiles, but those have at most one slip.
    let digits = || text.bytes().fold(0u64, |all, digit| all | 1 << (digit % 64)).count_ones();
    let may_be_tiles = || digits() >= 8 && text.bytes().all(|digit| digit.is_ascii_digit());
    match format {
        Some(Format::Code) => Code::from_common(text),
        Some(Format::ShortCode) => Code::from_short(text),
        None if text.len() == 5 && !text.bytes().all(|c| c.is_ascii_hexdigit()) => {
            Code::from_short(text)
        }
        None if text.len() > 5 && !may_be_tiles() => Code::from_common(text),
        _ => None,
    }
}

impl Chunk {
    pub(super) fn lines(passage: Passage, count: usize, is_numbered: bool) -> Self {
        Self(Content::Lines { passage, count, is_numbered })
    }

    /// The number of its records, which is never zero.
    pub fn count(&self) -> usize {
        if let Content::Lines { count, .. } = self.0 { count } else { 1 }
    }

    /// Whether its lines are about as short as layout codes, so that their puzzles are small.
    pub(crate) fn is_brief(&self) -> bool {
        matches!(&self.0, Content::Lines { passage, count, .. } if passage.text().len() <= 12 * count)
    }

    /// Its records, in order.
    pub fn into_records(self) -> impl Iterator<Item = Record> + Send {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let mut first = rest.take()?;
            rest = first.split_off(1);
            Some(match first.0 {
                Content::One(record) => record,
                Content::Lines { passage, is_numbered, .. } => line(
                    passage.line(0..passage.text().len() - 1, passage.first_line()),
                    is_numbered,
                ),
            })
        })
    }

    /// Keeps so many records, but at least one, and returns any others.
    pub(crate) fn split_off(&mut self, kept: usize) -> Option<Self> {
        let Content::Lines { passage, count, is_numbered } = &mut self.0 else { return None };
        let left = count.checked_sub(kept).filter(|&left| left > 0)?;
        let (text, first) = (passage.text(), passage.first_line());
        let at = text.split_inclusive('\n').take(kept).map(str::len).sum();
        let rest = passage.line(at..text.len(), first + kept);
        (*passage, *count) = (passage.line(0..at, first), kept);
        Some(Self::lines(rest, left, *is_numbered))
    }

    /// Shows each record in order, or its code if it is surely one.
    pub(crate) fn visit<'a>(&'a self, visit: &mut dyn FnMut(Result<ListedCode<'a>, &Record>)) {
        let (passage, is_numbered) = match &self.0 {
            Content::One(record) => return visit(Err(record)),
            Content::Lines { passage, is_numbered, .. } => (passage, *is_numbered),
        };
        let mut start = 0;
        for (number, text) in (passage.first_line()..).zip(passage.text().split_terminator('\n')) {
            match sure_code(text, passage.options().format) {
                Some(code) => visit(Ok(ListedCode { code, text, line: number, passage, start })),
                None => {
                    visit(Err(&line(passage.line(start..start + text.len(), number), is_numbered)))
                }
            }
            start += text.len() + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::{ReadOptions, chunks};

    #[test]
    fn short_codes_of_letters_stay_in_their_chunk_and_a_key_ends_it() {
        let text = "4WVE1\nBNMVG\n".repeat(100) + "goal\n....\n";
        let counts = chunks("codes", text.as_bytes(), ReadOptions::new()).map(|it| it.count());
        assert_eq!(Vec::from_iter(counts), [1, 199, 1]);
    }
}

//! Many records at once, so that the thread which cuts a long list need not read their puzzles.

use std::sync::Arc;

use super::error::Place;
use super::fields::csv::CsvHeader;
use super::fields::native::{LineKind, Sections};
use super::options::{Format, TileGoal};
use super::plain::{self, Plain};
use super::record::{Container, Record, RecordText};
use super::text::source::Passage;

/// One record, or some lines or paragraphs of a list that are a record each.
#[derive(Clone, Debug)]
pub struct Chunk(Content);

#[derive(Clone, Debug)]
enum Content {
    One(Record),
    /// Some records, each with the line ends after it, and their number.
    Many(Passage, usize, Listing),
}

/// What the records of a list are.
#[derive(Clone, Debug)]
pub enum Listing {
    Boards {
        is_numbered: bool,
    },
    Objects,
    Rows(Arc<CsvHeader>),
    /// Each has several lines, and a blank one after it.
    Paragraphs,
}

impl Listing {
    /// The first record of `text`, and the text from the next one on.
    fn first<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        if !matches!(self, Self::Paragraphs) {
            return text.split_once('\n');
        }
        let end = text.as_bytes().windows(2).position(|pair| pair == b"\n\n")?;
        Some((&text[..end], &text[end + 2..]))
    }

    /// The bytes and the number of the records that are sure to start `text`.
    pub fn measure(&self, text: &str) -> (usize, usize) {
        let (mut rest, mut count) = (text, 0);
        // Only a field or a plain paragraph after it shows that a grid has no goal below it.
        let mut waiting = None;
        while let Some((record, after)) = self.first(rest).filter(|it| self.is_one_record(it.0)) {
            if matches!(self, Self::Paragraphs) {
                if waiting.is_some_and(|(above, _)| may_be_goal(above, record)) {
                    break;
                }
                waiting = Some((record, rest));
            }
            (rest, count) = (after, count + 1);
        }
        waiting.take_if(|_| plain::FIELDS.iter().any(|field| rest.starts_with(field)));
        let (rest, count) = waiting.map_or((rest, count), |(_, from)| (from, count - 1));
        (text.len() - rest.len(), count)
    }

    /// Whether some text can be nothing but one whole record.
    fn is_one_record(&self, text: &str) -> bool {
        match self {
            Self::Boards { .. } => {
                let is_cell = |c: u8| c.is_ascii_alphanumeric() | b"./ @_".contains(&c);
                // A few letters alone may be a short code, or a key such as `goal`.
                text.bytes().fold(!text.starts_with([' ', '/']), |all, c| all & is_cell(c))
                    && (text.trim_end().len() > "target".len()
                        || LineKind::of(text) == LineKind::Text)
            }
            Self::Objects => is_one_object(text),
            Self::Rows(header) => {
                !has_any(text, b"\"") && !header.skips(text, text.split(header.separator))
            }
            Self::Paragraphs => plain::paragraph(text).is_some(),
        }
    }
}

/// No early exit, so that the loop is vectorised.
fn has_any(text: &str, marks: &[u8]) -> bool {
    text.bytes().fold(false, |has, c| has | marks.contains(&c))
}

/// Whether a line is one JSON object with no other inside it.
pub fn is_one_object(line: &str) -> bool {
    let inside = line.trim_end_matches(',').strip_prefix('{').and_then(|it| it.strip_suffix('}'));
    inside.is_some_and(|inside| !has_any(inside, b"{}"))
}

/// Whether a plain paragraph might be the goal of the one `above`. A goal has no fields, and draws
/// some of its board's pieces, but not all.
fn may_be_goal(above: &str, paragraph: &str) -> bool {
    let shapes = |text: &str| {
        let rows = text.rsplit('\n').take_while(|row| !row.contains(':'));
        let marks = rows.flat_map(|row| row.bytes().chain([b'\n'])).filter(|&mark| mark != b' ');
        let mut cells = [0u128; 26];
        for (at, mark) in (0..128).zip(marks) {
            let letter = cells.get_mut(usize::from(mark.to_ascii_uppercase().wrapping_sub(b'A')));
            letter.into_iter().for_each(|cells| *cells |= 1 << at);
        }
        cells.map(|cells| cells.unbounded_shr(cells.trailing_zeros()))
    };
    // A small letter may name a shape, and then stands for any number of pieces.
    let may_name_shapes = || paragraph.bytes().any(|c| c.is_ascii_lowercase());
    let fits = |(&shape, drawn): (&u128, u128)| {
        drawn == 0
            || drawn == shape
            || drawn.count_ones() <= shape.count_ones() && may_name_shapes()
    };
    !paragraph.contains(':') && {
        let (all, drawn) = (shapes(above), shapes(paragraph));
        all != drawn && all.iter().zip(drawn).all(fits)
    }
}

impl From<Record> for Chunk {
    fn from(record: Record) -> Self {
        Self(Content::One(record))
    }
}

/// One of the many records of a chunk.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    text: &'a str,
    /// The number of its first line.
    pub line: usize,
    start: usize,
    passage: &'a Passage,
    listing: &'a Listing,
}

impl<'a> Listed<'a> {
    fn all(passage: &'a Passage, listing: &'a Listing) -> impl Iterator<Item = Self> {
        let (mut rest, mut line) = (passage.text(), passage.first_line());
        std::iter::from_fn(move || {
            let (text, after) = listing.first(rest)?;
            let start = passage.text().len() - rest.len();
            let listed = Self { text, line, start, passage, listing };
            line += match listing {
                Listing::Paragraphs => text.bytes().filter(|&c| c == b'\n').count() + 2,
                _ => 1,
            };
            rest = after;
            Some(listed)
        })
    }

    /// What it holds, if that needs no notation.
    pub fn plain(&self) -> Option<Plain<'a>> {
        match (self.listing, self.passage.options().format) {
            (Listing::Boards { is_numbered: false }, format) => plain::line(self.text, format),
            (Listing::Objects, None | Some(Format::Json)) => {
                plain::object(self.text.trim_end_matches(','))
            }
            (Listing::Rows(header), None | Some(Format::Csv)) => plain::row(self.text, header),
            (Listing::Paragraphs, _) => plain::paragraph(self.text),
            _ => None,
        }
    }

    pub fn tile_goal(&self) -> Option<TileGoal> {
        self.passage.options().tile_goal
    }

    pub fn record(&self) -> Record {
        let (mut text, mut start) = (self.text, 0);
        let container = match self.listing {
            Listing::Boards { .. } => Container::Line,
            Listing::Objects => {
                text = text.trim_end_matches(',');
                Container::Json
            }
            Listing::Rows(header) => {
                let span = |cell: &str| {
                    let from = start;
                    start += cell.len() as u32 + 1;
                    (from, start - 1)
                };
                Container::Row(header.clone(), text.split(header.separator).map(span).collect())
            }
            Listing::Paragraphs => {
                let fields = text.split_inclusive('\n').take_while(|line| line.contains(':'));
                let (board, end) = (fields.map(str::len).sum(), text.len());
                Container::Text(Sections { start: 0, board: board..end, goal: end..end }.into())
            }
        };
        let passage = self.passage.line(self.start..self.start + text.len(), self.line);
        let is_numbered = matches!(self.listing, Listing::Boards { is_numbered: true });
        Record::new(RecordText { passage, container, is_numbered, note: None })
    }

    pub fn file(&self) -> Place {
        Place { line: None, column: None, ..self.passage.place(0) }
    }
}

impl Chunk {
    pub(super) fn many(passage: Passage, count: usize, listing: Listing) -> Self {
        Self(Content::Many(passage, count, listing))
    }

    /// The number of its records, which is never zero.
    pub fn count(&self) -> usize {
        if let Content::Many(_, count, _) = self.0 { count } else { 1 }
    }

    /// Whether its puzzles are small: plain paragraphs, or lines no longer than a 4x5 board.
    pub(crate) fn is_brief(&self) -> bool {
        let Content::Many(passage, count, listing) = &self.0 else { return false };
        matches!(listing, Listing::Paragraphs) || passage.text().len() <= 25 * count
    }

    /// Its records, in order.
    pub fn into_records(self) -> impl Iterator<Item = Record> + Send {
        let mut records = Vec::with_capacity(self.count());
        match self.0 {
            Content::One(record) => records.push(record),
            Content::Many(passage, _, listing) => {
                records.extend(Listed::all(&passage, &listing).map(|listed| listed.record()));
            }
        }
        records.into_iter()
    }

    /// Keeps so many records, but at least one, and returns any others.
    pub(crate) fn split_off(&mut self, kept: usize) -> Option<Self> {
        let Content::Many(passage, count, listing) = &mut self.0 else { return None };
        let left = count.checked_sub(kept).filter(|&left| left > 0)?;
        let Listed { start, line, .. } = Listed::all(passage, listing).nth(kept)?;
        let rest = passage.line(start..passage.text().len(), line);
        (*passage, *count) = (passage.line(0..start, passage.first_line()), kept);
        Some(Self::many(rest, left, listing.clone()))
    }

    /// Shows each of many records in order, or else the one.
    pub(crate) fn visit<'a>(&'a self, visit: &mut dyn FnMut(Result<Listed<'a>, &Record>)) {
        match &self.0 {
            Content::One(record) => visit(Err(record)),
            Content::Many(passage, _, listing) => {
                Listed::all(passage, listing).for_each(|listed| visit(Ok(listed)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::Content;
    use crate::formats::{Chunk, ReadOptions, Record, chunks, records};

    #[test]
    fn paragraphs_in_chunks_are_the_records_that_are_cut_one_by_one() {
        let random = &mut ChaCha8Rng::seed_from_u64(3);
        let tops = ["", "", "", "name: a\n", "version: 1\n", "par: 3\nrules: axis\n", "Title\n"];
        let rows = ["AAB.", "AAB.", "AA..", "....", "C#DD", "GOAL", "####", "-AA-", "e.12", "AA."];
        let others = [
            "aab0", "aa00", "aba_", "a___", "____", "a a b .", "a . . .", "c0ffee0", "a0bbbc0",
            "AA@@", "No00", "#baa_", "ccaad",
        ];
        let ends = ["\n", "\n", "\n", "\n", "\n", "\n\n", "goal:\n", "target:\n", "\ngoal:\n", ""];
        let mut text = String::from("AAB\nAA.\n\n");
        for _ in 0..20_000 {
            text += tops.choose(random).unwrap();
            let usual = if random.random_ratio(1, 5) { rows.len() } else { 5 };
            let rows = match random.random_range(0..3 * others.len()) {
                at if at < others.len() => &others[at.saturating_sub(1)..=at],
                _ => &rows[..usual],
            };
            for _ in 0..random.random_range(2..4) {
                text += &format!("{}\n", rows.choose(random).unwrap());
            }
            text += ends.choose(random).unwrap();
        }
        let (input, options) = (text.as_bytes(), ReadOptions::new());
        let read = |record: Record| format!("{} {:?}", record.place(), record.parse());
        let mut one_by_one = records("f", input, options).map(read);
        let listed = chunks("f", input, options).flat_map(Chunk::into_records);
        listed.for_each(|it| assert_eq!(Some(read(it)), one_by_one.next()));
        assert_eq!(one_by_one.next(), None);
        assert!(chunks("f", input, options).filter(|chunk| chunk.count() > 1).count() > 100);
    }

    #[test]
    fn a_paragraph_that_a_read_cuts_in_two_is_listed_all_the_same() {
        let text = "name: a\nAAB\nAA.\n\n".repeat(20_000);
        let all = chunks("f", text.as_bytes(), ReadOptions::new());
        assert_eq!(all.filter(|chunk| matches!(chunk.0, Content::One(_))).count(), 2);
    }

    #[test]
    fn plain_records_stay_in_their_chunk_and_any_other_ends_it() {
        let object = r#"{"board": "AB."}"#;
        for (text, counts) in [
            ("4WVE1\nBNMVG\n".repeat(100) + "goal\n....\n", &[1, 199, 1][..]),
            (format!("{object}\n").repeat(9) + &object.repeat(2) + "\n", &[1, 8, 1, 1]),
            (format!("[\n{}{object}\n]\n", format!("{object},\n").repeat(9)), &[1, 9]),
            ("name: a\nAAB\nAA.\n\n".repeat(9) + ".AA\n.AA\n\nAA.\nAA.\n", &[1, 7, 1, 1]),
            ("name,board\n".to_owned() + &"a,AB.\n".repeat(9) + ",\n\"b\nc\",AB.\n", &[1, 8, 1]),
        ] {
            let all = Vec::from_iter(chunks("f", text.as_bytes(), ReadOptions::new()));
            assert_eq!(Vec::from_iter(all.iter().map(|chunk| chunk.count())), counts);
            let last = all[1].clone().into_records().last().unwrap();
            assert!(last.parse().is_ok() && last.place().line > Some(8));
        }
    }
}

//! Cuts an input into records.
//!
//! Text comes in paragraphs. One is a puzzle, a title, the goal of the one before, or a list with
//! a puzzle on each line. A table's header or the start of JSON hands the rest of the input over.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::entry::Key;
use super::error::InputError;
use super::items::{Item, Items, Line, Role};
use super::json_cut::JsonCutter;
use super::paragraph::{Paragraph, Sequel};
use super::record::{Body, Record};
use super::source::{MAX_BYTES, Source};
use super::table::Header;
use super::title::{self, Lone};
use super::{Format, codes, detect, line};
use crate::puzzle::MAX_CELLS;

pub const NO_PUZZLE: &str =
    "there is no puzzle here; draw one as rows of letters, with `.` for an empty cell";

/// More lines than the highest board, its goal and its fields have.
const MAX_LINES: usize = 2 * MAX_CELLS + 64;

enum Mode {
    Text,
    /// Text in which each line, up to a blank one, is a puzzle.
    List,
    /// Text whose present paragraph has been refused.
    Skip,
    Json(JsonCutter),
    Table(Arc<Header>),
}

/// A paragraph, or something that takes no further cutting.
enum Part {
    Paragraph(Paragraph),
    Record(Record),
}

pub struct Cutter<R> {
    items: Items<R>,
    file: Arc<str>,
    format: Option<Format>,
    mode: Mode,
    /// What has been cut and not yet handed out.
    parts: VecDeque<Part>,
    is_first: bool,
}

impl<R: Read> Iterator for Cutter<R> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let record = match self.part() {
            Some(Part::Paragraph(paragraph)) => Some(self.with_its_goal(paragraph)),
            Some(Part::Record(record)) => Some(record),
            None if self.is_first => Some(Record::failed(self.items.source.error(NO_PUZZLE))),
            None => None,
        };
        self.is_first = false;
        record
    }
}

impl<R: Read> Cutter<R> {
    pub fn new(source: Source<R>, format: Option<Format>) -> Self {
        let mode = if format == Some(Format::Json) {
            Mode::Json(JsonCutter::default())
        } else {
            Mode::Text
        };
        let file = source.file.clone();
        Self {
            items: Items::new(source),
            file,
            format,
            mode,
            parts: VecDeque::new(),
            is_first: true,
        }
    }

    fn record(&self, paragraph: &Paragraph) -> Record {
        paragraph.record(&self.file, self.format)
    }

    /// Joins a grid with the next, if that is its goal.
    fn with_its_goal(&mut self, first: Paragraph) -> Record {
        let may_pair = matches!(self.mode, Mode::Text)
            && !first.has_goal()
            && !first.has(Key::Version)
            && self.format != Some(Format::Native);
        let Some((second, sequel)) = may_pair.then(|| self.sequel_of(&first)).flatten() else {
            return self.record(&first);
        };
        let mut is_unclear = sequel == Sequel::Unclear;
        // Three or more layouts of one set of pieces may be pairs, or a collection.
        while sequel == Sequel::WholeTarget
            && self.format.is_none()
            && self.sequel_of(&first).is_some()
        {
            is_unclear = true;
        }
        if !is_unclear {
            return self.record(&first.with_goal(&second));
        }
        let cause = match sequel {
            Sequel::WholeTarget => format!(
                "this reads both as the target of the grid above ({}) and as a puzzle of its own \
                 (put a `name:` line above each grid); choose one",
                Format::TorontoArrows
            ),
            _ => detect::ambiguous([
                ("the goal of the grid above", Format::Letters),
                ("a puzzle of its own", Format::Native),
            ]),
        };
        Record::failed(self.record(&second).refuse(cause))
    }

    /// Takes the next paragraph, unless it is a puzzle of its own.
    fn sequel_of(&mut self, first: &Paragraph) -> Option<(Paragraph, Sequel)> {
        // A field starts a puzzle, and the one before need not wait for the rest of it.
        if self.parts.is_empty() && self.items.peek_line()?.role != Role::Text {
            return None;
        }
        let part = self.part()?;
        let sequel = match &part {
            Part::Paragraph(next) => first.sequel(next, &self.file, self.format),
            Part::Record(_) => Sequel::OwnPuzzle,
        };
        match part {
            Part::Paragraph(next) if sequel != Sequel::OwnPuzzle => return Some((next, sequel)),
            part => self.parts.push_front(part),
        }
        None
    }

    fn part(&mut self) -> Option<Part> {
        while self.parts.is_empty() {
            let record = match &mut self.mode {
                Mode::Json(cutter) => cutter.next(&mut self.items.source, self.format)?,
                Mode::Table(header) => match header.next_row(&mut self.items)? {
                    Ok(row) => {
                        Record::new(self.file.clone(), row, Body::Row(header.clone()), self.format)
                    }
                    Err(error) => Record::failed(error),
                },
                Mode::Text => {
                    self.items.peek()?;
                    self.gather();
                    continue;
                }
                Mode::List | Mode::Skip => match (self.items.next()?, &self.mode) {
                    (Item::Line(_), Mode::Skip) => continue,

                    (Item::Line(line), _) if line.role == Role::Text => {
                        self.record(&Paragraph { lines: vec![line], ..Paragraph::default() })
                    }
                    (Item::Failure(error), _) => Record::failed(error),
                    (item, _) => {
                        self.items.put_back([item]);
                        self.mode = Mode::Text;
                        continue;
                    }
                },
            };
            return Some(Part::Record(record));
        }
        self.parts.pop_front()
    }

    /// Reads one paragraph, with any titles and fields above it, into `parts`.
    fn gather(&mut self) {
        let mut paragraph = Paragraph::default();
        loop {
            let line = match self.items.next() {
                Some(Item::Line(line)) => line,
                Some(Item::Blank) if self.goes_on(&mut paragraph) => continue,
                Some(Item::Blank) => break,
                Some(Item::Json) if !paragraph.draws() || paragraph.as_lone() != Lone::Puzzle => {
                    self.mode = Mode::Json(JsonCutter::default());
                    return;
                }
                Some(Item::Json) => break,
                Some(Item::Failure(error)) => return self.fail(paragraph, error),
                None if paragraph.as_lone() == Lone::Title => return,
                None => break,
            };
            if line.role == Role::Text && !paragraph.has(Key::Version) {
                if let Some(header) = Header::of(&line.passage, &self.file) {
                    return self.start_table(header);
                }
                let is_code = matches!(self.format, Some(Format::Code | Format::ShortCode));
                if is_code || self.ends_in_whole_board(&paragraph) {
                    paragraph.lines.push(line);
                    return self.list(paragraph);
                }
            }

            paragraph.lines.push(line);
            if let Some(start) = next_puzzle(&paragraph.lines) {
                self.items.put_back(paragraph.lines.drain(start..).map(Item::Line));
                break;
            }
            let bytes: usize = paragraph.lines.iter().map(|line| line.text().len()).sum();
            if bytes > MAX_BYTES || paragraph.lines.len() > MAX_LINES {
                self.mode = Mode::Skip;
                break;
            }
            // No grid has this many cells, so a list of codes need not wait for its end.
            if paragraph.lines.len() == MAX_CELLS / 4
                && self.lists_codes(&paragraph).unwrap_or(false)
            {
                return self.list(paragraph);
            }
        }
        self.finish(paragraph);
    }

    /// Whether the puzzle goes on past a blank line.
    fn goes_on(&mut self, paragraph: &mut Paragraph) -> bool {
        if !paragraph.draws() || paragraph.lines.last().is_some_and(Line::opens_section) {
            return true;
        }
        if paragraph.has_goal() {
            return false;
        }
        let lone = paragraph.as_lone();
        let resumes = |next: &Line| next.starts_goal() || paragraph.is_resumed_by(next);
        if lone != Lone::Title && self.items.peek_line().is_some_and(resumes) {
            return true;
        }
        let is_title = lone == Lone::Title || (lone == Lone::Either && self.grid_follows());
        if is_title {
            paragraph.make_title(paragraph.rows().count());
        }
        is_title
    }

    /// Whether what comes next is more than a lone row or a code.
    fn grid_follows(&mut self) -> bool {
        match self.items.peek() {
            Some(Item::Line(line))
                if line.role != Role::Text || line::is_whole_board(line.text()) =>
            {
                return true;
            }
            Some(Item::Line(line)) if !codes::is_plain(line::bare(line.text())) => {}
            next => return matches!(next, Some(Item::Json)),
        }
        let two: Vec<_> = self.items.by_ref().take(2).collect();
        let is_grid = matches!(two.get(1), Some(Item::Line(_)));
        self.items.put_back(two);
        is_grid
    }

    /// The rows before an unreadable line are whole in a list, but only part of a grid.
    fn fail(&mut self, paragraph: Paragraph, error: InputError) {
        let is_code = |row| codes::is_plain(line::bare(row));
        if self.ends_in_whole_board(&paragraph)
            || (paragraph.draws() && paragraph.rows().all(is_code) && !paragraph.has_goal())
        {
            self.list(paragraph);
        } else if paragraph.draws() {
            self.mode = Mode::Skip;
        }
        self.parts.push_back(Part::Record(Record::failed(error)));
    }

    fn finish(&mut self, mut paragraph: Paragraph) {
        if paragraph.lines.is_empty() {
            return;
        }
        paragraph.shed_titles(self.format);
        let has_boards = paragraph.rows().count() > 1 && self.ends_in_whole_board(&paragraph);
        let part = match self.lists_codes(&paragraph) {
            _ if self.format == Some(Format::Csv) => {
                let cause = "a table starts with a header that has a `board` column";
                Part::Record(Record::failed(self.record(&paragraph).refuse(cause)))
            }
            Ok(has_codes) if has_codes || has_boards => {
                self.list(paragraph);
                self.mode = Mode::Text;
                return;
            }
            Ok(_) => Part::Paragraph(paragraph),
            Err(ambiguity) => Part::Record(Record::failed(ambiguity)),
        };
        self.parts.push_back(part);
    }

    /// Whether the last row is a whole board, so that any row beside it is another puzzle.
    fn ends_in_whole_board(&self, paragraph: &Paragraph) -> bool {
        let is_whole = |line: &Line| {
            let may_fold = self.format != Some(Format::Native) || line.text().contains('/');
            line.role == Role::Text && may_fold && line::is_whole_board(line.text())
        };
        paragraph.lines.last().is_some_and(is_whole)
            && !paragraph.has_goal()
            && !paragraph.has(Key::Version)
    }

    fn lists_codes(&self, paragraph: &Paragraph) -> Result<bool, InputError> {
        let is_open = self.format.is_none() && !paragraph.has(Key::Version);
        if is_open { paragraph.lists_codes(&self.file) } else { Ok(false) }
    }

    /// Makes a record of each row, and of each line that follows.
    fn list(&mut self, paragraph: Paragraph) {
        let mut item = Paragraph { title: paragraph.title, ..Paragraph::default() };
        let mut is_heading = true;
        for line in paragraph.lines {
            let is_row = line.role == Role::Text;
            let is_title = is_row && is_heading && is_list_title(line.text());
            let is_code = codes::name(line.text()).is_some();
            item.lines.push(line);
            if is_title {
                item.make_title(1);
            } else if is_row {
                is_heading = false;
                // A code is its own name, and a title above it is the list's.
                item.title.take_if(|_| is_code);
                self.parts.push_back(Part::Record(self.record(&std::mem::take(&mut item))));
            }
        }
        // Fields below the last row belong to whatever follows.
        self.items.put_back(item.lines.into_iter().map(Item::Line));
        self.mode = if is_heading { Mode::Text } else { Mode::List };
    }

    fn start_table(&mut self, header: Result<Header, InputError>) {
        match header {
            Ok(header) => self.mode = Mode::Table(header.into()),
            Err(error) => {
                self.parts.push_back(Part::Record(Record::failed(error)));
                self.mode = Mode::Skip;
            }
        }
    }
}

fn is_list_title(line: &str) -> bool {
    let is_column_name = ["code", "codes", "layout", "puzzle"]
        .iter()
        .any(|name| line::bare(line).eq_ignore_ascii_case(name));
    is_column_name || title::lone(line) == Lone::Title
}

/// Where a second puzzle starts with no blank line before it, if the last line shows that.
fn next_puzzle(lines: &[Line]) -> Option<usize> {
    let (last, earlier) = lines.split_last()?;
    let is_heading = |line: &Line| !line.draws() && !line.starts_goal();
    let fields = earlier.iter().rev().take_while(|line| is_heading(line)).count();
    let (before, between) = earlier.split_at(earlier.len() - fields);
    let starts_board =
        last.key() == Some(Key::Board) && before.iter().any(|line| line.key() == Some(Key::Board));
    let resumes_rows = last.role == Role::Text
        && between.iter().any(|line| {
            matches!(line.key(), Some(Key::Name | Key::Par | Key::Rules | Key::Version))
        });
    let opening =
        between.iter().position(|line| matches!(line.key(), Some(Key::Name | Key::Version)));
    (!before.is_empty() && (starts_board || resumes_rows))
        .then(|| before.len() + opening.unwrap_or(0))
}

//! Cuts an input into records.
//!
//! Text comes in paragraphs. One is a puzzle, a title, the goal of the one before, or a list with
//! a puzzle on each line. A table's header or the start of JSON hands the rest of the input over.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::entry::Key;
use super::error::{InputError, Passage};
use super::json_cut::{self, JsonCutter};
use super::native::Kind;
use super::paragraph::{Line, Paragraph, Role, Sequel};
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

/// The next thing in a text, remarks aside.
enum Item {
    Line(Line),
    Blank,
    /// JSON starts here. None of it has been taken.
    Json,
    Failure(InputError),
}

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
    source: Source<R>,
    format: Option<Format>,
    mode: Mode,
    /// What was looked at and put back.
    items: VecDeque<Item>,
    parts: VecDeque<Part>,
    is_first: bool,
}

impl<R: Read> Iterator for Cutter<R> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let record = match self.part() {
            Some(Part::Paragraph(paragraph)) => Some(self.with_its_goal(paragraph)),
            Some(Part::Record(record)) => Some(record),
            None if self.is_first => Some(Record::failed(self.source.error(NO_PUZZLE))),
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
        Self {
            source,
            format,
            mode,
            items: VecDeque::new(),
            parts: VecDeque::new(),
            is_first: true,
        }
    }

    fn record(&self, paragraph: &Paragraph) -> Record {
        paragraph.record(&self.source.file, self.format)
    }

    /// Joins a grid with the next, if that is its goal.
    fn with_its_goal(&mut self, first: Paragraph) -> Record {
        let may_pair =
            !first.has_goal() && !first.has(Key::Version) && self.format != Some(Format::Native);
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
        if self.parts.is_empty()
            && !matches!(self.peek(), Some(Item::Line(line)) if line.role == Role::Text)
        {
            return None;
        }
        let part = self.part()?;
        let sequel = match &part {
            Part::Paragraph(next) => first.sequel(next, &self.source.file, self.format),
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
                Mode::Json(cutter) => cutter.next(&mut self.source, self.format)?,
                Mode::Table(header) => {
                    let header = header.clone();
                    self.table_row(header)?
                }
                Mode::Text => {
                    self.peek()?;
                    self.gather();
                    continue;
                }
                Mode::List | Mode::Skip => match (self.item()?, &self.mode) {
                    (Item::Line(_), Mode::Skip) => continue,
                    (Item::Line(line), _) if line.text().trim_start().starts_with("# ") => continue,
                    (Item::Line(line), _) if line.role == Role::Text => {
                        self.record(&Paragraph { lines: vec![line], ..Paragraph::default() })
                    }
                    (Item::Failure(error), _) => Record::failed(error),
                    (item, _) => {
                        self.items.push_front(item);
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
        let mut bytes = 0;
        while let Some(item) = self.item() {
            let line = match item {
                Item::Line(line) => line,
                Item::Blank if self.goes_on(&mut paragraph) => continue,
                Item::Blank => break,
                Item::Json
                    if paragraph.rows().all(|row| title::lone(row) != Lone::Puzzle)
                        && paragraph.rows().count() < 2 =>
                {
                    self.mode = Mode::Json(JsonCutter::default());
                    return;
                }
                Item::Json => {
                    self.items.push_front(item);
                    break;
                }
                Item::Failure(error) => {
                    // The rows so far are not the whole of a grid, but they are whole in a list.
                    if self.is_list(&paragraph) {
                        self.list(paragraph);
                    } else if paragraph.draws() {
                        self.mode = Mode::Skip;
                    }
                    return self.parts.push_back(Part::Record(Record::failed(error)));
                }
            };
            if line.role == Role::Text && !paragraph.has(Key::Version) {
                if let Some(header) = Header::of(&line.passage, &self.source.file) {
                    return self.start_table(header);
                }
                if self.is_list(&paragraph)
                    || matches!(self.format, Some(Format::Code | Format::ShortCode))
                {
                    paragraph.lines.push(line);
                    return self.list(paragraph);
                }
            }
            bytes += line.text().len();
            paragraph.lines.push(line);
            if let Some(start) = next_puzzle(&paragraph.lines) {
                paragraph
                    .lines
                    .drain(start..)
                    .rev()
                    .for_each(|line| self.items.push_front(Item::Line(line)));
                break;
            }
            if bytes > MAX_BYTES || paragraph.lines.len() > MAX_LINES {
                self.mode = Mode::Skip;
                break;
            }
            // No grid has this many cells, so a list of codes need not wait for its end.
            if paragraph.lines.len() == MAX_CELLS / 4 && self.lists_codes(&paragraph) {
                return self.list(paragraph);
            }
        }
        self.finish(paragraph);
    }

    /// Whether the puzzle goes on past a blank line.
    fn goes_on(&mut self, paragraph: &mut Paragraph) -> bool {
        self.take_lone_title(paragraph);
        let awaits_rows = matches!(
            paragraph.lines.last(),
            Some(Line { role: Role::Field { opens: true, .. }, .. })
        );
        if awaits_rows || !paragraph.draws() {
            return true;
        }
        !paragraph.has_goal() && matches!(self.peek(), Some(Item::Line(line)) if line.starts_goal())
    }

    /// Takes out rows that turn out to be a title with no grid right under it.
    fn take_lone_title(&mut self, paragraph: &mut Paragraph) {
        let rows: Vec<_> = paragraph.rows().collect();
        let is_remark = |row: &&str| {
            title::is_underline(row) || title::is_prose(row) && !line::is_whole_board(row)
        };
        let is_title = match rows[..] {
            _ if paragraph.lines.len() > rows.len() => {
                rows.iter().all(is_remark) && !paragraph.has_goal() && !paragraph.has(Key::Version)
            }
            [] => false,
            [row] => match title::lone(row) {
                Lone::Either => self.grid_follows(),
                lone => lone == Lone::Title,
            },
            [first, ..] => {
                (is_remark(&first) || title::lone(first) == Lone::Title)
                    && rows[1..].iter().all(is_remark)
                    && !rows.iter().all(|row| title::is_underline(row))
            }
        };
        if is_title {
            paragraph.make_title(rows.len());
        }
    }

    /// Whether what comes next is more than a lone row or a code.
    fn grid_follows(&mut self) -> bool {
        match self.peek() {
            Some(Item::Line(line)) if line.role != Role::Text => return !line.starts_goal(),
            Some(Item::Line(line)) if line::is_whole_board(line.text()) => return true,
            Some(Item::Line(line)) if !codes::is_plain(line::bare(line.text())) => {}
            next => return matches!(next, Some(Item::Json)),
        }
        let (first, second) = (self.item(), self.item());
        let is_grid = matches!(second, Some(Item::Line(_)));
        second.into_iter().chain(first).for_each(|item| self.items.push_front(item));
        is_grid
    }

    fn finish(&mut self, mut paragraph: Paragraph) {
        if self.items.is_empty()
            && matches!(self.mode, Mode::Text)
            && !paragraph.has_goal()
            && paragraph.rows().any(|row| title::lone(row) == Lone::Title)
        {
            self.take_lone_title(&mut paragraph);
        }
        if paragraph.lines.is_empty() {
            return;
        }
        paragraph.shed_titles(self.format);
        let part = if self.format == Some(Format::Csv) {
            let cause = "a table starts with a header that has a `board` column";
            Part::Record(Record::failed(self.record(&paragraph).refuse(cause)))
        } else {
            let lists = match self.format {
                None if !paragraph.has(Key::Version) => paragraph.lists_codes(&self.source.file),
                _ => Ok(false),
            };
            match lists {
                Ok(codes) if codes || paragraph.rows().count() > 1 && self.is_list(&paragraph) => {
                    self.list(paragraph);
                    self.mode = Mode::Text;
                    return;
                }
                Ok(_) => Part::Paragraph(paragraph),
                Err(refusal) => Part::Record(refusal),
            }
        };
        self.parts.push_back(part);
    }

    /// Whether the last row is a whole board, so that any row beside it is another puzzle.
    fn is_list(&self, paragraph: &Paragraph) -> bool {
        let last = paragraph.lines.last().filter(|line| line.role == Role::Text);
        last.is_some_and(|line| {
            line::is_whole_board(line.text())
                && (self.format != Some(Format::Native) || line.text().contains('/'))
        }) && !paragraph.has_goal()
            && !paragraph.has(Key::Version)
    }

    fn lists_codes(&self, paragraph: &Paragraph) -> bool {
        self.format.is_none() && matches!(paragraph.lists_codes(&self.source.file), Ok(true))
    }

    /// Makes a record of each row, and of each line that follows.
    fn list(&mut self, paragraph: Paragraph) {
        let mut item = Paragraph { title: paragraph.title, ..Paragraph::default() };
        let mut is_heading = true;
        for line in paragraph.lines {
            let is_row = line.role == Role::Text;
            let is_title = is_row
                && (line.text().trim_start().starts_with("# ")
                    || is_heading && is_list_title(line.text()));
            item.lines.push(line);
            if is_title {
                item.make_title(1);
            } else if is_row {
                is_heading = false;
                // A code is its own name, and a title above it is the list's.
                item.title.take_if(|_| {
                    item.lines.last().is_some_and(|line| codes::name(line.text()).is_some())
                });
                self.parts.push_back(Part::Record(self.record(&std::mem::take(&mut item))));
            }
        }
        // Fields below the last row belong to whatever follows.
        item.lines.into_iter().rev().for_each(|line| self.items.push_front(Item::Line(line)));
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

    fn table_row(&mut self, header: Arc<Header>) -> Option<Record> {
        let mut row = loop {
            match self.raw_line()? {
                Ok(line) if header.skips(&line.text) => {}
                Ok(line) => break line,
                Err(error) => return Some(Record::failed(error)),
            }
        };
        // A quoted cell may hold line ends. If it never closes, only its first line is lost.
        let (first_length, mut more) = (row.text.len(), Vec::new());
        let mut is_open = header.ends_in_quotes(&row.text);
        while is_open && row.text.len() <= MAX_BYTES && more.len() < MAX_LINES {
            let Some(next) = self.raw_line() else { break };
            if let Ok(line) = &next {
                row.text.extend(["\n", &line.text]);
                is_open = !line.text.contains('"') || header.ends_in_quotes(&row.text);
            }
            more.push(next);
        }
        if !more.is_empty() && (!header.splits(&row.text) || more.iter().any(Result::is_err)) {
            row.text.truncate(first_length);
            for line in more.into_iter().rev() {
                let item = line.map(|passage| Item::Line(Line { role: Role::Text, passage }));
                self.items.push_front(item.unwrap_or_else(Item::Failure));
            }
        }
        Some(Record::new(self.source.file.clone(), row, Body::Row(header), self.format))
    }

    fn raw_line(&mut self) -> Option<Result<Passage, InputError>> {
        loop {
            match self.items.pop_front() {
                Some(Item::Line(line)) => return Some(Ok(line.passage)),
                Some(Item::Failure(error)) => return Some(Err(error)),
                Some(Item::Blank | Item::Json) => {}
                None => return self.source.line(MAX_BYTES),
            }
        }
    }

    fn item(&mut self) -> Option<Item> {
        while self.items.is_empty() {
            if json_cut::starts_here(&mut self.source) {
                return Some(Item::Json);
            }
            let passage = match self.source.line(MAX_BYTES)? {
                Ok(passage) => passage,
                Err(error) => return Some(Item::Failure(error)),
            };
            let kind = Kind::of(&passage.text);
            if kind == Kind::Blank {
                return Some(Item::Blank);
            }
            // A header may start with the semicolon that also starts a comment.
            let is_header = || {
                passage.text.starts_with(';')
                    && !passage.text.starts_with("; ")
                    && Header::of(&passage, &self.source.file).is_some()
            };
            if let Some(role) = Line::role(kind).or_else(|| is_header().then_some(Role::Text)) {
                return Some(Item::Line(Line { role, passage }));
            }
        }
        self.items.pop_front()
    }

    /// Skips blank lines, and shows what is next.
    fn peek(&mut self) -> Option<&Item> {
        let item = std::iter::from_fn(|| self.item()).find(|item| !matches!(item, Item::Blank))?;
        self.items.push_front(item);
        self.items.front()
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

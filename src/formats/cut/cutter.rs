//! Cuts an input into records.
//!
//! Text comes in paragraphs. One is a puzzle, a title, the goal of the one before, or a list with
//! a puzzle on each line. A table's header or the start of JSON hands the rest of the input over.

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use super::items::{Role, TextItem, TextItems, TextLine};
use super::json::JsonCutter;
use super::paragraph::{Paragraph, Sequel};
use super::table;
use crate::formats::containers::table::TableHeader;
use crate::formats::error::InputError;
use crate::formats::families::{codes, is_whole_board};
use crate::formats::fields::FieldKey;
use crate::formats::input::source::{MAX_BYTES, TextSource};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::record::{Container, Record};
use crate::formats::title::{self, LoneLine};
use crate::formats::words::bare;
use crate::puzzle::MAX_CELLS;

pub const NO_PUZZLE: &str =
    "there is no puzzle here; draw one as rows of letters, with `.` for an empty cell";

/// More lines than the highest board, its goal and its fields have.
const MAX_LINES: usize = 2 * MAX_CELLS + 64;

enum CutMode {
    Text,
    /// Text in which each line, up to a blank one, is a puzzle.
    List,
    /// Text whose present paragraph has been refused.
    Skip,
    Json(JsonCutter),
    Table(Arc<TableHeader>),
}

/// A paragraph, or something that takes no further cutting.
enum Pending {
    Paragraph(Paragraph),
    Record(Record),
}

pub struct Cutter<R> {
    items: TextItems<R>,
    file: Arc<str>,
    options: ReadOptions,
    mode: CutMode,
    /// What has been cut and not yet handed out.
    pending: VecDeque<Pending>,
    is_first: bool,
}

impl<R: Read> Iterator for Cutter<R> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let record = match self.next_pending() {
            Some(Pending::Paragraph(paragraph)) => Some(self.with_its_goal(paragraph)),
            Some(Pending::Record(record)) => Some(record),
            None if self.is_first => Some(Record::failed(self.items.source.error(NO_PUZZLE))),
            None => None,
        };
        self.is_first = false;
        record
    }
}

impl<R: Read> Cutter<R> {
    pub fn new(source: TextSource<R>, options: ReadOptions) -> Self {
        let mode = if options.format == Some(Format::Json) {
            CutMode::Json(JsonCutter::default())
        } else {
            CutMode::Text
        };
        let file = source.file.clone();
        Self {
            items: TextItems::new(source),
            file,
            options,
            mode,
            pending: VecDeque::new(),
            is_first: true,
        }
    }

    fn record(&self, paragraph: &Paragraph) -> Record {
        paragraph.record(&self.file, self.options)
    }

    /// Joins a grid with the next, if that is its goal.
    fn with_its_goal(&mut self, first: Paragraph) -> Record {
        let may_pair = matches!(self.mode, CutMode::Text)
            && !first.has_goal()
            && !first.has(FieldKey::Version)
            && self.options.format != Some(Format::Native);
        let Some((second, sequel)) = may_pair.then(|| self.sequel_of(&first)).flatten() else {
            return self.record(&first);
        };
        let mut is_unclear = sequel == Sequel::Unclear;
        // Three or more layouts of one set of pieces may be pairs, or a collection.
        while sequel == Sequel::WholeTarget
            && self.options.format.is_none()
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
                self.options.ask_for(Format::TorontoArrows)
            ),
            _ => self.options.ambiguous([
                ("the goal of the grid above", Format::Letters),
                ("a puzzle of its own", Format::Native),
            ]),
        };
        Record::failed(self.record(&second).refuse(cause))
    }

    /// Takes the next paragraph, unless it is a puzzle of its own.
    fn sequel_of(&mut self, first: &Paragraph) -> Option<(Paragraph, Sequel)> {
        // A field starts a new puzzle, so this one can be handed out without reading further.
        if self.pending.is_empty() && self.items.peek_line()?.role != Role::Text {
            return None;
        }
        let part = self.next_pending()?;
        let sequel = match &part {
            Pending::Paragraph(next) => first.sequel(next, &self.file, self.options),
            Pending::Record(_) => Sequel::OwnPuzzle,
        };
        match part {
            Pending::Paragraph(next) if sequel != Sequel::OwnPuzzle => return Some((next, sequel)),
            part => self.pending.push_front(part),
        }
        None
    }

    fn next_pending(&mut self) -> Option<Pending> {
        while self.pending.is_empty() {
            let record = match &mut self.mode {
                CutMode::Json(cutter) => cutter.next(&mut self.items.source, self.options)?,
                CutMode::Table(header) => match table::next_row(header, &mut self.items)? {
                    Ok(row) => Record::new(
                        self.file.clone(),
                        row,
                        Container::Row(header.clone()),
                        self.options,
                    ),
                    Err(error) => Record::failed(error),
                },
                CutMode::Text => {
                    self.items.peek()?;
                    self.gather();
                    continue;
                }
                CutMode::List | CutMode::Skip => match (self.items.next()?, &self.mode) {
                    (TextItem::Line(_), CutMode::Skip) => continue,
                    (TextItem::Line(line), _) if line.role == Role::Text => {
                        self.record(&Paragraph { lines: vec![line], ..Paragraph::default() })
                    }
                    (TextItem::Failure(error), _) => Record::failed(error),
                    (item, _) => {
                        self.items.put_back([item]);
                        self.mode = CutMode::Text;
                        continue;
                    }
                },
            };
            return Some(Pending::Record(record));
        }
        self.pending.pop_front()
    }

    /// Reads one paragraph, with any titles and fields above it, into `pending`.
    fn gather(&mut self) {
        let mut paragraph = Paragraph::default();
        loop {
            let line = match self.items.next() {
                Some(TextItem::Line(line)) => line,
                Some(TextItem::Blank) if self.goes_on(&mut paragraph) => continue,
                Some(TextItem::Blank) => break,
                Some(TextItem::Json)
                    if !paragraph.draws() || paragraph.as_lone() != LoneLine::Puzzle =>
                {
                    self.mode = CutMode::Json(JsonCutter::default());
                    return;
                }
                Some(TextItem::Json) => break,
                Some(TextItem::Failure(error)) => return self.fail(paragraph, error),
                None if paragraph.as_lone() == LoneLine::Title => return,
                None => break,
            };
            if line.role == Role::Text && !paragraph.has(FieldKey::Version) {
                if let Some(header) = TableHeader::of(&line.passage, &self.file) {
                    return self.start_table(header);
                }
                let is_code = matches!(self.options.format, Some(Format::Code | Format::ShortCode));
                if is_code || self.ends_in_whole_board(&paragraph) {
                    paragraph.lines.push(line);
                    return self.list(paragraph);
                }
            }

            paragraph.lines.push(line);
            if let Some(start) = next_puzzle(&paragraph.lines) {
                self.items.put_back(paragraph.lines.drain(start..).map(TextItem::Line));
                break;
            }
            let bytes: usize = paragraph.lines.iter().map(|line| line.text().len()).sum();
            if bytes > MAX_BYTES || paragraph.lines.len() > MAX_LINES {
                self.mode = CutMode::Skip;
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
        if !paragraph.draws() || paragraph.lines.last().is_some_and(TextLine::opens_section) {
            return true;
        }
        if paragraph.has_goal() {
            return false;
        }
        let lone = paragraph.as_lone();
        let resumes = |next: &TextLine| next.starts_goal() || paragraph.is_resumed_by(next);
        if lone != LoneLine::Title && self.items.peek_line().is_some_and(resumes) {
            return true;
        }
        let is_title = lone == LoneLine::Title || (lone == LoneLine::Either && self.grid_follows());
        if is_title {
            paragraph.make_title(paragraph.rows().count());
        }
        is_title
    }

    /// Whether what comes next is more than a lone row or a code.
    fn grid_follows(&mut self) -> bool {
        match self.items.peek() {
            Some(TextItem::Line(line))
                if line.role != Role::Text || is_whole_board(line.text()) =>
            {
                return true;
            }
            Some(TextItem::Line(line)) if !codes::is_plain(bare(line.text())) => {}
            next => return matches!(next, Some(TextItem::Json)),
        }
        let two: Vec<_> = self.items.by_ref().take(2).collect();
        let is_grid = matches!(two.get(1), Some(TextItem::Line(_)));
        self.items.put_back(two);
        is_grid
    }

    /// Reports an unreadable line. The lines before it are kept if each is a puzzle, and dropped
    /// if they are only the top of a grid.
    fn fail(&mut self, paragraph: Paragraph, error: InputError) {
        let is_code = |row| codes::is_plain(bare(row));
        if self.ends_in_whole_board(&paragraph)
            || (paragraph.draws() && paragraph.rows().all(is_code) && !paragraph.has_goal())
        {
            self.list(paragraph);
        } else if paragraph.draws() {
            self.mode = CutMode::Skip;
        }
        self.pending.push_back(Pending::Record(Record::failed(error)));
    }

    fn finish(&mut self, mut paragraph: Paragraph) {
        if paragraph.lines.is_empty() {
            return;
        }
        paragraph.shed_titles(self.options.format);
        let has_boards = paragraph.rows().count() > 1 && self.ends_in_whole_board(&paragraph);
        let part = match self.lists_codes(&paragraph) {
            _ if self.options.format == Some(Format::Csv) => {
                let cause = "a table starts with a header that has a `board` column";
                Pending::Record(Record::failed(self.record(&paragraph).refuse(cause)))
            }
            Ok(has_codes) if has_codes || has_boards => {
                self.list(paragraph);
                self.mode = CutMode::Text;
                return;
            }
            Ok(_) => Pending::Paragraph(paragraph),
            Err(ambiguity) => Pending::Record(Record::failed(ambiguity)),
        };
        self.pending.push_back(part);
    }

    /// Whether the last row is a whole board, so that any row beside it is another puzzle.
    fn ends_in_whole_board(&self, paragraph: &Paragraph) -> bool {
        let is_whole = |line: &TextLine| {
            let may_fold = self.options.format != Some(Format::Native) || line.text().contains('/');
            line.role == Role::Text && may_fold && is_whole_board(line.text())
        };
        paragraph.lines.last().is_some_and(is_whole)
            && !paragraph.has_goal()
            && !paragraph.has(FieldKey::Version)
    }

    fn lists_codes(&self, paragraph: &Paragraph) -> Result<bool, InputError> {
        let is_open = self.options.format.is_none() && !paragraph.has(FieldKey::Version);
        if is_open { paragraph.lists_codes(&self.file, self.options) } else { Ok(false) }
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
                self.pending.push_back(Pending::Record(self.record(&std::mem::take(&mut item))));
            }
        }
        // Fields below the last row belong to whatever follows.
        self.items.put_back(item.lines.into_iter().map(TextItem::Line));
        self.mode = if is_heading { CutMode::Text } else { CutMode::List };
    }

    fn start_table(&mut self, header: Result<TableHeader, InputError>) {
        match header {
            Ok(header) => self.mode = CutMode::Table(header.into()),
            Err(error) => {
                self.pending.push_back(Pending::Record(Record::failed(error)));
                self.mode = CutMode::Skip;
            }
        }
    }
}

fn is_list_title(line: &str) -> bool {
    let is_column_name = ["code", "codes", "layout", "puzzle"]
        .iter()
        .any(|name| bare(line).eq_ignore_ascii_case(name));
    is_column_name || title::lone(line) == LoneLine::Title
}

/// Where a second puzzle starts with no blank line before it, if the last line shows that.
fn next_puzzle(lines: &[TextLine]) -> Option<usize> {
    let (last, earlier) = lines.split_last()?;
    let is_heading = |line: &TextLine| !line.draws() && !line.starts_goal();
    let fields = earlier.iter().rev().take_while(|line| is_heading(line)).count();
    let (before, between) = earlier.split_at(earlier.len() - fields);
    let starts_board = last.key() == Some(FieldKey::Board)
        && before.iter().any(|line| line.key() == Some(FieldKey::Board));
    let resumes_rows = last.role == Role::Text
        && between.iter().any(|line| {
            matches!(
                line.key(),
                Some(FieldKey::Name | FieldKey::Par | FieldKey::Rules | FieldKey::Version)
            )
        });
    let opening = between
        .iter()
        .position(|line| matches!(line.key(), Some(FieldKey::Name | FieldKey::Version)));
    (!before.is_empty() && (starts_board || resumes_rows))
        .then(|| before.len() + opening.unwrap_or(0))
}

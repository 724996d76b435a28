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
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::one_line::SquareLine;
use crate::formats::input::source::{MAX_BYTES, TextSource};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::record::{Container, Record};
use crate::formats::title;
use crate::formats::title::LoneLine;
use crate::formats::words::bare;
use crate::puzzle::MAX_CELLS;

pub const NO_PUZZLE: &str = "there is no puzzle here; draw one as rows of letters, with `.` for an empty cell, or see docs/formats.md for the other formats";

/// More lines than the highest board, its goal and its fields have.
const MAX_LINES: usize = 2 * MAX_CELLS + 64;

enum CutMode {
    Text,
    /// Text in which each line, up to a blank one, is a puzzle.
    List {
        /// Whether the lines start with 1, 2, 3, which are then no pars.
        is_numbered: bool,
    },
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
                CutMode::Json(cutter) => {
                    let record = cutter.next(&mut self.items.source, self.options)?;
                    if cutter.ended_list && self.options.format != Some(Format::Json) {
                        self.mode = CutMode::Text;
                    }
                    record
                }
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
                CutMode::List { .. } | CutMode::Skip => match (self.items.next()?, &self.mode) {
                    (TextItem::Line(_), CutMode::Skip) => continue,
                    (TextItem::Line(line), _) if title::is_list_comment(line.text()) => continue,
                    (TextItem::Line(line), &CutMode::List { is_numbered })
                        if line.role == Role::Text =>
                    {
                        let container =
                            Container::Text { title: None, second_grid: None, is_numbered };
                        Record::new(self.file.clone(), line.passage, container, self.options)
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
        let is_native = self.options.format == Some(Format::Native);
        if lone != LoneLine::Title && !is_native && self.is_double_spaced(paragraph) {
            return true;
        }
        let is_title = lone == LoneLine::Title || (lone == LoneLine::Either && self.grid_follows());
        if is_title {
            paragraph.make_title(paragraph.rows().count());
        }
        is_title
    }

    /// Whether the next line is one more row of a board that has a blank line after every row.
    fn is_double_spaced(&mut self, paragraph: &Paragraph) -> bool {
        // Only a paragraph whose last row stands alone needs to wait for what follows.
        let [.., before, last] = &paragraph.lines[..] else {
            return self.has_lone_rows(paragraph, 2);
        };
        match before.role == Role::Text {
            true => {
                before.passage.line + 2 == last.passage.line && self.has_lone_rows(paragraph, 1)
            }
            false => self.has_lone_rows(paragraph, 2),
        }
    }

    /// Whether the next `count` lines each stand alone, and go on with a double-spaced board.
    fn has_lone_rows(&mut self, paragraph: &Paragraph, count: usize) -> bool {
        if paragraph.rows().any(is_whole_board)
            || self.items.peek_line().is_none_or(|line| line.role != Role::Text)
        {
            return false;
        }
        let ahead: Vec<_> = self.items.by_ref().take(2 * count).collect();
        let lines: Option<Vec<_>> = ahead
            .chunks(2)
            .map(|pair| match pair {
                [TextItem::Line(line)] | [TextItem::Line(line), TextItem::Blank] => Some(line),
                _ => None,
            })
            .collect();
        let goes_on = lines.is_some_and(|lines| paragraph.is_double_spaced(&lines));
        self.items.put_back(ahead);
        goes_on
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
        if paragraph.is_ornament() {
            return;
        }
        paragraph.shed_titles(self.options);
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
        let is_numbered = self.is_numbered(&paragraph);
        let has_whole_boards = paragraph.rows().any(is_whole_board);
        let mut item = Paragraph { title: paragraph.title, ..Paragraph::default() };
        let mut is_heading = true;
        for line in paragraph.lines {
            let is_row = line.role == Role::Text;
            let is_title = is_row && is_heading && is_list_title(line.text());
            // A number above whole boards is their count or their side.
            let is_count = is_heading && has_whole_boards && SizeLine::of(line.text()).is_some();
            if is_row && !is_title && (is_count || title::is_list_comment(line.text())) {
                continue;
            }
            let is_code = codes::name(line.text()).is_some();
            item.lines.push(line);
            if is_title {
                item.make_title(1);
            } else if is_row {
                is_heading = false;
                item.is_numbered = is_numbered;
                // A code is its own name, and a title above it is the list's.
                item.title.take_if(|_| is_code);
                self.pending.push_back(Pending::Record(self.record(&std::mem::take(&mut item))));
            }
        }
        // Fields below the last row belong to whatever follows.
        self.items.put_back(item.lines.into_iter().map(TextItem::Line));
        self.mode = if is_heading { CutMode::Text } else { CutMode::List { is_numbered } };
    }

    /// Whether a list of square boards starts with the numbers 1, 2 and 3.
    fn is_numbered(&mut self, paragraph: &Paragraph) -> bool {
        let number = |row: &str| SquareLine::of(bare(row))?.count;
        if !paragraph.rows().filter_map(number).eq([1, 2]) {
            return false;
        }
        let third = self.items.next();
        let is_three =
            matches!(&third, Some(TextItem::Line(line)) if number(line.text()) == Some(3));
        self.items.put_back(third);
        is_three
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
                Some(
                    FieldKey::Name
                        | FieldKey::Par
                        | FieldKey::ParMetric
                        | FieldKey::Rules
                        | FieldKey::Version
                )
            )
        });
    let opening = between
        .iter()
        .position(|line| matches!(line.key(), Some(FieldKey::Name | FieldKey::Version)));
    (!before.is_empty() && (starts_board || resumes_rows))
        .then(|| before.len() + opening.unwrap_or(0))
}

//! The lines of one puzzle: its titles, its fields and its rows.

use std::ops::Range;

use super::lines::{Cut, Line, Lines, Role};
use crate::formats::fields::csv;
use crate::formats::fields::key::FieldKey;
use crate::formats::fields::native::{LineKind, Sections};
use crate::formats::grid::cells::CellSplitter;
use crate::formats::grid::frame::rule_mark;
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::one_line::{
    is_code, is_mangled_code, is_whole_board, resembles_board, resembles_code,
};
use crate::formats::grid::sketch::Sketch;
use crate::formats::grid::title::{self, LoneLine};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::record::Container;
use crate::formats::text::marks::{BLANK, may_be_empty};
use crate::formats::text::source::MAX_BYTES;
use crate::formats::text::words::{
    bare, continues, heads_cars, is_among, is_orientation, is_prose, separated, words,
};
use crate::puzzle::MAX_CELLS;

/// More lines than the highest board, its goal and its fields have.
const MAX_LINES: usize = 2 * MAX_CELLS + 64;
/// The most lines of title that one record holds.
const MAX_TITLES: usize = 32;

/// Why a paragraph ends. An offset is that of the line which ends it.
#[derive(PartialEq, Eq)]
pub enum Ending {
    Whole,
    /// Its rows are puzzles of their own.
    List,
    CodesOrGrid,
    Json(usize),
    /// The header of a table, and its separator.
    CsvHeader(usize, u8),
    /// It has too many titles to hold.
    Titles(usize),
    LongLine(usize),
    /// It is too large for any puzzle.
    Overflow,
}

#[derive(Default)]
pub struct Paragraph<'a> {
    /// Its titles, its known fields and its rows.
    pub lines: Vec<Line<'a>>,
    /// The end of its last line, which may be an unknown field.
    pub end: usize,
}

impl<'a> Paragraph<'a> {
    pub fn gather(lines: &mut Lines<'a>, options: ReadOptions) -> (Self, Ending) {
        let mut paragraph = Self::default();
        let ending = paragraph.extend(lines, options).unwrap_or_else(|| {
            paragraph.find_titles(options);
            match paragraph.rows().count() > 1 && paragraph.ends_in_whole_board(options) {
                true => Ending::List,
                false => paragraph.as_codes(options),
            }
        });
        (paragraph, ending)
    }

    /// Takes lines to the end of the paragraph, unless one shows sooner what the text is.
    fn extend(&mut self, lines: &mut Lines<'a>, options: ReadOptions) -> Option<Ending> {
        let mut is_exact = false;
        while let Some(line) = lines.next() {
            if line.is_text()
                && !is_exact
                && let Some(separator) = csv::separator(line.text)
            {
                return Some(Ending::CsvHeader(line.start, separator));
            }
            match line.role {
                Role::Native(LineKind::Comment) => continue,
                Role::Native(LineKind::Blank) if !self.goes_on(lines, options) => return None,
                Role::Native(LineKind::Blank)
                    if self.lines.len() > MAX_TITLES && !self.has_fields() && !self.draws() =>
                {
                    return Some(Ending::Titles(self.lines[MAX_TITLES].start));
                }
                Role::Native(LineKind::Blank) => _ = lines.peek(),
                Role::Json if !self.draws() || self.as_lone() != LoneLine::Puzzle => {
                    return Some(Ending::Json(line.start));
                }
                Role::TooLong
                    if self.ends_in_whole_board(options)
                        || self.as_codes(options) == Ending::List =>
                {
                    return Some(Ending::List);
                }
                Role::TooLong => return Some(Ending::LongLine(line.start)),
                Role::Json => {
                    lines.at = line.start;
                    return None;
                }
                Role::Native(LineKind::Unknown(_)) => self.end = line.end(),
                _ => {
                    let lists_codes =
                        matches!(options.format, Some(Format::Code | Format::ShortCode));
                    let is_list = line.is_text()
                        && !is_exact
                        && (lists_codes && !self.has_goal() || self.ends_in_whole_board(options));
                    is_exact |= line.key() == Some(FieldKey::Version);
                    self.lines.push(line);
                    self.end = line.end();
                    if is_list {
                        return Some(Ending::List);
                    }
                    if let Some(next) = next_puzzle(&self.lines) {
                        (lines.at, self.end) = (self.lines[next].start, self.lines[next].start - 1);
                        self.lines.truncate(next);
                        return None;
                    }
                    // No grid has this many cells, so a list of codes need not wait for its end.
                    if self.lines.len() == MAX_CELLS / 4 && self.as_codes(options) == Ending::List {
                        return Some(Ending::List);
                    }
                }
            }
            if self.end > self.start() + MAX_BYTES || self.lines.len() > MAX_LINES {
                return Some(Ending::Overflow);
            }
        }
        None
    }

    /// The lines of text above the goal.
    pub fn board(&self) -> impl Iterator<Item = &Line<'a>> + Clone {
        self.lines.iter().take_while(|line| !line.starts_goal()).filter(|line| line.is_text())
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.board().map(|line| line.text)
    }

    pub fn titles(&self) -> impl Iterator<Item = &'a str> {
        self.lines.iter().filter(|line| line.role == Role::Title).map(|line| line.text)
    }

    /// The offset of the first line that is no title.
    pub fn start(&self) -> usize {
        self.lines.iter().find(|line| line.role != Role::Title).map_or(0, |line| line.start)
    }

    pub fn draws(&self) -> bool {
        self.lines.iter().any(Line::draws)
    }

    pub fn has_goal(&self) -> bool {
        self.lines.iter().any(Line::starts_goal)
    }

    pub fn has(&self, key: FieldKey) -> bool {
        self.lines.iter().any(|line| line.key() == Some(key))
    }

    pub fn has_fields(&self) -> bool {
        self.lines.iter().any(|line| !line.is_text() && line.role != Role::Title)
    }

    /// Whether it has nothing but titles and unknown fields.
    pub fn is_only_words(&self) -> bool {
        !self.has_fields() && (!self.draws() || self.as_lone() == LoneLine::Title)
    }

    /// Whether it is only a rule or a banner of `#`, as stands between puzzles.
    pub fn is_ornament(&self) -> bool {
        !self.lines.is_empty() && self.lines.iter().all(|line| is_rule(line.text))
    }

    /// The record of this puzzle and of the goal in a second grid, reaching at least to `end`.
    pub fn record(&self, goal: Option<Range<usize>>, end: usize) -> Cut {
        let first_row = self.lines.iter().find(|line| line.draws() || line.opens_section());
        let goal = goal.unwrap_or(self.end..self.end);
        let board = first_row.map_or(self.end, |line| line.start)..self.end.min(goal.start);
        Cut::Record(
            0..end.max(goal.end).max(self.end),
            Container::Text(Sections { start: self.start(), board, goal }.into()),
        )
    }

    fn make_titles(&mut self, count: usize) {
        let rows = self.lines.iter_mut().filter(|line| line.is_text());
        rows.take(count).for_each(|line| line.role = Role::Title);
    }

    /// Finds the titles that stand right above the board.
    fn find_titles(&mut self, options: ReadOptions) {
        let rows: Vec<_> = self.rows().collect();
        let is_native = self.has_goal() || options.format == Some(Format::Native);
        let is_size = |at: usize| SizeLine::of(rows[at]).is_some();
        let is_title = |at: usize| {
            let (row, rest) = (rows[at], &rows[at + 1..]);
            // A title is judged against the grid, and not against its subtitle or its size.
            let is_row = |row: &&str| !title::is_remark(row) && SizeLine::of(row).is_none();
            let grid = rest.iter().position(is_row).map_or(rest, |at| &rest[at..]);
            let is_underline =
                at > 0 && title::is_underline(row) && row.trim().len() != grid[0].trim().len();
            is_underline || title::heads(row, grid, is_native)
        };
        let heading = (0..rows.len().saturating_sub(1).min(MAX_TITLES))
            .take_while(|&at| is_size(at) || is_title(at));
        // A number is a level's name where it can be no size and no count.
        let has_no_size = is_native || rows.last().is_some_and(|row| is_whole_board(row));
        let is_name = |at: usize| has_no_size && separated(rows[at]).count() == 1 && is_title(at);
        let last = heading.filter(|&at| !is_size(at) || is_name(at)).last();
        if !self.has(FieldKey::Version) {
            self.make_titles(last.map_or(0, |at| at + 1));
        }
    }

    /// Whether the rows are a title or a puzzle, given that a blank line follows them.
    fn as_lone(&self) -> LoneLine {
        let mut rows = self.rows();
        let Some(first) = rows.next().filter(|_| !self.has_goal() && !self.has(FieldKey::Version))
        else {
            return LoneLine::Puzzle;
        };
        if self.rows().all(is_rule) && !self.has_fields() {
            return LoneLine::Title;
        }
        match rows.all(title::is_remark).then(|| title::lone(first)) {
            Some(lone) if self.rows().count() == 1 && !self.has_fields() => lone,
            Some(LoneLine::Title) if !self.has_fields() || is_prose(first) => LoneLine::Title,
            _ => LoneLine::Puzzle,
        }
    }

    /// Whether the puzzle goes on past a blank line.
    fn goes_on(&mut self, lines: &Lines<'a>, options: ReadOptions) -> bool {
        if !self.draws() || self.lines.last().is_some_and(Line::opens_section) {
            return true;
        }
        if self.has_goal() {
            return false;
        }
        let (lone, mut ahead) = (self.as_lone(), lines.clone());
        let next = ahead.peek();
        let is_open = !self.has(FieldKey::Version) && next.is_some_and(|next| next.is_text());
        let is_resumed =
            next.is_some_and(|next| next.starts_goal() || is_open && self.is_resumed_by(next.text));
        let may_be_spaced = is_open && options.format != Some(Format::Native);
        if lone != LoneLine::Title && (is_resumed || may_be_spaced && self.is_double_spaced(lines))
        {
            return true;
        }
        // What could be a puzzle is a title only if more than a lone row or a code follows.
        let is_grid = |next: Line| {
            !next.is_text()
                || is_whole_board(next.text)
                || !is_code(bare(next.text)) && ahead.lone_line().is_none()
        };
        let is_title =
            lone == LoneLine::Title || lone == LoneLine::Either && next.is_some_and(is_grid);
        if is_title {
            self.make_titles(usize::MAX);
        }
        is_title
    }

    /// Whether `next` is one more car of a table, is a row that a size line has promised, or carries
    /// on rows in which nothing could move yet.
    fn is_resumed_by(&self, next: &'a str) -> bool {
        if self.rows().any(heads_cars) && words(next).any(is_orientation) {
            return true;
        }
        let mut rows: Vec<_> = self.rows().collect();
        let size = rows.first().and_then(|row| SizeLine::of(row));
        if let Some(SizeLine { first, second: Some(second), .. }) =
            size.filter(|_| SizeLine::of(next).is_none() || rows.len() == 1)
        {
            let drawn: Vec<_> = rows.iter().skip_while(|row| SizeLine::of(row).is_some()).collect();
            let is_wide = |row: &&&str| separated(row).count() == first;
            let height = if drawn.last().is_some_and(is_wide) { second } else { first.min(second) };
            if drawn.len() < height && (rows.len() < 3 || !drawn.is_empty()) {
                return true;
            }
        }
        if rows
            .iter()
            .any(|row| row.contains(may_be_empty) || is_whole_board(row) || is_code(bare(row)))
        {
            return false;
        }
        rows.push(next);
        let cells = CellSplitter::new(&rows, &[]).sketch(&rows, false).marks;
        let is_full = |row: &Vec<char>| row.len() == cells[0].len() && !row.contains(&BLANK);
        match rows[..] {
            [_] => false,
            // A letter that comes back after a gap is another puzzle's.
            [ref earlier @ .., last, next] if earlier.len() > 2 && revives(earlier, last, next) => {
                false
            }
            // One row could be a title, unless it is plainly of a piece with the next.
            [row, next]
                if cells[0].len() == row.trim().chars().count() && !continues(row, next) =>
            {
                false
            }
            _ => {
                cells[..rows.len() - 1].iter().all(is_full)
                    && cells[rows.len() - 1].len() == cells[0].len()
            }
        }
    }

    /// Whether the rows so far and those ahead are three or more of a board that has a blank line
    /// after every row.
    fn is_double_spaced(&self, lines: &Lines<'a>) -> bool {
        let (mut rows, mut ahead) = (Vec::from_iter(self.board().copied()), lines.clone());
        let is_spaced = |rows: &[Line]| {
            let breaks =
                |pair: &[Line]| lines.text[pair[0].end()..pair[1].start].matches('\n').count();
            rows.windows(2).all(|pair| breaks(pair) == 2)
        };
        if rows.is_empty() || !is_spaced(&rows) || is_whole_board(rows[0].text) {
            return false;
        }
        for _ in 0..if rows.len() == 1 { 2 } else { 1 } {
            let Some(line) = ahead.lone_line() else { return false };
            rows.push(line);
        }
        let width = |row: &str| match separated(row).count() {
            1 => row.trim().chars().count(),
            cells => cells,
        };
        let texts =
            || rows.iter().map(|line| line.text).skip_while(|row| SizeLine::of(row).is_some());
        let is_row = |row: &str| {
            texts().next().is_some_and(|first| width(row) == width(first) && width(row) > 2)
                && !(title::is_remark(row)
                    || is_whole_board(row)
                    || resembles_board(row)
                    || row.contains('/'))
        };
        is_spaced(&rows)
            && texts().all(is_row)
            && !texts().all(|row| resembles_code(bare(row)) && width(row) > 4)
    }

    /// Whether the last row is a whole board, so that any row beside it is another puzzle.
    fn ends_in_whole_board(&self, options: ReadOptions) -> bool {
        let is_whole = |line: &Line| {
            let may_fold = options.format != Some(Format::Native) || line.text.contains('/');
            line.is_text() && may_fold && is_whole_board(line.text)
        };
        self.lines.last().is_some_and(is_whole) && !self.has_goal() && !self.has(FieldKey::Version)
    }

    /// Whether the rows are layout codes. Codes that share their digits form a grid by accident,
    /// but seldom one whose pieces hold together.
    fn as_codes(&self, options: ReadOptions) -> Ending {
        let rows = self.rows().map(bare);
        let is_drawn = |row: &str| {
            row.contains(['.', '@', '_', '#'])
                && !is_mangled_code(row)
                && !is_prose(row)
                && !title::is_list_comment(row)
        };
        if options.format.is_some()
            || self.has(FieldKey::Version)
            || self.has_goal()
            || rows.clone().any(is_drawn)
        {
            return Ending::Whole;
        }
        let valid = rows.clone().filter(|row| is_code(row) || is_mangled_code(row)).count();
        let rows: Vec<_> =
            rows.filter(|row| valid > 0 && title::lone(row) != LoneLine::Title).collect();
        if rows.len() < 2 || 2 * valid < rows.len() {
            return Ending::Whole;
        }
        let board = Sketch::exact(&rows);
        let fits = |(height, width)| height * width <= MAX_CELLS && (height > 2 || width < 7);
        let has_wide_piece = board
            .marks
            .iter()
            .any(|row| row.windows(2).any(|pair| pair[0] == pair[1] && pair[0] != '0'));
        let names_shapes = board.all().all(|mark| ('0'..='4').contains(&mark));
        let is_grid = board.size().is_some_and(fits)
            && board.has('0')
            && has_wide_piece
            && (names_shapes || board.scattered_marks() == 0);
        match is_grid {
            true if valid < rows.len() => Ending::Whole,
            true => Ending::CodesOrGrid,
            false => Ending::List,
        }
    }

    /// Ends a list at its first puzzle, which it returns with whether a count stands above it.
    pub fn end_at_first_listed(&mut self) -> (Line<'a>, bool) {
        let is_count = |row: &str| SizeLine::of(row).is_some();
        let is_heading = |row: &&str| {
            is_among(bare(row), "code codes layout puzzle")
                || title::lone(row) == LoneLine::Title
                || title::is_list_comment(row)
                || is_count(row)
        };
        let headings = self.rows().take_while(is_heading).count().min(self.rows().count() - 1);
        let is_counted =
            self.rows().take(headings).any(|row| is_count(row) || title::is_list_comment(row));
        self.make_titles(headings);
        let first = self.lines.iter().position(Line::is_text).expect("a list has a row");
        self.lines.truncate(first + 1);
        self.end = self.lines[first].end();
        (self.lines[first], is_counted)
    }
}

fn is_rule(line: &str) -> bool {
    rule_mark(line).is_some() || line.trim().chars().all(|c| c == '#')
}

/// Whether `next` has a letter that `last` lacks, but that an earlier row has.
fn revives(earlier: &[&str], last: &str, next: &str) -> bool {
    let mut new = next.chars().filter(|&mark| mark.is_ascii_uppercase() && !last.contains(mark));
    new.any(|mark| earlier.iter().any(|row| row.contains(mark)))
}

/// Where a second puzzle starts with no blank line before it, if the last line shows that.
fn next_puzzle(lines: &[Line]) -> Option<usize> {
    let (last, earlier) = lines.split_last()?;
    let fields =
        earlier.iter().rev().take_while(|line| !line.draws() && !line.starts_goal()).count();
    let (before, between) = earlier.split_at(earlier.len() - fields);
    let is_board = |line: &Line| line.key() == Some(FieldKey::Board);
    let starts_board = is_board(last) && before.iter().any(is_board);
    let resumes_rows = last.is_text()
        && between.iter().any(|line| line.key().is_some_and(|key| key.sheet().is_none()));
    let opening = between
        .iter()
        .position(|line| matches!(line.key(), Some(FieldKey::Name | FieldKey::Version)));
    (!before.is_empty() && (starts_board || resumes_rows))
        .then(|| before.len() + opening.unwrap_or(0))
}

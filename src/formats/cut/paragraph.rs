//! The lines of text between two blank lines, and what they add up to.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::items::{Role, TextLine};
use crate::formats::error::{Fault, InputError, Passage};
use crate::formats::families::{codes, is_whole_board};
use crate::formats::fields::FieldKey;
use crate::formats::grid::cells::CellSplitter;
use crate::formats::grid::frame::rule_mark;
use crate::formats::grid::one_line::resembles_board;
use crate::formats::input::source;
use crate::formats::input::source::MAX_BYTES;
use crate::formats::marks::{BLANK, is_arrow, is_gap_sign, may_be_empty};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::record::{Container, Record};
use crate::formats::title::LoneLine;
use crate::formats::words::{bare, continues, is_prose, separated};
use crate::formats::{families, title};
use crate::puzzle::Puzzle;

/// The most lines of title right above a grid.
const MAX_TITLES: usize = 16;

/// The most pieces in a second grid that is surely a goal.
const MAX_GOAL_PIECES: usize = 4;

/// What a grid with no fields is to the puzzle before it.
#[derive(PartialEq, Eq)]
pub enum Sequel {
    OwnPuzzle,
    Goal,
    /// A goal that draws every piece.
    WholeTarget,
    Unclear,
}

#[derive(Clone, Default)]
pub struct Paragraph {
    pub title: Option<String>,
    pub lines: Vec<TextLine>,
    /// The index in `lines` of a goal that has no `goal:` line.
    pub second_grid: Option<usize>,
    /// Whether this is a line of a list whose lines start with 1, 2, 3.
    pub is_numbered: bool,
}

impl Paragraph {
    /// The lines of text above the goal.
    pub fn rows(&self) -> impl Iterator<Item = &str> + Clone {
        let board = self.lines.iter().take_while(|line| !line.starts_goal());
        board.filter(|line| line.role == Role::Text).map(TextLine::text)
    }

    pub fn draws(&self) -> bool {
        self.lines.iter().any(TextLine::draws)
    }

    pub fn has_goal(&self) -> bool {
        self.lines.iter().any(TextLine::starts_goal)
    }

    pub fn has(&self, key: FieldKey) -> bool {
        self.lines.iter().any(|line| line.key() == Some(key))
    }

    /// Takes the first `count` rows out, as a title.
    pub fn make_title(&mut self, count: usize) {
        let rows = self.lines.extract_if(.., |line| line.role == Role::Text).take(count);
        let names: Vec<_> = rows.map(|line| title::name(line.text())).collect();
        let name = names.into_iter().find(|name| name.contains(char::is_alphanumeric));
        self.title = name.or(self.title.take());
    }

    /// Takes out the titles that stand right above the board.
    pub fn shed_titles(&mut self, options: ReadOptions) {
        let rows: Vec<_> = self.rows().collect();
        let is_native = self.has_goal() || options.format == Some(Format::Native);
        let is_title = |&at: &usize| {
            let (row, rest) = (rows[at], &rows[at + 1..]);
            // A title is judged against the grid, and not against its subtitle.
            let grid = rest.iter().position(|row| !is_remark(row)).map_or(rest, |at| &rest[at..]);
            let is_rule = at > 0 && title::is_underline(row);
            let looks_like_title = (is_rule && row.trim().len() != grid[0].trim().len())
                || title::heads(row, grid, is_native);
            looks_like_title && (is_native || !families::keeps_first_line(&rows[at..], options))
        };
        let count = (0..rows.len().saturating_sub(1).min(MAX_TITLES)).take_while(is_title).count();
        if count > 0 && !self.has(FieldKey::Version) {
            self.make_title(count);
        }
    }

    /// Whether the rows are a title or a puzzle, given that a blank line follows them.
    pub fn as_lone(&self) -> LoneLine {
        let mut rows = self.rows();
        let has_fields = self.lines.iter().any(|line| line.role != Role::Text);
        let Some(first) = rows.next().filter(|_| !self.has_goal() && !self.has(FieldKey::Version))
        else {
            return LoneLine::Puzzle;
        };
        let is_single = self.lines.len() == 1;
        match rows.all(is_remark).then(|| title::lone(first)) {
            Some(lone) if is_single => lone,
            Some(LoneLine::Title) if !has_fields || is_prose(first) => LoneLine::Title,
            _ => LoneLine::Puzzle,
        }
    }

    /// Whether `next`, past a blank line, carries on rows in which nothing could move yet.
    pub fn is_resumed_by(&self, next: &TextLine) -> bool {
        let may_end = |row: &str| {
            row.contains(may_be_empty) || is_whole_board(row) || codes::is_plain(bare(row))
        };
        if next.role != Role::Text || self.has(FieldKey::Version) {
            return false;
        }
        let mut rows = Vec::with_capacity(self.lines.len() + 1);
        rows.extend(self.rows().chain([next.text()]));
        if families::is_resumed_by(&rows[..rows.len() - 1], next.text()) {
            return true;
        }
        if rows[..rows.len() - 1].iter().rev().copied().any(may_end) {
            return false;
        }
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

    /// Whether the rows so far and those of `ahead` are three or more of a board that has a blank
    /// line after every row.
    pub fn is_double_spaced(&self, ahead: &[&TextLine]) -> bool {
        let rows = self.lines.iter().skip_while(|line| line.role != Role::Text);
        let lines: Vec<_> = rows.chain(ahead.iter().copied()).collect();
        let width = |line: &TextLine| match separated(line.text()).count() {
            1 => line.text().trim().chars().count(),
            cells => cells,
        };
        let is_row = |line: &&TextLine| {
            line.role == Role::Text
                && width(line) == width(lines[0])
                && width(line) > 2
                && !is_prose(line.text())
                && !is_whole_board(line.text())
                && !resembles_board(line.text())
                && !line.text().contains('/')
        };
        let gap = |pair: &[&TextLine]| pair[1].passage.line - pair[0].passage.line;
        let are_codes = || {
            lines
                .iter()
                .filter(|line| codes::is_attempt(bare(line.text())) && width(line) > 4)
                .count()
        };
        lines.len() > 2
            && !ahead.is_empty()
            && !self.has(FieldKey::Version)
            && lines.windows(2).all(|pair| gap(pair) == 2)
            && lines.iter().all(is_row)
            && are_codes() < lines.len()
    }

    /// Whether the paragraph is only a rule or a banner of `#`, as stands between puzzles.
    pub fn is_ornament(&self) -> bool {
        let is_ornament = |line: &TextLine| {
            line.role == Role::Text
                && (rule_mark(line.text()).is_some()
                    || line.text().trim().chars().all(|c| c == '#'))
        };
        self.lines.iter().all(is_ornament)
    }

    /// Whether the rows are layout codes. The error is for codes that are also a grid.
    pub fn lists_codes(&self, file: &Arc<str>, options: ReadOptions) -> Result<bool, InputError> {
        let rows = self.rows().map(bare);
        let is_drawn = |row: &str| {
            row.contains(['.', '@', '_', '#']) && !codes::is_mangled(row) && !is_prose(row)
        };
        if self.has_goal() || rows.clone().any(is_drawn) {
            return Ok(false);
        }
        let valid =
            rows.clone().filter(|row| codes::is_plain(row) || codes::is_mangled(row)).count();
        if valid == 0 {
            return Ok(false);
        }
        let count = rows.clone().filter(|row| title::lone(row) != LoneLine::Title).count();
        if count < 2 || 2 * valid < count {
            return Ok(false);
        }
        let record = self.record(file, options);
        match record.parse() {
            Ok(puzzle) if is_likely_grid(&puzzle) && valid < count => Ok(false),
            Ok(puzzle) if is_likely_grid(&puzzle) => {
                let readings = [("a grid", Format::Letters), ("a list of codes", Format::Code)];
                Err(record.refuse(options.ambiguous(readings)))
            }
            _ => Ok(true),
        }
    }

    /// This puzzle with `next` as its goal.
    pub fn with_goal(&self, next: &Self) -> Self {
        let lines = [&self.lines[..], &next.lines].concat();
        Self {
            title: self.title.clone(),
            lines,
            second_grid: Some(self.lines.len()),
            is_numbered: false,
        }
    }

    pub fn sequel(&self, next: &Self, file: &Arc<str>, options: ReadOptions) -> Sequel {
        let is_announced = next.title.as_deref().is_some_and(title::announces_goal);
        let is_bare = (next.title.is_none() || is_announced)
            && next.lines.iter().all(|line| line.role == Role::Text);
        if !is_bare || self.rows().count() != next.lines.len() {
            return Sequel::OwnPuzzle;
        }
        // Nearly every pair in a collection is told apart here, without being parsed.
        let (ink, next_ink) = (Ink::of(self), Ink::of(next));
        let is_arrows = options.format == Some(Format::TorontoArrows)
            || self.rows().any(|row| row.contains(is_arrow));
        if next_ink.marks & !ink.marks != 0
            || next_ink.amount >= ink.amount + usize::from(is_arrows || is_announced)
        {
            return Sequel::OwnPuzzle;
        }
        let alone = || next.record(file, options).parse().ok();
        // Rush Hour boards share their letters, so one may well have only some cars of the last.
        let is_rush_hour = |it: &Puzzle| {
            it.rules.axis && it.marks.len() > 1 && !is_announced && !self.has(FieldKey::Rules)
        };
        let Ok(puzzle) = self.with_goal(next).record(file, options).parse() else {
            // The goal of a faulty board should not become a puzzle.
            let is_orphan = 2 * next_ink.amount <= ink.amount
                && alone().is_none_or(|it| it.marks.len() <= MAX_GOAL_PIECES && !is_rush_hour(&it))
                && self.record(file, options).parse().is_err();
            return if is_orphan { Sequel::Goal } else { Sequel::OwnPuzzle };
        };
        if alone().as_ref().is_some_and(is_rush_hour) {
            return Sequel::OwnPuzzle;
        }
        let drawn: usize = puzzle.family.kinds.iter().map(|kind| kind.wanted.len()).sum();
        match puzzle.marks.len() {
            _ if is_announced => Sequel::Goal,
            all if drawn == all && is_arrows => Sequel::WholeTarget,
            all if drawn == all => Sequel::OwnPuzzle,
            all if drawn > MAX_GOAL_PIECES && 2 * drawn > all && options.format.is_none() => {
                Sequel::Unclear
            }
            _ => Sequel::Goal,
        }
    }

    /// Joins the lines, with an empty one for each that was left out, so that they keep their numbers.
    pub fn record(&self, file: &Arc<str>, options: ReadOptions) -> Record {
        let (first, mut second_grid) = (&self.lines[0].passage, None);
        let mut passage = Passage { text: String::with_capacity(64), ..*first };
        let mut number = first.line;
        for (index, line) in self.lines.iter().enumerate() {
            let gap = line.passage.line - std::mem::replace(&mut number, line.passage.line);
            if passage.text.len() + gap > MAX_BYTES {
                return Record::failed(
                    first.error(file, Fault::at(&first.text, source::too_large())),
                );
            }
            passage.text.extend(std::iter::repeat_n('\n', gap));
            if self.second_grid == Some(index) {
                second_grid = NonZeroUsize::new(passage.text.len());
            }
            passage.text.push_str(line.text());
        }
        Record::new(
            file.clone(),
            passage,
            Container::Text {
                title: self.title.as_deref().map(Box::from),
                second_grid,
                is_numbered: self.is_numbered,
            },
            options,
        )
    }
}

/// Whether `next` has a letter that `last` lacks, but that an earlier row has.
fn revives(earlier: &[&str], last: &str, next: &str) -> bool {
    let mut new = next.chars().filter(|&mark| mark.is_ascii_uppercase() && !last.contains(mark));
    new.any(|mark| earlier.iter().any(|row| row.contains(mark)))
}

fn is_remark(line: &str) -> bool {
    title::is_underline(line) || (is_prose(line) && !is_whole_board(line) && !resembles_board(line))
}

/// Codes that share their digits form a grid by accident, but seldom a sensible one.
fn is_likely_grid(puzzle: &Puzzle) -> bool {
    let mut shapes = puzzle.family.kinds.iter().map(|kind| &kind.shape);
    let size = puzzle.family.size;
    (size.height > 2 || size.width < 7)
        && puzzle.family.empty_cells() > 0
        && shapes.clone().any(|shape| shape.size.width > 1)
        && (puzzle.family.has_goal()
            || shapes.all(|shape| shape.offsets.len() == shape.size.area()))
}

/// The characters with which a grid draws its pieces.
struct Ink {
    /// A bit for each character, shared by those that are equal modulo 128.
    marks: u128,
    amount: usize,
}

impl Ink {
    fn of(paragraph: &Paragraph) -> Self {
        let is_ink = |&c: &char| {
            c.is_ascii_alphabetic()
                || !(may_be_empty(c)
                    || is_gap_sign(c)
                    || c.is_whitespace()
                    || ",;\"#-/".contains(c))
        };
        let ink = paragraph.rows().flat_map(str::chars).filter(is_ink);
        ink.fold(Self { marks: 0, amount: 0 }, |ink, c| Self {
            marks: ink.marks | 1 << (u32::from(c) % 128),
            amount: ink.amount + 1,
        })
    }
}

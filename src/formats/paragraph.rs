//! The lines of text between two blank lines, and what they add up to.

use std::sync::Arc;

use super::entry::Key;
use super::error::{Fault, InputError, Passage};
use super::items::{Line, Role};
use super::record::{Body, Record};
use super::sketch::Cells;
use super::source::{self, MAX_BYTES};
use super::title::{self, Lone};
use super::{Format, codes, detect, line, sketch, toronto};
use crate::Puzzle;

/// The most lines of title right above a grid.
const MAX_TITLES: usize = 16;

/// How a bare grid stands to the puzzle before it.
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
    pub lines: Vec<Line>,
    /// The index in `lines` of a goal that has no `goal:` line.
    pub second_grid: Option<usize>,
}

impl Paragraph {
    /// The lines of text above the goal.
    pub fn rows(&self) -> impl Iterator<Item = &str> + Clone {
        let board = self.lines.iter().take_while(|line| !line.starts_goal());
        board.filter(|line| line.role == Role::Text).map(Line::text)
    }

    pub fn draws(&self) -> bool {
        self.lines.iter().any(Line::draws)
    }

    pub fn has_goal(&self) -> bool {
        self.lines.iter().any(Line::starts_goal)
    }

    pub fn has(&self, key: Key) -> bool {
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
    pub fn shed_titles(&mut self, format: Option<Format>) {
        let rows: Vec<_> = self.rows().collect();
        let is_native = self.has_goal() || format == Some(Format::Native);
        let is_title = |&at: &usize| {
            let (row, rest) = (rows[at], &rows[at + 1..]);
            // A title is judged against the grid, and not against its subtitle.
            let grid = rest.iter().position(|row| !is_remark(row)).map_or(rest, |at| &rest[at..]);
            let is_rule = at > 0 && title::is_underline(row);
            (is_rule && row.trim().len() != grid[0].trim().len())
                || title::heads(row, grid, is_native)
        };
        let count = (0..rows.len().saturating_sub(1).min(MAX_TITLES)).take_while(is_title).count();
        if count > 0 && !self.has(Key::Version) {
            self.make_title(count);
        }
    }

    /// How the rows may be meant, if no grid stands right under them.
    pub fn as_lone(&self) -> Lone {
        let mut rows = self.rows();
        let has_fields = self.lines.iter().any(|line| line.role != Role::Text);
        let Some(first) = rows.next().filter(|_| !self.has_goal() && !self.has(Key::Version))
        else {
            return Lone::Puzzle;
        };
        let is_single = self.lines.len() == 1;
        match rows.all(is_remark).then(|| title::lone(first)) {
            Some(lone) if is_single => lone,
            Some(Lone::Title) if !has_fields || title::is_prose(first) => Lone::Title,
            _ => Lone::Puzzle,
        }
    }

    /// Whether `next`, past a blank line, carries on rows in which nothing could move yet.
    pub fn is_resumed_by(&self, next: &Line) -> bool {
        let may_end = |row: &str| {
            row.contains(sketch::may_be_empty)
                || line::is_whole_board(row)
                || codes::is_plain(line::bare(row))
        };
        if next.role != Role::Text || self.has(Key::Version) || self.rows().any(may_end) {
            return false;
        }
        let rows: Vec<_> = self.rows().chain([next.text()]).collect();
        let cells = Cells::new(&rows, &[]).sketch(&rows, false).marks;
        let is_full =
            |row: &Vec<char>| row.len() == cells[0].len() && !row.contains(&sketch::BLANK);
        match rows[..] {
            [_] => false,
            // A letter that comes back after a gap is another puzzle's.
            [ref earlier @ .., last, next] if earlier.len() > 2 && revives(earlier, last, next) => {
                false
            }
            // One row could be a title, unless it is plainly of a piece with the next.
            [row, next]
                if cells[0].len() == row.trim().chars().count() && !title::continues(row, next) =>
            {
                false
            }
            _ => {
                cells[..rows.len() - 1].iter().all(is_full)
                    && cells[rows.len() - 1].len() == cells[0].len()
            }
        }
    }

    /// Whether the rows are layout codes. The error is for codes that are also a grid.
    pub fn lists_codes(&self, file: &Arc<str>) -> Result<bool, InputError> {
        let rows = self.rows().map(line::bare);
        let is_drawn = |row: &str| {
            row.contains(['.', '@', '_', '#']) && !codes::is_mangled(row) && !title::is_prose(row)
        };
        if self.has_goal() || rows.clone().any(is_drawn) {
            return Ok(false);
        }
        let count = rows.clone().filter(|row| title::lone(row) != Lone::Title).count();
        let valid =
            rows.clone().filter(|row| codes::is_plain(row) || codes::is_mangled(row)).count();
        if count < 2 || 2 * valid < count {
            return Ok(false);
        }
        let record = self.record(file, None);
        match record.parse() {
            Ok(puzzle) if is_likely_grid(&puzzle) && valid < count => Ok(false),
            Ok(puzzle) if is_likely_grid(&puzzle) => {
                let readings = [("a grid", Format::Letters), ("a list of codes", Format::Code)];
                Err(record.refuse(detect::ambiguous(readings)))
            }
            _ => Ok(true),
        }
    }

    /// This puzzle with `next` as its goal.
    pub fn with_goal(&self, next: &Self) -> Self {
        let lines = [&self.lines[..], &next.lines].concat();
        Self { title: self.title.clone(), lines, second_grid: Some(self.lines.len()) }
    }

    pub fn sequel(&self, next: &Self, file: &Arc<str>, format: Option<Format>) -> Sequel {
        let is_announced = next.title.as_deref().is_some_and(title::announces_goal);
        let is_bare = (next.title.is_none() || is_announced)
            && next.lines.iter().all(|line| line.role == Role::Text);
        if !is_bare || self.rows().count() != next.lines.len() {
            return Sequel::OwnPuzzle;
        }
        // Nearly every pair in a collection is told apart here, without being parsed.
        let (ink, next_ink) = (Ink::of(self), Ink::of(next));
        let is_arrows = format == Some(Format::TorontoArrows)
            || self.rows().any(|row| row.contains(toronto::is_arrow));
        if next_ink.marks & !ink.marks != 0
            || next_ink.amount >= ink.amount + usize::from(is_arrows || is_announced)
        {
            return Sequel::OwnPuzzle;
        }
        let Ok(puzzle) = self.with_goal(next).record(file, format).parse() else {
            // The goal of a faulty board should not become a puzzle.
            let is_orphan =
                2 * next_ink.amount <= ink.amount && self.record(file, format).parse().is_err();
            return if is_orphan { Sequel::Goal } else { Sequel::OwnPuzzle };
        };
        let drawn: usize = puzzle.family.kinds.iter().map(|kind| kind.wanted.len()).sum();
        match puzzle.marks.len() {
            _ if is_announced => Sequel::Goal,
            all if drawn == all && is_arrows => Sequel::WholeTarget,
            all if drawn == all => Sequel::OwnPuzzle,
            all if drawn > 4 && 2 * drawn > all && format.is_none() => Sequel::Unclear,
            _ => Sequel::Goal,
        }
    }

    /// Joins the lines, with an empty one for each that was left out, so that they keep their numbers.
    pub fn record(&self, file: &Arc<str>, format: Option<Format>) -> Record {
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
                second_grid = Some(passage.text.len());
            }
            passage.text.push_str(line.text());
        }
        Record::new(
            file.clone(),
            passage,
            Body::Text { title: self.title.clone(), second_grid },
            format,
        )
    }
}

fn revives(earlier: &[&str], last: &str, next: &str) -> bool {
    let mut new = next.chars().filter(|&mark| mark.is_ascii_uppercase() && !last.contains(mark));
    new.any(|mark| earlier.iter().any(|row| row.contains(mark)))
}

fn is_remark(line: &str) -> bool {
    title::is_underline(line) || (title::is_prose(line) && !line::is_whole_board(line))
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
        let is_ink =
            |&c: &char| !sketch::may_be_empty(c) && !c.is_whitespace() && !",;\"#-/".contains(c);
        let ink = paragraph.rows().flat_map(str::chars).filter(is_ink);
        ink.fold(Self { marks: 0, amount: 0 }, |ink, c| Self {
            marks: ink.marks | 1 << (u32::from(c) % 128),
            amount: ink.amount + 1,
        })
    }
}

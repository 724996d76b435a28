//! Splits rows into cells, whether the cells touch or have separators between them.

use super::sketch::{Sketch, characters};
use crate::formats::error::Spot;
use crate::formats::text::marks::{
    BLANK, RARE_EMPTIES, SOLDIERS, is_invisible, may_be_empty, spare_marks,
};
use crate::formats::text::words::{unquote, whole_number};
use crate::puzzle::MAX_PIECES;

const SPACES: [char; 2] = [' ', '\u{a0}'];
const SEPARATORS: [char; 5] = [',', ';', '\t', '|', '│'];
/// How many of those native text has. There, a bar is a piece.
const NATIVE_SEPARATORS: usize = 3;

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Nothing,
    Spaces,
    /// One space, where an empty cell is a space too.
    EveryOther {
        indent: usize,
    },
    Mark(char),
}

impl Separator {
    fn of(rows: &[&str], is_native: bool) -> Self {
        let marks = &SEPARATORS[..if is_native { NATIVE_SEPARATORS } else { SEPARATORS.len() }];
        if !rows.iter().any(|row| row.contains(|c| marks.contains(&c) || SPACES.contains(&c))) {
            return Self::Nothing;
        }
        let separates = |mark: char| {
            let fits = |row: &&str| row.split(mark).all(|cell| is_cell(unquote(cell)));
            let inside = rows.iter().filter(|row| row.trim().contains(mark)).count();
            2 * inside > rows.len() && rows.iter().all(fits)
        };
        if let Some(mark) = marks.iter().copied().find(|&mark| separates(mark)) {
            return Self::Mark(mark);
        }
        let counts = rows.iter().map(|row| words(row).count());
        let (fewest, most) = (counts.clone().min().unwrap_or(0), counts.max().unwrap_or(0));
        let all = rows.iter().flat_map(|row| words(row)).map(unquote);
        let is_empty =
            |mark| may_be_empty(mark) || (fewest == most && RARE_EMPTIES.contains(&mark));
        let has_empty =
            all.clone().any(|word| is_minus_one(word) || single_mark(word).is_some_and(is_empty));
        let has_wide_space = rows.iter().any(|row| words(row).any(|word| word == "\u{3000}"));
        if most < 2 {
            Self::Nothing
        } else if rows.iter().all(|row| words(row).all(|word| word.chars().count() == 1)) {
            if has_empty || has_wide_space { Self::Spaces } else { Self::aligned(rows) }
        } else if has_empty && fewest > 1 && all.clone().all(is_cell) {
            Self::Spaces
        } else {
            Self::Nothing
        }
    }

    /// For marks that never touch, on a board whose empty cells can only be spaces.
    fn aligned(rows: &[&str]) -> Self {
        let columns = rows.iter().flat_map(|row| row.chars().enumerate());
        let mut columns = columns.filter(|(_, mark)| !mark.is_whitespace()).map(|(at, _)| at);
        let indent = columns.clone().min().unwrap_or(0);
        if columns.all(|at| (at - indent) % 2 == 0) {
            Self::EveryOther { indent }
        } else {
            Self::Nothing
        }
    }
}

/// Whether `line` has mostly cells, separated like those of `rows`. `None` if theirs touch.
pub fn is_separated_like(line: &str, rows: &[&str]) -> Option<bool> {
    let cells = |row| match Separator::of(rows, true) {
        Separator::Nothing => None,
        Separator::Mark(mark) => Some(str::split(row, mark).map(unquote).collect::<Vec<_>>()),
        _ => Some(words(row).collect()),
    };
    let (own, below) = (cells(line)?, cells(rows[0])?);
    let good = own.iter().filter(|cell| !cell.is_empty() && is_cell(cell)).count();
    let all_good = own.iter().all(|cell| single_mark(cell).is_some());
    Some(all_good || (good > 1 && 2 * good > below.len()))
}

/// A mark as it was meant: any space is a blank, and full-width digits and dots are plain ones.
fn plain(mark: char) -> char {
    match mark {
        '．' | '０'..='９' => char::from((u32::from(mark) - 0xfee0) as u8),
        _ if mark.is_whitespace() => BLANK,
        _ => mark,
    }
}

fn words(row: &str) -> impl Iterator<Item = &str> + Clone {
    row.trim_matches('\t').split(SPACES).filter(|word| !word.is_empty())
}

/// The mark of a separated cell, unless it is a label of several characters.
fn single_mark(cell: &str) -> Option<char> {
    let mut marks = cell.trim().chars().filter(|&mark| !is_invisible(mark));
    match (marks.next(), marks.next()) {
        (mark, None) => Some(mark.map_or(BLANK, plain)),
        _ if cell.chars().all(|mark| mark == '.') => Some('.'),
        _ if matches!(cell, "None" | "null") => Some(BLANK),
        _ => char::from_digit(whole_number(cell)?, 10),
    }
}

fn is_minus_one(cell: &str) -> bool {
    cell.starts_with("-1") && whole_number(&cell[1..]) == Some(1)
}

fn is_cell(cell: &str) -> bool {
    // `A1` and `曹操` are labels, but `NaN` is what is left of a number.
    let is_label = cell.chars().count() <= 3
        && cell.chars().all(char::is_alphanumeric)
        && !cell.chars().all(|c| c.is_ascii_alphabetic());
    is_label || is_minus_one(cell) || single_mark(cell).is_some() || whole_number(cell).is_some()
}

/// Cuts a board and its goal into cells, and gives labels such as `10` one mark in both.
pub struct CellSplitter<'a> {
    /// Every row of both, so that no label takes a mark that is in use.
    rows: Vec<&'a str>,
    labels: Vec<(&'a str, char)>,
    /// Whether bars and invisible characters are cells, as in native text.
    pub is_native: bool,
}

impl<'a> CellSplitter<'a> {
    pub fn new(board: &[&'a str], goal: &[&'a str]) -> Self {
        Self { rows: [board, goal].concat(), labels: Vec::new(), is_native: false }
    }

    /// With `pad`, rows get back the trailing spaces that an editor trimmed.
    pub fn sketch(&mut self, rows: &[&'a str], pad: bool) -> Sketch {
        let blank = |(mark, spot)| (plain(mark), spot);
        let is_native = self.is_native;
        let visible =
            |row| characters(row).filter(move |&(mark, _)| is_native || !is_invisible(mark));
        let separator = Separator::of(rows, is_native);
        let mut sketch = Sketch::default();
        for row in rows {
            let end = Spot::after(row.trim_end());
            let mut cell = |cell: &'a str| (self.mark(unquote(cell)), Spot::of(cell.trim_start()));
            match separator {
                Separator::Nothing => sketch.push(visible(row).map(blank), end),
                Separator::Spaces => sketch.push(words(row).map(&mut cell), end),
                Separator::Mark(mark) => sketch.push(row.split(mark).map(&mut cell), end),
                Separator::EveryOther { indent } => {
                    sketch.push(visible(row).skip(indent).step_by(2).map(blank), end);
                }
            }
        }
        sketch.tidy(pad);
        sketch.legend = self.labels.iter().map(|&(text, mark)| (mark, text.into())).collect();
        sketch
    }

    fn mark(&mut self, cell: &'a str) -> char {
        if let Some(mark) = single_mark(cell) {
            return mark;
        }
        let is_same = |known: &str| {
            known.chars().map(plain).eq(cell.chars().map(plain))
                || whole_number(known).is_some_and(|n| Some(n) == whole_number(cell))
        };
        if let Some(&(_, mark)) = self.labels.iter().find(|(known, _)| is_same(known)) {
            return mark;
        }
        // A board with more labels than this is refused for its size.
        if self.labels.len() > MAX_PIECES {
            return '?';
        }
        let is_new = |mark: &char| self.labels.iter().all(|(_, given)| given != mark);
        // A Chinese name keeps the character that says most, so that each 小卒 is a soldier.
        let own = cell.chars().filter(|mark| !mark.is_ascii() && mark.is_alphabetic());
        let own = own.min_by_key(|mark| !SOLDIERS.contains(mark)).filter(|&mark| {
            let count =
                |text: &str| self.rows.iter().map(|row| row.matches(text).count()).sum::<usize>();
            count(mark.encode_utf8(&mut [0; 4])) == count(cell)
        });
        let unused = |mark: &char| is_new(mark) && !self.rows.iter().any(|row| row.contains(*mark));
        let mark = own.or_else(|| spare_marks().find(unused)).unwrap_or('?');
        self.labels.push((cell, mark));
        mark
    }
}

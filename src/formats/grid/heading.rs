//! Lines of numbers above a board: its size, its count of pieces, or the numbers of its columns.

use super::sketch::Sketch;
use crate::formats::error::Fault;
use crate::formats::text::marks::{BLANK, may_be_empty};
use crate::formats::text::words::{numbers, separated, whole_number};

/// A line of one or two numbers, such as `6`, `6,5,` or `6 6 rush`.
#[derive(Clone, Copy)]
pub struct SizeLine<'a> {
    pub text: &'a str,
    pub first: usize,
    pub second: Option<usize>,
    pub word: Option<&'a str>,
}

impl<'a> SizeLine<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let number = |word: &str| word.parse().ok().filter(|_| word.len() < 4);
        if !text.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let mut words = separated(text);
        let first = number(words.next()?)?;
        let second = match words.next() {
            Some(word) => Some(number(word)?),
            None => None,
        };
        let word = words.next();
        let is_word = |word: &str| word.len() > 2 && word.chars().all(char::is_alphabetic);
        (word.is_none_or(is_word) && words.next().is_none()).then_some(Self {
            text,
            first,
            second,
            word,
        })
    }

    /// Whether the line gives this height and width, in either order.
    pub fn gives(&self, (height, width): (usize, usize)) -> bool {
        [(height, Some(width)), (width, Some(height))].contains(&(self.first, self.second))
    }

    /// Refuses a board of another size, if the line gives both sides.
    pub fn check(&self, (height, width): (usize, usize)) -> Result<(), Fault> {
        if self.second.is_none() || self.gives((height, width)) {
            return Ok(());
        }
        let cause = format!(
            "this line gives the board's size, but the board is {width} wide and {height} high"
        );
        Err(Fault::at(self.text.trim_start(), cause))
    }

    /// Whether the line is the size of `board` or counts its pieces, and cannot be a row of it.
    pub fn describes(&self, board: &Sketch) -> bool {
        let Some((height, width)) = board.size() else {
            return false;
        };
        let mut marks: Vec<_> =
            board.all().filter(|&c| !may_be_empty(c) && c != '#' && c != BLANK).collect();
        marks.sort_unstable();
        marks.dedup();
        // The count may leave out the goal piece, and one of the marks may be the empty cell.
        let counts = [height, width, marks.len(), marks.len().saturating_sub(1)];
        self.gives((height, width))
            || self.second.is_none() && self.first > 1 && counts.contains(&self.first)
    }
}

/// The first one or two of `rows`, if they are numbers and too short to be rows of the board.
pub fn size_lines<'a>(rows: &[&'a str]) -> Vec<SizeLine<'a>> {
    let are_touching =
        |cells: &str| cells.len() > 1 && cells.is_ascii() && !cells.contains(char::is_numeric);
    let is_short = |line: &SizeLine, below: &[&str]| {
        let own = separated(line.text).count();
        below.iter().any(|row| match separated(row).count() {
            1 => own > 1 || row.trim().chars().count() > line.text.trim().len(),
            cells => cells > own || line.word.is_some() || separated(row).any(are_touching),
        })
    };
    let most = rows.len().saturating_sub(2).min(2);
    (0..most)
        .map_while(|at| SizeLine::of(rows[at]).filter(|line| is_short(line, &rows[at + 1..])))
        .collect()
}

/// Removes and returns a first row that numbers the columns, as pandas writes `0,1,2,3`. If the
/// other rows are numbered too, their numbers go with it.
pub fn strip_column_numbers<'a>(rows: &mut Vec<&'a str>) -> Option<&'a str> {
    let (&header, below) = rows.split_first().filter(|(_, below)| below.len() > 1)?;
    let columns = numbers(header).filter(|columns| columns.len() > 2 && columns[0] < 2)?;
    let counts_up =
        |numbers: &[u32]| numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1));
    if !counts_up(&columns) {
        return None;
    }
    let cells: Vec<Vec<_>> = below.iter().map(|row| separated(row).collect()).collect();
    let index: Option<Vec<_>> = cells.iter().map(|row| whole_number(row.first()?)).collect();
    if cells.iter().all(|row| row.len() == columns.len() + 1)
        && index.is_some_and(|index| counts_up(&index))
    {
        let rest = |row: &'a str| &row[separated(row).nth(1).map_or(0, |cell| start(row, cell))..];
        *rows = below.iter().map(|row| rest(row)).collect();
        return Some(header);
    }
    let is_lettered = cells.iter().flatten().all(|cell| whole_number(cell).is_none_or(|n| n == 0));
    // As a row, it would leave some piece in two places.
    let is_cut_off = |(at, &number): (usize, &u32)| {
        let is_it = |cell: &&str| whole_number(cell) == Some(number);
        !cells[0].get(at).is_some_and(is_it) && cells.iter().flatten().any(is_it)
    };
    let splits_a_piece = columns.len() > 3 && columns.iter().enumerate().skip(1).any(is_cut_off);
    (columns[0] == 0 && (is_lettered || splits_a_piece)).then(|| rows.remove(0))
}

/// Where `cell`, with any quote before it, starts in `row`.
fn start(row: &str, cell: &str) -> usize {
    let offset = cell.as_ptr().addr() - row.as_ptr().addr();
    row[..offset].trim_end_matches(['"', '\'']).len()
}

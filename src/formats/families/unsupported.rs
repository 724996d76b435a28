//! Formats that are not read. Naming them keeps a message from blaming a typing slip.

use super::candidate::{Candidate, Unframed};
use super::reader::{FamilyReader, Parsed};
use crate::formats::error::{Fault, SEE_FORMATS};
use crate::formats::fields::Strictness;
use crate::formats::grid::frame;
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::one_line::{resembles_board, usual_board};
use crate::formats::grid::sketch::Sketch;
use crate::formats::options::Format;
use crate::formats::words::{is_prose, numbers, separated, whole_number};

/// Names that the Japanese game spreads over its pieces.
const JAPANESE_NAMES: [[char; 2]; 10] = [
    ['父', '親'],
    ['母', '親'],
    ['祖', '父'],
    ['祖', '母'],
    ['番', '頭'],
    ['丁', '稚'],
    ['手', '代'],
    ['兄', '弟'],
    ['小', '僧'],
    ['女', '中'],
];

pub struct Unsupported;

impl FamilyReader for Unsupported {
    fn formats(&self) -> &'static [Format] {
        &[]
    }

    /// Refuses the forms that might pass for a grid, and would then be another puzzle.
    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let rows = open_rows(candidate)?;
        let board = candidate.drawings().map(|drawings| &drawings.board);
        let is_invalid = || candidate.as_letters().is_err();
        let form = if is_tray(&rows) {
            "a tray of blocks whose goal is in a second file"
        } else if frame::has_outlines(&rows) {
            "a drawing of the pieces' outlines"
        } else if board.is_some_and(|board| has_japanese_names(board, is_invalid)) {
            "a grid of Japanese names"
        } else if board.is_some_and(marks_first_cells) && is_invalid() {
            "digits that mark only the first cell of each piece"
        } else {
            return None;
        };
        Some(Err(refusal(&rows, form)))
    }

    fn explain(&self, candidate: &Candidate) -> Option<Fault> {
        let rows = open_rows(candidate).filter(|_| candidate.as_letters().is_err())?;
        if let Some(form) = known_form(&rows) {
            return Some(refusal(&rows, form));
        }
        let board = candidate.drawings().map(|drawings| &drawings.board);
        let is_unknown =
            candidate.fields.strictness == Strictness::Open && is_no_grid(candidate, &rows, board);
        let cause = format!("this is in none of the known formats; {SEE_FORMATS}");
        wrong_size(candidate).or_else(|| is_unknown.then(|| Fault::at(rows[0].trim_start(), cause)))
    }

    fn is_whole_line(&self, line: &str) -> bool {
        let text = line.trim();
        let is_digits = text.len() == 20 && text.bytes().all(|byte| byte.is_ascii_digit());
        is_jimslide(text)
            || is_digits
                && usual_board(text).is_some_and(|rows| marks_first_cells(&Sketch::exact(&rows)))
    }

    fn keeps_first_line(&self, candidate: &Candidate) -> bool {
        candidate.rows().is_some_and(|rows| is_car_list(&rows)) && candidate.as_letters().is_err()
    }
}

/// The record's lines, unless it says itself or is told how it is to be read.
fn open_rows<'a>(candidate: &Candidate<'a>) -> Option<Vec<&'a str>> {
    let fields = candidate.fields;
    if fields.format.is_some() || fields.rules.split {
        return None;
    }
    candidate.rows().or_else(|| Some(vec![candidate.line?]))
}

fn refusal(rows: &[&str], form: &str) -> Fault {
    let cause = format!(
        "this looks like {form}, which cannot be read; draw the board as rows, with a letter \
         for each piece; {SEE_FORMATS}"
    );
    Fault::at(rows[0].trim_start(), cause)
}

fn has_japanese_names(board: &Sketch, is_invalid: impl Fn() -> bool) -> bool {
    let is_spread = |name: &[char; 2]| {
        name.iter().all(|&mark| board.has(mark)) && board.find(|mark| mark == name[1]).len() == 1
    };
    board.has('娘')
        && (JAPANESE_NAMES.iter().any(is_spread)
            || !board.has('卒') && !board.has('兵') && is_invalid() && board.size().is_some())
}

/// The fault of a grid below a line that gives another size.
fn wrong_size(candidate: &Candidate) -> Option<Fault> {
    let Unframed { sizes, rows, .. } = candidate.unframed()?;
    let line = sizes.first().filter(|line| line.second.is_some())?;
    let size = candidate.draw_unframed(rows).board.size()?;
    (!line.gives(size)).then(|| line.mismatch(size))
}

fn known_form(rows: &[&str]) -> Option<&'static str> {
    if is_jimslide(rows[0].trim()) {
        Some("a JimSlide file")
    } else if is_car_list(rows) {
        Some("a list of cars by column and row")
    } else if has_goal_lines(rows) {
        Some("HackerRank's form, with the goal piece and its place below the board")
    } else {
        None
    }
}

fn is_jimslide(line: &str) -> bool {
    line.starts_with("xsize:")
}

/// Whether most rows are like `A,H,2,1,2`, `0 2 h 2` or `R,2,0,2,1`.
fn is_car_list(rows: &[&str]) -> bool {
    let is_car = |row: &&&str| {
        let cells = || separated(row).map(|cell| cell.trim_matches('"'));
        let count = cells().filter(|cell| whole_number(cell).is_some()).count();
        let has_axis = cells().any(|cell| matches!(cell, "h" | "H" | "v" | "V"));
        let is_named = cells().next().is_some_and(|name| name.starts_with(char::is_alphabetic));
        (2..=5).contains(&count)
            && cells().count() <= count + 2
            && (has_axis || is_named && count == 4)
    };
    let cars = rows.iter().filter(is_car).count();
    cars > 1 && 2 * cars >= rows.len()
}

/// Whether this is a size, and then blocks that fit in it, each by its size and its place or by
/// two corners.
fn is_tray(rows: &[&str]) -> bool {
    let Some(SizeLine { first: height, second: Some(width), .. }) = SizeLine::of(rows[0]) else {
        return false;
    };
    let block =
        |row: &&str| <[u32; 4]>::try_from(numbers(row)?).ok().map(|it| it.map(|n| n as usize));
    let blocks: Option<Vec<_>> = rows[1..].iter().map(block).collect();
    let by_size = |&[rows, columns, top, left]: &[usize; 4]| {
        (1..=height.saturating_sub(top)).contains(&rows)
            && (1..=width.saturating_sub(left)).contains(&columns)
    };
    let by_corners = |&[top, left, bottom, right]: &[usize; 4]| {
        (top..height).contains(&bottom) && (left..width).contains(&right)
    };
    blocks.is_some_and(|all| {
        !all.is_empty() && (all.iter().all(by_size) || all.iter().all(by_corners))
    })
}

fn has_goal_lines(rows: &[&str]) -> bool {
    let [_, .., piece, place] = rows else { return false };
    piece.trim().len() < 3 && numbers(place).is_some_and(|numbers| numbers.len() == 2)
}

/// Whether a digit that is there just once starts a 2x2 whose other cells share another digit.
fn marks_first_cells(board: &Sketch) -> bool {
    let count = |digit| board.all().filter(|&mark| mark == digit).count();
    let is_digits = board.all().all(|mark| ('0'..='5').contains(&mark));
    if !is_digits || board.size() != Some((5, 4)) || ('0'..='5').all(|digit| count(digit) != 1) {
        return false;
    }
    // The digit of each 2x2's first cell, where its other three cells agree, and theirs.
    let blocks = board.find(|_| true).into_iter().filter_map(|(row, column)| {
        let rest = board.get(row + 1, column + 1)?;
        let agree = [board.get(row, column + 1), board.get(row + 1, column)] == [Some(rest); 2];
        agree.then(|| (board.marks[row][column], rest))
    });
    let blocks: Vec<_> = blocks.collect();
    blocks.iter().any(|&(first, rest)| count(first) == 1 && count(rest) > 4)
        && !blocks.iter().any(|&(first, rest)| first == rest && count(first) == 4)
}

/// Whether the text is too far from a grid for a slip or two to explain it.
fn is_no_grid(candidate: &Candidate, rows: &[&str], board: Option<&Sketch>) -> bool {
    if let Some(line) = candidate.line.map(str::trim).filter(|line| !resembles_board(line)) {
        let has_syntax = line.contains(|c: char| c.is_whitespace() || "(){}=:;,".contains(c));
        return has_syntax && (board.is_none() || is_prose(line)) && !line.contains('\n');
    }
    let Some(board) = board else { return false };
    let mut lengths: Vec<_> = board.marks.iter().map(Vec::len).collect();
    lengths.sort_unstable();
    let usual = lengths[lengths.len() / 2];
    let odd = lengths.iter().filter(|length| length.abs_diff(usual) > 1).count();
    let prose = rows.iter().filter(|row| is_prose(row)).count();
    3 * odd > rows.len() || 2 * prose > rows.len() || scattered_marks(board) > 4
}

/// How many letters and digits start a patch more than once.
fn scattered_marks(board: &Sketch) -> usize {
    let mut patches = [0u8; 128];
    for (row, column) in board.find(|mark| mark.is_ascii_alphanumeric()) {
        let mark = board.get(row, column);
        let beside =
            [board.get(row.wrapping_sub(1), column), board.get(row, column.wrapping_sub(1))];
        let count = &mut patches[board.marks[row][column] as usize];
        *count = count.saturating_add(u8::from(!beside.contains(&mark)));
    }
    patches.iter().filter(|&&count| count > 1).count()
}

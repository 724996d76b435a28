//! Formats that are not read. Naming them keeps a message from blaming a typing slip.

use super::candidate::{Candidate, Unframed};
use super::chinese::has_japanese_names;
use crate::formats::error::{Fault, SEE_FORMATS};
use crate::formats::fields::Strictness;
use crate::formats::grid::frame;
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::numbers::tile_set;
use crate::formats::grid::one_line::resembles_board;
use crate::formats::grid::sketch::Sketch;
use crate::formats::text::words::{is_listed_car, is_prose, numbers, separated, whole_number};

/// Refuses the forms that might pass for a grid, and would then be another puzzle.
pub fn check(candidate: &Candidate) -> Result<(), Fault> {
    let Some(rows) = open_rows(candidate) else { return Ok(()) };
    let board_is =
        |test: fn(&Sketch) -> bool| candidate.drawings().is_some_and(|it| test(&it.board));
    let is_invalid = || candidate.as_letters().is_err();
    let is_japanese = |board: &Sketch| board.has('娘') && board.size().is_some();
    let form = if is_tray(&rows) {
        "a tray of blocks whose goal is in a second file"
    } else if is_mostly(&rows, is_listed_car) {
        "a list of cars by column and row"
    } else if is_tathams(rows[0].trim()) {
        "the ID of a game in Simon Tatham's collection"
    } else if frame::has_outlines(&rows) {
        "a drawing of the pieces' outlines"
    } else if board_is(has_frame) && candidate.fields.strictness == Strictness::Open {
        "a board inside a frame of other marks than `#`"
    } else if board_is(has_japanese_names) || board_is(is_japanese) && is_invalid() {
        "a grid of Japanese names"
    } else if board_is(marks_first_cells) && is_invalid() {
        "digits that mark only the first cell of each piece"
    } else {
        return Ok(());
    };
    Err(refusal(&rows, form))
}

/// A truer cause for a record that no notation could read.
pub fn explain(candidate: &Candidate) -> Option<Fault> {
    let rows = open_rows(candidate).filter(|_| candidate.as_letters().is_err())?;
    let board = candidate.drawings().map(|drawings| &drawings.board);
    let is_open = candidate.fields.strictness == Strictness::Open;
    let is_scattered = board.is_some_and(|board| board.scattered_marks() > 1);
    let form = if rows[0].trim().starts_with("xsize:") {
        "a JimSlide file"
    } else if matches!(rows[..], [_, .., piece, place] if piece.trim().len() < 3 && numbers(place).is_some_and(|it| it.len() == 2))
    {
        "HackerRank's form, with the goal piece and its place below the board"
    } else if is_open && is_scattered && is_mostly(&rows, is_listed_rectangle) {
        "a list of cars or rectangles by column and row"
    } else {
        let cause = format!("this is in none of the known formats; {SEE_FORMATS}");
        let unknown = || Fault::at(rows[0].trim_start(), cause);
        let fault = faulty_rows(candidate);
        return fault.or_else(|| (is_open && is_no_grid(candidate, &rows, board)).then(unknown));
    };
    Some(refusal(&rows, form))
}

/// The record's lines, unless it says itself or is told how it is to be read.
fn open_rows<'a>(candidate: &Candidate<'a>) -> Option<Vec<&'a str>> {
    let is_open = !candidate.is_named() && !candidate.fields.rules.split;
    is_open.then(|| candidate.rows().or_else(|| Some(vec![candidate.line?])))?
}

fn refusal(rows: &[&str], form: &str) -> Fault {
    let cause = format!(
        "this looks like {form}, which cannot be read; draw just the board as rows, with a letter \
         for each piece; {SEE_FORMATS}"
    );
    Fault::at(rows[0].trim_start(), cause)
}

/// The fault of tiles whose blank is a space, or of a grid below a line that gives another size.
fn faulty_rows(candidate: &Candidate) -> Option<Fault> {
    let Unframed { sizes, rows, .. } = candidate.unframed()?;
    let short = rows.iter().min_by_key(|row| separated(row).count())?;
    let width = rows.iter().map(|row| separated(row).count()).max()?;
    if tile_set(rows).is_some_and(|tiles| tiles[0] == 1 && tiles.len() + 1 == width * rows.len()) {
        return Some(Fault::at(short, "this row of tiles lacks its blank; write it as 0"));
    }
    sizes.first()?.check(candidate.draw_unframed(rows).board.size()?).err()
}

fn is_mostly(rows: &[&str], test: fn(&str) -> bool) -> bool {
    let count = rows.iter().filter(|row| test(row)).count();
    count > 1 && 2 * count >= rows.len()
}

/// Whether a row is like `R,2,0,2,1` or `0 1 2 2`.
fn is_listed_rectangle(row: &str) -> bool {
    let count = separated(row).filter(|cell| whole_number(cell).is_some()).count();
    (3..=5).contains(&count) && separated(row).count() <= count + 2
}

/// Whether a line is like `4x4:1,3,0` or `4x5u#123`.
fn is_tathams(line: &str) -> bool {
    let size = line
        .split_once([':', '#'])
        .filter(|(_, id)| !id.contains(' '))
        .and_then(|(size, _)| size.split_once('x'));
    size.is_some_and(|(width, rest)| {
        width.parse::<u8>().is_ok() && rest.starts_with(char::is_numeric)
    })
}

/// Whether one piece runs all round the board, but for an exit.
fn has_frame(board: &Sketch) -> bool {
    let Some((height @ 5.., width @ 5..)) = board.size() else { return false };
    let frame = board.marks[0][0];
    let cells = board.find(|mark| mark == frame).into_iter();
    let on_edge =
        cells.filter(|(row, column)| row % (height - 1) == 0 || column % (width - 1) == 0);
    !".#-0@_ ".contains(frame)
        && on_edge.count() + 2 >= 2 * (height + width) - 4
        && !board.has('#')
        && board.all().any(|mark| ".0_ ".contains(mark))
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

/// Whether a digit that is there just once starts a 2x2 whose other cells share another digit.
fn marks_first_cells(board: &Sketch) -> bool {
    let starts_block = |(row, column): (usize, usize)| {
        let rest =
            [(0, 1), (1, 0), (1, 1)].map(|(down, right)| board.get(row + down, column + right));
        rest == [rest[0]; 3] && rest[0].is_some_and(|rest| board.count(rest) > 4)
    };
    let has_block = |(_, cells): &(char, Vec<_>)| matches!(cells[..], [(a, b), _, _, last] if last == (a + 1, b + 1));
    board.size() == Some((5, 4))
        && board.all().all(|mark| ('0'..='5').contains(&mark))
        && board.find(|mark| board.count(mark) == 1).into_iter().any(starts_block)
        && !board.pieces(|_| true).iter().any(has_block)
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
    3 * odd > rows.len() || 2 * prose > rows.len() || board.scattered_marks() > 4
}

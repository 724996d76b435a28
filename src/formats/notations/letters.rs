//! Grids with a mark for each piece, which is what a grid means unless a notation knows better.

use super::candidate::{Candidate, Claim, Parsed, texts};
use super::digits;
use crate::formats::fields::Fields;
use crate::formats::grid::cars::has_block;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::text::marks::is_huarong;
use crate::puzzle::Puzzle;

pub fn claim(candidate: &Candidate) -> Option<Claim> {
    if candidate.is_named() {
        return Some(Claim::Firm(candidate.as_letters()));
    }
    // With dots and native syntax, even the marks of other notations may be plain pieces.
    let has_rival = |board: &Sketch| board.all().any(is_huarong) || digits::has_arrows(board);
    let is_rival = candidate.looks_native() && has_rival(&candidate.drawings()?.board);
    Some(match is_rival.then(|| candidate.as_letters()) {
        Some(Ok(puzzle)) => Claim::Firm(Ok(puzzle)),
        _ => Claim::Weak(digits::as_letters_or_any_shapes),
    })
}

pub fn claim_native(candidate: &Candidate) -> Option<Claim> {
    candidate.is_named().then(|| Claim::Firm(candidate.read_with(&Ok)))
}

/// Every character is a cell.
pub fn exact(fields: &Fields) -> Parsed {
    let exact = |rows| Sketch::exact(&texts(rows));
    let goal = fields.goal.as_ref().map(|(aim, rows)| (*aim, exact(rows)));
    // A result draws its default goal, which may lie on a wall, where a drawn one may not.
    fields.check(Drawings::new(exact(&fields.board), goal)).or_else(|fault| {
        let drawn = fields.goal.as_ref().map(|(_, rows)| texts(rows));
        let is_drawn = |bare: &Puzzle| bare.goal().zip(drawn).is_some_and(|(a, b)| a == b);
        fields.check(Drawings::new(exact(&fields.board), None)).ok().filter(is_drawn).ok_or(fault)
    })
}

/// Touching letters and empty cells with a 2x2 among them, which is how most puzzles are written.
/// No other notation would claim such a grid, and knowing that at once spares a pack their tests.
pub fn plain(candidate: &Candidate) -> Option<Puzzle> {
    let fields = candidate.fields;
    let is_open = fields.format.is_none() && fields.goal.is_none();
    // A line with neither rows nor twenty cells is most likely a code.
    let is_short = candidate.line.is_some_and(|line| line.len() < 10);
    let empty = ['.', '0', '@']
        .into_iter()
        .find(|&mark| is_open && !is_short && candidate.mentions(mark))?;
    let is_plain =
        |text: &str| text.chars().all(|c| c.is_ascii_alphabetic() || c == empty || c == '/');
    if !fields.board.iter().all(|row| is_plain(&row.text)) || candidate.square_line().is_some() {
        return None;
    }
    let rows = candidate
        .rows()
        .filter(|rows| has_block(rows) && !rows.iter().any(|row| row.contains('/')))?;
    let board = Sketch::exact(&rows).map(|mark| if mark == empty { '.' } else { mark });
    // A faulty grid is left to the others, which may know the cause better.
    fields.check(Drawings::new(board, None)).ok()
}

//! Tells a goal that has no `goal:` line from the next puzzle, by the shapes that it draws.

use super::cells::CellSplitter;
use super::sketch::RowColumn;
use crate::formats::options::Format;
use crate::formats::text::marks::{SOLDIERS, is_gap_sign, may_be_empty};

/// The most pieces in a second grid that is surely a goal.
const MAX_GOAL_PIECES: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SecondGrid {
    Goal,
    /// A goal of arrows that draws every piece.
    WholeTarget,
    Unclear,
}

/// Whether a character is part of a piece.
fn is_ink(mark: char) -> bool {
    let is_floor = may_be_empty(mark) || is_gap_sign(mark) || mark.is_whitespace();
    mark.is_ascii_alphabetic() || !is_floor && !",;\"#-/|+".contains(mark)
}

/// The marks of pieces in some rows, as a bit for each modulo 128, and the number of their cells.
fn ink(rows: &[&str]) -> (u128, usize) {
    let marks = rows.iter().flat_map(|row| row.chars()).filter(|&mark| is_ink(mark));
    marks.fold((0, 0), |(bits, count), mark| (bits | 1 << (u32::from(mark) % 128), count + 1))
}

fn shape(cells: &[RowColumn]) -> impl Iterator<Item = RowColumn> {
    cells.iter().map(|cell| (cell.0 - cells[0].0, cell.1.wrapping_sub(cells[0].1)))
}

/// What the rows of `end` are to those of `start`, unless they are a puzzle of their own.
pub fn second_grid(
    start: &[&str],
    end: &[&str],
    is_announced: bool,
    has_rules: bool,
    format: Option<Format>,
) -> Option<SecondGrid> {
    // Nearly every pair in a collection is told apart here, without a look at its cells.
    let ((marks, amount), (goal_marks, goal_amount)) = (ink(start), ink(end));
    let has_arrows = start.iter().any(|row| row.contains(['<', '^']));
    let is_arrows = has_arrows || format == Some(Format::TorontoArrows);
    let may_draw = 1..amount + usize::from(is_arrows || is_announced);
    if start.len() != end.len() || goal_marks & !marks != 0 || !may_draw.contains(&goal_amount) {
        return None;
    }
    let [start, end] = [start, end].map(|rows| match rows {
        [line] => line.trim().split('/').collect(),
        _ => rows.to_vec(),
    });
    let mut splitter = CellSplitter::new(&start, &end);
    let [board, goal] = [&start, &end].map(|rows| splitter.sketch(rows, true));
    let is_piece = |mark| is_ink(mark) && Some(mark) != board.minus_one();
    let (all, drawn) = (board.pieces(is_piece), goal.pieces(is_piece));
    // Where marks name shapes, one mark may stand for several pieces.
    let has_capitals = board.all().any(|mark| mark.is_ascii_uppercase());
    let are_shapes = is_arrows || board.scattered_marks() > 0 && !has_capitals;
    let fits = |(mark, cells): &(char, Vec<RowColumn>)| {
        let own = all.iter().find(|piece| piece.0 == *mark).map_or(&[][..], |piece| &piece.1);
        let is_shared = are_shapes || SOLDIERS.contains(mark);
        shape(own).eq(shape(cells)) || is_shared && cells.len() <= own.len()
    };
    // Rush Hour boards share their letters, so one may well have only some cars of the last.
    let is_car = |(mark, cells): &(char, Vec<RowColumn>)| {
        let is_straight = shape(cells).all(|it| it.0 == 0) || shape(cells).all(|it| it.1 == 0);
        *mark == 'x' || cells.len() > 1 && is_straight
    };
    let (height, width) = goal.size().unwrap_or_default();
    let has_red = height > 3 && (goal.has('X') || goal.has('x'));
    let is_usual = height == width && height >= 6 || (height, width) == (1, 36);
    let is_rush_hour = drawn.len() > 1 && all.iter().all(is_car) && (is_usual || has_red);
    let is_many = drawn.len() > MAX_GOAL_PIECES || are_shapes && 2 * goal_amount > amount;
    match () {
        _ if board.size().is_some() && board.size() != goal.size() => None,
        _ if is_announced => Some(SecondGrid::Goal),
        _ if !drawn.iter().all(fits) || is_rush_hour && !has_rules => None,
        _ if goal_amount == amount => Some(SecondGrid::WholeTarget),
        _ if format.is_none() && is_many && 2 * drawn.len() > all.len() => {
            Some(SecondGrid::Unclear)
        }
        _ => Some(SecondGrid::Goal),
    }
}

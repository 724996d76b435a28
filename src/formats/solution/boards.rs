//! A solution that is written as the board after each move.

use super::names::push;
use crate::formats::error::InputError;
use crate::formats::options::ReadOptions;
use crate::formats::read::records;
use crate::puzzle::{Cell, Player, Puzzle, Shape, Transcript};

/// Each piece's shape and corner, and its mark.
fn pieces<'a>(puzzle: &'a Puzzle, corners: &[Cell]) -> Vec<((&'a Shape, Cell), char)> {
    let places = puzzle.family.pieces().map(|kind| &kind.shape).zip(corners.iter().copied());
    places.zip(puzzle.marks.iter().copied()).collect()
}

/// `None` unless the text starts with a board of the puzzle's size and number of pieces.
pub fn read(
    file: &str,
    text: &str,
    options: ReadOptions,
    puzzle: &Puzzle,
) -> Option<Result<Transcript, InputError>> {
    let options = ReadOptions { encoding: None, tile_goal: None, is_sequence: true, ..options };
    let mut boards = records(file, text.as_bytes(), options).peekable();
    let is_alike = |board: &Puzzle| {
        (board.family.size, board.marks.len()) == (puzzle.family.size, puzzle.marks.len())
    };
    boards.peek()?.parse().ok().filter(is_alike)?;
    // Where the goal names many pieces, their places alone do not tell two boards apart.
    let are_told_apart = puzzle.goal_pieces().len() > 1;
    let (mut player, mut moves) = (Player::start(puzzle), Transcript::default());
    let read = boards.try_for_each(|record| {
        let board = record.parse()?;
        let (old, new) = (pieces(puzzle, player.corners()), pieces(&board, &board.start.0));
        let is_same = |a: &(_, char), b: &(_, char)| {
            a.0 == b.0 && (!are_told_apart || puzzle.label(a.1) == board.label(b.1))
        };
        let left: Vec<_> =
            (0..old.len()).filter(|&at| !new.iter().any(|it| is_same(&old[at], it))).collect();
        let came: Vec<_> =
            new.iter().filter(|it| !old.iter().any(|piece| is_same(piece, it))).collect();
        let turn = match (&left[..], &came[..]) {
            ([], []) if is_alike(&board) => return Ok(()),
            (&[piece], &[&((shape, to), mark)])
                if is_alike(&board)
                    && is_same(&((old[piece].0.0, to), old[piece].1), &((shape, to), mark)) =>
            {
                player.way_to(piece, to)
            }
            _ => None,
        };
        let played = turn.filter(|turn| {
            player.play(turn).is_ok() && push(&mut moves, turn.piece, &turn.path, "").is_ok()
        });
        played.map(drop).ok_or_else(|| {
            record.refuse(|_| "no single legal move leads to this board from the one before".into())
        })
    });
    Some(read.map(|()| moves))
}

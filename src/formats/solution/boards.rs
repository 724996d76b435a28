//! A solution that is written as the board after each move.

use super::lines::MoveLines;
use super::names::{Names, push};
use crate::formats::error::{Fault, InputError};
use crate::formats::options::ReadOptions;
use crate::formats::read::records;
use crate::formats::text::source::Passage;
use crate::puzzle::{Cell, Player, Puzzle, Shape, Transcript};

/// Each piece's shape and corner, and its mark.
fn pieces<'a>(puzzle: &'a Puzzle, corners: &[Cell]) -> Vec<((&'a Shape, Cell), char)> {
    let places = puzzle.family.pieces().map(|kind| &kind.shape).zip(corners.iter().copied());
    places.zip(puzzle.marks.iter().copied()).collect()
}

const NO_MOVE: &str = "no single legal move leads to this board from the one before";

fn is_alike(board: &Puzzle, puzzle: &Puzzle) -> bool {
    (board.family.size, board.marks.len()) == (puzzle.family.size, puzzle.marks.len())
}

/// Plays the move that leads to `board`, if just one does or none is needed.
fn follow(
    board: &Puzzle,
    puzzle: &Puzzle,
    player: &mut Player<&Puzzle>,
    moves: &mut Transcript,
) -> Option<()> {
    // Where the goal names many pieces, their places alone do not tell two boards apart.
    let are_told_apart = puzzle.goal_pieces().len() > 1;
    let (old, new) = (pieces(puzzle, player.corners()), pieces(board, &board.start.0));
    let is_same = |a: &(_, char), b: &(_, char)| {
        a.0 == b.0 && (!are_told_apart || puzzle.label(a.1) == board.label(b.1))
    };
    let left: Vec<_> =
        (0..old.len()).filter(|&at| !new.iter().any(|it| is_same(&old[at], it))).collect();
    let came: Vec<_> =
        new.iter().filter(|it| !old.iter().any(|piece| is_same(piece, it))).collect();
    let turn = match (&left[..], &came[..]) {
        _ if !is_alike(board, puzzle) => return None,
        ([], []) => return Some(()),
        (&[piece], &[&((shape, to), mark)])
            if is_same(&((old[piece].0.0, to), old[piece].1), &((shape, to), mark)) =>
        {
            player.way_to(piece, to, Vec::new())?
        }
        _ => return None,
    };
    player.play(&turn).ok()?;
    push(moves, turn.piece, &turn.path, "").ok()
}

/// `None` unless the text is boards of the puzzle's size and number of pieces.
pub fn read(file: &str, text: &Passage, names: &Names) -> Option<Result<Transcript, InputError>> {
    let options =
        ReadOptions { encoding: None, tile_goal: None, is_sequence: true, ..text.options() };
    let puzzle = names.puzzle;
    let (mut player, mut moves) = (Player::start(puzzle), Transcript::default());
    let mut play = |board: &Puzzle| follow(board, puzzle, &mut player, &mut moves);
    // The puzzle's height cuts grids apart, whatever stands between them.
    let mut lines = MoveLines::new(text.text(), names);
    lines.drawn_rows = Some(Vec::new());
    let has_only_counts = lines.all(|line| line.trim().bytes().all(|byte| byte.is_ascii_digit()));
    let read = match lines.drawn_rows.filter(|rows| has_only_counts && !rows.is_empty()) {
        Some(rows) => rows.chunks(puzzle.family.size.height.into()).try_for_each(|rows| {
            let grid = rows.join("\n");
            let board =
                records(file, grid.as_bytes(), options).next().and_then(|it| it.parse().ok());
            board
                .as_ref()
                .and_then(&mut play)
                .ok_or_else(|| text.error(Fault::at(rows[0], NO_MOVE)))
        }),
        None => {
            let mut boards = records(file, text.text().as_bytes(), options).peekable();
            boards.peek()?.parse().ok().filter(|board| is_alike(board, puzzle))?;
            boards.try_for_each(|record| {
                play(&record.parse()?).ok_or_else(|| record.refuse(|_| NO_MOVE.into()))
            })
        }
    };
    Some(read.map(|()| moves))
}

//! Finds the mark that an author used for the empty cells.

use super::sketch::Drawings;
use crate::formats::error::Fault;
use crate::formats::text::marks::{BLANK, OTHER_EMPTIES, RARE_EMPTIES, is_gap_sign};
use crate::puzzle::{Note, NoteKind};

/// Writes empty cells as `.`. On a board that has one already, any other mark is a piece.
pub fn with_dots(mut drawings: Drawings) -> Result<Drawings, Fault> {
    let board = &drawings.board;
    if board.has('.') {
        return Ok(drawings);
    }
    let empty = match candidates(&drawings)[..] {
        [] => BLANK,
        [only] => only,
        [first, second, ..] => {
            let cause =
                format!("either {first} or {second} could mark the empty cells; write them as `.`");
            return Err(board.fault(board.find(|mark| mark == second)[0], cause));
        }
    };
    if empty != BLANK && !OTHER_EMPTIES.contains(&empty) {
        let written = board.written(empty);
        let text = format!("the board has no `.`, so each `{written}` was taken for an empty cell");
        drawings.notes.push(Note::new(NoteKind::EmptyAssumed, text));
    }
    drawings.try_map(|sketch| Ok(sketch.map(|mark| if mark == empty { '.' } else { mark })))
}

/// The marks on a board without dots that may be its empty cells, spaces aside.
fn candidates(Drawings { board, goal, .. }: &Drawings) -> Vec<char> {
    // Where -1 is in use, 0 is the first piece.
    if let Some(mark) = board.minus_one().filter(|&mark| board.has(mark)) {
        return vec![mark];
    }
    if board.all().all(|mark| mark.is_ascii_digit() || mark.is_ascii_uppercase()) {
        return Vec::from_iter(board.has('0').then_some('0'));
    }
    let mut marks: Vec<_> = OTHER_EMPTIES.into_iter().filter(|&mark| board.has(mark)).collect();
    let has_usual = !marks.is_empty();
    let dotted_goal = goal.as_ref().map(|(_, goal)| goal).filter(|goal| goal.has('.'));
    let may_be_gap = |&mark: &char| match dotted_goal {
        _ if board.has(BLANK) || !board.has(mark) || !board.is_own(mark) => false,
        // Beside a usual mark, a dash is a gate if there are walls or a goal to go with it.
        _ if has_usual => is_gap_sign(mark) && goal.is_none() && !board.has('#'),
        // An author who draws the goal with dots knows the native alphabet.
        Some(goal) => mark != '-' && !goal.has(mark),
        None => true,
    };
    marks.extend(RARE_EMPTIES.into_iter().filter(may_be_gap));
    marks
}

//! Sliding bricks: `1` is a wall, `0` is empty, and brick `2` must cover the exit, which is `-1`.
//!
//! ```text
//! 4,3,
//! 1,1,1,1,
//! 1,2,0,-1,
//! 1,1,1,1,
//! ```

use super::candidate::{Candidate, Claim, Parsed, Unframed};
use crate::formats::error::left_out;
use crate::formats::grid::sketch::{Drawings, Sketch};

const GOAL_BRICK: char = '2';

pub fn claim(candidate: &Candidate) -> Option<Claim> {
    let Unframed { sizes, rows, .. } = candidate.unframed()?;
    let has_size = sizes.first().is_some_and(|line| line.second.is_some());
    let has_sign = has_size || rows.iter().any(|row| row.contains("-1"));
    let is_likely = has_sign && candidate.fields.goal.is_none();
    let board = (candidate.is_named() || is_likely).then(|| candidate.draw_unframed(rows).board)?;
    (candidate.is_named() || is_walled(&board)).then(|| Claim::Firm(read(candidate, board)))
}

/// Whether the edge has only walls, the exit, and the goal brick where it has reached the exit.
fn is_walled(board: &Sketch) -> bool {
    let (last, exit) = (board.marks.len() - 1, board.minus_one());
    let is_edge = |mark: &char| matches!(*mark, '1' | GOAL_BRICK) || Some(*mark) == exit;
    let is_closed = |(at, row): (usize, &Vec<char>)| match at == 0 || at == last {
        true => row.iter().all(is_edge) && row.first() == Some(&'1'),
        false => row.first().is_some_and(is_edge) && row.last().is_some_and(is_edge),
    };
    last > 1 && board.marks.iter().enumerate().all(is_closed)
}

fn read(candidate: &Candidate, board: Sketch) -> Parsed {
    let (size, exit) = (board.rectangle()?, board.minus_one());
    let sizes = candidate.unframed().map_or(&[][..], |unframed| &unframed.sizes);
    sizes.iter().try_for_each(|line| line.check(size))?;
    let board = board.map(|mark| match mark {
        '0' => '.',
        '1' => '#',
        _ if Some(mark) == exit => '-',
        _ => mark,
    });
    let exit = board.find(|mark| mark == '-');
    let Some(&first) = exit.first().filter(|_| board.has(GOAL_BRICK)) else {
        return Err(board.fault(
            (0, 0),
            "sliding bricks need a goal brick, written as 2, and an exit, written as -1",
        ));
    };
    let places: Vec<_> = board
        .placements(GOAL_BRICK)
        .filter(|cells| {
            exit.iter().all(|cell| cells.contains(cell))
                && cells.iter().all(|&(row, column)| board.marks[row][column] != '#')
        })
        .collect();
    let cause = match &places[..] {
        [cells] => {
            let mut drawings = Drawings::with_goal(board, GOAL_BRICK, cells);
            let numbers = sizes.iter().filter(|line| line.second.is_none());
            drawings.notes.extend(left_out(numbers.map(|line| line.text)));
            return candidate.fields.check(drawings);
        }
        [] => "brick 2 cannot cover every -1 at once; change the exit to fit its shape",
        _ => {
            "brick 2 can cover this exit in several places, but a goal has just one; write -1 in every cell that it must end on"
        }
    };
    Err(board.fault(first, cause))
}

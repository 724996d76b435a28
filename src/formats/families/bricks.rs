//! Sliding bricks: `1` is a wall, `0` is empty, and brick `2` must cover the exit, which is `-1`.
//!
//! ```text
//! 4,3,
//! 1,1,1,1,
//! 1,2,0,-1,
//! 1,1,1,1,
//! ```

use super::candidate::{Candidate, Unframed};
use super::reader::{FamilyReader, Parsed};
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::Format;

const GOAL_BRICK: char = '2';

pub struct Bricks;

impl FamilyReader for Bricks {
    fn formats(&self) -> &'static [Format] {
        &[Format::Bricks]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let Unframed { sizes, rows, .. } = candidate.unframed()?;
        let is_named = candidate.fields.format.is_some();
        let size = sizes.first().filter(|line| line.second.is_some());
        let has_exit = rows.iter().any(|row| row.contains("-1"));
        if !is_named && (candidate.fields.goal.is_some() || (!has_exit && size.is_none())) {
            return None;
        }
        let board = candidate.draw_unframed(rows).board;
        if !is_named && !is_walled(&board) {
            return None;
        }
        Some(board.rectangle().and_then(|found| match size {
            Some(line) if !line.gives(found) => Err(line.mismatch(found)),
            _ => read(candidate, board),
        }))
    }

    fn is_resumed_by(&self, rows: &[&str], next: &str) -> bool {
        let lacks_rows = |line: SizeLine| line.second.is_some_and(|height| rows.len() <= height);
        let size = rows.first().filter(|line| line.trim_end().ends_with(','));
        size.and_then(|line| SizeLine::of(line)).is_some_and(lacks_rows)
            && SizeLine::of(next).is_none()
    }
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
    let exit = board.minus_one();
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
        [cells] => return candidate.fields.check(Drawings::with_goal(board, GOAL_BRICK, cells)),
        [] => "brick 2 cannot cover every -1 at once; change the exit to fit its shape",
        _ => {
            "brick 2 can cover this exit in several places, but a goal has just one; write -1 in every cell that it must end on"
        }
    };
    Err(board.fault(first, cause))
}

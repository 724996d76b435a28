//! Rush Hour boards of 36 characters, in Fogleman's dialect and in ThinkFun's.

use super::candidate::Candidate;
use super::reader::{FamilyReader, Parsed};
use crate::formats::error::Fault;
use crate::formats::grid::one_line::SquareLine;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::words::bare;
use crate::puzzle::Aim;

const SIDE: usize = 6;

pub struct RushLines;

impl FamilyReader for RushLines {
    fn formats(&self) -> &'static [Format] {
        &[Format::Fogleman, Format::Thinkfun]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let line = candidate.square_line();
        let is_own = line.is_some() || candidate.fields.format.is_some();
        let drawings = is_own.then(|| candidate.drawings())??;
        Some(read(candidate, drawings.clone(), line.and_then(|line| line.count)))
    }

    fn is_whole_line(&self, line: &str) -> bool {
        let Some(SquareLine { count, cells: text, side }) = SquareLine::of(bare(line)) else {
            return false;
        };
        let cells = text.as_bytes();
        let upright = |at: usize| {
            cells[at].is_ascii_uppercase()
                && cells[at] == cells[at + side]
                && cells[at] != cells[at + 1]
        };
        let has_red = text.contains("AA") || text.contains("XX");
        count.is_some() || has_red && (text.contains("oo") || (0..side * (side - 1)).any(upright))
    }
}

fn read(&Candidate { fields, .. }: &Candidate, drawings: Drawings, par: Option<u32>) -> Parsed {
    let Drawings { board, goal } = drawings;
    if board.marks.len() != SIDE || board.marks.iter().any(|row| row.len() != SIDE) {
        return Err(board.fault((0, 0), "a Rush Hour board has 36 cells, in 6 rows of 6"));
    }
    let red = match fields.format {
        Some(Format::Thinkfun) => 'X',
        Some(_) => 'A',
        None => red_car(&board, fields.options)?,
    };
    let to_native = |mark| match mark {
        'o' => '.',
        'x' => '#',
        _ => mark,
    };
    let board = board.map(to_native);
    for mark in board.all().filter(|mark| !".#".contains(*mark)) {
        let cells = board.find(|other| other == mark);
        if cells.len() < 2
            || !(lies_across(&cells) || cells.iter().all(|cell| cell.1 == cells[0].1))
        {
            let cause = format!("car {mark} must be a straight line of two or more cells");
            return Err(board.fault(cells[cells.len() - 1], cause));
        }
    }
    let goal = match goal {
        Some((aim, goal)) => (aim, goal.map(to_native)),
        None => (Aim::Goal, at_the_exit(&board, red)?),
    };
    let mut header = fields.without_drawings();
    header.rules.axis = true;
    header.par = fields.par.or(par);
    header.check(Drawings { board, goal: Some(goal) })
}

fn lies_across(cells: &[(usize, usize)]) -> bool {
    cells.len() > 1 && cells.iter().all(|cell| cell.0 == cells[0].0)
}

fn red_car(board: &Sketch, options: ReadOptions) -> Result<char, Fault> {
    if !board.has('X') {
        return Ok('A');
    }
    // ThinkFun's boards have no walls and no `o`.
    let may_be_fogleman = board.has('o') || board.has('x');
    match ['A', 'X'].map(|red| lies_across(&board.find(|mark| mark == red))) {
        [true, true] if may_be_fogleman => {
            let readings = [("red car A", Format::Fogleman), ("red car X", Format::Thinkfun)];
            Err(board.fault((0, 0), options.ambiguous(readings)))
        }
        [true, false] if may_be_fogleman => Ok('A'),
        _ => Ok('X'),
    }
}

/// The red car at the right edge of its row.
fn at_the_exit(board: &Sketch, red: char) -> Result<Sketch, Fault> {
    let cells = board.find(|mark| mark == red);
    if !lies_across(&cells) {
        let cause = "a Rush Hour board needs a red car that lies across: \
                     A in Fogleman's dialect, X in ThinkFun's";
        return Err(board.fault(cells.first().copied().unwrap_or_default(), cause));
    }
    let mut goal = board.clone().map(|_| '.');
    goal.marks[cells[0].0][SIDE - cells.len()..].fill(red);
    Ok(goal)
}

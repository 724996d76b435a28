//! Rush Hour boards of 36 characters, in Fogleman's dialect and in ThinkFun's.

use super::Format;
use super::detect::{self, Drawings};
use super::entry::Entry;
use super::error::Fault;
use super::sketch::Sketch;
use crate::Puzzle;
use crate::puzzle::Aim;

pub const SIDE: usize = 6;

/// A board, alone or as Fogleman's database lists it: `moves board states`.
pub struct Line<'a> {
    pub moves: Option<u32>,
    pub board: &'a str,
}

impl<'a> Line<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let mut words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
        let mut words = words.by_ref().map(|word| word.trim_matches('"')).peekable();
        let is_count = |word: &&str| word.len() < SIDE * SIDE && word.parse::<u32>().is_ok();
        let moves = words.next_if(is_count).and_then(|word| word.parse().ok());
        let board = words.next().filter(|board| board.len() == SIDE * SIDE && board.is_ascii())?;
        words.next_if(is_count);
        words.next().is_none().then_some(Self { moves, board })
    }

    /// Whether this can hardly be a row of a wide grid.
    pub fn is_unmistakable(&self) -> bool {
        let cells = self.board.as_bytes();
        let upright = |at: usize| {
            cells[at].is_ascii_uppercase()
                && cells[at] == cells[at + SIDE]
                && cells[at] != cells[at + 1]
        };
        let has_red = self.board.contains("AA") || self.board.contains("XX");
        self.moves.is_some()
            || has_red && (self.board.contains("oo") || (0..SIDE * (SIDE - 1)).any(upright))
    }
}

pub fn read(entry: &Entry, drawings: Drawings, dialect: Option<Format>) -> Result<Puzzle, Fault> {
    let Drawings { board, goal } = drawings;
    if board.marks.len() != SIDE || board.marks.iter().any(|row| row.len() != SIDE) {
        return Err(board.fault((0, 0), "a Rush Hour board has 36 cells, in 6 rows of 6"));
    }
    let red = match dialect {
        Some(Format::Thinkfun) => 'X',
        Some(_) => 'A',
        None => red_car(&board)?,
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
    let mut header = entry.header();
    header.rules.axis = true;
    header.check(board, Some(goal))
}

fn lies_across(cells: &[(usize, usize)]) -> bool {
    cells.len() > 1 && cells.iter().all(|cell| cell.0 == cells[0].0)
}

fn red_car(board: &Sketch) -> Result<char, Fault> {
    if !board.has('X') {
        return Ok('A');
    }
    // ThinkFun's boards have no walls and no `o`.
    let may_be_fogleman = board.has('o') || board.has('x');
    match ['A', 'X'].map(|red| lies_across(&board.find(|mark| mark == red))) {
        [true, true] if may_be_fogleman => {
            let readings = [("red car A", Format::Fogleman), ("red car X", Format::Thinkfun)];
            Err(board.fault((0, 0), detect::ambiguous(readings)))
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

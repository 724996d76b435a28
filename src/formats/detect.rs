//! Tells the notations of a grid apart.
//!
//! Most show in their alphabet. Grids of digits do not, so every reading is tried. Where two are
//! valid and give different puzzles, the board is refused: a guess would be a wrong answer that
//! nobody could see.

use super::digits::{self, Legend};
use super::entry::{Claim, Entry};
use super::error::Fault;
use super::sketch::Sketch;
use super::{Format, chinese, letters, rush, toronto};
use crate::Puzzle;
use crate::puzzle::Aim;

/// A board and its goal, on their way to the native alphabet.
#[derive(Clone)]
pub struct Drawings {
    pub board: Sketch,
    pub goal: Option<(Aim, Sketch)>,
}

impl Drawings {
    pub fn try_map(self, change: impl Fn(Sketch) -> Result<Sketch, Fault>) -> Result<Self, Fault> {
        let board = change(self.board)?;
        let goal = self.goal.map(|(aim, goal)| change(goal).map(|goal| (aim, goal)));
        Ok(Self { board, goal: goal.transpose()? })
    }

    /// Makes the goal a target, for notations whose pieces have no names.
    pub fn by_shape(self) -> Self {
        Self { goal: self.goal.map(|(_, goal)| (Aim::Target, goal)), ..self }
    }

    /// Refuses a goal that uses a mark which several pieces share.
    pub fn check_goal_names_none_of(&self, marks: &[char]) -> Result<(), Fault> {
        let Some((Aim::Goal, goal)) = &self.goal else { return Ok(()) };
        let is_shared =
            |mark| marks.contains(&mark) && self.board.find(|other| other == mark).len() > 1;
        let cause = "several pieces share this mark, so a goal cannot name one; use `target:`";
        goal.find(is_shared).first().map_or(Ok(()), |&cell| Err(goal.fault(cell, cause)))
    }
}

/// The refusal of something that reads in two ways.
pub fn ambiguous(readings: [(&str, Format); 2]) -> String {
    let [(one, flag), (other, other_flag)] = readings;
    format!("this reads both as {one} ({flag}) and as {other} ({other_flag}); choose one")
}

pub fn read(entry: &Entry, drawings: Drawings) -> Result<Puzzle, Fault> {
    if let Some(format) = entry.format {
        return read_as(format, entry, drawings);
    }
    let board = &drawings.board;
    let has_dot = board.has('.');
    let claimed = has_dot && entry.claim == Claim::Native;
    let plain_from_alphabet = if board.all().any(chinese::is_known) {
        Some(Format::Chinese)
    } else if board.all().any(toronto::is_arrow) && toronto::may_be_arrows(board) {
        Some(Format::TorontoArrows)
    } else {
        None
    };
    // Not in `read_as`: `agree` would take the refusal for an invalid reading, and pick the other.
    if plain_from_alphabet == Some(Format::Chinese)
        && !(claimed && read_as(Format::Letters, entry, drawings.clone()).is_ok())
    {
        chinese::check_no_unknown_name(board)?;
    }
    match plain_from_alphabet {
        Some(format) if claimed => agree(&[format, Format::Letters], entry, &drawings),
        Some(format) => read_as(format, entry, drawings),
        None => {
            let drawings = letters::with_dots(drawings)?;
            if drawings.board.all().all(|mark| matches!(mark, '.' | '1'..='7')) {
                read_digits(entry, drawings, has_dot)
            } else {
                entry.check(drawings.board, drawings.goal)
            }
        }
    }
}

fn read_as(format: Format, entry: &Entry, drawings: Drawings) -> Result<Puzzle, Fault> {
    let dotted = letters::with_dots;
    let Drawings { board, goal } = match format {
        Format::Letters => dotted(drawings)?,
        Format::TorontoArrows => toronto::arrows(dotted(drawings)?)?,
        Format::TorontoDigits => toronto::digits(dotted(drawings)?)?,
        Format::Shapes4 => Legend::BLOCK_IS_4.read(dotted(drawings)?)?,
        Format::Shapes1 => Legend::BLOCK_IS_1.read(dotted(drawings)?)?,
        Format::Chinese => chinese::read(drawings)?,
        Format::Fogleman | Format::Thinkfun => return rush::read(entry, drawings, Some(format)),
        Format::Native | Format::Code | Format::ShortCode | Format::Json | Format::Csv => drawings,
    };
    entry.check(board, goal)
}

fn read_digits(entry: &Entry, drawings: Drawings, has_dot: bool) -> Result<Puzzle, Fault> {
    let board = &drawings.board;
    let toronto_set = toronto::has_its_set(board);
    if toronto_set && !has_dot {
        return read_as(Format::TorontoDigits, entry, drawings);
    }
    let as_letters = read_as(Format::Letters, entry, drawings.clone());
    // Only arrows are drawn with dots, so dots speak for the native reading over the others.
    let native = has_dot && as_letters.is_ok();
    if entry.rules.split || (native && entry.claim == Claim::Native) {
        return as_letters;
    }
    let names_shapes = !native && board.all().all(|mark| digits::ALPHABET.contains(mark));
    let candidates = [
        (Format::Letters, true),
        (Format::TorontoArrows, has_dot && board.has('1') && toronto::may_be_arrows(board)),
        (Format::TorontoDigits, board.has('1') && board.has('7') && (toronto_set || !native)),
        (Format::Shapes4, names_shapes && board.has(Legend::BLOCK_IS_4.block)),
        (Format::Shapes1, names_shapes && board.has(Legend::BLOCK_IS_1.block)),
    ];
    let formats: Vec<_> =
        candidates.into_iter().filter_map(|(format, on)| on.then_some(format)).collect();
    let is_valid = |&format: &Format| read_as(format, entry, drawings.clone()).is_ok();
    if names_shapes && !formats[1..].iter().any(is_valid) {
        return with_any_legend(entry, &drawings, as_letters);
    }
    agree(&formats, entry, &drawings)
}

/// Tries the legends that have no name here, on a board with all four digits and one 2x2.
fn with_any_legend(
    entry: &Entry,
    drawings: &Drawings,
    as_letters: Result<Puzzle, Fault>,
) -> Result<Puzzle, Fault> {
    let count = |digit| drawings.board.all().filter(|&mark| mark == digit).count();
    let has_all = ('1'..='4').all(|digit| count(digit) > 0);
    let legends = Legend::all().filter(|legend| has_all && count(legend.block) == 4);
    let tiled = legends.filter_map(|legend| legend.read(drawings.clone()).ok());
    let mut puzzles = tiled.filter_map(|tiled| entry.check(tiled.board, tiled.goal).ok());
    let first = as_letters.or_else(|fault| {
        let cause = fault.cause + "; nor do the digits tile the board as names of shapes";
        puzzles.next().ok_or(Fault { cause, ..fault })
    })?;
    if puzzles.all(|other| same(&first, &other)) {
        return Ok(first);
    }
    let cause = format!(
        "these digits read in more than one way; give each piece its own letter, \
         or use {} if each digit is one piece",
        Format::Letters
    );
    Err(drawings.board.fault((0, 0), cause))
}

/// The puzzle on which all valid readings agree, or else the first reading's fault.
fn agree(formats: &[Format], entry: &Entry, drawings: &Drawings) -> Result<Puzzle, Fault> {
    let read = |format| read_as(format, entry, drawings.clone());
    let mut valid = formats.iter().filter_map(|&format| Some((format, read(format).ok()?)));
    let Some((format, puzzle)) = valid.next() else { return read(formats[0]) };
    match valid.find(|(_, other)| !same(&puzzle, other)) {
        Some((other, _)) => {
            let cause = ambiguous([format, other].map(|format| (gist(format), format)));
            Err(drawings.board.fault((0, 0), cause))
        }
        None => Ok(puzzle),
    }
}

fn same(a: &Puzzle, b: &Puzzle) -> bool {
    (&a.family, &a.start) == (&b.family, &b.start)
}

/// What sets a reading apart from the others.
fn gist(format: Format) -> &'static str {
    match format {
        Format::TorontoArrows => "Toronto arrows, where each 2 is a square",
        Format::TorontoDigits => "Toronto digits, where each 7 is a square",
        Format::Shapes4 => "shapes, where 4 is a 2x2 and each 1 a square",
        Format::Shapes1 => "shapes, where 1 is a 2x2 and each 4 a square",
        Format::Chinese => "a Chinese grid, with its soldiers, names and empty cells",
        _ => "one piece for each mark",
    }
}

//! A record as the notations see it while they decide whether it is theirs.

use std::cell::OnceCell;

use crate::common::text;
use crate::formats::error::{Fault, left_out};
use crate::formats::fields::{Fields, Rows, Strictness};
use crate::formats::grid::cells::CellSplitter;
use crate::formats::grid::gaps::with_dots;
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::one_line::SquareLine;
use crate::formats::grid::sketch::Drawings;
use crate::formats::grid::{frame, heading, one_line};
use crate::formats::options::Format;
use crate::formats::text::marks::BLANK;
use crate::formats::text::words::bare;
use crate::puzzle::Puzzle;

/// A puzzle, or the reason why its text is refused.
pub type Parsed = Result<Puzzle, Fault>;

/// What a notation makes of a record that may be its own.
#[expect(clippy::large_enum_variant, reason = "a box would cost every record an allocation")]
pub enum Claim {
    /// The record shows signs of the notation, or the caller has named it.
    Firm(Parsed),
    /// Nothing speaks for it or against it. The record is read so only if no claim is firm.
    Weak(fn(&Candidate) -> Parsed),
}

/// A record's fields, and the views of its board that several notations need.
pub struct Candidate<'a> {
    pub fields: &'a Fields<'a>,
    /// The board, if it is written on one line.
    pub line: Option<&'a str>,
    unframed: OnceCell<Option<Unframed<'a>>>,
    drawings: OnceCell<Option<Drawings>>,
}

/// A board's rows, apart from what stood around them.
pub struct Unframed<'a> {
    /// The lines of numbers above the board.
    pub sizes: Vec<SizeLine<'a>>,
    pub rows: Vec<&'a str>,
    /// A line or a bar of the frame, if there was one.
    pub dropped: Option<&'a str>,
    /// Whether lines of dashes were kept, as rows of gates.
    keeps_rules: bool,
}

impl<'a> Candidate<'a> {
    pub fn new(fields: &'a Fields<'a>, line: Option<&'a str>) -> Self {
        Self { fields, line, unframed: OnceCell::new(), drawings: OnceCell::new() }
    }

    /// Whether the caller has named the notation.
    pub fn is_named(&self) -> bool {
        self.fields.format.is_some()
    }

    /// Whether the board's text has this character anywhere.
    pub fn mentions(&self, mark: char) -> bool {
        self.fields.board.iter().any(|row| row.text.contains(mark))
    }

    /// Whether the line is one row of a native board, and is not to be folded into several.
    pub fn is_one_row(&self) -> bool {
        let Fields { format, strictness, rules, .. } = *self.fields;
        self.line.is_some_and(|line| match format {
            Some(format) => format == Format::Native,
            None => {
                strictness == Strictness::Native
                    && (rules.split || one_line::has_whole_pieces(bare(line)))
            }
        })
    }

    /// The line, if it has the cells of a square board.
    pub fn square_line(&self) -> Option<SquareLine<'a>> {
        let line = self.line.filter(|line| !self.is_one_row() && !line.contains('\n'))?;
        SquareLine::of(bare(line)).filter(|square| !square.cells.contains('/'))
    }

    /// The board's rows as they were written. `None` for a line that folds into no board.
    pub fn rows(&self) -> Option<Vec<&'a str>> {
        let Some(line) = self.line else {
            return Some(texts(&self.fields.board)).filter(|rows| !rows.is_empty());
        };
        if self.is_one_row() || line.contains(['/', '\n']) {
            return Some(one_line::joined_rows(line));
        }
        if let Some(square) = self.square_line().filter(SquareLine::is_usual) {
            return Some(one_line::fold(square.cells, square.side));
        }
        // Without this test, a mistyped code or line would pass for a board of one row.
        let is_row = self.is_named()
            || self.fields.rules.split
            || (line.contains('.') && one_line::has_whole_pieces(bare(line)));
        one_line::usual_board(line).or_else(|| is_row.then(|| vec![line]))
    }

    /// The rows without what stands around them. `None` for a line that folds into no board.
    pub fn unframed(&self) -> Option<&Unframed<'a>> {
        let unframe = |mut rows: Vec<&'a str>| {
            let sizes = heading::size_lines(&rows);
            rows.drain(..sizes.len());
            // A line of dashes that the goal has too is a row of gates.
            let is_like_goal =
                self.goal_rows(rows.len()).is_some_and(|goal| goal.len() == rows.len());
            let dropped = frame::strip(&mut rows, is_like_goal);
            let dropped = heading::strip_column_numbers(&mut rows).or(dropped);
            Unframed { sizes, rows, dropped, keeps_rules: is_like_goal }
        };
        self.unframed.get_or_init(|| self.rows().map(unframe)).as_ref()
    }

    /// The board and its goal, split into cells. `None` for a line that folds into no board.
    pub fn drawings(&self) -> Option<&Drawings> {
        let draw = || {
            if self.fields.format != Some(Format::Native) {
                let rows = &self.unframed()?.rows;
                let mut drawings = self.draw_unframed(rows);
                if self.account_for_sizes(&mut drawings) {
                    return Some(drawings);
                }
            }
            let rows = self.rows()?;
            Some(self.draw(&rows, self.goal_rows(rows.len())))
        };
        self.drawings.get_or_init(draw).as_ref()
    }

    /// Takes each line of numbers above a board for its name, or else notes it as its size.
    /// Returns false if one can be neither.
    pub fn account_for_sizes(&self, drawings: &mut Drawings) -> bool {
        let Some(Unframed { sizes, rows, .. }) = self.unframed() else { return true };
        let has = |wanted: fn(char) -> bool| rows.iter().any(|row| row.trim().contains(wanted));
        sizes.iter().all(|line| {
            // Above digits, a number may be a row that has lost some.
            let may_be_name = line.second.is_none()
                && self.fields.name.is_none()
                && drawings.name.is_none()
                && !has(|c| matches!(c, '1'..='9'));
            let is_size = line.describes(&drawings.board);
            if may_be_name && !(is_size && has(|c| "0 ,;\t".contains(c))) {
                drawings.name = Some(line.text.trim().into());
                return true;
            }
            drawings.notes.extend(left_out([line.text]));
            is_size || line.second.is_none() && !has(|c| matches!(c, '1'..='9'))
        })
    }

    /// Splits rows that come from [`Self::unframed`] into cells, and the goal's likewise.
    pub fn draw_unframed(&self, rows: &[&'a str]) -> Drawings {
        let unframed = self.unframed();
        let mut goal = self.goal_rows(rows.len());
        if let Some(goal) = &mut goal {
            frame::strip(goal, unframed.is_some_and(|unframed| unframed.keeps_rules));
            heading::strip_column_numbers(goal);
        }
        let mut drawings = self.draw(rows, goal);
        drawings.notes.extend(left_out(unframed.and_then(|unframed| unframed.dropped)));
        drawings
    }

    /// Splits a board and its goal into cells.
    pub fn draw(&self, board: &[&'a str], goal: Option<Vec<&'a str>>) -> Drawings {
        let pad = self.line.map_or(self.fields.is_text, |line| line.contains('\n'));
        let mut cells = CellSplitter::new(board, goal.as_deref().unwrap_or_default());
        cells.is_native = self.fields.format == Some(Format::Native);
        let board = cells.sketch(board, pad);
        let aim = self.fields.goal.as_ref().map(|(aim, _)| *aim);
        Drawings::new(board, aim.zip(goal.map(|rows| cells.sketch(&rows, pad))))
    }

    /// The rows of the goal of a board of this height.
    pub fn goal_rows(&self, height: usize) -> Option<Vec<&'a str>> {
        self.fields.goal.as_ref().map(|(_, rows)| one_line::goal_rows(texts(rows), height))
    }

    /// Reads the drawings, once `translate` has put them into the native alphabet.
    pub fn read_with(&self, translate: &dyn Fn(Drawings) -> Result<Drawings, Fault>) -> Parsed {
        let drawings = self.drawings().ok_or_else(|| self.no_board())?;
        // Among spaces and other marks than digits, a size that is wrong must not pass for a row.
        if let Some(Unframed { sizes, rows, .. }) = self.unframed().filter(|_| !self.is_named())
            && let Some(line) = sizes.first().filter(|_| drawings.board.has(BLANK))
            && !rows.iter().any(|row| row.contains(char::is_numeric))
        {
            line.check(self.draw_unframed(rows).board.rectangle()?)?;
        }
        let mut puzzle = self.fields.check(translate(drawings.clone())?)?;
        puzzle.par = puzzle.par.or_else(|| self.square_line().filter(SquareLine::is_usual)?.count);
        Ok(puzzle)
    }

    /// Reads each mark as one piece, which is what a grid means unless a notation knows better.
    pub fn as_letters(&self) -> Parsed {
        self.read_with(&with_dots)
    }

    /// Whether the board has a `.` and comes with native syntax, so that it may well be native.
    pub fn looks_native(&self) -> bool {
        self.fields.strictness == Strictness::Native && self.has('.')
    }

    pub fn has(&self, mark: char) -> bool {
        self.drawings().is_some_and(|drawings| drawings.board.has(mark))
    }

    /// A fault at the start of the board.
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        match self.drawings() {
            Some(drawings) => drawings.board.fault((0, 0), cause),
            None => Fault::at(self.line.map_or(self.fields.whole, bare), cause),
        }
    }

    fn no_board(&self) -> Fault {
        self.fault(match self.line {
            Some(line) => format!(
                "this is no layout code, and a board on one line has 20 or 36 cells or rows joined \
                 by `/`; this has {}",
                text::counted(bare(line).chars().count() as u64, "characters")
            ),
            None => "this puzzle has no board".into(),
        })
    }
}

pub fn texts<'a>(rows: &'a Rows) -> Vec<&'a str> {
    rows.iter().map(|row| &*row.text).collect()
}

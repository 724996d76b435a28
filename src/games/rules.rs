//! What makes some pieces on a board a puzzle of one game.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::masks::Mask;
use crate::common::bits::Bits;
use crate::common::sort::sort_by_number;
use crate::puzzle::{Aim, Direction, Draft, Drawing, Grid, Puzzle, Rules, Size};

/// The pieces of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shapes {
    Polyominoes,
    Cars,
}

impl fmt::Display for Shapes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["polyominoes", "cars"][*self as usize])
    }
}

/// The mark of the goal piece. The other pieces take the letters after it, in reading order.
pub const GOAL_MARK: char = 'A';

fn marks() -> impl Iterator<Item = char> {
    (GOAL_MARK..='Z').chain('a'..='z').chain('α'..='ω')
}

/// Pieces and walls on a board.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arrangement {
    /// The goal piece is first.
    pub pieces: Vec<Mask>,
    pub walls: Mask,
}

impl Arrangement {
    /// Reads a board that has the marks of [`GameRules::draft`].
    pub fn read(rows: &[String]) -> Self {
        let board = rows.concat();
        let cells = |wanted: char| -> Mask {
            board.chars().zip(0..).map(|(mark, cell)| Mask::from(mark == wanted) << cell).sum()
        };
        Self {
            pieces: marks().map(cells).take_while(|&piece| piece != 0).collect(),
            walls: cells('#'),
        }
    }

    pub fn empty(&self, grid: &Grid) -> Mask {
        self.pieces.iter().fold(grid.all & !self.walls, |empty, piece| empty & !piece)
    }
}

/// One game on one board.
#[derive(Clone, Copy, Debug)]
pub struct GameRules {
    pub shapes: Shapes,
    pub size: Size,
    pub grid: Grid,
}

impl GameRules {
    pub fn new(shapes: Shapes, size: Size) -> Self {
        Self { shapes, size, grid: Grid::new(size) }
    }

    /// The row of the red car.
    pub fn red_row(&self) -> u32 {
        (self.grid.height - 1) / 2
    }

    /// Where the goal piece must go.
    pub fn goal(&self, piece: Mask) -> Mask {
        match self.shapes {
            Shapes::Polyominoes => self.grid.at_far_corner(piece),
            Shapes::Cars => self.grid.slide(piece, Direction::Right),
        }
    }

    fn draw(&self, pieces: &[Mask], walls: Mask) -> Drawing {
        let mut cells = vec!['.'; self.grid.area()];
        for (piece, mark) in pieces.iter().copied().zip(marks()).chain([(walls, '#')]) {
            piece.indices().for_each(|cell| cells[cell as usize] = mark);
        }
        cells.chunks(self.size.width.into()).map(Vec::from).collect()
    }

    pub fn draft(&self, arrangement: &Arrangement) -> Draft {
        let mut pieces = arrangement.pieces.clone();
        sort_by_number(&mut pieces[1..], |piece| piece.trailing_zeros() as usize);
        Draft {
            rules: Rules { axis: self.shapes == Shapes::Cars, ..Rules::default() },
            board: self.draw(&pieces, arrangement.walls),
            goal: Some((Aim::Goal, self.draw(&[self.goal(pieces[0])], 0))),
            ..Draft::default()
        }
    }

    /// No wall may stand on the goal.
    pub fn puzzle(&self, arrangement: &Arrangement) -> Puzzle {
        self.draft(arrangement).check().expect("the pieces are whole, and the goal is clear")
    }
}

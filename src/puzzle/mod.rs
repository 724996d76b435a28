//! Boards, pieces, goals and metrics. A [`Draft`] is checked once, and the rest trusts the result.

mod array;
mod code;
mod draft;
mod family;
mod geometry;
mod grid;
mod identity;
mod maze;
mod metric;
mod moves;
mod note;
mod player;
mod position;
mod setup;
mod stored;
mod symmetry;
mod target;
mod transcript;

pub use array::ArrayCodec;
pub use code::Code;
pub use draft::{Aim, Draft, Drawing, MAX_CELLS, MAX_PIECES, Rules, Sheet, drawing};
pub use family::{Family, Floor, Kind, Layout};
pub use geometry::{Cell, Direction, Shape, Size};
pub use grid::Grid;
pub use identity::{Fingerprint, Fingerprinter};
pub use maze::Maze;
pub use metric::Metric;
pub use moves::{Move, MoveError};
pub use note::{Note, NoteKind, Reading, label};
pub use player::Player;
pub use position::Position;
pub use setup::Setup;
pub use symmetry::{Symmetry, Transform};
pub use transcript::Transcript;

/// How the goal was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    Drawn(Aim, Vec<String>),
    /// The default goal, or none if the board has no default.
    Implied,
}

/// A checked puzzle: a board, the pieces where they start, and perhaps a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) name: Option<String>,
    pub(crate) par: Option<u32>,
    pub(crate) rules: Rules,
    pub(crate) goal: Goal,
    pub(crate) family: Family,
    pub(crate) start: Layout,
    /// The user's mark for each place in `start`.
    pub(crate) marks: Vec<char>,
    /// The metric of `par`, if the author gave it.
    pub(crate) par_metric: Option<Metric>,
    pub(crate) reading: Reading,
}

impl Puzzle {
    /// The name that the author gave.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The optimum that the author claims.
    pub fn par(&self) -> Option<u32> {
        self.par
    }

    /// The metric in which the par is counted, if the author gave it.
    pub fn par_metric(&self) -> Option<Metric> {
        self.par_metric
    }

    /// What had to be assumed in reading the puzzle.
    pub fn notes(&self) -> &[Note] {
        &self.reading.notes
    }

    /// Each mark that the reader had to choose, with what the author wrote. A mark is one character
    /// of its own, so it cannot be `12`, or one of several `卒`.
    pub fn legend(&self) -> &[(char, String)] {
        &self.reading.legend
    }

    /// The start, a string for each row.
    pub fn board(&self) -> Vec<String> {
        self.draw(&self.start.0)
    }

    /// The goal or the target, a string for each row. A default goal is drawn out.
    pub fn goal(&self) -> Option<Vec<String>> {
        self.goal_rows().map(|(_, rows)| rows)
    }

    /// Whether the goal is out of reach even on the bare board, as a default goal on a wall is.
    pub fn has_goal_on_wall(&self) -> bool {
        let family = &self.family;
        family.kinds.iter().any(|kind| kind.named && !family.admits(kind, kind.wanted[0]))
    }

    /// The common code of the start, such as `1A9BF0C`. Only a bare 4x5 board with one 2x2,
    /// dominoes, squares and two or more empty cells has one. It holds no goal and no rules.
    pub fn code(&self) -> Option<String> {
        Code::of(&self.family, &self.start.0).map(|code| code.to_string())
    }

    /// The same layout's five-character code, such as `4WVE1`.
    pub fn short_code(&self) -> Option<String> {
        Code::of(&self.family, &self.start.0).map(Code::short)
    }

    /// Whether the two have the same board, shapes, rules and goal, whatever their starts and marks.
    pub fn is_same_family(&self, other: &Self) -> bool {
        self.family == other.family
    }

    /// The goal or target as it was drawn, or the default goal drawn out.
    pub(crate) fn goal_rows(&self) -> Option<(Aim, Vec<String>)> {
        if let Goal::Drawn(aim, rows) = &self.goal {
            return Some((*aim, rows.clone()));
        }
        let mut rows = Vec::new();
        self.family.draw_default_goal_over(&self.marks, &mut rows)?;
        Some((Aim::Goal, rows))
    }

    /// The same goal and rules from another start, which has the pieces that the goal needs.
    pub(crate) fn with_board(&self, rows: &[String]) -> Self {
        let goal = match &self.goal {
            Goal::Drawn(aim, rows) => Some((*aim, drawing(rows))),
            Goal::Implied => None,
        };
        let draft = Draft { rules: self.rules, board: drawing(rows), goal, ..Draft::default() };
        let mut puzzle = draft.check().expect("the pieces are those of a checked puzzle");
        // The rows do not show a gate that a piece stands on.
        puzzle.family.floor.clone_from(&self.family.floor);
        puzzle
    }

    /// Whether the two differ in nothing but their marks, names and pars.
    pub(crate) fn plays_as(&self, other: &Self) -> bool {
        (&self.family, &self.start) == (&other.family, &other.start)
    }

    /// The row and column of each gate that a piece stands on at the start.
    pub(crate) fn covered_gates(&self) -> Vec<[usize; 2]> {
        let Family { floor, size, .. } = &self.family;
        let named = self.family.pieces().zip(&self.start.0).filter(|(kind, _)| kind.named);
        let cells = named.flat_map(|(kind, &corner)| kind.shape.cells(corner));
        let gates = cells.filter(|cell| floor[cell.index()] == Floor::Gate);
        gates.map(|cell| <[u16; 2]>::from(size.row_and_column(cell)).map(usize::from)).collect()
    }

    /// Makes a gate of each cell. Returns false if one is no open cell of the board, or lies under
    /// a piece that may not enter gates.
    #[must_use]
    pub(crate) fn add_gates(&mut self, cells: &[[usize; 2]]) -> bool {
        let Self { family, start, .. } = self;
        let width = usize::from(family.size.width);
        for &[row, column] in cells {
            match family.floor.chunks_mut(width).nth(row).and_then(|row| row.get_mut(column)) {
                None | Some(Floor::Wall) => return false,
                Some(floor) => *floor = Floor::Gate,
            }
        }
        cells.is_empty() || family.pieces().zip(&start.0).all(|(kind, &at)| family.admits(kind, at))
    }

    /// The marks of the pieces that the goal names.
    pub fn goal_pieces(&self) -> Vec<char> {
        let pieces = self.family.pieces().zip(&self.marks);
        pieces.filter(|(kind, _)| kind.named).map(|(_, &mark)| mark).collect()
    }

    /// The board with each piece, in the order of `marks`, at its corner.
    pub(crate) fn draw(&self, corners: &[Cell]) -> Vec<String> {
        self.family.draw(&self.marks, corners)
    }
}

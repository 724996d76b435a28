//! A puzzle as drawn, and the one check that turns it into a [`Puzzle`].

use smallvec::smallvec;

use super::family::{Family, Floor, Kind, Layout};
use super::geometry::{Cell, Direction, Shape, Size};
use super::{Goal, Puzzle};
use crate::common::text;

/// The most cells on a board, walls included.
pub const MAX_CELLS: usize = 512;
/// The most pieces on a board.
pub const MAX_PIECES: usize = 128;

/// Rows of marks in the native alphabet: `.`, `#`, `-`, and any other character for a piece.
pub type Drawing = Vec<Vec<char>>;

pub fn drawing(rows: &[String]) -> Drawing {
    rows.iter().map(|row| row.chars().collect()).collect()
}

/// The optional rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Long straight pieces keep to their axis.
    pub axis: bool,
    /// One piece may lie in separate patches.
    pub split: bool,
}

impl Rules {
    pub fn names(self) -> Vec<&'static str> {
        let all = [(self.axis, "axis"), (self.split, "split")];
        all.into_iter().filter_map(|(on, name)| on.then_some(name)).collect()
    }
}

/// How a second drawing is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// These very pieces, by their marks.
    Goal,
    /// Any pieces of these shapes.
    Target,
}

impl Aim {
    pub fn name(self) -> &'static str {
        match self {
            Self::Goal => "goal",
            Self::Target => "target",
        }
    }
}

/// What a reader found, not yet checked.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub name: Option<String>,
    pub par: Option<u32>,
    pub rules: Rules,
    pub board: Drawing,
    pub goal: Option<(Aim, Drawing)>,
}

/// One of a draft's two drawings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Board,
    Goal,
}

/// Why a draft is no puzzle. Rows and columns count from 0, and may lie just past the drawing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub sheet: Sheet,
    pub row: usize,
    pub column: usize,
    pub cause: String,
}

/// All the cells that bear one mark.
struct Figure {
    mark: char,
    shape: Shape,
    corner: Cell,
}

/// A drawing that is known to be a rectangle.
struct Rectangle {
    sheet: Sheet,
    size: Size,
    marks: Vec<char>,
}

impl Rectangle {
    fn new(sheet: Sheet, rows: &Drawing) -> Result<Self, Flaw> {
        let flaw = |row, column, cause| Err(Flaw { sheet, row, column, cause });
        let width = rows.first().map_or(0, Vec::len);
        if width == 0 {
            return flaw(0, 0, "the drawing has no cells".into());
        }
        for (row, marks) in rows.iter().enumerate() {
            if (row + 1) * width > MAX_CELLS {
                let cause =
                    format!("the board has more than {MAX_CELLS} cells, which is the limit");
                return flaw(row, MAX_CELLS - row * width, cause);
            }
            if marks.len() != width {
                return flaw(row, marks.len().min(width), Draft::uneven_row(marks.len(), width));
            }
            if let Some(column) =
                marks.iter().position(|&c| c.is_whitespace() || text::is_active(c))
            {
                let cause = format!("{:?} cannot mark a cell; an empty cell is `.`", marks[column]);
                return flaw(row, column, cause);
            }
        }
        let size = Size { width: width as u16, height: rows.len() as u16 };
        Ok(Self { sheet, size, marks: rows.concat() })
    }

    fn flaw(&self, cell: Cell, cause: String) -> Flaw {
        let (row, column) = self.size.row_and_column(cell);
        Flaw { sheet: self.sheet, row: row.into(), column: column.into(), cause }
    }

    fn flaw_in(&self, figure: &Figure, cause: String) -> Flaw {
        self.flaw(figure.shape.first_cell(figure.corner), cause)
    }

    fn figures(&self) -> Result<Vec<Figure>, Flaw> {
        let mut found = Vec::<Figure>::with_capacity(16);
        // Until the end, each shape has the cells themselves.
        for (cell, &mark) in self.size.cells().zip(&self.marks) {
            if Floor::from_mark(mark).is_some() {
                continue;
            }
            if let Some(known) = found.iter_mut().rfind(|known| known.mark == mark) {
                known.shape.offsets.push(cell.0);
            } else if found.len() < MAX_PIECES {
                let shape =
                    Shape { size: Size { width: 1, height: 1 }, offsets: smallvec![cell.0] };
                found.push(Figure { mark, shape, corner: cell });
            } else {
                let cause = format!("there are more than {MAX_PIECES} pieces, which is the limit");
                return Err(self.flaw(cell, cause));
            }
        }
        found.iter_mut().for_each(|figure| figure.corner = figure.shape.normalise(self.size));
        Ok(found)
    }

    fn check_joined(&self, figure: &Figure) -> Result<(), Flaw> {
        if figure.shape.offsets.len() == figure.shape.size.area() {
            return Ok(());
        }
        let mut apart: Vec<_> = figure.shape.cells(figure.corner).collect();
        let mut joined = vec![apart.remove(0)];
        while let Some(cell) = joined.pop() {
            let beside = Direction::ALL.map(|direction| self.size.step(cell, direction));
            joined.extend(apart.extract_if(.., |other| beside.contains(&Some(*other))));
        }
        let Some(&cell) = apart.first() else { return Ok(()) };
        let cause = format!(
            "piece {} lies in separate places; give each part its own letter, or add `rules: split`",
            figure.mark
        );
        Err(self.flaw(cell, cause))
    }
}

impl Draft {
    /// What is wrong with a row of `length` cells in a drawing of another width.
    pub(crate) fn uneven_row(length: usize, width: usize) -> String {
        format!("this row has {}, but the first has {width}", text::counted(length as u64, "cells"))
    }

    /// Checks everything that the search then takes on trust.
    pub fn check(&self) -> Result<Puzzle, Flaw> {
        let board = Rectangle::new(Sheet::Board, &self.board)?;
        let pieces = board.figures()?;
        if pieces.is_empty() {
            return Err(board.flaw(Cell(0), "the board has no piece".into()));
        }
        if !self.rules.split {
            pieces.iter().try_for_each(|piece| board.check_joined(piece))?;
        }
        let (aim, wanted) = match &self.goal {
            Some((aim, rows)) => (*aim, wanted_figures(*aim, rows, &board, &pieces)?),
            None => (Aim::Goal, default_goal(&pieces, board.size).into_iter().collect()),
        };

        let kind_of = |piece: Figure| {
            let is_for = |figure: &&Figure| match aim {
                Aim::Goal => figure.mark == piece.mark,
                Aim::Target => figure.shape == piece.shape,
            };
            let wanted: Vec<_> = wanted.iter().filter(is_for).map(|figure| figure.corner).collect();
            let named = aim == Aim::Goal && !wanted.is_empty();
            (Kind { shape: piece.shape, named, wanted, count: 1 }, piece.corner, piece.mark)
        };
        let mut sorted: Vec<_> = pieces.into_iter().map(kind_of).collect();
        // Figures come in reading order, and that is the order of alike pieces' corners.
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        let (start, marks) = sorted.iter().map(|piece| (piece.1, piece.2)).unzip();
        let mut kinds: Vec<Kind> = Vec::new();
        for (kind, ..) in sorted {
            match kinds.last_mut() {
                Some(last) if last.is_like(&kind) => last.count += 1,
                _ => kinds.push(kind),
            }
        }
        let floor = board.marks.iter().map(|&mark| Floor::from_mark(mark).unwrap_or(Floor::Open));

        Ok(Puzzle {
            name: self.name.clone(),
            par: self.par,
            rules: self.rules,
            goal: match &self.goal {
                Some((aim, rows)) => {
                    Goal::Drawn(*aim, rows.iter().map(String::from_iter).collect())
                }
                None => Goal::Implied,
            },
            family: Family {
                size: board.size,
                floor: floor.collect(),
                kinds,
                axis: self.rules.axis,
            },
            start: Layout(start),
            marks,
            par_metric: None,
            reading: Default::default(),
        })
    }
}

/// The only 2x2, at the bottom centre of a board of even width.
fn default_goal(pieces: &[Figure], size: Size) -> Option<Figure> {
    let mut blocks = pieces.iter().filter(|piece| piece.shape.is_rectangle(2, 2));
    let block =
        blocks.next().filter(|_| blocks.next().is_none() && size.width.is_multiple_of(2))?;
    let corner = size.cell(size.height - 2, size.width / 2 - 1);
    Some(Figure { mark: block.mark, shape: block.shape.clone(), corner })
}

/// The figures of a goal or target, each of which some piece could fill.
fn wanted_figures(
    aim: Aim,
    rows: &Drawing,
    board: &Rectangle,
    pieces: &[Figure],
) -> Result<Vec<Figure>, Flaw> {
    let (goal, word) = (Rectangle::new(Sheet::Goal, rows)?, aim.name());
    if goal.size != board.size {
        let (Size { width, height }, full) = (goal.size, board.size);
        let cause = format!(
            "the {word} is {width} wide and {height} high, but the board is {} wide and {} high",
            full.width, full.height
        );
        return Err(goal.flaw(Cell(0), cause));
    }
    let figures = goal.figures()?;
    if figures.is_empty() {
        return Err(goal.flaw(Cell(0), format!("the {word} draws no piece")));
    }
    for (index, figure) in figures.iter().enumerate() {
        let mark = figure.mark;
        let alike = |all: &[Figure]| all.iter().filter(|other| other.shape == figure.shape).count();
        let namesake = pieces.iter().find(|piece| piece.mark == mark);
        let on_wall =
            figure.shape.cells(figure.corner).any(|cell| board.marks[cell.index()] == '#');
        let cause = match (aim, namesake) {
            (Aim::Goal, None) => format!("the goal names piece {mark}, which is not on the board"),
            (Aim::Goal, Some(piece)) if piece.shape != figure.shape => {
                format!("the goal draws piece {mark} in another shape than the board does")
            }
            (Aim::Target, _) if alike(pieces) == 0 => {
                format!("the target's {mark} has a shape that no piece has")
            }
            (Aim::Target, _) if alike(&figures[..=index]) > alike(pieces) => {
                format!("the target draws more pieces shaped like its {mark} than the board has")
            }
            _ if on_wall => format!("the {word} puts {mark} on a wall"),
            _ => continue,
        };
        return Err(goal.flaw_in(figure, cause));
    }
    Ok(figures)
}

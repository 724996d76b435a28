//! A grid maze: a second, tiny state space for the same level loop.

use std::sync::atomic::AtomicU32;

use bitvec::vec::BitVec;

use crate::error::Stop;
use crate::search::{Context, Listed, UNREACHED, distances};

/// A row and a column, from 0 at the top left.
pub type Square = (usize, usize);

/// A rectangle of open cells and walls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    columns: usize,
    /// One bit for each cell in reading order, set for a wall.
    walls: BitVec,
}

impl Maze {
    /// Cells and distances are `u32`, with one value spare for "unreached".
    pub(crate) const MAX_CELLS: usize = u32::MAX as usize;

    /// `walls` holds whole rows: at least one cell, and at most `MAX_CELLS`.
    pub(crate) fn new(columns: usize, walls: BitVec) -> Self {
        debug_assert!(!walls.is_empty() && walls.len().is_multiple_of(columns));
        Self { columns, walls }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.walls.len() / self.columns
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Whether the cell is on the grid and not a wall.
    pub fn is_open(&self, row: usize, column: usize) -> bool {
        row < self.rows() && column < self.columns && !self.walls[row * self.columns + column]
    }

    /// Calls `visit` with each open cell beside `cell`.
    #[inline]
    fn each_neighbour(&self, cell: usize, mut visit: impl FnMut(usize)) {
        let column = (cell as u32 % self.columns as u32) as usize;
        let beside = [
            cell.checked_sub(self.columns),
            (column > 0).then(|| cell - 1),
            (column + 1 < self.columns).then_some(cell + 1),
            Some(cell + self.columns).filter(|&below| below < self.walls.len()),
        ];
        beside.into_iter().flatten().filter(|&next| !self.walls[next]).for_each(&mut visit);
    }

    /// The steps from `from` to every cell. A wall, or a square off the grid, reaches nothing.
    pub(crate) fn flood(&self, from: Square, context: &Context) -> Result<Flood<'_>, Stop> {
        let cells = self.walls.len();
        let _lease = context.budget.lease(cells * size_of::<u32>() + cells / 8)?;
        let list = |cell, all: &mut Vec<u64>| {
            self.each_neighbour(cell as usize, |next| all.push(next as u64))
        };
        let seed = self.is_open(from.0, from.1).then(|| (from.0 * self.columns + from.1) as u64);
        let steps = distances(&Listed(list), cells, Vec::from_iter(seed), context)?;
        Ok(Flood { maze: self, steps: steps.into_iter().map(AtomicU32::into_inner).collect() })
    }
}

/// The steps from one cell of a maze to every other.
#[derive(Clone, Debug)]
pub struct Flood<'a> {
    pub(crate) maze: &'a Maze,
    steps: Vec<u32>,
}

impl Flood<'_> {
    /// The fewest steps to a cell, unless it is a wall, cut off, or off the grid.
    pub fn distance(&self, row: usize, column: usize) -> Option<u32> {
        let cell = self.maze.is_open(row, column).then(|| row * self.maze.columns + column)?;
        Some(self.steps[cell]).filter(|&steps| steps != UNREACHED)
    }

    /// A shortest way to a cell, both ends included, as rows and columns.
    pub fn path(&self, row: usize, column: usize) -> Option<Vec<(usize, usize)>> {
        Some(self.trail((row, column))?.squares().collect())
    }

    pub(crate) fn reached(&self) -> u64 {
        self.steps.iter().filter(|&&steps| steps != UNREACHED).count() as u64
    }

    pub(crate) fn farthest(&self) -> u32 {
        self.steps.iter().copied().filter(|&steps| steps != UNREACHED).max().unwrap_or(0)
    }

    pub(crate) fn trail(&self, (row, column): Square) -> Option<Trail> {
        let columns = self.maze.columns;
        let mut cells = vec![0; self.distance(row, column)? as usize + 1];
        let mut at = row * columns + column;
        for (steps, cell) in cells.iter_mut().enumerate().rev() {
            *cell = at as u32;
            self.maze.each_neighbour(at, |next| {
                if (self.steps[next] as usize) < steps {
                    at = next;
                }
            });
        }
        Some(Trail { cells, columns })
    }
}

/// A path in four bytes a step, since it can wind through half of a maze.
pub struct Trail {
    cells: Vec<u32>,
    columns: usize,
}

impl Trail {
    pub fn squares(&self) -> impl ExactSizeIterator<Item = Square> {
        self.cells.iter().map(|&cell| (cell as usize / self.columns, cell as usize % self.columns))
    }
}

//! The steps from one cell to every other, and a shortest path.

use std::sync::atomic::AtomicU32;

use super::Maze;
use crate::error::Stop;
use crate::search::{Context, Listed, UNREACHED, distances};

/// A row and a column, from 0 at the top left.
pub type Coordinates = (usize, usize);

impl Maze {
    /// The steps from `from` to every cell. A wall, or a cell off the grid, reaches nothing.
    pub(crate) fn flood(&self, from: Coordinates, context: &Context) -> Result<Flood<'_>, Stop> {
        let cells = self.rows() * self.columns();
        let _lease = context.budget.lease(cells * size_of::<u32>() + cells / 8)?;
        let list = |cell, all: &mut Vec<u64>| {
            self.each_neighbour(cell as usize, |next| all.push(next as u64))
        };
        let seed = self.is_open(from.0, from.1).then(|| (from.0 * self.columns() + from.1) as u64);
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
        let cell = self.maze.is_open(row, column).then(|| row * self.maze.columns() + column)?;
        Some(self.steps[cell]).filter(|&steps| steps != UNREACHED)
    }

    /// A shortest way to a cell, both ends included, as rows and columns.
    pub fn path(&self, row: usize, column: usize) -> Option<Vec<(usize, usize)>> {
        Some(self.trail((row, column))?.coordinates().collect())
    }

    pub(crate) fn reached(&self) -> u64 {
        self.steps.iter().filter(|&&steps| steps != UNREACHED).count() as u64
    }

    pub(crate) fn farthest(&self) -> u32 {
        self.steps.iter().copied().filter(|&steps| steps != UNREACHED).max().unwrap_or(0)
    }

    pub(crate) fn trail(&self, (row, column): Coordinates) -> Option<Trail> {
        let columns = self.maze.columns();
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
    pub fn coordinates(&self) -> impl ExactSizeIterator<Item = Coordinates> {
        self.cells.iter().map(|&cell| (cell as usize / self.columns, cell as usize % self.columns))
    }
}

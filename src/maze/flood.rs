//! The steps from one cell to every other, and a shortest path.

use super::grid::Maze;
use crate::error::Stop;
use crate::progress::Usage;
use crate::query::Query;
use crate::search::Listed;
use crate::tables::Distances;

/// A row and a column, from 0 at the top left.
type Coordinates = (usize, usize);

impl Maze {
    /// The steps from `from` to every cell. A wall, or a cell off the grid, reaches nothing.
    pub(crate) fn flood(&self, from: Coordinates, query: &Query) -> Result<Flood<'_>, Stop> {
        let context = &query.context;
        let cells = self.rows() * self.columns();
        let _lease = context.budget.lease(cells * size_of::<u32>() + cells / 8)?;
        let list = |cell, all: &mut Vec<u64>| {
            self.each_neighbour(cell as usize, |next| all.push(next as u64))
        };
        let seed = self.is_open(from.0, from.1).then(|| (from.0 * self.columns() + from.1) as u64);
        let steps = Distances::of_nodes(&Listed(list), cells, Vec::from_iter(seed), context)?;
        let usage = query.usage(steps.reached().count() as u64, 0);
        Ok(Flood { maze: self, steps, usage })
    }
}

/// The steps from one cell of a maze to every other.
#[derive(Clone, Debug)]
pub struct Flood<'a> {
    maze: &'a Maze,
    steps: Distances<u32>,
    usage: Usage,
}

impl Flood<'_> {
    /// The fewest steps to a cell, unless it is a wall, cut off, or off the grid.
    pub fn distance(&self, row: usize, column: usize) -> Option<u32> {
        let cell = self.maze.is_open(row, column).then(|| row * self.maze.columns() + column)?;
        self.steps.get(cell)
    }

    /// A shortest way to a cell, both ends included, as rows and columns.
    pub fn path(&self, row: usize, column: usize) -> Option<Vec<(usize, usize)>> {
        Some(self.trail(row, column)?.coordinates().collect())
    }

    /// The maze that was flooded.
    pub fn maze(&self) -> &Maze {
        self.maze
    }

    /// The steps to the farthest cell that can be reached.
    pub fn farthest(&self) -> u32 {
        self.steps.reached().max().unwrap_or(0)
    }

    /// What the search used.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The same way as [`path`](Self::path) gives, in a quarter of the memory.
    pub fn trail(&self, row: usize, column: usize) -> Option<Trail> {
        let columns = self.maze.columns();
        let mut cells = vec![0; self.distance(row, column)? as usize + 1];
        let mut at = row * columns + column;
        for (steps, cell) in cells.iter_mut().enumerate().rev() {
            *cell = at as u32;
            self.maze.each_neighbour(at, |next| {
                if self.steps.get(next).is_some_and(|nearer| (nearer as usize) < steps) {
                    at = next;
                }
            });
        }
        Some(Trail { cells, columns })
    }
}

/// A path in four bytes a step, since it can wind through half of a maze.
#[derive(Clone, Debug)]
pub struct Trail {
    cells: Vec<u32>,
    columns: usize,
}

impl Trail {
    /// The row and column of each cell, both ends included.
    pub fn coordinates(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        self.cells.iter().map(|&cell| (cell as usize / self.columns, cell as usize % self.columns))
    }
}

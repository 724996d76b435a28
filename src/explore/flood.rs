//! The steps from one cell to every other, and a shortest path.

use crate::common::error::Stop;
use crate::engine::Query;
use crate::puzzle::Maze;
use crate::run::progress::Usage;
use crate::search::{Distances, Listed};

/// A row and a column, from 0 at the top left.
type Coordinates = (usize, usize);

/// A [`Trail`] has two bits for each step.
const MOVES_A_BYTE: usize = 4;

impl Maze {
    /// The steps from `from` to every cell. A wall, or a cell off the grid, reaches nothing.
    pub(crate) fn flood(&self, from: Coordinates, query: &Query) -> Result<Flood<'_>, Stop> {
        let context = &query.context;
        let cells = self.rows() * self.columns();
        // The steps, and a trail that may pass through every cell.
        let _lease = context.budget.lease(cells * size_of::<u32>() + cells / MOVES_A_BYTE)?;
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

    /// The same way as [`path`](Self::path) gives, in two bits a step.
    pub fn trail(&self, row: usize, column: usize) -> Option<Trail> {
        let (columns, steps) = (self.maze.columns(), self.distance(row, column)? as usize);
        let mut moves = vec![0; steps.div_ceil(MOVES_A_BYTE)];
        let mut at = row * columns + column;
        for step in (0..steps).rev() {
            let to = at;
            self.maze.each_neighbour(to, |next| {
                if self.steps.get(next) == Some(step as u32) {
                    at = next;
                }
            });
            let direction = u8::from(to.abs_diff(at) == columns) << 1 | u8::from(to > at);
            moves[step / MOVES_A_BYTE] |= direction << (2 * (step % MOVES_A_BYTE));
        }
        Some(Trail { start: (at / columns, at % columns), steps, moves })
    }
}

/// A path in two bits a step, since it can wind through the whole of a maze.
#[derive(Clone, Debug)]
pub struct Trail {
    start: Coordinates,
    steps: usize,
    /// From 0 to 3: left, right, up and down.
    moves: Vec<u8>,
}

impl Trail {
    /// The row and column of each cell, both ends included.
    pub fn coordinates(&self) -> impl ExactSizeIterator<Item = (usize, usize)> {
        let (mut row, mut column) = self.start;
        (0..self.steps + 1).map(move |cell| {
            if let Some(step) = cell.checked_sub(1) {
                match self.moves[step / MOVES_A_BYTE] >> (2 * (step % MOVES_A_BYTE)) & 3 {
                    0 => column -= 1,
                    1 => column += 1,
                    2 => row -= 1,
                    _ => row += 1,
                }
            }
            (row, column)
        })
    }
}

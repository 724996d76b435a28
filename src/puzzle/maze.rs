//! A maze's cells.

use bitvec::vec::BitVec;

use super::note::{Note, Reading};

/// A rectangle of open cells and walls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    columns: usize,
    /// One bit for each cell in reading order, set for a wall.
    walls: BitVec,
    /// The row and column of the start and of the end.
    pub(crate) ends: [Option<(usize, usize)>; 2],
    pub(crate) reading: Reading,
}

impl Maze {
    /// Cells and distances are `u32`, with one value spare for "unreached".
    pub(crate) const MAX_CELLS: usize = if usize::BITS < 64 { 1 << 28 } else { u32::MAX as usize };

    /// `walls` holds whole rows: at least one cell, and at most `MAX_CELLS`.
    pub(crate) fn new(columns: usize, walls: BitVec) -> Self {
        assert!(!walls.is_empty() && walls.len().is_multiple_of(columns));
        let ends = [Some((0, 0)), Some((walls.len() / columns - 1, columns - 1))];
        Self { columns, walls, ends, reading: Reading::default() }
    }

    /// The row and column where the path starts: the marked cell, or else the top left. It is `None`
    /// if the maze is a drawing that does not show it.
    pub fn start(&self) -> Option<(usize, usize)> {
        self.ends[0]
    }

    /// The same for the end, which is otherwise the bottom right.
    pub fn end(&self) -> Option<(usize, usize)> {
        self.ends[1]
    }

    /// What had to be assumed in reading the maze.
    pub fn notes(&self) -> &[Note] {
        &self.reading.notes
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
    pub(crate) fn each_neighbour(&self, cell: usize, mut visit: impl FnMut(usize)) {
        let column = (cell as u32 % self.columns as u32) as usize;
        let beside = [
            cell.checked_sub(self.columns),
            (column > 0).then(|| cell - 1),
            (column + 1 < self.columns).then_some(cell + 1),
            Some(cell + self.columns).filter(|&below| below < self.walls.len()),
        ];
        beside.into_iter().flatten().filter(|&next| !self.walls[next]).for_each(&mut visit);
    }
}

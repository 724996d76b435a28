//! A maze's cells.

use bitvec::vec::BitVec;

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
        assert!(!walls.is_empty() && walls.len().is_multiple_of(columns));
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

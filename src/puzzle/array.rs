//! Layouts as arrays of numbers, a byte for each cell. [`Puzzle::to_array`] gives the encoding.

use super::Puzzle;
use super::draft::MAX_PIECES;
use super::family::{Family, Floor, Layout};
use super::geometry::Cell;
use super::player::Player;
use crate::common::error::Error;
use crate::common::text::counted;

const EMPTY: u8 = 0;
const WALL: u8 = u8::MAX;

/// Reads and writes the arrays of one family.
pub struct ArrayCodec<'a> {
    family: &'a Family,
    /// The board with no piece on it.
    bare: Vec<u8>,
    walls: Vec<usize>,
    empty_cells: usize,
    /// For each piece, the offsets of its cells from its corner.
    shapes: Vec<&'a [u16]>,
    /// For each piece and cell, the piece's corner if that can be its first cell.
    corners: Vec<Option<Cell>>,
}

impl<'a> ArrayCodec<'a> {
    pub fn new(family: &'a Family) -> Self {
        let number = |&floor: &Floor| if floor == Floor::Wall { WALL } else { EMPTY };
        let bare: Vec<_> = family.floor.iter().map(number).collect();
        let mut corners = vec![None; family.pieces().count() * bare.len()];
        for (kind, own) in family.pieces().zip(corners.chunks_mut(bare.len())) {
            for corner in family.places(kind) {
                own[kind.shape.first_cell(corner).index()] = Some(corner);
            }
        }
        Self {
            family,
            walls: (0..bare.len()).filter(|&cell| bare[cell] == WALL).collect(),
            empty_cells: family.empty_cells(),
            shapes: family.pieces().map(|kind| &kind.shape.offsets[..]).collect(),
            corners,
            bare,
        }
    }

    /// The length of one board.
    pub fn cells(&self) -> usize {
        self.bare.len()
    }

    pub fn pieces(&self) -> usize {
        self.shapes.len()
    }

    /// The number of boards in an array.
    pub fn count(&self, boards: &[u8]) -> Result<usize, Error> {
        match boards.len() % self.cells() {
            0 => Ok(boards.len() / self.cells()),
            rest => Err(self.wrong_length(boards.len() / self.cells(), rest)),
        }
    }

    fn wrong_length(&self, index: usize, length: usize) -> Error {
        let cause = format!("it has {}, and not {}", counted(length as u64, "cells"), self.cells());
        Error::Board { index, cause }
    }

    pub fn write(&self, corners: &[Cell], board: &mut [u8]) {
        board.copy_from_slice(&self.bare);
        for (piece, (shape, corner)) in self.shapes.iter().zip(corners).enumerate() {
            shape.iter().for_each(|offset| board[usize::from(corner.0 + offset)] = piece as u8 + 1);
        }
    }

    /// Finds the corner of each piece, in the order of their numbers, or says what is wrong.
    pub fn read(&self, board: &[u8], corners: &mut [Cell]) -> Result<(), String> {
        let mut first_cells = [0u16; 256];
        for (cell, &number) in board.iter().enumerate().rev() {
            first_cells[usize::from(number)] = cell as u16;
        }
        for (piece, (shape, found)) in self.shapes.iter().zip(corners).enumerate() {
            let is_whole = |corner: &Cell| {
                shape.iter().all(|offset| board[usize::from(corner.0 + offset)] == piece as u8 + 1)
            };
            let corner = self.corners[piece * board.len() + usize::from(first_cells[piece + 1])];
            *found = corner.filter(is_whole).ok_or_else(|| self.fault(board, Some(piece)))?;
        }
        // With the pieces and the walls in place, this count shows that nothing else is there.
        let empty_cells = board.iter().filter(|&&number| number == EMPTY).count();
        if empty_cells != self.empty_cells || self.walls.iter().any(|&cell| board[cell] != WALL) {
            return Err(self.fault(board, None));
        }
        Ok(())
    }

    /// The plainest thing that is wrong with a board, given the piece that was not found, if any.
    #[cold]
    fn fault(&self, board: &[u8], lost: Option<usize>) -> String {
        for (cell, (&number, &bare)) in self.family.size.cells().zip(board.iter().zip(&self.bare)) {
            let cause = match (number, bare) {
                (WALL, WALL) => continue,
                (_, WALL) => format!("the puzzle has a wall there, which is {WALL}"),
                (WALL, _) => "the puzzle has no wall there".into(),
                _ if usize::from(number) > self.pieces() => {
                    format!("the pieces are numbered from 1 to {}", self.pieces())
                }
                _ => continue,
            };
            let (row, column) = self.family.size.row_and_column(cell);
            return format!("the cell at {row},{column} holds {number}, but {cause}");
        }
        for (number, shape) in (1..).zip(&self.shapes) {
            let covered = board.iter().filter(|&&own| usize::from(own) == number).count();
            if covered != shape.len() {
                let covered = counted(covered as u64, "cells");
                return format!("piece {number} covers {covered}, and not {}", shape.len());
            }
        }
        let piece = lost.expect("a board with every piece and wall, and nothing else, is read");
        let gate = if self.family.floor.contains(&Floor::Gate) { ", or is on a gate" } else { "" };
        format!("piece {} has another shape than in the puzzle{gate}", piece + 1)
    }
}

const _: () = assert!(MAX_PIECES < WALL as usize);

impl Puzzle {
    /// The start as an *array*, which has a byte for each cell in reading order. An empty cell or
    /// a gate is 0, a wall is 255, and the pieces are numbered from 1.
    ///
    /// The numbers go by shape and goal, so they mean the same in every puzzle of one
    /// [family](Self::is_same_family). Alike pieces have consecutive numbers. Those are written in
    /// reading order, and are read in any order.
    ///
    /// ```
    /// let puzzle: klotski::Puzzle = "AAB/#C.".parse()?;
    /// assert_eq!(puzzle.to_array(), [3, 3, 1, 255, 2, 0]);
    /// assert_eq!(puzzle.marks(), ['B', 'C', 'A']);
    /// assert_eq!(puzzle.with_array(&[1, 0, 2, 255, 3, 3])?.board(), ["B.C", "#AA"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_array(&self) -> Vec<u8> {
        let mut board = vec![EMPTY; self.family.size.area()];
        ArrayCodec::new(&self.family).write(&self.start.0, &mut board);
        board
    }

    /// The mark of each piece, in the order of their numbers in [`to_array`](Self::to_array).
    pub fn marks(&self) -> &[char] {
        &self.marks
    }

    /// The puzzle that starts from an [array](Self::to_array), with the same marks, rules and goal,
    /// and with no name or par.
    ///
    /// # Errors
    ///
    /// [`Error::Board`] unless the array is an arrangement of this puzzle's pieces.
    pub fn with_array(&self, board: &[u8]) -> Result<Self, Error> {
        let (codec, mut corners) = (ArrayCodec::new(&self.family), self.start.0.clone());
        if board.len() != codec.cells() {
            return Err(codec.wrong_length(0, board.len()));
        }
        codec.read(board, &mut corners).map_err(|cause| Error::Board { index: 0, cause })?;
        Ok(Self { name: None, ..Player::at(self, Layout(corners)).to_puzzle() })
    }
}

//! What all the forms of Rush Hour share: straight cars, of which one must reach an edge.

use super::sketch::{Drawings, RowColumn, Sketch};
use crate::formats::error::Fault;
use crate::puzzle::{Direction, Note, NoteKind};

/// All the cells that bear one mark.
#[derive(Clone, Copy)]
pub struct Car {
    pub mark: char,
    pub first: RowColumn,
    pub last: RowColumn,
    pub length: usize,
}

impl Car {
    pub fn lies_across(&self) -> bool {
        self.length > 1
            && self.first.0 == self.last.0
            && self.last.1 + 1 == self.first.1 + self.length
    }

    pub fn is_upright(&self) -> bool {
        self.length > 1
            && self.first.1 == self.last.1
            && self.last.0 + 1 == self.first.0 + self.length
    }
}

/// The cars of a board in the native alphabet, unless some piece is no car.
pub fn cars(board: &Sketch) -> Result<Vec<Car>, Fault> {
    let mut cars: Vec<Car> = Vec::with_capacity(16);
    let mut bent = None;
    for (row, marks) in board.marks.iter().enumerate() {
        for (column, &mark) in marks.iter().enumerate().filter(|(_, c)| !matches!(c, '.' | '#')) {
            let cell = (row, column);
            let Some(car) = cars.iter_mut().find(|car| car.mark == mark) else {
                cars.push(Car { mark, first: cell, last: cell, length: 1 });
                continue;
            };
            let is_next = car.last.0.abs_diff(row) + car.last.1.abs_diff(column) == 1;
            (car.last, car.length) = (cell, car.length + 1);
            if !is_next || !(car.lies_across() || car.is_upright()) {
                bent = bent.or(Some(*car));
            }
        }
    }
    let Some(car) = bent.or_else(|| cars.iter().copied().find(|car| car.length == 1)) else {
        return Ok(cars);
    };
    let name = board.written(car.mark);
    Err(board.fault(car.last, format!("car {name} must be a straight line of two or more cells")))
}

/// Whether rows of touching marks show a 2x2, which rules out Rush Hour at a glance.
pub fn has_block(rows: &[&str]) -> bool {
    let is_piece = |mark: u8| mark.is_ascii_alphanumeric() && !b"0ox".contains(&mark);
    let is_block = |(a, b): (&[u8], &[u8])| a[0] == a[1] && a == b && is_piece(a[0]);
    rows.windows(2).any(|pair| {
        let [row, below] = [pair[0], pair[1]].map(str::as_bytes);
        // Doubled digits may be one number.
        let is_touching = row.iter().all(|&c| c.is_ascii_graphic() && !b",;|".contains(&c));
        is_touching
            && row.len() == below.len()
            && row.windows(2).zip(below.windows(2)).any(is_block)
    })
}

/// A mark of Fogleman's dialect in the native alphabet.
pub fn from_fogleman(mark: char) -> char {
    match mark {
        'o' => '.',
        'x' => '#',
        _ => mark,
    }
}

/// The row in which the red car of a board of this height usually lies.
pub fn middle_row(height: usize) -> usize {
    height.saturating_sub(1) / 2
}

/// A rectangular board, and as its goal `red` at the edge that lies ahead of it in `direction`.
pub fn to_the_edge(board: Sketch, red: Car, direction: Direction) -> Drawings {
    let (height, width) = (board.marks.len(), board.marks[0].len());
    let (row, column) = red.first;
    let cell = |step| match direction {
        Direction::Up => (step, column),
        Direction::Down => (height - 1 - step, column),
        Direction::Left => (row, step),
        Direction::Right => (row, width - 1 - step),
    };
    let cells: Vec<_> = (0..red.length).map(cell).collect();
    Drawings::with_goal(board, red.mark, &cells)
}

pub fn rules_note() -> Note {
    let text = "the board was taken for Rush Hour, so each car keeps to its axis";
    Note::new(NoteKind::RulesAssumed, text)
}

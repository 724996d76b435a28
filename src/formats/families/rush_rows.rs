//! Rush Hour drawn as rows, with the exit on the right.
//!
//! Nothing in such a grid states the rules, so it is known by its cars and by its red car's mark.

use super::candidate::{Candidate, Unframed};
use super::reader::{FamilyReader, Parsed};
use crate::formats::fields::Strictness;
use crate::formats::grid::cars;
use crate::formats::grid::cars::Car;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::marks::{BLANK, OTHER_EMPTIES, RARE_EMPTIES};
use crate::formats::options::Format;
use crate::puzzle::{Direction, Note, NoteKind};

/// The side of the usual board. A smaller grid of dominoes is as likely to be some other puzzle.
const USUAL_SIDE: usize = 6;

pub struct RushRows;

impl FamilyReader for RushRows {
    fn formats(&self) -> &'static [Format] {
        &[Format::RushRows]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let fields = candidate.fields;
        // Under `goal:` the author has said what the puzzle is, rules included.
        let is_stated = fields.goal.is_some() && fields.strictness != Strictness::Open;
        if fields.format.is_none() && (is_stated || fields.rules.split) {
            return None;
        }
        CarGrid::of(candidate)?.read(candidate)
    }

    fn keeps_first_line(&self, candidate: &Candidate) -> bool {
        let line = candidate.unframed().and_then(|unframed| unframed.sizes.first());
        let Some((line, grid)) = line.and_then(|line| Some((line, CarGrid::of(candidate)?))) else {
            return false;
        };
        // Any other number is the level's, and so a title.
        let is_size = line.second.is_some() || line.describes(&grid.drawings.board);
        grid.is_announced || is_size && grid.read(candidate).is_some_and(|parsed| parsed.is_ok())
    }
}

/// A grid that may be Rush Hour, with `.` for its empty cells.
struct CarGrid {
    drawings: Drawings,
    /// The row that a `>` follows.
    exit_row: Option<usize>,
    /// Whether the caller or a first line says that this is Rush Hour.
    is_announced: bool,
    /// Whether the cars are numbered from 0, with -1 for an empty cell.
    is_numbered: bool,
}

impl CarGrid {
    fn of(candidate: &Candidate) -> Option<Self> {
        let Unframed { sizes, rows, .. } = candidate.unframed()?;
        let is_rush = |word: &str| word.eq_ignore_ascii_case("rush");
        let word = sizes.iter().find_map(|line| line.word);
        let is_announced = candidate.fields.format.is_some() || word.is_some_and(is_rush);
        if !is_announced && (rows.len() < 4 || word.is_some() || cars::has_block(rows)) {
            return None;
        }
        let mut rows = rows.clone();
        let has_arrow = |row: &&str| row.trim_end().ends_with('>') && !row.contains('<');
        let exit_row = rows.iter().position(has_arrow);
        if let Some(row) = exit_row {
            rows[row] = without_arrow(rows[row], rows[(row + 1) % rows.len()]);
        }
        // The grid may be followed by a remark, since the first line says where it ends.
        if let Some(line) = sizes.first().filter(|line| line.word.is_some() && line.first > 0) {
            rows.truncate(line.first);
        }
        let mut drawings = candidate.draw_unframed(&rows);
        let minus_one = drawings.board.minus_one();
        let empty = minus_one.or_else(|| empty_mark(&drawings.board));
        if let Some(mark) = empty.filter(|mark| RARE_EMPTIES.contains(mark)) {
            let text = format!("each `{mark}` was taken for an empty cell");
            drawings.notes.push(Note::new(NoteKind::EmptyAssumed, text));
        }
        let dotted =
            |sketch: Sketch| Ok(sketch.map(|mark| if Some(mark) == empty { '.' } else { mark }));
        let drawings = drawings.try_map(dotted).ok()?;
        Some(Self { drawings, exit_row, is_announced, is_numbered: minus_one.is_some() })
    }

    fn read(self, candidate: &Candidate) -> Option<Parsed> {
        let (fields, board) = (candidate.fields, &self.drawings.board);
        let ((height, width), cars) =
            match board.rectangle().and_then(|size| Ok((size, cars::cars(board)?))) {
                Ok(found) => found,
                Err(fault) => return self.is_announced.then_some(Err(fault)),
            };
        let is_plain = self.is_announced || self.exit_row.is_some();
        let is_usual = height == width && height >= USUAL_SIDE && cars.len() > 2;
        let red = match self.red_car(&cars, height) {
            Some(red) if is_plain || is_usual => red,
            Some(red) if width > 3 && matches!(red.mark, 'X' | 'x' | '0') => red,
            None if is_plain || (is_usual && fields.goal.is_none() && !fields.rules.axis) => {
                return Some(Err(candidate.fault(format!(
                    "this looks like Rush Hour, but nothing shows which car is red; write the car \
                     that lies across the exit's row as X, or use {} if it is another puzzle",
                    fields.options.ask_for(Format::Letters)
                ))));
            }
            _ => return None,
        };
        let sizes = &candidate.unframed()?.sizes;
        if let Some(line) =
            sizes.iter().find(|line| line.second.is_some() && !line.gives((height, width)))
        {
            return Some(Err(line.mismatch((height, width))));
        }
        let Drawings { board, goal, mut notes } = self.drawings;
        if !fields.rules.axis && fields.format.is_none() {
            notes.push(cars::rules_note());
        }
        let drawings = if goal.is_some() {
            Drawings::new(board, goal)
        } else {
            let name = board.written(red.mark);
            let text = format!("{name} was taken for the red car, which must reach the right edge");
            notes.push(Note::new(NoteKind::GoalAssumed, text));
            cars::to_the_edge(board, red, Direction::Right)
        };
        Some(fields.check_cars(Drawings { notes, ..drawings }))
    }

    fn red_car(&self, cars: &[Car], height: usize) -> Option<Car> {
        let row = self.exit_row.unwrap_or(cars::middle_row(height));
        let is_own = |car: &Car| self.drawings.board.is_own(car.mark);
        let across = || cars.iter().copied().filter(Car::lies_across);
        let in_row = || across().filter(|car| car.first.0 == row);
        if self.is_numbered {
            return across().find(|car| car.mark == '0');
        }
        // An X that is not just the letter after W is the red car in whichever row it lies.
        let has = |mark| cars.iter().any(|car| car.mark == mark);
        let stands_out = |car: &Car| matches!(car.mark, 'X' | 'x') && !has('W') && !has('w');
        let stray_x = across().filter(is_own).find(stands_out).filter(|_| self.exit_row.is_none());
        let marked = |mark| in_row().filter(is_own).find(|car| car.mark == mark);
        if let Some(red) = marked('X').or_else(|| marked('x')) {
            return Some(red);
        }
        let named = only(in_row().filter(is_own).filter(|car| matches!(car.mark, 'R' | 'r' | 'A')));
        match (named, stray_x) {
            (Some(_), Some(_)) => None,
            (None, None) if self.is_announced || self.exit_row.is_some() => only(in_row()),
            _ => named.or(stray_x),
        }
    }
}

fn only(mut cars: impl Iterator<Item = Car>) -> Option<Car> {
    cars.next().filter(|_| cars.next().is_none())
}

/// A row without its `>`, `->` or `==>`. A dash may be its last cell, so `other` shows the width.
fn without_arrow<'a>(row: &'a str, other: &str) -> &'a str {
    let mut row = row.trim_end().trim_end_matches(['>', '=', ' ']);
    while row.trim().len() > other.trim().len() && row.ends_with('-') {
        row = row[..row.len() - 1].trim_end();
    }
    row
}

/// The mark of the empty cells. Here `x` is a car.
fn empty_mark(board: &Sketch) -> Option<char> {
    let marks = ['.'].into_iter().chain(OTHER_EMPTIES).chain([BLANK]).chain(RARE_EMPTIES);
    marks.filter(|&mark| mark != 'x' && board.is_own(mark)).find(|&mark| board.has(mark))
}

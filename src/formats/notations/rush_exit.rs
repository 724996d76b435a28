//! Rush Hour with `P` as the red car, and a `K` outside the board at the exit.
//!
//! ```text
//! 3 4
//! 1
//!  .A..
//! K.APP
//!  ....
//! ```

use super::candidate::{Candidate, Claim, Parsed};
use crate::formats::error::{Fault, Spot};
use crate::formats::grid::cars::{self, Car};
use crate::formats::grid::heading::SizeLine;
use crate::formats::grid::sketch::{Sketch, characters};
use crate::puzzle::Direction;

pub fn claim(candidate: &Candidate) -> Option<Claim> {
    let lines = (candidate.mentions('P') && candidate.fields.goal.is_none())
        .then(|| candidate.rows())??;
    let sizes: Vec<_> = lines.iter().take(2).map_while(|line| SizeLine::of(line)).collect();
    let has_heading = candidate.is_named() || sizes.len() == 2 && sizes[0].second.is_some();
    let rows = &lines[sizes.len()..];
    let Some((board, exit)) = ExitMark::find(rows) else {
        let stray = rows.iter().find_map(|row| row.matches('K').next());
        let cause = "this form of Rush Hour needs one K outside the board, in line with the car P";
        let fault = Fault::at(stray.unwrap_or(lines[0]), cause);
        return (has_heading && !candidate.mentions('X')).then_some(Claim::Firm(Err(fault)));
    };
    // Without a heading, a row that ends in a stray K may be a slip in any other puzzle.
    let parsed = read(candidate, board, exit, sizes.first());
    (has_heading || parsed.is_ok()).then_some(Claim::Firm(parsed))
}

struct ExitMark {
    side: Direction,
    /// The row or the column that it stands in line with.
    lane: Option<usize>,
    spot: Spot,
}

impl ExitMark {
    /// The board without its exit, if one K stands outside a rectangle.
    fn find(rows: &[&str]) -> Option<(Sketch, Self)> {
        let is_cell = |&(mark, _): &(char, Spot)| !mark.is_whitespace();
        let mut cells: Vec<Vec<_>> =
            rows.iter().map(|row| characters(row).filter(is_cell).collect()).collect();
        let last = cells.len().checked_sub(1).filter(|&last| last > 0)?;
        let exit = if let Some(at) = [0, last].into_iter().find(|&at| rows[at].trim() == "K") {
            let spot = cells.remove(at)[0].1;
            // The K is above or below a cell of the next row, however that is spaced.
            let beside = rows[if at == 0 { 1 } else { at - 1 }];
            let columns = beside.chars().enumerate().filter(|(_, mark)| !mark.is_whitespace());
            let indent = rows[at].chars().position(|mark| mark == 'K');
            let lane = columns.map(|(column, _)| Some(column)).position(|column| column == indent);
            Self { side: if at == 0 { Direction::Up } else { Direction::Down }, lane, spot }
        } else {
            let width = cells.iter().map(Vec::len).min()?;
            let at = cells.iter().position(|row| row.len() > width)?;
            let row = &mut cells[at];
            // A car may be called K too, and then has a second cell.
            let is_indented = rows.iter().filter(|row| row.starts_with(' ')).count() == last;
            let is_left = row[0].0 == 'K' && (is_indented || row[row.len() - 1].0 != 'K');
            let (mark, spot) = row.remove(if is_left { 0 } else { row.len() - 1 });
            let side = if is_left { Direction::Left } else { Direction::Right };
            (mark == 'K').then_some(Self { side, lane: Some(at), spot })?
        };
        let mut board = Sketch::default();
        for row in cells {
            let end = row.last()?.1;
            board.push(row.into_iter(), end);
        }
        Some((board, exit))
    }

    fn is_ahead_of(&self, car: &Car) -> bool {
        match self.side.is_vertical() {
            true => car.is_upright() && self.lane == Some(car.first.1),
            false => car.lies_across() && self.lane == Some(car.first.0),
        }
    }
}

fn read(candidate: &Candidate, board: Sketch, exit: ExitMark, given: Option<&SizeLine>) -> Parsed {
    let size = board.rectangle()?;
    given.map_or(Ok(()), |line| line.check(size))?;
    let cars = cars::cars(&board)?;
    let red = cars.into_iter().find(|car| car.mark == 'P' && exit.is_ahead_of(car)).ok_or_else(|| {
        let cause = "the exit K is not in line with the car P; move it to the row or column that P slides along";
        Fault { spot: exit.spot, cause: cause.into() }
    })?;
    let mut drawings = cars::to_the_edge(board, red, exit.side);
    drawings.notes.extend(candidate.fields.format.is_none().then(cars::rules_note));
    candidate.fields.check_cars(drawings)
}

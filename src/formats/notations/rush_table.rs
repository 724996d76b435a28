//! Rush Hour as a table with a row for each car.
//!
//! ```text
//! car,orientation,col,row,length
//! A,V,4,2,3
//! X,H,1,3,2
//! ```

use super::candidate::{Candidate, Claim, Parsed, texts};
use crate::formats::error::{Fault, brief};
use crate::formats::fields::key;
use crate::formats::grid::cars::{self, Car};
use crate::formats::grid::sketch::{RowColumn, Sketch};
use crate::formats::text::marks::spare_marks;
use crate::formats::text::words::{
    heads_cars, is_among, is_orientation, separated, unquote, whole_number,
};
use crate::puzzle::{Direction, MAX_CELLS, Note, NoteKind};

/// The names that each column may have.
const COLUMNS: [&str; 5] = ["car", "orientation", "col column", "row", "length"];
const MAX_SIDE: usize = MAX_CELLS.isqrt();

pub fn claim(candidate: &Candidate) -> Option<Claim> {
    let header = &candidate.fields.board.first()?.text;
    let (columns, rows) = (columns(header)?, texts(&candidate.fields.board));
    let cars = rows[1..].iter().map(|row| ListedCar::parse(row, header, columns));
    let cars: Result<Vec<_>, _> = cars.collect();
    Some(Claim::Firm(cars.and_then(|cars| read(candidate, header, &cars))))
}

/// The cells of a row, empty ones included, split as `header` is.
fn cells<'a>(row: &'a str, header: &str) -> Vec<&'a str> {
    match [',', ';', '\t', '|'].into_iter().find(|&mark| header.contains(mark)) {
        Some(mark) => row.split(mark).map(unquote).collect(),
        None => separated(row).collect(),
    }
}

/// Where each of [`COLUMNS`] is, if the line is such a table's header.
fn columns(header: &str) -> Option<[usize; 5]> {
    heads_cars(header).then_some(())?;
    let names = cells(header, header);
    let found = COLUMNS.iter().map(|wanted| names.iter().position(|name| is_among(name, wanted)));
    found.collect::<Option<Vec<_>>>()?.try_into().ok()
}

struct ListedCar<'a> {
    name: &'a str,
    cells: Vec<RowColumn>,
}

impl<'a> ListedCar<'a> {
    fn parse(line: &'a str, header: &str, columns: [usize; 5]) -> Result<Self, Fault> {
        let (width, cells) = (cells(header, header).len(), cells(line, header));
        if let Some(extra) = cells.iter().skip(width).find(|cell| !cell.is_empty()) {
            let cause = "this row has more cells than the header; give each car a row of its own";
            return Err(Fault::at(extra, cause));
        }
        let [Some(name), Some(orientation), Some(column), Some(row), Some(length)] =
            columns.map(|at| cells.get(at).copied().filter(|cell| !cell.is_empty()))
        else {
            return Err(Fault::at(
                line,
                "a car needs a name, an orientation, a column, a row and a length",
            ));
        };
        let number = |cell: &str, least: usize, what: &str| {
            let number = whole_number(cell).map(|number| number as usize);
            number.filter(|number| (least..=MAX_SIDE).contains(number)).ok_or_else(|| {
                Fault::at(
                    cell,
                    format!("{what} from {least} to {MAX_SIDE}, so it cannot be {}", brief(cell)),
                )
            })
        };
        let place = |cell| number(cell, 1, "this gives a car's top left cell, counted");
        let (column, row) = (place(column)? - 1, place(row)? - 1);
        if !is_orientation(orientation) {
            return Err(Fault::at(orientation, "an orientation is H or V"));
        }
        let is_upright = orientation.starts_with(['v', 'V']);
        let cell = |step| if is_upright { (row + step, column) } else { (row, column + step) };
        Ok(Self { name, cells: (0..number(length, 2, "a car's length is")?).map(cell).collect() })
    }

    /// The name, if it can be a mark as it is.
    fn own_mark(&self) -> Option<char> {
        self.name.parse().ok().filter(|mark: &char| mark.is_alphanumeric())
    }
}

fn read(candidate: &Candidate, header: &str, listed: &[ListedCar]) -> Parsed {
    if candidate.fields.goal.is_some() {
        return Err(Fault::at(header, "a table of cars has its own goal, and cannot take another"));
    }
    let ends = listed.iter().flat_map(|car| &car.cells).map(|&(row, column)| row.max(column) + 1);
    let side = ends.max().unwrap_or(1);
    let mut board = Sketch::derived(vec![vec!['.'; side]; side], header);
    let mut spare = spare_marks()
        .filter(|&mark| listed.iter().all(|car| car.own_mark() != Some(mark)) && mark != 'X');
    for (index, car) in listed.iter().enumerate() {
        let refuse =
            |cause: &str| Err(Fault::at(car.name, format!("car {} {cause}", brief(car.name))));
        if listed[..index].iter().any(|other| other.name == car.name) {
            return refuse("is listed twice; give each car its own name");
        }
        if car.cells.iter().any(|&(row, column)| board.marks[row][column] != '.') {
            return refuse(
                "overlaps an earlier car; `col` and `row` give a car's top left cell, counted from 1",
            );
        }
        let mark = car.own_mark().or_else(|| spare.next()).unwrap_or('?');
        if car.own_mark().is_none() {
            board.legend.push((mark, car.name.into()));
        }
        car.cells.iter().for_each(|&(row, column)| board.marks[row][column] = mark);
    }
    let cars = cars::cars(&board)?;
    let named = |mark| cars.iter().copied().find(|car| car.mark == mark);
    let red =
        named('X').or_else(|| named('x').filter(|_| board.is_own('x'))).filter(Car::lies_across);
    let red = red.ok_or_else(|| {
        Fault::at(header, "the table needs a red car: one that is named X and has orientation H")
    })?;
    let mut drawings = cars::to_the_edge(board, red, Direction::Right);
    let text = format!(
        "the table gives no size, so the board is {side}x{side}, the least square that holds the \
         cars, and {} must reach its right edge",
        red.mark
    );
    drawings.notes = vec![cars::rules_note(), Note::new(NoteKind::GoalAssumed, text)];
    let is_unknown =
        |name: &&str| !name.is_empty() && !COLUMNS.iter().any(|known| is_among(name, known));
    let unknown = cells(header, header).into_iter().filter(is_unknown).map(String::from);
    drawings.notes.extend(key::ignored(unknown.collect(), "column"));
    candidate.fields.check_cars(drawings)
}

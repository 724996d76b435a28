//! Rush Hour boards on one line, in Fogleman's dialect and in ThinkFun's.

use super::candidate::Candidate;
use super::reader::{FamilyReader, Parsed};
use crate::formats::error::{Fault, brief};
use crate::formats::grid::cars;
use crate::formats::grid::cars::Car;
use crate::formats::grid::one_line::{SquareLine, fold};
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::words::bare;
use crate::puzzle::Direction;

pub struct RushLines;

impl FamilyReader for RushLines {
    fn formats(&self) -> &'static [Format] {
        &[Format::Fogleman, Format::Thinkfun]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let is_named = candidate.fields.format.is_some();
        let is_own = |line: &SquareLine| is_named || line.is_usual() || is_unmistakable(line);
        match candidate.square_line().filter(is_own) {
            Some(line) => Some(read_line(candidate, line)),
            None if is_named => Some(read(candidate, candidate.drawings()?.clone())),
            None => None,
        }
    }

    fn is_whole_line(&self, line: &str) -> bool {
        SquareLine::of(bare(line)).is_some_and(|line| is_unmistakable(&line))
    }
}

/// Whether this can hardly be a row of a wide grid, or a title.
fn is_unmistakable(line: &SquareLine) -> bool {
    let &SquareLine { count, cells: text, side, .. } = line;
    let cells = text.as_bytes();
    let upright = |at: usize| {
        cells[at].is_ascii_uppercase()
            && cells[at] == cells[at + side]
            && cells[at] != cells[at + 1]
    };
    let has_red = || text.contains("AA") || text.contains("XX");
    let has_upright = || (0..side * (side - 1)).any(upright);
    if line.is_usual() {
        return count.is_some() || has_red() && (text.contains("oo") || has_upright());
    }
    // Other sizes are rare, and rows of 16 cells are not, so more is asked of them.
    let is_floor = |cell: u8| matches!(cell, b'.' | b'o' | b'x');
    has_red()
        && cells.iter().all(|&cell| cell.is_ascii_alphanumeric() || cell == b'.')
        && cells.iter().any(|&cell| is_floor(cell))
        && (count.is_some() || side == 6 || {
            let has_fogleman_floor = text.contains("oo") && !text.contains('.');
            let board = Sketch::exact(&fold(text, side)).map(to_native);
            (has_fogleman_floor || has_upright()) && cars::cars(&board).is_ok()
        })
}

fn read_line<'a>(candidate: &Candidate<'a>, line: SquareLine<'a>) -> Parsed {
    if let Some(word) = line.stray {
        let is_fuel =
            word.starts_with(|c: char| c.is_ascii_uppercase()) && word[1..].parse::<u32>().is_ok();
        let cause = match is_fuel {
            true => {
                "limits how far a car may travel, and no rule here can do that; remove it to solve the board without the limit"
            }
            false => "follows a Rush Hour board, where only counts may; remove it",
        };
        return Err(Fault::at(word, format!("{} {cause}", brief(word))));
    }
    let rows = fold(line.cells, line.side);
    let mut puzzle = read(candidate, candidate.draw(&rows, candidate.goal_rows(line.side)))?;
    match line.count {
        Some(level) if candidate.fields.is_numbered => {
            _ = puzzle.name.get_or_insert_with(|| level.to_string())
        }
        count => puzzle.par = puzzle.par.or(count),
    }
    Ok(puzzle)
}

fn to_native(mark: char) -> char {
    match mark {
        'o' => '.',
        'x' => '#',
        _ => mark,
    }
}

fn read(&Candidate { fields, .. }: &Candidate, drawings: Drawings) -> Parsed {
    let Drawings { board, goal, notes } = drawings;
    if board.size().is_none_or(|(height, width)| height != width) {
        return Err(
            board.fault((0, 0), "a Rush Hour board is square, such as 36 cells in 6 rows of 6")
        );
    }
    // ThinkFun's boards have no walls and no `o`.
    let may_be_fogleman = board.has('o') || board.has('x');
    let board = board.map(to_native);
    let cars = cars::cars(&board)?;
    let red = match fields.format {
        Some(Format::Thinkfun) => 'X',
        Some(_) => 'A',
        None => red_mark(&board, &cars, may_be_fogleman, fields.options)?,
    };
    let drawings = match (goal, cars.iter().find(|car| car.mark == red)) {
        (Some((aim, goal)), _) => Drawings::new(board, Some((aim, goal.map(to_native)))),
        (None, Some(&red)) if red.lies_across() => cars::to_the_edge(board, red, Direction::Right),
        (None, red) => {
            let cause = "a Rush Hour board needs a red car that lies across: \
                         A in Fogleman's dialect, X in ThinkFun's";
            return Err(board.fault(red.map_or((0, 0), |red| red.first), cause));
        }
    };
    fields.check_cars(Drawings { notes, ..drawings })
}

fn red_mark(
    board: &Sketch,
    cars: &[Car],
    may_be_fogleman: bool,
    options: ReadOptions,
) -> Result<char, Fault> {
    if !board.has('X') {
        return Ok('A');
    }
    let side = board.marks.len();
    let row_of =
        |red| cars.iter().find(|car| car.mark == red && car.lies_across()).map(|car| car.first.0);
    // On a large board the letters run as far as X, which is then just another car.
    let is_large = side > 6 && row_of('X') != Some(cars::middle_row(side));
    match (row_of('A'), row_of('X')) {
        (Some(row), _) if is_large && row == cars::middle_row(side) => Ok('A'),
        (Some(_), Some(_)) if may_be_fogleman => {
            let readings = [("red car A", Format::Fogleman), ("red car X", Format::Thinkfun)];
            Err(board.fault((0, 0), options.ambiguous(readings)))
        }
        (Some(_), None) if may_be_fogleman => Ok('A'),
        _ => Ok('X'),
    }
}

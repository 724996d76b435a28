//! Rush Hour with the exit on the right, on one line or as rows.
//!
//! Nothing in such a board states the rules, so it is known by its cars and by its red car's mark.

use super::candidate::{Candidate, Claim, Parsed, Unframed};
use crate::formats::error::{Fault, brief, left_out};
use crate::formats::fields::Strictness;
use crate::formats::grid::cars::{self, Car, from_fogleman, middle_row};
use crate::formats::grid::one_line::{SquareLine, fold};
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::Format;
use crate::formats::text::marks::{BLANK, OTHER_EMPTIES, RARE_EMPTIES};
use crate::puzzle::{Direction, Note, NoteKind};

/// The side of the usual board. A smaller grid of dominoes is as likely to be some other puzzle.
const USUAL_SIDE: usize = 6;

pub fn claim_fogleman(candidate: &Candidate) -> Option<Claim> {
    claim_line(candidate, 'A')
}

pub fn claim_thinkfun(candidate: &Candidate) -> Option<Claim> {
    claim_line(candidate, 'X')
}

fn claim_line(candidate: &Candidate, red: char) -> Option<Claim> {
    let is_own =
        |line: &SquareLine| (line.is_usual() || line.is_unmistakable()) && may_be_red(line, red);
    Some(Claim::Firm(match candidate.square_line() {
        Some(line) if candidate.is_named() || is_own(&line) => read_line(candidate, line, red),
        _ if candidate.is_named() => read_square(candidate, candidate.drawings()?.clone(), red),
        _ => return None,
    }))
}

/// Whether the red car may be `A`, or `X`.
fn may_be_red(&SquareLine { cells, side, .. }: &SquareLine, red: char) -> bool {
    if !cells.contains('X') {
        return red == 'A';
    }
    let [a, x] = ["AA", "XX"].map(|car| cells.find(car).map(|at| at / side));
    // On a large board the letters run as far as X, which is then just another car.
    if side > USUAL_SIDE && a == Some(middle_row(side)) && x != a {
        return red == 'A';
    }
    // ThinkFun's boards have no walls and no `o`.
    let may_be_fogleman = a.is_some() && cells.contains(['o', 'x']);
    if red == 'A' { may_be_fogleman } else { x.is_some() || !may_be_fogleman }
}

fn read_line<'a>(candidate: &Candidate<'a>, line: SquareLine<'a>, red: char) -> Parsed {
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
    let mut drawings = candidate.draw(&fold(line.cells, line.side), candidate.goal_rows(line.side));
    let is_numbered = candidate.fields.is_numbered;
    drawings.name = line.count.filter(|_| is_numbered).map(|level| level.to_string());
    let mut puzzle = read_square(candidate, drawings, red)?;
    puzzle.par = puzzle.par.or(line.count.filter(|_| !is_numbered));
    Ok(puzzle)
}

fn read_square(candidate: &Candidate, drawings: Drawings, red: char) -> Parsed {
    let drawings = drawings.try_map(|sketch| Ok(sketch.map(from_fogleman)))?;
    let board = &drawings.board;
    if board.size().is_none_or(|(height, width)| height != width) {
        return Err(
            board.fault((0, 0), "a Rush Hour board is square, such as 36 cells in 6 rows of 6")
        );
    }
    let red = cars::cars(board)?.into_iter().find(|car| car.mark == red);
    if drawings.goal.is_none() && !red.is_some_and(|red| red.lies_across()) {
        let cause = "a Rush Hour board needs a red car that lies across: \
                     A in Fogleman's dialect, X in ThinkFun's";
        return Err(board.fault(red.map_or((0, 0), |red| red.first), cause));
    }
    candidate.fields.check_cars(driven_out(drawings, red))
}

/// Gives a board that has no goal the one of Rush Hour.
fn driven_out(drawings: Drawings, red: Option<Car>) -> Drawings {
    let Some(red) = red.filter(|_| drawings.goal.is_none()) else { return drawings };
    let Drawings { board, goal, .. } = cars::to_the_edge(drawings.board, red, Direction::Right);
    Drawings { board, goal, ..drawings }
}

pub fn claim_rows(candidate: &Candidate) -> Option<Claim> {
    let fields = candidate.fields;
    // Under `goal:` the author has said what the puzzle is, rules included.
    let is_stated = fields.goal.is_some() && fields.strictness != Strictness::Open;
    if !candidate.is_named() && (is_stated || fields.rules.split) {
        return None;
    }
    CarRows::of(candidate)?.read(candidate).map(Claim::Firm)
}

/// Rows that may be Rush Hour, with `.` for their empty cells.
struct CarRows {
    drawings: Drawings,
    /// The row that a `>` or the word `exit` follows.
    exit_row: Option<usize>,
    /// Whether the caller or a first line says that this is Rush Hour.
    is_announced: bool,
    /// Whether the cars are numbered from 0, with -1 for an empty cell.
    is_numbered: bool,
    /// Whether the board has the `o` or the `x` of Fogleman's dialect.
    is_fogleman: bool,
}

impl CarRows {
    fn of(candidate: &Candidate) -> Option<Self> {
        let Unframed { sizes, rows, .. } = candidate.unframed()?;
        let word = sizes.iter().find_map(|line| line.word);
        let is_announced =
            candidate.is_named() || word.is_some_and(|word| word.eq_ignore_ascii_case("rush"));
        if !is_announced && (rows.len() < 4 || word.is_some() || cars::has_block(rows)) {
            return None;
        }
        let mut rows = rows.clone();
        let exit = (0..rows.len())
            .find_map(|at| Some((at, without_exit(rows[at], rows[(at + 1) % rows.len()])?)));
        if let Some((at, row)) = exit {
            rows[at] = row;
        }
        // The grid may be followed by a remark, since the first line says where it ends.
        let height = sizes.first().filter(|line| line.word.is_some() && line.first > 0);
        let (rows, remarks) =
            rows.split_at(height.map_or(rows.len(), |line| line.first.min(rows.len())));
        let mut drawings = candidate.draw_unframed(rows);
        drawings.notes.extend(left_out(remarks.iter().copied()));

        let board = &drawings.board;
        let minus_one = board.minus_one();
        let mut marks = ['.'].into_iter().chain(OTHER_EMPTIES).chain([BLANK]).chain(RARE_EMPTIES);
        let empty = minus_one
            .or_else(|| marks.find(|&mark| mark != 'x' && board.is_own(mark) && board.has(mark)));
        if let Some(mark) = empty.filter(|mark| RARE_EMPTIES.contains(mark)) {
            let text = format!("each `{mark}` was taken for an empty cell");
            drawings.notes.push(Note::new(NoteKind::EmptyAssumed, text));
        }
        let dotted =
            |sketch: Sketch| Ok(sketch.map(|mark| if Some(mark) == empty { '.' } else { mark }));
        let (drawings, exit_row) = (drawings.try_map(dotted).ok()?, exit.map(|(at, _)| at));
        let (is_numbered, is_fogleman) = (minus_one.is_some(), empty == Some('o'));
        let rows = Self { drawings, exit_row, is_announced, is_numbered, is_fogleman };
        (empty.is_some() || !rows.drawings.board.has('x')).then_some(rows)
    }

    /// Among capitals `x` is a wall, unless it is the only car across the exit's row that can be red.
    fn settle_walls(&mut self, candidate: &Candidate) -> Result<(), Fault> {
        let board = &self.drawings.board;
        let are_capitals =
            board.all().all(|mark| mark.is_ascii_uppercase() || ".#x".contains(mark));
        if !board.has('x') || !are_capitals || !board.legend.is_empty() {
            return Ok(());
        }
        // The exit may be in a row that the size line has cut off, and then no car is red.
        let Some(row) = board.marks.get(self.exit_row.unwrap_or(middle_row(board.marks.len())))
        else {
            return Ok(());
        };
        let across = |marks: &str| {
            row.windows(2).position(|pair| pair[0] == pair[1] && marks.contains(pair[0]))
        };
        let run =
            across("x").map_or(0, |at| row[at..].iter().take_while(|&&mark| mark == 'x').count());
        match (across("x").filter(|_| run == board.count('x')), across("AXR")) {
            (Some(_), None) => return Ok(()),
            // A car that is ahead of x would never let it out, so there x can only be walls.
            (Some(x), Some(other)) if other < x && candidate.is_named() => return Ok(()),
            (Some(x), Some(other)) if other < x => {
                let red = if row[other] == 'X' { Format::Thinkfun } else { Format::Fogleman };
                let readings = [
                    ("a board with x for walls", red),
                    ("one with x for the red car", Format::RushRows),
                ];
                return Err(candidate.fault(candidate.fields.options.ambiguous(readings)));
            }
            _ => {}
        }
        let walled = |sketch: Sketch| Ok(sketch.map(|mark| if mark == 'x' { '#' } else { mark }));
        (self.drawings, self.is_fogleman) = (self.drawings.clone().try_map(walled)?, true);
        self.drawings
            .notes
            .push(Note::new(NoteKind::RulesAssumed, "each `x` was taken for a wall"));
        Ok(())
    }

    fn read(mut self, candidate: &Candidate) -> Option<Parsed> {
        let walls = self.settle_walls(candidate);
        let (fields, board) = (candidate.fields, &self.drawings.board);
        let ((height, width), cars) =
            match board.rectangle().and_then(|size| Ok((size, cars::cars(board)?))) {
                Ok(found) => found,
                Err(fault) => return self.is_announced.then_some(Err(fault)),
            };
        let is_plain = self.is_announced || self.exit_row.is_some();
        let is_usual = height == width && height >= USUAL_SIDE && cars.len() > 2;
        let red = match self.red_car(&cars, height) {
            Some(red) if is_plain || is_usual || self.is_fogleman && height == width => red,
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
        if let Err(fault) = walls.and(sizes.iter().try_for_each(|line| line.check((height, width))))
        {
            return Some(Err(fault));
        }
        // Any number that is neither the size nor the count of cars is the level's.
        let mut numbers = sizes.iter().filter(|line| !line.describes(board)).map(|line| line.text);
        let name =
            fields.name.is_none().then(|| numbers.next()).flatten().map(|name| name.trim().into());
        let mut notes = Vec::from_iter(left_out(numbers));
        notes.extend((!fields.rules.axis && !candidate.is_named()).then(cars::rules_note));
        if self.drawings.goal.is_none() {
            let name = board.written(red.mark);
            let text = format!("{name} was taken for the red car, which must reach the right edge");
            notes.push(Note::new(NoteKind::GoalAssumed, text));
        }
        self.drawings.notes.append(&mut notes);
        Some(fields.check_cars(driven_out(Drawings { name, ..self.drawings }, Some(red))))
    }

    fn red_car(&self, cars: &[Car], height: usize) -> Option<Car> {
        let row = self.exit_row.unwrap_or(middle_row(height));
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

/// The row without its `>`, `->`, `==>` or `exit`, if it has one. A dash may be its last cell, so
/// `other` shows the width.
fn without_exit<'a>(row: &'a str, other: &str) -> Option<&'a str> {
    let text = row.trim_end();
    let named = ["EXIT", "Exit", "exit"].iter().find_map(|word| text.strip_suffix(word));
    let named = named.filter(|row| row.ends_with([' ', '>', '\t']));
    let row = named.or((text.ends_with('>') && !text.contains('<')).then_some(text))?;
    let mut row = row.trim_end_matches(['>', '<', '=', ' ', '\t']);
    while row.trim().len() > other.trim().len() && row.ends_with(['-', '<']) {
        row = row[..row.len() - 1].trim_end();
    }
    Some(row)
}

//! Numbered tiles, as in the 15-puzzle: each of 0 to n - 1 once, with 0 as the blank.

use super::candidate::{Candidate, ignored, texts};
use super::reader::{FamilyReader, Parsed};
use crate::formats::error::{Fault, Spot};
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::marks::spare_marks;
use crate::formats::options::{Format, ReadOptions, Remedy, TileGoal};
use crate::formats::words::{bare, separated, whole_number};
use crate::puzzle::{Aim, Note, NoteKind};

const FORM: &str =
    "numbered tiles are 0 to n - 1, each once, in rows or as a square board on one line";
/// The fewest cells of a board on one line. Four numbers could be anything.
const MIN_LINE: usize = 9;
/// The most figures, such as an optimum or a count of nodes, that may follow a board on its line.
const MAX_FIGURES: usize = 4;

pub struct Tiles;

impl FamilyReader for Tiles {
    fn formats(&self) -> &'static [Format] {
        &[Format::Tiles]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let is_named = candidate.fields.format.is_some();
        let board = match candidate.line.filter(|line| !line.contains(['/', '\n'])) {
            Some(line) => numbers(line, is_named).and_then(TileBoard::of_line),
            None => TileBoard::of_rows(candidate),
        };
        match board {
            // Rows with a goal of their own need nothing that is particular to tiles.
            Some(board) if !is_named && board.is_bare && candidate.fields.goal.is_some() => None,
            Some(board) if is_named || board.is_complete() || board.has_a_slip() => {
                Some(board.read(candidate))
            }
            _ => candidate.not_mine(FORM),
        }
    }

    fn is_whole_line(&self, line: &str) -> bool {
        // Nine numbers in order are more likely to head the columns of a grid.
        numbers(line, false).and_then(TileBoard::of_line).is_some_and(|board| {
            board.is_complete() && !board.cells.is_sorted_by_key(|cell| cell.number)
        })
    }

    fn keeps_first_line(&self, candidate: &Candidate) -> bool {
        self.read(candidate).is_some()
    }
}

#[derive(Clone, Copy)]
struct TileCell<'a> {
    number: usize,
    text: &'a str,
}

/// The numbers of a line, without its brackets and its comment. A line of one word is a number for
/// each digit if that word `is_touching`.
fn cells_of(
    line: &str,
    dot_is_blank: bool,
    is_touching: impl Fn(&str) -> bool,
) -> Option<Vec<TileCell<'_>>> {
    let line = line.split('#').next().map(bare)?.trim_matches(['[', ']', '(', ')', '{', '}', ' ']);
    let cell = |text| {
        let is_blank =
            matches!(text, "_" | "-" | "*" | "x" | "X" | "b" | "B" | "-1" | "None" | "null")
                || (dot_is_blank && text == ".");
        let number = if is_blank { 0 } else { whole_number(text)? as usize };
        Some(TileCell { number, text })
    };
    match line.is_ascii() && separated(line).count() == 1 && is_touching(line) {
        true => (0..line.len()).map(|at| cell(&line[at..=at])).collect(),
        false => separated(line).map(cell).collect(),
    }
}

/// Whether this is a capital that starts none of the ways to write the blank.
fn is_no_tile(first: char) -> bool {
    first.is_ascii_uppercase() && !matches!(first, 'X' | 'B' | 'N')
}

/// The numbers of a board on one line.
fn numbers(line: &str, dot_is_blank: bool) -> Option<Vec<TileCell<'_>>> {
    // A layout code may have nine characters too, but nearly always has such a letter.
    let is_code = line.len() == MIN_LINE && line.contains(is_no_tile);
    let may_be_tiles =
        line.len() >= MIN_LINE && !is_code && !line.trim_start().starts_with(is_no_tile);
    may_be_tiles.then(|| cells_of(line, dot_is_blank, |digits| digits.len() == MIN_LINE))?
}

struct TileBoard<'a> {
    cells: Vec<TileCell<'a>>,
    width: usize,
    /// The number that stood before the board, unless it was its size.
    index: Option<&'a str>,
    /// The first of the figures that stood after it.
    figure: Option<&'a str>,
    /// Whether it was written as rows and nothing else, like any other grid.
    is_bare: bool,
}

impl<'a> TileBoard<'a> {
    /// A square board, perhaps between an index and some figures.
    fn of_line(numbers: Vec<TileCell<'a>>) -> Option<Self> {
        let width = numbers.len().isqrt();
        let (area, extra) = (width * width, numbers.len() - width * width);
        let most_extra = if area > MIN_LINE { 1 + MAX_FIGURES } else { 1 };
        if area < MIN_LINE || extra > most_extra {
            return None;
        }
        let starting_at = |start: usize| Self {
            cells: numbers[start..][..area].to_vec(),
            width,
            index: numbers[..start].first().map(|cell| cell.text),
            figure: numbers.get(start + area).map(|cell| cell.text),
            is_bare: false,
        };
        let likely = starting_at(extra.min(1));
        // Twenty numbers that go on counting are a board of another shape.
        let is_longer = extra > 1 && missing(&numbers).next().is_none();
        let boards = [likely, starting_at(0)].into_iter().rev().filter(|_| !is_longer);
        boards.max_by_key(Self::is_complete).filter(|board| extra < 2 || board.is_complete())
    }

    /// Rows, perhaps below their size.
    fn of_rows(candidate: &Candidate<'a>) -> Option<Self> {
        let unframed = candidate.unframed()?;
        let is_named = candidate.fields.format.is_some();
        // Touching digits can number ten cells at most.
        let is_word = |row: &&&str| row.bytes().all(|c| c.is_ascii_alphanumeric());
        let touching: usize = unframed.rows.iter().filter(is_word).map(|row| row.len()).sum();
        if !is_named && touching > 10 || unframed.rows.iter().any(|row| row.starts_with(is_no_tile))
        {
            return None;
        }
        let written =
            || unframed.sizes.iter().map(|line| line.text).chain(unframed.rows.iter().copied());
        let lines: Vec<_> = written().filter(|line| !line.trim_start().starts_with('#')).collect();
        let last = bare(lines.last()?);
        let is_touching = |digits: &str| digits.len() > 1 && digits.len() == last.len();
        let rows = lines.iter().map(|line| cells_of(line, is_named, is_touching));
        let mut rows: Vec<_> = rows.collect::<Option<_>>()?;
        let width = rows.last()?.len();
        let heading = (rows[0].len() < width.min(3)).then(|| rows.remove(0));
        if rows.len() < 2 || width < 2 || rows.iter().any(|row| row.len() != width) {
            return None;
        }
        let size: Vec<_> = heading.iter().flatten().map(|cell| cell.number).collect();
        let index = match size[..] {
            [side] if [side, side] == [rows.len(), width] || side + 1 == rows.len() * width => None,
            [_] => heading.as_ref().map(|heading| heading[0].text),
            [a, b] if [a, b] != [rows.len(), width] && [b, a] != [rows.len(), width] => {
                return None;
            }
            _ => None,
        };
        let has_remarks = written().any(|line| line.contains('#'));
        let board = Self {
            cells: rows.concat(),
            width,
            index,
            figure: None,
            is_bare: heading.is_none() && !has_remarks,
        };
        // Walls on the right would pass for comments.
        let has_walls =
            lines.iter().all(|line| line.trim_end().ends_with('#')) && heading.is_none();
        (!has_walls).then_some(board)
    }

    fn is_complete(&self) -> bool {
        missing(&self.cells).next().is_none()
    }

    /// Whether a number or two are wrong on a board that was plainly meant as tiles.
    fn has_a_slip(&self) -> bool {
        let is_touching = Spot::after(self.cells[0].text) == Spot::of(self.cells[1].text);
        let is_near = || self.cells.len() >= MIN_LINE && missing(&self.cells).count() < 3;
        !self.is_bare && !is_touching && (is_near() || self.lacks_a_row())
    }

    /// Whether the number above the board is its side, and the tiles are those of that square.
    fn lacks_a_row(&self) -> bool {
        let mut numbers: Vec<_> = self.cells.iter().map(|cell| cell.number).collect();
        numbers.sort_unstable();
        self.index.and_then(whole_number).is_some_and(|side| side as usize == self.width)
            && self.cells.len() == self.width * (self.width - 1)
            && numbers.is_sorted_by(|a, b| a < b && *b < self.width * self.width)
            && !self.is_complete()
    }

    fn read(&self, candidate: &Candidate) -> Parsed {
        let fields = candidate.fields;
        if let Some(side) = self.index.filter(|_| self.lacks_a_row()) {
            return Err(Fault::at(side, "this gives the board's side, but one row is missing"));
        }
        check_complete(&self.cells)?;
        let start: Vec<_> = self.cells.iter().map(|cell| cell.number).collect();
        let mut notes = Vec::from_iter(self.figure.map(ignored));
        notes.extend(candidate.unframed().and_then(|unframed| unframed.dropped).map(ignored));
        let goal = match &fields.goal {
            Some((_, rows)) => given_goal(&texts(rows), start.len())?,
            None => {
                notes.extend(goal_note(&start, self.width, fields.options));
                arrangement(fields.options.tile_goal.unwrap_or_default(), start.len(), self.width)
            }
        };
        let marks: Vec<_> = ".123456789".chars().chain(spare_marks()).take(start.len()).collect();
        let draw = |numbers: &[usize]| {
            let rows = numbers
                .chunks(self.width)
                .map(|row| row.iter().map(|&number| marks[number]).collect());
            Sketch::derived(rows.collect(), self.cells[0].text)
        };
        let mut board = draw(&start);
        board.legend =
            (10..start.len()).map(|number| (marks[number], number.to_string())).collect();
        let mut puzzle =
            fields.check(Drawings { board, goal: Some((Aim::Goal, draw(&goal))), notes })?;
        puzzle.name =
            puzzle.name.take().or(self.index.map(|index| index.trim_end_matches('.').into()));
        Ok(puzzle)
    }
}

/// The numbers below the count of cells that no cell has.
fn missing(cells: &[TileCell]) -> impl Iterator<Item = usize> + use<> {
    let mut is_there = vec![false; cells.len()];
    cells
        .iter()
        .filter(|cell| cell.number < cells.len())
        .for_each(|cell| is_there[cell.number] = true);
    (0..cells.len()).filter(move |&number| !is_there[number])
}

fn check_complete(cells: &[TileCell]) -> Result<(), Fault> {
    let Some(absent) = missing(cells).next() else { return Ok(()) };
    let is_wrong = |&(at, cell): &(usize, &TileCell)| {
        cell.number >= cells.len() || cells[..at].iter().any(|other| other.number == cell.number)
    };
    let wrong =
        cells.iter().enumerate().find(is_wrong).map_or(cells[0].text, |(_, cell)| cell.text);
    let last = cells.len() - 1;
    Err(Fault::at(
        wrong,
        format!(
            "the tiles are 0 to {last}, each once, with 0 as the blank, but {absent} is missing"
        ),
    ))
}

fn given_goal(rows: &[&str], area: usize) -> Result<Vec<usize>, Fault> {
    let lines = rows.iter().flat_map(|row| row.split(['/', '\n']));
    let cells: Option<Vec<_>> = lines.map(|line| cells_of(line, true, |_| area <= 10)).collect();
    let cells =
        cells.map(|rows| rows.concat()).filter(|cells| cells.len() == area).ok_or_else(|| {
            Fault::at(
                rows[0],
                format!("this goal should have the same {area} numbers as the board"),
            )
        })?;
    check_complete(&cells)?;
    Ok(cells.iter().map(|cell| cell.number).collect())
}

/// The number on each cell of a solved board.
fn arrangement(goal: TileGoal, area: usize, width: usize) -> Vec<usize> {
    match goal {
        TileGoal::First => (0..area).collect(),
        TileGoal::Last => (1..area).chain([0]).collect(),
        TileGoal::Spiral => {
            let mut numbers = vec![0; area];
            let (mut across, mut down) = (width, area / width);
            let (mut cell, mut number) = (-1, 0);
            // Each side of the spiral is one cell shorter than the last that ran along its axis.
            for step in [1, width as isize, -1, -(width as isize)].into_iter().cycle() {
                let (length, other) =
                    if step.abs() == 1 { (across, &mut down) } else { (down, &mut across) };
                if length == 0 {
                    break;
                }
                *other -= 1;
                for _ in 0..length {
                    (cell, number) = (cell + step, number + 1);
                    numbers[cell as usize] = number % area;
                }
            }
            numbers
        }
    }
}

/// A slide swaps the blank with a tile and moves it by one cell, so it keeps this parity. Boards
/// of equal parity can all reach each other.
fn parity(numbers: &[usize], width: usize) -> usize {
    let inversions = (0..numbers.len())
        .map(|at| numbers[..at].iter().filter(|&&earlier| earlier > numbers[at]).count());
    let blank = numbers.iter().position(|&number| number == 0).unwrap_or(0);
    (inversions.sum::<usize>() + blank / width + blank % width) % 2
}

/// Says which goal was assumed, and which others can be reached if that one cannot.
fn goal_note(start: &[usize], width: usize, options: ReadOptions) -> Option<Note> {
    let chosen = options.tile_goal.unwrap_or_default();
    let is_reachable = |&goal: &TileGoal| {
        parity(&arrangement(goal, start.len(), width), width) == parity(start, width)
    };
    let mut text = format!("the input gives no goal, so it is {}", chosen.description());
    if !is_reachable(&chosen) {
        let describe = |goal: TileGoal| match options.remedy(Remedy::TileGoal(goal)) {
            Some(remedy) => format!("{} ({remedy})", goal.description()),
            None => goal.description().into(),
        };
        let others: Vec<_> = TileGoal::all().filter(is_reachable).map(describe).collect();
        text += "; that cannot be reached";
        if !others.is_empty() {
            text += &format!(", but the board can reach {}", others.join(" or "));
        }
    } else if options.tile_goal.is_some() {
        return None;
    }
    Some(Note::new(NoteKind::GoalAssumed, text))
}

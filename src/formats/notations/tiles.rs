//! Numbered tiles, as in the 15-puzzle: each of 0 to n - 1 once, with 0 as the blank.

use super::candidate::{Candidate, Claim, Parsed, texts};
use crate::common::parity::tile_parity;
use crate::formats::error::{Fault, Spot, left_out};
use crate::formats::grid::numbers::{
    MIN_LINE, Tile, TileLine, is_complete, missing, starts_no_tile, tiles,
};
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::{ReadOptions, Remedy, TileGoal};
use crate::formats::text::marks::spare_marks;
use crate::formats::text::words::{bare, whole_number};
use crate::puzzle::{Aim, Note, NoteKind};

pub fn claim(candidate: &Candidate) -> Option<Claim> {
    let board = match candidate.line.filter(|line| !line.contains(['/', '\n'])) {
        Some(line) => TileLine::of(line, candidate.is_named()).map(|line| TileBoard {
            width: line.tiles.len().isqrt(),
            line,
            is_bare: false,
        }),
        None => TileBoard::of_rows(candidate),
    }?;
    // Rows with a blank and a goal of their own need nothing that is particular to tiles.
    let has_blank = board.line.tiles.iter().any(|tile| tile.number == 0);
    let is_plain = board.is_bare && has_blank && candidate.fields.goal.is_some();
    let is_own = !is_plain && (is_complete(&board.line.tiles) || board.has_a_slip());
    (candidate.is_named() || is_own).then(|| Claim::Firm(board.read(candidate)))
}

struct TileBoard<'a> {
    line: TileLine<'a>,
    width: usize,
    /// Whether it was written as rows and nothing else, like any other grid.
    is_bare: bool,
}

impl<'a> TileBoard<'a> {
    /// Rows, perhaps below one or two lines that give their size or their index.
    fn of_rows(candidate: &Candidate<'a>) -> Option<Self> {
        let (unframed, is_named) = (candidate.unframed()?, candidate.is_named());
        // Touching digits can number ten cells at most.
        let is_word = |row: &&&str| row.bytes().all(|c| c.is_ascii_alphanumeric());
        let touching: usize = unframed.rows.iter().filter(is_word).map(|row| row.len()).sum();
        if !is_named && touching > 10
            || unframed.rows.iter().any(|row| row.starts_with(starts_no_tile))
        {
            return None;
        }
        let written =
            || unframed.sizes.iter().map(|line| line.text).chain(unframed.rows.iter().copied());
        let lines: Vec<_> = written().filter(|line| !line.trim_start().starts_with('#')).collect();
        let last = bare(lines.last()?);
        let is_touching = |digits: &str| digits.len() > 1 && digits.len() == last.len();
        let rows = lines.iter().map(|line| tiles(line, is_named, is_touching));
        let rows: Vec<_> = rows.collect::<Option<_>>()?;
        let width = rows.last()?.len();
        let gives_size = |row: &[Tile], height: usize| match *row {
            [a, b] => [[height, width], [width, height]].contains(&[a.number, b.number]),
            _ => false,
        };
        // Above rows of two, the size is as long as a row, but repeats two of the tiles.
        let is_heading = |at: usize| {
            let is_sized =
                (1..=2).any(|more| gives_size(&rows[at], rows.len().wrapping_sub(at + more)));
            rows[at].len() == 1 || is_sized && !is_complete(&rows[at..].concat())
        };
        let (headings, board) =
            rows.split_at((0..2).take_while(|&at| at < rows.len() && is_heading(at)).count());
        let (has_heading, height) = (!headings.is_empty(), board.len());
        let is_size = |row: &&Vec<Tile>| match row[..] {
            [Tile { number, .. }] => [number; 2] == [height, width] || number + 1 == height * width,
            _ => gives_size(row, height),
        };
        let is_split_size = gives_size(&headings.concat(), height);
        let mut others = headings.iter().filter(|row| !is_split_size && !is_size(row));
        let [index, figure] = [others.next(), others.next()].map(|row| Some(row?[0].text));
        // Walls on the right would pass for comments.
        let has_walls = !has_heading && lines.iter().all(|line| line.trim_end().ends_with('#'));
        if has_walls || height < 2 || width < 2 || board.iter().any(|row| row.len() != width) {
            return None;
        }
        let is_bare = !has_heading && !written().any(|line| line.contains('#'));
        Some(Self { line: TileLine { index, tiles: board.concat(), figure }, width, is_bare })
    }

    /// Whether a number or two are wrong on a board that was plainly meant as tiles.
    fn has_a_slip(&self) -> bool {
        let tiles = &self.line.tiles;
        let is_touching = Spot::after(tiles[0].text) == Spot::of(tiles[1].text);
        let is_near = || tiles.len() >= MIN_LINE && missing(tiles).count() < 3;
        !self.is_bare && !is_touching && (is_near() || self.lacks_a_row())
    }

    /// Whether the number above the board is its side, and the tiles are those of that square.
    fn lacks_a_row(&self) -> bool {
        let mut numbers: Vec<_> = self.line.tiles.iter().map(|tile| tile.number).collect();
        numbers.sort_unstable();
        self.line.index.and_then(whole_number).is_some_and(|side| side as usize == self.width)
            && numbers.len() == self.width * (self.width - 1)
            && numbers.is_sorted_by(|a, b| a < b && *b < self.width * self.width)
            && (numbers[0] > 0 || !is_complete(&self.line.tiles))
    }

    fn read(&self, candidate: &Candidate) -> Parsed {
        let (fields, TileLine { index, tiles, figure }) = (candidate.fields, &self.line);
        if let Some(side) = index.filter(|_| self.lacks_a_row()) {
            return Err(Fault::at(side, "this gives the board's side, but one row is missing"));
        }
        let (start, area) = (numbers(tiles)?, tiles.len());
        let dropped = candidate.unframed().and_then(|unframed| unframed.dropped);
        let unused_index = index.filter(|_| fields.name.is_some());
        let mut notes =
            Vec::from_iter(left_out([unused_index, *figure, dropped].into_iter().flatten()));
        if tiles.iter().any(|tile| tile.number == area) {
            let text = format!("the board has no 0, so {area} was taken for the blank");
            notes.push(Note::new(NoteKind::EmptyAssumed, text));
        }
        let goal = match (&fields.goal, fields.options.tile_goal.unwrap_or_default()) {
            (Some((_, rows)), _) => given_goal(&texts(rows), area)?,
            (None, TileGoal::Second) => {
                let cause = "no board of the same tiles follows this one, to be its goal";
                return Err(Fault::at(tiles[0].text, cause));
            }
            (None, goal) => {
                notes.extend(goal_note(&start, self.width, fields.options));
                arrangement(goal, area, self.width)
            }
        };
        let marks: Vec<_> = ".123456789".chars().chain(spare_marks()).take(area).collect();
        let draw = |numbers: &[usize]| {
            let row = |row: &[usize]| row.iter().map(|&number| marks[number]).collect();
            Sketch::derived(numbers.chunks(self.width).map(row).collect(), tiles[0].text)
        };
        let legend = (10..area).map(|number| (marks[number], number.to_string())).collect();
        let (board, goal) = (Sketch { legend, ..draw(&start) }, Some((Aim::Goal, draw(&goal))));
        let name = index.map(|index| index.trim_end_matches('.').into());
        fields.check(Drawings { board, goal, notes, name })
    }
}

/// The number on each cell, with 0 for the blank, unless one is missing.
fn numbers(tiles: &[Tile]) -> Result<Vec<usize>, Fault> {
    let Some(absent) = missing(tiles).next() else {
        return Ok(tiles.iter().map(|tile| tile.number % tiles.len()).collect());
    };
    let is_wrong = |&(at, tile): &(usize, &Tile)| {
        tile.number >= tiles.len() || tiles[..at].iter().any(|other| other.number == tile.number)
    };
    let wrong = tiles.iter().enumerate().find(is_wrong).map_or(0, |(at, _)| at);
    let last = tiles.len() - 1;
    let cause = format!(
        "the tiles are 0 to {last}, each once, with 0 as the blank, but {absent} is missing"
    );
    Err(Fault::at(tiles[wrong].text, cause))
}

fn given_goal(rows: &[&str], area: usize) -> Result<Vec<usize>, Fault> {
    let lines = rows.iter().flat_map(|row| row.split(['/', '\n']));
    let all: Option<Vec<_>> = lines.map(|line| tiles(line, true, |_| area <= 10)).collect();
    let all = all.map(|rows| rows.concat()).filter(|all| all.len() == area);
    let cause = format!("this goal should have the same {area} numbers as the board");
    numbers(&all.ok_or_else(|| Fault::at(rows[0], cause))?)
}

/// The number on each cell of a solved board.
fn arrangement(goal: TileGoal, area: usize, width: usize) -> Vec<usize> {
    match goal {
        TileGoal::First => (0..area).collect(),
        TileGoal::Last | TileGoal::Second => (1..area).chain([0]).collect(),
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

/// Says which goal was assumed, and which others can be reached if that one cannot.
fn goal_note(start: &[usize], width: usize, options: ReadOptions) -> Option<Note> {
    let chosen = options.tile_goal.unwrap_or_default();
    let parity = |numbers: &[usize]| {
        let blank = numbers.iter().position(|&number| number == 0).unwrap_or(0);
        tile_parity(numbers, blank / width + blank % width)
    };
    // On a rectangle, boards of equal parity can all reach each other.
    let is_reachable =
        |&goal: &TileGoal| parity(&arrangement(goal, start.len(), width)) == parity(start);
    let mut text = format!("the input gives no goal, so it is {}", chosen.description());
    if !is_reachable(&chosen) {
        let describe = |goal: TileGoal| match options.remedy(Remedy::TileGoal(goal)) {
            Some(remedy) => format!("{} ({remedy})", goal.description()),
            None => goal.description().into(),
        };
        let others: Vec<_> = TileGoal::all()
            .filter(|&goal| goal != TileGoal::Second)
            .filter(is_reachable)
            .map(describe)
            .collect();
        text += "; that cannot be reached";
        if !others.is_empty() {
            text += &format!(", but the board can reach {}", others.join(" or "));
        }
    } else if options.tile_goal.is_some() {
        return None;
    }
    Some(Note::new(NoteKind::GoalAssumed, text))
}

//! Drawings in their author's marks, with the place of each cell in the input.

use crate::formats::error::{Fault, Spot};
use crate::formats::text::marks::{BLANK, may_be_empty};
use crate::puzzle::{Aim, Draft, Drawing, MAX_CELLS, Note};

/// A cell of a drawing, counted from 0.
pub type RowColumn = (usize, usize);

/// Where each cell of a drawing was written. Each row has one more spot, for its end.
#[derive(Clone, Debug, Default)]
pub struct Spots(Vec<Vec<Spot>>);

impl Spots {
    pub fn of(&self, row: usize, column: usize) -> Spot {
        let row = &self.0[row.min(self.0.len() - 1)];
        row[column.min(row.len() - 1)]
    }
}

/// A drawing of one or more rows in its author's marks, which need not be a rectangle.
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub marks: Drawing,
    pub spots: Spots,
    /// Each mark that stands for something else, and what its author wrote.
    pub legend: Vec<(char, String)>,
}

impl Sketch {
    /// Every character is a cell.
    pub fn exact(rows: &[&str]) -> Self {
        let mut sketch = Self::default();
        rows.iter().for_each(|row| sketch.push(characters(row), Spot::after(row)));
        sketch
    }

    /// A drawing that was worked out from `source`.
    pub fn derived(marks: Drawing, source: &str) -> Self {
        Self { marks, spots: Spots(vec![vec![Spot::of(source)]]), legend: Vec::new() }
    }

    pub fn push(&mut self, cells: impl Iterator<Item = (char, Spot)>, end: Spot) {
        let room = cells.size_hint().1.unwrap_or(0) + 1;
        let mut row = (Vec::with_capacity(room), Vec::with_capacity(room));
        row.extend(cells);
        row.1.push(end);
        self.marks.push(row.0);
        self.spots.0.push(row.1);
    }

    pub fn all(&self) -> impl Iterator<Item = char> + Clone {
        self.marks.iter().flatten().copied()
    }

    pub fn has(&self, mark: char) -> bool {
        self.marks.iter().any(|row| row.contains(&mark))
    }

    /// The height and the width, if every row is as long as the first.
    pub fn size(&self) -> Option<(usize, usize)> {
        self.rectangle().ok()
    }

    /// The height and the width, or a fault in the first row that has another length.
    pub fn rectangle(&self) -> Result<(usize, usize), Fault> {
        let width = self.marks.first().map_or(0, Vec::len);
        let Some(row) = self.marks.iter().position(|row| row.len() != width) else {
            return Ok((self.marks.len(), width));
        };
        let length = self.marks[row].len();
        Err(self.fault((row, length.min(width)), Draft::uneven_row(length, width)))
    }

    /// The mark of the cells that were written as `-1`.
    pub fn minus_one(&self) -> Option<char> {
        self.legend.iter().find(|(_, text)| text.starts_with("-1")).map(|&(mark, _)| mark)
    }

    /// Whether the author wrote this mark. One that stands for a label means nothing by itself.
    pub fn is_own(&self, mark: char) -> bool {
        self.legend.iter().all(|&(chosen, _)| chosen != mark)
    }

    /// What the author wrote for the cells that bear `mark`.
    pub fn written(&self, mark: char) -> String {
        let known = self.legend.iter().find(|(known, _)| *known == mark);
        known.map_or_else(|| mark.into(), |(_, text)| text.clone())
    }

    /// Every set of cells that `piece` would cover if it were lifted and put down on the board.
    pub fn placements(&self, piece: char) -> impl Iterator<Item = Vec<RowColumn>> {
        let cells = self.find(|mark| mark == piece);
        self.find(|_| true).into_iter().take(MAX_CELLS).filter_map(move |(to_row, to_column)| {
            let &(from_row, from_column) = cells.first()?;
            let moved = cells.iter().map(|&(row, column)| {
                let cell =
                    (row - from_row + to_row, (column + to_column).checked_sub(from_column)?);
                self.get(cell.0, cell.1).map(|_| cell)
            });
            moved.collect()
        })
    }

    pub fn get(&self, row: usize, column: usize) -> Option<char> {
        self.marks.get(row)?.get(column).copied()
    }

    /// The rows and columns of the cells whose marks are `wanted`, in reading order.
    pub fn find(&self, wanted: impl Fn(char) -> bool) -> Vec<RowColumn> {
        let rows = self.marks.iter().enumerate();
        let cells = rows.flat_map(|(row, marks)| (0..marks.len()).map(move |column| (row, column)));
        cells.filter(|&(row, column)| wanted(self.marks[row][column])).collect()
    }

    /// The cells of each mark that is `wanted`, in the order in which the marks first come.
    pub fn pieces(&self, wanted: impl Fn(char) -> bool) -> Vec<(char, Vec<RowColumn>)> {
        let mut pieces: Vec<(char, Vec<_>)> = Vec::new();
        for (row, column) in self.find(wanted).into_iter().take(MAX_CELLS) {
            let mark = self.marks[row][column];
            match pieces.iter_mut().find(|piece| piece.0 == mark) {
                Some(piece) => piece.1.push((row, column)),
                None => pieces.push((mark, vec![(row, column)])),
            }
        }
        pieces
    }

    /// How many letters and digits other than 0 come back below a row that they have left.
    pub fn scattered_marks(&self) -> usize {
        let is_scattered = |(_, cells): &&(char, Vec<RowColumn>)| {
            let touches = |&(row, column): &RowColumn| cells.contains(&(row - 1, column));
            cells.chunk_by(|a, b| a.0 == b.0).skip(1).any(|row| !row.iter().any(touches))
        };
        self.pieces(|mark| mark.is_alphanumeric() && mark != '0')
            .iter()
            .filter(is_scattered)
            .count()
    }

    pub fn fault(&self, (row, column): RowColumn, cause: impl Into<String>) -> Fault {
        Fault { spot: self.spots.of(row, column), cause: cause.into() }
    }

    pub fn count(&self, mark: char) -> usize {
        self.all().filter(|&other| other == mark).count()
    }

    pub fn map(mut self, change: impl Fn(char) -> char) -> Self {
        self.marks.iter_mut().flatten().for_each(|mark| *mark = change(*mark));
        self
    }

    /// Drops the blanks around the drawing. `pad` restores those that an editor trimmed.
    pub fn tidy(&mut self, pad: bool) {
        let blanks_are_cells = !self.all().any(may_be_empty);
        let indent = |marks: &Vec<char>| marks.iter().take_while(|&&mark| mark == BLANK).count();
        let end = |marks: &Vec<char>| {
            marks.iter().rposition(|&mark| mark != BLANK).map_or(0, |last| last + 1)
        };
        let least_indent = self.marks.iter().map(indent).min().unwrap_or(0);
        let width = self.marks.iter().map(end).max().unwrap_or(0);
        // One row that sticks out from several is more likely a slip than the true width.
        let widest = self.marks.iter().filter(|marks| marks.len() >= width).count();
        let pad = pad && (widest > 1 || self.marks.len() < 3);
        for (marks, spots) in self.marks.iter_mut().zip(&mut self.spots.0) {
            let (from, to) = match (blanks_are_cells, pad) {
                (false, _) => (indent(marks), end(marks)),
                (true, true) => (least_indent, width),
                (true, false) => (least_indent, width.min(marks.len())),
            };
            marks.resize(to, BLANK);
            marks.drain(..from.min(to));
            spots.drain(..from.min(spots.len() - 1));
        }
    }
}

pub fn characters(row: &str) -> impl Iterator<Item = (char, Spot)> {
    row.char_indices().map(move |(at, mark)| (mark, Spot::of(&row[at..])))
}

/// A board and its goal, on their way to the native alphabet.
#[derive(Clone)]
pub struct Drawings {
    pub board: Sketch,
    pub goal: Option<(Aim, Sketch)>,
    /// What has been assumed on the way.
    pub notes: Vec<Note>,
    /// The name that the board gives itself, such as its code or a number above it.
    pub name: Option<String>,
}

impl Drawings {
    pub fn new(board: Sketch, goal: Option<(Aim, Sketch)>) -> Self {
        Self { board, goal, notes: Vec::new(), name: None }
    }

    /// A board whose goal is one piece, on `cells`.
    pub fn with_goal(board: Sketch, piece: char, cells: &[RowColumn]) -> Self {
        let mut marks: Drawing = board.marks.iter().map(|row| vec!['.'; row.len()]).collect();
        cells.iter().for_each(|&(row, column)| marks[row][column] = piece);
        let spots = Spots(vec![vec![board.spots.of(0, 0)]]);
        Self::new(board, Some((Aim::Goal, Sketch { marks, spots, legend: Vec::new() })))
    }

    pub fn try_map(self, change: impl Fn(Sketch) -> Result<Sketch, Fault>) -> Result<Self, Fault> {
        let board = change(self.board)?;
        let goal = self.goal.map(|(aim, goal)| change(goal).map(|goal| (aim, goal)));
        Ok(Self { board, goal: goal.transpose()?, ..self })
    }

    /// Makes the goal a target, for notations whose pieces have no names.
    pub fn by_shape(self) -> Self {
        Self { goal: self.goal.map(|(_, goal)| (Aim::Target, goal)), ..self }
    }

    /// Refuses a goal that uses a mark which several pieces share.
    pub fn check_goal_names_none_of(&self, marks: &[char]) -> Result<(), Fault> {
        let Some((Aim::Goal, goal)) = &self.goal else { return Ok(()) };
        let is_shared = |mark| marks.contains(&mark) && self.board.count(mark) > 1;
        let cause = "several pieces share this mark, so a goal cannot name one; use `target:`";
        goal.find(is_shared).first().map_or(Ok(()), |&cell| Err(goal.fault(cell, cause)))
    }
}

//! What a drawn maze leaves open: how wide it is, and where its path starts and ends.

use bitvec::vec::BitVec;

use super::heading::{ENDS, Heading};
use crate::formats::error::{Fault, InputError};
use crate::formats::text::source::{MAX_BYTES, Passage};
use crate::puzzle::{Maze, Note, NoteKind};

/// A letter's place in [`ENDS`], and its row and column.
pub type MarkedEnd = (usize, (usize, usize));

/// The shape of some rows whose trailing spaces are gone.
#[derive(Default)]
pub struct Outline {
    pub lengths: Vec<usize>,
    /// The refusal of the first row that has another length than the first.
    pub uneven: Option<InputError>,
    /// The first column that has more than spaces.
    indent: Option<usize>,
    /// Whether the even columns have more than spaces, and the odd ones.
    is_used: [bool; 2],
    has_spaces: bool,
    /// What open cells are drawn with, other than spaces.
    pub floor_mark: Option<char>,
    /// Whether quotes or separators show that every space is a cell.
    pub is_exact: bool,
    /// The fewest spaces that were trimmed from a row.
    trimmed: Option<usize>,
    /// The spaces of the blank line after the last row.
    pub spaces_below: usize,
}

pub fn two_floors(one: char, other: char) -> String {
    format!(
        "both `{one}` and `{other}` could be open cells; draw walls as `#` and open cells as `.`"
    )
}

impl Outline {
    pub fn is_blank(&self) -> bool {
        self.indent.is_none()
    }

    pub fn end_row_with(&mut self, spaces: usize) {
        self.trimmed = Some(self.trimmed.map_or(spaces, |least| least.min(spaces)));
    }

    pub fn add(&mut self, mark: char, column: usize) {
        if mark == ' ' {
            self.has_spaces |= self.indent.is_some_and(|indent| indent < column);
        } else {
            self.is_used[column % 2] = true;
            self.indent = Some(self.indent.map_or(column, |indent| indent.min(column)));
        }
    }

    /// The rows as a rectangle, without their indentation and any space after each cell, unless a
    /// size line counts those.
    pub fn straighten(
        self,
        walls: &BitVec,
        heading: &Heading,
        top: &Passage,
        ends: &mut [MarkedEnd],
    ) -> Result<Maze, InputError> {
        let Self { lengths, uneven, indent, is_used, has_spaces, floor_mark, .. } = self;
        let width = lengths.iter().copied().max().unwrap_or(0);
        // A number that is also the count of rows gives the width only if it comes twice.
        let times = heading.size.iter().filter(|&&side| side == width).count();
        let is_given = times > usize::from(lengths.len() == width) || self.is_exact;
        // One row that sticks out from several is more likely a slip than the true width.
        let widest = lengths.iter().filter(|&&length| length == width).count();
        let sticks_out = lengths.len() > 2 && widest == 1 && !is_given;
        let is_sparse = lengths.len() * width > 8 * walls.len() + MAX_BYTES;
        uneven.filter(|_| !has_spaces || is_sparse || sticks_out).map_or(Ok(()), Err)?;
        let indent = indent.filter(|_| !is_given).unwrap_or(0);
        // One column of spaces may be a corridor, but every other one is the gap between cells.
        let is_corridor = width - indent == 3 && floor_mark.is_none();
        let step = if is_given || is_used == [true; 2] || is_corridor { 1 } else { 2 };
        let refuse = |cause| Err(top.error(Fault::at(&top.text()[heading.length..], cause)));
        if let Some(mark @ ('0' | '_')) = floor_mark.filter(|_| step == 1 && has_spaces) {
            return refuse(two_floors(mark, ' '));
        }
        let (columns, mut straight, mut start) = ((indent..width).step_by(step), BitVec::new(), 0);
        for length in lengths {
            straight.extend(columns.clone().map(|at| at < length && walls[start + at]));
            start += length;
        }
        ends.iter_mut().for_each(|(_, (_, column))| *column = (*column - indent) / step);
        let maze = Maze::new(columns.count(), straight);
        let above = top.text()[..heading.length].lines().next_back();
        let margins = [
            above.is_some_and(|line| line.len() == width && line.trim().is_empty()),
            self.spaces_below == width,
            indent > 0,
            self.trimmed > Some(step - 1),
        ];
        if floor_mark.is_none() && !is_given && has_bypass(&maze, margins) {
            return refuse(
                "the spaces around this maze could be a corridor; remove them, or draw open cells as `.`"
                    .into(),
            );
        }
        Ok(maze)
    }
}

/// Whether a path could go round a wall by a margin: above, below, on the left or on the right.
fn has_bypass(maze: &Maze, margins: [bool; 4]) -> bool {
    let (rows, columns) = (maze.rows(), maze.columns());
    let is_open = |side, at| match side {
        0 | 1 => at < columns && maze.is_open(side * (rows - 1), at),
        _ => at < rows && maze.is_open(at, (side - 2) * (columns - 1)),
    };
    let openings = |side| {
        (0..rows.max(columns)).filter(|&at| is_open(side, at) && !is_open(side, at + 1)).count()
    };
    (0..4).any(|side| margins[side] && openings(side) > 1)
}

/// The ends are the marked cells, or else the open corners, or else the gaps in the border.
pub fn find_ends(maze: &mut Maze, mut marked: Vec<MarkedEnd>) {
    let (bottom, right) = (maze.rows() - 1, maze.columns() - 1);
    if marked.is_empty() && (maze.is_open(0, 0) || maze.is_open(bottom, right)) {
        return;
    }
    marked.sort_unstable();
    let mut ends: Vec<_> = marked.iter().map(|&(_, cell)| cell).collect();
    let border = (0..=bottom).flat_map(|row| {
        let step = if row == 0 || row == bottom { 1 } else { right.max(1) };
        (0..=right).step_by(step).map(move |column| (row, column))
    });
    let is_gap = |cell: &(usize, usize)| maze.is_open(cell.0, cell.1) && !ends.contains(cell);
    let gaps: Vec<_> = border.filter(is_gap).take(3).collect();
    if ends.len() < 2 && ends.len() + gaps.len() == 2 {
        let text = format!("an end is not marked, so the gaps in the border were taken: {gaps:?}");
        maze.reading.notes.push(Note::new(NoteKind::GoalAssumed, text));
        ends.extend(gaps);
    }
    maze.ends = [0, 1].map(|at| ends.get(at).copied());
    // `B` ends what `A` starts, and so does every later letter.
    if matches!(marked[..], [(rank, _)] if ENDS[..=rank].contains('B')) {
        maze.ends.reverse();
    }
}

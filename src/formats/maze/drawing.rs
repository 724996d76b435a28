//! What a drawn maze leaves open: how wide it is, and where its path starts and ends.

use bitvec::vec::BitVec;

use crate::formats::error::InputError;
use crate::formats::text::source::MAX_BYTES;
use crate::puzzle::{Maze, Note, NoteKind};

/// The letters that mark the ends, in either case. The start is the one that comes first here.
pub const ENDS: &str = "SPAIOBEGFTDZX";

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
}

impl Outline {
    pub fn is_blank(&self) -> bool {
        self.indent.is_none()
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
        size: &[usize],
        ends: &mut [MarkedEnd],
    ) -> Result<Maze, InputError> {
        let Self { lengths, uneven, indent, is_used, has_spaces } = self;
        let width = lengths.iter().copied().max().unwrap_or(0);
        let is_given = size.contains(&width);
        // One row that sticks out from several is more likely a slip than the true width.
        let widest = lengths.iter().filter(|&&length| length == width).count();
        let sticks_out = lengths.len() > 2 && widest == 1 && !is_given;
        let is_sparse = lengths.len() * width > 8 * walls.len() + MAX_BYTES;
        uneven.filter(|_| !has_spaces || is_sparse || sticks_out).map_or(Ok(()), Err)?;
        let indent = indent.filter(|_| !is_given).unwrap_or(0);
        let step = if is_given || is_used == [true; 2] { 1 } else { 2 };
        let (columns, mut straight, mut start) = ((indent..width).step_by(step), BitVec::new(), 0);
        for length in lengths {
            straight.extend(columns.clone().map(|at| at < length && walls[start + at]));
            start += length;
        }
        ends.iter_mut().for_each(|(_, (_, column))| *column = (*column - indent) / step);
        Ok(Maze::new(columns.count(), straight))
    }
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

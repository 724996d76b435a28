//! Boards in a terminal, alone or side by side.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::{Ansi256Color, Style};
use console::{Alignment, measure_text_width, pad_str};
use klotski::Puzzle;

use super::marks;
use super::screen::{DIM, Screen};

/// The pieces that the goal wants are red; the others take these in turn.
const RED: u8 = 167;
const COLOURS: [u8; 12] = [110, 150, 222, 183, 116, 216, 146, 187, 108, 181, 153, 144];
/// The columns before a board, and the further ones between two groups.
const MARGIN: usize = 2;
const GAP: usize = 3;

/// A board, and the lines of its caption.
pub type Panel = (Vec<String>, Vec<String>);

/// Draws the boards of one puzzle in the same colours.
pub struct Painter {
    goal_pieces: Vec<char>,
    /// What is drawn in place of a mark.
    labels: BTreeMap<char, String>,
    /// The columns of a cell. Two make it about square, and fit a Chinese character.
    cell: usize,
    /// The same with room for a star after any label.
    starred_cell: usize,
    /// The items of a legend for the marks that have no label of their own.
    legend: Vec<String>,
}

impl Painter {
    pub fn of_marks(goal_pieces: Vec<char>) -> Self {
        Self { goal_pieces, labels: BTreeMap::new(), cell: 2, starred_cell: 2, legend: Vec::new() }
    }

    pub fn new(puzzle: &Puzzle) -> Self {
        let legend = puzzle.legend().iter().cloned();
        let (labels, others): (BTreeMap<_, _>, _) =
            legend.partition(|(mark, text)| puzzle.label(*mark) == *text);
        let words = labels.values().filter(|label| label.chars().count() > 1);
        let board = puzzle.board().concat();
        let marks = board.chars();
        Self {
            goal_pieces: puzzle.goal_pieces(),
            cell: words.map(|label| measure_text_width(label) + 1).fold(2, usize::max),
            starred_cell: marks
                .map(|mark| measure_text_width(&puzzle.label(mark)) + 1)
                .fold(2, usize::max),
            labels,
            legend: marks::legend(others.iter().map(|(&mark, text)| (mark, text.as_str()))),
        }
    }

    pub fn legend(&self, out: &mut Screen) -> io::Result<()> {
        if self.legend.is_empty() { Ok(()) } else { out.facts("legend", &self.legend) }
    }

    /// Each cell of the piece that `moved` has a star, which shows without colours too.
    fn row(&self, row: &str, moved: Option<char>) -> String {
        let width = if moved.is_some() { self.starred_cell } else { self.cell };
        let cell = |mark: char| {
            let colour = if self.goal_pieces.contains(&mark) {
                RED
            } else {
                COLOURS[mark as usize % COLOURS.len()]
            };
            let style = match mark {
                '.' | '-' | '#' => DIM,
                _ => Style::new()
                    .fg_color(Some(Ansi256Color(16).into()))
                    .bg_color(Some(Ansi256Color(colour).into())),
            };
            let label = self.labels.get(&mark).cloned().unwrap_or_else(|| mark.into());
            let (style, label) = match moved == Some(mark) {
                true => (style.bold(), label + "*"),
                false => (style, label),
            };
            format!("{style}{}{style:#}", pad_str(&label, width, Alignment::Left, None))
        };
        row.chars().map(cell).collect()
    }

    pub fn board(&self, out: &mut Screen, rows: &[String]) -> io::Result<()> {
        rows.iter().try_for_each(|row| writeln!(out, "{:MARGIN$}{}", "", self.row(row, None)))
    }

    /// A board under a caption and, beside it, the puzzle's goal.
    pub fn with_goal(
        &self,
        out: &mut Screen,
        board: Option<Panel>,
        puzzle: &Puzzle,
    ) -> io::Result<()> {
        let caption = if self.goal_pieces.is_empty() { "goal, by shape" } else { "goal" };
        let goal = puzzle.goal().map(|rows| (rows, vec![caption.into()]));
        self.gallery(out, board.into_iter().chain(goal).map(|panel| vec![panel]))
    }

    /// The lines of a panel, in which the piece that `moved` is marked.
    fn lines(&self, (rows, caption): Panel, moved: Option<char>) -> Vec<String> {
        rows.iter().map(|row| self.row(row, moved)).chain(caption).collect()
    }

    /// As many boards to a line as fit, with an empty line between those lines. The boards of a
    /// group stay together if they can.
    pub fn gallery(
        &self,
        out: &mut Screen,
        groups: impl Iterator<Item = Vec<Panel>>,
    ) -> io::Result<()> {
        let drawn =
            |group: Vec<_>| group.into_iter().map(|panel| self.lines(panel, None)).collect();
        side_by_side(out, groups.map(drawn), GAP)
    }

    /// As [`gallery`](Self::gallery), for boards that each have a piece to mark.
    pub fn steps(
        &self,
        out: &mut Screen,
        steps: impl Iterator<Item = (Panel, char)>,
    ) -> io::Result<()> {
        side_by_side(out, steps.map(|(panel, moved)| vec![self.lines(panel, Some(moved))]), 1)
    }
}

/// Sets groups of blocks of lines across the screen, with `gap` more columns between two groups.
fn side_by_side(
    out: &mut Screen,
    groups: impl Iterator<Item = Vec<Vec<String>>>,
    gap: usize,
) -> io::Result<()> {
    let room = |block: &Vec<String>| {
        1 + block.iter().map(|line| measure_text_width(line)).max().unwrap_or(0)
    };
    let (mut lines, mut used) = (Vec::<String>::new(), MARGIN);
    for group in groups {
        for (index, block) in group.iter().enumerate() {
            let needed = if index == 0 { group.iter().map(room).sum() } else { room(block) };
            if used + needed - 1 > out.width && !lines.is_empty() {
                flush(out, &mut lines)?;
                writeln!(out)?;
                used = MARGIN;
            }
            lines.resize(lines.len().max(block.len()), String::new());
            for (line, text) in lines.iter_mut().zip(block) {
                *line = format!("{}{text}", pad_str(line, used, Alignment::Left, None));
            }
            used += room(block);
        }
        used += gap;
    }
    flush(out, &mut lines)
}

fn flush(out: &mut Screen, lines: &mut Vec<String>) -> io::Result<()> {
    lines.drain(..).try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

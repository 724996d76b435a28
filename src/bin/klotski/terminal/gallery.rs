//! Boards in a terminal, alone or side by side.

use std::io::{self, Write};

use anstyle::{Ansi256Color, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style::DIM;

/// The pieces that the goal wants are red; the others take these in turn.
const RED: u8 = 167;
const COLOURS: [u8; 12] = [110, 150, 222, 183, 116, 216, 146, 187, 108, 181, 153, 144];
const GAP: usize = 3;

/// Boards that stay together, with a caption under each.
pub type Group = Vec<(Vec<String>, Vec<String>)>;

/// Draws the boards of one puzzle in the same colours.
pub struct Painter {
    pub goal_pieces: Vec<char>,
    /// The columns of the terminal.
    pub width: usize,
}

impl Painter {
    /// Each cell takes two columns, which makes it about square and fits a Chinese character.
    fn row(&self, row: &str) -> String {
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
            let padding = 2usize.saturating_sub(mark.width().unwrap_or(0));
            format!("{style}{mark}{:padding$}{style:#}", "")
        };
        row.chars().map(cell).collect()
    }

    pub fn board(&self, out: &mut dyn Write, rows: &[String]) -> io::Result<()> {
        rows.iter().try_for_each(|row| writeln!(out, "  {}", self.row(row)))
    }

    /// As many groups to a line as fit.
    pub fn gallery(
        &self,
        out: &mut dyn Write,
        groups: impl Iterator<Item = Group>,
    ) -> io::Result<()> {
        let (mut lines, mut used) = (Vec::<String>::new(), 0);
        for group in groups {
            let width_of = |(rows, caption): &(Vec<String>, Vec<String>)| {
                caption
                    .iter()
                    .map(|line| line.width())
                    .fold(2 * rows[0].chars().count(), usize::max)
            };
            let needed: usize = group.iter().map(|panel| width_of(panel) + 1).sum::<usize>() + GAP;
            if used + needed > self.width {
                flush(out, &mut lines)?;
                used = 0;
            }
            used += needed;
            for (index, panel) in group.iter().enumerate() {
                let ((rows, caption), width) =
                    (panel, width_of(panel) + if index + 1 == group.len() { 1 + GAP } else { 1 });
                let rows = rows.iter().map(|row| (self.row(row), 2 * row.chars().count()));
                let texts: Vec<_> =
                    rows.chain(caption.iter().map(|line| (line.clone(), line.width()))).collect();
                lines.resize(lines.len().max(texts.len()), String::new());
                for (line, (text, shown)) in lines.iter_mut().zip(texts) {
                    *line += &format!("{text}{:1$}", "", width - shown);
                }
            }
        }
        flush(out, &mut lines)
    }
}

fn flush(out: &mut dyn Write, lines: &mut Vec<String>) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out)?;
    }
    lines.drain(..).try_for_each(|line| writeln!(out, "  {}", line.trim_end()))
}

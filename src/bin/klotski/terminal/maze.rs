//! A maze's table of steps and its shortest path, for a person.

use std::io::{self, Write};

use klotski::text::counted;
use klotski::{Flood, Trail};

use super::screen::Screen;

/// A row may have millions of cells, so it is written so many at a time.
const CELLS_AT_ONCE: usize = 4096;

/// A row and a column, from 0 at the top left.
pub type Coordinates = (usize, usize);

fn table(out: &mut Screen, flood: &Flood) -> io::Result<()> {
    let maze = flood.maze();
    let width = flood.farthest().checked_ilog10().unwrap_or(0) as usize + 2;
    let mut text = Vec::new();
    for row in 0..maze.rows() {
        for first in (0..maze.columns()).step_by(CELLS_AT_ONCE) {
            text.clear();
            text.resize(width * CELLS_AT_ONCE.min(maze.columns() - first), b' ');
            for (column, cell) in (first..).zip(text.chunks_mut(width)) {
                match flood.distance(row, column) {
                    Some(steps) => write_digits(cell, steps),
                    None => cell[width - 1] = if maze.is_open(row, column) { b'.' } else { b'#' },
                }
            }
            out.write_all(&text)?;
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

/// By hand, because a large maze has tens of millions of these.
fn write_digits(cell: &mut [u8], number: u32) {
    let rests =
        std::iter::successors(Some(number), |rest| Some(rest / 10).filter(|&rest| rest > 0));
    cell.iter_mut().rev().zip(rests).for_each(|(place, rest)| *place = b'0' + (rest % 10) as u8);
}

pub fn write(
    out: &mut Screen,
    flood: &Flood,
    (from, to): (Coordinates, Coordinates),
    trail: Option<&Trail>,
) -> io::Result<()> {
    let maze = flood.maze();
    table(out, flood)?;
    writeln!(out)?;
    let Some((trail, steps)) = trail.zip(flood.distance(to.0, to.1)) else {
        let wall = [from, to].into_iter().find(|&(row, column)| !maze.is_open(row, column));
        let reason = wall.map(|wall| format!(": {wall:?} is a wall")).unwrap_or_default();
        return out.wrap(0, &format!("There is no path from {from:?} to {to:?}{reason}."));
    };
    write!(out, "The shortest path takes {}:", counted(steps, "steps"))?;
    let widest = format!(" {:?}", (maze.rows() - 1, maze.columns() - 1)).len();
    let to_a_line = ((out.width - 1) / widest).clamp(1, 8);
    for (index, (row, column)) in trail.coordinates().enumerate() {
        write!(out, "{}({row}, {column})", if index % to_a_line == 0 { "\n  " } else { " " })?;
    }
    writeln!(out)
}

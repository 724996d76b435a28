//! A maze's table of steps and its shortest path, for a person.

use std::io::{self, Write};

use klotski::text::counted;
use klotski::{Flood, Trail};

/// A row and a column, from 0 at the top left.
pub type Coordinates = (usize, usize);

pub fn write(
    out: &mut dyn Write,
    flood: &Flood,
    (from, to): (Coordinates, Coordinates),
    trail: Option<&Trail>,
) -> io::Result<()> {
    let maze = flood.maze();
    let width = flood.farthest().checked_ilog10().unwrap_or(0) as usize + 2;
    let mut line = Vec::new();
    for row in 0..maze.rows() {
        line.clear();
        line.resize(width * maze.columns(), b' ');
        // By hand, because a large maze has tens of millions of these.
        for (column, cell) in line.chunks_mut(width).enumerate() {
            let Some(steps) = flood.distance(row, column) else {
                cell[width - 1] = if maze.is_open(row, column) { b'.' } else { b'#' };
                continue;
            };
            let digits =
                std::iter::successors(Some(steps), |rest| Some(rest / 10).filter(|&rest| rest > 0));
            cell.iter_mut()
                .rev()
                .zip(digits)
                .for_each(|(place, rest)| *place = b'0' + (rest % 10) as u8);
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    let Some((trail, steps)) = trail.zip(flood.distance(to.0, to.1)) else {
        let wall = [from, to].into_iter().find(|&(row, column)| !maze.is_open(row, column));
        let reason = wall.map(|wall| format!(": {wall:?} is a wall")).unwrap_or_default();
        return writeln!(out, "\nThere is no path from {from:?} to {to:?}{reason}.");
    };
    write!(out, "\nThe shortest path takes {}:", counted(steps, "steps"))?;
    for (index, (row, column)) in trail.coordinates().enumerate() {
        write!(out, "{}({row}, {column})", if index % 8 == 0 { "\n  " } else { " " })?;
    }
    writeln!(out)
}

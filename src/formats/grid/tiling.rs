//! Cuts runs of one mark into pieces, for notations in which a mark names a shape.

use super::sketch::Sketch;
use crate::formats::error::Fault;
use crate::formats::text::marks::{BLANK, spare_marks};
use crate::puzzle::MAX_CELLS;

/// What a piece is called in messages, and its marks, row by row.
pub struct Stencil<'a> {
    pub name: &'a str,
    pub rows: &'a [&'a [char]],
}

impl Stencil<'_> {
    fn cells(&self, (top, left): (usize, usize)) -> impl Iterator<Item = (usize, usize, char)> {
        let rows = (top..).zip(self.rows);
        rows.flat_map(move |(row, marks)| {
            (left..).zip(*marks).map(move |(at, &mark)| (row, at, mark))
        })
    }
}

/// Covers every cell that bears a mark of `stencils`, from the top left. A piece keeps its mark if
/// no other shares it; other cells stay as they are.
pub fn cut(sketch: &Sketch, stencils: &[Stencil]) -> Result<Sketch, Fault> {
    let (mut rest, mut cut) = (sketch.clone(), sketch.clone());
    let mut spare = spare_marks().filter(|&mark| !sketch.has(mark));
    let stencil_with =
        |mark| stencils.iter().find(|stencil| stencil.rows.iter().any(|row| row.contains(&mark)));
    // A larger board is refused for its size, whatever its marks.
    for corner in sketch.find(|_| true).into_iter().take(MAX_CELLS) {
        let mark = rest.marks[corner.0][corner.1];
        let Some(stencil) = stencil_with(mark) else { continue };
        if !stencil.cells(corner).all(|(row, column, mark)| rest.get(row, column) == Some(mark)) {
            let cause =
                format!("this {mark} should be part of {}, but none fits here", stencil.name);
            return Err(sketch.fault(corner, cause));
        }
        let own = stencil.cells(corner).filter(|cell| cell.2 == mark).count();
        let is_unique = sketch.count(mark) == own;
        let new = if is_unique { mark } else { spare.next().unwrap_or(mark) };
        if new != mark {
            cut.legend.push((new, sketch.written(mark)));
        }
        for (row, column, _) in stencil.cells(corner) {
            (rest.marks[row][column], cut.marks[row][column]) = (BLANK, new);
        }
    }
    Ok(cut)
}

/// Refuses every mark but those of `alphabet`.
pub fn check_alphabet(sketch: &Sketch, alphabet: &str) -> Result<(), Fault> {
    match sketch.find(|mark| !alphabet.contains(mark)).first() {
        Some(&cell) => {
            Err(sketch.fault(cell, format!("this format has only the marks `{alphabet}`")))
        }
        None => Ok(()),
    }
}

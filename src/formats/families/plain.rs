//! Touching letters and empty cells with a 2x2 among them, which is how most puzzles are written.
//!
//! No other family would take such a grid. Knowing that at once spares a large pack their tests.

use super::candidate::Candidate;
use super::reader::{FamilyReader, Parsed};
use crate::formats::grid::cars::has_block;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::options::Format;

pub struct Plain;

impl FamilyReader for Plain {
    fn formats(&self) -> &'static [Format] {
        &[]
    }

    fn read(&self, candidate: &Candidate) -> Option<Parsed> {
        let fields = candidate.fields;
        let has = |mark| fields.board.iter().any(|row| row.text.contains(mark));
        let is_open = fields.format.is_none() && fields.goal.is_none();
        let empty = ['.', '0', '@'].into_iter().find(|&mark| is_open && has(mark))?;
        let is_cell = |c: char| c.is_ascii_alphabetic() || c == empty;
        let is_plain = |text: &str| text.chars().all(|c| is_cell(c) || c == '/');
        if !fields.board.iter().all(|row| is_plain(&row.text)) || candidate.square_line().is_some()
        {
            return None;
        }
        let rows = candidate
            .rows()
            .filter(|rows| has_block(rows) && !rows.iter().any(|row| row.contains('/')))?;
        let board = Sketch::exact(&rows).map(|mark| if mark == empty { '.' } else { mark });
        // A faulty grid is left to the others, which may know the cause better.
        fields.check(Drawings::new(board, None)).ok().map(Ok)
    }
}

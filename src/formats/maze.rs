//! Maze files: `rows columns`, and then a 0 for each open cell and a 1 for each wall.

use std::io::Read;

use bitvec::vec::BitVec;

use super::containers::native::LineKind;
use super::error::{Fault, InputError, Spot};
use super::input::source::{self, MAX_BYTES, TextSource};
use super::options::ReadOptions;
use super::words::whole_number;
use crate::maze::Maze;
use crate::text;

const NO_SIZE: &str = "a maze starts with its rows and columns, such as `6 5`";
/// The bytes that a cell may take with its separator, as in `"0", `.
const CELL_BYTES: usize = 8;

/// Reads a maze. `file` is its name in messages.
pub fn maze(file: &str, input: impl Read, options: ReadOptions) -> Result<Maze, InputError> {
    let mut source = TextSource::new(file, input, options);
    let (header, (rows, columns)) = loop {
        let line = source.line(MAX_BYTES).ok_or_else(|| source.error(NO_SIZE))??;
        let is_title = !line.text.trim_start().starts_with(|c: char| c.is_ascii_digit())
            && line.text.contains(char::is_alphabetic);
        if !is_title && !is_skipped(&line.text) {
            let size = size(&line.text).map_err(|fault| line.error(&source.file, fault))?;
            break (line, size);
        }
    };
    let mut walls = Walls::default();
    while let Some(line) = source.line(columns.saturating_mul(CELL_BYTES).saturating_add(MAX_BYTES))
    {
        let line = line?;
        let outcome = if is_skipped(&line.text) {
            Ok(())
        } else if walls.count == rows * columns {
            let rows = text::counted(rows as u64, "rows");
            Err(Fault::at(
                &line.text,
                format!("the maze goes on past the {rows} that its first line gives"),
            ))
        } else {
            walls.push_row(&line.text, columns, options)
        };
        outcome.map_err(|fault| line.error(&source.file, fault))?;
    }
    if walls.count < rows * columns {
        let (given, found) = (text::counted(rows as u64, "rows"), walls.count / columns);
        let fault =
            Fault::at(&header.text, format!("this line gives {given}, but the maze has {found}"));
        return Err(header.error(&source.file, fault));
    }
    let mut bits = BitVec::from_vec(walls.words);
    bits.truncate(walls.count);
    Ok(Maze::new(columns, bits))
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '"') || c.is_whitespace()
}

fn is_skipped(line: &str) -> bool {
    !line.starts_with(['0', '1'])
        && (line.starts_with('#')
            || matches!(LineKind::of(line), LineKind::Blank | LineKind::Remark))
}

fn size(line: &str) -> Result<(usize, usize), Fault> {
    let words =
        line.split(|c| is_separator(c) || "xX×".contains(c)).filter(|word| !word.is_empty());
    let numbers: Option<Vec<_>> =
        words.map(|word| usize::try_from(whole_number(word)?).ok()).collect();
    match numbers.as_deref() {
        Some(&[rows, columns]) if (1..=Maze::MAX_CELLS).contains(&rows.saturating_mul(columns)) => {
            Ok((rows, columns))
        }
        Some([_, _]) => Err(Fault::at(
            line,
            format!("a maze has from 1 to {} cells", text::grouped(Maze::MAX_CELLS)),
        )),
        _ => Err(Fault::at(line, NO_SIZE)),
    }
}

/// Bits in whole words, which is several times faster than pushing them to a `BitVec`.
#[derive(Default)]
struct Walls {
    words: Vec<usize>,
    count: usize,
}

impl Walls {
    fn push(&mut self, wall: bool) {
        let (word, bit) = (self.count / usize::BITS as usize, self.count % usize::BITS as usize);
        if bit == 0 {
            self.words.push(0);
        }
        self.words[word] |= usize::from(wall) << bit;
        self.count += 1;
    }

    fn push_row(&mut self, line: &str, columns: usize, options: ReadOptions) -> Result<(), Fault> {
        let row = line.trim_matches(is_separator);
        // Among separated cells, `10` is a value and not two cells.
        let is_separated = row.contains(is_separator);
        let (end, mut after_cell) = (self.count + columns, false);
        let wrong_length = |than| {
            format!(
                "this row has {than} than the {} that the first line gives",
                text::counted(columns as u64, "cells")
            )
        };
        for (at, c) in row.char_indices() {
            match c {
                '0' | '1' if is_separated && after_cell => {
                    return Err(not_a_cell(&row[at - 1..], options));
                }
                '0' | '1' if self.count == end => {
                    return Err(Fault::at(&row[at..], wrong_length("more")));
                }
                '0' | '1' => self.push(c == '1'),
                _ if is_separator(c) => {}
                _ => return Err(not_a_cell(&row[at..], options)),
            }
            after_cell = matches!(c, '0' | '1');
        }
        if self.count < end {
            return Err(Fault { spot: Spot::after(row), cause: wrong_length("fewer") });
        }
        Ok(())
    }
}

fn not_a_cell(rest: &str, options: ReadOptions) -> Fault {
    source::check_decoded(rest, options)
        .err()
        .unwrap_or_else(|| Fault::at(rest, "a cell is 0 (open) or 1 (wall)"))
}

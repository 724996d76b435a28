//! Maze files: `rows columns`, and then a 0 for each open cell and a 1 for each wall.

use std::io::Read;

use bitvec::vec::BitVec;

use super::containers::native::LineKind;
use super::error::{Fault, InputError, Passage, Spot};
use super::input::source;
use super::input::source::{MAX_BYTES, TextSource};
use super::options::ReadOptions;
use super::words::whole_number;
use crate::common::text;
use crate::puzzle::Maze;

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
    while let Some(first) = stretch(&mut source) {
        let (mut part, mut is_last) = first?;
        let is_row = !is_skipped(&part.text) || (!is_last && part.text.trim().is_empty());
        if is_row && walls.count == rows * columns {
            let rows = text::counted(rows as u64, "rows");
            let cause = format!("the maze goes on past the {rows} that its first line gives");
            return Err(part.error(&source.file, Fault::at(&part.text, cause)));
        }
        let mut row = MazeRow { columns, ..MazeRow::default() };
        loop {
            let mut outcome = row.measure(&part.text);
            if is_row {
                outcome = outcome.and_then(|()| row.read(&part.text, is_last, &mut walls, options));
            }
            outcome.map_err(|fault| part.error(&source.file, fault))?;
            if is_last {
                break;
            }
            (part, is_last) = stretch(&mut source).expect("the line goes on")?;
        }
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

/// The rest of the line, or as much as may be held at once, and whether it ends the line.
fn stretch(source: &mut TextSource<impl Read>) -> Option<Result<(Passage, bool), InputError>> {
    if source.peek_line(MAX_BYTES, |_| false).len() <= MAX_BYTES {
        return Some(source.line(MAX_BYTES)?.map(|line| (line, true)));
    }
    let (start, length) = (source.here(), source.ahead().floor_char_boundary(MAX_BYTES));
    Some(Ok((Passage { text: source.take(length).into(), ..start }, false)))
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
}

/// How far a line has been read.
#[derive(Default)]
struct MazeRow {
    columns: usize,
    cells: usize,
    bytes: usize,
    /// Among separated cells, `10` is a value and not two cells.
    is_separated: bool,
    after_cell: bool,
}

impl MazeRow {
    /// Refuses a line that is too long for its cells, since it may never end.
    fn measure(&mut self, stretch: &str) -> Result<(), Fault> {
        let limit = self.columns * CELL_BYTES + MAX_BYTES;
        self.bytes += stretch.len();
        if self.bytes <= limit {
            return Ok(());
        }
        let limit = text::grouped(limit);
        Err(Fault::at(
            stretch,
            format!("this line is longer than {limit} bytes, which is the limit"),
        ))
    }

    fn read(
        &mut self,
        stretch: &str,
        is_last: bool,
        walls: &mut Walls,
        options: ReadOptions,
    ) -> Result<(), Fault> {
        let stretch = if is_last { stretch.trim_end_matches(is_separator) } else { stretch };
        self.is_separated |= stretch.trim_matches(is_separator).contains(is_separator);
        let Self { columns, mut cells, is_separated, mut after_cell, .. } = *self;
        let wrong_length = |than| {
            let cells = text::counted(columns as u64, "cells");
            format!("this row has {than} than the {cells} that the first line gives")
        };
        let no_room = |_| Fault::at(stretch, "there is not enough memory for this maze");
        walls.words.try_reserve(stretch.len() / usize::BITS as usize + 1).map_err(no_room)?;
        for (at, c) in stretch.char_indices() {
            match c {
                '0' | '1' if is_separated && after_cell => {
                    return Err(not_a_cell(&stretch[at.saturating_sub(1)..], options));
                }
                '0' | '1' if cells == columns => {
                    return Err(Fault::at(&stretch[at..], wrong_length("more")));
                }
                '0' | '1' => walls.push(c == '1'),
                _ if is_separator(c) => {}
                _ => return Err(not_a_cell(&stretch[at..], options)),
            }
            after_cell = matches!(c, '0' | '1');
            cells += usize::from(after_cell);
        }
        if is_last && cells < columns {
            return Err(Fault { spot: Spot::after(stretch), cause: wrong_length("fewer") });
        }
        (self.cells, self.after_cell) = (cells, after_cell);
        Ok(())
    }
}

fn not_a_cell(rest: &str, options: ReadOptions) -> Fault {
    source::check_decoded(rest, options)
        .err()
        .unwrap_or_else(|| Fault::at(rest, "a cell is 0 (open) or 1 (wall)"))
}

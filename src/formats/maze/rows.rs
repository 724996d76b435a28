//! A maze's rows, as a bit for each cell.

use bitvec::vec::BitVec;

use super::drawing::{MarkedEnd, Outline, find_ends, two_floors};
use super::heading::{Alphabet, ENDS, FLOORS, Heading, WALLS, is_separator, is_words};
use crate::common::text::counted;
use crate::formats::error::{Fault, InputError, Spot, left_out};
use crate::formats::text::source::{MAX_BYTES, Passage, too_long};
use crate::formats::text::words::{unquote, whole_number};
use crate::puzzle::{Maze, Note, NoteKind};

/// The bytes that a cell may take with its separator, as in `"0", `.
const CELL_BYTES: usize = 8;
/// What spreadsheets put between cells. Unlike a space, each of these can set off a blank cell.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const WORD: usize = usize::BITS as usize;

/// How far one row has been read.
#[derive(Default)]
struct MazeRow {
    cells: usize,
    bytes: usize,
    is_skipped: bool,
    /// Among separated cells, `10` is a value and not two cells.
    is_separated: bool,
    after_cell: bool,
}

#[derive(Default)]
pub struct MazeRows {
    pub ones_are_open: bool,
    /// Bits in whole words, which is several times faster than pushing them to a `BitVec`.
    walls: Vec<usize>,
    cells: usize,
    wall_mark: Option<char>,
    ends: Vec<MarkedEnd>,
    rows: usize,
    /// The cells of the first row.
    columns: Option<usize>,
    row: MazeRow,
    outline: Outline,
    /// How many rows follow a blank line or words.
    breaks: usize,
    /// Whether the next row does.
    is_after_break: bool,
    /// How many rows end in a separator, which may be punctuation or set off a blank cell.
    open_ended: usize,
    /// The blank cells that start each row of digits.
    margin: Option<usize>,
    notes: Vec<Note>,
}

impl MazeRows {
    /// Reads some more of a row.
    pub fn read(&mut self, text: &str, heading: &Heading) -> Result<(), Fault> {
        let is_digits = heading.alphabet == Alphabet::Digits;
        if self.row.bytes == 0 {
            let is_remark =
                self.rows > 0 && !text.starts_with(['0', '1', '.']) && !heading.is_comment(text);
            let is_remark = is_remark && heading.alphabet != Alphabet::MovingAi && is_words(text)?;
            self.notes.extend(left_out((is_remark && self.notes.is_empty()).then_some(text)));
            self.row.is_skipped = is_remark || heading.is_comment(text);
            let is_blank = self.row.is_skipped && text.trim().is_empty();
            if is_blank && !self.is_after_break && self.rows > 0 {
                self.outline.spaces_below = text.matches(' ').count();
            }
            self.is_after_break |= self.rows > 0 && (is_remark || is_blank);
        }
        self.row.bytes += text.len();
        let side = heading.size.iter().copied().max().filter(|_| is_digits);
        let limit = side.unwrap_or(0) * CELL_BYTES + MAX_BYTES;
        if self.row.bytes > limit {
            return Err(too_long("this row", text, limit));
        }
        if self.walls.try_reserve(text.len() / WORD + 1).is_err()
            || self.cells + text.len() > Maze::MAX_CELLS + limit
        {
            return Err(Fault::at(text, "this maze has too many cells"));
        }
        if self.row.is_skipped {
            return Ok(());
        }
        if is_digits && heading.size.is_empty() {
            self.check_blanks(text)?;
        }
        match is_digits && !text.contains(['.', '+']) {
            true => self.read_digits(text),
            false => self.read_cells(text, heading),
        }
    }

    /// Digits are read without their separators, so only a size line could show a lost cell.
    fn check_blanks(&mut self, row: &str) -> Result<(), Fault> {
        let Some(separator) = separator(row) else { return Ok(()) };
        let cells = row.trim_end_matches(is_separator).split(separator);
        let is_blank = |cell: &&str| unquote(cell).is_empty();
        let margin = cells.clone().take_while(is_blank).count();
        let (spot, cause) = match cells.skip(margin).find(is_blank) {
            Some(cell) => (cell, "this cell is blank"),
            None if *self.margin.get_or_insert(margin) == margin => return Ok(()),
            None => (row, "this row starts in another column than the first"),
        };
        Err(Fault::at(spot, format!("{cause}; write 0 (open) or 1 (wall) in every cell")))
    }

    fn read_digits(&mut self, text: &str) -> Result<(), Fault> {
        self.row.is_separated |= text.trim_matches(is_separator).contains(is_separator);
        for (at, mark) in text.char_indices() {
            let follows_cell = std::mem::replace(&mut self.row.after_cell, !is_separator(mark));
            match mark {
                _ if !self.row.after_cell => {}
                _ if follows_cell && self.row.is_separated => {
                    let before = text.floor_char_boundary(at.saturating_sub(1));
                    return Err(not_a_cell(&text[before..], Alphabet::Digits));
                }
                '0' | '1' if self.wall_mark == Some('1') => {
                    self.push((mark == '1') != self.ones_are_open)
                }
                _ => self.take(mark, &text[at..], Alphabet::Digits)?,
            }
        }
        Ok(())
    }

    /// Reads a row whose cells may be spaces, or numbers such as `1.0`.
    fn read_cells(&mut self, whole: &str, heading: &Heading) -> Result<(), Fault> {
        let alphabet = heading.alphabet;
        let is_measured = alphabet == Alphabet::Drawing && heading.measures(whole);
        let text = if is_measured { whole } else { whole.trim_end() };
        self.outline.end_row_with(whole.len() - text.len());
        let text = text.trim_end_matches([',', ';']);
        let separators = if alphabet == Alphabet::Digits { ",;\t " } else { ",;\t" };
        let Some(separator) = separators.chars().find(|&c| text.contains(c)) else {
            let row = if text.ends_with('"') { unquote(text) } else { text };
            self.outline.is_exact |= is_measured && heading.size.is_empty();
            return row.char_indices().try_for_each(|(at, c)| self.take(c, &row[at..], alphabet));
        };
        self.outline.is_exact = true;
        for cell in text.split(separator).filter(|cell| separator != ' ' || !cell.is_empty()) {
            let content = Some(unquote(cell)).filter(|content| !content.is_empty()).unwrap_or(" ");
            let mark = content.parse().ok().or_else(|| char::from_digit(whole_number(content)?, 2));
            self.take(mark.ok_or_else(|| not_a_cell(cell, alphabet))?, cell, alphabet)?;
        }
        Ok(())
    }

    fn push(&mut self, is_wall: bool) {
        if self.cells.is_multiple_of(WORD) {
            self.walls.push(0);
        }
        self.walls[self.cells / WORD] |= usize::from(is_wall) << (self.cells % WORD);
        (self.cells, self.row.cells) = (self.cells + 1, self.row.cells + 1);
    }

    fn take(&mut self, mark: char, source: &str, alphabet: Alphabet) -> Result<(), Fault> {
        let is_wall = match mark {
            '.' | 'G' | 'S' if alphabet == Alphabet::MovingAi => false,
            '@' | 'O' | 'T' | 'W' if alphabet == Alphabet::MovingAi => true,
            ' ' if alphabet == Alphabet::Drawing => false,
            _ if FLOORS.contains(mark) => {
                let floor = *self.outline.floor_mark.get_or_insert(mark);
                if floor != mark {
                    return Err(Fault::at(source, two_floors(floor, mark)));
                }
                mark == '0' && self.ones_are_open
            }
            // Among other walls, one X marks the spot.
            _ if mark == '1'
                || WALLS.contains(mark) && (mark, self.wall_mark) != ('X', Some('#')) =>
            {
                let wall = *self.wall_mark.get_or_insert(mark);
                if wall != mark {
                    let cause = format!("both `{wall}` and `{mark}` could be walls; use only `#`");
                    return Err(Fault::at(source, cause));
                }
                mark != '1' || !self.ones_are_open
            }
            _ => {
                let rank = ENDS.find(mark.to_ascii_uppercase());
                let rank = rank.ok_or_else(|| not_a_cell(source, alphabet))?;
                if self.ends.len() == 2 || self.ends.iter().any(|end| end.0 == rank) {
                    return Err(Fault::at(source, "a maze has one start and one end, but no more"));
                }
                self.ends.push((rank, (self.rows, self.row.cells)));
                false
            }
        };
        self.outline.add(mark, self.row.cells);
        self.push(is_wall);
        Ok(())
    }

    /// Ends the row whose last `text` lies in `passage`.
    pub fn end_row(
        &mut self,
        text: &str,
        passage: &Passage,
        heading: &Heading,
    ) -> Result<(), Fault> {
        let MazeRow { cells, is_skipped: false, .. } = std::mem::take(&mut self.row) else {
            return Ok(());
        };
        let is_drawn = heading.alphabet == Alphabet::Drawing;
        let size = if is_drawn { &[][..] } else { &heading.size };
        self.breaks += usize::from(std::mem::take(&mut self.is_after_break));
        // A row of spaces cannot be told from a blank line, unless one follows every row.
        if size.is_empty() && ![0, self.rows].contains(&self.breaks) {
            let cause = "the rows go on after a break; keep one maze in a file, and draw an open row with `.`";
            return Err(Fault::at(text, cause));
        }
        let given = size.last().copied().filter(|_| !size.contains(&cells));
        let columns = *self.columns.get_or_insert(given.unwrap_or(cells));
        if cells != columns {
            let (than, all) =
                (if cells < columns { "fewer" } else { "more" }, counted(columns as u64, "cells"));
            let may_be_end =
                if self.rows == 0 && cells == 2 { "; give an end as an option" } else { "" };
            let cause =
                format!("this row has {than} than the {all} that the first line gives{may_be_end}");
            let fault = Fault { spot: Spot::after(text.trim_end_matches(is_separator)), cause };
            if !is_drawn || text.contains('0') {
                return Err(fault);
            }
            self.outline.uneven.get_or_insert_with(|| passage.error(fault));
        }
        if !size.is_empty() && self.cells > size.iter().product() {
            let rows = counted(self.rows as u64, "rows");
            return Err(Fault::at(
                text,
                format!("the maze goes on past the {rows} that its size gives"),
            ));
        }
        let tail = &text[text.trim_end_matches(is_separator).len()..];
        self.open_ended += usize::from(separator(text).is_some_and(|c| tail.contains(c)));
        self.outline.lengths.extend(is_drawn.then_some(cells));
        self.rows += 1;
        Ok(())
    }

    /// The maze, whose heading lies in `top`.
    pub fn finish(mut self, heading: &Heading, top: &Passage) -> Result<Maze, InputError> {
        let refuse = |cause: String| Err(top.error(Fault::at(heading.size_line, cause)));
        let Some(columns) = self
            .columns
            .filter(|_| (1..=Maze::MAX_CELLS).contains(&self.cells) && !self.outline.is_blank())
        else {
            return refuse("there is no maze here; draw one with `#` for the walls, and `S` and `E` for the ends".into());
        };
        let mut walls = BitVec::from_vec(self.walls);
        walls.truncate(self.cells);
        let mut maze = match heading.alphabet {
            Alphabet::Drawing => self.outline.straighten(&walls, heading, top, &mut self.ends)?,
            _ => Maze::new(columns, walls),
        };
        match (&heading.size[..], maze.rows(), maze.columns()) {
            (&[a, b], rows, columns) if [[a, b], [b, a]].contains(&[rows, columns]) => {}
            (&[a, b], rows, columns) if b == columns => {
                let given = counted(a as u64, "rows");
                return refuse(format!("this line gives {given}, but the maze has {rows}"));
            }
            ([_, _], rows, columns) => {
                return refuse(format!(
                    "the maze is {columns} wide and {rows} high, and not this size"
                ));
            }
            _ => {}
        }
        maze.reading
            .notes
            .extend(left_out(heading.titles.iter().copied()).into_iter().chain(self.notes));
        let has_blank_column = self.open_ended == self.rows || self.margin > Some(0);
        if has_blank_column && heading.size.is_empty() && heading.row_end == '\n' {
            let text = "a blank column was left out; fill it in if it is part of the maze";
            maze.reading.notes.push(Note::new(NoteKind::LineIgnored, text));
        }
        if self.wall_mark == Some('1') && !self.ends.is_empty() && !self.ones_are_open {
            let text = "each 0 was taken for an open cell, and each 1 for a wall";
            maze.reading.notes.push(Note::new(NoteKind::EmptyAssumed, text));
        }
        if heading.alphabet == Alphabet::Drawing || !self.ends.is_empty() {
            find_ends(&mut maze, self.ends);
        }
        Ok(maze)
    }
}

/// What stands between the cells of a row, if that can set off a blank one.
fn separator(row: &str) -> Option<char> {
    SEPARATORS.into_iter().find(|&c| row.trim_matches(is_separator).contains(c))
}

fn not_a_cell(source: &str, alphabet: Alphabet) -> Fault {
    let cause = match alphabet {
        _ if source.starts_with(['+', '|', '┌', '─', '│']) => {
            "walls that are lines between the cells cannot be read; give each wall a cell, as `#`"
        }
        Alphabet::Digits => {
            "a cell is 0 (open) or 1 (wall); mark the ends with S and E, or give them as options"
        }
        _ => "a cell is `#` for a wall, a space or `.` for the floor, or `S` or `E` for an end",
    };
    Fault::at(source, cause)
}

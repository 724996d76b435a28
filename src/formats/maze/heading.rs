//! What the top of a maze's file says about its rows.

use crate::common::text::grouped;
use crate::formats::error::Fault;
use crate::formats::fields::native::LineKind;
use crate::formats::text::words::{assignment, is_among, is_spoken, whole_number, words};
use crate::puzzle::Maze;

/// What authors draw walls with. One maze has just one of these, or 1.
pub const WALLS: &str = "#█▓■%*@XxWw";
pub const FLOORS: &str = " .0_·";
/// The letters that mark the ends, in either case. The start is the one that comes first here.
pub const ENDS: &str = "SPAIOBEGFTDZX";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    /// Spaces only separate the cells.
    Digits,
    /// A space is a cell.
    Drawing,
    MovingAi,
}

pub struct Heading<'a> {
    /// The bytes above the first row.
    pub length: usize,
    /// The rows and the columns in either order, or nothing.
    pub size: Vec<usize>,
    pub size_line: &'a str,
    pub alphabet: Alphabet,
    /// A line end, or in a list a bracket or a quote.
    pub row_end: char,
    pub titles: Vec<&'a str>,
}

pub fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '"' | '\'') || c.is_whitespace()
}

/// Whether a line is words, and no row. One such as `start: 0 3` is refused, since to pass over it
/// would be to solve another maze.
pub fn is_words(line: &str) -> Result<bool, Fault> {
    let is_cell = |c| WALLS.contains(c) || ENDS.contains(c);
    let is_word = |word: &str| is_spoken(word) || word.len() > 2 && !word.chars().all(is_cell);
    let is_row = line.trim_start().starts_with(|c: char| !c.is_alphabetic() && WALLS.contains(c));
    let names_end = |word| is_among(word, "start end goal exit from to target finish");
    let numbers = line.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    if words(line).any(names_end) && numbers.count() > 1 {
        return Err(Fault::at(line, "an end cannot be read from this line; give it as an option"));
    }
    let is_row = is_row || is_drawn(line) && line.matches(|c| WALLS.contains(c)).count() > 1;
    Ok(!is_row && !is_spoilt_row(line) && words(line).any(is_word))
}

/// Whether a line is a row of digits in which a spreadsheet has put `NaN` or `#N/A`.
fn is_spoilt_row(line: &str) -> bool {
    let cells = line.split([',', ';', '\t']).map(str::trim);
    2 * cells.clone().filter(|cell| matches!(*cell, "0" | "1")).count() > cells.count()
}

/// Whether a line is a row of a drawing: walls, and more than walls.
fn is_drawn(line: &str) -> bool {
    let is_open = |c: char| FLOORS.contains(c) || ENDS.contains(c.to_ascii_uppercase());
    let is_known = |c: char| is_open(c) || WALLS.contains(c) || ",;\t\"'[]".contains(c);
    line.contains(|c| WALLS.contains(c))
        && line.trim().contains(is_open)
        && line.chars().all(is_known)
}

/// How many cells a line has, if it is a row of 0 and 1.
fn digits(line: &str) -> Option<usize> {
    let cells: Vec<_> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
    match cells[..] {
        [touching] if touching.bytes().all(|c| matches!(c, b'0' | b'1')) => Some(touching.len()),
        _ => cells
            .iter()
            .all(|cell| matches!(whole_number(cell), Some(0 | 1)))
            .then_some(cells.len()),
    }
}

impl<'a> Heading<'a> {
    pub fn of(text: &'a str) -> Result<Self, Fault> {
        let has_digits = |line: &str| line.contains(['0', '1']) && !words(line).any(is_spoken);
        let alphabet = match () {
            _ if text.lines().take(9).any(|line| line.trim() == "map") => Alphabet::MovingAi,
            _ if text.lines().any(is_drawn) => Alphabet::Drawing,
            _ if text.lines().any(has_digits) || text.contains("= [[") => Alphabet::Digits,
            _ => Alphabet::Drawing,
        };
        let (size, titles) = Default::default();
        let mut heading =
            Self { length: 0, size, size_line: text, alphabet, row_end: '\n', titles };
        for line in text.split_inclusive('\n') {
            if !heading.takes(line.trim_end(), &text[heading.length..])? {
                break;
            }
            heading.length += line.len();
            if line.trim() == "map" {
                break;
            }
        }
        // One number is the side of a square.
        heading.size = heading.size.iter().copied().cycle().take(2).collect();
        if !(1..=Maze::MAX_CELLS).contains(&heading.size.iter().product()) {
            let cause = format!("a maze has from 1 to {} cells", grouped(Maze::MAX_CELLS));
            return Err(Fault::at(heading.size_line, cause));
        }
        Ok(heading)
    }

    /// Takes the line that `text` starts with, unless the rows start there.
    fn takes(&mut self, line: &'a str, text: &'a str) -> Result<bool, Fault> {
        let bracket = line.trim_start().starts_with(['[', '{']).then(|| line.find(['[', '{']));
        if let Some(list) = assignment(line).or(bracket.flatten()) {
            (self.length, self.row_end) = (self.length + list, row_end(&text[list..])?);
            return Ok(false);
        }
        let is_map = self.alphabet == Alphabet::MovingAi;
        if self.is_open_row(text.lines().next().unwrap_or(line)) {
            return Ok(false);
        }
        if self.is_comment(line) || is_map && !line.ends_with(char::is_numeric) {
            return Ok(true);
        }
        if !is_map && is_words(line)? {
            self.titles.push(line);
            return Ok(true);
        }
        let words = line.split(|c| is_separator(c) || "xX×".contains(c));
        let words = words.filter(|word| !word.is_empty() && !is_among(word, "height width"));
        let numbers: Option<Vec<_>> =
            words.map(|word| Some(whole_number(word)? as usize)).collect();
        // `1 1` and `10` are sizes only above rows of another length.
        let next = text.lines().skip(1).find(|line| !self.is_comment(line)).and_then(digits);
        let is_row = digits(line).is_some_and(|cells| next.is_none_or(|next| next == cells));
        let is_size = |numbers: &Vec<usize>| (1..=2 - self.size.len()).contains(&numbers.len());
        let may_be_size = !is_row || self.alphabet != Alphabet::Digits;
        let Some(numbers) = numbers.filter(|it| may_be_size && is_size(it)) else {
            return Ok(false);
        };
        self.size.extend(numbers);
        self.size_line = line;
        Ok(true)
    }

    /// Whether quotes or the size show that every space of this row is a cell.
    pub fn measures(&self, row: &str) -> bool {
        matches!(self.row_end, '"' | '\'') || self.size.contains(&row.chars().count())
    }

    fn is_open_row(&self, line: &str) -> bool {
        let is_spaces = line.starts_with(' ') && line.trim().is_empty();
        self.alphabet == Alphabet::Drawing && is_spaces && self.measures(line)
    }

    /// Whether a line is blank or a comment.
    pub fn is_comment(&self, line: &str) -> bool {
        match line.chars().next() {
            _ if self.is_open_row(line) => false,
            Some('0' | '1') => false,
            Some('#') if self.alphabet == Alphabet::Digits => !is_spoilt_row(line),
            Some('#') => line.starts_with("# ") && words(line).any(is_spoken),
            _ => matches!(LineKind::of(line), LineKind::Blank | LineKind::Comment),
        }
    }

    /// The bytes of a list that stand before its next row.
    pub fn punctuation(&self, text: &str) -> usize {
        let rest =
            || text.trim_start_matches(|c: char| c.is_whitespace() || "[]{}(),;`".contains(c));
        match self.row_end {
            '\n' => 0,
            ']' | '}' => text.len() - rest().len(),
            quote => text.len() - rest().strip_prefix(quote).unwrap_or(rest()).len(),
        }
    }
}

/// What ends each row of the list that `text` starts with.
fn row_end(text: &str) -> Result<char, Fault> {
    let inside = text[1..].trim_start();
    match (text.starts_with('{'), inside.chars().next().filter(|c| matches!(c, '"' | '\''))) {
        (true, Some(_)) => Err(Fault::at(text, "a maze in JSON is just its list of rows")),
        (true, None) => Ok('}'),
        (false, Some(quote)) if inside.chars().nth(2) != Some(quote) => Ok(quote),
        (false, _) => Ok(']'),
    }
}

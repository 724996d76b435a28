//! Native text: `key: value` lines, rows and comments.

use super::entry::{Claim, Entry, Key, whole_number};
use super::error::{Fault, Spot, Unquoted};
use super::{Format, line, title};
use crate::puzzle::{Aim, Sheet};

/// What one line is, as far as it shows by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Blank,
    /// A comment, or a field that means nothing here, such as `author:`.
    Remark,
    Field(Key, &'a str),
    /// A field whose key is nearly this one.
    Typo(&'static str),
    /// A row, a title or a whole board.
    Text,
}

impl<'a> Kind<'a> {
    pub fn of(line: &'a str) -> Self {
        let text = line.trim();
        let mut cells = text.split([',', ';', '\t']).map(str::trim);
        if text == ";" {
            return Self::Remark;
        }
        if cells.clone().all(|cell| matches!(cell, "" | "\"\"")) || text.starts_with("```") {
            return Self::Blank;
        }
        // A row of cells parted by semicolons starts with one if its first cell is empty.
        let is_cell =
            |cell: &str| cell.trim_matches('"').chars().count() < 2 || whole_number(cell).is_some();
        let mut is_cells = || text.matches(';').count() > 1 && cells.all(is_cell);
        if text.starts_with(';') && !is_cells()
            || text.starts_with("// ")
            || title::is_hash_comment(text)
            || is_separator_hint(text)
        {
            return Self::Remark;
        }
        let Some((word, value)) = text.split_once([':', '：']) else {
            return match Key::named(text) {
                Some(key @ (Key::Board | Key::Goal(_))) => Self::Field(key, &text[text.len()..]),
                _ => Self::Text,
            };
        };
        let word = word.trim_end();
        let is_key = word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        let is_spaced = value.starts_with(char::is_whitespace);
        match (Key::named(word), Key::misspelt(word)) {
            (Some(key), _) => Self::Field(key, value.trim_start()),
            _ if word.eq_ignore_ascii_case("title") => Self::Field(Key::Name, value.trim_start()),
            _ if word.eq_ignore_ascii_case("start") && value.is_empty() => {
                Self::Field(Key::Board, value)
            }
            (_, Some(key)) if is_key && (is_spaced || word.len() > 3) => Self::Typo(key),
            _ if is_key && is_spaced && !line::is_whole_board(value) => Self::Remark,
            _ => Self::Text,
        }
    }
}

/// A `sep=;` line, which tells a spreadsheet what parts the cells.
fn is_separator_hint(line: &str) -> bool {
    line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="))
}

/// Reads a puzzle's lines. A goal that is a bare second grid starts at byte `second_grid`.
pub fn fill<'a>(
    entry: &mut Entry<'a>,
    text: &'a str,
    second_grid: Option<usize>,
) -> Result<(), Fault> {
    entry.trimmed = true;
    let mut sheet = Sheet::Board;
    for line in text.lines() {
        match Kind::of(line) {
            Kind::Blank | Kind::Remark => {}
            Kind::Typo(key) => {
                let cause =
                    format!("this is no key; did you mean `{key}:`? A comment starts with `;`");
                return Err(Fault::at(line.trim_start(), cause));
            }
            Kind::Field(key, value) => {
                entry.set(key, unquoted(entry, value)?)?;
                match key {
                    Key::Goal(_) => sheet = Sheet::Goal,
                    Key::Board => sheet = Sheet::Board,
                    _ => {}
                }
            }
            Kind::Text => {
                if second_grid.is_some_and(|at| Spot::of(&text[at..]) == Spot::of(line)) {
                    (sheet, entry.goal) = (Sheet::Goal, Some((Aim::Goal, Vec::new())));
                }
                let row = if entry.claim == Claim::Exact { line.trim() } else { line };
                entry.push_row(sheet, unquoted(entry, row)?);
            }
        }
    }
    let rows: Vec<_> = entry.board.iter().map(|row| row.source).collect();
    match rows.split_first() {
        Some((first, rest))
            if (entry.format, entry.claim) == (None, Claim::None)
                && title::may_head(first, rest) =>
        {
            let cause = format!(
                "this reads both as a title (put `name:` before it) and as a row ({}); choose one",
                Format::Native
            );
            Err(Fault::at(first.trim_start(), cause))
        }
        _ => Ok(()),
    }
}

/// After a `version:` line, a name or a row may be a JSON string.
fn unquoted<'a>(entry: &Entry, text: &'a str) -> Result<Unquoted<'a>, Fault> {
    if entry.claim != Claim::Exact || !text.starts_with('"') {
        return Ok(Unquoted::plain(text));
    }
    let cause = "after `version:`, text that starts with a quote must be a whole JSON string";
    Unquoted::json(text).ok_or_else(|| Fault::at(text, cause))
}

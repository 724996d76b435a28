//! Native text: `key: value` lines, rows and comments.

use crate::formats::error::{Fault, Spot, Unquoted};
use crate::formats::families::is_whole_board;
use crate::formats::fields::{FieldKey, Fields, Strictness};
use crate::formats::grid::one_line::resembles_board;
use crate::formats::options::Format;
use crate::formats::title;
use crate::formats::words::{is_prose, whole_number};
use crate::puzzle::{Aim, Sheet};

/// What one line is, as far as it shows by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind<'a> {
    Blank,
    /// A comment, or a field that means nothing here, such as `author:`.
    Remark,
    Field(FieldKey, &'a str),
    /// A field whose key is nearly this one.
    Typo(&'static str),
    /// A row, a title or a whole board.
    Text,
}

impl<'a> LineKind<'a> {
    pub fn of(line: &'a str) -> Self {
        let text = line.trim();
        // Most lines are rows or codes, and hold none of the punctuation that is looked for below.
        if !text.is_empty() && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"./".contains(&c))
        {
            return Self::without_colon(text);
        }
        let mut cells = text.split([',', ';', '\t']).map(str::trim);
        if text == ";" {
            return Self::Remark;
        }
        if cells.clone().all(|cell| matches!(cell, "" | "\"\"")) || text.starts_with("```") {
            return Self::Blank;
        }
        // A row of cells separated by semicolons starts with one if its first cell is empty.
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
            return Self::without_colon(text);
        };
        let word = word.trim_end();
        let is_key = word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        let is_spaced = value.starts_with(char::is_whitespace);
        match (FieldKey::named(word), FieldKey::misspelt(word)) {
            (Some(key), _) => Self::Field(key, value.trim_start()),
            _ if word.eq_ignore_ascii_case("title") => {
                Self::Field(FieldKey::Name, value.trim_start())
            }
            _ if word.eq_ignore_ascii_case("start") && value.is_empty() => {
                Self::Field(FieldKey::Board, value)
            }
            _ if word.eq_ignore_ascii_case("par metric") => {
                Self::Field(FieldKey::ParMetric, value.trim_start())
            }
            (_, Some(key)) if is_key && (is_spaced || word.len() > 3) => Self::Typo(key),
            _ if is_key
                && let Some(key @ (FieldKey::Goal(_) | FieldKey::ParMetric)) =
                    FieldKey::paraphrased(word)
                && (value.is_empty() || key == FieldKey::ParMetric || is_whole_board(value)) =>
            {
                Self::Field(key, value.trim_start())
            }
            _ if is_key && is_spaced && !holds_board(text, value) => Self::Remark,
            _ => Self::Text,
        }
    }

    /// `board`, `goal` and `target` open their sections even without a colon.
    fn without_colon(text: &'a str) -> Self {
        match FieldKey::named(text) {
            Some(key @ (FieldKey::Board | FieldKey::Goal(_))) => {
                Self::Field(key, &text[text.len()..])
            }
            _ => Self::Text,
        }
    }
}

/// Whether a line `key: value` holds a puzzle, even a mistyped one, and so is no remark.
fn holds_board(line: &str, value: &str) -> bool {
    // A solution in a remark has doubled letters too, but no empty cells.
    let is_mistyped =
        resembles_board(value) && (value.contains('.') || value.contains("oo")) && !is_prose(value);
    is_whole_board(value) || is_whole_board(line) || is_mistyped
}

/// A `sep=;` line, which tells a spreadsheet what separates the cells.
fn is_separator_hint(line: &str) -> bool {
    line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="))
}

/// Reads a puzzle's lines. A goal that is a bare second grid starts at byte `second_grid`.
pub fn fill<'a>(
    fields: &mut Fields<'a>,
    text: &'a str,
    second_grid: Option<usize>,
) -> Result<(), Fault> {
    fields.trimmed = true;
    let mut sheet = Sheet::Board;
    for line in text.lines() {
        match LineKind::of(line) {
            LineKind::Blank | LineKind::Remark => {}
            LineKind::Typo(key) => {
                let cause =
                    format!("this is no key; did you mean `{key}:`? A comment starts with `;`");
                return Err(Fault::at(line.trim_start(), cause));
            }
            LineKind::Field(key, value) => {
                fields.set(key, unquoted(fields, value)?)?;
                match key {
                    FieldKey::Goal(_) => sheet = Sheet::Goal,
                    FieldKey::Board => sheet = Sheet::Board,
                    _ => {}
                }
            }
            LineKind::Text => {
                if second_grid.is_some_and(|at| Spot::of(&text[at..]) == Spot::of(line)) {
                    (sheet, fields.goal) = (Sheet::Goal, Some((Aim::Goal, Vec::new())));
                }
                let row = if fields.strictness == Strictness::Exact { line.trim() } else { line };
                fields.push_row(sheet, unquoted(fields, row)?);
            }
        }
    }
    let rows: Vec<_> = fields.board.iter().map(|row| row.source).collect();
    match rows.split_first() {
        Some((first, rest))
            if (fields.format, fields.strictness) == (None, Strictness::Open)
                && title::may_head(first, rest) =>
        {
            let cause = format!(
                "this reads both as a title (put `name:` before it) and as a row ({}); choose one",
                fields.options.ask_for(Format::Native)
            );
            Err(Fault::at(first.trim_start(), cause))
        }
        _ => Ok(()),
    }
}

/// After a `version:` line, a name or a row may be a JSON string.
fn unquoted<'a>(fields: &Fields, text: &'a str) -> Result<Unquoted<'a>, Fault> {
    if fields.strictness != Strictness::Exact || !text.starts_with('"') {
        return Ok(Unquoted::plain(text));
    }
    let cause = "after `version:`, text that starts with a quote must be a whole JSON string";
    Unquoted::json(text).ok_or_else(|| Fault::at(text, cause))
}

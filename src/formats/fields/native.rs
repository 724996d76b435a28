//! Native text: `key: value` lines, rows and comments.

use std::ops::Range;

use super::key::FieldKey;
use super::{Fields, Strictness};
use crate::formats::error::{Fault, Unquoted, brief, left_out};
use crate::formats::grid::one_line::{is_whole_board, resembles_board};
use crate::formats::grid::title;
use crate::formats::options::{Format, two_readings};
use crate::formats::text::words::{is_prose, whole_number};
use crate::puzzle::{Aim, Note, NoteKind, Sheet};

/// What one line is, as far as it shows by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind<'a> {
    Blank,
    Comment,
    /// A field that means nothing here, such as `author:`.
    Unknown(&'a str),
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
            return Self::Comment;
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
            // This tells a spreadsheet what separates the cells.
            || text.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="))
        {
            return Self::Comment;
        }
        let Some((word, value)) = text.split_once([':', '：']) else {
            return Self::without_colon(text);
        };
        let word = word.trim_end();
        let is_key = word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        let is_spaced = value.starts_with(char::is_whitespace);
        match FieldKey::named(word) {
            Some(key) => Self::Field(key, value.trim_start()),
            _ if word.eq_ignore_ascii_case("title") => {
                Self::Field(FieldKey::Name, value.trim_start())
            }
            _ if word.eq_ignore_ascii_case("start") && value.is_empty() => {
                Self::Field(FieldKey::Board, value)
            }
            _ if word.eq_ignore_ascii_case("par metric") => {
                Self::Field(FieldKey::ParMetric, value.trim_start())
            }
            _ if is_key
                && (is_spaced || word.len() > 3)
                && let Some(key) = FieldKey::misspelt(word) =>
            {
                Self::Typo(key)
            }
            _ if is_key
                && let Some(key @ (FieldKey::Goal(_) | FieldKey::ParMetric)) =
                    FieldKey::paraphrased(word)
                && (value.is_empty() || key == FieldKey::ParMetric || is_whole_board(value)) =>
            {
                Self::Field(key, value.trim_start())
            }
            _ if is_key && is_spaced && word != "xsize" && !holds_board(text, value) => {
                Self::Unknown(word)
            }
            _ => Self::Text,
        }
    }

    /// `board`, `goal` and `target` open their sections even without a colon.
    fn without_colon(text: &'a str) -> Self {
        match FieldKey::named(text) {
            Some(key) if key.sheet().is_some() => Self::Field(key, &text[text.len()..]),
            _ => Self::Text,
        }
    }
}

/// Whether a line `key: value` holds a puzzle, even a mistyped one, and so is no unknown field.
fn holds_board(line: &str, value: &str) -> bool {
    // A solution in a remark has doubled letters too, but no empty cells.
    let is_mistyped =
        resembles_board(value) && (value.contains('.') || value.contains("oo")) && !is_prose(value);
    is_whole_board(value) || is_whole_board(line) || is_mistyped
}

/// Where the rows lie in a puzzle's text. Other lines of text are titles before them, and remarks
/// after them.
#[derive(Clone, Debug)]
pub struct Sections {
    /// The first line that is no title.
    pub start: usize,
    pub board: Range<usize>,
    /// A goal that is a bare second grid. Without one, this is empty and follows the board.
    pub goal: Range<usize>,
}

pub fn fill<'a>(fields: &mut Fields<'a>, text: &'a str, sections: &Sections) -> Result<(), Fault> {
    let (mut sheet, mut end) = (Sheet::Board, 0);
    let (mut unused, mut title, mut follows_blank) = (Vec::new(), None, true);
    for line in text.split('\n') {
        let at = end;
        end += line.len() + 1;
        match LineKind::of(line) {
            LineKind::Blank => follows_blank = true,
            LineKind::Comment => {}
            LineKind::Unknown(key) => fields.unknown_keys.push(key.into()),
            LineKind::Typo(key) => {
                let cause =
                    format!("this is no key; did you mean `{key}:`? A comment starts with `;`");
                return Err(Fault::at(line.trim_start(), cause));
            }
            LineKind::Field(key, value) => {
                fields.set(key, unquoted(fields, value)?)?;
                sheet = key.sheet().unwrap_or(sheet);
            }
            LineKind::Text if sections.board.contains(&at) || sections.goal.contains(&at) => {
                if at == sections.goal.start {
                    (sheet, fields.goal) = (Sheet::Goal, Some((Aim::Goal, Vec::new())));
                }
                let row = if fields.strictness == Strictness::Exact { line.trim() } else { line };
                fields.push_row(sheet, unquoted(fields, row)?);
            }
            // An underline, or the title that announces the goal.
            LineKind::Text if !line.contains(char::is_alphanumeric) => {}
            LineKind::Text if (sections.board.end..sections.goal.start).contains(&at) => {}
            LineKind::Text => {
                // The name is the first line of the last paragraph of titles.
                if at < sections.board.start && std::mem::take(&mut follows_blank) {
                    title = Some(unused.len());
                }
                unused.push(line);
            }
        }
    }
    if let Some(title) = title.filter(|_| fields.name.is_none()).map(|at| unused.remove(at)) {
        if title::is_doubtful(title, &text[sections.board.clone()]) {
            let text = format!("{} was taken for the name, and not for a row", brief(title.trim()));
            fields.notes.push(Note::new(NoteKind::LineIgnored, text));
        }
        fields.name = Some(title::name(title));
    }
    fields.notes.extend(left_out(unused));
    let rows: Vec<_> = fields.board.iter().map(|row| row.source).collect();
    match rows.split_first() {
        Some((first, rest))
            if (fields.format, fields.strictness) == (None, Strictness::Open)
                && title::may_head(first, rest) =>
        {
            let as_row = ("a row", fields.options.ask_for(Format::Native));
            let cause = two_readings([("a title", "put `name:` before it".into()), as_row]);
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

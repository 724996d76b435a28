//! CSV and TSV packs: a header, and then a puzzle in each row.

use std::borrow::Cow;

use super::key::{self, BOARD_NAMES, FieldKey};
use super::{Fields, Strictness};
use crate::formats::error::{Fault, Unquoted};
use crate::formats::text::words::{spells_key, unquote};
use crate::puzzle::Note;

#[derive(Debug)]
pub struct CsvHeader {
    columns: Vec<Option<FieldKey>>,
    /// Whether `batch` wrote the table.
    is_result: bool,
    pub separator: char,
    /// The header as it was written, which comes again where files were joined.
    line: String,
}

/// What separates the cells, if the line is a header that names a column of boards.
pub fn separator(line: &str) -> Option<u8> {
    let is_comment = ["; ", "# ", "// "].iter().any(|start| line.trim_start().starts_with(start));
    let fits = |&mark: &char| line.contains(mark) && board_column(line.split(mark)).is_some();
    [',', ';', '\t'].into_iter().find(fits).filter(|_| !is_comment).map(|mark| mark as u8)
}

/// Where the board is among the names of some columns.
fn board_column<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    let position = |key: &str| names.clone().position(|name| spells_key(unquote(name), key));
    position("board").or_else(|| BOARD_NAMES.into_iter().find_map(position))
}

impl CsvHeader {
    /// The header whose `line` has these cells, and the note about the columns that it does not know.
    pub fn new(line: &str, separator: char, cells: &[&str]) -> Result<(Self, Option<Note>), Fault> {
        let names: Vec<_> = cells.iter().map(|cell| unquote(cell)).collect();
        // A `version` column is the pack's own, and not that of our format.
        let key = |name: &&str| FieldKey::named(name).filter(|&key| key != FieldKey::Version);
        let mut columns: Vec<_> = names.iter().map(key).collect();
        if let Some(at) = board_column(cells.iter().copied()) {
            columns[at] = Some(FieldKey::Board);
        }
        let mut unknown = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let is_new =
                |key: &FieldKey| !columns.iter().flatten().any(|known| known.is_like(*key));
            columns[at] = columns[at].or(FieldKey::paraphrased(name).filter(is_new));
            if columns[at].is_none() {
                FieldKey::check_not_misspelt(name, name, "column")?;
                unknown.extend(
                    (!name.is_empty() && !key::is_result_field(name)).then(|| name.to_string()),
                );
            } else if columns[..at].contains(&columns[at]) {
                return Err(Fault::at(name, "this column is there twice; remove one"));
            }
        }
        let is_result =
            ["row", "source", "metric", "status"].iter().all(|name| names.contains(name));
        Ok((
            Self { columns, is_result, separator, line: line.trim().into() },
            key::ignored(unknown, "column"),
        ))
    }

    /// Whether a row is a comment, is the header again, or has nothing in the columns that count and
    /// no board in any other. `line` is its first line.
    pub fn skips<'a>(&self, line: &str, cells: impl Iterator<Item = &'a str>) -> bool {
        let is_blank = |(cell, key): (&str, &Option<_>)| {
            unquote(cell).is_empty() || key.is_none() && !cell.contains(['"', '/'])
        };
        let is_comment = line.starts_with(['#', ';', '`']) && !line.contains([self.separator, '/']);
        is_comment || cells.zip(&self.columns).all(is_blank) || line.trim() == self.line
    }

    /// Shows each cell that counts, of a row with no quotes. Gives up where a cell has to be unpacked.
    pub fn visit_bare<'a>(
        &self,
        line: &'a str,
        visit: &mut dyn FnMut(FieldKey, &'a str) -> Option<()>,
    ) -> Option<()> {
        let cells = line.split(self.separator).enumerate();
        cells.filter(|(_, cell)| !cell.is_empty()).try_for_each(|(at, cell)| {
            let Some(key) = *self.columns.get(at)? else { return Some(()) };
            (!self.is_result && cell.trim() == cell && !cell.starts_with('\'')).then_some(())?;
            visit(key, cell)
        })
    }

    pub fn fill<'a>(
        &self,
        fields: &mut Fields<'a>,
        cells: impl Iterator<Item = &'a str>,
    ) -> Result<(), Fault> {
        if self.is_result {
            fields.strictness = Strictness::Exact;
        }
        // A fault does not end the loop, since the name is wanted even then.
        let mut outcome = Ok(());
        for (at, cell) in cells.enumerate() {
            let cell = content(cell)?;
            outcome = outcome.and(match self.columns.get(at) {
                _ if cell.text.trim().is_empty() => Ok(()),
                None => {
                    let cause = "this row has more cells than the header; put quotes around a cell \
                                 that holds the separator";
                    return Err(Fault::at(cell.source, cause));
                }
                Some(None) => Ok(()),
                Some(&Some(key)) => self.set(fields, key, unguarded(key, cell)),
            });
        }
        outcome
    }

    /// A result has its rows joined by `/`. There `\u{2f}` is a mark, and `\-` a gate under the next.
    fn set<'a>(
        &self,
        fields: &mut Fields<'a>,
        key: FieldKey,
        cell: Unquoted<'a>,
    ) -> Result<(), Fault> {
        let Some(sheet) = key.sheet().filter(|_| self.is_result) else {
            return fields.set(key, cell);
        };
        fields.set(key, Unquoted::plain(&cell.source[..0]))?;
        for (row, mut rest) in cell.text.split('/').enumerate() {
            let mut marks = String::new();
            while let Some((plain, escape)) = rest.split_once('\\') {
                marks += plain;
                let coded = escape.strip_prefix("u{").and_then(|code| code.split_once('}'));
                let mark = |code| char::from_u32(u32::from_str_radix(code, 16).ok()?);
                let (mark, after) = coded
                    .and_then(|(code, after)| Some((mark(code)?, after)))
                    .unwrap_or(('\\', escape));
                rest = after;
                match escape.strip_prefix('-') {
                    Some(after) => {
                        fields.covered_gates.push([row, marks.chars().count()]);
                        rest = after;
                    }
                    None => marks.push(mark),
                }
            }
            fields.push_row(sheet, Unquoted { source: cell.source, text: (marks + rest).into() });
        }
        Ok(())
    }
}

/// What a cell holds, without its quotes or its padding.
pub fn content(cell: &str) -> Result<Unquoted<'_>, Fault> {
    let quoted = cell.trim_matches(' ');
    let Some(inside) = quoted.strip_prefix('"') else {
        // In joined rows, spaces that fill out the first or the last row are cells.
        let mut widths = cell.split('/').map(|row| row.chars().count());
        let first = widths.next();
        let is_even = cell.contains('/') && widths.all(|width| Some(width) == first);
        return Ok(Unquoted::plain(if is_even { cell } else { cell.trim() }));
    };
    match inside.strip_suffix('"') {
        Some(source) if !source.contains('"') => Ok(Unquoted::plain(source)),
        Some(source) if !source.replace("\"\"", "").contains('"') => {
            Ok(Unquoted { source, text: source.replace("\"\"", "\"").into() })
        }
        _ => Err(Fault::at(
            quoted,
            "this quote is never closed at the end of its cell; write a quote inside a cell twice",
        )),
    }
}

/// Drops the `'` that keeps a spreadsheet from running a cell as a formula. Spaces are kept only
/// where they can be empty cells.
fn unguarded(key: FieldKey, mut cell: Unquoted) -> Unquoted {
    fn strip(text: &str, is_drawing: bool) -> &str {
        let text = if is_drawing { text } else { text.trim() };
        let is_guarded = |rest: &&str| {
            rest.starts_with(['=', '+', '-', '@']) || is_drawing && !rest.contains('\'')
        };
        text.strip_prefix('\'').filter(is_guarded).unwrap_or(text)
    }
    cell.text = match cell.text {
        Cow::Borrowed(text) => strip(text, key.sheet().is_some()).into(),
        Cow::Owned(text) => strip(&text, key.sheet().is_some()).to_owned().into(),
    };
    cell
}

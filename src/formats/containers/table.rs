//! CSV and TSV packs: a header, and then a puzzle in each row.
//!
//! Cells are split here and not by the `csv` crate, which gives no cell's column, keeps the quotes
//! of `a, "b"`, and takes longer to set up for one record than the record takes to parse.

use std::borrow::Cow;
use std::sync::Arc;

use crate::formats::error::{Fault, InputError, Passage, Unquoted};
use crate::formats::fields::{BOARD_NAMES, FieldKey, Fields};

const SEPARATORS: [char; 3] = [',', ';', '\t'];

#[derive(Debug)]
pub struct TableHeader {
    separator: char,
    columns: Vec<Option<FieldKey>>,
    /// The header as it was written, which comes again where files were joined.
    text: String,
}

enum Unsplit {
    OpenQuote(Fault),
    Malformed(Fault),
}

impl TableHeader {
    /// `None` unless the line names a column of boards.
    pub fn of(line: &Passage, file: &Arc<str>) -> Option<Result<Self, InputError>> {
        SEPARATORS.into_iter().filter(|&separator| line.text.contains(separator)).find_map(
            |separator| {
                let cells = split(&line.text, separator).ok()?;
                let names: Vec<_> = cells.iter().map(|cell| cell.text.trim()).collect();
                // A `version` column is the pack's own, and not that of our format.
                let key =
                    |name: &&str| FieldKey::named(name).filter(|&key| key != FieldKey::Version);
                let mut columns: Vec<_> = names.iter().map(key).collect();
                if !columns.contains(&Some(FieldKey::Board)) {
                    let named = |other: &&str| {
                        names.iter().position(|name| {
                            name.replace(['_', ' '], "").eq_ignore_ascii_case(other)
                        })
                    };
                    columns[BOARD_NAMES.iter().find_map(named)?] = Some(FieldKey::Board);
                }
                for (at, name) in names.iter().enumerate() {
                    let is_new =
                        |key: &FieldKey| !columns.iter().flatten().any(|known| known.is_like(*key));
                    columns[at] = columns[at].or(FieldKey::paraphrased(name).filter(is_new));
                }
                let header = Self { separator, columns, text: line.text.trim().into() };
                Some(header.check(&cells).map(|()| header).map_err(|fault| line.error(file, fault)))
            },
        )
    }

    fn check(&self, cells: &[Unquoted]) -> Result<(), Fault> {
        for (index, (cell, key)) in cells.iter().zip(&self.columns).enumerate() {
            if key.is_some() && self.columns[..index].contains(key) {
                return Err(Fault::at(cell.source, "this column is there twice; remove one"));
            }
            if key.is_none() {
                FieldKey::check_not_misspelt(cell.text.trim(), cell.source, "column")?;
            }
        }
        Ok(())
    }

    pub fn ends_in_quotes(&self, row: &str) -> bool {
        matches!(split(row, self.separator), Err(Unsplit::OpenQuote(_)))
    }

    pub fn can_split(&self, row: &str) -> bool {
        split(row, self.separator).is_ok()
    }

    /// Whether the line is a comment, the header again, or has nothing in the columns that count.
    pub fn skips(&self, line: &str) -> bool {
        let is_blank = |cell: &str| matches!(cell.trim(), "" | "\"\"");
        let mut cells = line.split(self.separator).zip(&self.columns);
        let is_empty = cells
            .all(|(cell, key)| is_blank(cell) || (key.is_none() && !cell.contains(['"', '/'])));
        let is_comment = line.starts_with(['#', ';', '`']) && !line.contains([self.separator, '/']);
        is_empty || is_comment || line.trim() == self.text
    }

    pub fn fill<'a>(&self, fields: &mut Fields<'a>, row: &'a str) -> Result<(), Fault> {
        let cells = split(row, self.separator)
            .map_err(|(Unsplit::OpenQuote(fault) | Unsplit::Malformed(fault))| fault)?;
        let extra = cells.iter().skip(self.columns.len()).find(|cell| !cell.text.is_empty());
        let cause = "this row has more cells than the header; put quotes around a cell that holds the separator";
        let mut outcome = extra.map_or(Ok(()), |cell| Err(Fault::at(cell.source, cause)));
        for (cell, key) in cells.into_iter().zip(&self.columns) {
            if let Some(key) = key.filter(|_| !cell.text.trim().is_empty()) {
                outcome = outcome.and(fields.set(key, unguarded(key, cell)));
            }
        }
        outcome
    }
}

/// Drops the `'` that keeps a spreadsheet from running a cell as a formula. Spaces are kept only
/// where they can be empty cells.
fn unguarded(key: FieldKey, mut cell: Unquoted) -> Unquoted {
    let is_drawing = matches!(key, FieldKey::Board | FieldKey::Goal(_));
    let text = if is_drawing { &*cell.text } else { cell.text.trim() };
    let guarded =
        |rest: &&str| rest.starts_with(['=', '+', '-', '@']) || is_drawing && !rest.contains('\'');
    let text = text.strip_prefix('\'').filter(guarded).unwrap_or(text);
    let start = text.as_ptr().addr() - cell.text.as_ptr().addr();
    let kept = start..start + text.len();
    cell.text = match cell.text {
        Cow::Borrowed(whole) => whole[kept].into(),
        Cow::Owned(whole) => whole[kept].to_owned().into(),
    };
    cell
}

fn split(row: &str, separator: char) -> Result<Vec<Unquoted<'_>>, Unsplit> {
    let (mut cells, mut rest) = (Vec::new(), row);
    loop {
        let start = rest.trim_start_matches(' ');
        let after = if let Some(inside) = start.strip_prefix('"') {
            let unclosed = || Unsplit::OpenQuote(Fault::at(start, "this quote is never closed"));
            let (source, after) = inside.split_at(closing_quote(inside).ok_or_else(unclosed)?);
            let text = if source.contains('"') {
                source.replace("\"\"", "\"").into()
            } else {
                source.into()
            };
            cells.push(Unquoted { source, text });
            after[1..].trim_start_matches(' ')
        } else {
            let (cell, after) = rest.split_at(rest.find(separator).unwrap_or(rest.len()));
            cells.push(Unquoted::plain(trimmed(cell)));
            after
        };
        match after.strip_prefix(separator) {
            Some(next) => rest = next,
            None if after.is_empty() => return Ok(cells),
            None => {
                let cause =
                    "the cell goes on after its closing quote; write a quote inside a cell twice";
                return Err(Unsplit::Malformed(Fault::at(after, cause)));
            }
        }
    }
}

/// An unquoted cell without its padding. In joined rows, spaces that fill out the first or the
/// last row are cells.
fn trimmed(cell: &str) -> &str {
    let mut widths = cell.split('/').map(|row| row.chars().count());
    let first = widths.next();
    if cell.contains('/') && widths.all(|width| Some(width) == first) { cell } else { cell.trim() }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += inside[at..].find('"')?;
        if !inside[at + 1..].starts_with('"') {
            return Some(at);
        }
        at += 2;
    }
}

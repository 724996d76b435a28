//! Cells that a spreadsheet shows as they are.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::Write;

use crate::common::text;

/// A spreadsheet may split lines at any of these, whichever one the file was written with. A tab is
/// written as an escape.
const SEPARATORS: [char; 3] = [',', ';', '|'];

/// Users' text as a cell. A spreadsheet runs whatever starts like a formula, unless an apostrophe
/// comes first.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let is_formula = |part: &str| {
        let part = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        part.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let cell = text::printable(cell);
    let parts = cell.split_inclusive(SEPARATORS);
    if !parts.clone().any(is_formula) {
        return cell;
    }
    parts.flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect()
}

/// Rows joined by `/`, in a way that reads back. A mark that could be taken for anything else is
/// an escape such as `\u{2f}`, and one that stands on a gate has `\-` before it.
pub fn drawing(rows: &[String], covered_gates: &[[usize; 2]]) -> impl Display {
    fmt::from_fn(|f| {
        for (row, marks) in rows.iter().enumerate() {
            f.write_str(if row == 0 { "" } else { "/" })?;
            for (column, mark) in marks.chars().enumerate() {
                if covered_gates.contains(&[row, column]) {
                    f.write_str("\\-")?;
                }
                match SEPARATORS.contains(&mark) || "/\\'\"＝＋－＠\u{feff}".contains(mark) {
                    true => mark.escape_unicode().fmt(f)?,
                    false => mark.fmt(f)?,
                }
            }
        }
        Ok(())
    })
}

/// One line, which is appended to some text. A `csv::Writer` would allocate for every row.
pub struct CsvLine<'a>(pub &'a mut Vec<u8>);

impl CsvLine<'_> {
    /// Adds a cell, and makes it [`inert`].
    pub fn cell(&mut self, value: impl Display) -> &mut Self {
        let start = self.0.len();
        _ = write!(self.0, "{value}");
        let plain = str::from_utf8(&self.0[start..]).expect("it was written as text");
        // An inert cell has no line ends left.
        let is_quoted = plain.contains([',', '"']);
        let cell = inert(plain);
        if matches!(cell, Cow::Owned(_)) || cell.contains('"') {
            let cell = cell.replace('"', "\"\"");
            self.0.splice(start.., cell.bytes());
        }
        if is_quoted {
            self.0.insert(start, b'"');
            self.0.push(b'"');
        }
        self.0.push(b',');
        self
    }

    /// Adds a cell that is blank if there is no value.
    pub fn optional(&mut self, value: Option<impl Display>) -> &mut Self {
        match value {
            Some(value) => self.cell(value),
            None => self.cell(""),
        }
    }

    pub fn end(self) {
        self.0.pop();
        self.0.push(b'\n');
    }
}

/// Keeps the kind of an I/O error, which the `csv` crate's own conversion hides.
pub fn io_error(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_separator_lays_a_formula_bare() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("x;=1+1;y", "x;'=1+1;y"),
            ("x, @a|-2", "x,' @a|'-2"),
            ("x;\"=1\"", "x;'\"=1\""),
            ("x\t=1\n+1", "x\\t=1\\n+1"),
            ("Level 3 - hard; a=b", "Level 3 - hard; a=b"),
        ] {
            assert_eq!(inert(text), cell);
        }
    }
}

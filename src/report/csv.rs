//! Cells that a spreadsheet shows as they are.

use std::borrow::Cow;

use crate::text;

/// Users' text as a cell. A spreadsheet runs one that starts like a formula, unless it is quoted.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let cell = text::printable(cell);
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}").into() } else { cell }
}

/// Keeps the kind of an I/O error, which the `csv` crate's own conversion hides.
pub fn io_error(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    }
}

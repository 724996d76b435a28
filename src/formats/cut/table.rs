//! Finds where each row of a table ends.

use std::io::Read;

use super::items::{TextItem, TextItems};
use crate::formats::containers::table::TableHeader;
use crate::formats::error::{InputError, Passage};
use crate::formats::input::source::MAX_BYTES;
use crate::puzzle::MAX_CELLS;

/// The next row. A quoted cell may hold line ends; if it never closes, only one line is lost.
pub fn next_row(
    header: &TableHeader,
    items: &mut TextItems<impl Read>,
) -> Option<Result<Passage, InputError>> {
    let is_row =
        |line: &Result<Passage, _>| !line.as_ref().is_ok_and(|line| header.skips(&line.text));
    let mut row = match std::iter::from_fn(|| items.raw_line()).find(is_row)? {
        Ok(row) => row,
        failure => return Some(failure),
    };
    let (first_length, mut more) = (row.text.len(), Vec::new());
    let mut is_open = row.text.contains('"') && header.ends_in_quotes(&row.text);
    while is_open && row.text.len() <= MAX_BYTES && more.len() < MAX_CELLS {
        let Some(next) = items.raw_line() else { break };
        if let Ok(line) = &next {
            row.text.extend(["\n", &line.text]);
            is_open = !line.text.contains('"') || header.ends_in_quotes(&row.text);
        }
        more.push(next);
    }
    let is_broken = || more.iter().any(Result::is_err) || !header.can_split(&row.text);
    if !more.is_empty() && is_broken() {
        row.text.truncate(first_length);
        items.put_back(more.into_iter().map(TextItem::from));
    }
    Some(Ok(row))
}

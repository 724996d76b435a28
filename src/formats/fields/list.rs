//! A board that is nothing but a list in brackets, as JSON, Python or numpy writes one.

use super::Fields;
use super::key::FieldKey;
use crate::formats::error::{Fault, Unquoted};
use crate::formats::grid::one_line::{is_code, is_whole_board};
use crate::formats::text::words::{unquote, whole_number};
use crate::puzzle::{Aim, Sheet};

/// Whether the list that `text` starts with holds several puzzles, and not the parts of one.
pub fn is_collection(text: &str) -> bool {
    let inside = text[1..].trim_start();
    match inside.strip_prefix('[').map(str::trim_start) {
        Some(inner) => {
            let row = inner.split(']').next().unwrap_or(inner);
            let has_rows = row.contains(',')
                && first_string(row).is_some_and(|row| row.len() > 3 && row.is_ascii());
            inner.starts_with(['[', '{']) || has_rows || is_whole_board(&row.replace('\n', " "))
        }
        None => match first_string(inside) {
            Some(text) => is_whole_board(text) || (text.len() > 6 && is_code(text)),
            None => !inside.starts_with(|c: char| c.is_ascii_digit() || "-(".contains(c)),
        },
    }
}

/// Whether the line is one flat list of cells, such as `[1, 2, 0]`, and so may be a row.
pub fn is_row(line: &str) -> bool {
    let Some((cells, rest)) =
        line.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']'))
    else {
        return false;
    };
    let first = unquote(cells.trim_start().split([',', ' ']).next().unwrap_or(cells));
    let is_cell =
        first.chars().count() == 1 || whole_number(first.trim_start_matches('-')).is_some();
    is_cell && !cells.contains(['[', '{']) && !rest.contains('[')
}

fn first_string(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    text[1..].split(quote).next()
}

/// The length of the list that `text` starts with. Python and numpy write lists that are not JSON.
pub fn length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    };
    text.starts_with('[').then(|| Some(text.find(closes)? + 1))?
}

/// Reads a list, and the goal if a second list follows.
pub fn fill<'a>(fields: &mut Fields<'a>, text: &'a str) -> Result<(), Fault> {
    let second = length(text).and_then(|end| Some((end, end + text[end..].find('[')?)));
    let Some((end, goal)) = second else { return fill_sheet(fields, Sheet::Board, text) };
    fill_sheet(fields, Sheet::Board, &text[..end])?;
    fields.set(FieldKey::Goal(Aim::Goal), Unquoted::plain(&text[goal..goal]))?;
    fill_sheet(fields, Sheet::Goal, &text[goal..])
}

/// Takes each inner list for a row. Without inner lists, each string is one, or else all the
/// cells are on one line.
fn fill_sheet<'a>(fields: &mut Fields<'a>, sheet: Sheet, text: &'a str) -> Result<(), Fault> {
    let inside = text[1..].trim_end().strip_suffix(']');
    let inside = inside.ok_or_else(|| Fault::at(text, "this list is never closed"))?.trim();
    if inside.starts_with(['[', '(']) {
        for part in inside.split_terminator([']', ')']) {
            let part = part.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            match part.strip_prefix(['[', '(']).filter(|row| !row.contains(['[', '{'])) {
                Some(row) => fields.push_row(sheet, on_one_line(row)),
                None if part.is_empty() => {}
                None => return Err(Fault::at(part, "this should be a row, such as [1, 2, 0]")),
            }
        }
    } else if first_string(inside).is_some_and(|first| first.chars().count() > 1) {
        let strings = inside.split(&inside[..1]).skip(1).step_by(2);
        strings.for_each(|row| fields.push_row(sheet, Unquoted::plain(row)));
    } else {
        fields.push_row(sheet, on_one_line(inside));
    }
    Ok(())
}

/// The cells of a list that may be spread over several lines.
pub fn on_one_line(cells: &str) -> Unquoted<'_> {
    let source = cells.trim();
    match source.contains('\n') {
        true => Unquoted {
            source,
            text: source.split_whitespace().collect::<Vec<_>>().join(" ").into(),
        },
        false => Unquoted::plain(source),
    }
}

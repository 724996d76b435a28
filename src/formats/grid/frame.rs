//! Takes away what was drawn or typed around a board: rules, frames, brackets and commas.

use crate::formats::text::marks::{RARE_EMPTIES, is_invisible, may_be_empty};
use crate::formats::text::words::separated;

const BARS: [char; 4] = ['|', '│', '┃', '║'];
const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

/// Removes the frame from `rows`, and returns a piece of it, unless it was only punctuation.
/// With `keep_rules`, a line of dashes stays, as a row of gates.
pub fn strip<'a>(rows: &mut Vec<&'a str>, keep_rules: bool) -> Option<&'a str> {
    let is_cell = |c: char| c.is_ascii_alphanumeric() || c == '.' || c == '#';
    if rows.len() < 2 || rows.iter().all(|row| row.starts_with(is_cell) && row.ends_with(is_cell)) {
        return None;
    }
    rows.iter_mut().for_each(|row| *row = row.trim_matches(is_invisible));
    let border = strip_borders(rows);
    let rule = if keep_rules { None } else { strip_rules(rows) };
    let bar = strip_bars(rows);
    strip_punctuation(rows);
    border.or(rule).or(bar)
}

/// Whether the line is framed by a bar on its left, like those below it.
pub fn is_barred(first: &str, rows: &[&str]) -> bool {
    let has_bar = |row: &str| row.trim_start().starts_with(BARS);
    has_bar(first) && rows.iter().any(|row| has_bar(row))
}

/// Removes lines such as `+----+`, `└──┘` and Markdown's `|---|---|`.
fn strip_borders<'a>(rows: &mut Vec<&'a str>) -> Option<&'a str> {
    let has =
        |wanted: fn(char) -> bool| rows.iter().any(|row| !is_drawn(row) && row.contains(wanted));
    let dashes_are_gaps =
        has(|c| c == '-') || !has(|c| may_be_empty(c) || RARE_EMPTIES.contains(&c) || c == ' ');
    let is_border = |row: &str| {
        let text = row.trim();
        let has_corners = text.starts_with('+') && text.ends_with('+') && text.contains(['-', '=']);
        // Between two bars, dashes may be a row of empty cells.
        let is_barred = text.contains('|')
            && text.contains('-')
            && (!dashes_are_gaps || text.contains("--") && text.trim_matches('|').contains('|'));
        is_drawn(text)
            && (has_corners || is_barred || text.contains(|c| is_box(c) && !BARS.contains(&c)))
    };
    let first = rows.iter().copied().find(|row| is_border(row))?;
    if rows.iter().all(|row| is_drawn(row)) {
        return None;
    }
    let is_markdown =
        is_border(rows[1]) && rows[1].contains('|') && !rows[1..].iter().all(|row| is_drawn(row));
    let header = (is_markdown && names_columns(rows[0], &rows[2..])).then(|| rows.remove(0));
    rows.retain(|row| !is_border(row));
    header.or(Some(first))
}

/// Whether the header that Markdown demands is blank, or in other characters than the board.
fn names_columns(header: &str, rows: &[&str]) -> bool {
    let kinds: [fn(char) -> bool; 3] =
        [char::is_lowercase, char::is_uppercase, |c| matches!(c, '1'..='9')];
    let is_shared = |kind| header.contains(kind) && rows.iter().any(|row| row.contains(kind));
    separated(header).all(|cell| cell.chars().all(|c| c.is_ascii_alphanumeric()))
        && !kinds.into_iter().any(is_shared)
        && header.contains(|c: char| c.is_ascii_alphanumeric() && c != '0')
            == separated(header).next().is_some()
}

fn is_box(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

/// Whether a row has nothing but lines.
fn is_drawn(row: &str) -> bool {
    row.chars().all(|c| "+-=:| ".contains(c) || is_box(c))
}

/// Whether lines inside the frame run around the pieces. Such a drawing is no grid of marks.
pub fn has_outlines(rows: &[&str]) -> bool {
    let is_joint = |c: char| c == '+' || is_box(c) && !BARS.contains(&c);
    let is_broken = |row: &&str| row.contains(is_joint) && row.trim().contains("  ");
    let [top, inner @ .., _] = rows else { return false };
    is_drawn(top) && top.contains(is_joint) && inner.iter().any(is_broken)
}

/// The character that a line such as `----` repeats.
pub fn rule_mark(row: &str) -> Option<char> {
    let mark = row.trim().chars().next().filter(|&mark| "-=~_*—".contains(mark))?;
    (row.trim().chars().all(|c| c == mark || c == ' ') && row.matches(mark).count() > 2)
        .then_some(mark)
}

/// Removes rules from above and below the board, unless they can be rows of empty cells.
fn strip_rules<'a>(rows: &mut Vec<&'a str>) -> Option<&'a str> {
    let is_row = |row: &&str| rule_mark(row).is_none();
    let inner = rows.iter().position(is_row)?..=rows.iter().rposition(is_row)?;
    let board = rows[inner.clone()].to_vec();
    let length = |row: &str| row.trim().chars().count();
    let has = |wanted: &dyn Fn(char) -> bool| board.iter().any(|row| row.trim().contains(wanted));
    let is_spaced = board.iter().all(|row| row.trim().contains(' '));
    let is_rule = |row: &str| {
        let mark = rule_mark(row);
        let is_gap = |c| may_be_empty(c) || RARE_EMPTIES.contains(&c) || (c == ' ' && !is_spaced);
        let is_solid = !row.trim().contains(' ');
        let stands_out = is_spaced || board.iter().all(|other| length(other) != length(row));
        match mark {
            _ if is_solid && stands_out => true,
            Some('*') => false,
            _ if has(&|c| Some(c) == mark) => false,
            Some('-' | '_') => has(&is_gap),
            _ => true,
        }
    };
    let mut index = 0..;
    let outer =
        |row: &mut &str| index.next().is_some_and(|at| !inner.contains(&at)) && is_rule(row);
    rows.extract_if(.., outer).last()
}

/// Removes the bars on both sides. One row may lack one, where the board has its exit.
fn strip_bars<'a>(rows: &mut [&'a str]) -> Option<&'a str> {
    let left = rows.iter().filter(|row| row.trim_start().starts_with(BARS)).count();
    let right = rows.iter().filter(|row| row.trim_end().ends_with(BARS)).count();
    if left + right + 1 < 2 * rows.len() {
        return None;
    }
    let first = rows[0].matches(BARS).next();
    for row in rows {
        *row = row.trim_start().strip_prefix(BARS).unwrap_or(row);
        *row = row.trim_end().strip_suffix(BARS).unwrap_or(row);
    }
    first
}

/// Removes what is left when rows are copied out of a program, as in `[1, 2],` or `"AB.",`.
fn strip_punctuation<'a>(rows: &mut [&'a str]) {
    let end = |row: &'a str| row.trim().trim_end_matches([',', ';', '+', ' ']);
    if rows.len() < 2 {
        return;
    }
    strip_all(rows, |row| {
        let inside = end(row).strip_prefix(OPENING)?.strip_suffix(CLOSING)?;
        Some(inside.trim_start_matches(OPENING).trim_end_matches(CLOSING))
    });
    for quote in ['"', '\''] {
        strip_all(rows, |row| {
            let inside = end(row).strip_prefix(quote)?.strip_suffix(quote)?;
            (!inside.contains(quote)).then_some(inside)
        });
    }
    for joint in [',', ';', '/', '\\'] {
        let last = rows[rows.len() - 1];
        let is_open_ended = rows.len() > 2 && !last.contains(joint);
        let joined = rows.len() - usize::from(is_open_ended);
        strip_all(&mut rows[..joined], |row| {
            row.trim_end().strip_suffix(joint).filter(|rest| !rest.contains(joint))
        });
    }
    strip_all(rows, |row| row.strip_prefix([',', '/']).filter(|rest| !rest.contains([',', '/'])));
}

/// Changes every row or none.
fn strip_all<'a>(rows: &mut [&'a str], strip: impl Fn(&'a str) -> Option<&'a str>) {
    if let Some(stripped) = rows.iter().map(|row| strip(row)).collect::<Option<Vec<_>>>() {
        rows.copy_from_slice(&stripped);
    }
}

//! Tells a board that is typed as an argument from a path or a name.

use super::grid::one_line::{is_mangled_code, is_whole_board, resembles_code};
use super::text::marks::may_be_empty;
use super::text::words::{continues, is_spoken};

/// Whether an argument that names no file is meant as a puzzle, rather than a mistyped path or name.
///
/// ```
/// use klotski::formats::looks_inline;
///
/// assert!(looks_inline("AB./AC.") && !looks_inline("levels/easy.txt"));
/// ```
pub fn looks_inline(text: &str) -> bool {
    let text = text.trim();
    if is_whole_board(text) && !text.contains('/') || is_mangled_code(text) {
        return true;
    }
    let rows: Vec<_> = text.split_terminator('/').collect();
    let Some(last) = rows.last().filter(|_| !rows.contains(&"") && !text.contains('\\')) else {
        return false;
    };
    let has_extension = last.rsplit_once('.').is_some_and(|(stem, extension)| {
        let known = ["txt", "csv", "tsv", "json", "jsonl", "in", "dat", "md"];
        !stem.is_empty() && known.iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    if has_extension {
        return false;
    }
    if rows.len() == 1 {
        let is_board = text.contains('.') && !text.contains(char::is_lowercase);
        return !is_spoken(text)
            && (is_board || resembles_code(text) || [20, 36].contains(&text.len()));
    }
    let is_even = rows.iter().all(|row| row.chars().count() == last.chars().count());
    if !is_even && matches!(rows[0], "." | ".." | "~") {
        return false;
    }
    // Folders are words. Rows in lower case must also be even, have floor, or share their pieces.
    let is_wordy =
        |row: &&str| row.chars().filter(|c| c.is_lowercase() || !c.is_ascii()).count() > 1;
    let has_floor = text.contains(may_be_empty) || text.contains('#');
    let share_pieces = rows.len() > 2 && rows.windows(2).any(|pair| continues(pair[0], pair[1]));
    let signs = [is_even, has_floor, share_pieces].into_iter().filter(|&sign| sign).count();
    !rows.iter().any(is_wordy) || signs > 1
}

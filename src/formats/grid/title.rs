//! Tells titles and remarks from rows.
//!
//! A row that is taken for a title changes the board in silence, while a title that is taken for
//! a row nearly always gives an error. So every test here leans towards rows.

use super::one_line::{is_code, is_whole_board, resembles_board, resembles_code};
use super::{cells, frame};
use crate::formats::text::marks::{self, may_be_empty};
use crate::formats::text::source::UNDECODABLE;
use crate::formats::text::words::{
    bare, continues, heads_cars, is_capitalised, is_listed_car, is_prose, is_spoken, joints,
    numbers, words,
};

/// Whether the line holds a board or some of one, whatever words it has.
fn is_data(line: &str) -> bool {
    let text = line.trim();
    let is_walled = text.starts_with('#') && text.ends_with('#') && !text.starts_with("# ");
    let is_remarked_row = text.split_once('#').and_then(|(row, _)| numbers(row));
    is_whole_board(line)
        || resembles_board(line)
        || is_walled && !text.starts_with("## ")
        || is_remarked_row.is_some_and(|row| !row.is_empty())
        || is_listed_car(line)
        || heads_cars(text)
        || text.starts_with("xsize:")
        || text.contains(UNDECODABLE)
}

/// Whether this is a line of words or an underline, as may follow a title.
pub fn is_remark(line: &str) -> bool {
    is_underline(line) || is_prose(line) && !is_data(line)
}

/// Whether a title could as well be a row of the board that has lost some cells.
pub fn is_doubtful(title: &str, board: &str) -> bool {
    !(words(title).any(is_spoken) || is_phrase(title) || is_serial(title))
        && title.chars().filter(|mark| mark.is_alphanumeric()).all(|mark| board.contains(mark))
}

/// Whether this is Chinese that does more than list pieces, like `横刀立马` or `第1关`.
fn is_phrase(text: &str) -> bool {
    text.starts_with('第') || text.chars().filter(|&c| marks::is_other_letter(c)).count() > 1
}

/// What stands before the number that ends `text`.
fn before_number(text: &str) -> Option<&str> {
    Some(text.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|stem| *stem != text)
}

/// Whether this is a number like `No.1`, `Lv01` or `# 10`, which may well be as wide as a board.
fn is_serial(text: &str) -> bool {
    before_number(text).is_some_and(|stem| {
        stem == "# " || ["No", "Nr", "Lv", "Lvl"].contains(&stem.trim_end_matches(['.', ' ']))
    })
}

/// Whether this is `# Some words`, and not a row of spaced cells that starts with a wall.
pub fn is_hash_comment(text: &str) -> bool {
    text.starts_with("# ")
        && !text.ends_with('#')
        && (words(text).any(is_spoken) || is_phrase(text))
}

/// Whether this is a line of `=` or the like, as is put under a heading.
pub fn is_underline(line: &str) -> bool {
    let text = line.trim();
    text.len() > 2 && ['=', '-', '~', '*'].iter().any(|&mark| text.chars().all(|c| c == mark))
}

/// How a line that stands alone may be meant.
#[derive(PartialEq, Eq)]
pub enum LoneLine {
    Title,
    /// A title if a grid follows, and otherwise a puzzle.
    Either,
    Puzzle,
}

pub fn lone(line: &str) -> LoneLine {
    let text = bare(line);
    if is_data(line) {
        return LoneLine::Puzzle;
    }
    if is_prose(text) || is_serial(text) {
        return LoneLine::Title;
    }
    let has_word = words(text).any(|word| word.len() > 3 && is_capitalised(word));
    // `START` and `12` are codes too, but seldom meant as such.
    let mixes = text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
    let is_code = resembles_code(text) && text.len() + usize::from(mixes) > 5 && !has_word;
    let fills_a_board = text.is_ascii() && !text.contains(' ') && [20, 36].contains(&text.len());
    // The full stop of `No. 5` or `3.` is no empty cell.
    let is_numbering = text.contains(". ") || text.trim_end_matches('.').parse::<u8>().is_ok();
    let has_floor = text.contains(['.', '@', '_']) && !is_numbering;
    if is_code || fills_a_board || text.contains('/') || (has_floor && !has_word) {
        LoneLine::Puzzle
    } else if has_word || is_phrase(text) {
        LoneLine::Title
    } else {
        LoneLine::Either
    }
}

/// The kinds of character, as bits, that set a title apart from the grid below it.
fn class(c: char) -> u8 {
    match c {
        '.' | '#' | '-' | '@' | '_' | '\t' | '\u{3000}' => 0,
        'a'..='z' => 1,
        'A'..='Z' => 2,
        '0'..='9' => 4,
        ' ' => 8,
        _ if c.is_ascii() => 16,
        _ => 32,
    }
}

/// Whether `first` is a title that stands right above `rows`. If the puzzle `is_native`, nothing
/// as wide as its board is one.
pub fn heads(first: &str, rows: &[&str], is_native: bool) -> bool {
    let length = |row: &str| row.trim().chars().count();
    let (text, width) = (first.trim(), rows.iter().map(|row| length(row)).max().unwrap_or(0));
    let is_as_wide = length(text) == width;
    let are_codes = is_code(bare(first)) && !is_spoken(text) && is_code(bare(rows[0]));
    if are_codes || is_data(first) || frame::is_barred(first, rows) {
        return false;
    }
    if let Some(is_row) = cells::is_separated_like(first, rows) {
        return !is_row && words(text).any(|word| word.len() > 1);
    }
    let used = rows.iter().flat_map(|row| row.trim().chars()).fold(0, |used, c| used | class(c));
    let excess = length(text).saturating_sub(width);
    // In a row that is not too long, a space may be an empty cell.
    let is_foreign = |&c: &char| class(c) & !used != 0 && (c != ' ' || excess > 0);
    let foreign = text.chars().filter(is_foreign).count();
    let is_joined = continues(first, rows[0]);
    let is_annotated_row = text.split_once(char::is_whitespace).is_some_and(|(row, remark)| {
        let is_comment = [";", "//", "# ", "<-"].iter().any(|mark| remark.trim().starts_with(mark));
        length(row) == width
            && !is_capitalised(row)
            && !is_phrase(row)
            && (is_comment || joints(row, rows[0].trim()).count() > 1)
    });
    let is_label = text.ends_with([':', '：']) && words(text).any(|word| word.len() > 2);
    if is_annotated_row {
        false
    } else if foreign > 0 && (is_label || is_serial(text) && !is_joined) {
        !(is_native && is_as_wide)
    } else if is_prose(text) {
        foreign > 1 || excess > 0 || !(is_as_wide || is_joined)
    } else if is_phrase(text) {
        // The 马 of 横刀立马 may stand above 马超 by chance.
        let mut joints = joints(first, rows[0]);
        let is_joined = joints.clone().count() > 1 || joints.any(marks::is_other_letter);
        let is_sixth_row = rows.len() == 5 && rows[0].contains(marks::is_huarong) && !is_joined;
        let stands_out = (foreign > 2 && rows.len() > 2) || is_sixth_row || text.starts_with('第');
        stands_out && !(is_native && is_as_wide) || excess > 1
    } else {
        let has_floor = text.contains('.') && !text.contains(". ") && !words(text).any(is_spoken);
        let stands_out = foreign > 2
            || (foreign > 0 && (excess > 1 || (foreign + 1 >= length(text) && !is_joined)));
        // `level1`, `No. 5`
        let is_numbered =
            before_number(text).is_some_and(|stem| is_spoken(stem) || stem.ends_with(". "));
        !is_as_wide && !has_floor && (stands_out || (is_numbered && excess > 0))
    }
}

/// Whether the first row, though as wide as the rest, looks like a word or a number above them.
pub fn may_head(first: &str, rows: &[&str]) -> bool {
    let (word, has) =
        (first.trim(), |kind: fn(char) -> bool| rows.iter().any(|row| row.contains(kind)));
    // `#100` or `0001`, unless the zeros can be the empty cells.
    let is_number = before_number(word)
        .is_some_and(|stem| stem == "#" || stem.is_empty() && word.starts_with('0'))
        && has(may_be_empty)
        && !has(char::is_numeric);
    word.len() > 3
        && rows.len() > 1
        && (is_number || is_capitalised(word) && !has(char::is_lowercase))
        && !continues(first, rows[0])
}

/// The name that a title gives, without the marks of a heading.
pub fn name(line: &str) -> String {
    let text = bare(line);
    let unmarked = text.trim_start_matches(['#', '=']).strip_prefix(' ').unwrap_or(text);
    unmarked.trim_end_matches([':', '：', '=']).trim().into()
}

/// Whether a line in a list of boards is a comment, such as `#` or `# 12`.
pub fn is_list_comment(line: &str) -> bool {
    let text = line.trim();
    let rest = text.trim_start_matches('#');
    rest != text
        && (rest.is_empty() || rest.starts_with(' ') || words(rest).any(is_spoken))
        && !text.contains('/')
}

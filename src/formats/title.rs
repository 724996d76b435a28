//! Tells titles and remarks from rows.
//!
//! A row that is taken for a title would change the board in silence, while a title that is taken
//! for a row nearly always gives an error. So every test here leans towards rows.

use super::decode::UNDECODABLE;
use super::{chinese, codes, line, sketch};

/// `Pennant`, but not `AABB` or `Abbc`.
pub fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && is_spoken(word)
}

fn is_spoken(word: &str) -> bool {
    let tail = || word.chars().skip(1);
    tail().count() > 1 && tail().all(char::is_lowercase) && tail().any(|c| "aeiouy".contains(c))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphabetic())
}

/// Several words of some language.
pub fn is_prose(line: &str) -> bool {
    let letters = || words(line).filter(|word| is_spoken(word)).map(str::len).sum::<usize>();
    line.trim().contains([' ', '\u{a0}']) && letters() > 3 && !line.contains(UNDECODABLE)
}

/// How a line that stands alone may be meant.
#[derive(PartialEq, Eq)]
pub enum Lone {
    Title,
    /// A title if a grid follows, and otherwise a puzzle.
    Either,
    Puzzle,
}

pub fn lone(line: &str) -> Lone {
    let text = line::bare(line);
    let is_spaced = text.contains(' ');
    let fills_a_board = !is_spaced && [20, 36].contains(&text.chars().count()) && text.is_ascii();
    let is_numbering = text.len() < 5 && text.trim_end_matches('.').parse::<u32>().is_ok();
    let has_floor = text.contains(['.', '@', '_']) && !is_numbering;
    let mixes = text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
    let has_words = words(text).any(|word| word.len() > 3 && is_capitalised(word));
    if line::is_whole_board(line) || fills_a_board || text.contains(UNDECODABLE) {
        Lone::Puzzle
    } else if is_prose(text) {
        Lone::Title
    } else if text.contains('/')
        || codes::is_attempt(text) && (mixes && text.len() > 4 || text.len() > 5 && !has_words)
    {
        Lone::Puzzle
    } else if has_words || !text.is_ascii() && !has_floor {
        Lone::Title
    } else if has_floor && !(is_spaced && text.split(' ').any(|word| word.len() > 2)) {
        Lone::Puzzle
    } else {
        Lone::Either
    }
}

/// A line of `=`, or of the like under a heading.
pub fn is_underline(line: &str) -> bool {
    let text = line.trim();
    text.len() > 2 && ['=', '-', '~', '*'].iter().any(|&mark| text.chars().all(|c| c == mark))
}

/// The kinds of character, as bits, that set a title apart from the grid below it.
fn class(c: char) -> u8 {
    match c {
        _ if sketch::may_be_empty(c) && !c.is_alphanumeric() => 0,
        '#' | '-' | ',' | ';' | '"' | '\t' | '\u{3000}' => 0,
        'a'..='z' => 1,
        'A'..='Z' => 2,
        '0'..='9' => 4,
        ' ' => 8,
        _ if c.is_ascii() => 16,
        _ => 32,
    }
}

/// Whether `first` is a title that stands right above `rows`. `has_goal` rules out a title that
/// is as wide as the board, since the goal's height then shows a mistake.
pub fn heads(first: &str, rows: &[&str], has_goal: bool) -> bool {
    let (text, length) = (first.trim(), |row: &str| row.trim().chars().count());
    let used = rows.iter().flat_map(|row| row.trim().chars()).fold(0, |used, c| used | class(c));
    let width = rows.iter().map(|row| length(row)).max().unwrap_or(0);
    let is_longer = length(text) > width;
    let foreign =
        text.chars().filter(|&c| class(c) & !used != 0 && (c != ' ' || is_longer)).count();
    let continues =
        || first.chars().zip(rows[0].chars()).any(|(a, b)| a == b && class(a) & !8 != 0);
    let is_as_wide = length(text) == width || length(text) == length(rows[0]);
    if text.contains(UNDECODABLE) || line::is_whole_board(first) {
        false
    } else if is_prose(text) {
        foreign > 1 || !is_as_wide && (is_longer || !continues())
    } else if !text.is_ascii() && (is_as_wide || foreign == 0) {
        let is_phrase =
            text.chars().filter(|&c| class(c) == 32 && !chinese::is_known(c)).count() > 1;
        let over_chinese =
            rows.len() == 5 && rows.iter().any(|row| row.contains(chinese::is_known));
        let over_letters = foreign > 2 && rows.len() > 2;
        !(has_goal && is_as_wide) && is_phrase && (over_letters || over_chinese && !repeats(text))
    } else {
        let has_floor = text.contains('.') && !text.contains(' ') && !words(text).any(is_spoken);
        !is_as_wide
            && !has_floor
            && foreign > 0
            && (foreign > 2 || foreign >= length(text) - 1)
            && !continues()
            || !is_as_wide && foreign > 1 && is_longer && text.contains(' ')
    }
}

fn repeats(text: &str) -> bool {
    text.chars().zip(text.chars().skip(1)).filter(|(a, b)| a == b).count() > 1
}

/// Whether the first row, though as wide as the rest, looks like a word above them.
pub fn may_head(first: &str, rows: &[&str]) -> bool {
    let word = first.trim();
    word.len() > 3
        && rows.len() > 2
        && is_capitalised(word)
        && !rows.iter().any(|row| row.contains(char::is_lowercase))
        && rows[0].trim().chars().next() != word.chars().next()
}

/// The name that a title gives.
pub fn name(line: &str) -> String {
    let text =
        line::bare(line).trim_start_matches(['#', '/', '=']).trim_end_matches([':', '：', '=']);
    if text.starts_with(char::is_numeric) && line.trim().starts_with('#') {
        line.trim()
    } else {
        text.trim()
    }
    .into()
}

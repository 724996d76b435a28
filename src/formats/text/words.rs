//! What a stretch of text is by itself: a number, a word, a sentence.

use super::source::UNDECODABLE;

/// Reads `81`, and also `81.`, `81.0`, `81,0` and `8.1E+01` as numpy and spreadsheets write it.
pub fn whole_number(text: &str) -> Option<u32> {
    if text.contains("E+") || text.contains("e+") {
        let number: f64 = text.replace(',', ".").parse().ok()?;
        return Some(number as u32).filter(|&whole| f64::from(whole) == number);
    }
    match text.split_once(['.', ',']) {
        // Three zeros would be a thousand.
        Some((whole, "" | "0" | "00")) => whole.parse().ok(),
        _ => text.parse().ok(),
    }
}

/// A line without the quotes and empty cells that a spreadsheet puts around it.
pub fn bare(line: &str) -> &str {
    let text = line.trim().trim_end_matches([',', ';']).trim_end();
    text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text)
}

/// Whether this is a word like `Pennant`, and not a row like `AABB` or `Abbc`.
pub fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && is_spoken(word)
}

/// Whether this could be said aloud, like `Pennant` or `pennant`.
pub fn is_spoken(word: &str) -> bool {
    let tail = || word.chars().skip(1);
    tail().all(char::is_lowercase) && tail().count() > 1 && tail().any(|c| "aeiouy".contains(c))
}

/// The runs of letters.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphabetic())
}

/// Whether the line has spaces, and words of some language.
pub fn is_prose(line: &str) -> bool {
    let letters = || words(line).filter(|word| is_spoken(word)).map(str::len).sum::<usize>();
    line.trim().contains([' ', '\u{a0}']) && letters() > 3 && !line.contains(UNDECODABLE)
}

/// The marks that stand right above themselves.
pub fn joints(row: &str, below: &str) -> impl Iterator<Item = char> + Clone {
    row.chars().zip(below.chars()).filter(|(a, b)| a == b && a.is_alphanumeric()).map(|(a, _)| a)
}

/// Whether some piece goes on from one row into the next.
pub fn continues(row: &str, below: &str) -> bool {
    joints(row, below).next().is_some()
}

/// A cell without its padding and its quotes.
pub fn unquote(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).map_or(cell, str::trim)
}

/// The cells of a row, whichever of the usual separators stands between them.
pub fn separated(row: &str) -> impl Iterator<Item = &str> + Clone {
    let cells = row.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|'));
    cells.map(unquote).filter(|cell| !cell.is_empty())
}

/// The numbers of a row that holds nothing else.
pub fn numbers(row: &str) -> Option<Vec<u32>> {
    separated(row).map(whole_number).collect()
}

/// Whether `word` is one of `names`, which have spaces between them, in any letter case.
pub fn is_among(word: &str, names: &str) -> bool {
    names.split(' ').any(|name| word.eq_ignore_ascii_case(name))
}

/// Whether `name` is `key` in any letter case, with or without underscores and spaces.
pub fn spells_key(name: &str, key: &str) -> bool {
    name.bytes().filter(|c| !b"_ ".contains(c)).map(|c| c.to_ascii_lowercase()).eq(key.bytes())
}

/// Whether a row is like `A,H,2,1,2` or `0 2 horizontal 2`.
pub fn is_listed_car(row: &str) -> bool {
    let cells = || separated(row).map(|cell| cell.trim_matches(['(', ')', '[', ']', '"', '\'']));
    let count = cells().filter(|cell| whole_number(cell).is_some()).count();
    (2..=5).contains(&count)
        && cells().count() <= count + 2
        && cells().any(|cell| is_orientation(cell) || is_among(cell, "true false"))
}

pub fn is_orientation(cell: &str) -> bool {
    is_among(cell, "h v horizontal vertical")
}

/// Whether a line is the header of a table of cars.
pub fn heads_cars(line: &str) -> bool {
    ["orientation", "row"].iter().all(|name| words(line).any(|word| is_among(word, name)))
}

/// The length of what a program puts before a list, as in `board = [[` or `array([[`.
pub fn assignment(line: &str) -> Option<usize> {
    let (before, _) = line.split_once('[')?;
    let is_code = before.chars().all(|c| c.is_ascii_alphanumeric() || " _.=(".contains(c));
    (is_code && (before.ends_with("= ") || before.ends_with("array("))).then_some(before.len())
}

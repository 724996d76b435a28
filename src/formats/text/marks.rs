//! The characters that have a meaning of their own in a grid.

/// A cell that holds nothing: a space, or nothing between two commas.
pub const BLANK: char = ' ';
/// What authors write for an empty cell on a board that has no `.`.
pub const OTHER_EMPTIES: [char; 4] = ['0', '@', '_', '·'];
/// What they write more rarely. Each of these can be a piece or a gate too.
pub const RARE_EMPTIES: [char; 11] = ['-', '□', '•', '。', '⬜', '◻', '・', '＿', '*', 'x', 'o'];
pub const CHINESE_EMPTIES: [char; 2] = ['一', '空'];

pub fn may_be_empty(mark: char) -> bool {
    mark == '.' || OTHER_EMPTIES.contains(&mark) || CHINESE_EMPTIES.contains(&mark)
}

/// Whether this is one of the [`RARE_EMPTIES`] that nobody would choose for a piece.
pub fn is_gap_sign(mark: char) -> bool {
    RARE_EMPTIES.contains(&mark) && !matches!(mark, '*' | 'x' | 'o')
}

/// Whether a character takes no room on the screen, so that its author cannot have meant a cell.
pub fn is_invisible(mark: char) -> bool {
    matches!(
        mark,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}'
    )
}

/// Marks for pieces that have none of their own.
pub fn spare_marks() -> impl Iterator<Item = char> {
    ('A'..='Z').chain('a'..='z').chain(('\u{c0}'..).filter(|mark| mark.is_alphabetic()))
}

/// Each of these is a square of its own.
pub const SOLDIERS: [char; 2] = ['卒', '兵'];
/// Squares that are told apart by the heavenly stems.
const NUMBERED: &str = "甲乙丙丁戊己庚辛";
/// These too may number squares, but they do not show that a board is Huarong Dao.
pub const NUMERALS: &str = "二三四五六七八九十";

/// The names that get spread over a piece: the ways to write the surname, then the given name.
pub const NAMES: [(&str, &str); 10] = [
    ("曹", "操"),
    ("关關", "羽"),
    ("张張", "飞飛"),
    ("赵趙", "云雲"),
    ("马馬", "超"),
    ("黄黃", "忠"),
    ("魏", "延"),
    ("吕呂", "布"),
    ("刘劉", "备備"),
    ("姜", "维維"),
];

/// Whether a character shows that its board is Huarong Dao.
pub fn is_huarong(mark: char) -> bool {
    !mark.is_ascii()
        && (SOLDIERS.contains(&mark)
            || CHINESE_EMPTIES.contains(&mark)
            || NUMBERED.contains(mark)
            || NAMES.iter().any(|(surname, given)| surname.contains(mark) || given.contains(mark)))
}

/// A letter beyond ASCII that has no meaning in Huarong Dao.
pub fn is_other_letter(mark: char) -> bool {
    !mark.is_ascii() && mark.is_alphabetic() && !is_huarong(mark)
}

/// Whether a character is half of a Toronto domino. A `v` does not show that, being a letter too.
pub fn is_arrow(mark: char) -> bool {
    "<>^".contains(mark)
}

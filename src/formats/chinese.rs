//! Huarong Dao boards in Chinese characters.

use super::Format;
use super::detect::Drawings;
use super::error::Fault;
use super::sketch::{BLANK, CHINESE_EMPTIES, OTHER_EMPTIES, Sketch};
use super::tiling::{self, Tile};

/// Each of these is a square of its own.
pub const SOLDIERS: [char; 2] = ['卒', '兵'];
/// Squares that are told apart by the heavenly stems.
const NUMBERED: &str = "甲乙丙丁戊己庚辛";
/// These too may number squares, but they do not show that a board is Huarong Dao.
const NUMERALS: &str = "二三四五六七八九十";

/// The names that get spread over a piece: the ways to write the surname, then the given name.
const NAMES: [(&str, &str); 10] = [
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

pub fn is_known(mark: char) -> bool {
    !mark.is_ascii()
        && (SOLDIERS.contains(&mark)
            || CHINESE_EMPTIES.contains(&mark)
            || NUMBERED.contains(mark)
            || NAMES.iter().any(|(surname, given)| surname.contains(mark) || given.contains(mark)))
}

/// A letter beyond ASCII that means nothing here.
pub fn is_stranger(mark: char) -> bool {
    !mark.is_ascii() && mark.is_alphabetic() && !is_known(mark)
}

/// On a board that spreads names over its pieces, refuses two characters that may be one more.
pub fn check_no_unknown_name(board: &Sketch) -> Result<(), Fault> {
    let is_written = |ways: &str| board.all().any(|mark| ways.contains(mark));
    if !NAMES.iter().any(|(surname, given)| is_written(surname) && is_written(given)) {
        return Ok(());
    }
    let is_lone = |mark| board.all().filter(|&other| other == mark).count() == 1;
    let cells = board.find(|mark| is_stranger(mark) && !NUMERALS.contains(mark) && is_lone(mark));
    for &(row, column) in &cells {
        let beside = [(row, column + 1), (row + 1, column)];
        if let Some(&next) = cells.iter().find(|cell| beside.contains(cell)) {
            let (first, second) = (board.marks[row][column], board.marks[next.0][next.1]);
            let cause = format!(
                "{first}{second} reads both as one piece (write {first}{first}) and as two ({}); \
                 choose one",
                Format::Chinese
            );
            return Err(board.fault((row, column), cause));
        }
    }
    Ok(())
}

pub fn read(drawings: Drawings) -> Result<Drawings, Fault> {
    let board = &drawings.board;
    // 一 looks like a dash, but beside 二 and another mark for empty cells it is a number.
    let one_is_a_piece = board.has('二') && ['.', '空', BLANK].iter().any(|&mark| board.has(mark));
    let has_dot = board.has('.');
    let is_empty = |mark| match mark {
        '一' => !one_is_a_piece,
        '空' | '〇' | '□' | BLANK => true,
        _ => !has_dot && OTHER_EMPTIES.contains(&mark),
    };
    // 口 is easier to type than □, but it is a word too.
    let is_full = !has_dot && !board.all().any(is_empty);
    let is_empty = |mark| is_empty(mark) || (is_full && mark == '口');
    drawings.check_goal_names_none_of(&SOLDIERS)?;
    drawings.try_map(|sketch| {
        let emptied = sketch.map(|mark| if is_empty(mark) { '.' } else { mark });
        let joined = NAMES.into_iter().try_fold(emptied, join_name)?;
        let [first, second] = SOLDIERS.map(|mark| [mark]);
        let name = "a square";
        tiling::cut(&joined, &[Tile { name, rows: &[&first] }, Tile { name, rows: &[&second] }])
    })
}

/// Gives the whole of a piece that bears a name the mark of its surname.
fn join_name(sketch: Sketch, (surname, given): (&str, &str)) -> Result<Sketch, Fault> {
    let written = |ways: &str| sketch.all().find(|&mark| ways.contains(mark));
    let (Some(surname), Some(given)) = (written(surname), written(given)) else {
        return Ok(sketch);
    };
    let cells = sketch.find(|mark| mark == surname || mark == given);
    let (top, left) = cells[0];
    let (right, below) = ((top, left + 1), (top + 1, left));
    let is_one_piece = match surname {
        '曹' => cells[1..] == [right, below, (top + 1, left + 1)],
        _ => cells[1..] == [right] || cells[1..] == [below],
    };
    if !is_one_piece {
        let cause = format!(
            "{surname}{given} is a name, but its characters do not form its piece; \
             move them together, or mark separate pieces with other characters"
        );
        return Err(sketch.fault(cells[cells.len() - 1], cause));
    }
    Ok(sketch.map(|mark| if mark == given { surname } else { mark }))
}

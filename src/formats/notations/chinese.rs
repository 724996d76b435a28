//! Huarong Dao boards in Chinese characters.

use super::candidate::{Candidate, Claim};
use crate::formats::error::Fault;
use crate::formats::grid::gaps::with_dots;
use crate::formats::grid::sketch::{Drawings, Sketch};
use crate::formats::grid::tiling::{self, Stencil};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::text::marks::{
    BLANK, NAMES, NUMERALS, OTHER_EMPTIES, SOLDIERS, is_huarong, is_other_letter,
};

pub fn claim(candidate: &Candidate) -> Option<Claim> {
    let board = &candidate.drawings()?.board;
    if !candidate.is_named() {
        // The Japanese game shares some characters, and spreads other names over its pieces.
        if !board.all().any(is_huarong) || has_japanese_names(board) {
            return None;
        }
        let may_be_native = candidate.looks_native() && candidate.as_letters().is_ok();
        if !may_be_native && let Err(fault) = check_no_unknown_name(board, candidate.fields.options)
        {
            return Some(Claim::Firm(Err(fault)));
        }
    }
    Some(Claim::Firm(candidate.read_with(&translate)))
}

pub fn has_japanese_names(board: &Sketch) -> bool {
    let is_spread = |name: &str| {
        name.chars().all(|mark| board.has(mark)) && name.ends_with(|mark| board.count(mark) == 1)
    };
    board.has('娘') && "父親 母親 祖父 祖母 番頭 丁稚 手代 兄弟 小僧 女中".split(' ').any(is_spread)
}

/// On a board that spreads names over its pieces, refuses two unknown characters side by side,
/// since they may be another name.
fn check_no_unknown_name(board: &Sketch, options: ReadOptions) -> Result<(), Fault> {
    let is_written = |ways: &str| board.all().any(|mark| ways.contains(mark));
    if !NAMES.iter().any(|(surname, given)| is_written(surname) && is_written(given)) {
        return Ok(());
    }
    let is_lone = |mark| board.count(mark) == 1;
    let cells =
        board.find(|mark| is_other_letter(mark) && !NUMERALS.contains(mark) && is_lone(mark));
    for &(row, column) in &cells {
        let beside = [(row, column + 1), (row + 1, column)];
        if let Some(&next) = cells.iter().find(|cell| beside.contains(cell)) {
            let (first, second) = (board.marks[row][column], board.marks[next.0][next.1]);
            let cause = format!(
                "{first}{second} reads both as one piece (write {first}{first}) and as two ({}); \
                 choose one",
                options.ask_for(Format::Chinese)
            );
            return Err(board.fault((row, column), cause));
        }
    }
    Ok(())
}

fn translate(drawings: Drawings) -> Result<Drawings, Fault> {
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
    let drawings = if is_full && !board.has('口') { with_dots(drawings)? } else { drawings };
    drawings.check_goal_names_none_of(&SOLDIERS)?;
    drawings.try_map(|sketch| {
        let emptied = sketch.map(|mark| if is_empty(mark) { '.' } else { mark });
        let joined = NAMES.into_iter().try_fold(emptied, join_name)?;
        let [first, second] = SOLDIERS.map(|mark| [mark]);
        let name = "a square";
        tiling::cut(
            &joined,
            &[Stencil { name, rows: &[&first] }, Stencil { name, rows: &[&second] }],
        )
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

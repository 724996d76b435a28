//! The ways in which people type or paste an ordinary board.

use super::{CLASSIC, check, check_noted, check_with, grid, spaced};
use crate::NoteKind::{EmptyAssumed, LineIgnored, NoEmptyCell};
use crate::formats::Format;

const NUMBERED: &str = "1223/1223/4556/4786/9..A";

/// The lines of `text`, each between `left` and `right`.
fn between(left: &str, text: &str, right: &str) -> String {
    text.lines().map(|row| format!("{left}{row}{right}\n")).collect()
}

#[test]
fn unusual_empty_cells() {
    for gap in ["-", "x", "o", "*", "□", "•", "。", "⬜"] {
        let rows = CLASSIC.replace('.', gap);
        for text in [grid(&rows), spaced(&rows, " "), spaced(&rows, ","), rows] {
            check_noted(&text, CLASSIC, &[EmptyAssumed]);
        }
    }
    check_noted(
        &spaced("0112/0112/3..4", " ").replace('.', "-1"),
        "0112/0112/3..4",
        &[EmptyAssumed],
    );
    check(grid("ABBC/ABBC/DxoE"), &["!3:3: either x or o could mark the empty cells"]);
    check_noted(&grid("ABBC/ABBC/Dx.E"), "ABBC/ABBC/Dx.E", &[]);
    check_noted(&grid("ABBC/ABBC/DEFG"), "ABBC/ABBC/DEFG", &[NoEmptyCell]);
}

#[test]
fn native_text_is_read_as_written() {
    for rows in ["ABBC/ABBC/I--J", "ABBC/ABBC/I..J/----", "|BB./|BB.", "BB.,/BB.,"] {
        check(format!("version: 1\n{}", grid(rows)), &[rows]);
        check_with(Some(Format::Native), grid(rows), &[rows]);
    }
    check_with(Some(Format::Native), "AB.\n\nA.B\n\n.AB", &["AB.", "A.B", ".AB"]);
    // Under a goal of the same height, a line of dashes is a row of gates.
    check(grid("A./--/goal:/../A."), &["A./-- goal ../A."]);
    check(grid("AB../----/goal:/..../A..."), &["AB../---- goal ..../A..."]);
}

#[test]
fn rules_frames_and_headers_are_dropped() {
    let (rows, commas) = (grid(CLASSIC), spaced(CLASSIC, ","));
    let table = between("| ", &spaced(CLASSIC, " | "), " |");
    let (first, others) = table.split_once('\n').unwrap();
    let indexed: String =
        commas.lines().zip(0..).map(|(row, at)| format!("{at},{row}\n")).collect();
    for text in [
        format!("{rows}----"),
        format!("====\n{rows}===="),
        format!("{}- - - -", spaced(CLASSIC, " ")),
        between("|", &rows, "|"),
        format!("+----+\n{}+-  -+", between("|", &rows, "|")),
        format!("┌────┐\n{}└────┘", between("│", &rows, "│")),
        table.clone(),
        format!("{first}\n|---|---|---|---|\n{others}"),
        format!("| | | | |\n|-|-|-|-|\n{table}"),
        format!("| a | b | c | d |\n|:-:|:-:|:-:|:-:|\n{table}"),
        format!("0,1,2,3\n{commas}"),
        format!(",0,1,2,3\n{indexed}"),
    ] {
        check_noted(&text, CLASSIC, &[LineIgnored]);
    }
    // A header with nothing below it is the only row.
    check("|a|b|\n|--|--|", &["ab"]);
    // Where dashes are the empty cells, a row of them is part of the board.
    check(grid("ABBC/-BB-/----"), &["ABBC/.BB./...."]);
    check(format!("{rows}\n=====\n\n{rows}"), &[CLASSIC, CLASSIC]);
}

#[test]
fn what_is_pasted_from_a_program() {
    let rows = grid(CLASSIC);
    for text in [
        between("", &rows, ","),
        between("", &rows, "/"),
        between("\u{200b}", &rows, ""),
        between("    \"", &rows, "\","),
        format!("```\n{rows}```"),
        rows.replace('\n', "\n\n"),
        format!("board = [{}]", between("['", &spaced(CLASSIC, "', '"), "'],")),
    ] {
        check_noted(&text, CLASSIC, &[]);
    }
    let numbers = |separator| spaced(NUMBERED, separator).replace('.', "0").replace('A', "10");
    check(format!("[{}]", between("[", &numbers(" "), "]").trim_end()), &[NUMBERED]);
    check(format!("array([{}])", between("[", &numbers(", "), "],")), &[NUMBERED]);
}

#[test]
fn other_names_for_a_goal_or_rules_are_honoured() {
    let (board, moved) = ("AA./AA./...", "AA./AA./... goal .../.AA/.AA");
    check(format!(r#"{{"layout": "{board}", "goals": ".../.AA/.AA"}}"#), &[moved]);
    check(format!(r#"{{"board": "{board}", "escapePoint": [1, 1]}}"#), &[moved]);
    check(format!("board,goal state\n{board},.../.AA/.AA"), &[moved]);
    check(format!(r#"{{"board": "{board}", "rule": "axis"}}"#), &[&format!("{board} axis")]);
    check(
        format!(r#"{{"board": "{board}", "gaol": ".../.AA/.AA"}}"#),
        &["!1:34: did you mean `goal`"],
    );
}

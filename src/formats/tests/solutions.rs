//! The ways to write a solution.

use crate::Move;
use crate::formats::{ReadOptions, solution};

const CARS: &str = "AA.B/...B/D7..";
const TILES: &str = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15";

/// The moves with their marks and letters, or the error without its file.
fn read(puzzle: &str, text: &str) -> String {
    match solution("s", text.as_bytes(), ReadOptions::new(), &puzzle.parse().unwrap()) {
        Ok(moves) => moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "),
        Err(error) => error.to_string().replacen("s:", "!", 1),
    }
}

#[test]
fn every_spelling_gives_the_same_moves() {
    let json = r#"[{"piece": "D", "path": "DL"}, {"piece": "7", "path": "U"}]"#;
    let answer = format!(r#"{{"optimal": 2, "solution": {json}}}"#);
    for text in [
        "D DL 7 U",
        "DDL,7u",
        "D:DL; 7:U",
        "D ↓← 7↑",
        "D ↓ ←\n7 ↑",
        "D down left, 7 Up",
        "D-down-left 7-up",
        "\u{feff}Title\r\n 1. D DL\r\n D . 7\r\n 2. 7 U",
        json,
        &answer,
    ] {
        assert_eq!(read(CARS, text), "D DL 7 U", "{text}");
    }
    // A line may break between a piece and its path.
    assert_eq!(read(CARS, "D U D L 7\nU"), "D U D L 7 U");
}

#[test]
fn distances_run_along_a_car() {
    for text in [
        "A+2 B-1",
        "[A+2 B-1]",
        "['A+2', 'B-1']",
        "AR2 BU1",
        "A right 2, B up",
        "A R 2\nB U 1",
        "car,move\nA,2\nB,-1",
        "Car;Move\n\nA;+2\nB;-1\n",
    ] {
        assert_eq!(read(CARS, text), "A RR B U", "{text}");
    }
    assert!(read(CARS, "D+1").starts_with("!1:2: `+1` gives no direction"));
}

#[test]
fn pieces_go_by_their_authors_labels() {
    for text in ["15 L 12 D 1 R", "15L 12D 1R", "F L C D 1 R", "1. 15 ←\n2. 12 ↓\n3. 1 →"] {
        assert_eq!(read(TILES, text), "F L C D 1 R", "{text}");
    }
    assert_eq!(read(TILES, "16 L"), "!1:1: the board has no piece `16`");
    let table = "car,orientation,col,row,length\nX,H,1,2,2\nA,V,4,1,2\nAD,H,1,4,2";
    assert_eq!(read(table, "car,move\nAD,1\nA,1"), "B R A D");
    let soldiers = "曹曹卒/曹曹卒/关关.";
    assert_eq!(read(soldiers, "关右 B下"), "关 R B D");
    assert!(read(soldiers, "卒 D").starts_with("!1:1: several pieces are written as 卒"));
}

#[test]
fn a_bad_move_is_placed() {
    for (text, place) in [
        ("A U\nB sideways", "!2:3:"),
        ("A U B", "!1:5:"),
        ("AR99999", "!1:2:"),
        ("[\n{\"piece\": \"A\", \"path\": \"\"}]", "!2:25:"),
    ] {
        let error = read(CARS, text);
        assert!(error.starts_with(place), "{error}");
    }
}

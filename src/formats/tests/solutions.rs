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
        "\u{feff}Title\r\n 1. D DL\r\n A A . B\r\n . . . B\r\n D 7 . .\r\n 2. 7 U",
        "Solution:\n```\n- **D** down left\n- **7** up\n```",
        "Step 1: move piece D down, then left.\nStep 2: move piece 7 up.",
        "| Move | Piece | Path |\n|---|---|---|\n| 1 | D | DL |\n| 2 | 7 | U |",
        "2\nD D1 L1 # two cells\n7 up 1",
        "Moves: D DL, 7 U\nTime: 0.5 s",
        json,
        &answer,
        &format!("```json\n{json}\n```\n"),
        &format!("```\r\n{answer}\r\n```"),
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
        "A R 2 B U 1",
        "1.AR2 2.BU1",
        "move A 2 right\nmove B 1 up",
        "Car A: +2\nCar B: -1",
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
fn tiles_need_only_their_directions_or_their_numbers() {
    let tiles = "2 0 3/1 4 5/7 8 6";
    for text in [
        "LDRRD",
        "5\nLDRRD",
        "L D R R D",
        "RUL2U",
        "0 L\n0 D\n0 R\n0 R\n0 D",
        "['left', 'down', 'right', 'right', 'down']",
        "2 1 4 5 6",
        "5\n2\n1\n4\n5\n6",
        "2 right 1, 1 up 1, 4 left 1, 5 left 1, 6 up 1",
    ] {
        assert_eq!(read(tiles, text), "2 R 1 U 4 L 5 L 6 U", "{text}");
    }
    assert_eq!(read(tiles, "LDL"), "2 R 1 U . L");
}

#[test]
fn a_list_of_boards_gives_the_moves_between_them() {
    let boards = "AA.B\n...B\nD7..\n\nStep 1\n.AAB\n...B\nD7..\n\nStep 2\n.AAB\n..7B\nD...\n";
    assert_eq!(read(CARS, boards), "A R 7 UR");
    assert!(
        read(CARS, &boards.replace("..7B\nD...", "7.DB\n...."))
            .starts_with("!11:1: no single legal move")
    );
    assert_eq!(read("1 2 3/4 5 6/0 7 8", "1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 7 8 0"), "7 L 8 L");
    let sized = "3\n1 2 3\n4 5 6\n7 0 8\n\n3\n1 2 3\n4 5 6\n7 8 0";
    let counted = format!("Minimum number of moves = 2\n{sized}");
    let (ruled, stacked) =
        ("1 2 3\n4 5 6\n7 0 8\n-----\n1 2 3\n4 5 6\n7 8 0", sized.replace("\n\n3", ""));
    for text in [sized, &counted, ruled, &stacked, "7 left 1 8 left 1"] {
        assert_eq!(read("1 2 3/4 5 6/0 7 8", text), "7 L 8 L");
    }
    assert!(read("1 2 3/4 5 6/0 7 8", "2 1 3 4 5 6 7 0 8").starts_with("!1:1: no single"));
}

#[test]
fn the_red_car_may_drive_out() {
    let rush = "rules: axis\nXX..\n..AA\ngoal:\n..XX\n....";
    for (text, moves) in
        [("XR4", "X RR"), ("X R, X R, X R", "X R X R"), ("XR5", "X RRRRR"), ("AR1", "A R")]
    {
        assert_eq!(read(rush, text), moves);
    }
}

#[test]
fn a_bad_move_is_placed() {
    for (text, place) in [
        ("A U\nB sideways", "!2:3:"),
        ("A U B", "!1:5:"),
        ("car,move\nA,\nD,1", "!2:1: piece A has no path"),
        ("1. A R\n D . 7\n2. 7 U", "!2:4:"),
        ("No solution was found", "!1:1: there is no move"),
        ("Move 1: A R\nMove 2: B dwon", "!2:11:"),
        ("A R\n- Move B forward 3", "!2:10:"),
        ("AR99999", "!1:2:"),
        ("[\n{\"piece\": \"A\", \"path\": \"\"}]", "!2:25:"),
    ] {
        let error = read(CARS, text);
        assert!(error.starts_with(place), "{error}");
    }
    assert_eq!(read(CARS, "Step 1: AR1\nStep 2: ZU2\nZDL"), "A R Z UU Z DL");
    assert_eq!(read(CARS, "1. A R\nA UUU\n2. A D"), "A R A UUU A D");
}

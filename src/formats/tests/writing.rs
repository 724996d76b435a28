//! What is written reads back.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{CLASSIC, check, grid};
use crate::batch::Batch;
use crate::formats::{Place, ReadOptions, Record, records, to_json, to_pieces, to_text};
use crate::puzzle::{Aim, Draft, Rules, Setup};
use crate::report::{RowFormat, RowWriter};
use crate::{NoteKind, Options, Puzzle};

const ALPHABETS: [&str; 8] =
    ["AB.", "12.", "01234", "170.", "<>^v12.", "卒曹操一空", ";:,/\"[{=`A.#-\u{feff}", "goalnme:."];
const NAMES: [&str; 8] = ["a", " a ", "a\nb", "\"a\"", "goal:", "; a", "横刀\u{1b}", "a,board"];

fn random_puzzle(rng: &mut ChaCha8Rng) -> Option<Puzzle> {
    let marks: Vec<_> = ALPHABETS.choose(rng)?.chars().collect();
    let (width, height) = (*[1, 2, 3, 4, 5, 7, 20, 36].choose(rng)?, rng.random_range(1..4));
    let mut row = |_| (0..width).map(|_| marks[rng.random_range(..marks.len())]).collect();
    let board: Vec<Vec<char>> = (0..height).map(&mut row).collect();
    let aim = *[None, Some(Aim::Goal), Some(Aim::Target)].choose(rng)?;
    let draft = Draft {
        name: NAMES.choose(rng).filter(|_| rng.random()).map(|&name| name.into()),
        par: rng.random_bool(0.2).then(|| rng.random()),
        rules: Rules { axis: rng.random_bool(0.2), split: rng.random() },
        goal: aim.map(|aim| (aim, board.clone())),
        board,
    };
    draft.check().ok()
}

#[test]
fn any_puzzle_reads_back_alone_and_in_a_collection() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let puzzles: Vec<_> = (0..6000).filter_map(|_| random_puzzle(&mut rng)).collect();
    assert!(puzzles.len() > 3000);
    for write in [to_text, to_json] {
        let texts: Vec<_> = puzzles.iter().map(write).collect();
        let file = texts.join("\n");
        let mut all = records("f", file.as_bytes(), ReadOptions::default());
        for (puzzle, text) in puzzles.iter().zip(&texts) {
            for read in [text.parse(), all.next().unwrap().parse()] {
                assert_eq!(read.map_err(|error| error.to_string()).as_ref(), Ok(puzzle), "{text}");
            }
        }
        assert!(all.next().is_none());
    }
}

#[test]
fn rows_that_look_like_other_lines_read_back() {
    for rows in [r#""sep=;", "My...""#, r#""goal:", "A....""#, r#""```", "A..""#, r#"",,", "A.""#] {
        let puzzle: Puzzle = format!(r#"{{"version": 1, "board": [{rows}]}}"#).parse().unwrap();
        assert_eq!(to_text(&puzzle).parse::<Puzzle>().unwrap(), puzzle);
    }
}

#[test]
fn an_ordinary_puzzle_is_written_plainly() {
    let text = format!("name: Classic\npar: 81\n{}", grid(CLASSIC));
    let puzzle = text.parse().unwrap();
    assert_eq!(to_text(&puzzle), text);
    assert_eq!(
        to_json(&puzzle),
        r#"{"version":1,"name":"Classic","board":["ABBC","ABBC","DEEF","DGHF","I..J"],"par":81}"#
    );
    assert_eq!(to_text(&CLASSIC.parse().unwrap()), format!("version: 1\n{}", grid(CLASSIC)));
}

#[test]
fn a_list_of_pieces_reads_back_as_the_same_puzzle() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let odd = (0..1500).filter_map(|_| random_puzzle(&mut rng));
    let goals = crate::tests::random::puzzles(3).take(300).map(|(_, puzzle)| puzzle);
    let given = [CLASSIC, ".AA./.AA./####", "1,2,3/4,12,0"].map(|text| text.parse().unwrap());
    for puzzle in odd.chain(goals).chain(given) {
        let text = to_pieces(&puzzle);
        let read: Puzzle = text.parse().unwrap_or_else(|error| panic!("{error} in {text}"));
        assert_eq!((&read.family, read.board()), (&puzzle.family, puzzle.board()), "{text}");
        assert_eq!(to_pieces(&read), text);
    }
}

#[test]
fn a_gate_under_a_piece_is_never_lost() {
    let mut position = crate::Position::new("A-.\nB..\ngoal:\n..A\n...".parse().unwrap());
    position.play(crate::Move::new('A', [crate::Direction::Right])).unwrap();
    let puzzle = position.to_puzzle();
    for text in [to_text(&puzzle), to_json(&puzzle), to_pieces(&puzzle)] {
        assert_eq!(text.parse::<Puzzle>().unwrap(), puzzle);
    }
    assert_eq!(Setup::of(&puzzle).puzzle(".A.\nB..").as_ref(), Some(&puzzle));
    let pack = [&puzzle, &CLASSIC.parse().unwrap(), &puzzle].map(to_text).join("\n");
    check(pack, &[".A./B.. goal ..A/...", CLASSIC, ".A./B.. goal ..A/..."]);
    check(
        to_pieces(&puzzle).replace("[[0,1]]", "[[1,0]]").replacen(
            "\"cells\":[[1,0]]",
            "\"cells\":[[0,1]]",
            1,
        ),
        &["!1:1: only a piece that the goal names"],
    );
}

#[test]
fn the_results_of_a_batch_read_back_without_a_note() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let odd =
        (0..400).filter_map(|_| random_puzzle(&mut rng)).filter(|it| it.family.size.area() < 9);
    let on_gate = r#"{"width": 3, "height": 1, "gates": [[0, 1]], "pieces": [{"cells": [[0, 1]], "goal": [[0, 2]]}]}"#;
    let given =
        [on_gate, ".AA./.AA./####", "version: 1\n兵兵..\n....\n张张..", "version: 1\n'\\-|=."];
    let puzzles: Vec<_> = odd.chain(given.map(|text| text.parse().unwrap())).collect();
    let batch = Batch::new().explore(true).statistics(true);
    for format in [RowFormat::Csv, RowFormat::Json, RowFormat::Jsonl] {
        let (mut file, all) = (Vec::new(), puzzles.clone().into_iter());
        let mut rows = RowWriter::new(&mut file, format, batch);
        batch
            .run(all.map(|it| Record::parsed(Place::new("f"), it)), &Options::new(), &mut rows)
            .unwrap();
        rows.finish().unwrap();
        let read: Vec<_> =
            records("f", &file[..], ReadOptions::new()).map(|it| it.parse().unwrap()).collect();
        assert_eq!(read.len(), puzzles.len());
        for (read, puzzle) in read.iter().zip(&puzzles) {
            assert!(read.plays_as(puzzle) && read.board() == puzzle.board(), "{}", to_json(puzzle));
            assert!(read.notes().iter().all(|note| note.kind == NoteKind::NoEmptyCell));
        }
    }
}

#[test]
fn a_list_of_pieces_needs_only_their_cells_and_has_its_faults_placed() {
    let level = |pieces: &str| format!(r#"{{"width": 3, "height": 1, "pieces": [{pieces}]}}"#);
    let two = r#"{"cells": [[0, 0]], "goal": [[0, 1]]}, {"mark": "A", "cells": [[0, 1]]}"#;
    check(level(two), &["BA. goal .B."]);
    let numbered: Puzzle = level(r#"{"cells": [[0, 0]], "label": 12}"#).parse().unwrap();
    assert_eq!(numbered.label('A'), "12");
    for (pieces, fault) in [
        ("", "!1:37: `pieces` should list"),
        ("[[0, 0]]", "!1:38: a piece needs `cells`"),
        (r#"{"cells": [[1, 0]]}"#, "!1:49: this cell lies off the board"),
        (r#"{"cells": [[0, -1]]}"#, "!1:49: this should be two whole numbers"),
        (r#"{"cells": [[0, 0], [0, 0]]}"#, "!1:57: this cell overlaps"),
        (r#"{"cells": [[0, 0]], "mark": "."}"#, "!1:66: a `mark` is one character"),
        (r#"{"cells": [[0, 0]], "isTarget": true}"#, "!1:70: a piece's goal is"),
        (r#"{"cells": [[0, 0]], "movable": false}"#, "!1:69: only `walls` and the rule"),
    ] {
        check(level(pieces), &[fault]);
    }
    let with = |key: &str| format!("{{{key}, {}", &level(two)[1..]);
    check(with(r#""exit": [0, 2]"#), &["!1:10: only `walls`, `gates`"]);
    check(with(r#""goal_by_shape": 1"#), &["!1:19: this should be true or false"]);
    check(level(two).replace("3,", "\"3\","), &["BA. goal .B."]);
    check(r#"{"width": 99999, "height": 99999, "pieces": []}"#, &["!1:1: `width` and `height`"]);
}

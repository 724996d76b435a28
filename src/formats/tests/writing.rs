//! What is written reads back.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{CLASSIC, grid};
use crate::Puzzle;
use crate::formats::{ReadOptions, records, to_json, to_text};
use crate::puzzle::{Aim, Draft, Rules};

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

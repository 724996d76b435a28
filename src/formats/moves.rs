//! A solution as people and the solver write it.

use std::io::Read;

use serde::Deserialize;

use super::error::{Fault, InputError, Passage, Place, brief};
use super::input::decode::Decoded;
use super::options::ReadOptions;
use crate::puzzle::{Direction, Move};

/// The longest text, which is far beyond any real solution.
const MAX_BYTES: usize = 1 << 24;

#[derive(Deserialize)]
struct SolveOutput {
    solution: Vec<Move>,
}

/// Reads the JSON of `solve` or its `solution` alone, a numbered list, or pairs such as `B DL`.
pub fn moves(file: &str, input: impl Read, options: ReadOptions) -> Result<Vec<Move>, InputError> {
    let file = file.into();
    let whole = |cause: String| {
        InputError::new(
            Place { file: std::sync::Arc::clone(&file), line: None, column: None },
            cause,
        )
    };
    let (mut decoded, mut text) = (Decoded::new(input, options.encoding), String::new());
    while decoded.read_into(&mut text).map_err(|error| whole(error.to_string()))? {
        if text.len() > MAX_BYTES {
            return Err(whole(format!("a solution may have at most {MAX_BYTES} bytes")));
        }
    }
    let passage = Passage { line: 1, column: 1, text };
    let text = passage.text.as_str();
    let squeezed: String = text.split_whitespace().take(3).collect();
    let is_json = ["{\"", "[{", "[]"].iter().any(|start| squeezed.starts_with(start));
    let read = if is_json { from_json(text) } else { from_text(text) };
    read.map_err(|fault| passage.error(&file, fault))
}

fn from_json(text: &str) -> Result<Vec<Move>, Fault> {
    let read = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::from_str(text).map(|answer: SolveOutput| answer.solution),
    };
    read.map_err(|error| {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or(text);
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line").map_or(&*cause, |(cause, _)| cause);
        Fault::at(&line[line.floor_char_boundary(error.column().saturating_sub(1))..], cause)
    })
}

/// `12.` or `12)`.
fn is_number(word: &str) -> bool {
    word.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok())
}

fn from_text(text: &str) -> Result<Vec<Move>, Fault> {
    // Around a numbered list there may be a title and boards. After `solve`'s, it may be empty.
    let is_item = |line: &&str| line.split_whitespace().next().is_some_and(is_number);
    let is_list =
        text.lines().any(|line| is_item(&line) || line.trim_start().starts_with("optimum"));
    let words =
        text.lines().filter(|line| !is_list || is_item(line)).flat_map(str::split_whitespace);
    // A comma parts moves, unless it stands alone as a piece's mark.
    let words =
        words.flat_map(|word| word.split(move |c| word.len() > 1 && matches!(c, ',' | ';' | ':')));
    let mut words = words.filter(|word| !word.is_empty() && !is_number(word));
    let mut moves = Vec::new();
    while let Some(word) = words.next() {
        let mut letters = word.chars();
        let piece = letters.next().expect("words are not empty");
        let path = Some(letters.as_str()).filter(|rest| !rest.is_empty()).or_else(|| words.next());
        let path = path.ok_or_else(|| {
            Fault::at(word, format!("piece {piece} has no path; write a move as `B DL`"))
        })?;
        let refusal = || {
            Fault::at(
                path,
                format!(
                    "{} is no path; write a piece and then U, D, L or R for each cell, as in `B DL`",
                    brief(path)
                ),
            )
        };
        moves.push(Move {
            piece,
            path: path
                .chars()
                .map(Direction::from_letter)
                .collect::<Option<_>>()
                .ok_or_else(refusal)?,
        });
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let moves = moves("s", text.as_bytes(), ReadOptions::default())
            .map_err(|error| error.place().to_string())?;
        Ok(moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn every_spelling_gives_the_same_moves() {
        let json = r#"[{"piece": "D", "path": "DL"}, {"piece": "7", "path": "U"}]"#;
        let answer = format!(r#"{{"optimal": 2, "solution": {json}}}"#);
        for text in [
            "D DL 7 U",
            "DDL,7u",
            "D:DL; 7:U",
            "\u{feff}Title\r\n 1. D DL\r\n D . 7\r\n 2. 7 U",
            json,
            &answer,
        ] {
            assert_eq!(read(text).as_deref(), Ok("D DL 7 U"), "{text}");
        }
    }

    #[test]
    fn a_bad_move_is_placed() {
        assert_eq!(read("A U\nB down"), Err("s:2:3".into()));
        assert_eq!(read("A U B"), Err("s:1:5".into()));
        assert_eq!(read("[\n{\"piece\": \"A\", \"path\": \"\"}]"), Err("s:2:26".into()));
    }
}

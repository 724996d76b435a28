//! Reads, writes and plays puzzles.

use klotski::formats::{self, Format, Place};
use klotski::{InputError, Move, Position, Puzzle};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::{Failure, Fallible, written};
use crate::options::Settings;

const TEXT: &str = "<text>";

/// Reads a bundled name, a board on one line, or the whole text of one puzzle.
pub fn open(text: &str, settings: &str) -> Fallible<(Puzzle, Settings)> {
    let text = text.trim_start_matches('\u{feff}');
    let (line, settings) = (text.trim(), Settings::new(settings)?);
    let options = settings.reading()?;
    let puzzle = if line.contains('\n') || line.starts_with(['{', '[']) || line.is_empty() {
        formats::only(formats::records(TEXT, text.as_bytes(), options))?
    } else if let Some(puzzle) = Puzzle::bundled(line) {
        puzzle
    } else if formats::looks_inline(line) || options.chosen_format().is_some() {
        formats::inline(line, options)?
    } else {
        let advice = Puzzle::nearest_bundled(line).map(|name| format!("; did you mean {name:?}?"));
        let cause = "this is neither a board, a layout code nor a bundled name".to_owned();
        Err(InputError::new(Place::new(TEXT), cause + &advice.unwrap_or_default()))?
    };
    Ok((puzzle, settings))
}

/// The piece list, with the rows, the notes and a text that reads back as all of it.
fn described(puzzle: &Puzzle) -> Value {
    let list = formats::to_pieces(puzzle);
    let mut described: Value = serde_json::from_str(&list).expect("it is JSON");
    described["board"] = puzzle.board().into();
    described["goal"] = puzzle.goal().into();
    described["notes"] = json!(puzzle.notes());
    described["text"] =
        if puzzle.legend().is_empty() { formats::to_text(puzzle) } else { list }.into();
    described
}

#[wasm_bindgen]
pub fn puzzle(text: &str, settings: &str) -> Fallible<String> {
    Ok(described(&open(text, settings)?.0).to_string())
}

/// Gives a line for each puzzle.
#[wasm_bindgen]
pub fn read(file: &str, bytes: &[u8], settings: &str) -> Fallible<String> {
    let (records, mut fault) =
        (formats::records(file, bytes, Settings::new(settings)?.reading()?), None);
    let mut puzzles =
        records.map_while(|record| record.parse().map_err(|it| fault = Some(it)).ok());
    let lines =
        written(|out| puzzles.try_for_each(|puzzle| writeln!(out, "{}", described(&puzzle))));
    drop(puzzles);
    fault.map_or(lines, |fault| Err(fault.into()))
}

#[wasm_bindgen]
pub fn formats() -> Vec<String> {
    Format::all().map(|format| format.name().into()).collect()
}

#[wasm_bindgen]
pub fn bundled() -> String {
    Value::from_iter(Puzzle::all_bundled().map(|puzzle| described(&puzzle))).to_string()
}

#[wasm_bindgen]
pub fn write(text: &str, format: &str) -> Fallible<String> {
    let puzzle = open(text, "{}")?.0;
    match format {
        "text" => Ok(formats::to_text(&puzzle)),
        "json" => Ok(formats::to_json(&puzzle) + "\n"),
        "pieces" => Ok(formats::to_pieces(&puzzle) + "\n"),
        _ => Err(Failure::new(format_args!(
            "the format is {format:?}, but must be text, json or pieces"
        ))),
    }
}

#[wasm_bindgen(js_name = legalMoves)]
pub fn legal_moves(text: &str, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    Ok(json!(Position::new(puzzle).legal_moves(settings.metric)).to_string())
}

/// The puzzle that starts after some `moves`, and whether it meets the goal.
#[wasm_bindgen]
pub fn play(text: &str, moves: &str) -> Fallible<String> {
    let mut position = Position::new(open(text, "{}")?.0);
    for turn in listed_moves(moves)? {
        let refusal = |error| Failure::new(format_args!("{turn} cannot be played: {error}"));
        position.play(turn.clone()).map_err(refusal)?;
    }
    Ok(json!([described(&position.to_puzzle()), position.is_solved()]).to_string())
}

pub fn listed_moves(json: &str) -> Fallible<Vec<Move>> {
    let moves = serde_json::from_str(json).and_then(serde_json::from_value);
    moves.map_err(|error| Failure::new(format_args!("moves: {error}")))
}

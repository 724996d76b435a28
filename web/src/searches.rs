//! The searches, each with the JSON of its command.

use klotski::{Error, Exploration, Options, Puzzle, formats, report};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::{Fallible, written};
use crate::puzzles::{listed_moves, open};

#[wasm_bindgen]
pub fn solve(text: &str, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    let solution = klotski::solve(&puzzle, &settings.searching()?)?;
    written(|out| report::json(out, &solution, solution.usage()))
}

#[wasm_bindgen]
pub fn hint(text: &str, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    let hint = klotski::hint(&puzzle, &settings.searching()?)?;
    written(|out| report::json(out, &hint, hint.solution().usage()))
}

/// The `moves` are a list in JSON, or else are written in any notation.
#[wasm_bindgen]
pub fn verify(text: &str, moves: &str, are_listed: bool, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    let (options, search) = (settings.searching()?, settings.search.unwrap_or(true));
    let verdict = if are_listed {
        let check = if search { klotski::verify } else { klotski::replay };
        check(&puzzle, &listed_moves(moves)?, &options)?
    } else {
        let moves = formats::transcript("<moves>", moves.as_bytes(), Default::default(), &puzzle)?;
        moves.verify(&puzzle, search, &options)?
    };
    written(|out| report::json(out, &verdict, verdict.usage))
}

#[wasm_bindgen]
pub fn explore(text: &str, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    let search = if settings.stats { with_statistics } else { klotski::explore };
    let found = search(&puzzle, &settings.searching()?)?;
    written(|out| report::json(out, &found, found.solution().usage()))
}

fn with_statistics(puzzle: &Puzzle, options: &Options) -> Result<Exploration, Error> {
    let measured = klotski::measure(puzzle, options)?;
    if measured.exploration.solution().limit().is_some() {
        return Ok(measured.exploration);
    }
    Ok(measured.exploration.with_statistics(measured.statistics.map_err(Error::Stopped)?))
}

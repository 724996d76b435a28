//! Moves on arrays of boards, which lie end to end.

use klotski::{BOARDS_A_TASK, Error, Options};
use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::job;
use crate::options::Settings;
use crate::puzzle::Puzzle;

pub type Array<'py, T> = PyResult<Bound<'py, PyArray1<T>>>;

fn answer<'py, T: Element + Send + 'static>(
    puzzle: &Puzzle,
    boards: &PyReadonlyArray1<'py, u8>,
    settings: Settings,
    work: impl FnOnce(&klotski::Puzzle, &[u8], &Options) -> Result<Vec<T>, Error> + Send + 'static,
) -> Array<'py, T> {
    // A copy, since another thread of the caller's could change the array meanwhile.
    let (py, puzzle, boards) = (boards.py(), puzzle.0.clone(), boards.as_slice()?.to_vec());
    let is_large = boards.len() > BOARDS_A_TASK * puzzle.to_array().len();
    let work = move |options: &Options| Ok(work(&puzzle, &boards, options)?);
    Ok(PyArray1::from_vec(py, job::run_if_large(py, is_large, settings, work)?))
}

#[pyfunction]
pub fn legal_move_masks<'py>(
    puzzle: &Puzzle,
    boards: PyReadonlyArray1<'py, u8>,
    settings: Settings,
) -> Array<'py, bool> {
    answer(puzzle, &boards, settings, klotski::Puzzle::legal_move_masks)
}

#[pyfunction]
pub fn step<'py>(
    puzzle: &Puzzle,
    boards: PyReadonlyArray1<'py, u8>,
    moves: PyReadonlyArray1<'py, u16>,
    settings: Settings,
) -> Array<'py, u8> {
    let moves = moves.as_slice()?.as_chunks().0.to_vec();
    answer(puzzle, &boards, settings, move |puzzle, boards, options| {
        puzzle.step(boards, &moves, options)
    })
}

#[pyfunction]
pub fn are_solved<'py>(
    puzzle: &Puzzle,
    boards: PyReadonlyArray1<'py, u8>,
    settings: Settings,
) -> Array<'py, bool> {
    answer(puzzle, &boards, settings, klotski::Puzzle::are_solved)
}

//! A puzzle in play.

use klotski::Move;
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible};
use crate::puzzle::Puzzle;
use crate::{options, reading};

/// A move as its piece and the letters of its path.
pub type MovePair = (char, String);

pub fn pairs(moves: &[Move]) -> Vec<MovePair> {
    moves.iter().map(pair).collect()
}

fn pair(turn: &Move) -> MovePair {
    (turn.piece, turn.path.iter().map(|direction| direction.letter()).collect())
}

#[pyclass(module = "klotski_solver._native")]
pub struct Position(klotski::Position);

#[pymethods]
impl Position {
    #[new]
    fn new(puzzle: &Puzzle) -> Self {
        Self(klotski::Position::new((*puzzle.0).clone()))
    }

    fn board(&self) -> Vec<String> {
        self.0.board()
    }

    fn is_solved(&self) -> bool {
        self.0.is_solved()
    }

    fn history(&self) -> Vec<MovePair> {
        pairs(self.0.history())
    }

    fn legal_moves(&self, metric: &str) -> Fallible<Vec<MovePair>> {
        Ok(pairs(&self.0.legal_moves(options::metric(metric)?)))
    }

    /// Plays all the moves, or none of them.
    fn play(&mut self, moves: &str) -> Fallible<()> {
        for (played, turn) in reading::transcript(moves, &self.0.to_puzzle())?.moves().enumerate() {
            if let Err(cause) = self.0.play(turn.clone()) {
                (0..played).for_each(|_| _ = self.0.undo());
                let number = played + 1;
                return Err(Failure::Input(format!("move {number}, {turn}, is illegal: {cause}")));
            }
        }
        Ok(())
    }

    fn undo(&mut self) -> Option<MovePair> {
        self.0.undo().as_ref().map(pair)
    }

    fn to_puzzle(&self) -> Puzzle {
        self.0.to_puzzle().into()
    }
}

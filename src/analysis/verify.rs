//! Checks somebody's solution.

use serde::Serialize;

use super::outcome::{Solution, Status};
use super::query::Query;
use super::solve::solve;
use crate::error::Error;
use crate::puzzle::{Metric, Move, Position, Puzzle};

/// The first move that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Slip {
    /// From 1.
    pub number: usize,
    #[serde(flatten)]
    pub turn: Move,
    pub cause: String,
}

/// A solution's length in each metric. How its author grouped the steps makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Length {
    pub moves: usize,
    pub slides: usize,
    pub steps: usize,
}

impl Length {
    fn of(solution: &[Move]) -> Self {
        let steps = solution.iter().flat_map(|turn| turn.path.iter().map(|&way| (turn.piece, way)));
        let steps: Vec<_> = steps.collect();
        let (moves, slides) = (steps.chunk_by(|a, b| a.0 == b.0), steps.chunk_by(|a, b| a == b));
        Self { moves: moves.count(), slides: slides.count(), steps: steps.len() }
    }

    pub fn get(self, metric: Metric) -> usize {
        match metric {
            Metric::Moves => self.moves,
            Metric::Slides => self.slides,
            Metric::Steps => self.steps,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub legal: bool,
    pub illegal_move: Option<Slip>,
    pub reaches_goal: bool,
    /// Of the moves that could be played.
    pub length: Length,
    pub end: Vec<String>,
    /// How much longer it is than the optimum, if it is a solution.
    pub excess: Option<usize>,
    #[serde(skip)]
    pub best: Option<Solution>,
}

/// Searches only if the moves are a solution.
pub fn verify(puzzle: &Puzzle, solution: &[Move], query: &Query) -> Result<Verdict, Error> {
    let mut position = Position::start(puzzle);
    let illegal_move = (1..).zip(solution).find_map(|(number, turn)| {
        let cause = position.play(turn).err()?.to_string();
        Some(Slip { number, turn: turn.clone(), cause })
    });
    let length = Length::of(
        &solution[..illegal_move.as_ref().map_or(solution.len(), |slip| slip.number - 1)],
    );
    let (legal, end) = (illegal_move.is_none(), position.rows());
    let reaches_goal = legal && position.is_solved();
    let best = reaches_goal.then(|| solve(puzzle, query)).transpose()?;
    let optimal =
        best.as_ref().filter(|best| best.status == Status::Solved).and_then(Solution::optimal);
    let excess = optimal.map(|optimal| length.get(query.metric) - optimal as usize);
    Ok(Verdict { legal, illegal_move, reaches_goal, length, end, excess, best })
}

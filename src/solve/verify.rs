//! Checks somebody's solution.

use serde::Serialize;

use super::guided::Path;
use super::search::{SolveOptions, solve};
use super::solution::Solution;
use crate::common::error::Error;
use crate::engine::Query;
use crate::puzzle::{Metric, Move, Player, Puzzle};
use crate::run::progress::Usage;

/// The first move that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IllegalMove {
    /// Its number, from 1.
    pub number: usize,
    /// The move itself.
    #[serde(flatten)]
    pub turn: Move,
    /// What forbids it.
    pub cause: String,
}

/// A solution's length in each metric. How its author grouped the steps makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Length {
    moves: usize,
    slides: usize,
    steps: usize,
}

impl Length {
    fn of(solution: &[Move]) -> Self {
        let count = |metric| Move::regroup(solution, metric).len();
        Self {
            moves: count(Metric::Moves),
            slides: count(Metric::Slides),
            steps: count(Metric::Steps),
        }
    }

    /// The length in one metric.
    pub fn get(self, metric: Metric) -> usize {
        match metric {
            Metric::Moves => self.moves,
            Metric::Slides => self.slides,
            Metric::Steps => self.steps,
        }
    }
}

/// What came of playing somebody's solution. It serialises to the JSON of the `verify` command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The first move that cannot be played.
    pub illegal_move: Option<IllegalMove>,
    /// Whether every move is legal and the last board meets the goal.
    pub reaches_goal: bool,
    /// The length of the moves that could be played.
    pub length: Length,
    /// The board after those moves.
    pub end: Vec<String>,
    /// How much longer than the optimum it is, if it is a solution.
    pub excess: Option<usize>,
    /// The search for the optimum, which is made only if the moves are a solution.
    pub search: Option<Solution>,
    /// What the check used.
    pub usage: Usage,
    pub(super) puzzle: Puzzle,
    pub(super) metric: Metric,
}

pub fn verify(puzzle: &Puzzle, solution: &[Move], query: &Query) -> Result<Verdict, Error> {
    if !puzzle.family.has_goal() {
        return Err(Error::NoGoal);
    }
    let mut player = Player::start(puzzle);
    let illegal_move = (1..).zip(solution).find_map(|(number, turn)| {
        let cause = player.play(turn).err()?.to_string();
        Some(IllegalMove { number, turn: turn.clone(), cause })
    });
    let length = Length::of(
        &solution[..illegal_move.as_ref().map_or(solution.len(), |illegal| illegal.number - 1)],
    );
    let reaches_goal = illegal_move.is_none() && player.is_solved();
    let brief = || SolveOptions {
        known: Some(Path::of_moves(puzzle, solution, query.metric)),
        ..SolveOptions::default()
    };
    let outcome = reaches_goal.then(|| solve(puzzle, query, brief())).transpose()?;
    let search = outcome.map(|outcome| Solution::new(puzzle, outcome, query));
    let optimal = search.as_ref().and_then(Solution::optimal);
    Ok(Verdict {
        illegal_move,
        reaches_goal,
        length,
        end: player.rows(),
        excess: optimal.map(|optimal| length.get(query.metric) - optimal as usize),
        usage: search.as_ref().map_or_else(|| query.usage(0, 0), Solution::usage),
        search,
        puzzle: puzzle.clone(),
        metric: query.metric,
    })
}

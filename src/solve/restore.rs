//! Reads a solution back from its JSON.

use serde::{Deserialize, Deserializer, de};

use super::bounds::Proof;
use super::record::BestRecord;
use super::solution::{Outcome, Solution, Status};
use crate::common::error::Limit;
use crate::engine::Route;
use crate::puzzle::{Metric, Move, Player, Puzzle};
use crate::run::progress::Usage;

#[derive(Deserialize)]
struct StoredSolution {
    metric: Metric,
    status: Status,
    optimal: Option<u32>,
    solution: Option<Vec<Move>>,
    best: Option<BestRecord>,
    proof: Option<Proof>,
    limit: Option<Limit>,
    no_solution_within: Option<u32>,
    #[serde(default)]
    layers: Vec<u64>,
}

impl Solution {
    /// Reads back what a solution of `puzzle` was serialised to, so that a [report](crate::report)
    /// can draw it with no new search. Its moves are played, but its proof is taken on trust.
    ///
    /// ```
    /// use klotski::{Options, Puzzle, Solution};
    ///
    /// let [pennant, classic] = ["pennant", "classic"].map(|name| Puzzle::bundled(name).unwrap());
    /// let solution = klotski::solve(&pennant, &Options::new())?;
    /// let stored = serde_json::to_value(&solution)?;
    /// assert_eq!(Solution::restore(&pennant, &stored)?.moves(), solution.moves());
    /// assert!(Solution::restore(&classic, &stored).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the data is not a solution's, contradicts itself, or its moves do not solve the puzzle.
    pub fn restore<'de, D: Deserializer<'de>>(puzzle: &Puzzle, from: D) -> Result<Self, D::Error> {
        let stored = StoredSolution::deserialize(from)?;
        let StoredSolution { status, optimal, proof, limit, no_solution_within, layers, .. } =
            stored;
        let best = stored.best.map(|best| best.solution);
        let solves = |moves: &Vec<Move>| {
            let mut player = Player::start(puzzle);
            moves.iter().all(|turn| player.play(turn).is_ok()) && player.is_solved()
        };
        if !stored.solution.iter().chain(&best).all(solves) {
            return Err(de::Error::custom("the stored moves do not solve the puzzle"));
        }
        let length = |moves: &Vec<Move>| Some(moves.len() as u32);
        let agrees = (status == Status::Solved) == optimal.is_some()
            && stored.solution.iter().all(|moves| length(moves) == optimal)
            && best.iter().all(|moves| length(moves) > no_solution_within);
        if !agrees {
            return Err(de::Error::custom("the stored status, lengths and moves disagree"));
        }
        let route = stored.solution.map(|moves| Route { moves, openings: Vec::new() });
        let outcome = Outcome {
            optimal,
            route,
            best,
            proof,
            limit,
            no_solution_within,
            layers,
            ..Outcome::new(status)
        };
        Ok(Self { puzzle: puzzle.clone(), metric: stored.metric, outcome, usage: Usage::default() })
    }
}

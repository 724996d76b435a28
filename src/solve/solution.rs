//! How a search for the goal ended.

use serde::{Deserialize, Serialize};

use super::bounds::Proof;
use crate::common::error::Limit;
use crate::common::text::counted;
use crate::engine::{Query, Route};
use crate::puzzle::{Metric, Move, Puzzle};
use crate::run::progress::Usage;

/// What is known about the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It can be reached, perhaps in no moves.
    Solved,
    /// It is proved to be out of reach.
    Unsolvable,
    /// The puzzle has none.
    NoGoal,
    /// The search stopped early.
    Limit,
    /// A solution was found, and the search was [told](crate::Options::any_solution) not to go on
    /// and prove an optimum.
    Found,
}

/// What a search found out about the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub status: Status,
    pub optimal: Option<u32>,
    pub route: Option<Route>,
    /// The shortest solution known, if none is proved optimal.
    pub best: Option<Vec<Move>>,
    pub proof: Option<Proof>,
    pub limit: Option<Limit>,
    pub no_solution_within: Option<u32>,
    /// The optimum, if an exploration had passed it when it stopped.
    pub goal_at: Option<u32>,
    /// The layouts at each distance from the start, as far as the search counted them.
    pub layers: Vec<u64>,
    /// The layouts expanded, from either end.
    pub effort: u64,
    pub disk_bytes: u64,
}

impl Outcome {
    pub fn new(status: Status) -> Self {
        Self {
            status,
            optimal: None,
            route: None,
            best: None,
            proof: None,
            limit: None,
            no_solution_within: None,
            goal_at: None,
            layers: Vec::new(),
            effort: 0,
            disk_bytes: 0,
        }
    }

    pub fn unsolvable(proof: Proof) -> Self {
        Self { proof: Some(proof), ..Self::new(Status::Unsolvable) }
    }

    pub fn solved(optimal: u32) -> Self {
        Self { optimal: Some(optimal), ..Self::new(Status::Solved) }
    }

    pub fn along(route: Route) -> Self {
        let optimal = route.moves.len() as u32;
        Self { route: Some(route), ..Self::solved(optimal) }
    }

    pub fn stopped(limit: Limit, no_solution_within: Option<u32>) -> Self {
        Self { limit: Some(limit), no_solution_within, ..Self::new(Status::Limit) }
    }
}

/// The shortest way to the goal, or the reason why there is none to give. It serialises to the JSON
/// of the `solve` command.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) puzzle: Puzzle,
    pub(crate) metric: Metric,
    pub(crate) outcome: Outcome,
    pub(super) usage: Usage,
}

/// Two solutions are equal if their searches found the same, however long they took.
impl PartialEq for Solution {
    fn eq(&self, other: &Self) -> bool {
        self.outcome == other.outcome
    }
}

impl Eq for Solution {}

impl Solution {
    pub(crate) fn new(puzzle: &Puzzle, outcome: Outcome, query: &Query) -> Self {
        let usage = query.usage(outcome.effort, outcome.disk_bytes);
        Self { puzzle: puzzle.clone(), metric: query.metric, outcome, usage }
    }

    /// The puzzle that was searched.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The metric in which lengths are counted.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// What is known about the goal.
    pub fn status(&self) -> Status {
        self.outcome.status
    }

    /// The fewest moves to the goal, if the status is [`Status::Solved`].
    pub fn optimal(&self) -> Option<u32> {
        self.outcome.optimal
    }

    /// One optimal solution, the same whatever the threads, the memory and the visited set.
    pub fn moves(&self) -> Option<&[Move]> {
        self.outcome.route.as_ref().map(|route| &route.moves[..])
    }

    /// The shortest solution known, if the status is [`Status::Limit`] or [`Status::Found`]. With
    /// [`any_solution`](crate::Options::any_solution) or [`max_states`](crate::Options::max_states)
    /// it is the same at any number of threads, unless memory runs short. Otherwise it depends on how far the search got.
    pub fn best(&self) -> Option<&[Move]> {
        self.outcome.best.as_deref()
    }

    /// How it is known that there is no solution, if the status is [`Status::Unsolvable`].
    pub fn proof(&self) -> Option<Proof> {
        self.outcome.proof
    }

    /// What stopped the search, if the status is [`Status::Limit`].
    pub fn limit(&self) -> Option<Limit> {
        self.outcome.limit
    }

    /// Where no optimum is proved: a number of moves that is proved to be too few.
    pub fn no_solution_within(&self) -> Option<u32> {
        self.outcome.no_solution_within
    }

    /// The number of layouts at each distance from the start, as far as the search counted them.
    pub fn layers(&self) -> &[u64] {
        &self.outcome.layers
    }

    /// What the search used.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// What is known about the optimum, as a phrase such as `81 moves` or `unsolvable`.
    pub fn summary(&self) -> String {
        let Outcome { status, optimal, goal_at, no_solution_within, .. } = self.outcome;
        let length = |number| counted(number, self.metric.name());
        if let Some(best) = self.best() {
            return between(no_solution_within, best.len() as u32, self.metric);
        }
        match (status, optimal.or(goal_at), no_solution_within) {
            (_, Some(optimal), _) => length(optimal),
            (Status::Unsolvable, ..) => "unsolvable".into(),
            (Status::NoGoal, ..) => "no goal".into(),
            (.., Some(few)) => format!("unknown; no solution within {}", length(few)),
            _ => "unknown".into(),
        }
    }
}

/// The moves that are left, and every optimal next move. It serialises to the JSON of the `hint`
/// command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint(pub(crate) Solution);

impl Hint {
    /// The search behind the hint, whose optimum is the number of moves left.
    pub fn solution(&self) -> &Solution {
        &self.0
    }

    /// Every first move of an optimal solution.
    pub fn next(&self) -> &[Move] {
        self.0.outcome.route.as_ref().map_or(&[], |route| &route.openings)
    }
}

/// An optimum that lies above `ruled_out` and no higher than `best`, as a phrase.
pub fn between(ruled_out: Option<u32>, best: u32, metric: Metric) -> String {
    match ruled_out.map_or(0, |ruled_out| ruled_out + 1) {
        shortest if shortest == best => counted(best, metric.name()),
        shortest => format!("from {shortest} to {}", counted(best, metric.name())),
    }
}

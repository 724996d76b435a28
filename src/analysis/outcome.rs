//! How a search for the goal ended.

use serde::{Deserialize, Serialize};

use crate::error::Limit;
use crate::puzzle::Move;

/// What is known about the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It can be reached, perhaps in no moves.
    Solved,
    /// An exhausted search did not reach it.
    Unsolvable,
    /// The puzzle has none.
    NoGoal,
    /// The search stopped early.
    Limit,
}

/// The shortest way to the goal, or the reason why there is none to give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(crate) status: Status,
    pub(crate) optimal: Option<u32>,
    pub(crate) moves: Option<Vec<Move>>,
    /// Every first move of an optimal solution.
    pub(crate) openings: Vec<Move>,
    pub(crate) limit: Option<Limit>,
    pub(crate) no_solution_within: Option<u32>,
    /// The optimum, if an exploration had passed it when it stopped.
    pub(crate) goal_at: Option<u32>,
    /// The layouts at each distance from the start, as far as the search counted them.
    pub(crate) layers: Vec<u64>,
    /// The layouts expanded, from either end.
    pub(crate) effort: u64,
    pub(crate) disk_bytes: u64,
}

impl Solution {
    pub(crate) fn new(status: Status) -> Self {
        Self {
            status,
            optimal: None,
            moves: None,
            openings: Vec::new(),
            limit: None,
            no_solution_within: None,
            goal_at: None,
            layers: Vec::new(),
            effort: 0,
            disk_bytes: 0,
        }
    }

    pub(crate) fn solved(optimal: u32) -> Self {
        Self { optimal: Some(optimal), ..Self::new(Status::Solved) }
    }

    pub(crate) fn stopped(limit: Limit, no_solution_within: Option<u32>) -> Self {
        Self { limit: Some(limit), no_solution_within, ..Self::new(Status::Limit) }
    }

    /// What is known about the goal.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The fewest moves to the goal, if the status is [`Status::Solved`].
    pub fn optimal(&self) -> Option<u32> {
        self.optimal
    }

    /// One optimal solution, the same whatever the threads, the memory and the visited set.
    pub fn moves(&self) -> Option<&[Move]> {
        self.moves.as_deref()
    }

    /// What stopped the search, if the status is [`Status::Limit`].
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// After a limit: a number of moves that is proved to be too few.
    pub fn no_solution_within(&self) -> Option<u32> {
        self.no_solution_within
    }
}

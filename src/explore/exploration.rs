//! What a search of the whole state graph found.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::diameter::Diameter;
use super::exits::{Exit, Exits};
use super::stats::Statistics;
use crate::common::error::Limit;
use crate::puzzle::{Fingerprint, Move};
use crate::solve::{Solution, Status};

/// Every layout that can be reached from the start. Mirror images count separately. It
/// serialises to the JSON of the `explore` command.
///
/// If [`Solution::limit`] says that the search stopped early, the counts cover the levels that it
/// finished, and there are no exits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exploration {
    pub(crate) solution: Solution,
    pub(crate) edges: u64,
    pub(crate) goal_states: u64,
    /// Only if the levels were kept and the search finished.
    pub(crate) details: Option<Details>,
    pub(crate) statistics: Option<Statistics>,
    pub(crate) diameter: Option<Diameter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub exits: Exits,
    pub optimal_solutions: BigUint,
    /// The same for two starts just if one can reach the other, or its reflection or rotation.
    pub component: Option<Fingerprint>,
    /// These wait here for a [`Measured`](super::Measured).
    pub statistics: Option<Result<Statistics, Limit>>,
    pub routes: BTreeMap<usize, Vec<Move>>,
}

impl Exploration {
    /// Counts a finished search as stopped, for what was to follow it did not fit. What it has proved
    /// of the goal stays.
    pub(crate) fn cut_short(&mut self, limit: Limit) {
        let outcome = &mut self.solution.outcome;
        (outcome.status, outcome.limit) = (Status::Limit, Some(limit));
        outcome.goal_at = outcome.optimal.take();
        outcome.no_solution_within = outcome.goal_at.and_then(|optimal| optimal.checked_sub(1));
    }

    /// What is known about the goal.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// The number of layouts.
    pub fn states(&self) -> u64 {
        self.layers().iter().sum()
    }

    /// The number of pairs of layouts that are one move apart, unless the search stopped early.
    pub fn edges(&self) -> Option<u64> {
        self.solution.limit().is_none().then_some(self.edges)
    }

    /// The number of layouts at each distance from the start.
    pub fn layers(&self) -> &[u64] {
        self.solution.layers()
    }

    /// The number of layouts that meet the goal.
    pub fn goal_states(&self) -> u64 {
        self.goal_states
    }

    /// The goal layouts that are one move from a layout that is not a goal, nearest first.
    pub fn exits(&self) -> impl Iterator<Item = Exit> {
        self.details.iter().flat_map(|details| details.exits.iter())
    }

    /// The same exits with their classes, unless the search only counted or stopped early.
    pub fn exit_list(&self) -> Option<&Exits> {
        self.details.as_ref().map(|details| &details.exits)
    }

    /// Adds the [statistics](crate::Graph::statistics) of the same puzzle to the JSON.
    #[must_use]
    pub fn with_statistics(self, statistics: Statistics) -> Self {
        Self { statistics: Some(statistics), ..self }
    }

    /// Adds the [diameter](crate::Graph::diameter) of the same puzzle to the JSON.
    #[must_use]
    pub fn with_diameter(self, diameter: Diameter) -> Self {
        Self { diameter: Some(diameter), ..self }
    }

    /// The number of exits, up to the reflections that map the board and the goal onto themselves.
    pub fn exit_classes(&self) -> Option<usize> {
        self.details.as_ref().map(|details| details.exits.classes())
    }

    /// The number of shortest sequences of layouts from the start to the goal, in decimal.
    pub fn optimal_solutions(&self) -> Option<String> {
        self.details.as_ref().map(|details| details.optimal_solutions.to_string())
    }
}

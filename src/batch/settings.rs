//! What a batch is asked to do.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::common::error::Limit;
use crate::engine::Query;
use crate::puzzle::Metric;
use crate::store::{Command, Job, STATE_LIMIT, Shard, job, stored_limits};

/// The entry of a job that has the percentage of [`Batch::overlap`].
pub const OVERLAP: &str = "overlap";

/// What to work out for each puzzle of a collection, beside its optimum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Batch {
    pub(crate) solutions: bool,
    pub(crate) explore: bool,
    pub(crate) statistics: bool,
    pub(super) apart: u32,
    pub(super) overlap: Option<u32>,
    pub(super) boards: bool,
}

impl Batch {
    /// Gives each puzzle's optimum, and audits the collection.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds each puzzle as it was read, and an optimal solution.
    pub fn solutions(self, solutions: bool) -> Self {
        Self { solutions: solutions || self.overlap.is_some(), ..self }
    }

    /// Explores each puzzle's whole graph, and finds the puzzles that can reach each other.
    pub fn explore(self, explore: bool) -> Self {
        Self { explore: explore || self.statistics, ..self }
    }

    /// Adds the [`Statistics`](crate::Statistics) of each puzzle's graph, and so also explores it.
    pub fn statistics(self, statistics: bool) -> Self {
        Self { statistics, explore: self.explore || statistics, ..self }
    }

    /// Finds the puzzles that are fewer than so many moves from an earlier one, or from its mirror
    /// image.
    pub fn apart(self, moves: u32) -> Self {
        Self { apart: moves, ..self }
    }

    /// Finds the puzzles whose solution shares more than `percent` of the shorter one's layouts with an
    /// earlier row's, and so also gives the solutions. Mirror images count as one layout.
    pub fn overlap(self, percent: u32) -> Self {
        Self { overlap: Some(percent), solutions: true, ..self }
    }

    /// Keeps each start in its row, for a [`BatchPage`](crate::report::BatchPage) to draw.
    pub fn boards(self, boards: bool) -> Self {
        Self { boards, ..self }
    }

    /// Whether solutions were asked for.
    pub fn has_solutions(self) -> bool {
        self.solutions
    }

    /// Whether each puzzle is explored.
    pub fn explores(self) -> bool {
        self.explore
    }
}

/// A batch, with those of the options that apply to it in a way of their own.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub batch: Batch,
    /// For each puzzle.
    pub timeout: Option<Duration>,
    /// As the caller gave it.
    pub memory: Option<usize>,
    pub shard: Option<Shard>,
}

impl Request {
    pub fn limits(&self, query: &Query) -> Vec<(Limit, String)> {
        stored_limits([
            self.memory.map(|bytes| bytes as u128),
            query.context.max_states.map(u128::from),
            self.timeout.map(|timeout| timeout.as_millis()),
        ])
    }

    /// What the shards of one batch have in common, beside their input.
    pub fn job(&self, query: &Query) -> Job {
        let Batch { solutions, explore, statistics, apart, .. } = self.batch;
        let most = query.context.max_states.map_or("none".into(), |most| most.to_string());
        let command = Command::Batch { solutions, explore };
        let mut job = job([("command", &command), ("metric", &query.metric), (STATE_LIMIT, &most)]);
        job.extend(query.any_solution.then(|| ("solutions wanted".into(), "any".into())));
        job.extend(statistics.then(|| ("statistics".into(), "wanted".into())));
        job.extend((apart > 0).then(|| ("spacing".into(), apart.to_string())));
        job.extend(self.batch.overlap.map(|percent| (OVERLAP.into(), percent.to_string())));
        job
    }
}

/// What the seal of a shard file says about its batch.
#[derive(Debug, Serialize, Deserialize)]
pub struct BatchPart {
    pub metric: Metric,
    pub solutions: bool,
    pub explore: bool,
    #[serde(default)]
    pub statistics: bool,
    #[serde(default)]
    pub apart: u32,
    /// In the whole input.
    pub rows: u64,
}

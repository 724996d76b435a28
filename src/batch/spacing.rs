//! Finds the puzzles that are only a few moves from an earlier one.

use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use web_time::Instant;

use super::first_rows::FirstRows;
use crate::common::error::Error;
use crate::engine::{Cpu, Query};
use crate::explore::Surroundings;
use crate::puzzle::{Metric, Puzzle};
use crate::search::Context;

/// Sees the puzzles in order.
pub struct Spacing {
    apart: u32,
    /// For the search around each puzzle.
    timeout: Option<Duration>,
    query: Query,
    /// The audit has a thread of its own, and must not wait for those that solve the puzzles.
    pool: ThreadPool,
    /// The inner surroundings of every puzzle so far.
    claimed: FirstRows,
}

/// What became of one puzzle.
pub struct Spaced {
    /// The first row that is too near it.
    pub near: Option<u64>,
    /// False if it reached a limit, so that neither it nor later puzzles are checked in full.
    pub is_checked: bool,
}

impl Spacing {
    /// There is none if puzzles need not be apart.
    pub fn new(
        apart: u32,
        metric: Metric,
        timeout: Option<Duration>,
        context: Context,
    ) -> Result<Option<Self>, Error> {
        if apart == 0 {
            return Ok(None);
        }
        let pool = ThreadPoolBuilder::new().num_threads(1).build().map_err(Error::threads)?;
        let claimed = FirstRows::new(&context.budget);
        let (cpu, began) = (Cpu::detect(), Instant::now());
        let query = Query { metric, any_solution: false, cpu, context, began };
        Ok(Some(Self { apart, timeout, query, pool, claimed }))
    }

    /// There is no puzzle if a stored row was damaged.
    pub fn examine(&mut self, puzzle: Option<Puzzle>, row: u64) -> Spaced {
        let Self { apart, timeout, query, pool, claimed } = self;
        query.context.deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let search = |puzzle| pool.install(|| Surroundings::new(&puzzle, *apart, query).ok());
        let Some(around) = puzzle.and_then(search) else {
            return Spaced { near: None, is_checked: false };
        };
        let near = around.all().iter().filter_map(|&layout| claimed.get(layout)).min();
        Spaced {
            near,
            is_checked: around.inner().iter().all(|&layout| claimed.first(layout, row).is_some()),
        }
    }
}

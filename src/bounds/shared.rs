//! The tables of one family, which grow with the time that its searches take.

use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::estimator::Bounds;
use crate::error::Limit;
use crate::memory::Budget;
use crate::puzzle::Puzzle;
use crate::search::Context;

/// A thread helps with another's tables for no longer than this. It may have been given its puzzle
/// while it waited for a part of those very tables, which then cannot be finished.
const MOST_HELP: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Latest {
    bounds: Option<Arc<Bounds>>,
    /// The seconds that those took to build, and that have gone into proofs.
    cost: f64,
    spent: f64,
    /// The thread that is building larger ones.
    builder: Option<ThreadId>,
    /// Whether larger ones did not fit.
    is_full: bool,
}

/// What the searches of one family have in common. A search by itself has one of its own.
pub struct SharedBounds {
    latest: Mutex<Latest>,
    /// For the tables.
    pub budget: Budget,
}

impl SharedBounds {
    pub fn new(budget: Budget) -> Self {
        Self { latest: Mutex::default(), budget }
    }

    fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().expect("no panic")
    }

    /// The latest tables, if they are larger than `size` and hold for this puzzle.
    pub fn get_larger(&self, size: u64, puzzle: &Puzzle) -> Option<Arc<Bounds>> {
        self.latest()
            .bounds
            .clone()
            .filter(|bounds| bounds.table_size > size && bounds.suit(puzzle))
    }

    pub fn charge(&self, seconds: f64) {
        self.latest().spent += seconds;
    }

    /// Lends this thread to any tables that another is building, until they are done.
    pub fn help(&self, context: &Context) -> Result<(), Limit> {
        let (began, own) = (Instant::now(), thread::current().id());
        while self.latest().builder.is_some_and(|builder| builder != own)
            && began.elapsed() < MOST_HELP
        {
            context.check()?;
            if rayon::yield_now() != Some(rayon::Yield::Executed) {
                thread::sleep(Duration::from_micros(50));
            }
        }
        Ok(())
    }

    /// Whether `pays` thinks it worth building larger tables. It is given the seconds that the last
    /// took, and those that the family's proofs have taken.
    pub fn is_worth_growing(&self, pays: impl FnOnce(f64, f64) -> bool) -> bool {
        let latest = self.latest();
        latest.builder.is_none() && !latest.is_full && pays(latest.cost, latest.spent)
    }

    /// Runs `build`, which returns any tables that it made and the seconds that they took.
    pub fn build<E>(
        &self,
        build: impl FnOnce() -> Result<Option<(Bounds, f64)>, E>,
    ) -> Result<Option<Arc<Bounds>>, E> {
        self.latest().builder = Some(thread::current().id());
        let built = build();
        let latest = &mut *self.latest();
        latest.builder = None;
        let Some((bounds, cost)) = built? else {
            latest.is_full = true;
            return Ok(None);
        };
        let bounds = Arc::new(bounds);
        if latest.bounds.as_ref().is_none_or(|old| old.table_size < bounds.table_size) {
            (latest.bounds, latest.cost) = (Some(bounds.clone()), cost);
        }
        Ok(Some(bounds))
    }
}

//! The tables of one family, which grow with the time that its searches take.

use std::cell::LazyCell;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use super::estimator::Bounds;
use super::unit::{PieceRange, ranges};
use crate::common::error::Limit;
use crate::puzzle::Puzzle;
use crate::run::memory::Budget;
use crate::search::Context;

/// Tables get help only for so long. While a thread waits for a part of them, rayon may hand it a
/// whole puzzle, and then they cannot be finished before that puzzle is.
const MOST_HELP: Duration = Duration::from_secs(10);

struct Builder {
    thread: ThreadId,
    began: Instant,
    ranges: Vec<PieceRange>,
}

#[derive(Default)]
struct Latest {
    bounds: Option<Arc<Bounds>>,
    /// The seconds that those took to build, and that have gone into proofs.
    cost: f64,
    spent: f64,
    /// The larger ones that are being built.
    builder: Option<Builder>,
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

    /// Lends this thread to any tables that another is building for puzzles like this one.
    pub fn help(&self, puzzle: &Puzzle, context: &Context) -> Result<(), Limit> {
        let own = LazyCell::new(|| ranges(puzzle));
        let needs_help = |Builder { thread, began, ranges }: &Builder| {
            *thread != thread::current().id() && began.elapsed() < MOST_HELP && *ranges == *own
        };
        while self.latest().builder.as_ref().is_some_and(needs_help) {
            context.check()?;
            if rayon::yield_now() != Some(rayon::Yield::Executed) {
                thread::sleep(Duration::from_micros(50));
            }
        }
        Ok(())
    }

    /// What `judge` thinks of building larger tables, if that is possible. It is given the seconds
    /// that the last took, and those that the family's proofs have taken.
    pub fn judge_growth<T>(&self, judge: impl FnOnce(f64, f64) -> Option<T>) -> Option<T> {
        let latest = self.latest();
        judge(latest.cost, latest.spent).filter(|_| latest.builder.is_none() && !latest.is_full)
    }

    /// Notes that larger tables were not finished in so many seconds.
    pub fn give_up_after(&self, seconds: f64) {
        self.latest().cost = seconds;
    }

    /// Runs `build`, which returns any tables that it made and the seconds that they took.
    pub fn build<E>(
        &self,
        puzzle: &Puzzle,
        build: impl FnOnce() -> Result<Option<(Bounds, f64)>, E>,
    ) -> Result<Option<Arc<Bounds>>, E> {
        let (thread, began) = (thread::current().id(), Instant::now());
        self.latest().builder = Some(Builder { thread, began, ranges: ranges(puzzle) });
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

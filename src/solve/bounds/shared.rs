//! The tables of one family, which grow with the work that its proofs take.

use std::cell::LazyCell;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};
use std::time::Duration;

use web_time::Instant;

use super::estimator::Bounds;
use super::unit::{PieceRange, ranges};
use crate::common::error::{Limit, Stop};
use crate::puzzle::{Metric, Puzzle};
use crate::run::memory::Budget;
use crate::search::{Context, Work};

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
    /// The work that has gone into proofs.
    spent: Work,
    /// The larger ones that are being built.
    builder: Option<Builder>,
    /// Whether larger ones did not fit.
    is_full: bool,
}

/// What the searches of one family have in common. A search by itself has one of its own.
pub struct SharedBounds {
    latest: Mutex<Latest>,
    /// For the tables.
    budget: Budget,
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

    pub fn charge(&self, work: Work) {
        self.latest().spent += work;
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

    /// The work that the family's proofs have taken.
    pub fn spent(&self) -> Work {
        self.latest().spent
    }

    /// Whether larger tables may fit, and no other search is building them.
    pub fn can_grow(&self) -> bool {
        let latest = self.latest();
        latest.builder.is_none() && !latest.is_full
    }

    /// Builds tables with up to `size` entries each. Nothing if they do not fit.
    pub fn build(
        &self,
        puzzle: &Puzzle,
        metric: Metric,
        size: u64,
        context: &Context,
    ) -> Result<Option<Arc<Bounds>>, Stop> {
        let (thread, began) = (thread::current().id(), Instant::now());
        self.latest().builder = Some(Builder { thread, began, ranges: ranges(puzzle) });
        // Other searches of the family will lend their threads.
        let context = &Context { spare_threads: None, ..context.clone() };
        let built = Bounds::new(puzzle, metric, size, &self.budget, context).map(Arc::new);
        let latest = &mut *self.latest();
        latest.builder = None;
        if let Err(Stop::Limit(Limit::Memory)) = built {
            latest.is_full = true;
            return Ok(None);
        }
        let bounds = built?;
        if latest.bounds.as_ref().is_none_or(|old| old.table_size < size) {
            latest.bounds = Some(bounds.clone());
        }
        Ok(Some(bounds))
    }
}

/// The tables that the puzzles of one family have in common.
#[derive(Clone, Copy)]
pub struct Sharing<'a> {
    pub tables: &'a SharedBounds,
    /// How many of the puzzles have yet to be searched, for each that has been.
    pub waiting: f64,
}

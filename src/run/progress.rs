//! What a search tells about itself, while it runs and afterwards.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use serde::Serialize;

/// How far a search has come. See [`Options::progress`](crate::Options::progress).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The layouts that are done with. A batch counts puzzles instead, and a
    /// [`Game`](crate::census::Game) counts tasks, levels or searches.
    pub done: u64,
    /// How many there are in all, if that is known.
    pub total: Option<u64>,
    /// The level that a single search has reached.
    pub depth: Option<u32>,
    /// In a search for the goal: a number of moves that is proved to be too few.
    pub no_solution_within: Option<u32>,
    /// In a search for the goal: the length of the shortest solution found so far. In a search for
    /// the hardest puzzles of a game: the greatest distance found so far.
    pub best: Option<u32>,
    /// The bytes that the search holds.
    pub memory: usize,
}

/// A caller's callback. It is asserted unwind safe so that the options that hold it stay so.
pub struct Observer(AssertUnwindSafe<Arc<dyn Fn(Progress) + Send + Sync>>);

impl Observer {
    pub fn new(callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self(AssertUnwindSafe(Arc::new(callback)))
    }

    pub fn tell(&self, progress: Progress) {
        (self.0.0)(progress);
    }
}

impl Clone for Observer {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(self.0.clone()))
    }
}

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Observer")
    }
}

/// What a search used: everything that may differ between two runs of one job. It is the `run`
/// field of the JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// The time from start to finish.
    pub seconds: f64,
    /// The threads in the pool.
    pub threads: usize,
    /// The most bytes that the search held at once.
    pub memory: usize,
    /// The most bytes in the work folder.
    pub disk: u64,
    /// The layouts expanded.
    pub expanded: u64,
}

impl Usage {
    /// The usage of this search and of another that came after it.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        Self {
            seconds: self.seconds + next.seconds,
            threads: self.threads.max(next.threads),
            memory: self.memory.max(next.memory),
            disk: self.disk.max(next.disk),
            expanded: self.expanded + next.expanded,
        }
    }
}

//! The pools of threads that searches run on.

use std::sync::{LazyLock, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::trace::Team;
use crate::common::error::Error;

/// The cores that this process may use.
pub fn cores() -> usize {
    // Finding out reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Runs `work` on the `wanted` number of threads, or with 0 on the caller's pool, but never on more
/// than `most`.
pub fn in_pool(wanted: usize, most: usize, work: &mut (dyn FnMut() + Send)) -> Result<(), Error> {
    // For a recorded run, which goes on in another thread.
    let team = Team::of(1);
    let mut work = || team.work(work);
    let is_in_pool = rayon::current_thread_index().is_some();
    let asked = match wanted {
        // Asking rayon would start its global pool, which may be more than there is room for.
        0 if !is_in_pool && most < cores() => cores(),
        0 => rayon::current_num_threads(),
        threads => threads,
    };
    let threads = asked.min(most);
    if is_in_pool && rayon::current_num_threads() == threads {
        work();
    } else if wanted == 0 && threads == asked {
        // Inside a pool from first to last: entering it for each level would cost more than many do.
        rayon::scope(|_| work());
    } else {
        let pool = KeptPool::take(threads)?;
        pool.threads().install(work);
        pool.give_back();
    }
    Ok(())
}

/// A pool that serves one search at a time, so that no search waits behind another.
struct KeptPool {
    /// Nothing only while it is dropped.
    pool: Option<ThreadPool>,
    /// A forked process has none of its parent's threads, so a pool that it inherits runs nothing.
    process: u32,
}

/// Starting threads takes as long as a small search, so the last pool is kept for the next. Nobody
/// waits for this lock, since a forked process may find it held for good.
static SPARE: Mutex<Option<KeptPool>> = Mutex::new(None);

impl KeptPool {
    fn take(count: usize) -> Result<Self, Error> {
        let spare = SPARE.try_lock().ok().and_then(|mut spare| spare.take());
        let suits = |own: &Self| own.is_own() && own.threads().current_num_threads() == count;
        spare.filter(suits).map(Ok).unwrap_or_else(|| {
            let pool =
                ThreadPoolBuilder::new().num_threads(count).build().map_err(Error::threads)?;
            Ok(Self { pool: Some(pool), process: std::process::id() })
        })
    }

    fn give_back(self) {
        if let Ok(mut spare) = SPARE.try_lock() {
            *spare = Some(self);
        }
    }

    fn is_own(&self) -> bool {
        self.process == std::process::id()
    }

    fn threads(&self) -> &ThreadPool {
        self.pool.as_ref().expect("the pool has not been dropped")
    }
}

impl Drop for KeptPool {
    fn drop(&mut self) {
        // Ending the parent's threads would take locks that they may have held at the fork.
        if !self.is_own() {
            std::mem::forget(self.pool.take());
        }
    }
}

//! Many searches at once, on the threads and in the memory of one.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crate::error::Stop;
use crate::parallel;
use crate::search::Context;

/// What became of one attempt at a task.
#[derive(PartialEq, Eq)]
pub enum Attempt {
    Done,
    /// It lacked something that another task held.
    Later,
}

/// Whether other tasks run beside an attempt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Concurrency {
    Shared,
    /// This attempt is the last, and has the whole budget.
    Alone,
}

/// Attempts the tasks in order, one to a thread. A thread that runs out of tasks joins the searches
/// that are still going. Tasks that are put off get half as many threads in each further round, and
/// at last run alone, so that what succeeds never depends on the number of threads.
pub fn run_all<T: Sync>(
    tasks: &[T],
    context: &Context,
    attempt: impl Fn(&T, &Context, Concurrency) -> Result<Attempt, Stop> + Sync,
) -> Result<(), Stop> {
    let mut waiting: Vec<usize> = (0..tasks.len()).collect();
    let mut most = rayon::current_num_threads();
    loop {
        let lanes = most.min(waiting.len());
        let spare = Arc::new(AtomicUsize::new(rayon::current_num_threads() - lanes));
        let context = &Context { spare_threads: Some(spare.clone()), ..context.clone() };
        let concurrency = if most == 0 { Concurrency::Alone } else { Concurrency::Shared };
        let (next, later) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let lane = |_| {
            while let Some(&index) = waiting.get(next.fetch_add(1, Relaxed)) {
                let give_up = |_: &Stop| next.store(waiting.len(), Relaxed);
                if attempt(&tasks[index], context, concurrency).inspect_err(give_up)?
                    == Attempt::Later
                {
                    later.lock().expect("no panic").push(index);
                }
            }
            spare.fetch_add(1, Relaxed);
            Ok::<(), Stop>(())
        };
        parallel::try_each(0..lanes.max(1), lane)?;
        waiting = later.into_inner().expect("no panic");
        if waiting.is_empty() || concurrency == Concurrency::Alone {
            return Ok(());
        }
        waiting.sort_unstable();
        most = most.min(waiting.len()) / 2;
    }
}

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
        let concurrency = if most == 0 { Concurrency::Alone } else { Concurrency::Shared };
        let later = Mutex::new(Vec::new());
        round(&waiting, most, context, &|| true, |&index, context| {
            if attempt(&tasks[index], context, concurrency)? == Attempt::Later {
                later.lock().expect("no panic").push(index);
            }
            Ok(())
        })?;
        waiting = later.into_inner().expect("no panic");
        if waiting.is_empty() || concurrency == Concurrency::Alone {
            return Ok(());
        }
        waiting.sort_unstable();
        most = most.min(waiting.len()) / 2;
    }
}

/// Begins the tasks in order, one to a thread, for as long as `goes_on` allows. Returns how many
/// were done.
pub fn run_while<T: Sync>(
    tasks: &[T],
    context: &Context,
    goes_on: &(dyn Fn() -> bool + Sync),
    work: impl Fn(&T, &Context) -> Result<(), Stop> + Sync,
) -> Result<usize, Stop> {
    round(tasks, rayon::current_num_threads(), context, goes_on, work)
}

/// As [`run_while`], with at `most` so many tasks at once, but at least one.
fn round<T: Sync>(
    tasks: &[T],
    most: usize,
    context: &Context,
    goes_on: &(dyn Fn() -> bool + Sync),
    work: impl Fn(&T, &Context) -> Result<(), Stop> + Sync,
) -> Result<usize, Stop> {
    let lanes = most.min(tasks.len());
    let spare = Arc::new(AtomicUsize::new(rayon::current_num_threads() - lanes));
    let context = &Context { spare_threads: Some(spare.clone()), ..context.clone() };
    let next = AtomicUsize::new(0);
    let lane = |_| {
        while goes_on()
            && let Some(task) = tasks.get(next.fetch_add(1, Relaxed))
        {
            work(task, context).inspect_err(|_| next.store(tasks.len(), Relaxed))?;
        }
        spare.fetch_add(1, Relaxed);
        Ok::<(), Stop>(())
    };
    parallel::try_each(0..lanes.max(1), lane)?;
    Ok(next.into_inner().min(tasks.len()))
}

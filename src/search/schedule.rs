//! Many searches at once, on the threads and in the memory of one.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use crate::common::error::{Limit, Stop};
use crate::run::parallel;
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

impl Concurrency {
    /// A task that ran out of memory beside others is put off.
    pub fn attempt(self, result: Result<(), Stop>) -> Result<Attempt, Stop> {
        match result {
            Err(Stop::Limit(Limit::Memory)) if self == Self::Shared => Ok(Attempt::Later),
            other => other.map(|()| Attempt::Done),
        }
    }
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
        let next = AtomicUsize::new(0);
        run_workers(most.min(waiting.len()), context, &|context| {
            let Some(&index) = waiting.get(next.fetch_add(1, Relaxed)) else { return Ok(false) };
            if attempt(&tasks[index], context, concurrency)? == Attempt::Later {
                later.lock().expect("no panic").push(index);
            }
            Ok(true)
        })?;
        waiting = later.into_inner().expect("no panic");
        if waiting.is_empty() || concurrency == Concurrency::Alone {
            return Ok(());
        }
        waiting.sort_unstable();
        most = most.min(waiting.len()) / 2;
    }
}

/// As [`run_all`], for a long list of tasks that are alike. Those that are put off are finished before
/// any more begin, so that one that can never fit ends the run at once, and not after all the others.
pub fn run_stream<T: Sync>(
    tasks: &[T],
    context: &Context,
    attempt: impl Fn(&T, &Context, Concurrency) -> Result<Attempt, Stop> + Sync,
) -> Result<(), Stop> {
    let next = AtomicUsize::new(0);
    while next.load(Relaxed) < tasks.len() {
        let later = Mutex::new(Vec::new());
        run_workers(rayon::current_num_threads(), context, &|context| {
            if !later.lock().expect("no panic").is_empty() {
                return Ok(false);
            }
            let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) else { return Ok(false) };
            if attempt(task, context, Concurrency::Shared)? == Attempt::Later {
                later.lock().expect("no panic").push(task);
            }
            Ok(true)
        })?;
        let later = later.into_inner().expect("no panic");
        run_all(&later, context, |task, context, concurrency| attempt(task, context, concurrency))?;
    }
    Ok(())
}

/// Calls `step` over and over on each of so many threads, but at least one, until it returns false
/// there or fails anywhere. The other threads, and each that is done, join the searches of the rest.
pub fn run_workers(
    workers: usize,
    context: &Context,
    step: &(dyn Fn(&Context) -> Result<bool, Stop> + Sync),
) -> Result<(), Stop> {
    let workers = workers.max(1);
    let spare = Arc::new(AtomicUsize::new(rayon::current_num_threads() - workers));
    let context = &Context { spare_threads: Some(spare.clone()), ..context.clone() };
    let has_failed = AtomicBool::new(false);
    parallel::try_each(0..workers, |_| {
        let mut goes_on = true;
        while goes_on && !has_failed.load(Relaxed) {
            goes_on = step(context).inspect_err(|_| has_failed.store(true, Relaxed))?;
        }
        spare.fetch_add(1, Relaxed);
        Ok(())
    })
}

//! Many searches at once, on the threads and in the memory of one.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::context::Context;
use super::crew::run_crew;
use crate::common::error::{Limit, Stop};
use crate::run::memory::Budget;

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
    run_sized(&vec![0; tasks.len()], context, &|index, context, concurrency| {
        attempt(&tasks[index], context, concurrency)
    })
}

/// Attempts the task that has this index.
type Attempter<'a> = &'a (dyn Fn(usize, &Context, Concurrency) -> Result<Attempt, Stop> + Sync);

/// The same for tasks whose `sizes` in bytes are known. One begins only when it fits beside those
/// that are going, so that it need not lose its work, and the other threads help those meanwhile.
pub fn run_sized(sizes: &[usize], context: &Context, attempt: Attempter) -> Result<(), Stop> {
    let mut waiting = VecDeque::from_iter(0..sizes.len());
    let (mut most, room) = (rayon::current_num_threads(), Budget::new(context.budget.free()));
    loop {
        let concurrency = if most == 0 { Concurrency::Alone } else { Concurrency::Shared };
        let (queue, later) = (Mutex::new(waiting), Mutex::new(Vec::new()));
        let admit = || {
            let queue = &mut *queue.lock().expect("no panic");
            let lease = room.lease(sizes[*queue.front()?].min(room.limit())).ok()?;
            queue.pop_front().map(|index| (index, lease))
        };
        run_crew(most, context, &|context, hire| {
            let Some((index, _lease)) = admit() else { return Ok(false) };
            hire();
            if attempt(index, context, concurrency)? == Attempt::Later {
                later.lock().expect("no panic").push(index);
            }
            Ok(true)
        })?;
        let mut later = later.into_inner().expect("no panic");
        if later.is_empty() || concurrency == Concurrency::Alone {
            return Ok(());
        }
        later.sort_unstable();
        (most, waiting) = (most.min(later.len()) / 2, later.into());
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
        run_crew(rayon::current_num_threads(), context, &|context, hire| {
            if !later.lock().expect("no panic").is_empty() {
                return Ok(false);
            }
            let Some(task) = tasks.get(next.fetch_add(1, Relaxed)) else { return Ok(false) };
            hire();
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

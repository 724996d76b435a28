//! Workers that each take one search after another, and whose number follows the work at hand.
//!
//! A worker that finds nothing to do leaves, and its thread is then spare: it helps the searches of
//! the others. A worker that finds something hires more. So no thread waits at a barrier.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicIsize, AtomicUsize};
use std::sync::{Arc, OnceLock};

use rayon::Scope;

use super::context::Context;
use crate::common::error::Stop;
use crate::run::trace::{self, Team};

/// Does one piece of work, and returns false if there was none. Once it has taken a piece, it calls
/// its last argument to hire workers for the next.
type Step<'a> = &'a (dyn Fn(&Context, &dyn Fn()) -> Result<bool, Stop> + Sync);

thread_local!(static IS_WORKER: Cell<bool> = const { Cell::new(false) });

struct Crew<'a> {
    step: Step<'a>,
    context: Context,
    spare: Arc<AtomicIsize>,
    /// How many more workers there may be.
    vacancies: AtomicUsize,
    failure: OnceLock<Stop>,
    team: Team,
}

/// Calls `step` on at `most` so many threads, but at least one, until it finds no work on any or fails.
pub fn run_crew(most: usize, context: &Context, step: Step) -> Result<(), Stop> {
    let spare = Arc::new(AtomicIsize::new(rayon::current_num_threads() as isize));
    let context = Context { spare_threads: Some(spare.clone()), ..context.clone() };
    let (vacancies, team) = (most.saturating_sub(1).into(), Team::of(most.max(1)));
    let crew = Crew { step, context, spare, vacancies, failure: OnceLock::new(), team };
    rayon::in_place_scope(|scope| crew.work(scope));
    crew.failure.into_inner().map_or(Ok(()), Err)
}

impl Crew<'_> {
    fn work<'scope>(&'scope self, scope: &Scope<'scope>) {
        let was_worker = IS_WORKER.replace(true);
        self.spare.fetch_sub(1, Relaxed);
        self.team.work(&mut || {
            // Two at a time, so that the crew doubles.
            let hire = || (0..2).for_each(|_| self.hire(scope));
            while self.failure.get().is_none() {
                trace::next_task();
                match (self.step)(&self.context, &hire) {
                    Ok(true) => {}
                    Ok(false) => break,
                    Err(stop) => _ = self.failure.set(stop),
                }
            }
        });
        self.spare.fetch_add(1, Relaxed);
        self.vacancies.fetch_add(1, Relaxed);
        IS_WORKER.set(was_worker);
    }

    fn hire<'scope>(&'scope self, scope: &Scope<'scope>) {
        if self.vacancies.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            // A thread that waits inside a search may pick this up, but must get back to that search.
            scope.spawn(|scope| match IS_WORKER.get() {
                true => _ = self.vacancies.fetch_add(1, Relaxed),
                false => self.work(scope),
            });
        }
    }
}

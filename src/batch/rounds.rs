//! Keeps every thread at work on a batch.
//!
//! A thread takes a slice of the input, answers what it can from tables, and queues the rest to be
//! searched. A *round* works through that queue and tops it up as it goes. It ends only when a thread
//! finds nothing to do, and that thread then joins the searches that are still going.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use super::families::FamilyCache;
use super::intake::{InputPrefix, Intake, Task};
use super::row::StoredRow;
use super::solver::{Attempted, Solver};
use crate::common::error::Stop;
use crate::run::parallel;
use crate::search::Context;
use crate::search::schedule::{Attempt, Concurrency, run_all, run_workers};

/// The most records that a thread takes at a time.
const SLICE: usize = 128;

/// Rows whose turns follow each other.
pub struct FinishedRows {
    pub first_turn: u64,
    /// Each with the input up to and including it.
    pub rows: Vec<(StoredRow, InputPrefix)>,
}

type Queued = (Task, Arc<FamilyCache>);

#[derive(Default)]
struct Queue {
    /// By their turns.
    tasks: BTreeMap<u64, Queued>,
    /// Tasks that wait for a table, or that came when the round was closed.
    later: Vec<Queued>,
    lacked_memory: Vec<Task>,
    /// Whether a thread has left the round.
    is_closed: bool,
}

pub struct Rounds<'a> {
    solver: Solver<'a>,
    intake: &'a Intake,
    deliver: &'a (dyn Fn(FinishedRows) -> Result<(), Stop> + Sync),
    /// The most records that may have been taken while their rows are not yet out.
    window: u64,
    queue: Mutex<Queue>,
}

impl<'a> Rounds<'a> {
    pub fn new(
        solver: Solver<'a>,
        intake: &'a Intake,
        window: usize,
        deliver: &'a (dyn Fn(FinishedRows) -> Result<(), Stop> + Sync),
    ) -> Self {
        Self { solver, intake, deliver, window: window as u64, queue: Mutex::default() }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("no panic")
    }

    /// Delivers a row for every task of the input.
    pub fn run(&self) -> Result<(), Stop> {
        let (context, backlog) = (&self.solver.query.context, self.solver.backlog);
        loop {
            let first = self.queue().tasks.keys().next().copied();
            if first.is_none() {
                backlog.wait_for(self.intake.dealt().1.saturating_sub(self.window / 2));
                if !self.intake.wait(context)? {
                    return Ok(());
                }
            }
            parallel::try_each(0..rayon::current_num_threads(), |_| {
                while context.check().is_ok() && self.top_up()? {}
                Ok::<_, Stop>(())
            })?;
            context.check()?;
            self.round(context)?;
            self.solver.families.trim();
            self.retry(context)?;
        }
    }

    /// Takes a slice of the input, if there is one and the window has room for it.
    fn top_up(&self) -> Result<bool, Stop> {
        let slice = (self.window as usize / 4 / rayon::current_num_threads()).clamp(1, SLICE);
        let (written, (InputPrefix { rows, .. }, turns)) =
            (self.solver.backlog.written(), self.intake.dealt());
        let room = self.window.saturating_sub(turns.saturating_sub(written));
        let tasks = (room >= slice as u64).then(|| self.intake.take(slice, rows + room));
        let Some(tasks) = tasks.flatten() else { return Ok(false) };
        let (mut rows, mut queued, mut end) = (Vec::new(), Vec::new(), 0);
        let most = tasks.len();
        for task in tasks {
            match self.solver.answer_at_once(&task) {
                Ok(row) => {
                    rows.reserve_exact(if rows.is_empty() && queued.is_empty() { most } else { 0 });
                    rows.push((row, task.prefix));
                    end = task.turn + 1;
                }
                Err(cache) => {
                    self.deliver_before(end, std::mem::take(&mut rows))?;
                    queued.push((task, cache));
                }
            }
        }
        self.deliver_before(end, rows)?;
        if !queued.is_empty() {
            let queue = &mut *self.queue();
            match queue.is_closed {
                true => queue.later.extend(queued),
                false => queue.tasks.extend(queued.into_iter().map(|own| (own.0.turn, own))),
            }
        }
        Ok(true)
    }

    fn deliver_before(&self, end: u64, rows: Vec<(StoredRow, InputPrefix)>) -> Result<(), Stop> {
        if rows.is_empty() {
            return Ok(());
        }
        (self.deliver)(FinishedRows { first_turn: end - rows.len() as u64, rows })
    }

    fn deliver_one(&self, task: &Task, row: StoredRow) -> Result<(), Stop> {
        self.deliver_before(task.turn + 1, vec![(row, task.prefix)])?;
        self.solver.backlog.settle(task.turn);
        Ok(())
    }

    fn round(&self, context: &Context) -> Result<(), Stop> {
        let (backlog, threads) = (self.solver.backlog, rayon::current_num_threads());
        let Some(first) = self.queue().tasks.keys().next().copied() else { return Ok(()) };
        backlog.drain(first);
        let workers = self.queue().tasks.len().min(threads);
        self.queue().is_closed = workers < threads;
        // An explored row may wait for all earlier ones, so none of those may be put off.
        let tops_up = || !self.solver.request.batch.explore && !self.queue().is_closed;
        let next = || {
            let queue = &mut *self.queue();
            let next = backlog.has_room().then(|| queue.tasks.pop_first()).flatten();
            queue.is_closed |= next.is_none();
            next
        };
        run_workers(workers, context, &|context| {
            if tops_up() && self.top_up()? {
                return Ok(true);
            }
            let Some((_, (task, cache))) = next() else { return Ok(false) };
            match self.solver.attempt(&task, &cache, context)? {
                Attempted::Done(row) => self.deliver_one(&task, *row)?,
                Attempted::Waits => self.queue().later.push((task, cache)),
                Attempted::LackedMemory => self.queue().lacked_memory.push(task),
            }
            Ok(true)
        })?;
        let queue = &mut *self.queue();
        queue.tasks.extend(queue.later.drain(..).map(|own| (own.0.turn, own)));
        queue.is_closed = false;
        Ok(())
    }

    /// Gives the tasks that lacked memory more of it. The tables make way for them.
    fn retry(&self, context: &Context) -> Result<(), Stop> {
        let mut tasks = std::mem::take(&mut self.queue().lacked_memory);
        tasks.sort_by_cached_key(|task| task.turn as usize);
        let is_alone = tasks.len() == 1 || rayon::current_num_threads() == 1;
        if !tasks.is_empty() {
            self.solver.families.clear();
            for (task, cache) in self.queue().tasks.values_mut() {
                *cache = self.solver.answer_at_once(task).expect_err("there are no tables");
            }
        }
        run_all(&tasks, context, |task, context, concurrency| {
            let concurrency = if is_alone { Concurrency::Alone } else { concurrency };
            match self.solver.search_afresh(task, context, concurrency)? {
                Some(row) => self.deliver_one(task, row).map(|()| Attempt::Done),
                None => Ok(Attempt::Later),
            }
        })
    }
}

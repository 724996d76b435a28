//! Keeps every thread at work on a batch.
//!
//! A worker takes a slice of the input, answers what it can from tables, and queues the rest to be
//! searched. A *round* ends only when no worker has anything to do: the input is dry, or some tasks
//! lacked memory and must have it to themselves.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use super::families::TableCache;
use super::finished::{Deliver, RowPrinter, Tray};
use super::intake::{InputPrefix, Intake, Task};
use super::look_ups::{LookUps, Queued};
use super::row::StoredRow;
use super::solver::{Attempted, Solver};
use crate::common::error::Stop;
use crate::run::trace::{self, Event, Mark};
use crate::search::schedule::{Attempt, Concurrency, run_all};
use crate::search::{Context, run_crew};

/// The most records that a worker takes at a time.
const SLICE: usize = 512;

/// No more of the input is taken while so many `tasks` wait, or so many `rows` are not yet out.
pub struct Window {
    pub tasks: usize,
    pub rows: usize,
}

#[derive(Default)]
struct Queue {
    /// By their turns.
    tasks: BTreeMap<u64, (Queued, Mark)>,
    /// Those that wait for a table, by its address.
    waiting: FxHashMap<usize, Vec<Queued>>,
    /// That of both.
    weight: usize,
    lacked_memory: BTreeMap<u64, Task>,
}

impl Queue {
    fn extend(&mut self, tasks: impl IntoIterator<Item = Queued>) {
        let mark = trace::mark();
        self.tasks.extend(tasks.into_iter().map(|own| (own.0.turn, (own, mark))));
    }
}

pub struct Rounds<'a> {
    solver: Solver<'a>,
    intake: &'a Intake,
    printer: Option<&'a RowPrinter>,
    deliver: Deliver<'a>,
    window: Window,
    queue: Mutex<Queue>,
    built: Event,
    /// By thread, so that a worker which is hired again need not learn its families again.
    look_ups: Vec<Mutex<LookUps>>,
}

impl<'a> Rounds<'a> {
    pub fn new(
        solver: Solver<'a>,
        intake: &'a Intake,
        window: Window,
        printer: Option<&'a RowPrinter>,
        deliver: Deliver<'a>,
    ) -> Self {
        let (queue, built) = Default::default();
        let look_ups = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Self { solver, intake, printer, deliver, window, queue, built, look_ups }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("no panic")
    }

    /// Delivers a row for every task of the input.
    pub fn run(&self) -> Result<(), Stop> {
        let (context, backlog) = (&self.solver.query.context, self.solver.backlog);
        loop {
            let first = self.queue().tasks.keys().next().copied();
            if let Some(first) = first {
                backlog.drain(first);
            } else {
                let turns = self.intake.dealt().1;
                backlog.drain(turns);
                backlog.wait_for(turns.saturating_sub(self.window.rows as u64 / 2));
                if !self.intake.wait(context)? {
                    return Ok(());
                }
            }
            run_crew(rayon::current_num_threads(), context, &|context, hire| {
                context.check()?;
                Ok(self.top_up(hire)? || self.attempt_next(context, hire)?)
            })?;
            self.retry(context)?;
        }
    }

    /// Takes a slice of the input, if there is one and room for it.
    fn top_up(&self, hire: &dyn Fn()) -> Result<bool, Stop> {
        let is_open =
            |queue: &Queue| queue.weight < self.window.tasks && queue.lacked_memory.is_empty();
        if !is_open(&self.queue()) {
            return Ok(false);
        }
        let share = |all: usize| (all / 8 / rayon::current_num_threads()).clamp(1, SLICE);
        let (most, most_brief) = (share(self.window.tasks / 2), share(self.window.rows));
        let (written, (InputPrefix { rows, .. }, turns)) =
            (self.solver.backlog.written(), self.intake.dealt());
        let room = (self.window.rows as u64).saturating_sub(turns.saturating_sub(written));
        let slice =
            (room >= most_brief as u64).then(|| self.intake.take(most, most_brief, rows + room));
        let Some(slice) = slice.flatten() else { return Ok(false) };
        hire();
        self.built.wait();
        let mut tray = Tray::new(self.printer, self.deliver);
        let own = &self.look_ups[rayon::current_thread_index().expect("a batch runs in its pool")];
        let queued =
            own.lock().expect("no panic").answer(&slice, self.intake, &self.solver, &mut tray)?;
        tray.flush()?;
        if !queued.is_empty() {
            self.solver.families.trim();
            let queue = &mut *self.queue();
            queue.weight += queued.iter().map(|(_, cache)| cache.weight).sum::<usize>();
            queue.extend(queued);
        }
        Ok(true)
    }

    fn next(&self) -> Option<Queued> {
        let (queue, backlog) = (&mut *self.queue(), self.solver.backlog);
        let first = queue.tasks.first_entry()?;
        // A task that lacked memory may wait for all earlier rows, and the backlog for the next one.
        let is_awaited = || {
            Some(first.key()) < queue.lacked_memory.keys().next_back()
                || *first.key() == backlog.written()
        };
        let (next, mark) = (backlog.has_room() || is_awaited()).then(|| first.remove())?;
        queue.weight -= next.1.weight;
        trace::after(mark);
        Some(next)
    }

    fn attempt_next(&self, context: &Context, hire: &dyn Fn()) -> Result<bool, Stop> {
        let Some((task, cache)) = self.next() else { return Ok(false) };
        hire();
        let address = |table: &TableCache| std::ptr::from_ref(table).addr();
        match self.solver.attempt(&task, &cache, context)? {
            Attempted::Done(row) => self.deliver_one(&task, *row)?,
            Attempted::LackedMemory => _ = self.queue().lacked_memory.insert(task.turn, task),
            Attempted::Waits(table) | Attempted::Built(table) => {
                let queue = &mut *self.queue();
                queue.weight += cache.weight;
                queue.waiting.entry(address(table)).or_default().push((task, cache.clone()));
                // It may have been finished meanwhile.
                if !table.is_building() {
                    self.built.signal();
                    let ready = queue.waiting.remove(&address(table));
                    queue.extend(ready.into_iter().flatten());
                }
            }
        }
        Ok(true)
    }

    fn deliver_one(&self, task: &Task, row: StoredRow) -> Result<(), Stop> {
        let mut tray = Tray::new(self.printer, self.deliver);
        tray.push(task, row).and_then(|()| tray.flush())?;
        self.solver.backlog.settle(task.turn);
        Ok(())
    }

    /// Gives the tasks that lacked memory more of it. The tables make way for them.
    fn retry(&self, context: &Context) -> Result<(), Stop> {
        let tasks = Vec::from_iter(std::mem::take(&mut self.queue().lacked_memory).into_values());
        if tasks.is_empty() {
            return Ok(());
        }
        let is_alone = tasks.len() == 1 || rayon::current_num_threads() == 1;
        self.solver.families.clear();
        self.look_ups.iter().for_each(|own| *own.lock().expect("no panic") = LookUps::default());
        for ((task, cache), _) in self.queue().tasks.values_mut() {
            *cache = self.solver.answer_at_once(task, None).expect_err("there are no tables");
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

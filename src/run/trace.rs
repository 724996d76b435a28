//! Records a run as tasks, each with its processor time and the tasks that it had to wait for.
//!
//! `benches/cores.rs` replays such a record on more cores than the machine has. Unless a run is being
//! recorded, each function here only reads one flag.

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

/// A stretch of one thread's work, in which it waited for nothing.
#[derive(Debug)]
pub struct TracedTask {
    /// Its processor time.
    pub time: Duration,
    /// The earlier tasks that it waited for, by their places in the record.
    pub after: Vec<usize>,
    /// The number of its parallel loop, and the most threads that may work on that.
    pub team: Option<(usize, usize)>,
}

static IS_ON: AtomicBool = AtomicBool::new(false);
static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();
static TASKS: Mutex<Vec<TracedTask>> = Mutex::new(Vec::new());

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no panic")
}

/// The tasks of `work`, which must be all that the process does. `clock` gives the processor time
/// of the calling thread.
pub fn record_tasks(clock: fn() -> Duration, work: &mut dyn FnMut()) -> Vec<TracedTask> {
    CLOCK.get_or_init(|| clock);
    IS_ON.store(true, Relaxed);
    begin(&[]);
    work();
    end();
    IS_ON.store(false, Relaxed);
    std::mem::take(&mut locked(&TASKS))
}

/// The end of a task, for another to wait for.
#[derive(Clone, Copy, Default)]
pub struct Mark(Option<usize>);

/// A thread's present task.
#[derive(Default)]
struct Present {
    began: Option<Duration>,
    after: Vec<usize>,
    team: Option<Arc<TeamTasks>>,
}

thread_local!(static PRESENT: RefCell<Present> = RefCell::default());

fn now() -> Option<Duration> {
    CLOCK.get().filter(|_| IS_ON.load(Relaxed)).map(|clock| clock())
}

/// Starts a task that waits for `marks` alone.
#[inline(never)]
pub fn begin(marks: &[Mark]) {
    if let Some(now) = now() {
        let after = marks.iter().filter_map(|mark| mark.0).collect();
        PRESENT.with_borrow_mut(|own| (own.began, own.after) = (Some(now), after));
    }
}

fn add(task: TracedTask) -> Mark {
    let tasks = &mut *locked(&TASKS);
    tasks.push(task);
    Mark(Some(tasks.len() - 1))
}

#[inline(never)]
fn end() -> Mark {
    let ended = |now: Duration, own: &mut Present| {
        let team = own.team.as_ref().and_then(|team| Some((team.fork.0?, team.width)));
        let (time, after) = (now - own.began.take()?, std::mem::take(&mut own.after));
        Some(add(TracedTask { time, after, team }))
    };
    now().and_then(|now| PRESENT.with_borrow_mut(|own| ended(now, own))).unwrap_or_default()
}

/// Stands for all that this thread has done so far.
pub fn mark() -> Mark {
    let mark = end();
    begin(&[mark]);
    mark
}

/// What this thread does next had to wait for `mark`.
pub fn after(mark: Mark) {
    begin(&[end(), mark]);
}

/// Something that happens several times, such as the release of a lock.
#[derive(Default)]
pub struct Event(Mutex<Mark>);

impl Event {
    pub fn signal(&self) {
        if let Mark(Some(own)) = mark() {
            let last = &mut *locked(&self.0);
            let after = last.0.into_iter().chain([own]).collect();
            *last = add(TracedTask { time: Duration::ZERO, after, team: None });
        }
    }

    /// What this thread does next had to wait for every signal so far.
    pub fn wait(&self) {
        if IS_ON.load(Relaxed) {
            let last = *locked(&self.0);
            after(last);
        }
    }
}

struct TeamTasks {
    fork: Mark,
    width: usize,
    ends: Mutex<Vec<Mark>>,
}

/// A parallel loop. The thread that made it goes on after all of its tasks, when it is dropped.
pub struct Team(Option<Arc<TeamTasks>>);

impl Team {
    pub fn of(width: usize) -> Self {
        let fork = end();
        Self(fork.0.map(|_| TeamTasks { fork, width, ends: Mutex::new(vec![fork]) }.into()))
    }

    /// Does one thread's share.
    pub fn work(&self, work: &mut dyn FnMut()) {
        let Some(team) = &self.0 else { return work() };
        let own = Present { team: Some(team.clone()), ..Present::default() };
        let outer = PRESENT.replace(own);
        begin(&[team.fork]);
        work();
        let last = end();
        locked(&team.ends).push(last);
        PRESENT.set(outer);
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.0.iter().for_each(|team| begin(&locked(&team.ends)));
    }
}

/// Any thread of the team could have done what this one does next.
#[inline(never)]
pub fn next_task() {
    let team = IS_ON.load(Relaxed).then(|| PRESENT.with_borrow(|own| own.team.clone()));
    if let Some(team) = team.flatten() {
        let last = end();
        locked(&team.ends).push(last);
        begin(&[team.fork]);
    }
}

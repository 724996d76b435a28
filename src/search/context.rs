//! What a search may use, and when it must stop.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicIsize};
use std::time::Duration;

use bytemuck::Pod;
use web_time::Instant;

use super::peers::Peers;
use super::space::Work;
use crate::common::error::{Error, Limit, Stop};
use crate::run::memory::{Budget, KIB};
use crate::run::options::Visited;
use crate::run::parallel;
use crate::run::progress::{Observer, Progress};
use crate::store::{Disk, Job, WorkFolder};

/// Where to spill and checkpoint.
#[derive(Clone, Debug)]
pub struct Storage {
    pub folder: PathBuf,
    pub disk: Disk,
    /// The least time between checkpoints.
    pub interval: Duration,
    /// Whether the folder is deleted once its job is finished.
    pub temporary: bool,
}

impl Storage {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, disk: Disk::default(), interval: Duration::from_secs(2), temporary: false }
    }

    pub fn open(&self, job: Job) -> Result<WorkFolder, Stop> {
        WorkFolder::open(&self.folder, job, self.disk.clone(), self.interval)
    }

    /// Whether the folder is temporary, and its job has ended in a way that it is unlikely to resume.
    pub fn is_spent(&self, limit: Option<Limit>) -> bool {
        self.temporary && !matches!(limit, Some(Limit::Interrupted | Limit::Disk))
    }

    pub fn within(&self, name: &str) -> Self {
        Self { folder: self.folder.join(name), ..self.clone() }
    }
}

/// Sizes that change the speed but not the result. Tests shrink them to reach the wide paths.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The successors that make it worth waking one more worker.
    pub grain: usize,
    /// The bytes of keys that go through one table: it should stay in a core's own cache.
    pub partition: usize,
    /// The least bytes of successors to gather before sifting them.
    pub wave: usize,
    /// The least size of a key, in bits.
    pub key_bits: u32,
    /// Whether keys are tight even without a work folder.
    pub tight: bool,
    /// The work for which a proof runs alone, before its puzzle counts as large.
    pub patience: Work,
    /// The work after which a search for the goal stops, as it would at a deadline.
    pub max_work: Option<Work>,
    /// The most entries in each of the first tables of bounds.
    pub table_size: u64,
    /// Whether a family is searched by sets of layouts wherever it can be, or nowhere.
    pub by_sets: Option<bool>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            grain: 2048,
            partition: 256 * KIB,
            wave: 256 * KIB * KIB,
            key_bits: 0,
            tight: false,
            patience: 3e7,
            max_work: None,
            table_size: 1 << 20,
            by_sets: None,
        }
    }
}

/// The surroundings of one search. It runs on the current rayon pool.
#[derive(Clone)]
pub struct Context {
    pub budget: Budget,
    pub visited: Visited,
    pub max_states: Option<u64>,
    pub deadline: Option<Instant>,
    pub interrupt: Option<Arc<AtomicBool>>,
    pub progress: Option<Observer>,
    pub storage: Option<Storage>,
    pub peers: Option<Arc<dyn Peers>>,
    /// If other searches share the pool: how many of its threads neither have one nor help one.
    pub spare_threads: Option<Arc<AtomicIsize>>,
    pub tuning: Tuning,
}

/// Threads that no other search counts on, until this is dropped.
pub struct ThreadClaim<'a> {
    spare: Option<&'a AtomicIsize>,
    helpers: isize,
}

impl ThreadClaim<'_> {
    pub fn threads(&self) -> usize {
        1 + self.helpers as usize
    }
}

impl Drop for ThreadClaim<'_> {
    fn drop(&mut self) {
        if let Some(spare) = self.spare.filter(|_| self.helpers > 0) {
            spare.fetch_add(self.helpers, Relaxed);
        }
    }
}

impl Context {
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            visited: Visited::Auto,
            max_states: None,
            deadline: None,
            interrupt: None,
            progress: None,
            storage: None,
            peers: None,
            spare_threads: None,
            tuning: Tuning::default(),
        }
    }

    /// The same memory and the same signal, for a side search that is this process's alone.
    pub fn aside(&self) -> Self {
        let (interrupt, tuning) = (self.interrupt.clone(), self.tuning);
        let spare_threads = self.spare_threads.clone();
        Self { interrupt, tuning, spare_threads, ..Self::new(self.budget.clone()) }
    }

    /// The same, but reporting no progress.
    pub fn quiet(&self) -> Self {
        Self { progress: None, ..self.clone() }
    }

    /// Claims up to so many threads, the caller's among them, from those that are spare just now.
    pub fn claim_threads(&self, wanted: usize) -> ThreadClaim<'_> {
        let more = wanted.min(rayon::current_num_threads()).saturating_sub(1) as isize;
        let spare = self.spare_threads.as_deref().filter(|_| more > 0);
        let take = |left: isize| (left > 0).then(|| left - left.min(more));
        let claim = |spare: &AtomicIsize| {
            spare.fetch_update(Relaxed, Relaxed, take).map_or(0, |left| left.min(more))
        };
        ThreadClaim { spare, helpers: spare.map_or(more, claim) }
    }

    /// The result of `work` on each item, in order, from any threads that come free meanwhile.
    /// Each of those makes its `scratch` once. A limit is looked for before each item.
    pub fn map<I: Send, S, T: Send>(
        &self,
        items: impl ExactSizeIterator<Item = I> + Send,
        scratch: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, I) -> T + Sync,
    ) -> Result<Vec<T>, Limit> {
        let checked = |own: &mut S, item| self.check().map(|()| work(own, item));
        parallel::all_ok(parallel::map_with(items, scratch, checked))
    }

    /// Writes to each page of a new table of zeros. A page that is read first is mapped twice, and the
    /// second time interrupts every other core.
    pub fn touch(&self, zeros: &mut [u64]) -> Result<(), Limit> {
        const WORDS_A_PAGE: usize = 512;
        let parts = zeros.chunks_mut((zeros.len() / 256).max(32 * WORDS_A_PAGE));
        let touch = |(): &mut (), part: &mut [u64]| {
            part.iter_mut().step_by(WORDS_A_PAGE).for_each(|word| *word = 0);
        };
        self.map(parts, || (), touch).map(drop)
    }

    /// Cheap enough for every block, but not for every key.
    pub fn check(&self) -> Result<(), Limit> {
        if self.interrupt.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            Err(Limit::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    /// As [`check`](Self::check), for the `step`th turn of a loop over keys. Most turns are free.
    #[inline]
    pub fn check_at(&self, step: usize) -> Result<(), Limit> {
        if step.is_multiple_of(4096) { self.check() } else { Ok(()) }
    }

    /// Reports a finished level.
    pub fn report_level(&self, depth: usize, states: u64) {
        self.report(Progress { depth: Some(depth as u32), done: states, ..Progress::default() });
    }

    pub fn report(&self, progress: Progress) {
        if let Some(observer) = &self.progress {
            observer.tell(Progress { memory: self.budget.used(), ..progress });
        }
    }

    pub fn check_states(&self, states: u64) -> Result<(), Limit> {
        if self.max_states.is_some_and(|most| states > most) { Err(Limit::States) } else { Ok(()) }
    }

    /// Tells the other processes, if any, that this one stops. A failure is passed on as an error.
    pub fn give_up(&self, stop: Stop) -> Result<Limit, Error> {
        self.peers.iter().for_each(|peers| peers.abort(&stop));
        stop.into_limit()
    }

    /// Every process's items.
    pub fn gather<T: Pod>(&self, own: Vec<T>) -> Result<Vec<T>, Stop> {
        match &self.peers {
            Some(peers) => peers.gather(&own),
            None => Ok(own),
        }
    }

    /// Each number summed over the processes.
    pub fn sum<const N: usize>(&self, own: [u64; N]) -> Result<[u64; N], Stop> {
        self.peers.as_ref().map_or(Ok(own), |peers| peers.sum(own))
    }
}

//! The level loop: one call, one level.

use std::mem::take;

use rustc_hash::FxHashSet;

use super::context::{Context, ThreadClaim};
use super::level::{Level, Reader, Store};
use super::narrow::NarrowLevel;
use super::shared::{SharedVisited, WindowSet};
use super::space::{Space, Tally, Watch, Work};
use super::wide::{LevelSizes, WideLevel};
use super::worker::{LevelTask, Worker};
use super::{dense, hash};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::memory::{Budget, KIB};
use crate::run::options::Visited;
use crate::run::parallel;
use crate::store::Retention;

/// A worker's buffers and table come to about this many partitions.
const WORKER_PARTITIONS: usize = 24;
/// Of those, the expander's and the reader's lists, which take no lease as they grow.
const UNMETERED_PARTITIONS: usize = 6;
/// A run is as long as this many partitions.
const RUN_PARTITIONS: usize = 4;
const SEEDS_A_TASK: usize = 1 << 13;

/// Whether levels are kept once they leave the window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum History {
    Keep,
    Drop,
}

/// Where a search stands, apart from its keys. It is the same in every process of a cluster.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct FrontierInfo {
    /// The frontier's distance from the seeds.
    depth: usize,
    /// The keys in the frontier.
    width: u64,
    /// The last level's moves for each state, rounded up: the forecast for the next.
    branching: u64,
}

impl FrontierInfo {
    fn of_seeds(count: usize) -> Self {
        Self { depth: 0, width: count as u64, branching: 8 }
    }
}

/// A breadth-first search that its caller advances a level at a time.
pub struct Bfs<'a, K> {
    pub(super) space: &'a dyn Space<K>,
    pub(super) context: &'a Context,
    pub(super) store: Store,
    /// The frontier is the last.
    pub(super) levels: Vec<Level<K>>,
    pub(super) info: FrontierInfo,
    work: Work,
    history: History,
    /// The levels before this one are on disk, and closed.
    evicted: usize,
    dense: Option<&'a dyn SharedVisited<K>>,
    shared: Option<WindowSet<K>>,
    workers: Vec<Worker<'a, K>>,
    /// What the workers lease.
    worker_budget: Budget,
    /// How many workers the budget can equip, and their partition size in bytes.
    most_workers: usize,
    partition: usize,
    block_len: usize,
    narrow: NarrowLevel,
    wide: WideLevel<K>,
}

impl<'a, K: Bits> Bfs<'a, K> {
    /// A search whose frontier is the distinct `seeds`.
    pub fn new(
        space: &'a dyn Space<K>,
        seeds: &[K],
        history: History,
        store: &Store,
        context: &'a Context,
    ) -> Result<Self, Stop> {
        let frontier = match &context.peers {
            Some(peers) => {
                let own = |key: &K| hash::owner(*key, peers.count()) == peers.rank();
                Level::new(&seeds.iter().copied().filter(own).collect::<Vec<_>>(), store)?
            }
            None => Level::partitioned(seeds, store)?,
        };
        Self::resume(
            space,
            vec![frontier],
            FrontierInfo::of_seeds(seeds.len()),
            history,
            store,
            context,
        )
    }

    /// The same with no work folder.
    pub fn in_memory(
        space: &'a dyn Space<K>,
        seeds: &[K],
        history: History,
        context: &'a Context,
    ) -> Result<Self, Stop> {
        Self::new(space, seeds, history, &Store::new(space, &context.budget, None), context)
    }

    /// A search that marks states in an empty `set` of its caller's, and keeps no history. The seeds
    /// may repeat.
    pub fn dense(
        space: &'a dyn Space<K>,
        seeds: Vec<K>,
        set: &'a dyn SharedVisited<K>,
        context: &'a Context,
    ) -> Result<Self, Stop> {
        let store = &Store::new(space, &context.budget, None);
        let claim = |(): &mut (), seeds: &[K]| {
            let mut fresh = seeds.to_vec();
            let won = set.claim(seeds, &mut fresh);
            store.keep(&fresh[..won], Retention::Lasting)
        };
        let parts = context.map(seeds.chunks(SEEDS_A_TASK), || (), claim)?;
        let mut parts = parallel::all_ok(parts)?;
        parts.extend(parts.is_empty().then(|| store.keep(&[], Retention::Lasting)).transpose()?);
        let frontier = Level::from_parts(parts);
        let info = FrontierInfo::of_seeds(frontier.len());
        let search = Self::resume(space, vec![frontier], info, History::Drop, store, context)?;
        Ok(Self { dense: Some(set), shared: None, ..search })
    }

    /// Before the first step: marks states in an empty `set` of the caller's, in place of a window.
    pub fn mark_in(&mut self, set: &'a dyn SharedVisited<K>) -> Result<(), Stop> {
        let mut seeds = self.frontier().to_vec(&self.store)?;
        set.claim(&seeds.clone(), &mut seeds);
        self.dense = Some(set);
        Ok(())
    }

    pub(super) fn resume(
        space: &'a dyn Space<K>,
        mut levels: Vec<Level<K>>,
        info: FrontierInfo,
        history: History,
        store: &Store,
        context: &'a Context,
    ) -> Result<Self, Stop> {
        for level in levels.iter_mut().rev().take(2) {
            level.reopened(store)?.into_iter().for_each(|open| *level = open);
        }
        // A quarter of the budget equips the workers: with smaller partitions first, then fewer.
        let partitions = context.budget.limit() / 4 / WORKER_PARTITIONS;
        let most_workers = rayon::current_num_threads().min(partitions / (32 * KIB)).max(1);
        let partition = context.tuning.partition.min(partitions / most_workers);
        let mut search = Self {
            space,
            context,
            store: store.clone(),
            levels,
            info,
            work: 0.0,
            history,
            evicted: 0,
            dense: None,
            shared: None,
            workers: Vec::new(),
            worker_budget: context.budget.portion(usize::MAX),
            most_workers,
            partition: partition.max(16 * size_of::<K>()),
            block_len: space.block_len(),
            narrow: NarrowLevel::default(),
            wide: WideLevel::new(),
        };
        if context.visited == Visited::Dashmap && context.peers.is_none() {
            search.shared =
                Some(WindowSet::new(&context.budget.portion(context.budget.limit() / 2)));
            search.grow_shared_set();
            if let Some(set) = &search.shared {
                for level in search.window() {
                    level.pick(store, &|keys, _| set.insert(keys))?;
                }
            }
        }
        Ok(search)
    }

    pub fn context(&self) -> &'a Context {
        self.context
    }

    pub fn depth(&self) -> usize {
        self.info.depth
    }

    /// The number of keys in the frontier.
    pub fn width(&self) -> u64 {
        self.info.width
    }

    pub fn is_exhausted(&self) -> bool {
        self.info.width == 0
    }

    /// Whether a few keys of the frontier show that there is another level. Not for a cluster.
    pub fn surely_goes_on(&self) -> Result<bool, Stop> {
        let Some(part) = self.frontier().parts.iter().find(|part| part.len() > 0) else {
            return Ok(false);
        };
        let (mut reader, mut expander) = (Reader::default(), self.space.expander());
        let few = &self.store.read(part, &mut reader)?[..part.len().min(self.block_len).min(8)];
        let successors: FxHashSet<K> = expander.expand(few).successors.iter().copied().collect();
        let among = |keys: &[K], old: &mut Vec<K>| {
            old.extend(keys.iter().filter(|key| successors.contains(key)));
        };
        let old = self.window().iter().map(|level| Ok(level.pick(&self.store, &among)?.len()));
        Ok(old.sum::<Result<usize, Stop>>()? < successors.len())
    }

    /// The number of successors that the next step is expected to make.
    pub fn forecast(&self) -> u64 {
        self.info.width * self.info.branching
    }

    /// The work of its steps so far, and that which the next is expected to take.
    pub fn work(&self) -> Work {
        self.work
    }

    pub fn next_work(&self) -> Work {
        self.space.work(self.width(), self.forecast())
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Every level kept, the frontier last.
    pub fn levels(&self) -> &[Level<K>] {
        &self.levels
    }

    fn frontier(&self) -> &Level<K> {
        self.levels.last().expect("there is always a frontier")
    }

    fn window(&self) -> &[Level<K>] {
        &self.levels[self.levels.len().saturating_sub(2)..]
    }

    /// The level before the frontier, or nothing before the first step.
    pub fn last_expanded(&self) -> Result<Vec<K>, Stop> {
        if let [level, _] = self.window() { level.to_vec(&self.store) } else { Ok(Vec::new()) }
    }

    /// What `pick` picks from the frontier.
    pub fn pick(&self, pick: &(dyn Fn(&[K], &mut Vec<K>) + Sync)) -> Result<Vec<K>, Stop> {
        self.context.gather(self.frontier().pick(&self.store, pick)?)
    }

    /// Leaves in the frontier only what `keep` picks from it. Not for a cluster.
    ///
    /// The window stays sound if a key that is dropped would be dropped from every later level too.
    /// Otherwise old keys can come back, which wastes time but shortens no path.
    pub fn retain(&mut self, keep: &(dyn Fn(&[K], &mut Vec<K>) + Sync)) -> Result<(), Stop> {
        // Both would go on holding the keys that are dropped.
        self.shared = None;
        self.narrow.forget();
        let frontier = self.levels.last_mut().expect("there is always a frontier");
        let result = frontier.retain(&self.store, keep);
        self.info.width = frontier.len() as u64;
        result
    }

    /// The keys in both frontiers.
    pub fn meet(&self, other: &Self) -> Result<Vec<K>, Stop> {
        self.context.gather(self.frontier().intersect(other.frontier(), &self.store)?)
    }

    /// Frees the runs, if they take much of what another search may need.
    pub fn yield_memory(&mut self) {
        if self.context.budget.used() > self.context.budget.limit() / 4 {
            self.rest();
        }
    }

    /// Frees the buffers, which the next step makes again.
    pub fn rest(&mut self) {
        self.wide.release();
        self.narrow.forget();
        self.workers.clear();
    }

    /// Expands the frontier, whose tally is returned, and makes its new neighbours the frontier.
    /// After an error the levels are as they were, fit to be saved, but the search cannot go on.
    pub fn step(&mut self, watch: Watch<K>) -> Result<Tally<K>, Stop> {
        self.step_if(watch, |_| Ok(()))
    }

    /// As [`step`](Self::step), but first lets `accept` see this process's tally, and fail the step.
    pub fn step_if(
        &mut self,
        watch: Watch<K>,
        accept: impl FnOnce(&Tally<K>) -> Result<(), Stop>,
    ) -> Result<Tally<K>, Stop> {
        self.context.check()?;
        if self.store.segments.is_some()
            && (self.store.room.used() > self.store.room.limit() / 2
                || self.window()[0].has_spilled())
        {
            self.evict(self.levels.len().saturating_sub(2))?;
        }
        self.grow_shared_set();
        let (next, tally) = self.expand(watch)?;
        accept(&tally)?;
        let Tally { states, arcs, goals, marked } = tally;
        let [states, arcs, goals, width] =
            self.context.sum([states, arcs, goals, next.len() as u64])?;

        if let [leaving, _] = self.window() {
            if let Some(set) = &self.shared {
                leaving.pick(&self.store, &|keys, _| set.remove(keys))?;
            }
            if self.history == History::Drop {
                self.levels.remove(0);
                self.evicted = 0;
            }
        }
        self.levels.push(next);
        self.work += self.space.work(states, arcs);
        let branching = arcs.div_ceil(states.max(1));
        self.info = FrontierInfo { depth: self.info.depth + 1, width, branching };
        Ok(Tally { states, arcs, goals, marked })
    }

    /// Makes ready as many workers as the level's `successors` are worth.
    fn hire_workers(&mut self, successors: usize) -> Result<ThreadClaim<'a>, Stop> {
        // On a roomy board, the successors of a single layout can fill many partitions.
        let unit = self.partition.max(self.info.branching as usize * size_of::<K>() / 2);
        let affordable = (self.context.budget.limit() / 4 / WORKER_PARTITIONS / unit).max(1);
        let wanted = (successors / self.context.tuning.grain).min(self.most_workers);
        let claim = self.context.claim_threads(wanted.min(affordable));
        let workers = claim.threads();
        while self.workers.len() < workers {
            self.workers.push(Worker::new(self.space, &self.worker_budget));
        }
        // So that the expander's own lists stay within what is leased for them.
        let parents = self.partition / size_of::<K>() / self.info.branching.max(1) as usize;
        let block_len = parents.clamp(1, self.block_len);
        for worker in &mut self.workers[..workers] {
            worker.lease.cover(UNMETERED_PARTITIONS * unit)?;
            worker.counter.block_len = block_len;
        }
        Ok(claim)
    }

    /// Makes the next level: on one thread if it is narrow, and else on many.
    fn expand(&mut self, watch: Watch<K>) -> Result<(Level<K>, Tally<K>), Stop> {
        let Context { visited, peers, .. } = self.context;
        let successors = self.frontier().len().saturating_mul(self.info.branching as usize);
        let partition_len = self.partition / size_of::<K>();
        let claim = self.hire_workers(successors)?;
        let workers = claim.threads();
        let step = LevelTask {
            frontier: self.levels.last().expect("there is always a frontier"),
            window: &self.levels[self.levels.len().saturating_sub(2)..],
            claim: self.dense.or(self.shared.as_ref().map(|set| set as &dyn SharedVisited<K>)),
            watch,
            store: &self.store,
            context: self.context,
        };
        let fits_one_table =
            step.window.iter().map(Level::len).sum::<usize>().saturating_add(successors)
                <= 2 * partition_len;
        let next =
            if workers == 1 && fits_one_table && peers.is_none() && *visited != Visited::Partitions
            {
                self.narrow.step(&step, &mut self.workers[0])?
            } else if let Some(set) = self.dense.filter(|_| self.history == History::Drop) {
                dense::step(&step, set, &mut self.workers[..workers], partition_len)?
            } else {
                self.narrow.forget();
                let reserve = (workers * WORKER_PARTITIONS * self.partition)
                    .saturating_sub(self.worker_budget.used());
                let sizes = LevelSizes {
                    successors,
                    partition_len,
                    run_len: RUN_PARTITIONS * partition_len,
                    reserve,
                };
                self.wide.step(&step, &mut self.workers[..workers], &sizes)?
            };
        let tallies =
            self.workers[..workers].iter_mut().map(|worker| take(&mut worker.counter.tally));
        Ok((next, tallies.fold(Tally::default(), Tally::merge)))
    }

    /// A `DashSet` cannot spill, so partitions take over from one that would not fit.
    fn grow_shared_set(&mut self) {
        if self.shared.is_some() {
            let keys =
                self.window().iter().map(Level::len).sum::<usize>() + self.forecast() as usize;
            self.shared.take_if(|set| set.make_room(keys).is_err());
        }
    }

    /// Moves the levels before `end` to disk.
    pub(super) fn evict(&mut self, end: usize) -> Result<(), Stop> {
        self.store.evict(&mut self.levels[self.evicted.min(end)..end])?;
        let old = end.min(self.levels.len().saturating_sub(2));
        self.levels[self.evicted.min(old)..old].iter_mut().for_each(Level::close);
        self.evicted = self.evicted.max(old);
        Ok(())
    }
}

//! A level on many threads, in two phases that share nothing but a task counter.
//!
//! *Scatter*: workers expand slices of the frontier and sort the successors into [`SortedRun`]s by hash.
//! *Sift*: one worker takes each partition, loads the window's share of it into a private table,
//! and keeps the successors that are new.
//!
//! If the runs outgrow their allowance, they are sifted early and the scatter goes on. In a cluster,
//! successors reach their owner between the two phases.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::hash;
use super::level::{Level, Part};
use super::peers::Peers;
use super::run::SortedRun;
use super::worker::{Buffer, LevelTask, Worker};
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::run::heap::prefetch;
use crate::run::memory::{Budget, Lease};
use crate::run::parallel::{self, Tickets};
use crate::store::Retention;

/// A run has at least so many keys for each partition, so it grows with their number...
const KEYS_A_PARTITION: usize = 8;
/// ...until the workers' runs would take this share of the budget.
const RUN_SHARE: usize = 32;
/// The lists of parts are in memory, so there is one partition at most for this much of the budget...
const BUDGET_A_PARTITION: usize = 6 << 10;
/// ...and early sifts are merged once there is a part for every this much of it.
const BUDGET_A_SPILL: usize = 1 << 10;

/// The most keys of the next run that are fetched ahead.
const PREFETCHED: usize = 512;

/// The sizes for one level.
pub struct LevelSizes {
    /// The expected number of successors.
    pub successors: usize,
    /// The keys that should go through one table.
    pub partition_len: usize,
    /// The keys in a run, unless there are very many partitions.
    pub run_len: usize,
    /// The bytes by which the workers' own buffers may yet grow.
    pub reserve: usize,
}

/// A worker's runs, and its place in the frontier.
#[repr(align(128))]
struct WorkerRuns<K> {
    /// Kept from level to level, which saves faulting their pages in again.
    runs: Vec<(SortedRun<K>, Lease)>,
    filled: usize,
    /// The rest of a slice that was broken off.
    unfinished: Option<Slice>,
    /// For each process, the successors that it owns.
    outboxes: Vec<Vec<K>>,
}

#[derive(Clone)]
struct Slice {
    part: usize,
    keys: Range<usize>,
}

type WorkerJob<'a, K> = &'a (dyn Fn(&mut Worker<K>, &mut WorkerRuns<K>) -> Result<(), Stop> + Sync);

/// What lasts between wide levels.
pub struct WideLevel<K> {
    worker_runs: Vec<WorkerRuns<K>>,
    /// For the successors on their way to other processes.
    transit: Option<Lease>,
}

/// What the workers share during one level.
struct Shared<'a, K> {
    step: &'a LevelTask<'a, K>,
    bits: u32,
    run_len: usize,
    /// Each part of the frontier is cut into this many slices.
    cuts: usize,
    next_slice: Tickets,
    /// The runs that may still be filled before a sift.
    runs_left: AtomicUsize,
    /// For each partition, what earlier sifts kept.
    sifted: Vec<Mutex<Vec<Part<K>>>>,
}

impl<K: Bits> WideLevel<K> {
    pub fn new() -> Self {
        Self { worker_runs: Vec::new(), transit: None }
    }

    /// Returns the runs' memory to the budget.
    pub fn release(&mut self) {
        *self = Self::new();
    }

    pub fn step(
        &mut self,
        step: &LevelTask<K>,
        workers: &mut [Worker<K>],
        sizes: &LevelSizes,
    ) -> Result<Level<K>, Stop> {
        let peers = step.context.peers.as_deref();
        let new_runs =
            || WorkerRuns { runs: Vec::new(), filled: 0, unfinished: None, outboxes: Vec::new() };
        self.worker_runs.resize_with(workers.len(), new_runs);
        workers.iter_mut().for_each(|worker| worker.buffer.clear());
        let (window, budget): (usize, _) =
            (step.window.iter().map(Level::len).sum(), step.store.budget.limit());
        let tasks = if workers.len() > 1 { 4 * workers.len() } else { 1 };
        let partitions = (window.saturating_add(sizes.successors) / sizes.partition_len).max(tasks);
        let longest_run = (budget / RUN_SHARE / workers.len() / size_of::<K>()).max(sizes.run_len);
        let affordable = (budget / BUDGET_A_PARTITION).min(longest_run / KEYS_A_PARTITION).max(1);
        let bits = partitions.next_power_of_two().min(affordable).ilog2();
        let run_len = sizes.run_len.max(KEYS_A_PARTITION << bits);
        if let Some(peers) = peers {
            let round = (workers.len() * run_len).min(sizes.successors) * size_of::<K>();
            let lease = self.transit.get_or_insert_with(|| step.store.budget.empty_lease());
            lease.cover(peers.transit_bytes(round))?;
        }
        let _lists = step.store.budget.lease(64 << bits)?;
        let shared = Shared {
            step,
            bits,
            run_len,
            cuts: tasks.div_ceil(step.frontier.parts.len()),
            next_slice: Tickets::default(),
            runs_left: 0.into(),
            sifted: (0..1 << bits).map(|_| Mutex::default()).collect(),
        };

        loop {
            shared.runs_left.store(self.allowance(&shared, window, sizes.reserve)?, Relaxed);
            let mut done = false;
            while !done && shared.runs_left.load(Relaxed) > 0 {
                self.each(workers, &|worker, own| shared.scatter(worker, own))?;
                done = self.worker_runs.iter().all(|own| own.unfinished.is_none());
                if let Some(peers) = peers {
                    done = self.trade(&shared, workers, peers, done)?;
                }
            }
            if peers.is_some() {
                self.each(workers, &|worker, own| shared.seal(&mut worker.buffer, own))?;
            }
            self.sift(&shared, workers, done)?;
            if done {
                break;
            }
        }
        step.store.segments.as_ref().map_or(Ok(()), |segments| segments.clear_scratch())?;
        let parts =
            shared.sifted.into_iter().flat_map(|parts| parts.into_inner().expect("no panic"));
        Ok(Level::from_parts(parts.collect()))
    }

    fn each(&mut self, workers: &mut [Worker<K>], work: WorkerJob<K>) -> Result<(), Stop> {
        let pairs = workers.iter_mut().zip(&mut self.worker_runs);
        parallel::try_each(pairs, |(worker, own)| work(worker, own))
    }

    /// How many runs to fill before the next sift. Any beyond that number are freed.
    fn allowance(
        &mut self,
        shared: &Shared<K>,
        window: usize,
        reserve: usize,
    ) -> Result<usize, Limit> {
        let LevelTask { store, context, .. } = shared.step;
        let held =
            self.worker_runs.iter().flat_map(|own| &own.runs).map(|(_, lease)| lease.bytes());
        let free = (store.budget.free() + held.sum::<usize>()).saturating_sub(reserve);
        let window_bytes = window * size_of::<K>();
        let bytes = match store.segments {
            Some(_) => free.saturating_sub(store.room.free() + (256 << shared.bits)) / 8 * 7,
            // Every sift reads the window again, so a sliver of memory would take for ever.
            None if free < window_bytes / 8 => return Err(Limit::Memory),
            // The other half is for what the sift keeps.
            None => free / 2,
        };
        let bytes = bytes.min(context.tuning.wave.max(4 * window_bytes));
        let runs = bytes / SortedRun::<K>::bytes(shared.run_len, shared.bits);
        // Each worker may end on a run beyond the allowance.
        let (workers, each) = (self.worker_runs.len(), runs / self.worker_runs.len());
        self.worker_runs.iter_mut().for_each(|own| own.runs.truncate(each));
        Ok(runs.saturating_sub(workers).max(1))
    }

    /// Sends the successors that others own, and takes in those that they found. Returns whether
    /// every process is `done`.
    fn trade(
        &mut self,
        shared: &Shared<K>,
        workers: &mut [Worker<K>],
        peers: &dyn Peers,
        done: bool,
    ) -> Result<bool, Stop> {
        let message = |rank: usize| {
            let mut boxes: Vec<&[u8]> = self
                .worker_runs
                .iter()
                .map(|own| bytemuck::cast_slice(&own.outboxes[rank]))
                .collect();
            let flag = [u8::from(done)];
            boxes.push(&flag);
            boxes.concat()
        };
        let messages = peers.exchange(parallel::map(0..peers.count(), message))?;
        let messages = messages.iter().filter_map(|message| message.split_last());
        let chunk = shared.run_len.div_ceil(8) * size_of::<K>();
        let chunks: Vec<_> = messages.clone().flat_map(|(_, keys)| keys.chunks(chunk)).collect();
        let next = Tickets::default();
        self.each(workers, &|worker, own| {
            while let Some(bytes) = chunks.get(next.next()) {
                let count = bytes.len() / size_of::<K>();
                shared.make_room(count, &mut worker.buffer, own)?;
                worker.buffer.append(count, |room| {
                    bytemuck::cast_slice_mut(room).copy_from_slice(bytes);
                    count
                })?;
            }
            Ok(())
        })?;
        Ok(messages.clone().all(|(&done, _)| done != 0))
    }

    fn sift(
        &mut self,
        shared: &Shared<K>,
        workers: &mut [Worker<K>],
        last: bool,
    ) -> Result<(), Stop> {
        let filled = self.worker_runs.iter().flat_map(|own| &own.runs[..own.filled]);
        let runs: Vec<_> = filled.map(|(run, _)| run).collect();
        let next = Tickets::default();
        parallel::try_each(workers.iter_mut(), |worker| {
            let partitions = std::iter::repeat_with(|| next.next());
            let mut partitions = partitions.take_while(|&index| index < shared.sifted.len());
            partitions.try_for_each(|index| shared.sift(index, &runs, worker, last))
        })?;
        self.worker_runs.iter_mut().for_each(|own| own.filled = 0);
        Ok(())
    }
}

impl<K: Bits> Shared<'_, K> {
    fn budget(&self) -> &Budget {
        &self.step.store.budget
    }

    fn next_slice(&self) -> Option<Slice> {
        let number = self.next_slice.next();
        let (part, cut) = (number / self.cuts, number % self.cuts);
        let len = self.step.frontier.parts.get(part)?.len();
        Some(Slice { part, keys: len * cut / self.cuts..len * (cut + 1) / self.cuts })
    }

    /// Expands slices until there are none, or until it is time to sift or to trade.
    fn scatter(&self, worker: &mut Worker<K>, own: &mut WorkerRuns<K>) -> Result<(), Stop> {
        let LevelTask { frontier, claim, watch, store, context, .. } = *self.step;
        let Worker { counter, buffer, reader, .. } = worker;
        let peers = context.peers.as_deref();
        own.outboxes.resize(peers.map_or(0, |peers| peers.count()), Vec::new());
        own.outboxes.iter_mut().for_each(Vec::clear);
        let mut unsent = 0;
        'slices: while let Some(mut slice) = own.unfinished.take().or_else(|| self.next_slice()) {
            let keys = &store.read(&frontier.parts[slice.part], reader)?[slice.keys.clone()];
            for block in keys.chunks(counter.block_len) {
                context.check()?;
                if self.runs_left.load(Relaxed) == 0 || unsent >= self.run_len {
                    own.unfinished = Some(slice);
                    break 'slices;
                }
                slice.keys.start += block.len();
                let expansion = counter.expand(block, watch);
                let successors = expansion.successors;
                self.make_room(successors.len(), buffer, own)?;
                match (claim, peers) {
                    (Some(set), _) => buffer.append(successors.len(), |fresh| {
                        set.claim_successors(&expansion, fresh)
                    })?,
                    (None, Some(_)) => {
                        unsent += successors.len();
                        address(successors, &mut own.outboxes);
                    }
                    (None, None) => buffer.extend(successors)?,
                }
            }
        }
        if peers.is_none() { self.seal(buffer, own) } else { Ok(()) }
    }

    fn make_room(
        &self,
        more: usize,
        buffer: &mut Buffer<K>,
        own: &mut WorkerRuns<K>,
    ) -> Result<(), Stop> {
        if buffer.len() + more > self.run_len { self.seal(buffer, own) } else { Ok(()) }
    }

    /// Sorts the buffer into a run.
    fn seal(&self, buffer: &mut Buffer<K>, own: &mut WorkerRuns<K>) -> Result<(), Stop> {
        if buffer.len() == 0 {
            return Ok(());
        }
        if own.filled == own.runs.len() {
            own.runs.push((SortedRun::new(), self.budget().empty_lease()));
        }
        let (run, lease) = &mut own.runs[own.filled];
        // Rounded up, so that full runs are all alike and never need to grow.
        let room = buffer.len().next_power_of_two().min(self.run_len).max(buffer.len());
        lease.cover(SortedRun::<K>::bytes(room, self.bits))?;
        run.reserve(room);
        run.fill(buffer.keys(), self.step.store.scrambler, self.bits);
        own.filled += 1;
        buffer.clear();
        self.runs_left.update(Relaxed, Relaxed, |left| left.saturating_sub(1));
        Ok(())
    }

    /// Removes the duplicates of one partition.
    fn sift(
        &self,
        index: usize,
        runs: &[&SortedRun<K>],
        worker: &mut Worker<K>,
        last: bool,
    ) -> Result<(), Stop> {
        let LevelTask { window, claim, store, context, .. } = *self.step;
        let Worker { table, buffer: fresh, reader, .. } = worker;
        context.check()?;
        let sifted = &mut *self.sifted[index].lock().expect("no panic");
        // Reading the disk again at each early sift would be quadratic, so that is put off.
        let is_crowded = sifted.len() >= (store.budget.limit() / BUDGET_A_SPILL) >> self.bits;
        let thorough = last || store.segments.is_none() || is_crowded;
        let earlier = if thorough { std::mem::take(sifted) } else { Vec::new() };
        let window = if thorough && claim.is_none() { window } else { &[] };
        let known = window.iter().flat_map(|level| level.covering(index, self.bits));

        let found = runs.iter().map(|run| run.partition(index));
        if claim.is_none() {
            let stored = known.clone().chain(&earlier).map(Part::len);
            table.reset(2 * stored.chain(found.clone().map(<[K]>::len)).sum::<usize>())?;
        }
        for part in known {
            table.insert(store.read(part, reader)?);
        }
        fresh.clear();
        let mut admit = |keys: &[K]| match claim {
            Some(_) => fresh.extend(keys),
            None => fresh.append(keys.len(), |room| table.admit(keys, room)),
        };
        for part in earlier {
            admit(store.read(&part, reader)?)?;
        }
        let mut found = found.peekable();
        while let Some(keys) = found.next() {
            // Each run's share is too short for the processor to learn that it is read in order.
            found.peek().into_iter().for_each(|next| prefetch(&next[..next.len().min(PREFETCHED)]));
            admit(keys)?;
        }
        sifted.reserve_exact(1);
        sifted.push(
            store.keep(fresh.keys(), if last { Retention::Lasting } else { Retention::Scratch })?,
        );
        fresh.clear();
        Ok(())
    }
}

/// Puts each key in its owner's outbox.
fn address<K: Bits>(keys: &[K], outboxes: &mut [Vec<K>]) {
    let processes = outboxes.len();
    for &key in keys {
        outboxes[hash::owner(key, processes)].push(key);
    }
}

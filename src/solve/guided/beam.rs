//! A beam search: the level loop, keeping only about so many layouts of each level.
//!
//! The width is shared among the [`Stages`], with more for those nearer the goal, so that layouts
//! which have come far never crowd out those which prepared better. Within a stage the lowest
//! [`Scores`] are kept. A sample of each level shows where to cut, and the cut is made in the move
//! generator, so that most successors never get a key.

use std::sync::{Arc, Mutex, RwLock};

use super::bloom::BloomFilter;
use super::judge::{Judge, JudgeBuffers, Log, Policy, Purpose};
use super::quotas::Quotas;
use super::scores::{ROW_BYTES, Scores, Scoring};
use super::stages::Stages;
use super::trial::{Arrival, Trial};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{Engine, Generate};
use crate::run::memory::bytes_of;
use crate::run::parallel;
use crate::run::parallel::Pool;
use crate::search::{BLOCK, Bfs, Expand, Expansion, History, Space, Work};

/// One layout in so many is expanded twice, as a sample...
const SAMPLED: u64 = 8;
/// ...but no fewer layouts than the first of these, nor more than the second.
const SAMPLE: (u64, u64) = (256, 8192);

/// For each layout of the width: a few hashes, in lists that may be half empty.
const PASSED_BYTES: usize = 48;

/// The shape of one beam.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    pub scoring: Scoring,
    pub width: u64,
    /// The most levels to go.
    pub depth: u32,
}

/// The engine's layouts, with only the moves that pass the policy.
struct Narrowed<'a, K> {
    engine: &'a Engine<K>,
    stages: &'a Stages,
    policy: RwLock<Policy<'a>>,
    /// Those of every worker.
    logs: Mutex<Vec<Arc<Mutex<Log>>>>,
}

struct BeamWorker<'a, 'b, K> {
    space: &'a Narrowed<'b, K>,
    purpose: Purpose,
    generator: Box<dyn Generate<K> + 'a>,
    scratch: JudgeBuffers,
    log: Arc<Mutex<Log>>,
}

impl<'b, K: Bits> Narrowed<'b, K> {
    fn worker(&self, purpose: Purpose) -> BeamWorker<'_, 'b, K> {
        let (generator, log) = (self.engine.generator(), Arc::default());
        self.logs.lock().expect("no panic").push(Arc::clone(&log));
        BeamWorker { space: self, purpose, generator, scratch: JudgeBuffers::default(), log }
    }
}

impl<K: Bits> Space<K> for Narrowed<'_, K> {
    fn key_width(&self) -> u32 {
        self.engine.key_width()
    }

    fn work(&self, states: u64, arcs: u64) -> Work {
        self.engine.work(2 * states, arcs)
    }

    /// Longer than the engine's, since most of a block's moves stay as four bytes.
    fn block_len(&self) -> usize {
        (self.engine.block_len() * size_of::<K>() / 4).min(BLOCK)
    }

    fn expander(&self) -> Box<dyn Expand<K> + '_> {
        Box::new(self.worker(Purpose::Advance))
    }
}

impl<K: Bits> Expand<K> for BeamWorker<'_, '_, K> {
    fn expand<'a>(&'a mut self, parents: &'a [K]) -> Expansion<'a, K> {
        let (Narrowed { stages, policy, .. }, purpose) = (self.space, self.purpose);
        let (scratch, log) = (&mut self.scratch, &mut *self.log.lock().expect("no panic"));
        self.generator.expand_chosen(parents, &mut Judge { stages, policy, purpose, scratch, log })
    }
}

impl Beam {
    /// A solution, unless the beam dies out or comes to its depth first.
    pub fn search<K: Bits>(self, trial: &Trial<K>, stages: &Stages) -> Result<Arrival, Stop> {
        let (engine, budget) = (trial.engine, &trial.context.budget);
        let areas = engine.family().kinds.iter().map(|kind| kind.shape.offsets.len());
        let policy = Policy {
            scores: Scores::new(stages, areas, self.scoring),
            cuts: Vec::new(),
            kept: BloomFilter::new(self.width * u64::from(self.depth), budget)?,
        };
        // Each worker has a third of a row for its sightings, and a hash for each layout that passes.
        let row = stages.terms.len() * ROW_BYTES * (3 + rayon::current_num_threads()) / 3;
        let _lease = budget.lease(
            bytes_of(self.width, PASSED_BYTES).saturating_add(bytes_of(stages.left.len(), row)),
        )?;
        let space = Narrowed { engine, stages, policy: policy.into(), logs: Mutex::default() };
        let samplers = Pool::new(|| space.worker(Purpose::Sample));
        let mut search = Bfs::in_memory(&space, &[trial.start()], History::Keep, trial.context)?;
        let mut quotas = Quotas::new(&stages.left, self.scoring);
        // How many successors pass for each that proves distinct.
        let mut repeats = 1.0;
        while !search.is_exhausted() && search.depth() < self.depth as usize {
            let (drawn, rate) =
                trial.sample(&search, (search.width() / SAMPLED).clamp(SAMPLE.0, SAMPLE.1))?;
            parallel::map(drawn.chunks(space.block_len()), |block| {
                samplers.with(|own| _ = own.expand(block))
            });
            for log in &*space.logs.lock().expect("no panic") {
                quotas.add(log.lock().expect("no panic").sample.drain(..));
            }
            let cuts = quotas.cuts(self.width as f64 * repeats * rate);
            space.policy.write().expect("no panic").cuts = cuts;
            trial.meter.step(&mut search)?;
            let (ranked, passed) = learn(&space.policy, &space.logs);
            trial.meter.add(0, ranked as Work);
            repeats = passed as f64 / search.width().max(1) as f64;
            if let Some(path) = trial.arrival(&search)? {
                return Ok(Ok(path));
            }
        }
        Ok(Err(quotas.nearest()))
    }
}

/// Takes in what the workers noted during a level, and returns how many successors were ranked, and
/// how many passed.
fn learn(policy: &RwLock<Policy>, logs: &Mutex<Vec<Arc<Mutex<Log>>>>) -> (u64, usize) {
    let (policy, all) = (&mut *policy.write().expect("no panic"), logs.lock().expect("no panic"));
    let mut all: Vec<_> = all.iter().map(|log| log.lock().expect("no panic")).collect();
    all.iter_mut().for_each(|log| policy.scores.learn(&mut log.sightings));
    let passed: Vec<_> = all.iter().flat_map(|log| log.passed.chunks(1 << 13)).collect();
    let count = passed.iter().map(|hashes| hashes.len()).sum();
    parallel::map(passed.into_iter(), |hashes| {
        hashes.iter().for_each(|&hash| policy.kept.insert(hash));
    });
    all.iter_mut().for_each(|log| log.passed.clear());
    (all.iter_mut().map(|log| std::mem::take(&mut log.ranked)).sum(), count)
}

//! A beam search: the level loop, keeping only about so many layouts of each level.
//!
//! The width is shared among the [`Stages`], with more for those nearer the goal, so that layouts
//! which have come far never crowd out those which prepared better. Within a stage the lowest
//! [`Scores`] are kept. A sample of each level shows where to cut, and the cut is made in the move
//! generator, so that most successors never get a key.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, RwLock};

use super::bloom::BloomFilter;
use super::judge::{Judge, Log, Policy, Purpose, Scratch};
use super::path::Path;
use super::quotas::Quotas;
use super::scores::{ROW_BYTES, Scores, Scoring};
use super::stages::Stages;
use super::trial::Trial;
use crate::bits::Bits;
use crate::engine::{Engine, Generate};
use crate::error::Stop;
use crate::parallel::{self, Pool};
use crate::search::{BLOCK, Bfs, Expand, Expansion, History, Space};

/// One layout in so many is expanded twice, as a sample...
const SAMPLED: u64 = 8;
/// ...but no fewer layouts than the first of these, nor more than the second.
const SAMPLE: (u64, u64) = (64, 8192);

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

/// Moves from the start that bring the goal's pieces nearer.
pub struct Headway {
    pub path: Path,
    /// The steps that they have left after it.
    pub left: u32,
}

/// How a beam ends.
pub enum Ending {
    Solution(Path),
    /// It died out or came to its depth, perhaps nearer the goal than it began.
    Short(Option<Headway>),
}

/// The engine's layouts, with only the moves that pass the policy.
struct Narrowed<'a, K> {
    engine: &'a Engine<K>,
    stages: &'a Stages,
    policy: RwLock<Policy<'a>>,
    /// Those of every worker.
    logs: Mutex<Vec<Arc<Mutex<Log>>>>,
    /// The fewest steps left in any earlier level, and the least key with fewer in this one.
    nearest: AtomicU32,
    nearer: Mutex<Option<(u32, K)>>,
}

struct Worker<'a, 'b, K> {
    space: &'a Narrowed<'b, K>,
    purpose: Purpose,
    generator: Box<dyn Generate<K> + 'a>,
    scratch: Scratch,
    log: Arc<Mutex<Log>>,
}

impl<'b, K: Bits> Narrowed<'b, K> {
    fn worker(&self, purpose: Purpose) -> Worker<'_, 'b, K> {
        let (generator, log) = (self.engine.generator(), Arc::default());
        self.logs.lock().expect("no panic").push(Arc::clone(&log));
        Worker { space: self, purpose, generator, scratch: Scratch::default(), log }
    }
}

impl<K: Bits> Space<K> for Narrowed<'_, K> {
    fn key_width(&self) -> u32 {
        self.engine.key_width()
    }

    /// Longer than the engine's, since most of a block's moves stay as four bytes.
    fn block_len(&self) -> usize {
        (self.engine.block_len() * size_of::<K>() / 4).min(BLOCK)
    }

    fn expander(&self) -> Box<dyn Expand<K> + '_> {
        Box::new(self.worker(Purpose::Advance))
    }
}

impl<K: Bits> Expand<K> for Worker<'_, '_, K> {
    fn expand<'a>(&'a mut self, parents: &'a [K]) -> Expansion<'a, K> {
        let (Narrowed { stages, policy, .. }, purpose) = (self.space, self.purpose);
        let (scratch, log) = (&mut self.scratch, &mut *self.log.lock().expect("no panic"));
        let judge = &mut Judge { stages, policy, purpose, scratch, log };
        let expansion = self.generator.expand_chosen(parents, judge);
        let left =
            self.scratch.stages().map(|stage| stages.left[stage]).zip(parents.iter().copied());
        let nearest = self.space.nearest.load(Relaxed);
        if let Some(own) = left.filter(|&(left, _)| left < nearest).min() {
            let nearer = &mut *self.space.nearer.lock().expect("no panic");
            *nearer = Some(nearer.map_or(own, |other| other.min(own)));
        }
        expansion
    }
}

impl Beam {
    /// Searches from the start, or from the end of some `headway`.
    pub fn search<K: Bits>(
        self,
        trial: &Trial<K>,
        stages: &Stages,
        headway: Option<&Headway>,
    ) -> Result<Ending, Stop> {
        let (engine, budget) = (trial.engine, &trial.context.budget);
        let areas = engine.family().kinds.iter().map(|kind| kind.shape.offsets.len());
        let policy = Policy {
            scores: Scores::new(stages, areas, self.scoring),
            cuts: Vec::new(),
            kept: BloomFilter::new(self.width * u64::from(self.depth), budget)?,
        };
        // Each worker has a third of a row for its sightings, and a hash for each layout that passes.
        let row = stages.terms.len() * ROW_BYTES * (3 + rayon::current_num_threads()) / 3;
        let _lease = budget.lease(stages.left.len() * row + self.width as usize * PASSED_BYTES)?;
        let (logs, nearer) = Default::default();
        let nearest = headway.map_or(u32::MAX, |headway| headway.left).into();
        let space = Narrowed { engine, stages, policy: policy.into(), logs, nearest, nearer };
        let samplers = Pool::new(|| space.worker(Purpose::Sample));
        let before = || headway.into_iter().flat_map(|headway| headway.path.layouts(trial.puzzle));
        let seed = before().last().map_or(trial.start(), |layout| engine.key(&layout.0));
        let mut search = trial.search(&space, &[seed], History::Keep)?;
        let path_to = |search: &Bfs<K>, key, depth| {
            let after = search.trace(engine, key, depth)?.into_iter().skip(1);
            Ok::<_, Stop>(Path::through(
                trial.puzzle,
                before().chain(after.map(|key| engine.layout(key))),
            ))
        };
        let mut furthest = None;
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
            trial.step(&mut search)?;
            let passed = learn(&space.policy, &space.logs);
            repeats = passed as f64 / search.width().max(1) as f64;
            if let Some(goal) = trial.goal(&search)? {
                return path_to(&search, goal, search.depth()).map(Ending::Solution);
            }
            if let Some((left, key)) = space.nearer.lock().expect("no panic").take() {
                space.nearest.store(left, Relaxed);
                furthest = Some((left, key, search.depth() - 1)).filter(|&(.., depth)| depth > 0);
            }
        }
        let headway = |(left, key, depth)| {
            Ok::<_, Stop>(Headway { path: path_to(&search, key, depth)?, left })
        };
        Ok(Ending::Short(furthest.map(headway).transpose()?))
    }
}

/// Takes in what the workers noted during a level, and returns how many successors passed.
fn learn(policy: &RwLock<Policy>, logs: &Mutex<Vec<Arc<Mutex<Log>>>>) -> usize {
    let (policy, all) = (&mut *policy.write().expect("no panic"), logs.lock().expect("no panic"));
    let mut all: Vec<_> = all.iter().map(|log| log.lock().expect("no panic")).collect();
    all.iter_mut().for_each(|log| policy.scores.learn(&mut log.sightings));
    let passed: Vec<_> = all.iter().flat_map(|log| log.passed.chunks(1 << 13)).collect();
    let count = passed.iter().map(|hashes| hashes.len()).sum();
    parallel::map(passed.into_iter(), |hashes| {
        hashes.iter().for_each(|&hash| policy.kept.insert(hash));
    });
    all.iter_mut().for_each(|log| log.passed.clear());
    count
}

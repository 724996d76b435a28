//! Draws layouts from a table, uniformly among those at some distances.
//!
//! A sample that is small beside the number of such layouts is drawn from the whole family, and what
//! lies elsewhere is rejected. For a larger one, they are all listed first. Neither way looks at
//! many more layouts than the family has. Each task has its own stream of random numbers, and the
//! tasks are joined in order, so the threads do not show in the result.

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::keyed::KeyedTable;
use crate::common::bits::Bits;
use crate::common::error::{Error, Limit};
use crate::common::histogram::Histogram;
use crate::common::random::{self, Random};
use crate::puzzle::{ArrayCodec, Cell};
use crate::run::parallel;
use crate::search::{BLOCK, Context, Expand, Space};

/// One thread's task is about so many layouts. A seed's sample depends on it.
const LAYOUTS_A_TASK: usize = 2048;
/// The most tasks between two counts of what has been drawn.
const TASKS_A_ROUND: usize = 1024;
/// For each layout of a sample, at most so many keys are held: in a list that is twice as long and
/// is copied, or in a set with room to spare.
const KEYS_A_LAYOUT: usize = 6;

/// Which layouts to draw from a [`DistanceTable`](crate::DistanceTable).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Sampling {
    count: usize,
    distances: Option<Vec<u32>>,
    distinct: bool,
    seed: u64,
}

impl Sampling {
    /// So many solvable layouts, each drawn by itself, so that one may come more than once.
    pub fn new(count: usize) -> Self {
        Self { count, distances: None, distinct: false, seed: 0 }
    }

    /// Draws only among the layouts that lie at these distances from the goal.
    pub fn distances(self, distances: impl IntoIterator<Item = u32>) -> Self {
        Self { distances: Some(distances.into_iter().collect()), ..self }
    }

    /// Draws no layout twice. A layout and its mirror image count as two.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// One seed gives the same sample at any number of threads. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

struct Sampler<'a, K> {
    table: &'a KeyedTable<K>,
    sampling: &'a Sampling,
    /// For each distance, whether it is wanted.
    is_wanted: Vec<bool>,
    /// The number of layouts at those distances.
    available: u64,
    context: &'a Context,
}

/// The boards of a sample, from a table that has so many layouts at each distance.
pub fn sample<K: Bits>(
    table: &KeyedTable<K>,
    layouts: &Histogram,
    sampling: &Sampling,
    context: &Context,
) -> Result<Vec<u8>, Error> {
    let mut is_wanted = vec![sampling.distances.is_none(); layouts.counts().len()];
    for &distance in sampling.distances.iter().flatten() {
        is_wanted.get_mut(distance as usize).into_iter().for_each(|wanted| *wanted = true);
    }
    let counts = layouts.counts().iter().zip(&is_wanted);
    let available = counts.filter_map(|(&count, &wanted)| wanted.then_some(count)).sum();
    let needed = if sampling.distinct { sampling.count } else { sampling.count.min(1) };
    if available < needed as u64 {
        return Err(Error::TooFewLayouts { available });
    }
    Sampler { table, sampling, is_wanted, available, context }.boards().map_err(Error::Stopped)
}

impl<K: Bits> Sampler<'_, K> {
    fn boards(&self) -> Result<Vec<u8>, Limit> {
        let (engine, count) = (&self.table.ranking.engine, self.sampling.count);
        let codec = ArrayCodec::new(engine.family());
        let bytes = count.saturating_mul(codec.cells() + KEYS_A_LAYOUT * size_of::<K>());
        let _lease = self.context.budget.lease(bytes)?;
        let keys = match count as u64 <= self.available / 2 {
            true => self.by_rejection()?,
            false => self.by_listing()?,
        };
        let mut boards = vec![0; count * codec.cells()];
        let tasks =
            keys.chunks(LAYOUTS_A_TASK).zip(boards.chunks_mut(LAYOUTS_A_TASK * codec.cells()));
        let layout = || vec![Cell(0); codec.pieces()];
        self.context.map(tasks, layout, |layout, (keys, boards)| {
            for (&key, board) in keys.iter().zip(boards.chunks_mut(codec.cells())) {
                engine.write_layout(key, layout);
                codec.write(layout, board);
            }
        })?;
        Ok(boards)
    }

    /// Those of some keys that lie at a wanted distance.
    fn wanted(
        &self,
        expander: &mut dyn Expand<K>,
        mut keys: impl Iterator<Item = K>,
    ) -> Result<Vec<K>, Limit> {
        let (mut block, mut folded, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            block.clear();
            block.extend(keys.by_ref().take(BLOCK));
            if block.is_empty() {
                return Ok(kept);
            }
            self.context.check()?;
            folded.clone_from(&block);
            expander.fold(&mut folded);
            let is_wanted =
                |key| self.table.distance(key).is_some_and(|own| self.is_wanted[own as usize]);
            kept.extend(block.iter().zip(&folded).filter(|it| is_wanted(*it.1)).map(|it| *it.0));
        }
    }

    /// Any layout of the family, each as likely as the next.
    fn random_key(&self, random: &mut Random) -> K {
        let ranking = &self.table.ranking;
        let (spots, squares) = (ranking.count.spots() as usize, ranking.count.squares() as usize);
        // Floyd's way to choose a subset.
        let pattern = (spots - squares..spots).fold(0u64, |chosen, last| {
            let bit = 1 << random.random_range(0..=last);
            chosen | if chosen & bit == 0 { bit } else { 1 << last }
        });
        ranking.skeletons[random.random_range(0..ranking.skeletons.len())] | K::from_word(pattern)
    }

    fn by_rejection(&self) -> Result<Vec<K>, Limit> {
        let (ranking, &Sampling { count, distinct, seed, .. }) =
            (&self.table.ranking, self.sampling);
        let draw = |expander: &mut Box<dyn Expand<K> + '_>, task: usize| {
            let mut random = random::stream(seed, [task, 0]);
            self.wanted(&mut **expander, (0..LAYOUTS_A_TASK).map(|_| self.random_key(&mut random)))
        };
        let (mut keys, mut seen, mut done) = (Vec::new(), FxHashSet::default(), 0);
        while keys.len() < count {
            let tries_each = ranking.layouts().div_ceil(self.available as usize);
            let tries = (count - keys.len()).saturating_mul(tries_each);
            let tasks = done..done + tries.div_ceil(LAYOUTS_A_TASK).min(TASKS_A_ROUND);
            done = tasks.end;
            for drawn in self.context.map(tasks, || ranking.engine.expander(), draw)? {
                keys.extend(drawn?.into_iter().filter(|&key| !distinct || seen.insert(key)));
            }
        }
        keys.truncate(count);
        Ok(keys)
    }

    fn by_listing(&self) -> Result<Vec<K>, Limit> {
        let (ranking, &Sampling { count, distinct, seed, .. }) =
            (&self.table.ranking, self.sampling);
        let list = |expander: &mut Box<dyn Expand<K> + '_>, numbers: std::ops::Range<usize>| {
            let skeletons = ranking.skeletons[numbers].iter();
            self.wanted(&mut **expander, skeletons.flat_map(|&own| ranking.layouts_of(own)))
        };
        let share = LAYOUTS_A_TASK.div_ceil(ranking.patterns.len());
        let tasks = parallel::chunks(0..ranking.skeletons.len(), share);
        let parts = self.context.map(tasks, || ranking.engine.expander(), list)?;
        let mut all = parallel::all_ok(parts)?.concat();

        let mut random = random::stream(seed, [0, 0]);
        let draw = |turn| {
            self.context.check_at(turn)?;
            let chosen = random.random_range(0..all.len());
            Ok(if distinct { all.swap_remove(chosen) } else { all[chosen] })
        };
        (0..count).map(draw).collect()
    }
}

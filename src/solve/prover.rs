//! The search that proves an optimum: breadth first, from the start and perhaps from the goal too.
//!
//! Given [`Bounds`] and a *cutoff*, it drops each layout whose depth plus bound exceeds the cutoff.
//! Every solution within the cutoff survives, so the answer and its route are those of a search
//! that drops nothing. The cutoff is the length of a known solution. Where the bounds know much, it
//! starts lower and the search *deepens*: each time it runs dry, it starts again with a higher one.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::bounds::{Bounds, Estimator, NEVER};
use super::guided::Path;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{Engine, Route};
use crate::puzzle::{Cell, Puzzle};
use crate::run::parallel::Pool;
use crate::search::{Bfs, Context, History, JobState, Store};

/// Each pass of a deepening search should cost about this many times the last.
const PASS_GROWTH: f64 = 5.0;

/// One pass of a deepening search.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pass {
    #[serde(rename = "ceiling")]
    cutoff: u32,
    /// The effort before it began.
    began_at: u64,
    /// What the pass before it ruled out, and at what effort.
    previous: Option<(u32, u64)>,
}

/// What a checkpoint keeps beside the levels.
#[derive(Default, Serialize, Deserialize)]
pub struct Notes {
    /// The layouts at each distance from the start, until the first was dropped.
    pub layers: Vec<u64>,
    /// The layouts expanded, from either end.
    pub effort: u64,
    /// The longest solution that is ruled out.
    #[serde(rename = "too_few")]
    pub ruled_out: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<Path>,
    /// The least depth plus bound of a layout that this pass has dropped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dropped: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pass: Option<Pass>,
}

impl Notes {
    /// The length that no solution is shorter than.
    pub fn shortest(&self) -> u32 {
        self.ruled_out.map_or(0, |ruled_out| ruled_out + 1)
    }

    pub fn raise_shortest(&mut self, shortest: u32) {
        self.ruled_out = self.ruled_out.max(shortest.checked_sub(1));
    }

    pub fn deepens(&self) -> bool {
        self.pass.is_some()
    }

    /// Whether the levels may lack layouts.
    pub fn is_pruned(&self) -> bool {
        self.dropped.is_some() || self.pass.is_some()
    }
}

/// The search from the start, and perhaps a second from the goal.
pub type ProofState<'a, K> = JobState<'a, K, Notes>;

/// What the frontiers show.
pub enum FrontierStatus<K> {
    /// These keys of the frontier lie on the optimal solutions.
    Arrivals(Vec<K>),
    /// No solution exists.
    Nothing,
    /// None lies within the cutoff.
    RanDry,
    NotYet,
}

const KEPT: usize = false as usize;
const DROPPED: usize = true as usize;

/// What pruning learnt of one level.
#[derive(Clone, Copy)]
struct Pruned {
    /// The least depth plus bound of a layout, at index [`KEPT`] and at index [`DROPPED`].
    least: [u32; 2],
    /// The sum of the bounds of those that were kept.
    total: u64,
}

pub struct Prover<'a, K> {
    puzzle: &'a Puzzle,
    engine: &'a Engine<K>,
    estimators: Pool<'a, Estimator<'a, K>>,
    /// The mean bound in the last level that was pruned.
    pub mean_bound: f64,
}

impl<'a, K: Bits> Prover<'a, K> {
    pub fn new(puzzle: &'a Puzzle, engine: &'a Engine<K>) -> Self {
        Self { puzzle, engine, estimators: Pool::new(|| Estimator::new(engine)), mean_bound: 0.0 }
    }

    /// The start, and the goal layout too if the goal places every piece.
    pub fn seeds(&self) -> Vec<K> {
        let kinds = &self.engine.family().kinds;
        let goal: Vec<Cell> = kinds.iter().flat_map(|kind| kind.wanted.iter().copied()).collect();
        let is_whole = kinds.iter().all(|kind| kind.wanted.len() == kind.count);
        let goal = (is_whole && self.engine.plan().covers(&goal)).then(|| self.engine.key(&goal));
        std::iter::once(self.start()).chain(goal).collect()
    }

    fn start(&self) -> K {
        self.engine.key(&self.puzzle.start.0)
    }

    pub fn bound_at_start(&self, bounds: &Bounds) -> u32 {
        let mut found = 0;
        self.estimators.with(|own| own.each(bounds, &[self.start()], |_, bound| found = bound));
        found
    }

    /// Looks for the goal in the frontier, and notes what it rules out if it is not there.
    pub fn look(
        &self,
        JobState { searches, notes, .. }: &mut ProofState<K>,
    ) -> Result<FrontierStatus<K>, Stop> {
        let arrivals = match &searches[..] {
            [forward, backward] => forward.meet(backward)?,
            _ => searches[0].pick(&|keys, goals| self.engine.goals(keys, goals))?,
        };
        let (depth, dropped) = (depth(searches), notes.dropped.unwrap_or(NEVER));
        // A solution beyond the cutoff may not be the shortest, nor have all its equals beside it.
        if !arrivals.is_empty() && depth < dropped {
            return Ok(FrontierStatus::Arrivals(arrivals));
        }
        let is_dry = |side: usize| searches.get(side).is_some_and(Bfs::is_exhausted);
        if is_dry(1) || is_dry(0) && dropped >= NEVER {
            return Ok(FrontierStatus::Nothing);
        }
        if is_dry(0) || depth >= dropped {
            notes.raise_shortest(dropped);
            return Ok(FrontierStatus::RanDry);
        }
        notes.raise_shortest(depth + 1);
        Ok(FrontierStatus::NotYet)
    }

    /// Expands the cheaper end, and prunes the new level. Returns the number of successors.
    pub fn step(
        &mut self,
        ends: &mut ProofState<K>,
        pruning: Option<(&Bounds, u32)>,
    ) -> Result<u64, Stop> {
        let JobState { searches, notes, .. } = ends;
        let side = cheaper_side(searches);
        if let Some(other) = searches.get_mut(1 - side) {
            other.yield_memory();
        }
        let tally = searches[side].step(&|_, _| {})?;
        notes.effort += tally.states;
        if side == 0 && !notes.is_pruned() {
            notes.layers.push(tally.states);
        }
        if let Some((bounds, cutoff)) = pruning.filter(|_| side == 0) {
            let cutoff = notes.pass.map_or(cutoff, |pass| pass.cutoff.min(cutoff));
            self.prune(&mut searches[0], notes, bounds, cutoff)?;
        }
        Ok(tally.arcs)
    }

    fn prune(
        &mut self,
        search: &mut Bfs<K>,
        notes: &mut Notes,
        bounds: &Bounds,
        cutoff: u32,
    ) -> Result<(), Stop> {
        let depth = search.depth() as u32;
        if notes.dropped.is_none() && depth + bounds.greatest <= cutoff {
            return Ok(());
        }
        let nothing = Pruned { least: [u32::MAX; 2], total: 0 };
        let pruned = Mutex::new(nothing);
        let result = search.retain(&|keys, kept| {
            let (mut own, mut count) = (nothing, 0);
            kept.resize(keys.len(), K::ZERO);
            let sort = |key, bound: u32| {
                let is_dropped = depth + bound > cutoff;
                own.least[usize::from(is_dropped)] =
                    own.least[usize::from(is_dropped)].min(depth + bound);
                own.total += u64::from(bound) * u64::from(!is_dropped);
                kept[count] = key;
                count += usize::from(!is_dropped);
            };
            self.estimators.with(|estimator| estimator.each(bounds, keys, sort));
            kept.truncate(count);
            let all = &mut *pruned.lock().expect("no panic");
            *all = Pruned {
                least: [KEPT, DROPPED].map(|at| all.least[at].min(own.least[at])),
                total: all.total + own.total,
            };
        });
        let Pruned { least: [kept, dropped], total } = pruned.into_inner().expect("no panic");
        notes.dropped =
            notes.dropped.into_iter().chain(Some(dropped).filter(|&least| least < u32::MAX)).min();
        result?;
        self.mean_bound = total as f64 / search.width().max(1) as f64;
        // Every solution passes through a layout that was kept, or through one that was dropped.
        let shortest = kept.min(notes.dropped.unwrap_or(u32::MAX));
        notes.raise_shortest(if shortest < NEVER { shortest } else { 0 });
        Ok(())
    }

    /// Starts the next pass of a deepening search, or the first.
    pub fn deepen(
        &self,
        ends: &mut ProofState<'a, K>,
        store: &Store,
        context: &'a Context,
    ) -> Result<(), Stop> {
        ends.searches =
            vec![Bfs::new(self.engine, &[self.start()], History::Keep, store, context)?];
        let (shortest, notes) = (ends.notes.shortest(), &mut ends.notes);
        let cost = notes.pass.map(|pass| (shortest, (notes.effort - pass.began_at).max(1)));
        let stride = match (notes.pass.and_then(|pass| pass.previous), cost) {
            (Some((from, before)), Some((to, after))) if to > from => {
                let growth = (after as f64 / before as f64).ln() / f64::from(to - from);
                ((PASS_GROWTH.ln() / growth.max(0.0)) as u32).clamp(1, 2 * (to - from))
            }
            _ => 1,
        };
        // A pass that stops just short of a known solution would most likely be wasted.
        let cutoff = shortest + stride - 1;
        let near = notes.best.as_ref().map(Path::len).filter(|&best| best <= cutoff + stride / 2);
        let cutoff = near.unwrap_or(cutoff);
        notes.pass = Some(Pass { cutoff, began_at: notes.effort, previous: cost });
        notes.dropped = None;
        ends.revision += 1;
        Ok(())
    }

    pub fn route(&self, ends: &ProofState<K>, arrivals: Vec<K>) -> Result<Route, Stop> {
        let forward = &ends.searches[0];
        let mut corridor = forward.corridor(arrivals.clone(), forward.depth())?;
        if let Some(backward) = ends.searches.get(1) {
            corridor = corridor.join(backward.corridor(arrivals, backward.depth())?);
        }
        Ok(Route::through(self.puzzle, self.engine, &corridor))
    }
}

/// The levels of both ends together.
pub fn depth<K: Bits>(searches: &[Bfs<K>]) -> u32 {
    searches.iter().map(Bfs::depth).sum::<usize>() as u32
}

/// The most levels that a pass has left, once it has done half of them.
pub fn last_levels<K: Bits>(ends: &ProofState<K>) -> Option<u32> {
    let depth = depth(&ends.searches);
    ends.notes.pass?.cutoff.checked_sub(depth).filter(|&levels| levels < depth)
}

fn cheaper_side<K: Bits>(searches: &[Bfs<K>]) -> usize {
    (0..searches.len()).min_by_key(|&side| searches[side].forecast()).unwrap_or(0)
}

/// The successors that the next step is expected to make.
pub fn forecast<K: Bits>(searches: &[Bfs<K>]) -> u64 {
    searches.get(cheaper_side(searches)).map_or(0, Bfs::forecast)
}

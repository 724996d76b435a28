//! The search that proves an optimum: breadth first, from the start and perhaps from the goal too.
//!
//! Given [`Bounds`] and a *cutoff*, it drops each layout whose depth plus bound exceeds the cutoff.
//! Every solution within the cutoff survives, so the answer and its route are those of a search
//! that drops nothing. The cutoff is the length of a known solution. Where the bounds know much, it
//! starts lower and the search *deepens*: each time it runs dry, it starts again with a higher one.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::bounds::{Bounds, Estimator, NEVER};
use super::guided::Path;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::Engine;
use crate::puzzle::Puzzle;
use crate::run::parallel::Pool;
use crate::search::{Bfs, Context, Corridor, History, JobState, Store, Work};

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

pub struct Prover<'a, K> {
    puzzle: &'a Puzzle,
    engine: &'a Engine<K>,
    estimators: Pool<'a, Estimator<'a, K>>,
}

impl<'a, K: Bits> Prover<'a, K> {
    pub fn new(puzzle: &'a Puzzle, engine: &'a Engine<K>) -> Self {
        Self { puzzle, engine, estimators: Pool::new(|| Estimator::new(engine)) }
    }

    /// The start, and the goal layout too if the goal places every piece.
    pub fn seeds(&self) -> Vec<K> {
        let goal =
            self.engine.family().goal_layout().filter(|goal| self.engine.plan().covers(&goal.0));
        std::iter::once(self.start()).chain(goal.map(|goal| self.engine.key(&goal.0))).collect()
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

    /// Expands the cheaper end, and prunes the new level. Returns the work of that.
    pub fn step(
        &self,
        ends: &mut ProofState<K>,
        pruning: Option<(&Bounds, u32)>,
    ) -> Result<Work, Stop> {
        let JobState { searches, notes, .. } = ends;
        let side = cheaper_side(searches);
        if let Some(other) = searches.get_mut(1 - side) {
            other.yield_memory();
        }
        let before = searches[side].work();
        let tally = searches[side].step(&|_, _| {})?;
        notes.effort += tally.states;
        if side == 0 && !notes.is_pruned() {
            notes.layers.push(tally.states);
        }
        if let Some((bounds, cutoff)) = pruning.filter(|_| side == 0) {
            let cutoff = notes.pass.map_or(cutoff, |pass| pass.cutoff.min(cutoff));
            self.prune(&mut searches[0], notes, bounds, cutoff)?;
        }
        Ok(searches[side].work() - before)
    }

    fn prune(
        &self,
        search: &mut Bfs<K>,
        notes: &mut Notes,
        bounds: &Bounds,
        cutoff: u32,
    ) -> Result<(), Stop> {
        let depth = search.depth() as u32;
        if notes.dropped.is_none() && depth + bounds.greatest <= cutoff {
            return Ok(());
        }
        // The least depth plus bound of a layout that is kept, and of one that is dropped.
        let least = [u32::MAX; 2].map(AtomicU32::new);
        let result = search.retain(&|keys, kept| {
            let (mut own, mut count) = ([u32::MAX; 2], 0);
            kept.resize(keys.len(), K::ZERO);
            let sort = |key, bound: u32| {
                let is_dropped = usize::from(depth + bound > cutoff);
                own[is_dropped] = own[is_dropped].min(depth + bound);
                kept[count] = key;
                count += 1 - is_dropped;
            };
            self.estimators.with(|estimator| estimator.each(bounds, keys, sort));
            kept.truncate(count);
            least.iter().zip(own).for_each(|(least, own)| _ = least.fetch_min(own, Relaxed));
        });
        let [kept, dropped] = least.map(AtomicU32::into_inner);
        notes.dropped =
            notes.dropped.into_iter().chain(Some(dropped).filter(|&least| least < u32::MAX)).min();
        result?;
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

    pub fn corridor(&self, ends: &ProofState<K>, arrivals: Vec<K>) -> Result<Corridor<K>, Stop> {
        let forward = &ends.searches[0];
        let mut corridor = forward.corridor(arrivals.clone(), forward.depth())?;
        if let Some(backward) = ends.searches.get(1) {
            corridor = corridor.join(backward.corridor(arrivals, backward.depth())?);
        }
        Ok(corridor)
    }
}

/// The levels of both ends together.
pub fn depth<K: Bits>(searches: &[Bfs<K>]) -> u32 {
    searches.iter().map(Bfs::depth).sum::<usize>() as u32
}

fn cheaper_side<K: Bits>(searches: &[Bfs<K>]) -> usize {
    (0..searches.len()).min_by_key(|&side| searches[side].forecast()).unwrap_or(0)
}

/// The work that the next step is expected to take.
pub fn next_work<K: Bits>(searches: &[Bfs<K>]) -> Work {
    searches.get(cheaper_side(searches)).map_or(0.0, Bfs::next_work)
}

/// The layouts that the next step will expand.
pub fn next_width<K: Bits>(searches: &[Bfs<K>]) -> u64 {
    searches.get(cheaper_side(searches)).map_or(0, Bfs::width)
}

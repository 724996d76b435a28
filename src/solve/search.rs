//! The shortest way to the goal, or else the best that can be had within the limits.
//!
//! The [`Prover`] starts alone. If the puzzle proves large, a [`Guide`] joins it, and they take
//! turns at the [`Pace`] that the proof's prospects set.

use std::time::Instant;

use super::bounds::{NEVER, Proof, SharedBounds, refute};
use super::guide::{Forecast, Guide, Sharing};
use super::guided::Path;
use super::pace::{Clock, Pace};
use super::prover;
use super::prover::{FrontierStatus, Notes, ProofState, Prover};
use super::solution::{Outcome, Status};
use crate::common::bits::Bits;
use crate::common::error::{Error, Limit, Stop};
use crate::engine::{Engine, Query, with_key};
use crate::puzzle::Puzzle;
use crate::run::progress::Progress;
use crate::search::{Bfs, History, Journal, Store};
use crate::store::Command;

/// When any solution will do, a puzzle counts as large after this share of the usual time.
const HASTY_PATIENCE: f64 = 0.05;
/// The proof starts again and deepens if its tables look like making it so many times cheaper.
const WORTH_DEEPENING: f64 = 3.0;
/// It has no need to if the best solution will prune it before it has cost so many times as much.
const SOON: f64 = 1.7;
/// The optimum is taken to lie this share of the way up to the best solution known.
const LIKELY_SHARE: f64 = 0.7;

/// What a caller can tell a search beyond its [`Query`].
#[derive(Default)]
pub struct SolveOptions<'a> {
    /// Whether the optimum is enough without its route, which can spare the proof its widest pass.
    pub length_only: bool,
    pub known: Option<Path>,
    pub shared: Option<Sharing<'a>>,
    /// Whether the caller will try again with more memory, so that there is no need to make do.
    pub retries: bool,
}

/// How a search ends, other than at a limit.
enum End<K> {
    Arrivals(Vec<K>),
    /// The optimum is known, and its route is not wanted.
    Optimum(u32),
    Found,
    Unsolvable(Proof),
}

pub fn solve(puzzle: &Puzzle, query: &Query, brief: SolveOptions) -> Result<Outcome, Error> {
    if !puzzle.family.has_goal() {
        return Err(Error::NoGoal);
    }
    if let Some(proof) = refute(puzzle) {
        return Ok(Outcome::unsolvable(proof));
    }
    let plan = query.plan(puzzle);
    let solved =
        with_key!(plan, K => solve_with::<K>(puzzle, &query.engine(puzzle, plan), query, brief));
    solved.or_else(|stop| Ok(Outcome::stopped(query.context.give_up(stop)?, None)))
}

fn solve_with<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    query: &Query,
    brief: SolveOptions,
) -> Result<Outcome, Stop> {
    let context = &query.context;
    let own = SharedBounds::new(context.budget.portion(context.budget.limit() / 2));
    let mut journal =
        Journal::open(|| query.job(Command::Solve, puzzle), engine, History::Keep, context)?;
    let prover = Prover::new(puzzle, engine);
    let seeds = prover.seeds();
    let mut proof: ProofState<K> = match journal.begin(engine, &seeds.chunks(1).collect::<Vec<_>>())
    {
        Ok(proof) => proof,
        Err(stop) => {
            let limit = context.give_up(stop)?;
            let Notes { ruled_out, best, .. } = journal.saved_notes().unwrap_or_default();
            let best = best.map(|path| path.moves(puzzle));
            return Ok(Outcome { best, ..Outcome::stopped(limit, ruled_out) });
        }
    };
    proof.notes.best = brief.known.into_iter().chain(proof.notes.best).min_by_key(Path::len);

    let is_repeatable = query.any_solution || context.max_states.is_some();
    let mut search = Search {
        puzzle,
        query,
        store: journal.store.clone(),
        length_only: brief.length_only,
        retries: brief.retries,
        shared: brief
            .shared
            .filter(|_| !is_repeatable)
            .unwrap_or(Sharing { tables: &own, waiting: 0.0 }),
        clock: if is_repeatable { Clock::Counted } else { Clock::Wall },
        pace: Pace::default(),
        prover,
        guide: None,
        halted: None,
        branching: 1,
        start_bound: 0,
    };
    let end = journal.drive(&mut proof, |proof| search.advance(proof));
    proof.searches.iter_mut().for_each(|search| search.rest());
    let outcome = end.and_then(|end| match end {
        End::Arrivals(arrivals) => search.prover.route(&proof, arrivals).map(Outcome::along),
        End::Optimum(optimal) => Ok(Outcome::solved(optimal)),
        End::Found => {
            Ok(Outcome { no_solution_within: proof.notes.ruled_out, ..Outcome::new(Status::Found) })
        }
        End::Unsolvable(proof) => Ok(Outcome::unsolvable(proof)),
    });
    let outcome = match outcome {
        Ok(outcome) => outcome,
        Err(stop) => Outcome::stopped(context.give_up(stop)?, proof.notes.ruled_out),
    };
    let (notes, disk_bytes) = (proof.notes, journal.disk_bytes());
    let best = notes.best.filter(|_| matches!(outcome.status, Status::Found | Status::Limit));
    let effort = notes.effort + search.guide.map_or(0, |guide| guide.finder.effort);
    journal.close(outcome.limit)?;
    Ok(Outcome {
        layers: notes.layers,
        best: best.map(|path| path.moves(puzzle)),
        effort,
        disk_bytes,
        ..outcome
    })
}

/// All of a search that a checkpoint does not keep.
struct Search<'a, K> {
    puzzle: &'a Puzzle,
    query: &'a Query,
    store: Store,
    length_only: bool,
    retries: bool,
    shared: Sharing<'a>,
    clock: Clock,
    pace: Pace,
    prover: Prover<'a, K>,
    /// Nothing until the puzzle proves large.
    guide: Option<Guide<'a>>,
    /// The limit that the proof has met, while the guide goes on.
    halted: Option<Limit>,
    /// The successors of a layout in the last level.
    branching: u64,
    /// What the tables say of the start.
    start_bound: u32,
}

impl<'a, K: Bits> Search<'a, K> {
    /// Does one level of the proof, or one thing for the guide.
    fn advance(&mut self, proof: &mut ProofState<'a, K>) -> Result<Option<End<K>>, Stop> {
        let status =
            if self.halted.is_none() { self.prover.look(proof)? } else { FrontierStatus::NotYet };
        let (best, shortest) = (proof.notes.best.as_ref().map(Path::len), proof.notes.shortest());
        match status {
            FrontierStatus::Arrivals(_) if self.length_only => {
                return Ok(Some(End::Optimum(prover::depth(&proof.searches))));
            }
            FrontierStatus::Arrivals(arrivals) => return Ok(Some(End::Arrivals(arrivals))),
            FrontierStatus::Nothing => return Ok(Some(End::Unsolvable(Proof::Exhaustion))),
            _ if self.length_only && best == Some(shortest) => {
                return Ok(Some(End::Optimum(shortest)));
            }
            // If the bounds have met, one more level or pass makes it `solved`.
            _ if self.query.any_solution && best.is_some_and(|best| best > shortest) => {
                return Ok(Some(End::Found));
            }
            FrontierStatus::RanDry => self.deepen(proof)?,
            FrontierStatus::NotYet => {}
        }
        self.halted = self.halted.or(self.query.context.check_states(proof.notes.effort).err());
        if self.guide.is_none() && self.is_large(proof) {
            self.shared.tables.charge(self.pace.proving);
            let known = proof.notes.best.clone();
            self.guide = Some(Guide::new(self.puzzle, self.query, self.clock, self.shared, known));
        }
        if self.guide.is_some() {
            let forecast = self.forecast(proof);
            match self.improve_tables(forecast)? {
                Some(NEVER..) => return Ok(Some(End::Unsolvable(Proof::Relaxation))),
                Some(bound) => {
                    self.take_up_tables(proof, bound);
                    return Ok(None);
                }
                // What did not fit in memory whole may fit when it is pruned.
                None if proof.searches.is_empty()
                    && self.start_bound > 0
                    && !proof.notes.deepens() =>
                {
                    self.halted = None;
                    return self.deepen(proof).map(|()| None);
                }
                None if self.find(proof, forecast)? => return Ok(None),
                None => {}
            }
        }
        match self.halted {
            None if self.should_deepen(proof) => self.deepen(proof)?,
            None => self.prove(proof)?,
            Some(limit) => return Err(limit.into()),
        }
        Ok(None)
    }

    fn is_large(&self, proof: &ProofState<K>) -> bool {
        let (Query { context, any_solution, .. }, proving) = (self.query, self.pace.proving);
        let patience = context.tuning.patience * if *any_solution { HASTY_PATIENCE } else { 1.0 };
        let level = self.pace.level_cost(prover::forecast(&proof.searches));
        // A search that is half way to its deadline should soon have something to show.
        let is_late =
            || self.clock.seconds_left(context).is_some_and(|left| left < proving + 2.0 * level);
        let is_known =
            || proof.notes.is_pruned() || self.shared.tables.get_larger(0, self.puzzle).is_some();
        context.peers.is_none()
            && (proving + level >= patience
                || self.halted.is_some()
                || is_late()
                || proving == 0.0 && is_known())
    }

    fn forecast(&self, proof: &ProofState<K>) -> Forecast {
        let (notes, extent) = (&proof.notes, f64::from(extent(proof)));
        let likely = |best: &Path| extent + LIKELY_SHARE * (f64::from(best.len()) - extent);
        let (end, spared) = match &notes.best {
            Some(best) => (likely(best), self.prover.mean_bound),
            None => (extent + (extent / 5.0).max(2.0), 0.0),
        };
        let level = self.pace.level_cost(prover::forecast(&proof.searches));
        // A few levels that each multiply the cost grow faster than any power that fits them.
        let two_levels = level * (1.0 + level / self.pace.proving);
        Forecast {
            level,
            total: self.pace.forecast(end, spared).max(if notes.best.is_none() {
                two_levels
            } else {
                0.0
            }),
            branching: self.branching,
            shortest: notes.shortest(),
        }
    }

    /// The start's bound, if there are new tables.
    fn improve_tables(&mut self, forecast: Forecast) -> Result<Option<u32>, Stop> {
        let Some(guide) = &mut self.guide else { return Ok(None) };
        let is_new = guide.improve_tables(forecast, &mut self.pace)?;
        Ok(guide
            .bounds
            .as_ref()
            .filter(|_| is_new)
            .map(|bounds| self.prover.bound_at_start(bounds)))
    }

    fn take_up_tables(&mut self, proof: &mut ProofState<'a, K>, bound: u32) {
        proof.notes.raise_shortest(bound);
        proof.revision += 1;
        (self.start_bound, self.prover.mean_bound) = (bound, bound.into());
    }

    /// Whether the tables would save much, and yet the best solution is too long for them to prune
    /// the present search soon.
    fn should_deepen(&self, proof: &ProofState<K>) -> bool {
        let (extent, bound) = (f64::from(extent(proof)), f64::from(self.start_bound));
        // With no solution in sight there may be none, and then every pass would be wasted.
        let best = proof.notes.best.as_ref().map_or(0.0, |best| best.len().into());
        let growth = |end: f64| self.pace.forecast(end.max(0.0), 0.0) / self.pace.proving;
        let pays = || growth(extent + bound) >= WORTH_DEEPENING && growth(best - bound) >= SOON;
        bound > 0.0 && !proof.notes.deepens() && (bound >= extent || pays())
    }

    /// Gives the finder a turn if it is due one, and returns whether it was.
    fn find(&mut self, proof: &mut ProofState<'a, K>, forecast: Forecast) -> Result<bool, Stop> {
        let (Some(guide), pace) = (&mut self.guide, &mut self.pace) else { return Ok(false) };
        let best = proof.notes.best.as_ref().map(Path::len);
        let left = self.clock.seconds_left(&self.query.context);
        let doubt = best.map_or(1.0, |best| 1.0 - f64::from(forecast.shortest) / f64::from(best));
        // A pass that the deadline cuts short proves nothing, so one that can end in time goes first.
        // Its last levels dwindle to nothing, and so cost half of the next on average.
        let pass_ends_in_time = prover::last_levels(proof)
            .zip(left)
            .is_some_and(|(levels, left)| f64::from(levels) * forecast.level / 2.0 < left);
        let seconds = match self.halted {
            _ if best == Some(forecast.shortest) => 0.0,
            Some(_) => f64::INFINITY,
            None if pass_ends_in_time && best.is_some() => 0.0,
            None if self.query.any_solution => pace.utmost(forecast.level),
            None => pace.allowance(forecast.level, forecast.total, left, doubt),
        };
        let had_turn = guide.find(seconds, forecast, pace)?;
        if let Some(better) =
            guide.finder.best().filter(|path| best.is_none_or(|old| path.len() < old))
        {
            proof.notes.best = Some(better.clone());
            proof.revision += 1;
            pace.record_success();
        }
        if had_turn {
            self.report(proof);
        }
        Ok(had_turn)
    }

    /// Begins again with the next pass.
    fn deepen(&mut self, proof: &mut ProofState<'a, K>) -> Result<(), Stop> {
        if !proof.notes.deepens() {
            self.pace.start_deepening();
        }
        self.prover.deepen(proof, &self.store, &self.query.context)
    }

    /// Does one level.
    fn prove(&mut self, proof: &mut ProofState<'a, K>) -> Result<(), Stop> {
        let (began, effort, context) = (Instant::now(), proof.notes.effort, &self.query.context);
        let longest =
            proof.notes.best.as_ref().map(|best| best.len() - u32::from(self.length_only));
        let cutoff = longest.or(proof.notes.deepens().then_some(NEVER - 1));
        let bounds = self.guide.as_ref().and_then(|guide| guide.bounds.as_deref());
        match self.prover.step(proof, bounds.zip(cutoff)) {
            Ok(successors) => {
                let seconds = self.clock.since(began, successors);
                self.branching = successors.div_ceil((proof.notes.effort - effort).max(1));
                self.pace.record_level(seconds, successors, extent(proof));
                self.guide.iter().for_each(|_| self.shared.tables.charge(seconds));
                self.report(proof);
            }
            Err(Stop::Limit(Limit::Memory)) if !self.retries && context.peers.is_none() => {
                // With a work folder the levels are worth keeping, for a run with more memory.
                proof.searches.retain(|_| context.storage.is_some());
                proof.searches.iter_mut().for_each(Bfs::rest);
                self.guide.iter_mut().for_each(Guide::unblock);
                self.halted = Some(Limit::Memory);
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn report(&self, proof: &ProofState<K>) {
        let found = self.guide.as_ref().map_or(0, |guide| guide.finder.effort);
        self.query.context.report(Progress {
            depth: Some(prover::depth(&proof.searches)),
            done: proof.notes.effort + found,
            no_solution_within: proof.notes.ruled_out,
            best: proof.notes.best.as_ref().map(Path::len),
            ..Progress::default()
        });
    }
}

/// How far the proof has come, by the measure that its cost grows with.
fn extent<K: Bits>(proof: &ProofState<K>) -> u32 {
    if proof.notes.deepens() { proof.notes.shortest() } else { prover::depth(&proof.searches) }
}

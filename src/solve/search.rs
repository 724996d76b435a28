//! The shortest way to the goal, or else the best that can be had within the limits.
//!
//! The [`Prover`] starts alone. If the puzzle proves large, it gets tables of bounds and takes turns
//! with a [`Finder`]. The [schedule](super::schedule) chooses each action, and this module does it.

use std::sync::Arc;

use web_time::Instant;

use super::bounds::{Bounds, NEVER, Proof, SharedBounds, Sharing, refute};
use super::deadline::Deadline;
use super::guided::{Finder, Path, Turn};
use super::prover::{self, FrontierStatus, Notes, ProofState, Prover};
use super::schedule::{Action, Phase, Standing};
use super::solution::{Outcome, Status};
use crate::common::bits::Bits;
use crate::common::error::{Error, Limit, Stop};
use crate::engine::{Engine, OptimalLayouts, Query, Route, with_key};
use crate::puzzle::Puzzle;
use crate::run::progress::Progress;
use crate::search::{Bfs, Context, History, Journal, Store, Work};
use crate::store::Command;

/// What a caller can tell a search beyond its [`Query`].
#[derive(Default)]
pub struct SolveOptions<'a> {
    /// Whether the optimum is enough without its route, which can spare the proof its widest pass.
    pub length_only: bool,
    pub known: Option<Path>,
    pub shared: Option<Sharing<'a>>,
    /// Whether the caller will try again with more memory, so that there is no need to make do.
    pub retries: bool,
    /// Where to leave the layouts of every optimal solution.
    pub keep: Option<&'a mut Option<OptimalLayouts>>,
}

/// How a search ends, other than at a limit.
enum End<K> {
    Arrivals(Vec<K>),
    /// The optimum is known, and its route is not wanted.
    Optimum(u32),
    Found,
    Unsolvable(Proof),
}

pub fn solve(puzzle: &Puzzle, query: &Query, options: SolveOptions) -> Result<Outcome, Error> {
    if !puzzle.family.has_goal() {
        return Err(Error::NoGoal);
    }
    if let Some(proof) = refute(puzzle) {
        return Ok(Outcome::unsolvable(proof));
    }
    let plan = query.plan(puzzle);
    let solved =
        with_key!(plan, K => solve_with::<K>(puzzle, &query.engine(puzzle, plan), query, options));
    solved.or_else(|stop| Ok(Outcome::stopped(query.context.give_up(stop)?, None)))
}

fn solve_with<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    query: &Query,
    options: SolveOptions,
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
    proof.notes.best = options.known.into_iter().chain(proof.notes.best).min_by_key(Path::len);

    let shared = options.shared.filter(|_| !query.is_repeatable());
    let mut search = Search {
        puzzle,
        query,
        store: journal.store.clone(),
        length_only: options.length_only,
        retries: options.retries,
        shared: shared.unwrap_or(Sharing { tables: &own, waiting: 0.0 }),
        phase: Phase::Alone,
        prover,
        finder: None,
        bounds: None,
        start_bound: 0,
        tables_lack_room: false,
        began: Instant::now(),
        proving: 0.0,
    };
    let end = journal.drive(&mut proof, |proof| search.advance(proof));
    proof.searches.iter_mut().for_each(|search| search.rest());
    let outcome = end.and_then(|end| match end {
        End::Arrivals(arrivals) => {
            let corridor = search.prover.corridor(&proof, arrivals)?;
            let route = Route::through(puzzle, engine, &corridor);
            if let Some(kept) = options.keep {
                *kept = Some(OptimalLayouts::new(engine, corridor));
            }
            Ok(Outcome::along(route))
        }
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
    let effort = notes.effort + search.found_layouts();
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
    phase: Phase,
    prover: Prover<'a, K>,
    /// Nothing until the puzzle proves large.
    finder: Option<Finder<'a>>,
    bounds: Option<Arc<Bounds>>,
    /// What the tables say of the start.
    start_bound: u32,
    tables_lack_room: bool,
    began: Instant,
    /// The work of the proof and its tables.
    proving: Work,
}

impl<'a, K: Bits> Search<'a, K> {
    /// Ends the search if it can, and otherwise does one action.
    fn advance(&mut self, proof: &mut ProofState<'a, K>) -> Result<Option<End<K>>, Stop> {
        if let Some(end) = self.look(proof)? {
            return Ok(Some(end));
        }
        if self.phase != Phase::Alone {
            let tables = self.shared.tables;
            tables.help(self.puzzle, &self.query.context)?;
            let own = self.bounds.as_ref().map_or(0, |bounds| bounds.table_size);
            if let Some(larger) = tables.get_larger(own, self.puzzle) {
                return Ok(self.take_up(larger, proof));
            }
        }
        let deadline = Deadline::of(self.query, self.proving + self.finding());
        let turn = self.finder.as_ref().and_then(|finder| finder.next_turn(deadline));
        let standing = self.standing(proof, deadline, turn);
        match (standing.next_action(), turn) {
            // A clock would stop this level on the way.
            (Action::Prove, _) if matches!(deadline, Deadline::After(left) if left < standing.level) => {
                self.halt(Limit::Time, proof)
            }
            (Action::Prove, _) => self.prove(proof)?,
            (Action::Guide, _) => self.guide(proof),
            (Action::BuildTables, _) => return self.build_tables(proof),
            (Action::Deepen, _) => self.deepen(proof)?,
            (Action::Find, turn) => self.find(turn.expect("it was due"), proof)?,
            (Action::Stop(limit), _) => return Err(limit.into()),
        }
        Ok(None)
    }

    /// The end, if the frontier or the bounds show it.
    fn look(&mut self, proof: &mut ProofState<'a, K>) -> Result<Option<End<K>>, Stop> {
        let is_halted = matches!(self.phase, Phase::Halted { .. });
        let status = if is_halted { FrontierStatus::NotYet } else { self.prover.look(proof)? };
        let (best, shortest) = (proof.notes.best.as_ref().map(Path::len), proof.notes.shortest());
        Ok(Some(match status {
            FrontierStatus::Arrivals(_) if self.length_only => {
                End::Optimum(prover::depth(&proof.searches))
            }
            FrontierStatus::Arrivals(arrivals) => End::Arrivals(arrivals),
            FrontierStatus::Nothing => End::Unsolvable(Proof::Exhaustion),
            _ if self.length_only && best == Some(shortest) => End::Optimum(shortest),
            // If the bounds have met, one more level or pass makes it `solved`.
            _ if self.query.any_solution && best.is_some_and(|best| best > shortest) => End::Found,
            status => {
                if let FrontierStatus::RanDry = status {
                    self.deepen(proof)?;
                }
                if !is_halted
                    && let Err(limit) = self.query.context.check_states(proof.notes.effort)
                {
                    self.halt(limit, proof);
                }
                return Ok(None);
            }
        }))
    }

    fn standing(&self, proof: &ProofState<K>, deadline: Deadline, turn: Option<Turn>) -> Standing {
        let (Sharing { tables, waiting }, context) = (self.shared, &self.query.context);
        let is_alone = self.phase == Phase::Alone;
        // The levels of a resumed search may be pruned, and a family's tables may be there to use.
        let is_known = || proof.notes.is_pruned() || tables.get_larger(0, self.puzzle).is_some();
        let patience = match &context.peers {
            Some(_) => Work::INFINITY,
            None if is_alone && self.proving == 0.0 && is_known() => 0.0,
            None => context.tuning.patience,
        };
        let speed = (self.proving + self.finding()) / self.began.elapsed().as_secs_f64();
        Standing {
            phase: self.phase,
            wants_any: self.query.any_solution,
            patience,
            left: if context.peers.is_some() { Work::INFINITY } else { deadline.work_left(speed) },
            proving: self.proving,
            level: prover::next_work(&proof.searches),
            growth: 1.0
                + prover::next_width(&proof.searches) as f64 / proof.notes.effort.max(1) as f64,
            depth: prover::depth(&proof.searches),
            shortest: proof.notes.shortest(),
            start_bound: self.start_bound,
            tables: self.next_tables().map(|(_, work)| work),
            served: if is_alone { 0.0 } else { tables.spent() * waiting.max(1.0) },
            finding: self.finding(),
            turn: turn.map(|turn| turn.work),
            best: proof.notes.best.as_ref().map(Path::len),
        }
    }

    /// The work of the finder.
    fn finding(&self) -> Work {
        self.finder.as_ref().map_or(0.0, |finder| finder.methods.meter.reading().work)
    }

    fn found_layouts(&self) -> u64 {
        self.finder.as_ref().map_or(0, |finder| finder.methods.meter.reading().layouts)
    }

    /// The same limits, for a search that is neither stored nor reported.
    fn aside(&self) -> Context {
        let Context { deadline, max_states, .. } = self.query.context;
        Context { deadline, max_states, ..self.query.context.aside() }
    }

    fn guide(&mut self, proof: &ProofState<K>) {
        self.shared.tables.charge(self.proving);
        let (query, known) = (self.query.with(self.aside()), proof.notes.best.clone());
        self.finder = Some(Finder::new(self.puzzle, query, known));
        self.phase = if proof.notes.deepens() { Phase::Deepening } else { Phase::Guided };
    }

    fn halt(&mut self, limit: Limit, proof: &ProofState<K>) {
        if self.phase == Phase::Alone && self.query.context.peers.is_none() {
            self.guide(proof);
        }
        let may_deepen = proof.searches.is_empty() && !proof.notes.deepens();
        self.phase = Phase::Halted { limit, may_deepen };
    }

    /// The size of the tables to build next, and their work. The first always count as worth theirs.
    fn next_tables(&self) -> Option<(u64, Work)> {
        let context = &self.query.context;
        let next = match &self.bounds {
            _ if self.finder.is_none() => None,
            None => (!self.tables_lack_room).then_some((context.tuning.table_size, 0.0)),
            Some(bounds) => bounds.larger.filter(|_| self.shared.tables.can_grow()),
        };
        next.filter(|&(size, _)| context.max_states.is_none_or(|most| most >= size))
    }

    fn build_tables(&mut self, proof: &mut ProofState<'a, K>) -> Result<Option<End<K>>, Stop> {
        let Some((size, _)) = self.next_tables() else { return Ok(None) };
        let built =
            self.shared.tables.build(self.puzzle, self.query.metric, size, &self.aside())?;
        self.tables_lack_room = built.is_none();
        Ok(built.and_then(|bounds| {
            self.proving += bounds.work;
            self.take_up(bounds, proof)
        }))
    }

    fn take_up(&mut self, bounds: Arc<Bounds>, proof: &mut ProofState<'a, K>) -> Option<End<K>> {
        self.start_bound = self.prover.bound_at_start(&bounds);
        if self.start_bound >= NEVER {
            return Some(End::Unsolvable(Proof::Relaxation));
        }
        proof.notes.raise_shortest(self.start_bound);
        proof.revision += 1;
        self.bounds = Some(bounds);
        None
    }

    fn find(&mut self, turn: Turn, proof: &mut ProofState<'a, K>) -> Result<(), Stop> {
        let finder = self.finder.as_mut().expect("it offered the turn");
        finder.take_turn(turn, proof.notes.shortest())?;
        let best = proof.notes.best.as_ref().map_or(u32::MAX, Path::len);
        if let Some(better) = finder.best().filter(|path| path.len() < best) {
            proof.notes.best = Some(better.clone());
            proof.revision += 1;
        }
        self.report(proof);
        Ok(())
    }

    /// Begins again with the next pass.
    fn deepen(&mut self, proof: &mut ProofState<'a, K>) -> Result<(), Stop> {
        if self.phase != Phase::Alone {
            self.phase = Phase::Deepening;
        }
        self.prover.deepen(proof, &self.store, &self.query.context)
    }

    /// Does one level.
    fn prove(&mut self, proof: &mut ProofState<'a, K>) -> Result<(), Stop> {
        let context = &self.query.context;
        let longest =
            proof.notes.best.as_ref().map(|best| best.len() - u32::from(self.length_only));
        let cutoff = longest.or(proof.notes.deepens().then_some(NEVER - 1));
        match self.prover.step(proof, self.bounds.as_deref().zip(cutoff)) {
            Ok(work) => {
                self.proving += work;
                if self.finder.is_some() {
                    self.shared.tables.charge(work);
                }
                self.report(proof);
            }
            Err(Stop::Limit(Limit::Memory)) if !self.retries && context.peers.is_none() => {
                // With a work folder the levels are worth keeping, for a run with more memory.
                proof.searches.retain(|_| context.storage.is_some());
                proof.searches.iter_mut().for_each(Bfs::rest);
                self.finder.iter_mut().for_each(Finder::unblock);
                self.tables_lack_room = false;
                self.halt(Limit::Memory, proof);
            }
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    fn report(&self, proof: &ProofState<K>) {
        self.query.context.report(Progress {
            depth: Some(prover::depth(&proof.searches)),
            done: proof.notes.effort + self.found_layouts(),
            no_solution_within: proof.notes.ruled_out,
            best: proof.notes.best.as_ref().map(Path::len),
            ..Progress::default()
        });
    }
}

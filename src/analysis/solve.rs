//! The shortest way to the goal, searching no further than that.

use serde::{Deserialize, Serialize};

use super::solution::{Outcome, Status};
use crate::bits::Bits;
use crate::engine::{Engine, Route, with_key};
use crate::error::{Error, Stop};
use crate::puzzle::{Cell, Puzzle};
use crate::query::Query;
use crate::search::{Context, History, Journal, State};
use crate::store::Command;

/// What a checkpoint keeps beside the levels.
#[derive(Default, Serialize, Deserialize)]
struct Counts {
    layers: Vec<u64>,
    /// The layouts expanded, from either end.
    effort: u64,
    /// The longest solution that is ruled out.
    too_few: Option<u32>,
}

/// The search from the start, and perhaps a second from the goal.
type Ends<'a, K> = State<'a, K, Counts>;

pub fn solve(puzzle: &Puzzle, query: &Query) -> Result<Outcome, Error> {
    if !puzzle.family.has_goal() {
        return Err(Error::NoGoal);
    }
    let plan = query.plan(puzzle);
    let solved = with_key!(plan, K => solve_with::<K>(puzzle, &query.engine(puzzle, plan), query));
    solved.or_else(|stop| Ok(Outcome::stopped(query.context.give_up(stop)?, None)))
}

fn solve_with<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    query: &Query,
) -> Result<Outcome, Stop> {
    let context = &query.context;
    let mut journal =
        Journal::open(|| query.job(Command::Solve, puzzle), engine, History::Keep, context)?;
    let (start, goal) = ([engine.key(&puzzle.start.0)], whole_goal(engine).map(|key| [key]));
    let seeds: Vec<&[K]> = std::iter::once(&start).chain(&goal).map(|keys| &keys[..]).collect();
    let mut ends: Ends<K> = journal.begin(engine, &seeds)?;

    let arrivals = journal.drive(&mut ends, |ends| advance(ends, engine, context));
    ends.searches.iter_mut().for_each(|search| search.rest());
    let solution = match arrivals.and_then(|arrivals| retrace(puzzle, engine, &ends, arrivals)) {
        Ok(solution) => solution,
        Err(stop) => Outcome::stopped(context.give_up(stop)?, ends.notes.too_few),
    };
    let (Counts { layers, effort, .. }, disk_bytes) = (ends.notes, journal.disk_bytes());
    journal.close(solution.limit)?;
    Ok(Outcome { layers, effort, disk_bytes, ..solution })
}

/// The one goal layout, if the goal places every piece.
fn whole_goal<K: Bits>(engine: &Engine<K>) -> Option<K> {
    let kinds = &engine.family().kinds;
    let corners: Vec<Cell> = kinds.iter().flat_map(|kind| kind.wanted.iter().copied()).collect();
    let is_whole = kinds.iter().all(|kind| kind.wanted.len() == kind.count);
    (is_whole && engine.plan().covers(&corners)).then(|| engine.key(&corners))
}

/// Looks for the goal, and else expands the cheaper end. At the last it returns the frontier's keys
/// that lie on an optimal solution: none if there is no solution.
fn advance<K: Bits>(
    ends: &mut Ends<K>,
    engine: &Engine<K>,
    context: &Context,
) -> Result<Option<Vec<K>>, Stop> {
    let State { searches, notes, .. } = ends;
    let arrivals = match &searches[..] {
        [forward, backward] => forward.meet(backward)?,
        _ => searches[0].pick(&|keys, goals| engine.goals(keys, goals))?,
    };
    if !arrivals.is_empty() || searches.iter().any(|search| search.is_exhausted()) {
        return Ok(Some(arrivals));
    }
    let depth: usize = searches.iter().map(|search| search.depth()).sum();
    notes.too_few = Some(depth as u32);
    context.check_states(notes.effort)?;

    let side = (0..searches.len()).min_by_key(|&side| searches[side].forecast()).unwrap_or(0);
    if let Some(other) = searches.get_mut(1 - side) {
        other.yield_memory();
    }
    let tally = searches[side].step(&|_, _| {})?;
    notes.effort += tally.states;
    if side == 0 {
        notes.layers.push(tally.states);
    }
    context.report_level(depth + 1, notes.effort);
    Ok(None)
}

fn retrace<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    ends: &Ends<K>,
    arrivals: Vec<K>,
) -> Result<Outcome, Stop> {
    if arrivals.is_empty() {
        return Ok(Outcome::new(Status::Unsolvable));
    }
    let forward = &ends.searches[0];
    let mut corridor = forward.corridor(arrivals.clone(), forward.depth())?;
    if let Some(backward) = ends.searches.get(1) {
        corridor = corridor.join(backward.corridor(arrivals, backward.depth())?);
    }
    Ok(Outcome::along(Route::through(puzzle, engine, &corridor)))
}

//! Searches the whole state graph, for its counts, its exits and its optimal solutions.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::exits::Exits;
use super::exploration::{Details, Exploration};
use super::solution::{Outcome, Solution, Status};
use crate::bits::Bits;
use crate::engine::{Engine, KeyPlan, Route, Style, with_key};
use crate::error::{Error, Stop};
use crate::puzzle::{Layout, Puzzle};
use crate::query::Query;
use crate::search::{
    BLOCK, Bfs, Context, Expansion, History, Journal, Level, SharedVisited, State, Store, Tally,
    Visited,
};
use crate::store::Command;
use crate::tables::{FamilyCount, RankBits, Ranking, Tiler};

/// What a checkpoint keeps beside the levels.
#[derive(Default, Serialize, Deserialize)]
struct Counts {
    layers: Vec<u64>,
    states: u64,
    arcs: u64,
    goal_states: u64,
    optimal: Option<u32>,
    /// The distance of each of the findings, which are the exits.
    exit_distances: Vec<u32>,
}

/// How much an exploration keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Counts and an optimum, from three levels at a time.
    Counts,
    /// A solution and the exits too.
    Everything,
    /// And [`Details::representative`].
    WithRepresentative,
}

impl Scope {
    /// The name of the job, for work folders and clusters.
    pub fn command(self) -> Command {
        Command::Explore { counts_only: self == Self::Counts }
    }
}

pub fn explore(puzzle: &Puzzle, scope: Scope, query: &Query) -> Result<Exploration, Error> {
    let Context { visited, storage, peers, budget, .. } = &query.context;
    let may_rank = matches!((visited, storage, peers), (Visited::Auto, None, None))
        && scope != Scope::WithRepresentative;
    let explored = match may_rank
        .then(|| FamilyCount::worth_ranking(&puzzle.family, budget))
        .flatten()
    {
        Some((count, tiler)) => {
            with_key!(count.plan, K => explore_ranked::<K>(puzzle, &count, &tiler, scope, query))
        }
        None => {
            let plan = query.plan(puzzle);
            with_key!(plan, K => explore_with::<K>(puzzle, &query.engine(puzzle, plan), None, scope, query))
        }
    };
    explored.or_else(|stop| {
        let solution = Outcome::stopped(query.context.give_up(stop)?, None);
        let solution = Solution::new(puzzle, solution, query);
        Ok(Exploration { solution, edges: 0, goal_states: 0, details: None, statistics: None })
    })
}

fn explore_ranked<K: Bits>(
    puzzle: &Puzzle,
    count: &FamilyCount,
    tiler: &Tiler,
    scope: Scope,
    query: &Query,
) -> Result<Exploration, Stop> {
    let budget = &query.context.budget;
    let ranking =
        Ranking::<K>::new(query.engine(puzzle, count.plan.clone()), count, tiler, &query.context)?;
    explore_with(puzzle, &ranking.engine, Some(&RankBits::new(&ranking, budget)?), scope, query)
}

fn explore_with<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    dense: Option<&dyn SharedVisited<K>>,
    scope: Scope,
    query: &Query,
) -> Result<Exploration, Stop> {
    let (context, history) =
        (&query.context, if scope == Scope::Counts { History::Drop } else { History::Keep });
    let mut journal =
        Journal::open(|| query.job(scope.command(), puzzle), engine, history, context)?;
    let mut state = journal.begin(engine, &[&[engine.key(&puzzle.start.0)]])?;
    dense.into_iter().try_for_each(|set| state.searches[0].mark_in(set))?;
    let store = journal.store.clone();

    let finished =
        journal.drive(&mut state, |state| advance(state, engine, history, &store, context));
    state.searches[0].rest();
    let notes = &state.notes;
    let verdict = match notes.optimal {
        Some(optimal) => Outcome::solved(optimal),
        None if puzzle.family.has_goal() => Outcome::new(Status::Unsolvable),
        None => Outcome::new(Status::NoGoal),
    };
    let examined = finished.and_then(|()| match history {
        History::Keep => examine(puzzle, engine, &state, &store, scope, query).map(Some),
        History::Drop => Ok(None),
    });
    let (solution, details) = match examined {
        Ok(Some((solution, details))) => (solution.unwrap_or(verdict), Some(details)),
        Ok(None) => (verdict, None),
        Err(stop) => {
            let cleared = notes.optimal.unwrap_or(notes.layers.len() as u32).checked_sub(1);
            let cleared = cleared.filter(|_| puzzle.family.has_goal());
            (
                Outcome {
                    goal_at: notes.optimal,
                    ..Outcome::stopped(context.give_up(stop)?, cleared)
                },
                None,
            )
        }
    };
    let Counts { layers, states, arcs, goal_states, .. } = state.notes;
    let solution = Outcome { layers, effort: states, disk_bytes: journal.disk_bytes(), ..solution };
    journal.close(solution.limit)?;
    let solution = Solution::new(puzzle, solution, query);
    Ok(Exploration { solution, edges: arcs / 2, goal_states, details, statistics: None })
}

fn advance<K: Bits>(
    state: &mut State<K, Counts>,
    engine: &Engine<K>,
    history: History,
    store: &Store,
    context: &Context,
) -> Result<Option<()>, Stop> {
    let State { searches, findings, notes, .. } = state;
    let (depth, search) = (searches[0].depth() as u32, &mut searches[0]);
    if search.is_exhausted() {
        return Ok(Some(()));
    }
    context.check_states(notes.states)?;
    let watch = |expansion: &Expansion<K>, tally: &mut Tally<K>| {
        if engine.may_hold_goal(expansion.parents) {
            tally_goals(engine, expansion, tally, history == History::Keep);
        }
    };
    // The exits are stored before the step is made final, so that no checkpoint has one alone.
    let mut exits = None;
    let tally = search.step_if(&watch, |tally| {
        // In a cluster, the goals may be another process's.
        let may_have_goals = tally.goals > 0 || context.peers.is_some();
        exits = may_have_goals.then(|| Level::new(&tally.marked, store)).transpose()?;
        Ok(())
    })?;
    if tally.goals > 0 && history == History::Keep {
        notes.exit_distances.push(depth);
        findings.extend(exits);
    }
    notes.layers.push(tally.states);
    notes.states += tally.states;
    notes.arcs += tally.arcs;
    notes.goal_states += tally.goals;
    notes.optimal = notes.optimal.or((tally.goals > 0).then_some(depth));
    context.report_level(depth as usize, notes.states);
    Ok(None)
}

/// Counts the goal layouts of a block, and marks those with a neighbour that is not one.
fn tally_goals<K: Bits>(
    engine: &Engine<K>,
    expansion: &Expansion<K>,
    tally: &mut Tally<K>,
    mark: bool,
) {
    let mut unmarked_goal = [false; BLOCK];
    for (index, &parent) in expansion.parents.iter().enumerate() {
        unmarked_goal[index] = engine.is_goal(parent);
        tally.goals += u64::from(unmarked_goal[index]) * expansion.weight(index);
    }
    if mark {
        for (&successor, &source) in
            expansion.successors[..expansion.decisive].iter().zip(expansion.sources)
        {
            if unmarked_goal[usize::from(source)] && !engine.is_goal(successor) {
                unmarked_goal[usize::from(source)] = false;
                tally.marked.push(expansion.parents[usize::from(source)]);
            }
        }
    }
}

/// What the levels of a finished search can tell.
fn examine<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    state: &State<K, Counts>,
    store: &Store,
    scope: Scope,
    query: &Query,
) -> Result<(Option<Outcome>, Details), Stop> {
    let context = &query.context;
    let State { searches, findings, notes, .. } = state;
    let (mut solution, mut optimal_solutions) = (None, BigUint::ZERO);
    if let Some(optimal) = notes.optimal {
        let nearest = searches[0].levels()[optimal as usize]
            .pick(store, &|keys, goals| engine.goals(keys, goals))?;
        let corridor = searches[0].corridor(context.gather(nearest)?, optimal as usize)?;
        solution = Some(Outcome::along(Route::through(puzzle, engine, &corridor)));
        optimal_solutions = corridor.paths(engine);
    }
    let mut found = Vec::new();
    for (level, &distance) in findings.iter().zip(&notes.exit_distances) {
        found.push((distance, context.gather(level.to_vec(store)?)?));
    }
    let exits = Exits::new(puzzle, engine, &found, &context.budget)?;
    let representative = (scope == Scope::WithRepresentative)
        .then(|| representative(puzzle, engine, &searches[0], store, query))
        .transpose()?;
    Ok((solution, Details { exits, optimal_solutions, representative }))
}

/// The layout with the least key in the fast style. Folding keeps the lesser of each pair, so it
/// makes no difference.
fn representative<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    search: &Bfs<K>,
    store: &Store,
    query: &Query,
) -> Result<Layout, Stop> {
    let fast = Engine::<K>::new(
        KeyPlan::new(&puzzle.family, Some(&puzzle.start), Style::Fast),
        query.metric,
        None,
        query.cpu,
    );
    let least_of = |keys: &[K]| match query.context.storage {
        None => keys.iter().copied().min(),
        Some(_) => keys
            .iter()
            .flat_map(|&key| engine.unfold(key))
            .map(|key| fast.key(&engine.layout(key).0))
            .min(),
    };
    let mut least = K::ONES;
    for level in search.levels() {
        least = level
            .pick(store, &|keys, picked| picked.extend(least_of(keys)))?
            .into_iter()
            .fold(least, K::min);
    }
    Ok(fast.layout(least))
}

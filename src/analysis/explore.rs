//! The whole state graph: its counts, its exits and its optimal solutions.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::exits::Exits;
use super::outcome::{Solution, Status};
use super::query::Query;
use super::{Exit, route};
use crate::bits::Bits;
use crate::engine::{Engine, with_key};
use crate::error::{Error, Stop};
use crate::puzzle::{Layout, Puzzle};
use crate::search::{BLOCK, Bfs, Context, Expansion, History, Journal, Level, State, Store, Tally};

/// Every layout that can be reached from the start. Mirror images count separately.
///
/// If [`Solution::limit`] says that the search stopped early, the counts cover the levels that it
/// finished, and there are no exits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exploration {
    pub(crate) solution: Solution,
    pub(crate) edges: u64,
    pub(crate) goal_states: u64,
    /// Only if the levels were kept and the search finished.
    pub(crate) details: Option<Details>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub exits: Exits,
    pub optimal_solutions: BigUint,
    /// Stands for the whole graph: two starts lie in one component exactly when these agree.
    pub landmark: Layout,
}

impl Exploration {
    /// What is known about the goal.
    pub fn solution(&self) -> &Solution {
        &self.solution
    }

    /// The number of layouts.
    pub fn states(&self) -> u64 {
        self.layers().iter().sum()
    }

    /// The number of pairs of layouts that are one move apart, unless the search stopped early.
    pub fn edges(&self) -> Option<u64> {
        self.solution.limit.is_none().then_some(self.edges)
    }

    /// The number of layouts at each distance from the start.
    pub fn layers(&self) -> &[u64] {
        &self.solution.layers
    }

    /// The number of layouts that meet the goal.
    pub fn goal_states(&self) -> u64 {
        self.goal_states
    }

    /// The goal layouts that are one move from a layout that is not a goal, nearest first.
    pub fn exits(&self) -> impl Iterator<Item = Exit> {
        self.details.iter().flat_map(|details| details.exits.iter())
    }

    /// The number of exits, up to the reflections that map the board and the goal onto themselves.
    pub fn exit_classes(&self) -> Option<usize> {
        self.details.as_ref().map(|details| details.exits.classes())
    }

    /// The number of shortest sequences of layouts from the start to the goal, in decimal.
    pub fn optimal_solutions(&self) -> Option<String> {
        self.details.as_ref().map(|details| details.optimal_solutions.to_string())
    }
}

/// What a checkpoint keeps beside the levels.
#[derive(Default, Serialize, Deserialize)]
struct Notes {
    layers: Vec<u64>,
    states: u64,
    arcs: u64,
    goal_states: u64,
    optimal: Option<u32>,
    /// The distance of each of the findings, which are the exits.
    exit_distances: Vec<u32>,
}

/// The name of the job, for work folders and clusters.
pub fn command(history: History) -> &'static str {
    if history == History::Keep { "explore" } else { "explore --count-only" }
}

/// Without history there are counts and an optimum, but no solution and no exits.
pub fn explore(puzzle: &Puzzle, history: History, query: &Query) -> Result<Exploration, Error> {
    let plan = query.plan(puzzle);
    let explored = with_key!(plan, K => explore_with::<K>(puzzle, &query.engine(puzzle, plan), history, query));
    explored.or_else(|stop| {
        let solution = Solution::stopped(query.context.give_up(stop)?, None);
        Ok(Exploration { solution, edges: 0, goal_states: 0, details: None })
    })
}

fn explore_with<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    history: History,
    query: &Query,
) -> Result<Exploration, Stop> {
    let context = &query.context;
    let mut journal =
        Journal::open(|| query.job(command(history), puzzle), engine.plan().width, context)?;
    let mut state = journal.begin(engine, &[&[engine.key(&puzzle.start.0)]], history)?;
    let store = journal.store.clone();

    let finished =
        journal.drive(&mut state, |state| advance(state, engine, history, &store, context));
    state.searches[0].rest();
    let notes = &state.notes;
    let verdict = match notes.optimal {
        Some(optimal) => Solution::solved(optimal),
        None if puzzle.family.has_goal() => Solution::new(Status::Unsolvable),
        None => Solution::new(Status::NoGoal),
    };
    let examined = finished.and_then(|()| match history {
        History::Keep => examine(puzzle, engine, &state, &store, context).map(Some),
        History::Drop => Ok(None),
    });
    let (solution, details) = match examined {
        Ok(Some((solution, details))) => (solution.unwrap_or(verdict), Some(details)),
        Ok(None) => (verdict, None),
        Err(stop) => {
            let cleared = notes.optimal.unwrap_or(notes.layers.len() as u32).checked_sub(1);
            let cleared = cleared.filter(|_| puzzle.family.has_goal());
            (Solution::stopped(context.give_up(stop)?, cleared), None)
        }
    };
    let Notes { layers, states, arcs, goal_states, .. } = state.notes;
    let solution =
        Solution { layers, effort: states, disk_bytes: journal.disk_bytes(), ..solution };
    journal.close(solution.limit)?;
    Ok(Exploration { solution, edges: arcs / 2, goal_states, details })
}

fn advance<K: Bits>(
    state: &mut State<K, Notes>,
    engine: &Engine<K>,
    history: History,
    store: &Store,
    context: &Context,
) -> Result<Option<()>, Stop> {
    let State { searches, findings, notes } = state;
    let (depth, search) = (searches[0].depth() as u32, &mut searches[0]);
    context.check_states(notes.states)?;
    if search.is_exhausted() {
        return Ok(Some(()));
    }
    let watch = |expansion: &Expansion<K>, tally: &mut Tally<K>| {
        if engine.may_hold_goal(expansion.parents) {
            tally_goals(engine, expansion, tally, history == History::Keep);
        }
    };
    // The exits are stored before the step is made final, so that no checkpoint has one alone.
    let mut exits = None;
    let tally = search.step_if(&watch, |tally| {
        exits = Some(Level::new(&tally.marked, store)?);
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
    context.report(depth as usize, notes.states);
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
        for (&successor, &source) in expansion.successors.iter().zip(expansion.sources) {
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
    state: &State<K, Notes>,
    store: &Store,
    context: &Context,
) -> Result<(Option<Solution>, Details), Stop> {
    let State { searches, findings, notes } = state;
    let (mut solution, mut optimal_solutions) = (None, BigUint::ZERO);
    if let Some(optimal) = notes.optimal {
        let nearest = searches[0].levels()[optimal as usize]
            .pick(store, &|keys, goals| engine.goals(keys, goals))?;
        let corridor = searches[0].corridor(context.gather(nearest)?, optimal as usize)?;
        solution = Some(route::through(puzzle, engine, &corridor));
        optimal_solutions = corridor.paths(engine);
    }
    let mut found = Vec::new();
    for (level, &distance) in findings.iter().zip(&notes.exit_distances) {
        found.push((distance, context.gather(level.to_vec(store)?)?));
    }
    let exits = Exits::new(puzzle, engine, &found, &context.budget)?;
    let landmark = landmark(engine, &searches[0], store)?;
    Ok((solution, Details { exits, optimal_solutions, landmark }))
}

/// The layout with the least key. Folding keeps the lesser of each pair, so it makes no difference.
fn landmark<K: Bits>(engine: &Engine<K>, search: &Bfs<K>, store: &Store) -> Result<Layout, Stop> {
    let mut least = None;
    for level in search.levels() {
        least = level
            .pick(store, &|keys, least| least.extend(keys.iter().min()))?
            .into_iter()
            .chain(least)
            .min();
    }
    Ok(least.map(|key| engine.layout(key)).unwrap_or_default())
}

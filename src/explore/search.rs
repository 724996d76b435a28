//! Searches the whole state graph, for its counts, its exits and its optimal solutions.

use serde::{Deserialize, Serialize};

use super::component::component;
use super::exits::Exits;
use super::exploration::{Details, Exploration};
use super::measured::SHOWN_CLASSES;
use super::routes::Routes;
use super::stats::Explored;
use super::tallies::{tally_frontier, tally_goals};
use super::tiles::{self, TileCounts};
use crate::common::bits::Bits;
use crate::common::error::{Error, Stop};
use crate::engine::{Engine, Query, Route, with_key};
use crate::puzzle::Puzzle;
use crate::run::options::Visited;
use crate::run::parallel::Pool;
use crate::search::{
    Context, Corridor, Expansion, History, JobState, Journal, Level, SharedVisited, Space, Store,
    Tally,
};
use crate::solve::bounds::Proof;
use crate::solve::{Outcome, Solution, Status};
use crate::store::Command;
use crate::tables::{FamilyCount, Forward, RankBits, Ranking, Tiler, prefers_sets};

/// What a checkpoint keeps beside the levels.
#[derive(Default, Serialize, Deserialize)]
struct LevelCounts {
    layers: Vec<u64>,
    states: u64,
    arcs: u64,
    goal_states: u64,
    optimal: Option<u32>,
    /// The distance of each of the findings, which are the exits.
    exit_distances: Vec<u32>,
}

impl LevelCounts {
    /// Adds the next level, and returns its depth.
    fn add<K>(&mut self, tally: &Tally<K>, context: &Context) -> u32 {
        let depth = self.layers.len() as u32;
        self.layers.push(tally.states);
        self.states += tally.states;
        self.arcs += tally.arcs;
        self.goal_states += tally.goals;
        self.optimal = self.optimal.or((tally.goals > 0).then_some(depth));
        context.report_level(depth as usize, self.states);
        depth
    }
}

/// How much an exploration keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Counts and an optimum, from three levels at a time.
    Counts,
    /// A solution and the exits too.
    Whole(Extras),
}

/// What else to work out from the levels, for the [`Details`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Extras {
    pub component: bool,
    pub statistics: bool,
    /// Ways to the exits that a page shows.
    pub routes: bool,
    /// Ways to all of them, for the [`Exits`].
    pub solutions: bool,
}

impl Scope {
    pub const PLAIN: Self = Self::Whole(Extras {
        component: false,
        statistics: false,
        routes: false,
        solutions: false,
    });

    /// The name of the job, for work folders and clusters.
    pub fn command(self) -> Command {
        Command::Explore { counts_only: self == Self::Counts }
    }
}

pub fn explore(puzzle: &Puzzle, scope: Scope, query: &Query) -> Result<Exploration, Error> {
    let uncounted = |stop| conclude(puzzle, LevelCounts::default(), Err(stop), 0, query);
    Ok(search(puzzle, scope, query).or_else(uncounted)?)
}

/// Takes the quickest way that suits the puzzle.
fn search(puzzle: &Puzzle, scope: Scope, query: &Query) -> Result<Exploration, Stop> {
    if scope == Scope::Counts
        && let Some((counts, ended)) = tiles::count(puzzle, query)?
    {
        let TileCounts { layers, goal_distances, arcs, disk_bytes } = counts;
        let (optimal, goal_states) = (goal_distances.first().copied(), goal_distances.len() as u64);
        let states = layers.iter().sum();
        let notes =
            LevelCounts { layers, states, arcs, goal_states, optimal, ..Default::default() };
        return conclude(puzzle, notes, ended.map(|()| None), disk_bytes, query);
    }
    let Context { visited, storage, peers, budget, .. } = &query.context;
    if matches!((visited, storage, peers), (Visited::Auto, None, None))
        && matches!(scope, Scope::Counts | Scope::PLAIN)
        && let Some((count, tiler)) = FamilyCount::worth_ranking(&puzzle.family, budget)
    {
        return explore_ranked(puzzle, &count, &tiler, scope, query);
    }
    let plan = query.plan(puzzle);
    with_key!(plan, K => explore_with(puzzle, &query.engine::<K>(puzzle, plan), None, scope, query))
}

fn explore_ranked(
    puzzle: &Puzzle,
    count: &FamilyCount,
    tiler: &Tiler,
    scope: Scope,
    query: &Query,
) -> Result<Exploration, Stop> {
    let budget = &query.context.budget;
    let ranking = Ranking::<u64>::new(
        query.engine(puzzle, count.plan.clone()),
        count,
        tiler,
        &query.context,
    )?;
    if prefers_sets(count, count.layouts, &query.context) {
        return explore_by_sets(puzzle, &ranking, scope, query);
    }
    explore_with(puzzle, &ranking.engine, Some(&RankBits::new(&ranking, budget)?), scope, query)
}

/// The sets count the layouts and the moves. Only the goal layouts become keys, to find the exits.
fn explore_by_sets(
    puzzle: &Puzzle,
    ranking: &Ranking<u64>,
    scope: Scope,
    query: &Query,
) -> Result<Exploration, Stop> {
    let (engine, context, is_whole) = (&ranking.engine, &query.context, scope != Scope::Counts);
    let (mut notes, mut exits, mut lease) =
        (LevelCounts::default(), Vec::new(), context.budget.empty_lease());
    let expanders = Pool::new(|| engine.expander());
    let count = |goals: &[u64], tally: &mut Tally<u64>| {
        for block in goals.chunks(engine.block_len()) {
            expanders.with(|own| tally_goals(engine, &own.expand(block), tally, is_whole));
        }
    };
    let start = engine.key(&puzzle.start.0);
    let searched = Forward::search(ranking, start, is_whole, context, &mut |states, goals| {
        context.check_states(notes.states)?;
        let level = Tally { states, ..Tally::default() };
        let tally = goals.gather(context, count)?.into_iter().fold(level, Tally::merge);
        lease.grow(size_of_val(&tally.marked[..]))?;
        let depth = notes.add(&tally, context);
        exits.extend((tally.goals > 0).then_some((depth, tally.marked)));
        Ok(())
    });
    notes.arcs = searched.as_ref().map_or(0, |forward| forward.arcs);
    let examine = |forward: Forward<u64>| {
        let find = |distance: usize, keys: &[u64]| {
            Ok(keys
                .iter()
                .copied()
                .filter(|&key| forward.distance(key) == Some(distance as u32))
                .collect())
        };
        // Each of the nearest goal layouts is an exit, unless it is the start.
        let corridor = exits.first().map(|(depth, nearest): &(u32, Vec<u64>)| {
            let ends = if *depth == 0 { vec![start] } else { nearest.clone() };
            Corridor::sweep(engine, ends, *depth as usize, context, &find)
        });
        describe(puzzle, engine, corridor.transpose()?, &exits, context)
    };
    let examined = searched
        .map_err(Stop::from)
        .and_then(|forward| is_whole.then(|| examine(forward)).transpose());
    conclude(puzzle, notes, examined, 0, query)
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
    let examined = finished.and_then(|()| match scope {
        Scope::Whole(extras) => {
            if extras.statistics || extras.solutions {
                // The later stages resume from these levels, and need the memory that they held.
                journal.save(&mut state)?;
            }
            examine(puzzle, engine, &state, extras, query).map(Some)
        }
        Scope::Counts => Ok(None),
    });
    let exploration = conclude(puzzle, state.notes, examined, journal.disk_bytes(), query)?;
    let measuring =
        exploration.details.as_ref().and_then(|all| all.statistics.as_ref()?.as_ref().err());
    journal.close(exploration.solution.limit().or(measuring.copied()))?;
    Ok(exploration)
}

/// The solution, if there is one, and all else that takes a search's history.
type Examined = (Option<Outcome>, Details);

fn conclude(
    puzzle: &Puzzle,
    notes: LevelCounts,
    examined: Result<Option<Examined>, Stop>,
    disk_bytes: u64,
    query: &Query,
) -> Result<Exploration, Stop> {
    let verdict = match notes.optimal {
        Some(optimal) => Outcome::solved(optimal),
        None if puzzle.family.has_goal() => Outcome::unsolvable(Proof::Exhaustion),
        None => Outcome::new(Status::NoGoal),
    };
    let (solution, details) = match examined {
        Ok(Some((solution, details))) => (solution.unwrap_or(verdict), Some(details)),
        Ok(None) => (verdict, None),
        Err(stop) => {
            let cleared = notes.optimal.unwrap_or(notes.layers.len() as u32).checked_sub(1);
            let stopped = Outcome::stopped(
                query.context.give_up(stop)?,
                cleared.filter(|_| puzzle.family.has_goal()),
            );
            (Outcome { goal_at: notes.optimal, ..stopped }, None)
        }
    };
    let LevelCounts { layers, states, arcs, goal_states, .. } = notes;
    let edges = if solution.limit.is_none() { arcs / 2 } else { 0 };
    let solution =
        Solution::new(puzzle, Outcome { layers, effort: states, disk_bytes, ..solution }, query);
    Ok(Exploration { solution, edges, goal_states, details, statistics: None, diameter: None })
}

fn advance<K: Bits>(
    state: &mut JobState<K, LevelCounts>,
    engine: &Engine<K>,
    history: History,
    store: &Store,
    context: &Context,
) -> Result<Option<()>, Stop> {
    let JobState { searches, findings, notes, .. } = state;
    let (depth, search) = (searches[0].depth() as u32, &mut searches[0]);
    if search.is_exhausted() {
        return Ok(Some(()));
    }
    context.check_states(notes.states)?;
    // Making the next level is most of a step, and at the limit only a checkpoint would keep it.
    if let (Err(limit), None, None) =
        (context.check_states(notes.states + search.width()), &context.storage, &context.peers)
        && search.surely_goes_on()?
    {
        notes.add(&tally_frontier(engine, search)?, context);
        return Err(limit.into());
    }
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
    notes.add(&tally, context);
    Ok(None)
}

/// What the levels of a finished search can tell.
fn examine<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    state: &JobState<K, LevelCounts>,
    extras: Extras,
    query: &Query,
) -> Result<Examined, Stop> {
    let (context, store) = (&query.context, state.searches[0].store());
    let JobState { searches, findings, notes, .. } = state;
    let corridor = notes.optimal.map(|optimal| {
        let nearest = searches[0].levels()[optimal as usize]
            .pick(store, &|keys, goals| engine.goals(keys, goals))?;
        searches[0].corridor(context.gather(nearest)?, optimal as usize)
    });
    let (corridor, mut exits) = (corridor.transpose()?, Vec::new());
    for (level, &distance) in findings.iter().zip(&notes.exit_distances) {
        exits.push((distance, context.gather(level.to_vec(store)?)?));
    }
    let (search, goal_states) = (&searches[0], notes.goal_states);
    let explored = Explored {
        puzzle,
        engine,
        search,
        corridor: corridor.as_ref(),
        exits: &exits,
        goal_states,
    };
    let mut statistics = extras.statistics.then(|| explored.measure(query));
    let (solution, mut details) = describe(puzzle, engine, corridor, &exits, context)?;
    details.component = extras.component.then(|| component(engine, search)).transpose()?;
    if extras.routes && matches!(statistics, Some(Ok(_))) {
        let mut shown = details.exits.nearest_classes(SHOWN_CLASSES).concat();
        shown.sort_unstable();
        let ends = Vec::from_iter(shown.iter().map(|&index| details.exits.end(engine, index)));
        match Routes::new(engine, search, &ends, &mut context.budget.empty_lease()) {
            Ok(routes) => {
                let ways = (0..ends.len()).filter_map(|end| routes.moves(puzzle, end));
                details.routes = shown.into_iter().zip(ways).collect();
            }
            Err(stop) => statistics = Some(Err(stop)),
        }
    }
    if extras.solutions {
        details.exits.find_routes(engine, search, query)?;
    }
    details.statistics = match statistics {
        Some(Err(stop)) => Some(Err(stop.into_limit()?)),
        other => other.and_then(Result::ok).map(Ok),
    };
    Ok((solution, details))
}

/// `exits` has the folded keys at each distance, ascending.
fn describe<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    corridor: Option<Corridor<K>>,
    exits: &[(u32, Vec<K>)],
    context: &Context,
) -> Result<Examined, Stop> {
    let walk = |corridor: Corridor<K>| {
        (Outcome::along(Route::through(puzzle, engine, &corridor)), corridor.paths(engine))
    };
    let (solution, paths) = corridor.map(walk).unzip();
    let exits = Exits::new(puzzle, engine, exits, &context.budget)?;
    let (optimal_solutions, routes) = (paths.unwrap_or_default(), Default::default());
    Ok((solution, Details { exits, optimal_solutions, component: None, statistics: None, routes }))
}

//! Small searches, by which the makers of packs judge a puzzle.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{Engine, Query, with_engine};
use crate::puzzle::{Cell, Family, Layout, Puzzle};
use crate::search::{Bfs, History};
use crate::solve::{Outcome, SolveOptions, solve};

/// As [`solve`], but a limit is an error.
pub fn solve_or_stop(
    puzzle: &Puzzle,
    query: &Query,
    options: SolveOptions,
) -> Result<Outcome, Stop> {
    let outcome = solve(puzzle, query, options)?;
    outcome.limit.map_or(Ok(outcome), |limit| Err(limit.into()))
}

/// Whether the goal can be reached in fewer than so many moves.
fn is_shorter(family: &Family, start: &Layout, moves: u32, query: &Query) -> Result<bool, Stop> {
    let context = &query.context;
    with_engine!(family, start, query, engine => {
        let mut search = engine.search(start, History::Drop, context)?;
        let mut states = 0;
        while search.depth() < moves as usize && !search.is_exhausted() {
            if !search.pick(&|keys, goals| engine.goals(keys, goals))?.is_empty() {
                return Ok(true);
            }
            context.check_states(states)?;
            states += search.step(&|_, _| {})?.states;
        }
        Ok(false)
    })
}

/// Whether a puzzle's optimum, which is `par`, stays the same without one of its pieces. A piece
/// that the goal needs is never spare.
pub fn is_spare(puzzle: &Puzzle, piece: usize, par: u32, query: &Query) -> Result<bool, Stop> {
    let (mut family, mut start) = (puzzle.family.clone(), puzzle.start.clone());
    let kind = &mut family.kinds[puzzle.family.kind_indices()[piece]];
    if kind.count <= kind.wanted.len() {
        return Ok(false);
    }
    kind.count -= 1;
    family.kinds.retain(|kind| kind.count > 0);
    start.0.remove(piece);
    Ok(!is_shorter(&family, &start, par, query)?)
}

/// Which layout of a component to look for.
#[derive(Clone, Copy)]
pub struct StartWanted {
    /// It should be as nearly as possible this far from the goal.
    pub distance: u32,
    /// The search is not worth finishing if the puzzle itself takes fewer moves than this.
    pub least: u32,
    /// Whether its goal piece must stand where the puzzle's own does.
    pub is_anchored: bool,
    /// Chooses among layouts that are as good.
    pub seed: u64,
}

/// The layout of a puzzle's component that is most like the one wanted, with its distance. There is
/// none if the puzzle has no solution, or too short a one.
pub fn best_start(
    puzzle: &Puzzle,
    wanted: StartWanted,
    query: &Query,
) -> Result<Option<(u32, Vec<Cell>)>, Stop> {
    let Puzzle { family, start, .. } = puzzle;
    with_engine!(family, start, query, engine => best_start_with(puzzle, &engine, wanted, query))
}

fn best_start_with<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    wanted: StartWanted,
    query: &Query,
) -> Result<Option<(u32, Vec<Cell>)>, Stop> {
    let (context, start) = (&query.context, engine.key(&puzzle.start.0));
    let mut search = engine.search(&puzzle.start, History::Drop, context)?;
    let (mut goals, mut states, mut lease) = (Vec::new(), 0, context.budget.empty_lease());
    while !search.is_exhausted() {
        let tally = search.step(&|block, tally| engine.goals(block.parents, &mut tally.marked))?;
        if !tally.marked.is_empty() && search.depth() <= wanted.least as usize {
            return Ok(None);
        }
        states += tally.states;
        context.check_states(states)?;
        lease.grow(2 * size_of_val(&tally.marked[..]))?;
        goals.extend(tally.marked);
    }
    if goals.is_empty() {
        return Ok(None);
    }

    let named =
        puzzle.family.kinds.iter().position(|kind| kind.named).filter(|_| wanted.is_anchored);
    let anchor: K = named.map_or(K::ZERO, |kind| engine.plan().fields[kind].mask());
    let is_start = |key: &&K| **key & anchor == start & anchor;
    search = Bfs::in_memory(engine, &goals, History::Drop, context)?;
    let mut best: Option<(u32, Vec<K>)> = None;
    // Past the distance that is wanted, each level is a worse one.
    let is_better = |best: &Option<(u32, _)>, distance: u32| {
        best.as_ref().is_none_or(|best| {
            distance.abs_diff(wanted.distance) < best.0.abs_diff(wanted.distance)
        })
    };
    while !search.is_exhausted() && is_better(&best, search.depth() as u32) {
        let distance = search.depth() as u32;
        let tally = search
            .step(&|block, tally| tally.marked.extend(block.parents.iter().filter(is_start)))?;
        if !tally.marked.is_empty() {
            best = Some((distance, tally.marked));
        }
    }
    let ticket = |key: &&K| xxh3_64_with_seed(bytemuck::bytes_of(*key), wanted.seed);
    let drawn = |(distance, keys): (u32, Vec<K>)| {
        Some((distance, engine.layout(*keys.iter().min_by_key(ticket)?).0))
    };
    Ok(best.and_then(drawn))
}

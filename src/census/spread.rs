//! The search outwards from every goal layout of a family.

use rayon::prelude::*;

use crate::analysis::Query;
use crate::bits::Bits;
use crate::engine::Engine;
use crate::error::{Limit, Stop};
use crate::histogram::Histogram;
use crate::memory::Lease;
use crate::rank::{FamilyCount, RankBits, Ranking, Tiler};
use crate::search::{BLOCK, Bfs, Context, Expand, Space};

pub struct Spread<K> {
    pub distances: Histogram,
    /// The folded keys of the last level.
    pub farthest: Vec<K>,
}

/// A ranking that folds whenever the family is symmetric: then so are its goals, and every level.
pub fn ranking<K: Bits>(
    count: &FamilyCount,
    tiler: &Tiler,
    query: &Query,
) -> Result<Ranking<K>, Limit> {
    let mirror = count.plan.family.mirrors().next();
    let engine = Engine::new(count.plan.clone(), query.metric, mirror, query.cpu);
    Ranking::new(engine, count, tiler, &query.context.budget)
}

/// Every goal layout, folded, and so perhaps twice.
fn goals<K: Bits>(ranking: &Ranking<K>, context: &Context) -> Result<(Vec<K>, Lease), Limit> {
    let engine = &ranking.engine;
    let hopeful: Vec<K> = ranking
        .skeletons
        .iter()
        .copied()
        .filter(|&skeleton| engine.may_hold_goal(&[skeleton]))
        .collect();
    let lease =
        context.budget.lease(2 * hopeful.len() * ranking.patterns.len() * size_of::<K>())?;
    let goals_of = |expander: &mut Box<dyn Expand<K> + '_>, skeletons: &[K]| {
        let layouts = skeletons.iter().flat_map(|&skeleton| ranking.layouts_of(skeleton));
        let mut goals: Vec<K> = layouts.filter(|&key| engine.is_goal(key)).collect();
        goals.chunks_mut(BLOCK).for_each(|block| expander.fold(block));
        goals
    };
    let goals: Vec<_> = hopeful.par_chunks(256).map_init(|| engine.expander(), goals_of).collect();
    Ok((goals.concat(), lease))
}

/// Searches to at most `depth`. `visit` sees each folded key once, with its distance.
pub fn spread<K: Bits>(
    ranking: &Ranking<K>,
    depth: usize,
    context: &Context,
    visit: &(dyn Fn(&[K], usize) + Sync),
) -> Result<Spread<K>, Stop> {
    let visited = RankBits::new(ranking, &context.budget)?;
    let mut search = {
        let (goals, _lease) = goals(ranking, context)?;
        Bfs::dense(&ranking.engine, goals, &visited, context)?
    };
    let mut distances = Histogram::default();
    while !search.is_exhausted() && search.depth() <= depth {
        let distance = search.depth();
        let states = search.step(&|expansion, _| visit(expansion.parents, distance))?.states;
        distances.add(distance, states);
    }
    Ok(Spread { distances, farthest: search.last_expanded()? })
}

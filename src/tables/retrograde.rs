//! The retrograde search: backwards from every goal layout of a family at once.

use super::distances::{Distance, Distances, sweep};
use super::ranking::{RankBits, Ranking};
use crate::bits::Bits;
use crate::error::{Limit, Stop};
use crate::histogram::Histogram;
use crate::memory::Lease;
use crate::parallel;
use crate::search::{BLOCK, Bfs, Context, Expand, Space};

/// What a retrograde search counted.
pub struct Retrograde<K> {
    pub distances: Histogram,
    /// The folded keys of the last level.
    pub farthest: Vec<K>,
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
        let mut goals = Vec::new();
        layouts.enumerate().try_for_each(|(step, key)| {
            goals.extend(engine.is_goal(key).then_some(key));
            context.check_at(step)
        })?;
        for block in goals.chunks_mut(BLOCK) {
            context.check()?;
            expander.fold(block);
        }
        Ok(goals)
    };
    let goals = parallel::map_with(hopeful.chunks(256), || engine.expander(), goals_of);
    Ok((goals.into_iter().collect::<Result<Vec<_>, Limit>>()?.concat(), lease))
}

impl<K: Bits> Retrograde<K> {
    /// Searches as far as `deepest`. `visit` sees each folded key once, with its distance.
    pub fn visit(
        ranking: &Ranking<K>,
        deepest: usize,
        context: &Context,
        visit: &(dyn Fn(&[K], usize) + Sync),
    ) -> Result<Self, Stop> {
        Ok(Self::run(ranking, context, |search, count| sweep(search, deepest, visit, count))?.0)
    }

    /// Searches to the end, and keeps the distance of each folded key by its rank.
    pub fn record<D: Distance>(
        ranking: &Ranking<K>,
        context: &Context,
    ) -> Result<(Self, Distances<D>), Stop> {
        Self::run(ranking, context, |search, count| {
            Distances::record(search, ranking.layouts(), |key| ranking.rank(key), count)
        })
    }

    fn run<T>(
        ranking: &Ranking<K>,
        context: &Context,
        drive: impl FnOnce(&mut Bfs<K>, &mut dyn FnMut(usize, u64)) -> Result<T, Stop>,
    ) -> Result<(Self, T), Stop> {
        let visited = RankBits::new(ranking, &context.budget)?;
        let mut search = {
            let (goals, _lease) = goals(ranking, context)?;
            Bfs::dense(&ranking.engine, goals, &visited, context)?
        };
        let mut distances = Histogram::default();
        let result = drive(&mut search, &mut |distance, states| distances.add(distance, states))?;
        Ok((Self { distances, farthest: search.last_expanded()? }, result))
    }
}

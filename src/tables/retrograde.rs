//! The retrograde search: backwards from every goal layout of a family at once.
//!
//! The level loop can do it for any family. Where a skeleton has many patterns of squares, a
//! [`SetSearch`] is faster. Both count the same.

use std::ops::ControlFlow;

use super::planes::Planes;
use super::ranking::{FamilyCount, RankBits, Ranking};
use super::set_keys::SetKeys;
use super::set_search::{Seeds, SetLevel, SetSearch};
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::common::histogram::Histogram;
use crate::run::memory::{Budget, Lease, bytes_of};
use crate::run::parallel;
use crate::search::{BLOCK, Bfs, Context, Distances, Expand, Space, sweep};

/// What a retrograde search counted.
pub struct Retrograde<K> {
    pub distances: Histogram,
    /// The folded keys of the last level.
    pub farthest: Vec<K>,
}

/// The distance of each folded key.
pub enum GoalDistances {
    ByRank(Distances<u16>, #[expect(dead_code, reason = "held until the drop")] Lease),
    Planes(Planes),
}

/// Whether one search by sets beats the level loop on a family and its siblings, which have so many
/// `layouts` together.
pub fn prefers_sets(count: &FamilyCount, layouts: u128, context: &Context) -> bool {
    SetSearch::is_possible(count)
        && SetSearch::bytes(count) <= context.budget.limit() as u128 / 2
        && context.tuning.by_sets.unwrap_or(SetSearch::effort(count) < layouts)
}

/// Roughly what the search of a family and its siblings takes.
pub fn search_bytes(count: &FamilyCount, layouts: u128, context: &Context) -> u128 {
    match prefers_sets(count, layouts, context) {
        true => SetSearch::bytes(count),
        false => count.bytes(),
    }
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
    let lease = context
        .budget
        .lease(bytes_of(hopeful.len() * ranking.patterns.len(), 2 * size_of::<K>()))?;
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
    Ok((parallel::all_ok(goals)?.concat(), lease))
}

impl<K: Bits> Retrograde<K> {
    /// Counts the layouts of the ranking's family.
    pub fn count(ranking: &Ranking<K>, context: &Context) -> Result<Self, Stop> {
        if !prefers_sets(&ranking.count, ranking.count.layouts, context) {
            return Self::visit(ranking, usize::MAX, context, &|_, _| {});
        }
        Ok(Self::count_siblings(ranking, &[ranking.count.squares()], context)?.remove(0))
    }

    /// Counts the siblings that have these numbers of `squares`, none fewer than the ranking's own.
    /// They must [suit a search by sets](prefers_sets).
    pub fn count_siblings(
        ranking: &Ranking<K>,
        squares: &[u32],
        context: &Context,
    ) -> Result<Vec<Self>, Limit> {
        let search = &SetSearch::new(ranking, context)?;
        Self::by_sets(ranking, search, squares, context, &mut |_| Ok(ControlFlow::Continue(())))
    }

    /// Searches as far as `deepest`. `visit` sees each folded key once, with its distance.
    pub fn visit(
        ranking: &Ranking<K>,
        deepest: usize,
        context: &Context,
        visit: &(dyn Fn(&[K], usize) + Sync),
    ) -> Result<Self, Stop> {
        if !prefers_sets(&ranking.count, ranking.count.layouts, context) {
            let sweep = |search: &mut Bfs<K>, count: &mut dyn FnMut(usize, u64)| {
                sweep(search, deepest, visit, count)
            };
            return Ok(Self::by_levels(ranking, context, sweep)?.0);
        }
        let (search, squares) = (&SetSearch::new(ranking, context)?, ranking.count.squares());
        let mut hand_over = |level: &SetLevel| {
            let keys = SetKeys {
                ranking,
                graph: &search.graph,
                frontier: level.frontier,
                squares,
                among: None,
            };
            keys.gather(context, |keys, (): &mut ()| visit(keys, level.depth))?;
            Ok(if level.depth < deepest {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        };
        Ok(Self::by_sets(ranking, search, &[squares], context, &mut hand_over)?.remove(0))
    }

    /// Searches to the end, and leases a record of the distances from `keep`.
    pub fn record(
        ranking: &Ranking<K>,
        keep: &Budget,
        context: &Context,
    ) -> Result<(Self, GoalDistances), Stop> {
        if prefers_sets(&ranking.count, ranking.count.layouts, context) {
            let (mut counted, record) =
                Self::record_siblings(ranking, &[ranking.count.squares()], keep, context)?;
            return Ok((counted.remove(0), record));
        }
        let lease = keep.lease(bytes_of(ranking.layouts(), size_of::<u16>()))?;
        Self::by_levels(ranking, context, |search, count| {
            let distances =
                Distances::record(search, ranking.layouts(), |key| ranking.rank(key), count)?;
            Ok(GoalDistances::ByRank(distances, lease))
        })
    }

    /// The same for [siblings](Self::count_siblings). They all have the same keys, and one record.
    pub fn record_siblings(
        ranking: &Ranking<K>,
        squares: &[u32],
        keep: &Budget,
        context: &Context,
    ) -> Result<(Vec<Self>, GoalDistances), Limit> {
        let search = &SetSearch::new(ranking, context)?;
        let mut planes = Planes::new(&search.graph, keep)?;
        let mut record = |level: &SetLevel| {
            planes.record(&search.graph, level, context).map(ControlFlow::Continue)
        };
        let counted = Self::by_sets(ranking, search, squares, context, &mut record)?;
        Ok((counted, GoalDistances::Planes(planes)))
    }

    fn by_sets(
        ranking: &Ranking<K>,
        search: &SetSearch,
        squares: &[u32],
        context: &Context,
        visit: &mut dyn FnMut(&SetLevel) -> Result<ControlFlow<()>, Limit>,
    ) -> Result<Vec<Self>, Limit> {
        let nothing = |_| Self { distances: Histogram::default(), farthest: Vec::new() };
        let (mut all, mut reached) = (squares.iter().map(nothing).collect::<Vec<_>>(), 0);
        search.run(
            Seeds::Goals { squares: u32::from_indices(squares.iter().copied()) },
            context,
            &mut |level| {
                for (own, &squares) in all.iter_mut().zip(squares) {
                    match level.counts[squares as usize] {
                        0 if own
                            .distances
                            .highest()
                            .is_some_and(|last| last + 1 == level.depth) =>
                        {
                            let keys = SetKeys {
                                ranking,
                                graph: &search.graph,
                                frontier: level.previous,
                                squares,
                                among: None,
                            };
                            own.farthest = keys
                                .gather(context, |keys, all: &mut Vec<K>| all.extend(keys))?
                                .concat();
                        }
                        0 => {}
                        layouts => own.distances.add(level.depth, layouts),
                    }
                }
                if level.counts.iter().all(|&layouts| layouts == 0) {
                    return Ok(ControlFlow::Break(()));
                }
                reached += level.counts.iter().sum::<u64>();
                context.report_level(level.depth, reached);
                visit(level)
            },
        )?;
        Ok(all)
    }

    fn by_levels<T>(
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

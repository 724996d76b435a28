//! A [search by sets](super::set_search) from one start.

use std::ops::ControlFlow;

use super::planes::Planes;
use super::ranking::Ranking;
use super::set_keys::SetKeys;
use super::set_moves::count_moves;
use super::set_search::{Seeds, SetSearch};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::search::Context;

/// Sees a level's number of layouts, and its goal layouts.
type LevelVisitor<'a, K> = &'a mut dyn FnMut(u64, SetKeys<K>) -> Result<(), Limit>;

/// The distance of each layout from the start.
pub struct Forward<'a, K> {
    ranking: &'a Ranking<K>,
    planes: Planes,
    /// The moves out of all those layouts.
    pub arcs: u64,
}

impl<'a, K: Bits> Forward<'a, K> {
    /// Searches from a folded key. The distances are recorded only if they are `wanted`.
    pub fn search(
        ranking: &'a Ranking<K>,
        start: K,
        wanted: bool,
        context: &Context,
        visit: LevelVisitor<K>,
    ) -> Result<Self, Limit> {
        let (search, squares) = (SetSearch::new(ranking, context)?, ranking.count.squares());
        let (graph, mut planes) = (&search.graph, Planes::new(&search.graph, &context.budget)?);
        let seeds = Seeds::One {
            node: graph.nodes[ranking.skeleton(start)],
            pattern: ranking.pattern(start),
        };
        let (among, mut arcs) = (Some(&search.goals[..]), 0);
        search.run(seeds, context, &mut |level| {
            let layouts = level.counts[squares as usize];
            if layouts == 0 {
                arcs = count_moves(&search, level.seen, context)?;
                return Ok(ControlFlow::Break(()));
            }
            if wanted {
                planes.record(graph, level, context)?;
            }
            visit(layouts, SetKeys { ranking, graph, frontier: level.frontier, squares, among })
                .map(ControlFlow::Continue)
        })?;
        Ok(Self { ranking, planes, arcs })
    }

    pub fn distance(&self, folded: K) -> Option<u32> {
        self.planes
            .get(self.planes.locate(self.ranking.skeleton(folded), self.ranking.pattern(folded)))
    }
}

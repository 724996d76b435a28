//! The frontier of a [search by sets](super::set_search), turned into keys.

use std::ops::Range;

use super::pattern_set;
use super::ranking::Ranking;
use super::set_search::Frontier;
use super::skeleton_graph::SkeletonGraph;
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::run::parallel;
use crate::search::{BLOCK, Context};

/// One thread's task has about so many chunks.
const CHUNKS_A_TASK: usize = 1024;

/// The folded keys in a frontier that have one number of squares.
pub struct SetKeys<'a, K> {
    pub(super) ranking: &'a Ranking<K>,
    pub(super) graph: &'a SkeletonGraph,
    pub(super) frontier: &'a Frontier<'a>,
    pub(super) squares: u32,
    /// The even nodes to look at, if not all.
    pub(super) among: Option<&'a [usize]>,
}

impl<K: Bits> SetKeys<'_, K> {
    /// Hands the keys to `gather` on many threads, at most a [`BLOCK`] at a time. Returns what that
    /// has gathered for each task.
    pub fn gather<T: Default + Send>(
        &self,
        context: &Context,
        gather: impl Fn(&[K], &mut T) + Sync,
    ) -> Result<Vec<T>, Limit> {
        let wanted = pattern_set::with_counts(self.graph.spots, 1 << self.squares);
        let count = self.among.map_or(self.graph.len() / self.graph.stride, <[_]>::len);
        let tasks = parallel::chunks(0..count, CHUNKS_A_TASK.div_ceil(wanted.len()));
        context.map(tasks, Vec::new, |keys, numbers| {
            let mut own = T::default();
            self.list(numbers, &wanted, keys, &mut |keys| gather(keys, &mut own));
            own
        })
    }

    fn list(
        &self,
        numbers: Range<usize>,
        wanted: &[pattern_set::Chunk],
        keys: &mut Vec<K>,
        visit: &mut dyn FnMut(&[K]),
    ) {
        let Self { ranking, graph, frontier, among, .. } = self;
        for node in numbers.map(|at| among.map_or(at * graph.stride, |nodes| nodes[at])) {
            let Some(set) = frontier.get(node) else { continue };
            let skeleton = ranking.skeletons[graph.skeletons[node] as usize];
            let is_folded = graph.folded_patterns(node);
            pattern_set::patterns(set, wanted).filter(|&pattern| is_folded(pattern)).for_each(
                |pattern| {
                    keys.push(skeleton | K::from_word(pattern));
                    if keys.len() == BLOCK {
                        visit(keys);
                        keys.clear();
                    }
                },
            );
        }
        if !keys.is_empty() {
            visit(keys);
            keys.clear();
        }
    }
}

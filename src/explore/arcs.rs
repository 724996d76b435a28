//! The neighbours of every node of a graph whose keys are known.

use std::ops::Range;

use super::index::KeyIndex;
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::run::memory::bytes_of;
use crate::run::parallel;
use crate::search;
use crate::search::{BLOCK, Context, Distances, Expand, Listed, Space};

/// A layout's number in a [`Graph`](super::Graph). Nodes are numbered level by level, so the start
/// is 0.
pub type NodeId = u32;

/// The slots of an index for each of its keys.
const SLOTS: usize = 6;

/// The neighbours of [`BLOCK`] nodes or fewer.
struct ArcBlock {
    /// Where each node's neighbours start, and then where the last end.
    starts: [u32; BLOCK + 1],
    arcs: Box<[NodeId]>,
}

/// For each node, its neighbours in ascending order.
pub struct Arcs(Vec<ArcBlock>);

impl Arcs {
    pub fn bytes(nodes: usize, arcs: u64) -> usize {
        bytes_of(arcs, size_of::<NodeId>())
            .saturating_add(nodes.div_ceil(BLOCK) * size_of::<ArcBlock>())
    }

    /// `level_starts` has the first node of each level, and then the number of nodes.
    pub fn new<K: Bits>(
        space: &dyn Space<K>,
        keys: &[K],
        level_starts: &[usize],
        context: &Context,
    ) -> Result<Self, Limit> {
        let _lease = context.budget.lease(bytes_of(keys.len(), SLOTS * size_of::<NodeId>()))?;
        let indexes = context.map(
            level_starts.windows(2),
            || (),
            |(), ends| KeyIndex::new(keys, ends[0]..ends[1], SLOTS),
        )?;
        let link = |expander: &mut Box<dyn Expand<K> + '_>, nodes: Range<usize>| {
            let (mut found, mut starts) = (Vec::new(), [0; BLOCK + 1]);
            for some in parallel::chunks(nodes.clone(), space.block_len()) {
                let [first, last] = [some.start, some.end - 1]
                    .map(|node| level_starts.partition_point(|&start| start <= node) - 1);
                let near = &indexes[first.saturating_sub(1)..indexes.len().min(last + 2)];
                let expansion = expander.expand(&keys[some.clone()]);
                for (&key, &source) in expansion.successors.iter().zip(expansion.sources) {
                    let to = near.iter().find_map(|index| index.find(keys, key));
                    let from = some.start - nodes.start + usize::from(source);
                    found.push((from as u32, to.expect("moves reverse")));
                    starts[from] += 1;
                }
            }
            ArcBlock::sorted(starts, &found)
        };
        context.map(parallel::chunks(0..keys.len(), BLOCK), || space.expander(), link).map(Self)
    }

    #[inline]
    pub fn of(&self, node: NodeId) -> &[NodeId] {
        let (ArcBlock { starts, arcs }, at) =
            (&self.0[node as usize / BLOCK], node as usize % BLOCK);
        &arcs[starts[at] as usize..starts[at + 1] as usize]
    }

    /// The distance of each of the `nodes` from the nearest seed. It reports no progress.
    pub fn distances(
        &self,
        nodes: usize,
        seeds: Vec<u64>,
        context: &Context,
    ) -> Result<Distances<u32>, Stop> {
        let list = |node: u64, all: &mut Vec<u64>| {
            all.extend(self.of(node as NodeId).iter().map(|&next| u64::from(next)));
        };
        let quiet = context.quiet();
        Distances::of_nodes(&Listed(list), nodes, seeds, &quiet)
    }
}

impl ArcBlock {
    /// `counts` has the number of arcs from each node of the block.
    fn sorted(mut counts: [u32; BLOCK + 1], found: &[(u32, NodeId)]) -> Self {
        search::counts_to_starts(&mut counts);
        let (starts, mut ends, mut arcs) = (counts, counts, vec![0; found.len()]);
        for &(from, to) in found {
            arcs[ends[from as usize] as usize] = to;
            ends[from as usize] += 1;
        }
        starts.windows(2).for_each(|own| arcs[own[0] as usize..own[1] as usize].sort_unstable());
        Self { starts, arcs: arcs.into() }
    }
}

//! The state graph written out: numbered nodes, their neighbours and both distances.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::query::Query;
use crate::bits::Bits;
use crate::engine::{Engine, KeyPlan, Style, with_key};
use crate::error::{Limit, Stop};
use crate::memory::Lease;
use crate::puzzle::{Cell, Layout, Move, Position, Puzzle};
use crate::search::{Bfs, Context, Expand, History, Listed, Space, Store, distances};

/// Nodes are numbered level by level, so the start is 0.
pub type NodeId = u32;

/// The keys of the nodes, whatever their type.
trait Keys: Send + Sync {
    fn layout(&self, node: NodeId) -> Layout;
    fn find(&self, layout: &[Cell], among: Range<usize>) -> Option<usize>;
}

impl<K: Bits> Keys for (Engine<K>, Vec<K>) {
    fn layout(&self, node: NodeId) -> Layout {
        self.0.layout(self.1[node as usize])
    }

    fn find(&self, layout: &[Cell], among: Range<usize>) -> Option<usize> {
        find(&self.1, among, self.0.key(layout))
    }
}

/// About 20 bytes a layout and 8 an edge.
pub struct Graph {
    keys: Box<dyn Keys>,
    /// The first node of each level, and then the number of nodes.
    level_starts: Vec<usize>,
    /// Where each node's neighbours start in `arcs`, and then the end of the last.
    arc_starts: Vec<usize>,
    arcs: Vec<NodeId>,
    /// Empty if no goal can be reached.
    to_goal: Vec<AtomicU32>,
    _lease: Lease,
}

impl Graph {
    /// Searches afresh, in this process's memory and without folding, so that the numbering depends
    /// on nothing but the puzzle and the metric.
    pub fn new(puzzle: &Puzzle, query: &Query) -> Result<Self, Stop> {
        let plan = KeyPlan::new(&puzzle.family, Some(&puzzle.start), Style::Fast);
        let context = query.context.aside();
        with_key!(plan, K => Self::build::<K>(puzzle, Engine::new(plan, query.metric, None, query.cpu), &context))
    }

    fn build<K: Bits>(puzzle: &Puzzle, engine: Engine<K>, context: &Context) -> Result<Self, Stop> {
        let mut lease = context.budget.empty_lease();
        let store = Store::new(&engine, &context.budget, None);
        let mut search =
            Bfs::new(&engine, &[engine.key(&puzzle.start.0)], History::Keep, &store, context)?;
        let (mut level_starts, mut arc_count) = (vec![0], 0);
        while !search.is_exhausted() {
            let tally = search.step(&|_, _| {})?;
            level_starts.push(level_starts[level_starts.len() - 1] + tally.states as usize);
            arc_count += tally.arcs as usize;
        }
        search.rest();
        let nodes = level_starts[level_starts.len() - 1];
        NodeId::try_from(nodes).map_err(|_| Limit::Memory)?;
        lease.grow(nodes * size_of::<K>())?;
        let mut keys = Vec::with_capacity(nodes);
        for level in search.levels() {
            let first = keys.len();
            keys.append(&mut level.to_vec(&store)?);
            keys[first..].par_sort_unstable();
        }
        drop(search);

        lease.grow(nodes * size_of::<usize>() + arc_count * size_of::<NodeId>())?;
        let (mut arc_starts, mut arcs) =
            (Vec::with_capacity(nodes + 1), Vec::with_capacity(arc_count));
        let blocks: Vec<_> = blocks(&level_starts, engine.block_len()).collect();
        // A few blocks for each thread at a time, so that the lists are never held twice.
        for batch in blocks.chunks(16 * rayon::current_num_threads()) {
            context.check()?;
            let link = |expander: &mut Box<dyn Expand<K> + '_>,
                        (level, block): &(usize, Range<usize>)| {
                let expansion = expander.expand(&keys[block.clone()]);
                let near = level.saturating_sub(1)..(level + 2).min(level_starts.len() - 1);
                let node = |key| {
                    near.clone()
                        .rev()
                        .find_map(|at| find(&keys, level_starts[at]..level_starts[at + 1], key))
                };
                let nodes = expansion
                    .successors
                    .iter()
                    .map(|&key| node(key).expect("moves reverse") as NodeId);
                let mut pairs: Vec<_> = expansion.sources.iter().copied().zip(nodes).collect();
                pairs.sort_unstable();
                pairs
            };
            let linked: Vec<_> =
                batch.par_iter().with_min_len(8).map_init(|| engine.expander(), link).collect();
            for ((_, block), pairs) in batch.iter().zip(linked) {
                let before =
                    |index| arcs.len() + pairs.partition_point(|pair| usize::from(pair.0) < index);
                arc_starts.extend((0..block.len()).map(before));
                arcs.extend(pairs.iter().map(|pair| pair.1));
            }
        }
        arc_starts.push(arcs.len());

        let goals: Vec<_> =
            (0..nodes as u64).filter(|&node| engine.is_goal(keys[node as usize])).collect();
        let keys = Box::new((engine, keys));
        let mut graph =
            Self { keys, level_starts, arc_starts, arcs, to_goal: Vec::new(), _lease: lease };
        if !goals.is_empty() {
            graph._lease.grow(nodes * size_of::<u32>())?;
            let list = |node, all: &mut Vec<u64>| {
                all.extend(graph.neighbours(node as NodeId).iter().map(|&next| u64::from(next)))
            };
            graph.to_goal = distances(&Listed(list), nodes, goals, context)?;
        }
        Ok(graph)
    }

    pub fn nodes(&self) -> Range<NodeId> {
        0..self.arc_starts.len() as NodeId - 1
    }

    /// The nodes at each distance from the start.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Range<NodeId>> {
        self.level_starts.windows(2).map(|pair| pair[0] as NodeId..pair[1] as NodeId)
    }

    /// Ascending.
    pub fn neighbours(&self, node: NodeId) -> &[NodeId] {
        &self.arcs[self.arc_starts[node as usize]..self.arc_starts[node as usize + 1]]
    }

    pub fn layout(&self, node: NodeId) -> Layout {
        self.keys.layout(node)
    }

    pub fn to_goal(&self, node: NodeId) -> Option<u32> {
        self.to_goal.get(node as usize).map(|distance| distance.load(Relaxed))
    }

    pub fn is_goal(&self, node: NodeId) -> bool {
        self.to_goal(node) == Some(0)
    }

    pub fn is_exit(&self, node: NodeId) -> bool {
        self.is_goal(node) && self.neighbours(node).iter().any(|&next| !self.is_goal(next))
    }

    /// The node of a layout that is known to lie `distance` from the start.
    pub fn node(&self, layout: &[Cell], distance: usize) -> NodeId {
        let level = self.level_starts[distance]..self.level_starts[distance + 1];
        self.keys.find(layout, level).expect("the layout lies at that distance") as NodeId
    }

    /// A shortest way from the start to `node`.
    pub fn route(&self, puzzle: &Puzzle, node: NodeId) -> Vec<Move> {
        // A node's least neighbour is in the level before it.
        let back =
            std::iter::successors(Some(node), |&at| (at > 0).then(|| self.neighbours(at)[0]));
        let mut position = Position::start(puzzle);
        let nodes: Vec<_> = back.collect();
        nodes.iter().rev().skip(1).map(|&node| position.advance(&self.layout(node))).collect()
    }
}

fn find<K: Bits>(keys: &[K], among: Range<usize>, key: K) -> Option<usize> {
    keys[among.clone()].binary_search(&key).ok().map(|index| among.start + index)
}

/// Each level's number, with its nodes in ranges of at most `len`.
fn blocks(level_starts: &[usize], len: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    level_starts.windows(2).enumerate().flat_map(move |(level, pair)| {
        (pair[0]..pair[1]).step_by(len).map(move |first| (level, first..pair[1].min(first + len)))
    })
}

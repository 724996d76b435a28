//! The state graph written out: numbered nodes, their neighbours and both distances.

use std::fmt;
use std::ops::Range;

use crate::bits::Bits;
use crate::engine::{Engine, KeyPlan, Style, with_key};
use crate::error::{Error, Limit, Stop};
use crate::options::Options;
use crate::parallel;
use crate::progress::Usage;
use crate::puzzle::{Cell, Layout, Metric, Move, Player, Puzzle};
use crate::query::Query;
use crate::search::{Bfs, Context, Expand, History, Listed, Space, Store};
use crate::tables::Distances;

/// A layout's number in a [`Graph`]. Nodes are numbered level by level, so the start is 0.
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

/// The state graph in memory: every layout that the start can reach, its neighbours and its distance
/// from the goal. It takes about 20 bytes a layout and 8 an edge.
///
/// A method that takes a [`NodeId`] panics unless it is one of [`nodes`](Self::nodes).
///
/// ```
/// use klotski::{Graph, Options, Puzzle};
///
/// let graph = Graph::new(&Puzzle::bundled("classic").unwrap(), &Options::new())?;
/// assert_eq!((graph.nodes().len(), graph.edges().count()), (25_955, 47_151));
/// assert_eq!(graph.to_goal(0), Some(81));
/// assert_eq!(graph.statistics(&Options::new())?.bridges, 1078);
/// # Ok::<(), klotski::Error>(())
/// ```
pub struct Graph {
    pub(crate) puzzle: Puzzle,
    pub(crate) metric: Metric,
    usage: Usage,
    /// What all of this takes in memory.
    pub(super) bytes: usize,
    keys: Box<dyn Keys>,
    /// The first node of each level, and then the number of nodes.
    level_starts: Vec<usize>,
    /// Where each node's neighbours start in `arcs`, and then the end of the last.
    arc_starts: Vec<usize>,
    arcs: Vec<NodeId>,
    /// Empty if no goal can be reached.
    to_goal: Distances<u32>,
}

impl Graph {
    /// Searches a puzzle's whole graph, in this process's memory and with no work folder.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit.
    pub fn new(puzzle: &Puzzle, options: &Options) -> Result<Self, Error> {
        // No folding, so that the numbering depends on nothing but the puzzle and the metric.
        let plan = KeyPlan::new(&puzzle.family, Some(&puzzle.start), Style::Fast);
        Ok(options.run(|query| {
            with_key!(plan, K => {
                Self::build::<K>(puzzle, Engine::new(plan, query.metric, None, query.cpu), &query)
            })
        })??)
    }

    fn build<K: Bits>(puzzle: &Puzzle, engine: Engine<K>, query: &Query) -> Result<Self, Stop> {
        let context = &query.context;
        let mut lease = context.budget.empty_lease();
        let store = Store::new(&engine, &context.budget, None);
        let mut search =
            Bfs::new(&engine, &[engine.key(&puzzle.start.0)], History::Keep, &store, context)?;
        let (mut level_starts, mut arc_count) = (vec![0], 0);
        while !search.is_exhausted() {
            let before = level_starts[level_starts.len() - 1];
            context.check_states(before as u64)?;
            let tally = search.step(&|_, _| {})?;
            level_starts.push(before + tally.states as usize);
            context.report_level(search.depth(), before as u64 + tally.states);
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
            parallel::sort(&mut keys[first..]);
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
            let linked = parallel::map_with(batch.iter(), || engine.expander(), link);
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
        let mut to_goal = Distances::default();
        if !goals.is_empty() {
            lease.grow(nodes * size_of::<u32>())?;
            let list = |node: u64, all: &mut Vec<u64>| {
                let own = arc_starts[node as usize]..arc_starts[node as usize + 1];
                all.extend(arcs[own].iter().map(|&next| u64::from(next)));
            };
            let quiet = Context { progress: None, ..context.clone() };
            to_goal = Distances::of_nodes(&Listed(list), nodes, goals, &quiet)?;
        }
        Ok(Self {
            puzzle: puzzle.clone(),
            metric: query.metric,
            usage: query.usage(0, 0),
            bytes: lease.bytes(),
            keys: Box::new((engine, keys)),
            level_starts,
            arc_starts,
            arcs,
            to_goal,
        })
    }

    /// The time and memory that it took to build.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// Every node.
    pub fn nodes(&self) -> Range<NodeId> {
        0..self.arc_starts.len() as NodeId - 1
    }

    /// Each pair of nodes that are one move apart, the lesser first.
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        let later = |a| self.neighbours(a).iter().filter(move |&&b| a < b).map(move |&b| (a, b));
        self.nodes().flat_map(later)
    }

    /// The nodes at each distance from the start.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = Range<NodeId>> {
        self.level_starts.windows(2).map(|pair| pair[0] as NodeId..pair[1] as NodeId)
    }

    /// The nodes that are one move away, ascending.
    pub fn neighbours(&self, node: NodeId) -> &[NodeId] {
        &self.arcs[self.arc_starts[node as usize]..self.arc_starts[node as usize + 1]]
    }

    pub(crate) fn layout(&self, node: NodeId) -> Layout {
        self.keys.layout(node)
    }

    /// A node's rows. Alike pieces take their marks in reading order.
    pub fn board(&self, node: NodeId) -> Vec<String> {
        self.puzzle.draw(&self.layout(node).0)
    }

    /// The fewest moves from a node to the goal, if that can be reached.
    pub fn to_goal(&self, node: NodeId) -> Option<u32> {
        self.to_goal.get(node as usize)
    }

    /// Whether a node meets the goal.
    pub fn is_goal(&self, node: NodeId) -> bool {
        self.to_goal(node) == Some(0)
    }

    /// Whether a node meets the goal and has a neighbour that does not.
    pub fn is_exit(&self, node: NodeId) -> bool {
        self.is_goal(node) && self.neighbours(node).iter().any(|&next| !self.is_goal(next))
    }

    /// The node of a layout that is known to lie `distance` from the start.
    pub(crate) fn node(&self, layout: &[Cell], distance: usize) -> NodeId {
        let level = self.level_starts[distance]..self.level_starts[distance + 1];
        self.keys.find(layout, level).expect("the layout lies at that distance") as NodeId
    }

    /// A shortest way from the start to `node`.
    pub fn route(&self, node: NodeId) -> Vec<Move> {
        // A node's least neighbour is in the level before it.
        let back =
            std::iter::successors(Some(node), |&at| (at > 0).then(|| self.neighbours(at)[0]));
        let mut player = Player::start(&self.puzzle);
        let nodes: Vec<_> = back.collect();
        nodes.iter().rev().skip(1).map(|&node| player.advance(&self.layout(node))).collect()
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Graph").field("nodes", &self.nodes().len()).finish_non_exhaustive()
    }
}

fn find<K: Bits>(keys: &[K], among: Range<usize>, key: K) -> Option<usize> {
    keys[among.clone()].binary_search(&key).ok().map(|index| among.start + index)
}

/// Each level's number, with its nodes in ranges of at most `len`.
fn blocks(level_starts: &[usize], len: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    level_starts.windows(2).enumerate().flat_map(move |(level, pair)| {
        parallel::chunks(pair[0]..pair[1], len).map(move |nodes| (level, nodes))
    })
}

//! The state graph written out: numbered nodes, their neighbours and both distances.

use std::fmt;
use std::ops::Range;

use super::arcs::Arcs;
pub use super::arcs::NodeId;
use super::exploration::Exploration;
use crate::common::bits::Bits;
use crate::common::error::{Error, Limit, Stop};
use crate::engine::{Engine, Query, with_engine};
use crate::puzzle::{Cell, Layout, Metric, Move, Player, Puzzle};
use crate::run::memory::bytes_of;
use crate::run::options::Options;
use crate::run::parallel;
use crate::run::progress::Usage;
use crate::search::{Distances, History, Level};
use crate::solve::Solution;

/// So many nodes are worth sharing among threads.
const WIDE_LEVEL: usize = 1 << 16;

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
        self.1[among.clone()]
            .binary_search(&self.0.key(layout))
            .ok()
            .map(|index| among.start + index)
    }
}

/// The state graph in memory: every layout that the start can reach, its neighbours and its distance
/// from the goal. It takes about 16 bytes a layout and 8 an edge.
///
/// A method that takes a [`NodeId`] may panic unless it is one of [`nodes`](Self::nodes).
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
    pub(crate) bytes: usize,
    keys: Box<dyn Keys>,
    /// The first node of each level, and then the number of nodes.
    level_starts: Vec<usize>,
    pub(super) arcs: Arcs,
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
        Ok(options.run(|query| Self::search(puzzle, &query))??)
    }

    fn search(puzzle: &Puzzle, query: &Query) -> Result<Self, Stop> {
        // No folding, so that the numbering depends on nothing but the puzzle and the metric.
        with_engine!(&puzzle.family, &puzzle.start, query, engine => Self::build(puzzle, engine, query))
    }

    fn build<K: Bits>(puzzle: &Puzzle, engine: Engine<K>, query: &Query) -> Result<Self, Stop> {
        let context = &query.context;
        let mut lease = context.budget.empty_lease();
        let mut search = engine.search(&puzzle.start, History::Keep, context)?;
        let (mut level_starts, mut arc_count) = (vec![0], 0);
        while !search.is_exhausted() {
            let before = level_starts[level_starts.len() - 1];
            context.check_states(before as u64)?;
            let tally = search.step(&|_, _| {})?;
            let reached = before as u64 + tally.states;
            NodeId::try_from(reached + 1).map_err(|_| Limit::Memory)?;
            level_starts.push(reached as usize);
            context.report_level(search.depth(), reached);
            arc_count += tally.arcs;
        }
        search.rest();
        let nodes = level_starts[level_starts.len() - 1];
        lease.grow(bytes_of(nodes, size_of::<K>()))?;
        let mut keys: Vec<K> = bytemuck::zeroed_vec(nodes);
        let (mut rest, store) = (&mut keys[..], search.store());
        let shares = search
            .levels()
            .iter()
            .map(|level| (level, rest.split_off_mut(..level.len()).expect("they were counted")));
        let sort = |(): &mut (), (level, own): (&Level<K>, &mut [K])| {
            own.copy_from_slice(&level.to_vec(store)?);
            parallel::sort(own);
            Ok(())
        };
        parallel::all_ok::<(), Stop>(context.map(shares, || (), sort)?)?;
        drop(search);

        lease.grow(Arcs::bytes(nodes, arc_count))?;
        let arcs = Arcs::new(&engine, &keys, &level_starts, context)?;
        let goals_among = |nodes: Range<usize>| {
            nodes
                .filter(|&node| engine.is_goal(keys[node]))
                .map(|node| node as u64)
                .collect::<Vec<_>>()
        };
        let goals = parallel::map(parallel::chunks(0..nodes, WIDE_LEVEL), goals_among).concat();
        let mut to_goal = Distances::default();
        if !goals.is_empty() {
            lease.grow(nodes * size_of::<u32>())?;
            to_goal = arcs.distances(nodes, goals, context)?;
        }
        Ok(Self {
            puzzle: puzzle.clone(),
            metric: query.metric,
            usage: query.usage(0, 0),
            bytes: lease.bytes(),
            keys: Box::new((engine, keys)),
            level_starts,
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
        0..self.level_starts[self.level_starts.len() - 1] as NodeId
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
    #[inline]
    pub fn neighbours(&self, node: NodeId) -> &[NodeId] {
        assert!(self.nodes().contains(&node), "the graph has no node {node}");
        self.arcs.of(node)
    }

    /// A node's least neighbour, which is in the level before it.
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node > 0).then(|| self.neighbours(node)[0])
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

    /// A node's distance from the start.
    pub(crate) fn level_of(&self, node: NodeId) -> usize {
        self.level_starts.partition_point(|&first| first <= node as usize) - 1
    }

    /// A shortest way from the start to `node`.
    pub fn route(&self, node: NodeId) -> Vec<Move> {
        let back = std::iter::successors(Some(node), |&at| self.parent(at));
        let mut player = Player::start(&self.puzzle);
        let nodes: Vec<_> = back.collect();
        nodes.iter().rev().skip(1).map(|&node| player.advance(&self.layout(node).0)).collect()
    }
}

impl Exploration {
    /// The [`Graph`] of the same puzzle and metric. The counts tell at once if it cannot fit.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit.
    pub fn graph(&self, options: &Options) -> Result<Graph, Error> {
        let Solution { puzzle, metric, .. } = &self.solution;
        Ok(options.run(|query| {
            let mut trial =
                query.context.budget.lease(bytes_of(self.states(), size_of::<u64>()))?;
            trial.grow(Arcs::bytes(self.states() as usize, 2 * self.edges))?;
            drop(trial);
            Graph::search(puzzle, &Query { metric: *metric, ..query })
        })??)
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Graph").field("nodes", &self.nodes().len()).finish_non_exhaustive()
    }
}

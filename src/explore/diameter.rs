//! The two layouts of a graph that are farthest apart.
//!
//! A node's *eccentricity* is its distance from the node that is farthest from it. One search from
//! `v` bounds that of every `w`, from below by `d(v, w)` and `ecc(v) - d(v, w)`, and from above by
//! `ecc(v) + d(v, w)`. A node whose upper bound is no more than the longest distance known cannot
//! be an end of a longer one, and is dropped. The searches start by turns from the node with the
//! greatest upper bound, to lengthen that distance, and from the most central node, to lower the
//! bounds. This is Takes and Kosters' method (2011). Here the upper bound counts only the nodes that
//! have not been dropped, since both ends must be among them.

use std::cmp::Reverse;

use serde::Serialize;

use super::graph::{Graph, NodeId};
use crate::common::error::{Error, Stop};
use crate::run::memory::bytes_of;
use crate::run::options::Options;
use crate::run::parallel;
use crate::search::{Context, Distances};

/// The most searches in a round. Rounds begin small, since each search informs the next.
const MOST_SOURCES: usize = 64;

/// Two layouts that are as far apart as any.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diameter {
    /// The fewest moves between them.
    pub distance: u32,
    /// One of them, a string for each row.
    pub from: Vec<String>,
    /// The other. Alike pieces take their marks in reading order in each.
    pub to: Vec<String>,
}

impl Graph {
    /// Finds the greatest distance between two layouts. The graph counts towards the memory ceiling.
    ///
    /// ```
    /// use klotski::{Graph, Options, Puzzle};
    ///
    /// let graph = Graph::new(&Puzzle::bundled("pennant").unwrap(), &Options::new())?;
    /// assert_eq!(graph.diameter(&Options::new())?.distance, 105);
    /// # Ok::<(), klotski::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit.
    pub fn diameter(&self, options: &Options) -> Result<Diameter, Error> {
        let (distance, from, to) =
            options.holding(self.bytes).run(|query| farthest_pair(self, &query.context))??;
        Ok(Diameter { distance, from: self.board(from), to: self.board(to) })
    }
}

/// What the searches so far have shown.
struct DiameterBounds {
    /// The longest distance, and its ends.
    longest: (u32, NodeId, NodeId),
    /// For each node. One that has been searched from has `u32::MAX`.
    lower: Vec<u32>,
    /// The nodes that have not been dropped, each with its upper bound.
    open: Vec<(NodeId, u32)>,
}

impl DiameterBounds {
    fn sources(&self, count: usize, is_central: bool) -> Vec<NodeId> {
        let mut ranked: Vec<_> = match is_central {
            true => {
                self.lower.iter().copied().zip(0..).filter(|&(lower, _)| lower < u32::MAX).collect()
            }
            false => self.open.iter().map(|&(node, upper)| (u32::MAX - upper, node)).collect(),
        };
        // Nodes with near numbers are often neighbours, whose searches would show much the same.
        let order = |&(rank, node): &(u32, NodeId)| (rank, node.wrapping_mul(0x9E37_79B9));
        if ranked.len() > count {
            ranked.select_nth_unstable_by_key(count, order);
            ranked.truncate(count);
        }
        ranked.sort_unstable_by_key(order);
        ranked.into_iter().map(|(_, node)| node).collect()
    }

    fn learn(&mut self, source: NodeId, distances: &Distances<u32>) {
        let distance = |node: NodeId| distances.get(node as usize).expect("the graph is connected");
        let farthest = distances.reached().zip((0..).map(Reverse)).max();
        let (eccentricity, Reverse(end)) = farthest.expect("the source is reached");
        if eccentricity > self.longest.0 {
            self.longest = (eccentricity, source, end);
        }
        for (lower, distance) in self.lower.iter_mut().zip(distances.reached()) {
            *lower = distance.max(eccentricity - distance).max(*lower);
        }
        self.lower[source as usize] = u32::MAX;
        let reach = self.open.iter().map(|&(node, _)| distance(node)).max().unwrap_or(0);
        self.open.retain_mut(|(node, upper)| {
            *upper = (reach + distance(*node)).min(*upper);
            *upper > self.longest.0
        });
    }
}

fn farthest_pair(graph: &Graph, context: &Context) -> Result<(u32, NodeId, NodeId), Stop> {
    let nodes = graph.nodes().len();
    let _lease = context.budget.lease(bytes_of(nodes, 24).saturating_add(graph.bytes))?;
    // A search has its distances, and at worst a level that is nearly as large.
    let at_once =
        (context.budget.free() / (64 * nodes + (4 << 20))).clamp(1, rayon::current_num_threads());
    let _distances = context.budget.lease(bytes_of(nodes, at_once * size_of::<u32>()))?;
    let search = |&source: &NodeId| graph.arcs.distances(nodes, vec![source.into()], context);

    let open = graph.nodes().map(|node| (node, u32::MAX)).collect();
    let mut bounds = DiameterBounds { longest: (0, 0, 0), lower: vec![0; nodes], open };
    let mut round = 0;
    while !bounds.open.is_empty() {
        let sources = bounds.sources((1 + round / 8).min(MOST_SOURCES), round % 2 == 1);
        for some in sources.chunks(at_once) {
            for (&source, distances) in some.iter().zip(parallel::map(some.iter(), search)) {
                bounds.learn(source, &distances?);
            }
        }
        round += 1;
    }
    Ok(bounds.longest)
}

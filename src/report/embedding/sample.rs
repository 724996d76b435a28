//! A small likeness of a large graph.
//!
//! Each chosen node stands for its *region*: the nodes that are nearer to it than to any other
//! chosen one. Two regions are linked where they touch, so a bridge survives however few nodes it has.

use rand::RngExt;

use super::network::{Network, Vertex};
use crate::common::error::Limit;
use crate::common::random;
use crate::common::sort::sort_by_number;
use crate::explore::{Graph, NodeId};
use crate::run::parallel;
use crate::search::Context;

/// A region keeps its links to the regions with which it shares most edges, and so many of them.
const MOST_LINKS: usize = 5;
/// A node's region, and its place in the queue.
const NODE_BYTES: usize = size_of::<Vertex>() + size_of::<NodeId>();

/// At most `size` nodes, ascending, and the network of their regions. They include the start and,
/// unless it is very long, all of the `solution`.
pub fn of(
    graph: &Graph,
    size: usize,
    solution: &[NodeId],
    context: &Context,
) -> Result<(Vec<NodeId>, Network), Limit> {
    let all = graph.nodes().len();
    let _lease = context.budget.lease(all * NODE_BYTES)?;
    let stride = (2 * solution.len()).div_ceil(size).max(1);
    let mut chosen: Vec<_> = solution.iter().rev().step_by(stride).copied().chain([0]).collect();
    // One from each of some equal runs of nodes, so that every level has its share.
    let runs = size - chosen.len();
    let mut random = random::stream(0, [0, 0]);
    let in_run =
        |run: usize| random.random_range(run * all / runs..(run + 1) * all / runs) as NodeId;
    chosen.extend((0..runs).map(in_run));
    chosen.sort_unstable();
    chosen.dedup();

    let (regions, mut members) = regions(graph, &chosen, context)?;
    // A counting sort, which leaves each region's members ascending.
    let mut ends = vec![0; chosen.len() + 1];
    regions.iter().for_each(|&region| ends[region as usize + 1] += 1);
    (1..ends.len()).for_each(|region| ends[region] += ends[region - 1]);
    let starts = ends.clone();
    for (node, &region) in graph.nodes().zip(&regions) {
        members[ends[region as usize]] = node;
        ends[region as usize] += 1;
    }
    context.check()?;
    let links = parallel::map_with(
        starts.windows(2),
        || vec![0; chosen.len()],
        |shared, span| links(graph, &regions, &members[span[0]..span[1]], shared),
    );
    let network = Network::new(chosen.len(), links.concat());
    Ok((chosen, network))
}

/// The region of each node, and the nodes in the order that they were reached.
fn regions(
    graph: &Graph,
    chosen: &[NodeId],
    context: &Context,
) -> Result<(Vec<Vertex>, Vec<NodeId>), Limit> {
    let mut regions = vec![Vertex::MAX; graph.nodes().len()];
    let mut queue = Vec::with_capacity(regions.len());
    queue.extend(chosen);
    (0..).zip(chosen).for_each(|(region, &node)| regions[node as usize] = region);
    for next in 0..regions.len() {
        if next % (1 << 20) == 0 {
            context.check()?;
        }
        let node: NodeId = queue[next];
        for &neighbour in graph.neighbours(node) {
            if regions[neighbour as usize] == Vertex::MAX {
                regions[neighbour as usize] = regions[node as usize];
                queue.push(neighbour);
            }
        }
    }
    Ok((regions, queue))
}

/// The links that one region keeps. `shared` has a zero for each region, before and after.
fn links(
    graph: &Graph,
    regions: &[Vertex],
    members: &[NodeId],
    shared: &mut [u32],
) -> Vec<(Vertex, Vertex)> {
    let (own, mut others) = (regions[members[0] as usize], Vec::new());
    let neighbours = members.iter().flat_map(|&member| graph.neighbours(member));
    for other in neighbours.map(|&node| regions[node as usize]).filter(|&other| other != own) {
        if shared[other as usize] == 0 {
            others.push(other);
        }
        shared[other as usize] += 1;
    }
    // The first that was met is nearer to the start, so these links alone connect the network.
    let towards_start = others.first().copied();
    sort_by_number(&mut others, |&other| !(shared[other as usize] as usize));
    others.iter().for_each(|&other| shared[other as usize] = 0);
    let kept = others.iter().copied().take(MOST_LINKS).chain(towards_start);
    kept.map(|other| (own, other)).collect()
}

//! Bridges and cut layouts, by Hopcroft and Tarjan's low points, with a stack in place of recursion.

use bitvec::bitvec;

use super::graph::{Graph, NodeId};
use crate::error::Limit;
use crate::search::Context;

/// What would split the graph if it were taken out.
pub struct WeakPoints {
    pub bridges: u64,
    pub cut_states: u64,
}

/// A node on the path from the start.
struct Visit {
    node: NodeId,
    /// How many of its neighbours have been tried.
    tried: u32,
    /// The earliest node that its subtree has an edge to.
    low: u32,
}

pub fn weak_points(graph: &Graph, context: &Context) -> Result<WeakPoints, Limit> {
    let nodes = graph.nodes().len();
    let _lease = context.budget.lease(nodes * (size_of::<Visit>() + size_of::<u32>() + 1))?;
    // The order of first visits, from 1; 0 until then.
    let mut order = vec![0u32; nodes];
    let mut is_cut = bitvec![0; nodes];
    let (mut visited, mut bridges, mut subtrees_of_start) = (1, 0, 0);
    let mut path = Vec::with_capacity(nodes);
    order[0] = 1;
    path.push(Visit { node: 0, tried: 0, low: 1 });

    while let Some((visit, above)) = path.split_last_mut() {
        if let Some(&next) = graph.neighbours(visit.node).get(visit.tried as usize) {
            visit.tried += 1;
            if order[next as usize] == 0 {
                visited += 1;
                order[next as usize] = visited;
                path.push(Visit { node: next, tried: 0, low: visited });
                if visited % (1 << 20) == 0 {
                    context.check()?;
                }
            } else if above.last().is_none_or(|parent| parent.node != next) {
                visit.low = visit.low.min(order[next as usize]);
            }
            continue;
        }
        if let Some(parent) = above.last_mut() {
            let arrival = order[parent.node as usize];
            parent.low = parent.low.min(visit.low);
            bridges += u64::from(visit.low > arrival);
            subtrees_of_start += u32::from(parent.node == 0);
            if visit.low >= arrival {
                is_cut.set(parent.node as usize, parent.node != 0 || subtrees_of_start > 1);
            }
        }
        path.pop();
    }
    Ok(WeakPoints { bridges, cut_states: is_cut.count_ones() as u64 })
}

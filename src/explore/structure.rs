//! Bridges and cut layouts, by Tarjan and Vishkin's method on the breadth-first tree.
//!
//! A depth-first search would wander over the whole graph and miss the cache at every node. These
//! passes go through the nodes in order, and a node's neighbours are at most a level away.

use bitvec::bitvec;

use super::graph::{Graph, NodeId};
use crate::common::error::Limit;
use crate::search::Context;

/// What would split the graph if it were taken out.
pub struct WeakPoints {
    pub bridges: u64,
    pub cut_states: u64,
}

/// The tree's nodes are numbered in preorder, so each subtree is a range of numbers.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    last: u32,
}

impl Span {
    fn holds(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    fn with(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

/// Each node but the start stands for the edge to its parent. Edges on a common cycle form a *block*,
/// and this is a union-find of those.
struct Blocks(Vec<NodeId>);

impl Blocks {
    fn find(&mut self, mut node: NodeId) -> NodeId {
        while self.0[node as usize] != node {
            self.0[node as usize] = self.0[self.0[node as usize] as usize];
            node = self.0[node as usize];
        }
        node
    }

    /// Joins the block of a node to one whose root is known. Returns the root of both.
    fn join(&mut self, root: NodeId, node: NodeId) -> NodeId {
        let other = self.find(node);
        self.0[root.min(other) as usize] = root.max(other);
        root.max(other)
    }
}

/// The span of each node's subtree.
fn subtrees(parents: &[NodeId]) -> Vec<Span> {
    // At first `last` is the number of descendants, and then the next number to give to one.
    let mut spans = vec![Span { first: 0, last: 0 }; parents.len()];
    for (node, &parent) in parents.iter().enumerate().skip(1).rev() {
        spans[parent as usize].last += spans[node].last + 1;
    }
    spans[0].last = 0;
    for (node, &parent) in parents.iter().enumerate().skip(1) {
        let first = spans[parent as usize].last + 1;
        spans[parent as usize].last = first + spans[node].last;
        spans[node] = Span { first, last: first };
    }
    spans
}

pub fn weak_points(graph: &Graph, context: &Context) -> Result<WeakPoints, Limit> {
    let nodes = graph.nodes().len();
    let _lease =
        context.budget.lease(nodes * (2 * size_of::<Span>() + 2 * size_of::<NodeId>() + 1))?;
    let parents: Vec<_> = graph.nodes().map(|node| graph.parent(node).unwrap_or(0)).collect();
    let subtrees = subtrees(&parents);
    // For each subtree, the numbers that its edges lead to, the one to its parent left out.
    let (mut reach, mut blocks, mut bridges) =
        (subtrees.clone(), Blocks(graph.nodes().collect()), 0);
    for node in graph.nodes().skip(1).rev() {
        context.check_at(node as usize)?;
        let (parent, mut own) = (parents[node as usize], reach[node as usize]);
        let mut root = blocks.find(node);
        for &next in &graph.neighbours(node)[1..] {
            let first = subtrees[next as usize].first;
            own = own.with(Span { first, last: first });
            if next > node && parents[next as usize] != node {
                root = blocks.join(root, next);
            }
        }
        bridges += u64::from(subtrees[node as usize].holds(own));
        if !subtrees[parent as usize].holds(own) {
            blocks.join(root, parent);
        }
        reach[parent as usize] = reach[parent as usize].with(own);
    }
    // A node is a cut layout if its edges lie in two blocks. The start has no edge to a parent.
    let mut is_cut = bitvec![0; nodes];
    for node in graph.nodes().skip(1) {
        let parent = parents[node as usize];
        if blocks.find(node) != blocks.find(parent.max(1)) {
            is_cut.set(parent as usize, true);
        }
    }
    Ok(WeakPoints { bridges, cut_states: is_cut.count_ones() as u64 })
}

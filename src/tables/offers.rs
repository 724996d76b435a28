//! How the sets that a level reaches get to their skeletons, with no lock.
//!
//! The nodes are cut into *regions*, and one worker at a time has a region to itself. It adds a set
//! for one of its own nodes at once, and leaves any other in the region's outbox. When all have
//! stopped, each region collects what is addressed to it.

use super::pattern_set::Chunk;
use super::skeleton_graph::Node;

/// Adds `new` to what a set has under a mask. This also copies: most sets are too short for `memcpy`.
#[inline(always)]
pub fn merge(set: &mut [Chunk], kept: Chunk, new: &[Chunk]) {
    for (own, &new) in set.iter_mut().zip(new) {
        *own = *own & kept | new;
    }
}

/// The sets of some nodes that follow each other. One that is not in use may hold anything.
pub struct Region<'a> {
    pub first: usize,
    pub chunks: &'a mut [Chunk],
    pub is_used: &'a mut [bool],
}

impl Region<'_> {
    #[inline(always)]
    pub fn has(&self, node: usize) -> bool {
        node.wrapping_sub(self.first) < self.is_used.len()
    }

    #[inline(always)]
    pub fn add(&mut self, node: usize, set: &[Chunk]) {
        let at = node - self.first;
        let was_used = std::mem::replace(&mut self.is_used[at], true);
        let old = if was_used { Chunk::FULL } else { Chunk::EMPTY };
        merge(&mut self.chunks[at * set.len()..], old, set);
    }
}

/// Sets for the nodes of other regions.
pub struct Outbox<'a> {
    sets: &'a mut [Chunk],
    /// The node of each set, and the set before it for the same region.
    addresses: Vec<(Node, Option<u32>)>,
    /// The last set for each region.
    last: Vec<Option<u32>>,
    region_nodes: u32,
}

impl<'a> Outbox<'a> {
    pub fn new(sets: &'a mut [Chunk], regions: usize, region_nodes: usize) -> Self {
        let (last, region_nodes) = (vec![None; regions], region_nodes as u32);
        Self { sets, addresses: Vec::new(), last, region_nodes }
    }

    /// Whether `count` more sets of `len` chunks fit.
    #[inline(always)]
    pub fn has_room(&self, count: usize, len: usize) -> bool {
        self.last.len() == 1 || (self.addresses.len() + count) * len <= self.sets.len()
    }

    #[inline(always)]
    pub fn push(&mut self, node: Node, set: &[Chunk]) {
        let at = self.addresses.len();
        merge(&mut self.sets[at * set.len()..], Chunk::EMPTY, set);
        let before = self.last[(node / self.region_nodes) as usize].replace(at as u32);
        self.addresses.push((node, before));
    }

    #[inline(always)]
    pub fn deliver(&self, region: &mut Region, len: usize) {
        let mut next = self.last[region.first / self.region_nodes as usize];
        while let Some(at) = next.map(|at| at as usize) {
            let (node, before) = self.addresses[at];
            region.add(node as usize, &self.sets[at * len..][..len]);
            next = before;
        }
    }

    pub fn clear(&mut self) {
        self.addresses.clear();
        self.last.fill(None);
    }
}

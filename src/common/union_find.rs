//! Disjoint sets that many threads join at once.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// For each member, how far before it its parent lies. That is zero for a root, so new sets need no filling.
#[derive(Default)]
pub struct UnionFind(Vec<AtomicU32>);

/// From each member's parent.
impl FromIterator<u32> for UnionFind {
    fn from_iter<I: IntoIterator<Item = u32>>(parents: I) -> Self {
        Self(
            (0..).zip(parents).map(|(member, parent): (u32, _)| (member - parent).into()).collect(),
        )
    }
}

impl UnionFind {
    /// Each member in a set of its own.
    pub fn new(members: u32) -> Self {
        Self(bytemuck::zeroed_vec(members as usize))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The memory of each member, to ask the system or the cache for.
    pub fn cells(&self) -> &[AtomicU32] {
        &self.0
    }

    /// Halves the path on its way. A racing thread can only leave another ancestor as the parent.
    #[inline]
    pub fn root(&self, mut member: u32) -> u32 {
        loop {
            let parent = member - self.0[member as usize].load(Relaxed);
            let grandparent = parent - self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[member as usize].store(member - grandparent, Relaxed);
            member = grandparent;
        }
    }

    /// Most members are joined already, and then nothing is written.
    #[inline]
    pub fn join(&self, mut a: u32, mut b: u32) {
        loop {
            (a, b) = (self.root(a), self.root(b));
            let (earlier, later) = (a.min(b), a.max(b));
            if a == b
                || self.0[later as usize]
                    .compare_exchange(0, later - earlier, Relaxed, Relaxed)
                    .is_ok()
            {
                return;
            }
        }
    }
}

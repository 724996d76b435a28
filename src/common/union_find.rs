//! Disjoint sets that many threads join at once.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// For each member, an earlier one in the same set. A root is its own.
#[derive(Default)]
pub struct UnionFind(Vec<AtomicU32>);

/// From each member's parent.
impl FromIterator<u32> for UnionFind {
    fn from_iter<I: IntoIterator<Item = u32>>(parents: I) -> Self {
        Self(parents.into_iter().map(AtomicU32::new).collect())
    }
}

impl UnionFind {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Halves the path on its way. A racing thread can only leave another ancestor as the parent.
    #[inline]
    pub fn root(&self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[member as usize].store(grandparent, Relaxed);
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
                || self.0[later as usize].compare_exchange(later, earlier, Relaxed, Relaxed).is_ok()
            {
                return;
            }
        }
    }
}

//! The states on shortest paths, found again from the levels.

use num_bigint::BigUint;

use super::bfs::Bfs;
use super::space::{Expansion, Space};
use crate::bits::Bits;
use crate::error::Stop;
use crate::memory::Lease;
use crate::parallel;

/// For each distance, the sorted keys that lie on a shortest path from the seeds to some ends.
pub struct Corridor<K> {
    pub levels: Vec<Vec<K>>,
    _leases: Vec<Lease>,
}

impl<K: Bits> Bfs<'_, K> {
    /// Sweeps back from `ends`, which lie at `depth`, keeping in each level the neighbours of what
    /// was kept in the next. The search must have kept its history.
    pub fn corridor(&self, mut ends: Vec<K>, depth: usize) -> Result<Corridor<K>, Stop> {
        let mut lease = self.context.budget.lease(size_of_val(&ends[..]))?;
        let mut expander = self.space.expander();
        parallel::sort(&mut ends);
        let (mut levels, mut neighbours) = (vec![ends], Vec::new());
        for level in self.levels[..depth].iter().rev() {
            let later = levels.last().expect("the ends are there");
            let mut kept = Vec::new();
            // In batches, so that the neighbours of a broad corridor need not fit in memory at once.
            let batch = (self.context.budget.limit() / 16 / size_of::<K>()).max(1);
            let mut blocks = later.chunks(self.space.block_len()).peekable();
            while blocks.peek().is_some() {
                neighbours.clear();
                while let Some(block) = blocks.next_if(|_| neighbours.len() < batch) {
                    self.context.check()?;
                    neighbours.extend_from_slice(expander.expand(block).successors);
                }
                let earlier = std::mem::replace(&mut kept, level.find(&neighbours, &self.store)?);
                kept.extend(earlier);
                parallel::sort(&mut kept);
                kept.dedup();
            }
            if let Some(peers) = &self.context.peers {
                kept = peers.gather(&kept)?;
                parallel::sort(&mut kept);
            }
            kept.shrink_to_fit();
            lease.grow(size_of_val(&kept[..]))?;
            levels.push(kept);
        }
        levels.reverse();
        Ok(Corridor { levels, _leases: vec![lease] })
    }

    /// One path from a seed to `end`, which lies in the frontier. `whole` has every move, where the
    /// search's own space may leave some out.
    pub fn trace(&self, whole: &dyn Space<K>, end: K) -> Result<Vec<K>, Stop> {
        let (mut expander, mut path) = (whole.expander(), vec![end]);
        for level in self.levels[..self.depth()].iter().rev() {
            let later = &path[path.len() - 1..];
            let earlier = level.find(expander.expand(later).successors, &self.store)?;
            path.push(earlier.into_iter().min().expect("every key has a parent"));
        }
        path.reverse();
        Ok(path)
    }
}

impl<K: Bits> Corridor<K> {
    /// Goes on through a corridor that reached the same ends from the other side.
    pub fn join(mut self, other: Self) -> Self {
        self.levels.extend(other.levels.into_iter().rev().skip(1));
        self._leases.extend(other._leases);
        self
    }

    /// The number of shortest paths from the one seed. Mirror images have equally many ways on, so
    /// this holds in a folded space too.
    pub fn paths(&self, space: &dyn Space<K>) -> BigUint {
        let ends = self.levels.last().map_or(0, Vec::len);
        let mut onward = vec![BigUint::from(1u8); ends];
        let mut expander = space.expander();
        for pair in self.levels.windows(2).rev() {
            let count = |Expansion { parents, successors, sources, .. }: Expansion<K>| {
                let mut ways = vec![BigUint::ZERO; parents.len()];
                for (successor, &source) in successors.iter().zip(sources) {
                    if let Ok(index) = pair[1].binary_search(successor) {
                        ways[usize::from(source)] += &onward[index];
                    }
                }
                ways
            };
            onward = if pair[0].len() <= space.block_len() {
                count(expander.expand(&pair[0]))
            } else {
                let blocks = pair[0].chunks(space.block_len());
                let ways = parallel::map_with(
                    blocks,
                    || space.expander(),
                    |own, block| count(own.expand(block)),
                );
                ways.concat()
            };
        }
        onward.into_iter().sum()
    }
}

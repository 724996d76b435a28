//! The states on shortest paths, found again from the levels.

use num_bigint::BigUint;

use super::bfs::Bfs;
use super::context::Context;
use super::space::{Expansion, Space};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::memory::{Lease, MIB};
use crate::run::parallel;
use crate::run::parallel::Pool;

/// The sweep expands one block at a time for each so much of the budget.
const BUDGET_A_BLOCK: usize = 16 * MIB;

/// For each distance, the sorted keys that lie on a shortest path from the seeds to some ends.
pub struct Corridor<K> {
    pub levels: Vec<Vec<K>>,
    _leases: Vec<Lease>,
}

impl<K: Bits> Bfs<'_, K> {
    /// The corridor to `ends`, which lie at `depth`. The search must have kept its history.
    pub fn corridor(&self, ends: Vec<K>, depth: usize) -> Result<Corridor<K>, Stop> {
        let find = |depth: usize, keys: &[K]| self.levels[depth].find(keys, &self.store);
        Corridor::sweep(self.space, ends, depth, self.context, &find)
    }

    /// Those of `keys` that lie at `depth`, ascending.
    pub fn among(&self, depth: usize, keys: &[K]) -> Result<Vec<K>, Stop> {
        let mut found = self.levels[depth].find(keys, &self.store)?;
        parallel::sort(&mut found);
        Ok(found)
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

/// Those of some keys that lie at a distance, perhaps repeated.
type Find<'a, K> = &'a dyn Fn(usize, &[K]) -> Result<Vec<K>, Stop>;

impl<K: Bits> Corridor<K> {
    /// Sweeps back from `ends`, which lie at `depth`, keeping at each distance the neighbours of what
    /// was kept at the next.
    pub fn sweep(
        space: &dyn Space<K>,
        mut ends: Vec<K>,
        depth: usize,
        context: &Context,
        find: Find<K>,
    ) -> Result<Self, Stop> {
        let mut lease = context.budget.lease(size_of_val(&ends[..]))?;
        let (expanders, block_len) = (Pool::new(|| space.expander()), space.block_len());
        let expand =
            |(): &mut (), block: &[K]| expanders.with(|own| own.expand(block).successors.to_vec());
        parallel::sort(&mut ends);
        let (mut levels, mut neighbours) = (vec![ends], Vec::new());
        for distance in (0..depth).rev() {
            let later = levels.last().expect("the ends are there");
            let mut kept = Vec::new();
            // In batches, so that the neighbours of a broad corridor need not fit in memory at once.
            let batch = (context.budget.limit() / 16 / size_of::<K>()).max(1);
            let blocks = (context.budget.limit() / BUDGET_A_BLOCK)
                .clamp(1, 4 * rayon::current_num_threads());
            let mut rounds = later.chunks(blocks * block_len).peekable();
            while rounds.peek().is_some() {
                neighbours.clear();
                while let Some(keys) = rounds.next_if(|_| neighbours.len() < batch) {
                    let found = context.map(keys.chunks(block_len), || (), expand)?;
                    found.iter().for_each(|keys| neighbours.extend_from_slice(keys));
                }
                let earlier = std::mem::replace(&mut kept, find(distance, &neighbours)?);
                kept.extend(earlier);
                parallel::sort(&mut kept);
                kept.dedup();
            }
            if let Some(peers) = &context.peers {
                kept = peers.gather(&kept)?;
                parallel::sort(&mut kept);
            }
            kept.shrink_to_fit();
            lease.grow(size_of_val(&kept[..]))?;
            levels.push(kept);
        }
        levels.reverse();
        Ok(Self { levels, _leases: vec![lease] })
    }

    pub fn holds(&self, key: K, distance: usize) -> bool {
        self.levels[distance].binary_search(&key).is_ok()
    }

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

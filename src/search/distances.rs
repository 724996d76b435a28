//! Distances from a set of seeds, in a space whose states have a dense index.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32};

use super::bfs::Bfs;
use super::context::Context;
use super::shared::BitSet;
use super::space::Space;
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};

/// An integer that holds one more than a distance, or else zero. A table of them is then zeroed by
/// the threads that first touch its pages.
pub trait Distance: Copy + Eq + Into<u32> {
    const MOST: Self;
    type Atomic: Sync + bytemuck::Zeroable;

    fn store(slot: &Self::Atomic, distance: usize);
    fn is_set(slot: &Self::Atomic) -> bool;
    fn settle(slot: Self::Atomic) -> Self;
}

macro_rules! distance {
    ($($plain:ty: $atomic:ty),*) => {$(
        impl Distance for $plain {
            const MOST: Self = Self::MAX;
            type Atomic = $atomic;

            #[inline(always)]
            fn store(slot: &$atomic, distance: usize) {
                slot.store(distance as Self + 1, Relaxed);
            }

            #[inline(always)]
            fn is_set(slot: &$atomic) -> bool {
                slot.load(Relaxed) != 0
            }

            fn settle(slot: $atomic) -> Self {
                slot.into_inner()
            }
        }
    )*};
}

distance!(u8: AtomicU8, u16: AtomicU16, u32: AtomicU32);

/// Runs a search to its end, or until it has expanded the level `deepest`. `visit` sees each key
/// once, with its distance, and `count` hears how many states each level had.
pub fn sweep<K: Bits>(
    search: &mut Bfs<K>,
    deepest: usize,
    visit: &(dyn Fn(&[K], usize) + Sync),
    count: &mut dyn FnMut(usize, u64),
) -> Result<(), Stop> {
    let mut reached = 0;
    while !search.is_exhausted() && search.depth() <= deepest {
        let distance = search.depth();
        let states = search.step(&|expansion, _| visit(expansion.parents, distance))?.states;
        count(distance, states);
        reached += states;
        search.context().report_level(distance, reached);
    }
    Ok(())
}

/// Stores the distance of some keys in their slots.
type Recorder<'a, D, K> = &'a (dyn Fn(&[<D as Distance>::Atomic], &[K], usize) + Sync);

/// The distance of each state from the nearest seed, by its index. The caller leases the memory.
#[derive(Clone, Debug, Default)]
pub struct Distances<D>(Vec<D>);

impl<D: Distance> Distances<D> {
    /// Records a whole [`sweep`] of a search whose keys have an `index` below `len`.
    pub fn record<K: Bits>(
        search: &mut Bfs<K>,
        len: usize,
        index: impl Fn(K) -> usize + Sync,
        count: &mut dyn FnMut(usize, u64),
    ) -> Result<Self, Stop> {
        Self::fill(search, len, count, &|slots, keys, distance| {
            keys.iter().for_each(|&key| D::store(&slots[index(key)], distance));
        })
    }

    /// The same where a key has several `indices` and may share them. Each gets its least distance.
    pub fn record_nearest<K: Bits, I: Iterator<Item = usize>>(
        search: &mut Bfs<K>,
        len: usize,
        indices: impl Fn(K) -> I + Sync,
    ) -> Result<Self, Stop> {
        Self::fill(search, len, &mut |_, _| {}, &|slots, keys, distance| {
            let slots = keys.iter().flat_map(|&key| indices(key)).map(|index| &slots[index]);
            // Workers that race for a slot are in one level, and store the same.
            slots.filter(|slot| !D::is_set(slot)).for_each(|slot| D::store(slot, distance));
        })
    }

    fn fill<K: Bits>(
        search: &mut Bfs<K>,
        len: usize,
        count: &mut dyn FnMut(usize, u64),
        store: Recorder<D, K>,
    ) -> Result<Self, Stop> {
        let slots = bytemuck::zeroed_vec(len);
        let store = |keys: &[K], distance| store(&slots, keys, distance);
        sweep(search, D::MOST.into() as usize - 1, &store, count)?;
        if !search.is_exhausted() {
            return Err(Limit::States.into());
        }
        Ok(Self(slots.into_iter().map(D::settle).collect()))
    }

    /// For a space whose keys are the numbers below `nodes`.
    pub fn of_nodes(
        space: &dyn Space<u64>,
        nodes: usize,
        seeds: Vec<u64>,
        context: &Context,
    ) -> Result<Self, Stop> {
        let visited = BitSet::new(nodes, &context.budget)?;
        let mut search = Bfs::dense(space, seeds, &visited, context)?;
        Self::record(&mut search, nodes, |node| node as usize, &mut |_, _| {})
    }

    /// Nothing if no seed reaches the state.
    #[inline]
    pub fn get(&self, index: usize) -> Option<u32> {
        (*self.0.get(index)?).into().checked_sub(1)
    }

    /// The distances of the states that were reached.
    pub fn reached(&self) -> impl Iterator<Item = u32> {
        (0..self.0.len()).filter_map(|index| self.get(index))
    }
}

//! Bridges and cut layouts, by one sweep from the last level back to the first.
//!
//! Each layout of level `d + 1` is labelled with its component in the graph of the levels from there
//! on. A component whose edges to level `d` all go to one layout makes that a cut layout, and if there
//! is just one such edge, it is a bridge. Level `d` then gets its own labels, by joining the layouts
//! that share a component or an edge. So only two levels are ever held.
//!
//! A folded key stands for two nodes, itself and its mirror image, and each move is two edges.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::common::histogram::Histogram;
use crate::common::union_find::UnionFind;
use crate::engine::Engine;
use crate::explore::index::KeyIndex;
use crate::run::heap;
use crate::run::memory::{Lease, bytes_of};
use crate::run::parallel::{self, Pool};
use crate::search::{BLOCK, Bfs, BitSet, Context, Expand, Expansion, Space};
use crate::store::{Blob, Retention, WorkFolder};

/// So many keys are one thread's task.
const TASK: usize = BLOCK;
/// So many moves are looked up together.
const AHEAD: usize = 256;
/// The labels in one blob of a checkpoint.
const LABELS_A_BLOB: usize = 1 << 16;

/// What the levels from `swept` back have shown. A checkpoint keeps this, with the last labels.
#[derive(Default, Serialize, Deserialize)]
pub struct WeakPoints {
    swept: usize,
    pub bridges: u64,
    pub cut_states: u64,
    pub branching: Histogram,
}

/// One level's nodes, each in its component.
struct Labelled<K> {
    keys: Vec<K>,
    index: KeyIndex,
    components: UnionFind,
    _lease: Lease,
}

impl<K: Bits> Labelled<K> {
    /// Each key has `sides` nodes, which start apart.
    fn new(search: &Bfs<K>, depth: usize, sides: usize) -> Result<Self, Stop> {
        let (budget, keys) =
            (&search.context().budget, search.levels()[depth].to_vec(search.store())?);
        let nodes = u32::try_from(sides * keys.len()).ok().filter(|&nodes| nodes <= Hold::NODE);
        // Most look-ups miss, and a sparse index settles those at once.
        let slots = if 128 * keys.len() < budget.free() { 6 } else { 2 };
        let _lease = budget
            .lease(bytes_of(keys.len(), size_of::<K>() + (slots + sides) * size_of::<u32>()))?;
        let (index, components) = (
            KeyIndex::new(&keys, 0..keys.len(), slots),
            UnionFind::new(nodes.ok_or(Limit::Memory)?),
        );
        heap::prefer_huge_pages(components.cells());
        Ok(Self { keys, index, components, _lease })
    }

    /// A wide level is far larger than any cache, and without this its sweep mostly waits for memory.
    fn prefetch(&self, wanted: &[K], sides: u32) {
        let label =
            |place: usize| heap::prefetch(&self.components.cells()[sides as usize * place..][..1]);
        self.index.prefetch(&self.keys, wanted, label);
    }
}

/// How a component is joined to the level before it: the first node that was seen, and two flags. It
/// changes at most three times, however many edges there are. Its bits are stored inverted, so that it
/// starts as zero.
#[derive(bytemuck::Zeroable)]
struct Hold(AtomicU32);

impl Hold {
    const NONE: u32 = u32::MAX;
    const MORE_EDGES: u32 = 1 << 31;
    const MORE_NODES: u32 = 1 << 30;
    const NODE: u32 = Self::MORE_NODES - 1;

    /// Notes an edge to `node`, and returns the first node that had one.
    #[inline]
    fn add(&self, node: u32) -> u32 {
        let mut seen = !self.0.load(Relaxed);
        if seen == Self::NONE {
            match self.0.compare_exchange(!seen, !node, Relaxed, Relaxed) {
                Ok(_) => return node,
                Err(now) => seen = !now,
            }
        }
        let flags = Self::MORE_EDGES | if seen & Self::NODE == node { 0 } else { Self::MORE_NODES };
        if seen & flags != flags {
            self.0.fetch_and(!flags, Relaxed);
        }
        seen & Self::NODE
    }
}

/// The edges of one level's nodes to their own level and the next.
struct Linker<'a, K> {
    own: &'a Labelled<K>,
    later: &'a Labelled<K>,
    holds: &'a [Hold],
    sides: u32,
}

impl<K: Bits> Linker<'_, K> {
    /// The parents are the level's keys from `first` on.
    fn link(&self, first: usize, expansion: &Expansion<K>, branching: &mut Histogram) {
        let (&Self { own, later, holds, sides }, mut degrees) = (self, [0; BLOCK]);
        let node = |parent: usize| sides * (first + parent) as u32;
        let moves = expansion.successors.iter().zip(expansion.unfolded).zip(expansion.sources);
        for (at, ((&key, &unfolded), &source)) in moves.enumerate() {
            if at.is_multiple_of(AHEAD) {
                let next = &expansion.successors[at..expansion.successors.len().min(at + AHEAD)];
                [later, own].iter().for_each(|level| level.prefetch(next, sides));
            }
            let (parent, side) = (usize::from(source), u32::from(key != unfolded));
            degrees[parent] += 1;
            let edges = |to: u32| {
                (0..expansion.weight(parent) as u32)
                    .map(move |image| (node(parent) + image, sides * to + (side ^ image)))
            };
            if let Some(to) = later.index.find(&later.keys, key) {
                for (from, to) in edges(to) {
                    own.components.join(from, holds[later.components.root(to) as usize].add(from));
                }
            } else if let Some(to) = own.index.find(&own.keys, key) {
                edges(to).for_each(|(from, to)| own.components.join(from, to));
            }
        }
        for (parent, &degree) in degrees[..expansion.parents.len()].iter().enumerate() {
            branching.add(degree, expansion.weight(parent));
            if expansion.weight(parent) < sides.into() {
                // It is its own mirror image.
                own.components.join(node(parent), node(parent) + 1);
            }
        }
    }
}

impl WeakPoints {
    /// The search must have finished, and kept its levels in the order that `folder` last saw.
    pub fn sweep<K: Bits>(
        engine: &Engine<K>,
        search: &Bfs<K>,
        folder: &mut Option<WorkFolder>,
    ) -> Result<Self, Stop> {
        let saved =
            folder.as_mut().map(|folder| folder.resume(folder.generations().pop())).transpose()?;
        let (mut found, labels): (Self, _) = saved.flatten().unwrap_or_default();
        let (sides, expanders) =
            (1 + usize::from(engine.is_folded()), Pool::new(|| engine.expander()));
        let mut later = Labelled::new(search, search.depth() - found.swept, sides)?;
        if let Some(folder) = folder.as_ref().filter(|_| found.swept > 0) {
            later.components = load(folder, &labels)?;
        }
        for depth in (0..search.depth() - found.swept).rev() {
            let swept = Labelled::new(search, depth, sides).and_then(|own| {
                found.add_level(engine, &own, &later, &expanders, search.context(), depth == 0)?;
                Ok(own)
            });
            let stop = swept.map(|own| later = own).err();
            search.context().report_level(depth, found.branching.total());
            if let Some(folder) = folder.as_mut().filter(|folder| stop.is_some() || folder.is_due())
            {
                // If this too meets a limit, the last checkpoint still stands.
                found
                    .save(folder, &later.components)
                    .or_else(|stop| stop.into_limit().map(drop))?;
            }
            stop.map_or(Ok(()), Err)?;
        }
        Ok(found)
    }

    fn add_level<'a, K: Bits>(
        &mut self,
        engine: &Engine<K>,
        own: &Labelled<K>,
        later: &Labelled<K>,
        expanders: &Pool<Box<dyn Expand<K> + 'a>>,
        context: &Context,
        is_start: bool,
    ) -> Result<(), Limit> {
        let _lease = context.budget.lease(later.components.len() * size_of::<Hold>())?;
        let holds = heap::zeroed_table(later.components.len());
        let linker = Linker { own, later, holds: &holds, sides: 1 + u32::from(engine.is_folded()) };
        let link = |(): &mut (), keys: Range<usize>| {
            let mut branching = Histogram::default();
            expanders.with(|expander| {
                for block in parallel::chunks(keys, engine.block_len()) {
                    linker.link(block.start, &expander.expand(&own.keys[block]), &mut branching);
                }
            });
            branching
        };
        let branchings = context.map(parallel::chunks(0..own.keys.len(), TASK), || (), link)?;
        let [bridges, hanging, cut] = count_hanging(&holds, own.components.len(), context)?;
        branchings.iter().for_each(|branching| self.branching.merge(branching));
        self.bridges += bridges;
        // Nothing lies before the start, so it splits the graph only if two components hang from it.
        self.cut_states += if is_start { (hanging > 1).into() } else { cut };
        self.swept += 1;
        Ok(())
    }

    fn save(&self, folder: &mut WorkFolder, components: &UnionFind) -> Result<(), Stop> {
        let put = |nodes: Range<usize>| {
            let labels = Vec::from_iter(nodes.map(|node| components.root(node as u32)));
            folder.segments().put(bytemuck::cast_slice(&labels), Retention::Lasting)
        };
        let blobs = parallel::all_ok(parallel::map(
            parallel::chunks(0..components.len(), LABELS_A_BLOB),
            put,
        ))?;
        folder.segments().begin_segment();
        folder.commit(self.swept as u64, self, blobs, false)
    }
}

/// The components that hang by one edge, those that hang from one node, and the number of such nodes.
fn count_hanging(holds: &[Hold], nodes: usize, context: &Context) -> Result<[u64; 3], Limit> {
    let is_cut = BitSet::new(nodes, &context.budget)?;
    let count = |(): &mut (), holds: &[Hold]| {
        let holds = holds.iter().map(|hold| !hold.0.load(Relaxed));
        let mut hanging = Vec::from_iter(holds.filter(|hold| hold & Hold::MORE_NODES == 0));
        let bridges = hanging.iter().filter(|&hold| hold & Hold::MORE_EDGES == 0).count();
        [bridges, hanging.len(), is_cut.settle(&mut hanging, |hold| (hold & Hold::NODE) as usize)]
    };
    let counts = context.map(holds.chunks(32 * TASK), || (), count)?;
    Ok([0, 1, 2].map(|kind| counts.iter().map(|counts| counts[kind] as u64).sum()))
}

fn load(folder: &WorkFolder, blobs: &[Blob]) -> Result<UnionFind, Stop> {
    let (mut labels, mut bytes) = (Vec::new(), Vec::new());
    for blob in blobs {
        folder.segments().get(blob, &mut bytes)?;
        labels.extend(bytes.as_chunks().0.iter().map(|&label| u32::from_ne_bytes(label)));
    }
    Ok(labels.into_iter().collect())
}

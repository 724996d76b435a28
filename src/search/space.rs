//! What the search asks of a state space.

use crate::common::bits::Bits;

/// The most keys that are expanded at once, so that a `u8` names one.
pub const BLOCK: usize = 256;

/// A measure of time that is the same on every machine. The unit is about what it takes to make and look
/// up one successor with a key of one word.
pub type Work = f64;

/// An undirected graph whose nodes are exact keys.
pub trait Space<K>: Sync {
    /// The bits that a key may use: fewer than `K` has, since all ones marks a vacant slot.
    fn key_width(&self) -> u32;

    /// Keys that differ only in so many low bits are best left to one worker, because they are
    /// neighbours in a dense visited set.
    fn local_bits(&self) -> u32 {
        0
    }

    /// The most keys to expand at once, up to [`BLOCK`].
    fn block_len(&self) -> usize {
        BLOCK
    }

    /// What it takes to expand so many states, with so many moves among them.
    fn work(&self, states: u64, arcs: u64) -> Work {
        (states + arcs) as Work
    }

    /// A generator with buffers of its own, for one thread.
    fn expander(&self) -> Box<dyn Expand<K> + '_>;
}

/// Generates successors a block at a time, which makes the dynamic call free.
pub trait Expand<K>: Send {
    fn expand<'a>(&'a mut self, parents: &'a [K]) -> Expansion<'a, K>;

    /// Replaces each of at most [`BLOCK`] keys with the one that it is folded into.
    fn fold(&mut self, _keys: &mut [K]) {}
}

/// A block of keys and all their neighbours.
///
/// A space may *fold* each pair of mirror images into the lesser key, which then weighs two.
pub struct Expansion<'a, K> {
    pub parents: &'a [K],
    /// One for each move, folded.
    pub successors: &'a [K],
    /// The same before folding.
    pub unfolded: &'a [K],
    /// The index in `parents` that each successor came from.
    pub sources: &'a [u8],
    /// Only so many successors, the first, come from moves that could leave or reach the goal.
    pub decisive: usize,
    /// The successors after so many keep their parent's skeleton, if the parent is a folded key.
    pub structural: usize,
    /// The states that each parent stands for, if the space folds.
    pub weights: Option<&'a [u8; BLOCK]>,
}

impl<'a, K> Expansion<'a, K> {
    /// For a space that folds nothing, and tells no move from another.
    pub fn plain(parents: &'a [K], successors: &'a [K], sources: &'a [u8]) -> Self {
        let (decisive, structural) = (sources.len(), sources.len());
        Self {
            parents,
            successors,
            unfolded: successors,
            sources,
            decisive,
            structural,
            weights: None,
        }
    }

    pub fn weight(&self, parent: usize) -> u64 {
        self.weights.map_or(1, |weights| weights[parent].into())
    }
}

/// What one level's expansion found. Each worker fills its own.
pub struct Tally<K> {
    pub states: u64,
    /// Moves out of the level. Over all levels, each edge is counted from both ends.
    pub arcs: u64,
    /// Counted by the [`Watch`].
    pub goals: u64,
    /// Picked by the [`Watch`]. In a cluster, each process has its own.
    pub marked: Vec<K>,
}

/// Sees every block of a level as it is expanded, on any thread.
pub type Watch<'a, K> = &'a (dyn Fn(&Expansion<K>, &mut Tally<K>) + Sync);

impl<K> Default for Tally<K> {
    fn default() -> Self {
        Self { states: 0, arcs: 0, goals: 0, marked: Vec::new() }
    }
}

impl<K> Tally<K> {
    pub fn count(&mut self, expansion: &Expansion<K>) {
        let Expansion { parents, sources, weights, .. } = *expansion;
        let (mut states, mut arcs) = (parents.len(), sources.len());
        if let Some(weights) = weights {
            states = weights[..states].iter().map(|&weight| usize::from(weight)).sum();
            // A state that is its own mirror image is rare.
            arcs = match states == 2 * parents.len() {
                true => 2 * arcs,
                false => sources.iter().map(|&i| usize::from(weights[usize::from(i)])).sum(),
            };
        }
        self.states += states as u64;
        self.arcs += arcs as u64;
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.states += other.states;
        self.arcs += other.arcs;
        self.goals += other.goals;
        self.marked.extend(other.marked);
        self
    }
}

/// A space whose nodes are numbered, given by a function that lists a node's neighbours.
pub struct Listed<F>(pub F);

struct Lister<'a, F> {
    neighbours: &'a F,
    successors: Vec<u64>,
    sources: Vec<u8>,
}

impl<F: Fn(u64, &mut Vec<u64>) + Sync> Space<u64> for Listed<F> {
    fn key_width(&self) -> u32 {
        <u32 as Bits>::BITS
    }

    fn expander(&self) -> Box<dyn Expand<u64> + '_> {
        Box::new(Lister { neighbours: &self.0, successors: Vec::new(), sources: Vec::new() })
    }
}

impl<F: Fn(u64, &mut Vec<u64>) + Sync> Expand<u64> for Lister<'_, F> {
    fn expand<'a>(&'a mut self, parents: &'a [u64]) -> Expansion<'a, u64> {
        let Self { neighbours, successors, sources } = self;
        successors.clear();
        sources.clear();
        for (source, &parent) in parents.iter().enumerate() {
            neighbours(parent, successors);
            sources.resize(successors.len(), source as u8);
        }
        Expansion::plain(parents, successors, sources)
    }
}

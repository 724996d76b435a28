//! The distances that a [set search](super::set_search) finds, with each binary digit in a bitmap of its own.
//!
//! A whole set of layouts is then written with a few ORs, and a shallow family takes few bits.

use super::set_search::SetLevel;
use super::skeleton_graph::{Node, SkeletonGraph};
use crate::common::error::Limit;
use crate::run::heap::prefetch;
use crate::run::memory::{Budget, Lease};
use crate::search::Context;

/// One thread writes about so many words at a time.
const WORDS_A_TASK: usize = 1 << 14;

/// For each folded layout: one more than its distance, or zero if it has none.
pub struct Planes {
    /// The lowest digit first.
    digits: Vec<Vec<u64>>,
    /// For each skeleton's number in the ranking, the index of its set, if it is the folded one.
    sets: Vec<Node>,
    /// The words in a set.
    len: usize,
    lease: Lease,
}

impl Planes {
    pub fn new(graph: &SkeletonGraph, keep: &Budget) -> Result<Self, Limit> {
        Ok(Self {
            lease: keep.lease(size_of_val(&graph.nodes[..]))?,
            digits: Vec::new(),
            sets: graph.nodes.iter().map(|node| node / graph.stride as Node).collect(),
            len: 1 << graph.spots.saturating_sub(6),
        })
    }

    pub fn record(
        &mut self,
        graph: &SkeletonGraph,
        level: &SetLevel,
        context: &Context,
    ) -> Result<(), Limit> {
        let (number, len, stride) = (level.depth + 1, self.len, graph.stride);
        if number.is_power_of_two() {
            let words = graph.len() / stride * len;
            self.lease.grow(words * size_of::<u64>())?;
            context.touch(self.digits.push_mut(vec![0; words]))?;
        }
        let sets = WORDS_A_TASK.div_ceil(len);
        let planes =
            self.digits.iter_mut().enumerate().filter(|(digit, _)| number >> digit & 1 != 0);
        let tasks = planes.flat_map(|(_, plane)| plane.chunks_mut(sets * len).enumerate());
        let write = |(): &mut (), (task, words): (usize, &mut [u64])| {
            for (index, own) in (task * sets..).zip(words.chunks_exact_mut(len)) {
                let set: &[u64] =
                    bytemuck::cast_slice(level.frontier.get(index * stride).unwrap_or(&[]));
                own.iter_mut().zip(set).for_each(|(own, new)| *own |= new);
            }
        };
        context.map(Vec::from_iter(tasks).into_iter(), || (), write).map(drop)
    }

    /// Where the bits of a pattern on a folded skeleton lie.
    #[inline]
    pub fn locate(&self, skeleton: usize, pattern: u64) -> usize {
        self.sets[skeleton] as usize * self.len * 64 + pattern as usize
    }

    pub fn prefetch(&self, bit: usize) {
        self.digits.iter().for_each(|plane| prefetch(&plane[bit / 64..][..1]));
    }

    /// The distance that lies there.
    #[inline]
    pub fn get(&self, bit: usize) -> Option<u32> {
        let digits = self.digits.iter().map(|plane| (plane[bit / 64] >> (bit % 64)) as u32 & 1);
        digits.rfold(0, |number, digit| number << 1 | digit).checked_sub(1)
    }
}

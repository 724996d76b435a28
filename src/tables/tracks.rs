//! The skeletons that one move of one piece can lead to, if no square is in the way.
//!
//! Those form a *track*, which is the same from each of its stops. A set of patterns floods a whole
//! track at once, so that no stop has to find the others for itself.

use std::ops::Range;

use super::skeleton_graph::{Node, SkeletonGraph, Steps};
use crate::common::error::Limit;
use crate::puzzle::Metric;
use crate::run::parallel;
use crate::search::Context;

/// One skeleton of a track. A track has at most 64, one for each cell.
#[derive(Clone, Copy)]
pub struct TrackStop {
    pub node: Node,
    /// The index in the track of each stop that is one step away, and then [`TrackStop::NONE`].
    links: [u8; 4],
}

impl TrackStop {
    const NONE: u8 = u8::MAX;

    #[inline(always)]
    pub fn links(&self) -> impl Iterator<Item = usize> {
        self.links.into_iter().take_while(|&link| link != Self::NONE).map(usize::from)
    }
}

/// Some tracks, one after another.
#[derive(Default)]
pub struct Tracks {
    stops: Vec<TrackStop>,
    lengths: Vec<u8>,
}

impl Tracks {
    /// One list has the tracks that start in so many nodes.
    pub const NODES: usize = 256;
    /// For each skeleton and each of its pieces: a stop on a track of each axis.
    pub const BYTES: usize = 2 * size_of::<TrackStop>() + 1;

    /// Every track, but only one of each pair that are mirror images.
    pub fn all(
        graph: &SkeletonGraph,
        steps: &Steps,
        metric: Metric,
        context: &Context,
    ) -> Result<Vec<Self>, Limit> {
        let list = |(): &mut (), nodes: Range<usize>| {
            let (mut tracks, mut tried) = (Self::default(), Vec::new());
            // A track's least node is even, or else that of its image is.
            for node in nodes.step_by(graph.stride) {
                tried.clear();
                for step in steps.from(node as Node) {
                    let piece =
                        (step.cells[0], (metric == Metric::Slides).then_some(step.is_vertical));
                    if !tried.contains(&piece) {
                        tried.push(piece);
                        tracks.add(steps, node as Node, piece);
                    }
                }
            }
            tracks.stops.shrink_to_fit();
            tracks
        };
        context.map(parallel::chunks(0..graph.len(), Self::NODES), || (), list)
    }

    /// Adds the track of the piece on a cell, along one axis or both, if `first` is its least node.
    fn add(&mut self, steps: &Steps, first: Node, (cell, is_vertical): (u8, Option<bool>)) {
        // The piece's cell at each stop, and the stop for each cell.
        let (mut cells, mut indices) = ([cell; 64], [TrackStop::NONE; 64]);
        let (start, mut at) = (self.stops.len(), 0);
        indices[usize::from(cell)] = 0;
        self.stops.push(TrackStop { node: first, links: [TrackStop::NONE; 4] });
        while let Some(&TrackStop { node, .. }) = self.stops.get(start + at) {
            let cell = cells[at];
            let own = steps.from(node).iter().filter(|step| {
                step.cells[0] == cell && is_vertical.is_none_or(|axis| axis == step.is_vertical)
            });
            for (link, step) in own.enumerate() {
                if step.to < first {
                    return self.stops.truncate(start);
                }
                let index = &mut indices[usize::from(step.cells[1])];
                if *index == TrackStop::NONE {
                    *index = (self.stops.len() - start) as u8;
                    cells[usize::from(*index)] = step.cells[1];
                    self.stops.push(TrackStop { node: step.to, links: [TrackStop::NONE; 4] });
                }
                self.stops[start + at].links[link] = *index;
            }
            at += 1;
        }
        self.lengths.push(at as u8);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[TrackStop]> {
        let mut stops = &self.stops[..];
        self.lengths.iter().filter_map(move |&len| stops.split_off(..usize::from(len)))
    }

    /// The number of stops on the longest.
    pub fn longest(&self) -> usize {
        self.lengths.iter().max().map_or(0, |&len| len.into())
    }
}

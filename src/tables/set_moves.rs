//! Counts the moves among the layouts that a [search by sets](super::set_search) has seen.
//!
//! The search floods from all of a piece's places at once, and so cannot tell one move from another.
//! Here each stop of a track floods by itself, and the squares are counted by pairs of spots. That is
//! done once, and not for each level.

use super::pattern_set::{self, Chunk};
use super::set_search::SetSearch;
use super::skeleton_graph::SkeletonGraph;
use super::tracks::{TrackStop, Tracks};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::puzzle::Metric;
use crate::search::Context;

/// The moves out of the layouts in `seen`, which no move may leave.
pub fn count_moves(search: &SetSearch, seen: &[Chunk], context: &Context) -> Result<u64, Limit> {
    let SetSearch { graph, tracks, metric, cpu, .. } = search;
    let (len, goes_on) = (pattern_set::chunks(graph.spots), *metric != Metric::Steps);
    let room = (search.longest_track() + 1) * len;
    let threads = rayon::current_num_threads().min(tracks.len());
    let _lease = context.budget.lease(threads * room * size_of::<Chunk>())?;
    let counter = Counter { graph, seen, len, goes_on };
    let scratch = || (vec![Chunk::EMPTY; room], Vec::new(), bytemuck::zeroed_box());
    let counts = context.map(
        tracks.iter().enumerate(),
        scratch,
        |(sets, links, squares), (at, tracks)| {
            let nodes = at * Tracks::NODES..graph.len().min((at + 1) * Tracks::NODES);
            cpu.run(
                #[inline(always)]
                || {
                    let mut moves = 0;
                    for node in nodes.step_by(graph.stride) {
                        let weight = 1 + u64::from(graph.has_twin(node));
                        for &axes in SetSearch::axes(*metric) {
                            graph.link(node, axes, links);
                            let set = counter.seen(node);
                            moves += weight
                                * pattern_set::count_moves(
                                    set,
                                    graph.spots,
                                    links,
                                    goes_on,
                                    squares,
                                );
                        }
                    }
                    for track in tracks.iter() {
                        moves += counter.weight(track) * counter.along(track, sets);
                    }
                    moves
                },
            )
        },
    )?;
    Ok(counts.iter().sum())
}

struct Counter<'a> {
    graph: &'a SkeletonGraph,
    seen: &'a [Chunk],
    /// The chunks in a set.
    len: usize,
    /// Whether a move may have several steps.
    goes_on: bool,
}

impl Counter<'_> {
    #[inline(always)]
    fn seen(&self, node: usize) -> &[Chunk] {
        &self.seen[node * self.len..][..self.len]
    }

    /// Two if the track's mirror image was left out, because its least node is odd.
    #[inline(always)]
    fn weight(&self, track: &[TrackStop]) -> u64 {
        let least = track[0].node;
        let has_image = track.iter().any(|stop| stop.node == least ^ 1);
        1 + u64::from(self.graph.has_twin(least as usize) && !has_image)
    }

    /// The moves between the stops of a track. `sets` has room for one more set than it has stops.
    #[inline(always)]
    fn along(&self, track: &[TrackStop], sets: &mut [Chunk]) -> u64 {
        let (len, mut moves) = (self.len, 0);
        let (moved, reached) = sets.split_at_mut(len);
        // A move can be undone, so only those to later stops are counted.
        for (source, stop) in track[..track.len() - 1].iter().enumerate() {
            reached[..track.len() * len].fill(Chunk::EMPTY);
            reached[source * len..][..len].copy_from_slice(self.seen(stop.node as usize));
            let mut waiting = 1u64 << source;
            while waiting != 0 {
                let at = waiting.trailing_zeros() as usize;
                waiting = waiting.without_lowest();
                for link in track[at].links().filter(|&link| link != source) {
                    let nodes = [track[at].node, track[link].node];
                    if self.graph.step(nodes, &reached[at * len..][..len], moved) {
                        let mut new = Chunk::EMPTY;
                        for (own, &moved) in reached[link * len..].iter_mut().zip(&*moved) {
                            (new, *own) = (new | moved & !*own, *own | moved);
                        }
                        waiting |= u64::from(new.any() && self.goes_on) << link;
                    }
                }
            }
            moves += 2 * pattern_set::len(&reached[(source + 1) * len..track.len() * len]);
        }
        moves
    }
}

//! A breadth-first search that moves whole sets of layouts at a time.
//!
//! Each skeleton has a [set of patterns](super::pattern_set) for the frontier, and one for all that
//! has been seen. No move changes the number of squares, so one search serves every number at once.
//! It does not go through the level loop, because it has no keys for that loop to expand or store.
//!
//! A level has two phases. In the first, workers read the frontier and [offer](super::offers) what they
//! reach to its skeleton, a set at a time. In the second, each skeleton keeps the offers that are new.

use std::ops::ControlFlow;

use super::offers::{Outbox, Region, merge};
use super::pattern_set;
use super::pattern_set::{Chunk, MOST_SPOTS};
use super::ranking::{FamilyCount, Ranking};
use super::skeleton_graph::{Node, SkeletonGraph, Steps};
use super::tracks::{TrackStop, Tracks};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::engine::Cpu;
use crate::puzzle::Metric;
use crate::run::heap::zeroed_table;
use crate::run::memory::{Lease, bytes_of};
use crate::run::parallel;
use crate::run::parallel::Pool;
use crate::search::Context;

/// A task of the second phase has about so many chunks of each set.
const CHUNKS_A_TASK: usize = 1024;
/// The sets of a skeleton: seen, the frontiers of two levels, and its share of an outbox.
const SETS: usize = 4;
const REGIONS_A_THREAD: usize = 4;

/// The layouts with each number of squares.
pub type BySquares = [u64; 32];

/// A set for each node, of which only some are in use.
pub struct Frontier<'a> {
    chunks: &'a mut [Chunk],
    is_used: Vec<bool>,
    /// The chunks in a set.
    len: usize,
}

impl Frontier<'_> {
    #[inline(always)]
    pub fn get(&self, node: usize) -> Option<&[Chunk]> {
        self.is_used[node].then(|| &self.chunks[node * self.len..][..self.len])
    }

    fn regions(&mut self, nodes: usize) -> impl ExactSizeIterator<Item = Region<'_>> {
        let parts = self.chunks.chunks_mut(nodes * self.len).zip(self.is_used.chunks_mut(nodes));
        parts.enumerate().map(move |(at, (chunks, is_used))| Region {
            first: at * nodes,
            chunks,
            is_used,
        })
    }
}

/// One level, as the search's caller sees it.
pub struct SetLevel<'a, 'b> {
    pub depth: usize,
    pub counts: BySquares,
    pub frontier: &'a Frontier<'b>,
    pub previous: &'a Frontier<'b>,
    /// A set for each node, of this level and all before it.
    pub seen: &'a [Chunk],
}

/// Where a search starts.
pub enum Seeds {
    /// Every goal layout whose number of squares has its bit in this word.
    Goals {
        squares: u32,
    },
    One {
        node: Node,
        pattern: u64,
    },
}

/// One worker's buffers.
struct SetBuffers {
    moved: Vec<Chunk>,
    /// A set for each stop of a track.
    reached: Vec<Chunk>,
    links: Vec<[u8; 2]>,
    squares: [[Chunk; 32]; 3],
}

/// The first phase of a level.
struct Spread<'a> {
    graph: &'a SkeletonGraph,
    metric: Metric,
    frontier: &'a Frontier<'a>,
    seen: &'a [Chunk],
}

impl Spread<'_> {
    /// Floods one track with the frontier's patterns.
    ///
    /// The flood may stop at a layout that has been seen. Either that is in the frontier and floods
    /// on by itself, or it is older, and all that one move leads to from there has been seen too.
    #[inline(always)]
    fn flood(
        &self,
        track: &[TrackStop],
        (region, outbox): (&mut Region, &mut Outbox),
        SetBuffers { moved, reached, .. }: &mut SetBuffers,
    ) {
        let (frontier, len) = (self.frontier, moved.len());
        let mut waiting = 0u64;
        for stop in track.iter().rev() {
            waiting = waiting << 1 | u64::from(frontier.is_used[stop.node as usize]);
        }
        let (mut gained, mut at) = (0u64, 0);
        while waiting != 0 {
            // In turn, so that a stop gathers from all sides before it passes anything on.
            at = (at + waiting.rotate_right(at).trailing_zeros()) % 64;
            waiting ^= 1 << at;
            let stop = &track[at as usize];
            for link in stop.links() {
                let next = track[link].node;
                let from = match self.metric != Metric::Steps && gained.has(at) {
                    true => &reached[at as usize * len..][..len],
                    false => &frontier.chunks[stop.node as usize * len..][..len],
                };
                if !self.graph.step([stop.node, next], from, moved) {
                    continue;
                }
                let (own, next) = (&mut reached[link * len..][..len], next as usize);
                let seen = &self.seen[next * len..][..len];
                if !gained.has(link as u32) {
                    let mut all = Chunk::EMPTY;
                    for (&moved, &seen) in moved.iter().zip(seen) {
                        all = all | moved & !seen;
                    }
                    if !all.any() {
                        continue;
                    }
                    match frontier.get(next) {
                        Some(set) => merge(own, Chunk::EMPTY, set),
                        None => own.fill(Chunk::EMPTY),
                    }
                }
                let mut all = Chunk::EMPTY;
                for ((own, &moved), &seen) in own.iter_mut().zip(&*moved).zip(seen) {
                    all = all | moved & !seen & !*own;
                    *own = *own | moved & !seen;
                }
                gained |= 1 << link;
                waiting |= u64::from(all.any() && self.metric != Metric::Steps) << link;
            }
        }
        for at in gained.indices().map(|at| at as usize) {
            match (track[at].node, &reached[at * len..][..len]) {
                (node, set) if region.has(node as usize) => region.add(node as usize, set),
                (node, set) => outbox.push(node, set),
            }
        }
    }

    #[inline(always)]
    fn move_squares(
        &self,
        node: usize,
        region: &mut Region,
        SetBuffers { moved, links, squares, .. }: &mut SetBuffers,
    ) {
        let Some(from) = self.frontier.get(node) else { return };
        moved.fill(Chunk::EMPTY);
        for &axes in SetSearch::axes(self.metric) {
            self.graph.link(node, axes, links);
            let goes_on = self.metric != Metric::Steps;
            pattern_set::move_squares((from, moved), self.graph.spots, links, goes_on, squares);
        }
        region.add(node, moved);
    }
}

/// The second phase, for one node and any mirror image of it, whose sets are side by side. Returns
/// whether they have anything new.
#[inline(always)]
fn settle(
    graph: &SkeletonGraph,
    node: usize,
    are_offered: &[bool],
    [frontier, seen]: [&mut [Chunk]; 2],
    counts: &mut BySquares,
) -> bool {
    let (own, image) = frontier.split_at_mut(frontier.len() / graph.stride);
    let (has_twin, is_offered) = (graph.has_twin(node), are_offered[0]);
    let is_mirrored = match has_twin {
        true => are_offered[1],
        false => graph.stride == 2 && is_offered,
    };
    if is_mirrored {
        if !has_twin {
            merge(image, Chunk::EMPTY, own);
        }
        graph.reflect(node + 1, image);
        let old = if is_offered { Chunk::FULL } else { Chunk::EMPTY };
        merge(own, old, image);
    } else if !is_offered {
        return false;
    }
    let mut all = Chunk::EMPTY;
    for (own, &seen) in own.iter_mut().zip(&*seen) {
        *own = *own & !seen;
        all = all | *own;
    }
    if !all.any() {
        return false;
    }
    pattern_set::count(own, 1 + u64::from(has_twin), counts);
    if graph.stride == 2 {
        merge(image, Chunk::EMPTY, own);
        graph.reflect(node, image);
    }
    merge(seen, Chunk::FULL, frontier);
    true
}

/// A family's skeletons, ready to be searched.
pub struct SetSearch {
    pub graph: SkeletonGraph,
    pub tracks: Vec<Tracks>,
    /// The nodes that meet the goal.
    pub goals: Vec<usize>,
    pub metric: Metric,
    pub cpu: Cpu,
    _lease: Lease,
}

impl SetSearch {
    /// Whether a family can be searched in this way at all.
    pub fn is_possible(count: &FamilyCount) -> bool {
        let (family, filler) = (&count.plan.family, count.plan.filler());
        filler.is_some_and(|kind| family.kinds[kind].wanted.is_empty())
            && family.size.area() <= 64
            && count.spots() as usize <= MOST_SPOTS
    }

    /// The cost of a search, in layouts expanded by the level loop. It is much the same for any
    /// numbers of squares.
    pub fn effort(count: &FamilyCount) -> u128 {
        count.skeletons.saturating_mul(24 + (1 << count.spots()) / 16)
    }

    /// The memory that a search takes, beside its ranking.
    pub fn bytes(count: &FamilyCount) -> u128 {
        let (family, spots) = (&count.plan.family, count.spots());
        let pieces = family.pieces().filter(|kind| !kind.is_square()).count();
        let set = pattern_set::chunks(spots) * size_of::<Chunk>();
        let each = SkeletonGraph::BYTES + Steps::bytes(spots) + pieces * Tracks::BYTES;
        count.skeletons.saturating_mul((each + (SETS + 1) * set + 64) as u128)
    }

    pub fn new<K: Bits>(ranking: &Ranking<K>, context: &Context) -> Result<Self, Limit> {
        let (engine, graph) = (&ranking.engine, SkeletonGraph::new(ranking, context)?);
        let pieces = engine.family().pieces().filter(|kind| !kind.is_square()).count();
        let _lease =
            context.budget.lease(bytes_of(ranking.skeletons.len(), pieces * Tracks::BYTES))?;
        let (metric, cpu) = (engine.metric(), engine.cpu());
        let tracks = Tracks::all(&graph, &Steps::new(&graph, ranking, context)?, metric, context)?;
        let is_goal =
            |&node: &usize| engine.is_goal(ranking.skeletons[graph.skeletons[node] as usize]);
        let goals = (0..graph.len()).step_by(graph.stride).filter(is_goal).collect();
        Ok(Self { graph, tracks, goals, metric, cpu, _lease })
    }

    /// Each way in which a square's move may go: across, down or both.
    pub fn axes(metric: Metric) -> &'static [[bool; 2]] {
        match metric {
            Metric::Slides => &[[true, false], [false, true]],
            Metric::Moves | Metric::Steps => &[[true, true]],
        }
    }

    pub fn longest_track(&self) -> usize {
        self.tracks.iter().map(Tracks::longest).max().unwrap_or(0)
    }

    /// `visit` sees each level, and must break the search off at the first empty one or before.
    pub fn run(
        &self,
        seeds: Seeds,
        context: &Context,
        visit: &mut dyn FnMut(&SetLevel) -> Result<ControlFlow<()>, Limit>,
    ) -> Result<(), Limit> {
        let (graph, len) = (&self.graph, pattern_set::chunks(self.graph.spots));
        let (all, track) = (graph.len() * len, self.longest_track() * len);
        let buffers = rayon::current_num_threads().min(self.tracks.len()) * (len + track);
        // The last region may be short, but its outbox must hold a whole track.
        let chunks = SETS * all + track;
        let _lease =
            context.budget.lease((chunks + buffers) * size_of::<Chunk>() + graph.len() * 32)?;
        // As plain words, so that one thread need not zero them all. Outboxes are seldom filled.
        let mut memory = zeroed_table::<u64>((chunks + 1) * size_of::<Chunk>() / 8);
        context.touch(&mut memory[..(SETS - 1) * all * size_of::<Chunk>() / 8])?;
        let mut spare = bytemuck::pod_align_to_mut::<_, Chunk>(&mut memory).1;
        let [seen, newer, older] =
            [(); 3].map(|()| spare.split_off_mut(..all).expect("it was counted"));
        let [mut frontier, mut previous] = [newer, older].map(|chunks| Frontier {
            chunks,
            is_used: vec![false; graph.len()],
            len,
        });
        let scratch = Pool::new(|| SetBuffers {
            moved: vec![Chunk::EMPTY; len],
            reached: vec![Chunk::EMPTY; track],
            links: Vec::new(),
            squares: [[Chunk::EMPTY; 32]; 3],
        });

        self.offer(seeds, &mut frontier, context)?;
        for depth in 0.. {
            let counts = self.settle(&mut frontier, seen, context)?;
            let level = SetLevel { depth, counts, frontier: &frontier, previous: &previous, seen };
            if visit(&level)?.is_break() {
                break;
            }
            std::mem::swap(&mut frontier, &mut previous);
            let spread = Spread { graph, metric: self.metric, frontier: &previous, seen };
            self.spread(&spread, (&mut frontier, spare), &scratch, context)?;
        }
        Ok(())
    }

    fn offer(&self, seeds: Seeds, offers: &mut Frontier, context: &Context) -> Result<(), Limit> {
        let (nodes, set) = match seeds {
            Seeds::Goals { squares } => {
                (&self.goals[..], pattern_set::with_counts(self.graph.spots, squares))
            }
            Seeds::One { node, pattern } => {
                let mut set = pattern_set::with_counts(self.graph.spots, 0);
                pattern_set::insert(&mut set, pattern);
                (&[node as usize][..], set)
            }
        };
        let offer = |(): &mut (), mut region: Region| {
            let own = &nodes[nodes.partition_point(|&node| node < region.first)..];
            let count = own.partition_point(|&node| region.has(node));
            own[..count].iter().for_each(|&node| region.add(node, &set));
        };
        context.map(offers.regions(CHUNKS_A_TASK.div_ceil(set.len())), || (), offer).map(drop)
    }

    /// Each region floods its tracks until its outbox, a part of `spare`, is full. The outboxes are
    /// then delivered, and the floods go on.
    fn spread(
        &self,
        spread: &Spread,
        (offers, mut spare): (&mut Frontier, &mut [Chunk]),
        scratch: &Pool<SetBuffers>,
        context: &Context,
    ) -> Result<(), Limit> {
        let (claim, len) = (context.claim_threads(self.tracks.len()), offers.len);
        let wanted = if claim.threads() == 1 { 1 } else { REGIONS_A_THREAD * claim.threads() };
        let lists = self.tracks.chunks(self.tracks.len().div_ceil(wanted).max(1));
        let (count, nodes) =
            (lists.len(), lists.clone().next().map_or(1, <[_]>::len) * Tracks::NODES);
        let mut regions = Vec::from_iter(offers.regions(nodes));
        let mut outboxes = Vec::from_iter((1..=count).map(|number| {
            let share = if number == count { spare.len() } else { nodes * len };
            Outbox::new(spare.split_off_mut(..share).expect("it was counted"), count, nodes)
        }));
        let mut tracks = Vec::from_iter(
            lists.map(|list| list.iter().flat_map(Tracks::iter).enumerate().peekable()),
        );
        let mut is_first = true;
        while is_first || tracks.iter_mut().any(|left| left.peek().is_some()) {
            let tasks = regions.iter_mut().zip(&mut outboxes).zip(&mut tracks);
            parallel::try_each(tasks, |((region, outbox), tracks)| {
                outbox.clear();
                let nodes =
                    region.first..region.first + if is_first { region.is_used.len() } else { 0 };
                scratch.with(|own| {
                    self.cpu.run(
                        #[inline(always)]
                        || {
                            region.is_used[..nodes.len()].fill(false);
                            for node in nodes.step_by(self.graph.stride) {
                                context.check_at(node * len)?;
                                spread.move_squares(node, region, own);
                            }
                            while let Some((at, track)) =
                                tracks.next_if(|(_, track)| outbox.has_room(track.len(), len))
                            {
                                context.check_at(at * len)?;
                                spread.flood(track, (region, outbox), own);
                            }
                            Ok::<_, Limit>(())
                        },
                    )
                })
            })?;
            parallel::map(regions.iter_mut(), |region| {
                self.cpu.run(
                    #[inline(always)]
                    || {
                        for outbox in &outboxes {
                            outbox.deliver(region, len)
                        }
                    },
                )
            });
            is_first = false;
        }
        Ok(())
    }

    fn settle(
        &self,
        frontier: &mut Frontier,
        seen: &mut [Chunk],
        context: &Context,
    ) -> Result<BySquares, Limit> {
        let (graph, pair) = (&self.graph, self.graph.stride * frontier.len);
        let nodes = CHUNKS_A_TASK.div_ceil(pair) * graph.stride;
        let sets = frontier
            .chunks
            .chunks_mut(nodes * frontier.len)
            .zip(seen.chunks_mut(nodes * frontier.len));
        let tasks = sets.zip(frontier.is_used.chunks_mut(nodes)).enumerate();
        let counts = context.map(
            tasks,
            || (),
            |(), (task, ((frontier, seen), is_used))| {
                let mut counts = BySquares::default();
                let sets = frontier.chunks_exact_mut(pair).zip(seen.chunks_exact_mut(pair));
                self.cpu.run(
                    #[inline(always)]
                    || {
                        for (at, (sets, is_used)) in
                            sets.zip(is_used.chunks_exact_mut(graph.stride)).enumerate()
                        {
                            let node = task * nodes + at * graph.stride;
                            let is_new = settle(graph, node, is_used, sets.into(), &mut counts);
                            is_used.fill(is_new);
                        }
                    },
                );
                counts
            },
        )?;
        Ok(std::array::from_fn(|squares| counts.iter().map(|own| own[squares]).sum()))
    }
}

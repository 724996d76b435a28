//! Shortest ways to the exits, found again from the levels.

use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{Engine, Query};
use crate::puzzle::{Cell, Layout, Move, Player, Puzzle};
use crate::run::memory::{Lease, bytes_of};
use crate::run::parallel::{self, Pool};
use crate::search::{Bfs, Context, History, JobState, Journal, Space, Storage};
use crate::store::Command;

/// So many layouts go back a level at a time, which bounds the memory of their neighbours.
const BATCH: usize = 1 << 12;

/// A key, and its distance from the start.
pub type End<K> = (usize, K);

/// Ways from the start to some ends. They form a tree, so that what they share is held once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Routes {
    /// Each node's layout, and the node before it unless it is the start.
    corners: Vec<Cell>,
    parents: Vec<Option<u32>>,
    /// Each end's node, unless the levels do not lead there.
    nodes: Vec<Option<u32>>,
}

impl Routes {
    /// The `ends` come nearest first, and are not folded. They go back together, and each steps to the
    /// least layout before it, so that the keys do not show.
    pub fn new<K: Bits>(
        engine: &Engine<K>,
        search: &Bfs<K>,
        ends: &[End<K>],
        lease: &mut Lease,
    ) -> Result<Self, Stop> {
        let mut routes = Self { nodes: vec![None; ends.len()], ..Self::default() };
        let node_bytes = 2 * (engine.family().pieces().count() * size_of::<Cell>() + 8);
        // The key before each of the nodes that were added last.
        let mut awaited: Vec<K> = Vec::new();
        for depth in (0..=ends.last().map_or(0, |end| end.0)).rev() {
            let own = ends.partition_point(|end| end.0 < depth)
                ..ends.partition_point(|end| end.0 <= depth);
            let mut keys =
                [&awaited[..], &Vec::from_iter(ends[own.clone()].iter().map(|end| end.1))].concat();
            parallel::sort(&mut keys);
            keys.dedup();
            lease.grow(bytes_of(keys.len(), node_bytes))?;
            let mut before = Vec::new();
            if depth > 0 {
                let mut steps = steps_back(engine, search, &keys, depth - 1)?.into_iter();
                keys.retain(|_| steps.next().flatten().map(|key| before.push(key)).is_some());
            }
            let first = routes.parents.len();
            let node = |key: &K| Some((first + keys.binary_search(key).ok()?) as u32);
            let children = routes.parents[first - awaited.len()..].iter_mut();
            children.zip(&awaited).for_each(|(parent, key)| *parent = node(key));
            own.for_each(|index| routes.nodes[index] = node(&ends[index].1));
            routes.corners.extend(keys.iter().flat_map(|&key| engine.layout(key).0));
            routes.parents.resize(first + keys.len(), None);
            awaited = before;
        }
        Ok(routes)
    }

    /// The same by ways that meet no goal layout before their end, where there are such. Those come from a
    /// second search, which does not go on from a goal.
    pub fn of_first_arrivals<K: Bits>(
        puzzle: &Puzzle,
        engine: &Engine<K>,
        ends: &[End<K>],
        query: &Query,
        lease: &mut Lease,
    ) -> Result<Self, Stop> {
        let folder = |storage: &Storage| Storage { temporary: true, ..storage.within("arrivals") };
        let storage = query.context.storage.as_ref().map(folder);
        let context = &Context { storage, ..query.context.clone() };
        let job = || query.job(Command::Explore { counts_only: false }, puzzle);
        let mut journal = Journal::open(job, engine, History::Keep, context)?;
        let mut state: JobState<K, u32> =
            journal.begin(engine, &[&[engine.key(&puzzle.start.0)]])?;
        let searched = journal.drive(&mut state, |JobState { searches, .. }| {
            let search = &mut searches[0];
            search.retain(&|keys, kept| {
                kept.extend(keys.iter().filter(|&&key| !engine.is_goal(key)))
            })?;
            if search.depth() + 1 >= ends.last().map_or(0, |end| end.0) {
                return Ok(Some(()));
            }
            search.step(&|_, _| {}).map(|_| None)
        });
        state.searches[0].rest();
        let routes = searched.and_then(|()| Self::new(engine, &state.searches[0], ends, lease));
        journal.close(routes.as_ref().err().and_then(Stop::limit))?;
        routes
    }

    pub fn reaches(&self, end: usize) -> bool {
        self.nodes[end].is_some()
    }

    /// The way to the end with this index.
    pub fn moves(&self, puzzle: &Puzzle, end: usize) -> Option<Vec<Move>> {
        let back =
            std::iter::successors(Some(self.nodes[end]?), |&node| self.parents[node as usize]);
        let (mut player, pieces) = (Player::start(puzzle), puzzle.marks.len());
        let layout = |node: u32| Layout(self.corners[node as usize * pieces..][..pieces].into());
        let nodes = Vec::from_iter(back).into_iter().rev().skip(1);
        Some(nodes.map(|node| player.advance(&layout(node).0)).collect())
    }
}

/// For each key, its least neighbour at `depth`, if it has one there.
fn steps_back<K: Bits>(
    engine: &Engine<K>,
    search: &Bfs<K>,
    keys: &[K],
    depth: usize,
) -> Result<Vec<Option<K>>, Stop> {
    let (context, expanders) = (search.context(), Pool::new(|| engine.expander()));
    let mut steps = Vec::with_capacity(keys.len());
    for batch in keys.chunks(BATCH) {
        let blocks = || batch.chunks(engine.block_len());
        let expand =
            |(): &mut (), block| expanders.with(|own| own.expand(block).successors.to_vec());
        let earlier = search.among(depth, &context.map(blocks(), || (), expand)?.concat())?;
        let choose = |(): &mut (), block: &[K]| {
            let mut least: Vec<Option<(Layout, K)>> = vec![None; block.len()];
            expanders.with(|own| {
                let expansion = own.expand(block);
                let moves =
                    expansion.successors.iter().zip(expansion.unfolded).zip(expansion.sources);
                for ((_, &key), &source) in moves.filter(|it| earlier.binary_search(it.0.0).is_ok())
                {
                    let own = &mut least[usize::from(source)];
                    *own = own.take().into_iter().chain([(engine.layout(key), key)]).min();
                }
            });
            Vec::from_iter(least.into_iter().map(|own| own.map(|(_, key)| key)))
        };
        steps.extend(context.map(blocks(), || (), choose)?.concat());
    }
    Ok(steps)
}

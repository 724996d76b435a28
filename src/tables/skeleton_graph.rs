//! The skeletons of a family as a graph, whose edges are the steps of the pieces other than squares.

use super::pattern_set;
use super::pattern_set::{Chunk, MOST_SPOTS, Spot};
use super::ranking::Ranking;
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::engine::{Choose, Corners, Generate, Slide};
use crate::puzzle::{Metric, Size};
use crate::run::memory::{Lease, bytes_of};
use crate::search::{BLOCK, Context};

/// A skeleton's number in the graph. If mirror images are folded, each skeleton with the lesser key
/// has an even number, and its image has the next.
pub type Node = u32;

/// One step of one piece.
#[derive(Clone, Copy, Default)]
pub struct TrackStep {
    pub to: Node,
    /// The piece's first cell, before and after.
    pub cells: [u8; 2],
    pub is_vertical: bool,
}

/// The steps from one block of skeletons, in the ranking's order.
struct StepBlock {
    /// Where the steps of each skeleton start, and then where the last end.
    starts: Vec<u32>,
    steps: Vec<TrackStep>,
}

/// For a board of at most 64 cells.
pub struct SkeletonGraph {
    pub spots: u32,
    size: Size,
    /// The cells that are not in the first column.
    has_left: u64,
    /// The nodes to each pair of mirror images: 2, or 1 if nothing is folded.
    pub stride: usize,
    /// Where the mirror takes each cell.
    images: Vec<u8>,
    /// For each node: its free cells, and its number in the ranking. A skeleton that is its own image
    /// has the same in both of its nodes, and only the first is used.
    pub free: Vec<u64>,
    pub skeletons: Vec<u32>,
    /// For each number in the ranking.
    pub nodes: Vec<Node>,
    _lease: Lease,
}

/// Every step from every skeleton.
pub struct Steps<'a> {
    graph: &'a SkeletonGraph,
    blocks: Vec<StepBlock>,
    _lease: Lease,
}

/// Notes the moves of a block, and lets them all through.
#[derive(Default)]
struct SlideLog(Vec<(usize, Slide)>);

impl Choose for SlideLog {
    fn begin(&mut self, _: &Corners, _: usize) {
        self.0.clear();
    }

    fn choose(&mut self, _: &Corners, kind: usize, slides: &mut [Slide]) -> usize {
        self.0.extend(slides.iter().map(|&slide| (kind, slide)));
        slides.len()
    }
}

/// The spot of a free cell.
#[inline(always)]
fn spot(free: u64, cell: u32) -> Spot {
    (free & !(!0 << cell)).count_ones()
}

impl SkeletonGraph {
    /// For each skeleton, of which half may be their own images.
    pub const BYTES: usize = 40;

    pub fn new<K: Bits>(ranking: &Ranking<K>, context: &Context) -> Result<Self, Limit> {
        let (engine, size) = (&ranking.engine, ranking.engine.family().size);
        let _lease = context.budget.lease(bytes_of(ranking.skeletons.len(), Self::BYTES))?;
        // Each skeleton's free cells, and the number of the skeleton that it is folded into.
        let describe = |generator: &mut Box<dyn Generate<K> + '_>, block: &[K]| {
            let mut folded = block.to_vec();
            generator.fold(&mut folded);
            let lesser = folded.into_iter().map(|key| ranking.skeleton(key) as u32);
            let free = block.iter().map(|&key| engine.free_places::<u64>(key));
            free.zip(lesser).collect::<Vec<_>>()
        };
        let blocks = ranking.skeletons.chunks(BLOCK);
        let described = context.map(blocks, || engine.generator(), describe)?;
        let described = || (0..).zip(described.iter().flatten().copied());

        let stride = 1 + usize::from(engine.is_folded());
        let (mut free, mut skeletons) = (Vec::new(), Vec::new());
        let mut nodes = vec![0; ranking.skeletons.len()];
        for (own, (cells, _)) in described().filter(|&(own, (_, lesser))| own == lesser) {
            nodes[own as usize] = free.len() as Node;
            free.resize(free.len() + stride, cells);
            skeletons.resize(free.len(), own);
        }
        for (own, (cells, lesser)) in described().filter(|&(own, (_, lesser))| own != lesser) {
            let node = nodes[lesser as usize] + 1;
            (nodes[own as usize], free[node as usize], skeletons[node as usize]) =
                (node, cells, own);
        }
        let image = |cell| engine.mirror().map_or(cell, |mirror| mirror.cell(cell));
        let images = size.cells().map(|cell| image(cell).0 as u8).collect();
        let spots = ranking.patterns.cells();
        let has_left = u64::from_indices(
            size.cells().filter(|cell| cell.0 % size.width > 0).map(|cell| cell.0.into()),
        );
        Ok(Self { has_left, spots, size, stride, images, free, skeletons, nodes, _lease })
    }

    pub fn len(&self) -> usize {
        self.free.len()
    }

    /// Whether a node has a mirror image other than itself.
    #[inline(always)]
    pub fn has_twin(&self, node: usize) -> bool {
        self.stride == 2 && self.skeletons[node] != self.skeletons[node ^ 1]
    }

    /// Tells whether a pattern on an even node has a lesser key than its mirror image, or the same.
    pub fn folded_patterns(&self, node: usize) -> impl Fn(u64) -> bool {
        let targets = (self.stride == 2 && !self.has_twin(node)).then(|| self.mirrored_spots(node));
        move |pattern| {
            let image = |targets: &[Spot; MOST_SPOTS]| {
                u64::from_indices(pattern.indices().map(|at| targets[at as usize]))
            };
            targets.as_ref().is_none_or(|targets| pattern <= image(targets))
        }
    }

    /// For each spot of a node, the spot that the mirror takes it to.
    #[inline(always)]
    fn mirrored_spots(&self, node: usize) -> [Spot; MOST_SPOTS] {
        let mut targets = [0; MOST_SPOTS];
        for (target, cell) in targets.iter_mut().zip(self.free[node].indices()) {
            *target = spot(self.free[node ^ 1], self.images[cell as usize].into());
        }
        targets
    }

    /// Turns a node's set into that of its mirror image.
    #[inline(always)]
    pub fn reflect(&self, node: usize, set: &mut [Chunk]) {
        let mut targets = self.mirrored_spots(node);
        for at in 0..self.spots {
            while let target = targets[at as usize]
                && target != at
            {
                pattern_set::swap(set, at, target);
                targets.swap(at as usize, target as usize);
            }
        }
    }

    /// Makes `to` the patterns of `from` that allow a step between two nodes, as they are after it.
    /// Returns whether there are any.
    #[inline(always)]
    pub fn step(&self, [before, after]: [Node; 2], from: &[Chunk], to: &mut [Chunk]) -> bool {
        let (before, after) = (self.free[before as usize], self.free[after as usize]);
        let (entered, left) = (before & !after, after & !before);
        let mut needed = 0;
        for cell in entered.indices() {
            needed |= 1 << spot(before, cell);
        }
        if !pattern_set::copy_clear_of(needed, from, to) {
            return false;
        }
        // The free cells between those two change their spots. Each goes to one that is empty by then.
        let changed = entered | left;
        let mut between =
            before & after & !0 << changed.trailing_zeros() & !0 >> changed.leading_zeros();
        while between != 0 {
            let cell = if entered > left { between.ilog2() } else { between.trailing_zeros() };
            let (old, new) = (spot(before, cell), spot(after, cell));
            if old != new {
                pattern_set::swap(to, old.min(new), old.max(new));
            }
            between ^= 1 << cell;
        }
        true
    }

    /// Lists the pairs of a node's spots that are side by side, one above the other, or both, in order of
    /// their later spots.
    #[inline(always)]
    pub fn link(&self, node: usize, [across, down]: [bool; 2], links: &mut Vec<[u8; 2]>) {
        let (free, width) = (self.free[node], u32::from(self.size.width));
        links.clear();
        for (own, cell) in (0..).zip(free.indices()) {
            if down && free.unbounded_shl(width).has(cell) {
                links.push([spot(free, cell - width) as u8, own]);
            }
            if across && (free << 1 & self.has_left).has(cell) {
                links.push([own - 1, own]);
            }
        }
    }
}

impl<'a> Steps<'a> {
    pub fn new<K: Bits>(
        graph: &'a SkeletonGraph,
        ranking: &Ranking<K>,
        context: &Context,
    ) -> Result<Self, Limit> {
        let (engine, kinds) =
            (ranking.engine.unfolded(Metric::Steps), &ranking.engine.family().kinds);
        let _lease =
            context.budget.lease(bytes_of(ranking.skeletons.len(), Self::bytes(graph.spots)))?;
        // A key with no squares in it moves as the bare skeleton would.
        let list = |(generator, slides): &mut (Box<dyn Generate<K> + '_>, SlideLog),
                    block: &[K]| {
            let successors = generator.expand_chosen(block, slides).successors;
            let mut starts = vec![0; block.len() + 1];
            slides.0.iter().for_each(|(_, slide)| starts[slide.parent()] += 1);
            (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
            let mut steps = vec![TrackStep::default(); successors.len()];
            for (&(kind, slide), &key) in slides.0.iter().zip(successors) {
                let cells = slide.ends().map(|corner| kinds[kind].shape.first_cell(corner).0 as u8);
                let is_vertical = u16::from(cells[0].abs_diff(cells[1])) == graph.size.width;
                starts[slide.parent()] -= 1;
                steps[starts[slide.parent()] as usize] =
                    TrackStep { to: graph.nodes[ranking.skeleton(key)], cells, is_vertical };
            }
            StepBlock { starts, steps }
        };
        let scratch = || (engine.generator(), SlideLog::default());
        let blocks = context.map(ranking.skeletons.chunks(BLOCK), scratch, list)?;
        Ok(Self { graph, blocks, _lease })
    }

    /// For each skeleton. On average it has fewer steps than spots.
    pub fn bytes(spots: u32) -> usize {
        size_of::<u32>() + spots as usize * size_of::<TrackStep>()
    }

    pub fn from(&self, node: Node) -> &[TrackStep] {
        let skeleton = self.graph.skeletons[node as usize] as usize;
        let (StepBlock { starts, steps }, at) = (&self.blocks[skeleton / BLOCK], skeleton % BLOCK);
        &steps[starts[at] as usize..starts[at + 1] as usize]
    }
}

//! A puzzle compiled for search: exact packed keys, and a bitboard move generator.

mod arrays;
mod block;
mod choice;
mod cpu;
mod crop;
mod expander;
mod fold;
mod goal;
mod lanes;
mod lone;
mod mover;
mod moves;
mod packing;
mod plan;
mod query;
mod roamer;
mod route;
mod shift;
mod tiles;

pub use arrays::{BOARDS_A_TASK, BoardBlock, answer_boards};
pub use choice::{Choose, Corners, Generate};
pub use cpu::{Cpu, Isa, Portable};
use crop::Crop;
use goal::GoalMask;
pub use lone::{CellSet, LonePiece};
pub use moves::Slide;
use packing::Packing;
pub use plan::{KeyPlan, Style, range};
pub use query::Query;
pub use route::{OptimalLayouts, Route, Walk, descend};
use tiles::TileExpander;
pub use tiles::Tiles;

use crate::common::bits::{Bits, Words};
use crate::common::error::Stop;
use crate::puzzle::{Cell, Family, Layout, MAX_PIECES, Metric, Transform};
use crate::search::{BLOCK, Bfs, Context, Expand, History, Space, Work};

/// The widest key: 128 pieces of 9 bits each, and the spare bit.
pub type WidestKey = Words<19>;

macro_rules! with_width {
    ($plan:expr, [$($bits:literal => $key:ty),*], $K:ident => $body:expr) => {
        match $plan.key_bits {
            $($bits => {
                type $K = $key;
                $body
            })*
            _ => {
                type $K = $crate::engine::WidestKey;
                $body
            }
        }
    };
}
pub(crate) use with_width;

/// Evaluates an expression with the type `$K` bound to the narrowest key that holds a [`KeyPlan`].
macro_rules! with_key {
    ($plan:expr, $K:ident => $body:expr) => {
        $crate::engine::with_width!(
            $plan, [64 => u64, 128 => u128, 256 => $crate::common::bits::Words<4>], $K => $body
        )
    };
}
pub(crate) use with_key;

/// The same for a [ranked](Style::Ranked) plan. Hardly any family that can be ranked needs more than
/// 128 bits, so those make do with the widest.
macro_rules! with_ranked_key {
    ($plan:expr, $K:ident => $body:expr) => {
        $crate::engine::with_width!($plan, [64 => u64, 128 => u128], $K => $body)
    };
}
pub(crate) use with_ranked_key;

/// Evaluates an expression with an `$engine` that folds nothing, for all that `$start` can reach.
macro_rules! with_engine {
    ($family:expr, $start:expr, $query:expr, $engine:ident => $body:expr) => {{
        let plan = $crate::engine::KeyPlan::new($family, Some($start), $crate::engine::Style::Fast);
        $crate::engine::with_key!(plan, K => {
            let $engine = $crate::engine::Engine::<K>::new(plan, $query.metric, None, $query.cpu);
            $body
        })
    }};
}
pub(crate) use with_engine;

/// The layouts of one family as a [`Space`] with keys of type `K`.
pub struct Engine<K> {
    packing: Packing<K>,
    /// What the move generator works with, if that is a crop of the board.
    cropped: Option<(Crop, Packing<K>)>,
    goal: GoalMask<K>,
    metric: Metric,
    /// If set, each pair of mirror images is folded into the lesser key.
    mirror: Option<Transform>,
    cpu: Cpu,
}

impl<K: Bits> Engine<K> {
    /// `mirror` must map the family, and the places of the plan, onto themselves.
    pub fn new(plan: KeyPlan, metric: Metric, mirror: Option<Transform>, cpu: Cpu) -> Self {
        // With one hole, no piece can go a second cell.
        let metric = if plan.family.empty_cells() < 2 { Metric::Steps } else { metric };
        let crop = plan.crop.clone().filter(|crop| crop.roamer.is_none() || mirror.is_none());
        let cropped = crop.map(|crop| (crop.clone(), Packing::new(plan.cropped(&crop))));
        let packing = Packing::new(plan);
        Self { goal: GoalMask::new(&packing), packing, cropped, metric, mirror, cpu }
    }

    /// The same keys, with the moves of another metric and no folding.
    pub fn unfolded(&self, metric: Metric) -> Self {
        Self::new(self.plan().clone(), metric, None, self.cpu)
    }

    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub fn cpu(&self) -> Cpu {
        self.cpu
    }

    pub fn mirror(&self) -> Option<&Transform> {
        self.mirror.as_ref()
    }

    pub fn plan(&self) -> &KeyPlan {
        &self.packing.plan
    }

    pub fn family(&self) -> &Family {
        &self.plan().family
    }

    pub fn is_folded(&self) -> bool {
        self.mirror.is_some()
    }

    /// A search from one layout, with no work folder.
    pub fn search<'a>(
        &'a self,
        start: &Layout,
        history: History,
        context: &'a Context,
    ) -> Result<Bfs<'a, K>, Stop> {
        Bfs::in_memory(self, &[self.key(&start.0)], history, context)
    }

    /// Every piece must stand on one of the plan's places.
    pub fn key(&self, layout: &[Cell]) -> K {
        self.packing.pack(layout)
    }

    pub fn layout(&self, key: K) -> Layout {
        let mut corners = vec![Cell(0); self.family().kinds.iter().map(|kind| kind.count).sum()];
        self.write_layout(key, &mut corners);
        Layout(corners)
    }

    pub fn write_layout(&self, key: K, corners: &mut [Cell]) {
        self.packing.write_layout(key, corners);
    }

    /// The lesser of a layout's key and that of the image that it is folded with.
    pub fn folded_key(&self, layout: &[Cell]) -> K {
        let Some(mirror) = &self.mirror else { return self.key(layout) };
        let image = &mut [Cell(0); MAX_PIECES][..layout.len()];
        mirror.write_image(layout, image);
        self.key(image).min(self.key(layout))
    }

    /// The filler's places that no other kind covers. There are none without a filler.
    pub fn free_places<B: Bits>(&self, key: K) -> B {
        let mut free = B::ZERO;
        if let Some(filler) = self.plan().filler() {
            let full = key | self.plan().fields[filler].mask();
            self.packing.unpack(full, |kind, Cell(cell)| {
                if kind == filler {
                    free = free | B::bit(cell.into());
                }
            });
        }
        free
    }

    /// The key of the mirror image that `key` is folded with, or else `key`.
    fn twin(&self, key: K) -> K {
        let image = |mirror: &Transform| self.key(&mirror.image(&self.layout(key).0).0);
        self.mirror.as_ref().map_or(key, image)
    }

    /// The one or two keys that a folded key stands for.
    pub fn unfold(&self, key: K) -> impl Iterator<Item = K> + use<K> {
        std::iter::once(key).chain(Some(self.twin(key)).filter(|&twin| twin != key))
    }

    #[inline]
    pub fn is_goal(&self, key: K) -> bool {
        self.goal.is_met(key, &self.packing)
    }

    /// Appends the goal layouts among `keys`.
    pub fn goals(&self, keys: &[K], goals: &mut Vec<K>) {
        if self.goal.may_be_among(keys) {
            goals.extend(keys.iter().filter(|&&key| self.is_goal(key)));
        }
    }

    /// False if surely none of `keys` meets the goal, which is the usual case and quick to see.
    pub fn may_hold_goal(&self, keys: &[K]) -> bool {
        self.goal.may_be_among(keys)
    }

    /// A move generator with buffers of its own, for one thread.
    pub fn generator(&self) -> Box<dyn Generate<K> + '_> {
        use expander::Expander;
        // Words keys are rare and slow anyway, so they make do with fewer board types. The conditions
        // are `const` so that the others are not even compiled.
        let cells = self.cropped.as_ref().map_or(self.family().size, |(crop, _)| crop.size).area();
        if const { K::WORDS == 1 } && cells <= 32 {
            Box::new(Expander::<u32, K>::new(self))
        } else if const { K::WORDS <= 2 } && cells <= 64 {
            Box::new(Expander::<u64, K>::new(self))
        } else if const { K::WORDS <= 4 } && cells <= 128 {
            Box::new(Expander::<u128, K>::new(self))
        } else {
            Box::new(Expander::<Words<8>, K>::new(self))
        }
    }
}

impl<K: Bits> Space<K> for Engine<K> {
    fn key_width(&self) -> u32 {
        self.plan().width
    }

    fn local_bits(&self) -> u32 {
        let plan = self.plan();
        plan.filler()
            .filter(|_| plan.style == Style::Ranked)
            .map_or(0, |kind| plan.fields[kind].width)
    }

    fn work(&self, states: u64, arcs: u64) -> Work {
        self.plan().work(states, arcs)
    }

    /// Short enough that a block's successors take at most a few hundred kilobytes.
    fn block_len(&self) -> usize {
        let (family, empty) = (self.family(), self.family().empty_cells());
        let reach = if self.metric == Metric::Steps { empty.min(4) } else { empty };
        let moves = family.pieces().count() * (reach + 1);
        ((1 << 18) / (moves * size_of::<K>())).clamp(1, BLOCK)
    }

    fn expander(&self) -> Box<dyn Expand<K> + '_> {
        match Tiles::new(self.plan()).filter(|_| !self.is_folded()) {
            Some(tiles) => Box::new(TileExpander::new(tiles)),
            None => self.generator(),
        }
    }
}

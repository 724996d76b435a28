//! Counts a family, and ranks its layouts.

use super::numbering::Numbering;
use super::patterns::Patterns;
use super::tiler::{Root, Tiler};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::common::subsets::binomial;
use crate::engine::{Engine, KeyPlan, Query, Style, with_ranked_key};
use crate::puzzle::{Family, Floor};
use crate::run::memory::{Budget, Lease, bytes_of};
use crate::run::parallel;
use crate::search::{BLOCK, BitSet, Context, Expansion, SharedVisited};

/// Beside its key, a skeleton takes this much at the peak: its slot in the perfect hash, the lists
/// that build the hash, and its regions for the components.
const SKELETON_BYTES: u128 = 48;

/// So many skeletons are one thread's task.
const LISTED_AT_ONCE: usize = 2048;

/// A family that has been counted.
#[derive(Clone, Debug)]
pub struct FamilyCount {
    pub plan: KeyPlan,
    root: Root,
    pub skeletons: u128,
    pub layouts: u128,
}

/// The free cells of a skeleton, and the squares among them.
fn cells_and_squares(plan: &KeyPlan) -> (u32, u32) {
    plan.filler()
        .map_or((0, 0), |kind| (plan.fields[kind].width, plan.family.kinds[kind].count as u32))
}

impl FamilyCount {
    pub fn new(family: &Family, tiler: &mut Tiler) -> Result<Self, Limit> {
        let plan = KeyPlan::new(family, None, Style::Ranked);
        let (root, skeletons) = tiler.count(family, plan.filler())?;
        let (cells, squares) = cells_and_squares(&plan);
        let layouts = skeletons.saturating_mul(binomial(cells as usize, squares as usize));
        Ok(Self { plan, root, skeletons, layouts })
    }

    /// The family counted, if searching a graph of it by rank is likely to beat hashing. That takes
    /// room to move, so that the graph is most of the family, many layouts to a skeleton, so that
    /// listing those is cheap, and few enough layouts for their bits to stay in cache. Its keys are `u64`.
    pub fn worth_ranking(family: &Family, budget: &Budget) -> Option<(Self, Tiler)> {
        let (squares, empty) =
            (family.kinds.iter().find(|kind| kind.is_square())?.count, family.empty_cells());
        if empty < 3
            || binomial(squares + empty, squares) < 32
            || family.floor.contains(&Floor::Gate)
        {
            return None;
        }
        let mut tiler = Tiler::new(&[family], 1 << 12, &Context::new(budget.clone()));
        let count = Self::new(family, &mut tiler).ok()?;
        let is_small =
            count.skeletons <= 1 << 16 && count.layouts <= 1 << 26 && count.plan.key_bits == 64;
        (is_small && count.plan.filler().is_some() && count.layouts <= budget.free() as u128)
            .then_some((count, tiler))
    }

    /// The cells that each skeleton leaves free for the squares.
    pub fn spots(&self) -> u32 {
        cells_and_squares(&self.plan).0
    }

    pub fn squares(&self) -> u32 {
        cells_and_squares(&self.plan).1
    }

    /// Whether there are few enough skeletons to number, given any amount of memory.
    pub fn is_rankable(&self) -> bool {
        self.skeletons < u32::MAX.into()
    }

    /// Roughly what a census of the family needs. Most of it is the widest levels, which hold up
    /// to about a third of the layouts.
    pub fn bytes(&self) -> u128 {
        let key = with_ranked_key!(self.plan, K => size_of::<K>()) as u128;
        if !self.is_rankable() {
            return self.layouts.saturating_mul(key + SKELETON_BYTES + 16);
        }
        self.skeletons * (key + SKELETON_BYTES) + self.layouts * key * 3 / 8
    }
}

pub struct Ranking<K> {
    pub count: FamilyCount,
    pub engine: Engine<K>,
    /// Each skeleton's key, with no square in it.
    pub skeletons: Vec<K>,
    pub patterns: Patterns,
    numbering: Numbering,
    skeleton_mask: K,
    per_skeleton: usize,
    _lease: Lease,
}

/// One bit for each layout.
pub struct RankBits<'a, K> {
    ranking: &'a Ranking<K>,
    bits: BitSet,
}

impl<'a, K: Bits> RankBits<'a, K> {
    pub fn new(ranking: &'a Ranking<K>, budget: &Budget) -> Result<Self, Limit> {
        Ok(Self { ranking, bits: BitSet::new(ranking.layouts(), budget)? })
    }
}

impl<K: Bits> SharedVisited<K> for RankBits<'_, K> {
    fn claim(&self, keys: &[K], fresh: &mut [K]) -> usize {
        fresh[..keys.len()].copy_from_slice(keys);
        self.bits.settle(&mut fresh[..keys.len()], |key| self.ranking.rank(key))
    }

    fn claim_successors(&self, expansion: &Expansion<K>, fresh: &mut [K]) -> usize {
        let Self { ranking, bits } = self;
        let (others, squares) = expansion.successors.split_at(expansion.structural);
        let mut unseen = bits.filter(
            others.iter().map(
                #[inline(always)]
                |&key| (key, ranking.rank(key)),
            ),
            fresh,
        );
        if !squares.is_empty() {
            // Most moves are a square's, and the skeleton that they keep is looked up only once.
            let mut firsts = [0; BLOCK];
            for (first, &parent) in firsts.iter_mut().zip(expansion.parents) {
                *first = ranking.skeleton(parent) * ranking.per_skeleton;
            }
            let squares = squares.iter().zip(&expansion.sources[expansion.structural..]);
            let pattern = ranking.patterns.ranker();
            let ranked = squares.map(
                #[inline(always)]
                |(&key, &source)| (key, firsts[usize::from(source)] + pattern(key.word(0))),
            );
            unseen += bits.filter(ranked, &mut fresh[unseen..]);
        }
        bits.settle(
            &mut fresh[..unseen],
            #[inline(always)]
            |key| ranking.rank(key),
        )
    }
}

impl<K: Bits> Ranking<K> {
    /// For a search from the goals.
    pub fn folded(count: &FamilyCount, tiler: &Tiler, query: &Query) -> Result<Self, Limit> {
        Self::new(query.folded_engine(count.plan.clone()), count, tiler, &query.context)
    }

    /// The engine must follow the count's plan.
    pub fn new(
        engine: Engine<K>,
        count: &FamilyCount,
        tiler: &Tiler,
        context: &Context,
    ) -> Result<Self, Limit> {
        let budget = &context.budget;
        usize::try_from(count.layouts).map_err(|_| Limit::Memory)?;
        let len = u32::try_from(count.skeletons).map_err(|_| Limit::Memory)? as usize;
        let (lease, _building) =
            (budget.lease(bytes_of(len, size_of::<K>() + 7))?, budget.lease(bytes_of(len, 32))?);
        let mut skeletons: Vec<K> = bytemuck::zeroed_vec(len);
        let tasks =
            skeletons.chunks_mut(LISTED_AT_ONCE).zip(parallel::chunks(0..len, LISTED_AT_ONCE));
        context.map(
            tasks,
            || (),
            |(), (keys, numbers)| {
                let mut keys = keys.iter_mut();
                tiler.list(count.root, engine.family(), numbers, &mut |layout| {
                    *keys.next().expect("they were counted") = engine.key(layout);
                });
            },
        )?;
        let (cells, squares) = cells_and_squares(&count.plan);
        let (numbering, patterns) =
            (Numbering::new(&skeletons, context)?, Patterns::new(cells, squares));
        let (skeleton_mask, per_skeleton) = (!K::below(cells), patterns.len());
        Ok(Self {
            count: count.clone(),
            engine,
            skeletons,
            patterns,
            numbering,
            skeleton_mask,
            per_skeleton,
            _lease: lease,
        })
    }

    pub fn layouts(&self) -> usize {
        self.skeletons.len() * self.per_skeleton
    }

    #[inline(always)]
    pub fn skeleton(&self, key: K) -> usize {
        self.numbering.index(key & self.skeleton_mask)
    }

    #[inline(always)]
    pub fn rank(&self, key: K) -> usize {
        self.skeleton(key) * self.per_skeleton + self.patterns.ranker()(key.word(0))
    }

    /// The pattern of a key's squares.
    #[inline(always)]
    pub fn pattern(&self, key: K) -> u64 {
        (key & !self.skeleton_mask).word(0)
    }

    /// The keys of every layout with this skeleton, in order of rank.
    pub fn layouts_of(&self, skeleton: K) -> impl Iterator<Item = K> + use<K> {
        self.patterns.iter().map(move |pattern| skeleton | K::from_word(pattern))
    }
}

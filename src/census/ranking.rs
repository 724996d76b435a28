//! A dense rank for every layout of a family, and the search from all of its goals.

use rayon::prelude::*;

use super::numbering::Numbering;
use super::patterns::{Patterns, binomial};
use super::tiler::{Root, Tiler};
use crate::analysis::Query;
use crate::bits::Bits;
use crate::engine::{Engine, Plan, Style};
use crate::error::{Limit, Stop};
use crate::histogram::Histogram;
use crate::memory::Lease;
use crate::puzzle::Family;
use crate::search::{BLOCK, Bfs, BitSet, Claim, Context, Expand, Space};

/// A family that has been counted.
#[derive(Clone, Debug)]
pub struct Extent {
    pub plan: Plan,
    root: Root,
    pub skeletons: u128,
    pub layouts: u128,
}

/// The free cells of a skeleton, and the squares among them.
fn cells_and_squares(plan: &Plan) -> (u32, u32) {
    plan.filler()
        .map_or((0, 0), |kind| (plan.fields[kind].width, plan.family.kinds[kind].count as u32))
}

impl Extent {
    pub fn new(family: &Family, tiler: &mut Tiler) -> Result<Self, Limit> {
        let plan = Plan::new(family, None, Style::Ranked);
        let (root, skeletons) = tiler.count(family, plan.filler())?;
        let (cells, squares) = cells_and_squares(&plan);
        let layouts = skeletons.saturating_mul(binomial(cells as usize, squares as usize));
        Ok(Self { plan, root, skeletons, layouts })
    }

    /// Roughly what a census of the family needs. Most of it is the widest levels, which hold up
    /// to about a third of the layouts.
    pub fn bytes(&self) -> u128 {
        let key = u128::from(self.plan.width / 64 + 1) * 8;
        if self.skeletons >= u32::MAX.into() {
            return self.layouts.saturating_mul(key + 64);
        }
        self.skeletons * (key + 48) + self.layouts * key * 3 / 8
    }
}

pub struct Ranking<K> {
    pub engine: Engine<K>,
    /// Each skeleton's key, with no square in it.
    pub skeletons: Vec<K>,
    pub patterns: Patterns,
    numbering: Numbering,
    skeleton_mask: K,
    per_skeleton: usize,
    _lease: Lease,
}

/// The result of a search from the goals.
pub struct Spread<K> {
    pub distances: Histogram,
    /// The folded keys of the last level.
    pub farthest: Vec<K>,
}

struct Visited<'a, K> {
    ranking: &'a Ranking<K>,
    bits: BitSet,
}

impl<K: Bits> Claim<K> for Visited<'_, K> {
    fn claim(&self, keys: &[K], fresh: &mut [K]) -> usize {
        self.bits.claim_by(
            keys,
            fresh,
            #[inline(always)]
            |key| self.ranking.rank(key),
        )
    }
}

impl<K: Bits> Ranking<K> {
    pub fn new(extent: &Extent, tiler: &Tiler, query: &Query) -> Result<Self, Limit> {
        let count = u32::try_from(extent.skeletons).map_err(|_| Limit::Memory)? as usize;
        let budget = &query.context.budget;
        let (lease, _building) =
            (budget.lease(count * (size_of::<K>() + 7))?, budget.lease(count * 32)?);
        let family = &extent.plan.family;
        // The goals are symmetric if the family is, and so then is every level.
        let engine =
            Engine::<K>::new(extent.plan.clone(), query.metric, family.mirrors().next(), query.cpu);
        let mut skeletons = Vec::with_capacity(count);
        tiler.list(extent.root, family, &mut |layout| skeletons.push(engine.key(layout)));
        let (cells, squares) = cells_and_squares(&extent.plan);
        let (numbering, patterns) = (Numbering::new(&skeletons), Patterns::new(cells, squares));
        let (skeleton_mask, per_skeleton) = (!K::below(cells), patterns.len());
        Ok(Self {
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
        self.skeleton(key) * self.per_skeleton + self.patterns.rank(key.word(0))
    }

    /// The keys of every layout with this skeleton, in order of rank.
    pub fn layouts_of(&self, skeleton: K) -> impl Iterator<Item = K> + use<K> {
        self.patterns.iter().map(move |pattern| skeleton | K::from_word(pattern))
    }

    /// Every goal layout, folded.
    fn goals(&self, context: &Context) -> Result<(Vec<K>, Lease), Limit> {
        let hopeful = |skeleton: &&K| self.engine.may_hold_goal(&[**skeleton]);
        let hopeful: Vec<K> = self.skeletons.iter().filter(hopeful).copied().collect();
        let lease = context.budget.lease(2 * hopeful.len() * self.per_skeleton * size_of::<K>())?;
        let goals_of = |expander: &mut Box<dyn Expand<K> + '_>, &skeleton: &K| {
            let mut goals: Vec<K> =
                self.layouts_of(skeleton).filter(|&key| self.engine.is_goal(key)).collect();
            goals.chunks_mut(BLOCK).for_each(|block| expander.fold(block));
            goals
        };
        let goals =
            hopeful.par_iter().with_min_len(256).map_init(|| self.engine.expander(), goals_of);
        Ok((goals.flatten_iter().collect(), lease))
    }

    /// Searches outwards from every goal layout at once, to at most `depth`. `visit` sees each
    /// folded key once, with its distance.
    pub fn spread(
        &self,
        depth: usize,
        context: &Context,
        visit: &(dyn Fn(&[K], usize) + Sync),
    ) -> Result<Spread<K>, Stop> {
        let visited =
            Visited { ranking: self, bits: BitSet::new(self.layouts(), &context.budget)? };
        let mut search = {
            let (goals, _lease) = self.goals(context)?;
            Bfs::dense(&self.engine, goals, &visited, context)?
        };
        let mut distances = Histogram::default();
        while !search.is_exhausted() && search.depth() <= depth {
            let distance = search.depth();
            let states = search.step(&|expansion, _| visit(expansion.parents, distance))?.states;
            distances.add(distance, states);
            context.report(distance, states);
        }
        Ok(Spread { distances, farthest: search.last_expanded()? })
    }
}

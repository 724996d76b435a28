//! Ranks the moves of a block of layouts, and lets through those that a beam has room for.

use std::sync::RwLock;

use super::bloom::BloomFilter;
use super::scores::{Scores, Sightings};
use super::stages::{Feature, Stage, Stages};
use crate::engine::{Choose, Corners, Slide};
use crate::search::BLOCK;

/// A layout's score, and under it some of its hash to break ties. The least are kept.
pub type Rank = i64;

/// What all workers read during a level, and the beam changes between levels.
pub struct Policy<'a> {
    pub scores: Scores<'a>,
    /// For each stage, the greatest rank that passes.
    pub cuts: Vec<Rank>,
    /// Every layout that has passed.
    pub kept: BloomFilter,
}

/// What one worker has to tell the beam after a level.
#[derive(Default)]
pub struct Log {
    pub sightings: Sightings,
    /// The hash of each successor that passed.
    pub passed: Vec<u64>,
    /// The moves that were ranked.
    pub ranked: u64,
    /// The new successors of a sample.
    pub sample: Vec<(Stage, Rank)>,
}

/// Why a block is expanded.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To see the ranks of its successors, none of which passes.
    Sample,
    Advance,
}

/// The sums over one layout's features.
#[derive(Clone, Copy, Default)]
struct Sums {
    stage: u32,
    score: i32,
    hash: u64,
}

impl Sums {
    #[inline(always)]
    fn rank(self) -> Rank {
        Rank::from(self.score) << 32 | (self.hash >> 32) as Rank
    }
}

/// One worker's buffers.
pub struct JudgeBuffers {
    parents: [Sums; BLOCK],
    /// The features of each parent in turn.
    features: Vec<Feature>,
    successors: Vec<Sums>,
    are_new: Vec<bool>,
}

impl Default for JudgeBuffers {
    fn default() -> Self {
        Self {
            parents: [Sums::default(); BLOCK],
            features: Vec::new(),
            successors: Vec::new(),
            are_new: Vec::new(),
        }
    }
}

/// Chooses among the moves of one block.
pub struct Judge<'a, 'b> {
    pub stages: &'a Stages,
    pub policy: &'a RwLock<Policy<'b>>,
    pub purpose: Purpose,
    pub scratch: &'a mut JudgeBuffers,
    pub log: &'a mut Log,
}

#[inline(always)]
fn score(weights: &[i32], features: &[Feature]) -> i32 {
    features.iter().map(|&feature| weights[usize::from(feature)]).sum()
}

impl Choose for Judge<'_, '_> {
    fn begin(&mut self, corners: &Corners, len: usize) {
        let (stages, pieces) = (self.stages, corners.len());
        let (JudgeBuffers { parents, features, .. }, policy) =
            (&mut *self.scratch, self.policy.read().expect("no panic"));
        let parents = &mut parents[..len];
        parents.fill(Sums::default());
        features.resize(len * pieces, 0);
        for (piece, (column, &kind)) in corners.iter().zip(&stages.kind_of).enumerate() {
            let numbers = stages.features(kind);
            let slots = features[piece..].iter_mut().step_by(pieces);
            for ((sums, corner), slot) in parents.iter_mut().zip(column).zip(slots) {
                *slot = numbers[corner.index() % numbers.len()];
                let terms = stages.terms[usize::from(*slot)];
                sums.stage += terms.stage;
                sums.hash ^= terms.hash;
            }
        }
        for (sums, own) in parents.iter_mut().zip(features.chunks_exact(pieces)) {
            sums.score = score(policy.scores.weights(sums.stage as Stage), own);
            if self.purpose == Purpose::Advance {
                self.log.sightings.add(stages, sums.stage as Stage, own.iter().copied());
            }
        }
    }

    fn choose(&mut self, corners: &Corners, kind: usize, slides: &mut [Slide]) -> usize {
        let (stages, pieces) = (self.stages, corners.len());
        let Policy { scores, cuts, kept } = &*self.policy.read().expect("no panic");
        let JudgeBuffers { parents, features, successors, are_new } = &mut *self.scratch;
        successors.resize(successors.len().max(slides.len()), Sums::default());
        self.log.ranked += slides.len() as u64;
        let (numbers, mut count) = (stages.features(kind), 0);
        for at in 0..slides.len() {
            let (slide, parent) = (slides[at], parents[slides[at].parent()]);
            let [from, to] = slide.ends().map(|corner| usize::from(numbers[corner.index()]));
            let (gone, come) = (stages.terms[from], stages.terms[to]);
            let stage = parent.stage + come.stage - gone.stage;
            let weights = scores.weights(stage as Stage);
            let before = match stage == parent.stage {
                true => parent.score,
                false => score(weights, &features[slide.parent() * pieces..][..pieces]),
            };
            let score = before - weights[from] + weights[to];
            let sums = Sums { stage, score, hash: parent.hash ^ gone.hash ^ come.hash };
            (slides[count], successors[count]) = (slide, sums);
            count +=
                usize::from(self.purpose == Purpose::Sample || sums.rank() <= cuts[stage as Stage]);
        }
        // In a loop of its own, where nothing waits for a load, so that the cache misses overlap.
        are_new.clear();
        are_new.extend(successors[..count].iter().map(|sums| !kept.may_hold(sums.hash)));
        let mut fresh = 0;
        for (at, &is_new) in are_new.iter().enumerate() {
            (slides[fresh], successors[fresh]) = (slides[at], successors[at]);
            fresh += usize::from(is_new);
        }
        let fresh = &successors[..fresh];
        if self.purpose == Purpose::Sample {
            self.log.sample.extend(fresh.iter().map(|sums| (sums.stage as Stage, sums.rank())));
            return 0;
        }
        self.log.passed.extend(fresh.iter().map(|sums| sums.hash));
        fresh.len()
    }
}

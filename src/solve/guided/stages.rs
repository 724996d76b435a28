//! How far a layout has come, judged by the goal's pieces alone on the bare board.
//!
//! A layout is described by its *features*: a kind at a corner, one for each piece. Everything that
//! a beam knows of a layout is a sum over them, so a move changes one term.

use crate::common::bits::Bits;
use crate::engine::{CellSet, KeyPlan, LonePiece};
use crate::puzzle::{Cell, MAX_CELLS};

/// The number of a kind at a corner.
pub type Feature = u16;

/// A beam compares only layouts of the same stage. With one goal piece, that is the number of its
/// place. With several, it is the sum of the steps that each has left.
pub type Stage = usize;

/// The most stages there are, however many steps are left.
const MOST_STAGES: u32 = 1 << 12;

/// What one feature adds to a layout.
#[derive(Clone, Copy)]
pub struct Terms {
    pub stage: u32,
    /// Zobrist's: a layout's hash is the XOR of its features'.
    pub hash: u64,
}

pub struct Stages {
    /// For each kind and corner.
    features: Vec<[Feature; MAX_CELLS]>,
    /// For each feature: its terms, and its kind and corner.
    pub terms: Vec<Terms>,
    pub pieces: Vec<(usize, Cell)>,
    /// The kind of each piece of a layout.
    pub kind_of: Vec<usize>,
    pub kinds: Vec<LonePiece>,
    hole: LonePiece,
    /// For each stage, the steps that are left.
    pub left: Vec<u32>,
    /// If there is one goal piece: its kind, and its corners by the steps that they have left.
    lead: Option<(usize, Vec<CellSet>)>,
}

impl Stages {
    pub fn new(plan: &KeyPlan) -> Self {
        let (family, kinds) = (&plan.family, LonePiece::each(&plan.family));
        let rings = |kind: usize| -> Vec<CellSet> {
            let wanted = CellSet::all(family.kinds[kind].wanted.iter().copied());
            kinds[kind].rings(wanted, CellSet::ONES).collect()
        };
        let wanted: Vec<_> =
            (0..kinds.len()).filter(|&kind| !family.kinds[kind].wanted.is_empty()).collect();
        let lead = match wanted[..] {
            [kind] if family.kinds[kind].count == 1 => Some((kind, rings(kind))),
            _ => None,
        };

        let (mut features, mut terms, mut pieces) = (Vec::new(), Vec::new(), Vec::new());
        let (mut left, mut farthest) = (Vec::new(), 0);
        for (kind, field) in plan.fields.iter().enumerate() {
            let (rings, mut numbers) = (rings(kind), [0; MAX_CELLS]);
            let steps =
                |corner| rings.iter().position(|ring| ring.holds(corner)).unwrap_or(0) as u32;
            for (number, &corner) in (0..).zip(&field.places) {
                let stage = match lead {
                    Some((lead, _)) if lead == kind => {
                        left.push(steps(corner));
                        number
                    }
                    Some(_) => 0,
                    None => steps(corner).min(MOST_STAGES / family.pieces().count() as u32),
                };
                numbers[corner.index()] = terms.len() as Feature;
                let hash = xxhash_rust::xxh3::xxh3_64(&(terms.len() as u64).to_le_bytes());
                terms.push(Terms { stage, hash });
                pieces.push((kind, corner));
            }
            let own = &terms[terms.len() - field.places.len()..];
            let most = own.iter().map(|terms| terms.stage).max().unwrap_or(0);
            farthest += most * family.kinds[kind].count as u32;
            features.push(numbers);
        }
        if lead.is_none() {
            left.extend(0..=farthest);
        }
        Self {
            features,
            terms,
            pieces,
            kind_of: family.kind_indices(),
            kinds,
            left,
            lead,
            hole: LonePiece::hole(family),
        }
    }

    /// Whether the goal has just one piece.
    pub fn has_lead(&self) -> bool {
        self.lead.is_some()
    }

    #[inline(always)]
    pub fn features(&self, kind: usize) -> &[Feature; MAX_CELLS] {
        &self.features[kind]
    }

    /// For each cell, how much a piece on it is in the goal piece's way: 1 for a cell that its next
    /// step enters, less by `decay` for each further step, and `pull` more for each step that it
    /// lies nearer the first of those. All zero if there are several goal pieces.
    pub fn way_ahead(&self, stage: Stage, decay: f32, pull: f32) -> [f32; MAX_CELLS] {
        let mut way = [0.0; MAX_CELLS];
        let Some((lead, rings)) = &self.lead else { return way };
        let (piece, places) = (&self.kinds[*lead], self.pieces.iter().filter(|own| own.0 == *lead));
        let mut corners = CellSet::all(places.skip(stage).take(1).map(|&(_, corner)| corner));
        let (own, mut next) = (piece.cover(corners), None);
        let (mut passed, mut weight) = (own, 1.0);
        for &ring in rings[..self.left[stage] as usize].iter().rev() {
            corners = piece.steps(corners) & ring;
            let entered = piece.cover(corners) & !passed;
            entered.iter().for_each(|cell| way[cell.index()] = weight);
            (passed, weight, next) = (passed | entered, weight * decay, next.or(Some(entered)));
        }
        let around: Vec<_> =
            next.into_iter().flat_map(|next| self.hole.rings(next, !own)).collect();
        for (nearness, ring) in around.iter().rev().enumerate() {
            ring.iter().for_each(|cell| way[cell.index()] += pull * nearness as f32);
        }
        way
    }
}

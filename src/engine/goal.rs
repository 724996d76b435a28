//! The goal, tested on a key without unpacking it.

use super::packing::Packing;
use super::plan::Form;
use crate::common::bits::Bits;

/// A goal layout's key has `value` under `mask`.
pub struct GoalMask<K> {
    mask: K,
    value: K,
    /// The wanted places that the mask cannot see: those of a filler, or of part of a list. They
    /// arise only from a target, and are checked on the keys that pass the mask.
    unseen: usize,
}

impl<K: Bits> GoalMask<K> {
    pub fn new(packing: &Packing<K>) -> Self {
        let plan = &packing.plan;
        let never = Self { mask: K::ZERO, value: K::ONES, unseen: 0 };
        if !plan.family.has_goal() {
            return never;
        }
        let mut goal = Self { mask: K::ZERO, value: K::ZERO, unseen: 0 };
        for (index, (kind, field)) in plan.family.kinds.iter().zip(&plan.fields).enumerate() {
            if !kind.wanted.iter().all(|corner| field.places.contains(corner)) {
                return never;
            }
            let value = packing.field(index, &kind.wanted);
            let mask = match field.form {
                Form::Bitmap | Form::Places => value,
                Form::List(_) if kind.wanted.len() == kind.count => field.mask(),
                _ => {
                    goal.unseen += kind.wanted.len();
                    continue;
                }
            };
            (goal.mask, goal.value) = (goal.mask | mask, goal.value | value);
        }
        goal
    }

    #[inline]
    pub fn may_be_among(&self, keys: &[K]) -> bool {
        // No early exit, so that the loop is vectorised.
        keys.iter().fold(false, |any, &key| any | (key & self.mask == self.value))
    }

    #[inline(always)]
    pub fn is_met(&self, key: K, packing: &Packing<K>) -> bool {
        key & self.mask == self.value && (self.unseen == 0 || fills_every_place(key, packing))
    }
}

#[inline(never)]
fn fills_every_place<K: Bits>(key: K, packing: &Packing<K>) -> bool {
    let kinds = &packing.plan.family.kinds;
    let mut missing: usize = kinds.iter().map(|kind| kind.wanted.len()).sum();
    packing
        .unpack(key, |kind, corner| missing -= usize::from(kinds[kind].wanted.contains(&corner)));
    missing == 0
}

//! One shift of a whole column of bitboards.

use crate::common::bits::Bits;
use crate::puzzle::Cell;

/// Towards the higher bits, if positive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shift(pub i32);

impl Shift {
    /// The shift that takes the bit of one cell to that of another.
    pub fn between(Cell(from): Cell, Cell(to): Cell) -> Self {
        Self(i32::from(to) - i32::from(from))
    }

    /// Hands each of `targets` to `combine`, with the shifted board of the same index.
    ///
    /// Each case has its own loop: a `u128` shifts far faster by less than a word.
    #[inline(always)]
    pub fn pass<B: Bits, T>(
        self,
        boards: &[B],
        targets: impl IntoIterator<Item = T>,
        combine: impl Fn(T, B),
    ) {
        let (pairs, by) = (targets.into_iter().zip(boards), self.0.unsigned_abs());
        let is_far = B::WORDS > 1 && by >= 64;
        macro_rules! each {
            ($shift:tt $by:expr) => {
                for (target, &board) in pairs {
                    combine(target, board $shift $by);
                }
            };
        }
        match (self.0 > 0, is_far) {
            (true, false) => each!(<< by % 64),
            (false, false) => each!(>> by % 64),
            (true, true) => each!(<< by),
            (false, true) => each!(>> by),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shift_takes_one_cell_to_the_other() {
        for (from, to) in (0..128).flat_map(|from| (0..128).map(move |to| (from, to))) {
            let (shift, mut moved) = (Shift::between(Cell(from), Cell(to)), [0]);
            shift.pass(&[1u128 << from], &mut moved, |moved, board| *moved = board);
            assert_eq!(moved, [1 << to]);
        }
    }
}

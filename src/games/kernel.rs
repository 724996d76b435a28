//! What the search of a whole game is given, and what it must do.

use std::fmt;

use super::records::Records;
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::piece_sets::Counts;
use crate::search::Context;

/// The search of one game, cut into parts that do not depend on each other or on the machine.
pub trait Kernel: Sync {
    fn parts(&self) -> usize;

    /// Searches some parts, and offers `records` every puzzle that could be the hardest of its
    /// count. Returns the number of layouts that it reached.
    fn search(
        &self,
        parts: &mut dyn Iterator<Item = usize>,
        records: &Records,
        context: &Context,
    ) -> Result<u64, Limit>;
}

/// A *slice* of a game: the numbers of pieces and of empty cells that are wanted, each as a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountFilter {
    pub pieces: u64,
    pub empty: u64,
}

impl CountFilter {
    /// A puzzle has at least one piece and one empty cell, so it has fewer of each than `area`.
    pub fn new(pieces: Option<&Counts>, empty: Option<&Counts>, area: usize) -> Self {
        let bits = |counts: Option<&Counts>| {
            let is_wanted = |&number: &usize| counts.is_none_or(|counts| counts.contains(number));
            (1..area).filter(is_wanted).map(|number| 1 << number).sum()
        };
        Self { pieces: bits(pieces), empty: bits(empty) }
    }

    pub fn has(self, pieces: u32, empty: u32) -> bool {
        self.pieces.unbounded_shr(pieces) & self.empty.unbounded_shr(empty) & 1 == 1
    }

    pub fn most_empty(self) -> u32 {
        self.empty.checked_ilog2().unwrap_or(0)
    }

    /// Whether a set with so many pieces and `free` cells is wanted, or could become so by gaining
    /// pieces of `least` to `most` cells each.
    pub fn is_within_reach(self, pieces: u32, free: u32, least: u32, most: u32) -> bool {
        (0..=free / least).any(|more| {
            self.pieces.unbounded_shr(pieces + more) & 1 == 1 && {
                let up_to_most_empty = u64::MAX >> (63 - (free - more * least).min(63));
                (self.empty & up_to_most_empty) >> free.saturating_sub(more * most) != 0
            }
        })
    }
}

impl fmt::Display for CountFilter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [pieces, empty] = [self.pieces, self.empty].map(|bits| {
            Counts(bits.indices().map(|number| number as usize..=number as usize).collect())
                .closed(0)
        });
        write!(f, "{pieces} pieces with {empty} empty cells")
    }
}

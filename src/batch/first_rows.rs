//! What the audit remembers of the rows that it has seen.

use crate::puzzle::Fingerprint;
use crate::run::heap::{prefetch, zeroed_table};
use crate::run::memory::{Budget, Lease};

/// A fingerprint and then its row, which is never 0 unless the slot is vacant.
type Slot = [u32; 4];

const FIRST_SLOTS: usize = 16;

/// The first row with each fingerprint, in 19 to 43 bytes each.
///
/// Rows must come here in order, so this is the serial step of a batch. A `HashMap` cannot be asked
/// to fetch a slot ahead, and took several times as long.
pub struct FirstRows {
    /// A power of two of them, for linear probing.
    slots: Vec<Slot>,
    len: usize,
    lease: Lease,
}

impl FirstRows {
    pub fn new(budget: &Budget) -> Self {
        Self { slots: vec![[0; 4]; FIRST_SLOTS], len: 0, lease: budget.empty_lease() }
    }

    /// By the high bits, so that the slots stay in order when they double. Not by the first word: an
    /// identity is the least of several hashes, so that one is seldom high.
    fn home(&self, words: &[u32]) -> usize {
        ((u64::from(words[1]) * self.slots.len() as u64) >> 32) as usize
    }

    /// The slot that has these words, or else the vacant one where they belong.
    fn find(&self, words: &[u32]) -> usize {
        let mut at = self.home(words);
        while self.slots[at][3] != 0 && self.slots[at][..3] != words[..3] {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    /// Hears that a fingerprint will soon be looked for.
    pub fn expect(&self, Fingerprint(words): Fingerprint) {
        prefetch(&self.slots[self.home(&words)..][..1]);
    }

    pub fn get(&self, Fingerprint(words): Fingerprint) -> Option<u64> {
        Some(self.slots[self.find(&words)][3].into()).filter(|&row| row > 0)
    }

    /// The first row with a fingerprint, which may be this `row`. Nothing if there is no room for it.
    pub fn first(&mut self, fingerprint: Fingerprint, row: u64) -> Option<u64> {
        self.get(fingerprint).or_else(|| {
            if 4 * self.len >= 3 * self.slots.len() && self.double().is_none() {
                (8 * self.len < 7 * self.slots.len()).then_some(())?;
            }
            let (at, [a, b, c]) = (self.find(&fingerprint.0), fingerprint.0);
            (self.slots[at], self.len) = ([a, b, c, row.try_into().ok()?], self.len + 1);
            Some(row)
        })
    }

    fn double(&mut self) -> Option<()> {
        let bytes = size_of_val(&self.slots[..]);
        self.lease.cover(3 * bytes).ok()?;
        let larger = zeroed_table(2 * self.slots.len());
        let old = std::mem::replace(&mut self.slots, larger);
        for slot in old.into_iter().filter(|slot| slot[3] != 0) {
            let at = self.find(&slot);
            self.slots[at] = slot;
        }
        self.lease.shrink_to(2 * bytes);
        Some(())
    }
}

//! What the audit remembers of the rows that it has seen.

use rustc_hash::FxHashMap;

use crate::puzzle::Fingerprint;
use crate::run::memory::{Budget, Lease};

/// A fingerprint, its row's number and a control byte, with a little to spare.
const SLOT_BYTES: usize = 20;

/// The first row with each fingerprint, in 17 to 40 bytes each.
pub struct FirstRows {
    rows: FxHashMap<Fingerprint, u32>,
    lease: Lease,
}

impl FirstRows {
    pub fn new(budget: &Budget) -> Self {
        Self { rows: FxHashMap::default(), lease: budget.empty_lease() }
    }

    pub fn get(&self, fingerprint: Fingerprint) -> Option<u64> {
        self.rows.get(&fingerprint).map(|&row| row.into())
    }

    /// The first row with a fingerprint, which may be this `row`. Nothing if there is no room for it.
    pub fn first(&mut self, fingerprint: Fingerprint, row: u64) -> Option<u64> {
        // While it doubles, the map holds the old table and one of twice the size.
        let is_full = self.rows.len() == self.rows.capacity();
        let fits = !is_full || self.lease.cover(self.rows.capacity() * 3 * SLOT_BYTES).is_ok();
        match u32::try_from(row).ok().filter(|_| fits) {
            Some(row) => Some((*self.rows.entry(fingerprint).or_insert(row)).into()),
            None => self.get(fingerprint),
        }
    }
}

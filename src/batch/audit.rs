//! What is wrong with a collection.

use rustc_hash::FxHashMap;

use super::row::{Finding, Fingerprint, RowStatus, StoredRow};
use crate::memory::{Budget, Lease};

/// The counts so far.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub rows: u64,
    /// By [`RowStatus`].
    pub statuses: [u64; 5],
    /// By [`Finding::kind`].
    pub findings: [u64; 5],
    /// The row from which memory no longer let new puzzles be remembered.
    pub forgetful_from: Option<u64>,
}

impl Summary {
    pub fn count(&self, status: RowStatus) -> u64 {
        self.statuses[status as usize]
    }
}

/// The first row with each fingerprint, in 17 to 40 bytes each.
struct Firsts {
    rows: FxHashMap<Fingerprint, u32>,
    lease: Lease,
}

impl Firsts {
    /// The earlier row with this fingerprint, or else whether this one could be remembered.
    fn earlier(&mut self, fingerprint: Fingerprint, row: u64) -> Result<u64, bool> {
        if let Some(&first) = self.rows.get(&fingerprint) {
            return Ok(first.into());
        }
        // While it doubles, the map holds both tables.
        let is_full = self.rows.len() == self.rows.capacity();
        let fits = !is_full || self.lease.cover(self.rows.capacity() * 3 * 20).is_ok();
        Err(fits
            && u32::try_from(row).is_ok_and(|row| self.rows.insert(fingerprint, row).is_none()))
    }
}

/// Sees the rows in order.
pub struct Audit {
    identities: Firsts,
    components: Firsts,
    pub summary: Summary,
}

impl Audit {
    pub fn new(budget: &Budget) -> Self {
        let firsts = || Firsts { rows: FxHashMap::default(), lease: budget.empty_lease() };
        Self { identities: firsts(), components: firsts(), summary: Summary::default() }
    }

    /// Fills in the row's findings.
    pub fn examine(&mut self, entry: &mut StoredRow) {
        let (row, summary) = (&mut entry.row, &mut self.summary);
        let mut earlier = |firsts: &mut Firsts, fingerprint: Option<Fingerprint>| {
            let found = firsts.earlier(fingerprint?, row.row);
            if found == Err(false) {
                summary.forgetful_from.get_or_insert(row.row);
            }
            found.ok()
        };
        let duplicate =
            earlier(&mut self.identities, entry.identity).map(|of| Finding::Duplicate { of });
        let relative =
            earlier(&mut self.components, entry.component).map(|of| Finding::SameComponent { of });
        // A search that stopped early may still have ruled the par out.
        let ruled_out = row.par.is_some() && row.par <= row.no_solution_within;
        let mistaken = row.par.zip(row.optimal).is_some_and(|(par, optimal)| par != optimal);
        let findings = [
            (mistaken || ruled_out).then_some(Finding::WrongPar),
            (row.status == RowStatus::Unsolvable).then_some(Finding::Unsolvable),
            (row.optimal == Some(0)).then_some(Finding::AlreadySolved),
            duplicate.or(relative),
        ];
        row.findings = findings.into_iter().flatten().collect();
        summary.rows += 1;
        summary.statuses[row.status as usize] += 1;
        row.findings.iter().for_each(|finding| summary.findings[finding.kind()] += 1);
    }
}

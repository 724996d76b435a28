//! What is wrong with a collection.

use std::collections::BTreeMap;

use super::first_rows::FirstRows;
use super::row::{Finding, FindingKind, Row, RowStatus, StoredRow};
use super::spacing::{Spaced, Spacing};
use crate::common::error::Limit;
use crate::puzzle::{Fingerprint, Metric, NoteKind};
use crate::run::memory::Budget;
use crate::solve::{Footprint, Overlaps};

/// The counts over a whole batch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The number of rows.
    pub rows: u64,
    /// The row from which the check for duplicates had no memory left to remember new puzzles.
    pub duplicates_unchecked_from: Option<u64>,
    /// The first row at which the check for [near](Finding::Near) puzzles reached a limit.
    pub near_unchecked_from: Option<u64>,
    /// The row from which the check for [overlaps](Finding::Overlap) had no memory left to remember
    /// new solutions.
    pub overlap_unchecked_from: Option<u64>,
    /// How many puzzles a table of distances answered, with no search of their own. This depends on
    /// the threads and the memory, as no row does.
    pub(crate) looked_up: u64,
    /// What ended the whole batch early, such as an interruption or a full disk.
    pub limit: Option<Limit>,
    statuses: [u64; RowStatus::ALL.len()],
    findings: [u64; FindingKind::ALL.len()],
    notes: BTreeMap<NoteKind, u64>,
    unchecked_pars: [u64; Metric::ALL.len()],
}

impl Summary {
    /// The number of rows with a status.
    pub fn count(&self, status: RowStatus) -> u64 {
        self.statuses[status as usize]
    }

    /// Each status that occurs, with its number of rows.
    pub fn statuses(&self) -> impl Iterator<Item = (RowStatus, u64)> {
        RowStatus::ALL.into_iter().zip(self.statuses).filter(|&(_, count)| count > 0)
    }

    /// Each kind of finding that occurs, with its number of rows.
    pub fn findings(&self) -> impl Iterator<Item = (FindingKind, u64)> {
        FindingKind::ALL.iter().copied().zip(self.findings).filter(|&(_, count)| count > 0)
    }

    /// Each kind of note that occurs, with the number of such notes.
    pub fn notes(&self) -> impl Iterator<Item = (NoteKind, u64)> {
        self.notes.iter().map(|(&kind, &count)| (kind, count))
    }

    /// Each metric, other than the batch's own, in which some pars could not be checked, with their
    /// number. The search in that metric stopped before it had proved them right or wrong.
    pub fn unchecked_pars(&self) -> impl Iterator<Item = (Metric, u64)> {
        Metric::ALL.iter().copied().zip(self.unchecked_pars).filter(|&(_, count)| count > 0)
    }

    /// Fills in a row's findings, given those that concern `earlier` rows, and counts it.
    pub(super) fn judge(&mut self, row: &mut Row, earlier: [Option<Finding>; 3], looked_up: bool) {
        // Storing loses a null.
        if row.status == RowStatus::Limit && row.counts.is_none() {
            row.best.get_or_insert(None);
        }
        let own = [
            row.has_wrong_par().then_some(Finding::WrongPar),
            row.proof.map(|_| Finding::Unsolvable),
            (row.status == RowStatus::NoGoal && row.counts.is_none()).then_some(Finding::NoGoal),
            (row.optimal == Some(0)).then_some(Finding::AlreadySolved),
        ];
        row.findings.clear();
        row.findings.extend(own.into_iter().chain(earlier).flatten());
        self.rows += 1;
        self.looked_up += u64::from(looked_up);
        self.statuses[row.status as usize] += 1;
        row.findings.iter().for_each(|finding| self.findings[finding.kind() as usize] += 1);
        row.notes.iter().for_each(|note| *self.notes.entry(note.kind).or_default() += 1);
        if let Some(metric) = row.metric_to_check() {
            self.unchecked_pars[metric as usize] += 1;
        }
    }

    /// Adds the counts of some more rows.
    pub(super) fn add(&mut self, more: &Self) {
        let add = |all: &mut [u64], more: &[u64]| {
            all.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        };
        (self.rows, self.looked_up) = (self.rows + more.rows, self.looked_up + more.looked_up);
        add(&mut self.statuses, &more.statuses);
        add(&mut self.findings, &more.findings);
        add(&mut self.unchecked_pars, &more.unchecked_pars);
        more.notes().for_each(|(kind, count)| *self.notes.entry(kind).or_default() += count);
    }
}

/// Finds the rows that have the fingerprint of an earlier one. It sees them in order.
pub struct Duplicates {
    firsts: FirstRows,
    /// The first row that there was no memory to remember.
    pub unchecked_from: Option<u64>,
}

impl Duplicates {
    pub fn new(budget: &Budget) -> Self {
        Self { firsts: FirstRows::new(budget), unchecked_from: None }
    }

    pub fn expect(&self, fingerprint: Fingerprint) {
        self.firsts.expect(fingerprint);
    }

    pub fn earlier(&mut self, fingerprint: Fingerprint, row: u64) -> Option<u64> {
        let first = self.firsts.first(fingerprint, row);
        if first.is_none() {
            self.unchecked_from.get_or_insert(row);
        }
        first.filter(|&first| first != row)
    }
}

/// Sees the rows in order.
pub struct Audit {
    identities: Duplicates,
    components: Duplicates,
    spacing: Option<Spacing>,
    overlaps: Option<Overlaps>,
    pub summary: Summary,
}

impl Audit {
    pub fn new(budget: &Budget, spacing: Option<Spacing>, overlap: Option<u32>) -> Self {
        let overlaps = overlap.map(|percent| Overlaps::new(percent, budget));
        let (identities, components) = (Duplicates::new(budget), Duplicates::new(budget));
        Self { identities, components, spacing, overlaps, summary: Summary::default() }
    }

    /// The row with its findings filled in.
    pub fn examine(&mut self, stored: StoredRow) -> Row {
        let StoredRow { row, picture, setup, identity, looked_up } = stored;
        let (mut row, summary) = (Row { picture, setup, ..row }, &mut self.summary);
        let mut earlier = |seen: &mut Duplicates, hash: Option<Fingerprint>| {
            let first = seen.earlier(hash?, row.row);
            let unchecked = &mut summary.duplicates_unchecked_from;
            *unchecked = unchecked.or(seen.unchecked_from);
            first
        };
        let duplicate = earlier(&mut self.identities, identity).map(|of| Finding::Duplicate { of });
        let relative =
            earlier(&mut self.components, row.component).map(|of| Finding::SameComponent { of });
        let mut too_near = None;
        if let Some((spacing, setup)) = self.spacing.as_mut().zip(row.setup.as_ref()) {
            let Spaced { near, is_checked } = spacing.examine(setup.puzzle(&row.picture), row.row);
            too_near = near.map(|of| Finding::Near { of });
            if !is_checked {
                summary.near_unchecked_from.get_or_insert(row.row);
            }
        }
        let mut overlap = None;
        if let Some(overlaps) = self.overlaps.as_mut()
            && let Some(moves) = row.solution().or(row.best())
            && let Some(puzzle) = row.setup.as_ref().and_then(|setup| setup.puzzle(&row.picture))
        {
            let footprint = Footprint::new(&puzzle, moves);
            let first = duplicate.is_none().then(|| overlaps.first(&footprint)).flatten();
            overlap = first.map(|of| Finding::Overlap { of });
            if overlaps.add(&footprint, row.row).is_err() {
                summary.overlap_unchecked_from.get_or_insert(row.row);
            }
        }
        let earlier = [duplicate.or(relative), too_near.filter(|_| duplicate.is_none()), overlap];
        summary.judge(&mut row, earlier, looked_up);
        row
    }
}

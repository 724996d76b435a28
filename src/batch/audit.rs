//! What is wrong with a collection.

use std::collections::BTreeMap;

use super::first_rows::FirstRows;
use super::row::{Finding, FindingKind, Row, RowStatus, StoredRow};
use super::spacing::{Spaced, Spacing};
use crate::common::error::Limit;
use crate::puzzle::{Fingerprint, Metric, NoteKind};
use crate::run::memory::Budget;
use crate::solve::bounds::Proof;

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

    /// Each metric, other than the batch's own, in which pars are counted, with their number. The
    /// audit cannot check those pars.
    pub fn unchecked_pars(&self) -> impl Iterator<Item = (Metric, u64)> {
        Metric::ALL.iter().copied().zip(self.unchecked_pars).filter(|&(_, count)| count > 0)
    }
}

/// Sees the rows in order.
pub struct Audit {
    identities: FirstRows,
    components: FirstRows,
    spacing: Option<Spacing>,
    remembers_aliases: bool,
    pub summary: Summary,
}

impl Audit {
    /// For a run of this version, in which any rows of an older one come first.
    pub fn new(budget: &Budget, spacing: Option<Spacing>) -> Self {
        let firsts = || FirstRows::new(budget);
        let summary = Summary::default();
        Self {
            identities: firsts(),
            components: firsts(),
            spacing,
            remembers_aliases: false,
            summary,
        }
    }

    /// For shards, where a row with an old identity may follow any other.
    pub fn of_any_versions(budget: &Budget, spacing: Option<Spacing>) -> Self {
        Self { remembers_aliases: true, ..Self::new(budget, spacing) }
    }

    /// The row with its findings filled in.
    pub fn examine(&mut self, stored: StoredRow) -> Row {
        let identities = stored.identities();
        let StoredRow { row, picture, setup, component, looked_up, .. } = stored;
        let (mut row, summary) = (Row { picture, setup, ..row }, &mut self.summary);
        // Looks for all the hashes, and remembers the first few.
        let mut earlier = |firsts: &mut FirstRows, hashes: &[Option<Fingerprint>], kept| {
            let hashes = hashes.iter().copied().flatten();
            let first = hashes.clone().filter_map(|hash| firsts.get(hash)).min();
            if !hashes.take(kept).all(|hash| firsts.remember(hash, first.unwrap_or(row.row))) {
                summary.duplicates_unchecked_from.get_or_insert(row.row);
            }
            first
        };
        let kept = if self.remembers_aliases { 2 } else { 1 };
        let duplicate =
            earlier(&mut self.identities, &identities, kept).map(|of| Finding::Duplicate { of });
        let relative =
            earlier(&mut self.components, &[component], 1).map(|of| Finding::SameComponent { of });
        let mut too_near = None;
        if let Some((spacing, setup)) = self.spacing.as_mut().zip(row.setup.as_ref()) {
            let Spaced { near, is_checked } = spacing.examine(setup.puzzle(&row.picture), row.row);
            too_near = near.map(|of| Finding::Near { of });
            if !is_checked {
                summary.near_unchecked_from.get_or_insert(row.row);
            }
        }
        // Storing loses a null, and version 0.1.0 stored neither field.
        match row.status {
            RowStatus::Limit if row.counts.is_none() => _ = row.best.get_or_insert(None),
            RowStatus::Unsolvable => _ = row.proof.get_or_insert(Proof::Exhaustion),
            _ => {}
        }
        let par = row.comparable_par();
        // A search that stopped early may still have ruled the par out, from either side.
        let is_beaten = |par| row.best().is_some_and(|best| best.len() < par as usize);
        let ruled_out =
            par.is_some_and(|par| Some(par) <= row.no_solution_within || is_beaten(par));
        let mistaken = par.zip(row.optimal).is_some_and(|(par, optimal)| par != optimal);
        let findings = [
            (mistaken || ruled_out).then_some(Finding::WrongPar),
            (row.status == RowStatus::Unsolvable).then_some(Finding::Unsolvable),
            (row.optimal == Some(0)).then_some(Finding::AlreadySolved),
            duplicate.or(relative),
            too_near.filter(|_| duplicate.is_none()),
        ];
        row.findings = findings.into_iter().flatten().collect();
        summary.rows += 1;
        summary.looked_up += u64::from(looked_up);
        summary.statuses[row.status as usize] += 1;
        row.findings.iter().for_each(|finding| summary.findings[finding.kind() as usize] += 1);
        row.notes.iter().for_each(|note| *summary.notes.entry(note.kind).or_default() += 1);
        if let Some(metric) = row.par_metric.filter(|_| par != row.par) {
            summary.unchecked_pars[metric as usize] += 1;
        }
        row
    }
}

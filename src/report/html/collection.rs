//! The report on a collection. It is gathered row by row, in bounded memory.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, Write};
use std::sync::Arc;

use askama::Template;
use serde_json::value::{RawValue, to_raw_value};

use super::difficulty::Difficulty;
use super::kit::Kit;
use super::level::{PageRow, is_settled, status_label, tags};
use super::page::{Header, page_bytes};
use super::plot::Plot;
use super::shortlist::Shortlist;
use crate::batch::{Row, RowStatus, Summary};
use crate::common::error::Limit;
use crate::common::text::{counted, grouped};
use crate::puzzle::Metric;
use crate::run::memory::{KIB, MIB};

/// The table and its boards stop at this size.
const TABLE_BYTES: usize = 7 * MIB;
/// For the first rows with each tag, so that a common finding cannot crowd out a rare one.
const TAG_BYTES: usize = 64 * KIB;

/// The page on a batch, gathered row by row in bounded memory. To draw the puzzles, it needs a batch
/// that keeps [boards](crate::batch::Batch::boards), and to play them, one that keeps
/// [solutions](crate::batch::Batch::solutions).
pub struct BatchPage {
    metric: Metric,
    advice: String,
    hardest: Shortlist,
    easiest: Shortlist,
    by_tag: BTreeMap<&'static str, Shortlist>,
    tagged: Shortlist,
    first: Shortlist,
    tagged_rows: u64,
    rows_with_findings: u64,
    /// Each limit that stopped a search, and how often.
    limits: Vec<(Limit, u64)>,
    difficulty: Difficulty,
}

/// A button that shows the rows with any of some tags.
struct RowFilter {
    label: &'static str,
    tags: Vec<&'static str>,
    rows: u64,
}

#[derive(Template)]
#[template(path = "collection.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    report: &'a BatchPage,
    summary: &'a Summary,
    plots: Vec<Plot>,
    unchecked: Vec<String>,
    filters: Vec<RowFilter>,
    table: RowLines,
}

#[derive(Default)]
struct RowLines {
    /// By the number of the row.
    lines: BTreeMap<u64, Box<RawValue>>,
    tagged_rows: u64,
    kit: Kit,
}

impl RowLines {
    fn in_order(&self) -> Vec<&RawValue> {
        self.lines.values().map(Box::as_ref).collect()
    }
}

impl BatchPage {
    /// The most bytes that a page holds in memory while it gathers rows.
    pub const BYTES: usize = 8 * MIB;

    /// A page with no rows yet.
    pub fn new(metric: Metric) -> Self {
        Self {
            metric,
            advice: String::new(),
            hardest: Shortlist::new(512 * KIB),
            easiest: Shortlist::new(64 * KIB),
            by_tag: BTreeMap::new(),
            tagged: Shortlist::new(3 * MIB),
            first: Shortlist::new(3 * MIB),
            tagged_rows: 0,
            rows_with_findings: 0,
            limits: Vec::new(),
            difficulty: Difficulty::new(),
        }
    }

    /// Sets a sentence that tells the reader how to get the solutions, if the batch keeps none.
    #[must_use]
    pub fn advice_on_solutions(self, advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), ..self }
    }

    /// Takes the next row.
    pub fn add(&mut self, row: &Row) {
        let json = || serde_json::to_string(&PageRow::new(row)).expect("the keys are text");
        let kept = LazyCell::new(|| Arc::<str>::from(json()));
        let offer = |list: &mut Shortlist, rank| list.offer(rank, row.row, || Arc::clone(&kept));
        let place = row.row as i64;
        offer(&mut self.first, place);
        if let Some(optimal) = row.optimal.map(i64::from) {
            offer(&mut self.hardest, -optimal);
            offer(&mut self.easiest, optimal);
        }
        for tag in tags(row) {
            offer(self.by_tag.entry(tag).or_insert_with(|| Shortlist::new(TAG_BYTES)), place);
        }
        if tags(row).next().is_some() {
            offer(&mut self.tagged, place);
            self.tagged_rows += 1;
        }
        self.rows_with_findings += u64::from(!row.findings.is_empty());
        if let Some(limit) = row.limit {
            match self.limits.iter_mut().find(|(known, _)| *known == limit) {
                Some((_, count)) => *count += 1,
                None => self.limits.push((limit, 1)),
            }
        }
        self.difficulty.add(row);
    }

    /// Writes the page.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write(&self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        let metric = self.metric;
        let mut figures = vec![(grouped(summary.rows), "puzzles")];
        figures.extend(summary.statuses().map(|(status, n)| (grouped(n), status_label(status))));
        let longest = self.difficulty.optima.highest();
        let hardest = match summary.statuses().all(|(status, _)| is_settled(status)) {
            true => "for the hardest",
            false => "for the hardest that was solved",
        };
        figures.extend(longest.map(|n| (counted(n as u64, metric.name()), hardest)));
        let subtitle = format!("Solved and audited in {metric}: {}.", metric.description());
        let page = Page {
            header: Header { title: "A collection of puzzles".into(), subtitle, figures },
            report: self,
            summary,
            plots: self.difficulty.plots(summary.rows as usize, metric),
            unchecked: self.unchecked(summary),
            filters: self.filters(summary),
            table: self.table()?,
        };
        page.write_into(out)
    }

    /// As many of the rows that were kept as fit, the most wanted first.
    fn table(&self) -> io::Result<RowLines> {
        let extremes = [&self.hardest, &self.easiest].into_iter();
        let lists = extremes.chain(self.by_tag.values()).chain([&self.tagged, &self.first]);
        let (mut table, mut bytes) = (RowLines::default(), 0);
        for list in lists {
            // A list of very large boards still leaves room for those after it.
            let room = TABLE_BYTES.saturating_sub(bytes + table.kit.bytes);
            let end = TABLE_BYTES - room / 4;
            for (number, json) in list.rows() {
                if bytes + table.kit.bytes >= end {
                    break;
                }
                if let Entry::Vacant(place) = table.lines.entry(number) {
                    let row: PageRow = serde_json::from_str(json)?;
                    let line = row.line(number, self.metric, &mut table.kit);
                    table.tagged_rows += u64::from(!line.tags.is_empty());
                    bytes += page_bytes(place.insert(to_raw_value(&line)?));
                }
            }
        }
        Ok(table)
    }

    fn filters(&self, summary: &Summary) -> Vec<RowFilter> {
        let one = |(label, rows)| RowFilter { label, tags: vec![label], rows };
        let findings = || summary.findings().map(|(kind, rows)| (kind.words(), rows));
        let tags = findings().map(|(label, _)| label).collect();
        let rows = self.rows_with_findings;
        let all = (rows > 0).then_some(RowFilter { label: "with any finding", tags, rows });
        let doubts = summary.statuses().filter(|(status, _)| !is_settled(*status));
        let doubts = doubts.map(|(status, rows)| (status_label(status), rows));
        all.into_iter().chain(findings().chain(doubts).map(one)).collect()
    }

    /// What the audit could not check, and why.
    fn unchecked(&self, summary: &Summary) -> Vec<String> {
        let puzzles = |count| counted(count, "puzzles");
        let limits = self.limits.iter().map(|&(limit, count)| {
            format!(
                "The search stopped early for {} ({limit}). Such a puzzle may have a wrong par, or no solution.",
                puzzles(count)
            )
        });
        let statuses = summary.statuses().filter_map(|(status, count)| {
            let cause = match status {
                RowStatus::Found => "had a search only for some solution, which confirms no par",
                RowStatus::NoGoal => "had no goal, so there was nothing to solve",
                RowStatus::Invalid => "could not be read",
                _ => return None,
            };
            Some(format!("{} {cause}.", puzzles(count)))
        });
        let pars = summary.unchecked_pars().map(|(other, count)| {
            format!(
                "{} in {other} could not be checked, since that search stopped early.",
                counted(count, "pars")
            )
        });
        let duplicates = summary.duplicates_unchecked_from.map(|row| {
            let row = grouped(row);
            format!("Memory ran short, so duplicates among the rows from {row} on were not sought.")
        });
        let near = summary.near_unchecked_from.map(|row| {
            let row = grouped(row);
            format!("A limit was reached, so near puzzles from row {row} on may have been missed.")
        });
        let overlap = summary.overlap_unchecked_from.map(grouped).map(|row| {
            format!(
                "Memory ran short, so overlaps with the rows from {row} on may have been missed."
            )
        });
        limits.chain(statuses).chain(pars).chain(duplicates).chain(near).chain(overlap).collect()
    }
}

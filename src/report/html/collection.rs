//! The report on a collection. It is gathered row by row, in bounded memory.

use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::page::{Header, page_bytes};
use super::plot::{Axis, Plot, span};
use crate::batch::{Row, RowStatus, Summary};
use crate::histogram::Histogram;
use crate::puzzle::Metric;
use crate::text::{counted, grouped, printable};

/// The table takes every row until it has this many bytes...
const ANY_ROW: usize = 2 << 20;
/// ...and then only rows with something to say, up to this many.
const NOTABLE_ROW: usize = 4 << 20;
/// The most stretches of rows in the chart of difficulty.
const STRETCHES: usize = 200;

/// A row of the table: number, board, name, status, optimum, par and remarks.
#[derive(Serialize)]
struct Line(u64, String, String, &'static str, Option<u32>, Option<u32>, String);

/// The solved puzzles among some consecutive rows.
#[derive(Clone, Copy)]
struct Stretch {
    least: u32,
    most: u32,
    sum: u64,
    count: u64,
}

fn joined(a: Option<Stretch>, b: Option<Stretch>) -> Option<Stretch> {
    let join = |(a, b): (Stretch, Stretch)| Stretch {
        least: a.least.min(b.least),
        most: a.most.max(b.most),
        sum: a.sum + b.sum,
        count: a.count + b.count,
    };
    a.zip(b).map(join).or(a).or(b)
}

/// The page on a batch, gathered row by row in bounded memory. To draw the puzzles, it needs a batch
/// that keeps [boards](crate::batch::Batch::boards).
pub struct BatchPage {
    metric: Metric,
    /// As JSON, which takes a third of the memory of the values.
    lines: Vec<Box<serde_json::value::RawValue>>,
    bytes: usize,
    /// The rows up to this one are all in the table.
    complete_to: u64,
    notable_left_out: u64,
    optima: Histogram,
    stretches: Vec<Option<Stretch>>,
    rows_per_stretch: usize,
}

#[derive(Template)]
#[template(path = "collection.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    report: &'a BatchPage,
    plots: Vec<Plot>,
    findings: Vec<(&'static str, String)>,
    notices: Vec<String>,
}

impl BatchPage {
    /// The most bytes that a page holds in memory.
    pub const BYTES: usize = 2 * NOTABLE_ROW;

    /// A page with no rows yet.
    pub fn new(metric: Metric) -> Self {
        let (lines, optima, stretches) = Default::default();
        Self {
            metric,
            lines,
            bytes: 0,
            complete_to: 0,
            notable_left_out: 0,
            optima,
            stretches,
            rows_per_stretch: 1,
        }
    }

    /// Takes the next row.
    pub fn add(&mut self, row: &Row) {
        let is_notable = row.status != RowStatus::Solved || !row.findings.is_empty();
        if self.bytes < ANY_ROW || is_notable && self.bytes < NOTABLE_ROW {
            let name = printable(row.name.as_ref().unwrap_or(&row.source)).into();
            let line = Line(
                row.row,
                row.picture.clone(),
                name,
                row.status.name(),
                row.optimal,
                row.par,
                row.remarks(),
            );
            self.complete_to += u64::from(self.complete_to + 1 == row.row);
            self.bytes += page_bytes(&line);
            self.lines.push(serde_json::value::to_raw_value(&line).expect("it has no keys"));
        } else {
            self.notable_left_out += u64::from(is_notable);
        }

        if row.row as usize / self.rows_per_stretch >= STRETCHES {
            self.stretches = self
                .stretches
                .chunks(2)
                .map(|pair| joined(pair[0], pair.get(1).copied().flatten()))
                .collect();
            self.rows_per_stretch *= 2;
        }
        let index = row.row as usize / self.rows_per_stretch;
        self.stretches.resize(index + 1, None);
        if let Some(optimal) = row.optimal {
            self.optima.add(optimal as usize, 1);
            self.stretches[index] = joined(
                self.stretches[index],
                Some(Stretch { least: optimal, most: optimal, sum: optimal.into(), count: 1 }),
            );
        }
    }

    fn difficulty(&self, rows: usize) -> Plot {
        let up = Axis::amounts(
            format!("optimum in {}", self.metric),
            self.optima.highest().unwrap_or(0) as u64,
        );
        let (mut plot, width) = (
            Plot::new("Difficulty in level order", Axis::slots("row", rows + 1), up),
            self.rows_per_stretch,
        );
        for (index, stretch) in self.stretches.iter().enumerate() {
            let Some(Stretch { least, most, sum, count }) = *stretch else { continue };
            let (first, end) = ((index * width).max(1), (rows + 1).min(index * width + width));
            let tip =
                format!("row {}: {}", span(first, end), span(least as usize, most as usize + 1));
            if width == 1 {
                plot.bar((first, end), most.into(), tip);
            } else {
                plot.mark((first as f64, end as f64), (least.into(), most.into()), 0.35, tip);
                plot.line_to((first + end) as f64 / 2.0, sum as f64 / count as f64);
                plot.note = format!("The range and the mean of each {} rows.", grouped(width));
            }
        }
        plot
    }

    /// Writes the page.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write(&self, out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
        let metric = self.metric;
        let labels = ["solved", "unsolvable", "with no goal", "stopped at a limit", "invalid"];
        let mut figures = vec![(grouped(summary.rows), "puzzles")];
        figures.extend(
            summary.statuses().map(|(status, count)| (grouped(count), labels[status as usize])),
        );
        let mut plots = Vec::new();
        if let Some(longest) = self.optima.highest() {
            figures.push((counted(longest as u64, metric.name()), "for the hardest"));
            plots.push(Plot::bars(
                "Optimal lengths",
                format!("optimum in {metric}"),
                "puzzles",
                self.optima.counts(),
            ));
            plots.push(self.difficulty(summary.rows as usize));
        }
        let absent = summary.rows - self.lines.len() as u64;
        let left_out = [
            (absent > 0).then(|| format!(
                "To keep this page small, the table leaves out {}: after row {} it has only rows with a finding or no solution, and {} of those are left out too. The figures and charts cover every row.",
                counted(absent, "rows"), grouped(self.complete_to), grouped(self.notable_left_out),
            )),
            summary.unchecked_from.map(|row| format!("For want of memory, duplicates among the rows from {} on were not checked.", grouped(row))),
        ];

        let subtitle = format!("Solved and audited in {metric}: {}.", metric.meaning());
        let pars = summary.unchecked_pars().map(|(other, count)| {
            format!("The audit did not check {} in {other}.", counted(count, "pars"))
        });
        let notes = summary.notes().map(|(kind, count)| {
            format!(
                "Reading the puzzles gave {} of the kind {}.",
                counted(count, "notes"),
                kind.name()
            )
        });
        let page = Page {
            header: Header { title: "A collection of puzzles".into(), subtitle, figures },
            report: self,
            plots,
            findings: summary.findings().map(|(name, count)| (name, grouped(count))).collect(),
            notices: left_out.into_iter().flatten().chain(pars).chain(notes).collect(),
        };
        page.write_into(out)
    }
}

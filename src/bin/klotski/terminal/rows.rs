//! The rows of a batch and its summary, for a person.

use std::fmt::Display;
use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str, truncate_str};
use klotski::batch::{Batch, Row, Summary};
use klotski::report::measures;
use klotski::text::{counted, grouped, printable};

use super::marks;
use super::screen::{Screen, with_commas};

/// The columns of a row's number and of its name, where there is room.
const ROW_WIDTH: usize = 7;
const NAME_WIDTH: usize = 40;
/// A narrower terminal gets a shorter number, and remarks on lines of their own.
const ROOMY: usize = 100;

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Columns under a header, which comes with the first row.
pub struct RowTable {
    batch: Batch,
    /// The terminal's. Without one, no name is cut and no line is broken.
    width: Option<usize>,
    has_begun: bool,
}

impl RowTable {
    pub fn new(batch: Batch, width: Option<usize>) -> Self {
        Self { batch, width, has_begun: false }
    }

    fn is_narrow(&self) -> bool {
        self.width.is_some_and(|width| width < ROOMY)
    }

    /// The column at which names start.
    fn indent(&self) -> usize {
        2 + if self.is_narrow() { 4 } else { ROW_WIDTH }
    }

    pub fn write(&mut self, out: &mut dyn Write, row: &Row) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let remarks = if self.is_narrow() { "" } else { "remarks" };
            self.line(
                out,
                ["row", "name", "status", row.metric.name(), "par", "layouts", remarks],
            )?;
        }
        let name = printable(row.name.as_ref().unwrap_or(&row.source));
        let (number, optimal, par) =
            (row.row.to_string(), or_blank(row.optimal), or_blank(row.par));
        let layouts = or_blank(row.states().map(grouped));
        self.line(
            out,
            [&number, &name, row.status.name(), &optimal, &par, &layouts, &row.remarks()],
        )?;
        for (label, value) in row.statistics().into_iter().flat_map(|all| measures(all, row.metric))
        {
            self.beneath(out, &Vec::from_iter(format!("{label}: {value}").split(' ')))?;
        }
        let Some(moves) = row.solution().filter(|_| self.batch.has_solutions()) else {
            return Ok(());
        };
        let moves = moves.iter().map(|turn| marks::spelt(&row.label(turn.piece), turn));
        self.beneath(out, &with_commas(moves))?;
        let unlabelled = row.legend().filter(|&(mark, text)| row.label(mark) != text);
        self.beneath(out, &marks::legend(unlabelled))
    }

    /// Writes any items under the name.
    fn beneath(&self, out: &mut dyn Write, items: &[impl AsRef<str>]) -> io::Result<()> {
        let (indent, width) = (self.indent(), self.width.or(Some(usize::MAX)));
        match items {
            [] => Ok(()),
            _ => Screen::new(out, width).flow(&" ".repeat(indent), indent, items),
        }
    }

    fn line(&self, out: &mut dyn Write, cells: [&str; 7]) -> io::Result<()> {
        let [row, name, status, optimal, par, layouts, remarks] = cells;
        let layouts = or_blank(self.batch.explores().then(|| format!(" {layouts:>13}")));
        let number = format!("{row:>0$}  ", self.indent() - 2);
        let figures = format!(" {status:<10} {optimal:>6} {par:>5}{layouts}");
        let room = |width: usize| width.saturating_sub(number.len() + figures.len());
        let name_width = self.width.map_or(NAME_WIDTH, room).clamp(4, NAME_WIDTH);
        let name = truncate_str(name, self.width.map_or(usize::MAX, |_| name_width), "…");
        let name = pad_str(&name, name_width, Alignment::Left, None);
        let remarks = printable(remarks);
        let line = format!("{number}{name}{figures}  {remarks}");
        if self.width.is_none_or(|width| !self.is_narrow() && measure_text_width(&line) <= width) {
            return writeln!(out, "{}", line.trim_end());
        }
        writeln!(out, "{}", line[..line.len() - remarks.len()].trim_end())?;
        self.beneath(out, &Vec::from_iter(remarks.split_whitespace()))
    }
}

fn listed(counts: impl Iterator<Item = (impl Display, u64)>) -> String {
    let items: Vec<_> = counts.map(|(name, count)| format!("{} {name}", grouped(count))).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

/// The closing lines of a batch.
pub fn summary(summary: &Summary) -> Vec<String> {
    let statuses = listed(summary.statuses().map(|(status, count)| (status.name(), count)));
    let mut lines = vec![
        format!("{}: {statuses}", counted(summary.rows, "puzzles")),
        format!("findings: {}", listed(summary.findings())),
    ];
    if summary.notes().next().is_some() {
        let notes = listed(summary.notes().map(|(kind, count)| (kind.name(), count)));
        lines.push(format!("notes: {}", notes.replace('_', " ")));
    }
    lines.extend(summary.unchecked_pars().map(|(metric, count)| {
        format!("not checked: {} in {metric}, whose search stopped early", counted(count, "pars"))
    }));
    lines
}

//! The rows of a batch and its summary, for a person.

use std::io::{self, Write};

use klotski::Move;
use klotski::batch::{Batch, Row, Summary};
use klotski::text::{counted, grouped, printable};
use unicode_width::UnicodeWidthStr;

const NAME_WIDTH: usize = 40;

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Columns under a header, which comes with the first row.
pub struct RowTable {
    batch: Batch,
    has_begun: bool,
}

impl RowTable {
    pub fn new(batch: Batch) -> Self {
        Self { batch, has_begun: false }
    }

    pub fn write(&mut self, out: &mut dyn Write, row: &Row) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.line(
                out,
                ["row", "name", "status", row.metric.name(), "par", "layouts", "remarks"],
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
        match row.solution() {
            Some(moves @ [_, ..]) if self.batch.has_solutions() => {
                let moves: Vec<_> = moves.iter().map(Move::to_string).collect();
                writeln!(out, "{:9}{}", "", moves.join(", "))
            }
            _ => Ok(()),
        }
    }

    fn line(&self, out: &mut dyn Write, cells: [&str; 7]) -> io::Result<()> {
        let [row, name, status, optimal, par, layouts, remarks] = cells;
        let padding = NAME_WIDTH.saturating_sub(name.width());
        let layouts = or_blank(self.batch.explores().then(|| format!(" {layouts:>13}")));
        let line = format!(
            "{row:>7}  {name}{:padding$} {status:<10} {optimal:>6} {par:>5}{layouts}  {}",
            "",
            printable(remarks)
        );
        writeln!(out, "{}", line.trim_end())
    }
}

fn listed<'a>(counts: impl Iterator<Item = (&'a str, u64)>) -> String {
    let items: Vec<_> = counts.map(|(name, count)| format!("{} {name}", grouped(count))).collect();
    if items.is_empty() { "none".into() } else { items.join(", ") }
}

/// The closing lines of a batch.
pub fn summary(summary: &Summary) -> String {
    let statuses = listed(summary.statuses().map(|(status, count)| (status.name(), count)));
    let (rows, findings) = (counted(summary.rows, "puzzles"), listed(summary.findings()));
    let mut text = format!("{rows}: {statuses}\nfindings: {findings}");
    if let Some(row) = summary.unchecked_from {
        text += &format!(
            "\nduplicates among the rows from {} on were not checked; raise --memory",
            grouped(row)
        );
    }
    text
}

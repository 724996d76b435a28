//! A collection's rows, written as they arrive.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::csv::{inert, io_error};
use super::json;
use crate::batch::{Finding, Row, RowStatus, Summary};
use crate::puzzle::{Metric, Move};
use crate::text::{counted, grouped, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum RowFormat {
    /// Columns for a person
    #[value(alias = "text")]
    Table,
    Csv,
    /// One array
    Json,
    /// One object a line
    Jsonl,
}

/// The format, and the optional columns.
#[derive(Clone, Copy)]
pub struct RowStyle {
    pub format: RowFormat,
    pub metric: Metric,
    pub solutions: bool,
    pub explore: bool,
}

const NAME_WIDTH: usize = 40;

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn moves(row: &Row) -> String {
    let moves = row.worked.iter().flat_map(|worked| worked.solution.iter().flatten());
    moves.map(Move::to_string).collect::<Vec<_>>().join(", ")
}

/// Writes rows to `W`, in one style.
pub enum RowWriter<W: Write> {
    Csv(Box<csv::Writer<W>>, RowStyle),
    Other { out: W, style: RowStyle, rows: u64 },
}

impl<W: Write> RowWriter<W> {
    pub fn new(mut out: W, style: RowStyle) -> io::Result<Self> {
        match style.format {
            RowFormat::Csv => {
                let mut table = csv::Writer::from_writer(out);
                let groups = [
                    (true, "row name source metric status optimal par remarks"),
                    (style.solutions || style.explore, "board goal target rules solution"),
                    (
                        style.explore,
                        "states edges depth goal_states exits exit_classes optimal_solutions",
                    ),
                ];
                let columns = groups
                    .iter()
                    .filter(|(shown, _)| *shown)
                    .flat_map(|(_, names)| names.split(' '));
                table.write_record(columns).map_err(io_error)?;
                return Ok(Self::Csv(table.into(), style));
            }
            RowFormat::Table => {
                let layouts = style.explore.then(|| "layouts".into());
                table_line(
                    &mut out,
                    ["row", "name", "status", style.metric.name(), "par"],
                    layouts,
                    "remarks",
                )?;
            }
            RowFormat::Json => write!(out, "[")?,
            RowFormat::Jsonl => {}
        }
        Ok(Self::Other { out, style, rows: 0 })
    }

    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        let (out, style, rows) = match self {
            Self::Csv(table, style) => {
                return table.write_record(csv_cells(row, *style)).map_err(io_error);
            }
            Self::Other { out, style, rows } => (out, style, rows),
        };
        *rows += 1;
        match style.format {
            RowFormat::Jsonl => json::write(out, row),
            RowFormat::Json => {
                out.write_all(if *rows == 1 { b"\n" } else { b",\n" })?;
                Ok(serde_json::to_writer(out, row)?)
            }
            _ => {
                let name = printable(row.name.as_ref().unwrap_or(&row.source));
                let (number, optimal, par) =
                    (row.row.to_string(), or_blank(row.optimal), or_blank(row.par));
                let layouts = style
                    .explore
                    .then(|| or_blank(row.counts.as_ref().map(|counts| grouped(counts.states))));
                table_line(
                    out,
                    [&number, &name, row.status.name(), &optimal, &par],
                    layouts,
                    &row.remarks(),
                )?;
                match moves(row) {
                    moves if style.solutions && !moves.is_empty() => {
                        writeln!(out, "{:9}{moves}", "")
                    }
                    _ => Ok(()),
                }
            }
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Csv(table, _) => table.flush(),
            Self::Other { out, .. } => out.flush(),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if let Self::Other { out, style: RowStyle { format: RowFormat::Json, .. }, .. } = &mut self
        {
            writeln!(out, "\n]")?;
        }
        self.flush()
    }
}

fn table_line(
    out: &mut impl Write,
    [row, name, status, optimal, par]: [&str; 5],
    layouts: Option<String>,
    remarks: &str,
) -> io::Result<()> {
    let padding = NAME_WIDTH.saturating_sub(name.width());
    let layouts = or_blank(layouts.map(|layouts| format!(" {layouts:>13}")));
    let line = format!(
        "{row:>7}  {name}{:padding$} {status:<10} {optimal:>6} {par:>5}{layouts}  {}",
        "",
        printable(remarks)
    );
    writeln!(out, "{}", line.trim_end())
}

fn csv_cells(row: &Row, style: RowStyle) -> Vec<String> {
    let text = |cell: &str| inert(cell).into_owned();
    let mut cells = vec![
        row.row.to_string(),
        text(row.name.as_deref().unwrap_or_default()),
        text(&row.source),
        row.metric.to_string(),
        row.status.name().into(),
        or_blank(row.optimal),
        or_blank(row.par),
        text(&row.remarks()),
    ];
    if style.solutions || style.explore {
        let puzzle = row.worked.as_ref().map(|worked| &worked.puzzle);
        let drawings = [
            puzzle.map(|p| &p.board),
            puzzle.and_then(|p| p.goal.as_ref()),
            puzzle.and_then(|p| p.target.as_ref()),
        ];
        cells.extend(drawings.map(|rows| text(&or_blank(rows.map(|rows| rows.join("/"))))));
        cells.extend([or_blank(puzzle.map(|puzzle| puzzle.rules.join(" "))), text(&moves(row))]);
    }
    if style.explore {
        let (counts, arrivals) = (row.counts.as_ref(), row.arrivals.as_ref());
        cells.extend([
            or_blank(counts.map(|counts| counts.states)),
            or_blank(counts.and_then(|counts| counts.edges)),
            or_blank(counts.and_then(|counts| counts.depth)),
            or_blank(counts.map(|counts| counts.goal_states)),
            or_blank(arrivals.map(|arrivals| arrivals.exits.len())),
            or_blank(arrivals.map(|arrivals| arrivals.exit_classes)),
            or_blank(arrivals.map(|arrivals| &arrivals.optimal_solutions)),
        ]);
    }
    cells
}

/// The closing lines of a batch.
pub fn summary(summary: &Summary) -> String {
    let list = |names: &[&str], counts: &[u64]| {
        let found = names.iter().zip(counts).filter(|(_, count)| **count > 0);
        let found: Vec<_> =
            found.map(|(name, count)| format!("{} {name}", grouped(count))).collect();
        if found.is_empty() { "none".into() } else { found.join(", ") }
    };
    let statuses = list(&RowStatus::ALL.map(RowStatus::name), &summary.statuses);
    let mut text = format!(
        "{}: {statuses}\nfindings: {}",
        counted(summary.rows, "puzzles"),
        list(&Finding::NAMES, &summary.findings)
    );
    if let Some(row) = summary.forgetful_from {
        text += &format!(
            "\nduplicates among the rows from {} on were not checked; raise --memory",
            grouped(row)
        );
    }
    text
}

//! A collection's rows, written as they arrive.

use std::io::{self, Write};

use super::csv::{drawing, inert, io_error};
use crate::batch::{Batch, Row, RowSink};
use crate::puzzle::Move;

/// A way to write the rows of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowFormat {
    /// A header and a line for each row. No cell can run as a formula.
    Csv,
    /// One array.
    Json,
    /// An object on each line.
    Jsonl,
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

enum Destination<W: Write> {
    Csv(Box<csv::Writer<W>>),
    Array(W),
    Lines(W),
}

/// Writes the rows of a batch as they arrive. Nothing is written before the first.
pub struct RowWriter<W: Write> {
    to: Destination<W>,
    batch: Batch,
    has_begun: bool,
}

impl<W: Write> RowWriter<W> {
    /// The `batch` decides the columns of CSV.
    pub fn new(out: W, format: RowFormat, batch: Batch) -> Self {
        let to = match format {
            RowFormat::Csv => Destination::Csv(csv::Writer::from_writer(out).into()),
            RowFormat::Json => Destination::Array(out),
            RowFormat::Jsonl => Destination::Lines(out),
        };
        Self { to, batch, has_begun: false }
    }

    /// Writes the next row.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        match &mut self.to {
            Destination::Csv(table) => {
                if is_first {
                    table.write_record(csv_columns(self.batch)).map_err(io_error)?;
                }
                table.write_record(csv_cells(row, self.batch)).map_err(io_error)
            }
            Destination::Array(out) => {
                out.write_all(if is_first { b"[\n" } else { b",\n" })?;
                Ok(serde_json::to_writer(out, row)?)
            }
            Destination::Lines(out) => {
                serde_json::to_writer(&mut *out, row)?;
                out.write_all(b"\n")
            }
        }
    }

    /// Flushes the writer.
    ///
    /// # Errors
    ///
    /// If that fails.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.to {
            Destination::Csv(table) => table.flush(),
            Destination::Array(out) | Destination::Lines(out) => out.flush(),
        }
    }

    /// Ends the output so that it is well formed.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn finish(mut self) -> io::Result<()> {
        if let (Destination::Array(out), true) = (&mut self.to, self.has_begun) {
            out.write_all(b"\n]\n")?;
        }
        self.flush()
    }
}

impl<W: Write + Send> RowSink for RowWriter<W> {
    fn push(&mut self, row: Row) -> io::Result<()> {
        self.write(&row)
    }

    fn idle(&mut self) -> io::Result<()> {
        self.flush()
    }
}

fn csv_columns(batch: Batch) -> impl Iterator<Item = &'static str> {
    let groups = [
        (true, "row name source metric status optimal par remarks"),
        (batch.solutions || batch.explore, "board goal target rules solution"),
        (batch.explore, "states edges depth goal_states exits exit_classes optimal_solutions"),
        (true, "par_metric notes"),
        (batch.solutions || batch.explore, "legend"),
        (batch.statistics, "hardest_start states_on_optimal_paths bottleneck_width"),
        (batch.statistics, "mean_branching dead_ends bridges cut_states fixed_pieces"),
        (batch.explore, "component"),
    ];
    groups.into_iter().filter(|(shown, _)| *shown).flat_map(|(_, names)| names.split(' '))
}

fn csv_cells(row: &Row, batch: Batch) -> Vec<String> {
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
    if batch.solutions || batch.explore {
        let moves: Vec<_> = row.solution().into_iter().flatten().map(Move::to_string).collect();
        let puzzle = row.worked.as_ref().map(|worked| &worked.puzzle);
        let drawings = [
            puzzle.map(|it| drawing(&it.board, &it.covered_gates)),
            puzzle.and_then(|it| Some(drawing(it.goal.as_ref()?, &[]))),
            puzzle.and_then(|it| Some(drawing(it.target.as_ref()?, &[]))),
        ];
        cells.extend(drawings.map(or_blank));
        cells.extend([
            or_blank(puzzle.map(|puzzle| puzzle.rules.join(" "))),
            text(&moves.join(", ")),
        ]);
    }
    if batch.explore {
        let (counts, found) = (row.counts.as_ref(), row.exits.as_ref());
        cells.extend([
            or_blank(counts.map(|counts| counts.states)),
            or_blank(counts.and_then(|counts| counts.edges)),
            or_blank(counts.and_then(|counts| counts.depth)),
            or_blank(counts.map(|counts| counts.goal_states)),
            or_blank(found.map(|found| found.exits.len())),
            or_blank(found.map(|found| found.exit_classes)),
            or_blank(found.map(|found| &found.optimal_solutions)),
        ]);
    }
    let notes: Vec<_> = row.notes.iter().map(|note| note.text.as_str()).collect();
    cells.extend([or_blank(row.par_metric), text(&notes.join("; "))]);
    if batch.solutions || batch.explore {
        let legend: Vec<_> = row.legend().map(|(mark, text)| format!("{mark} is {text}")).collect();
        cells.push(text(&legend.join(", ")));
    }
    if batch.statistics {
        let all = row.statistics();
        cells.extend([
            or_blank(all.and_then(|all| Some(all.hardest_start.as_ref()?.distance))),
            or_blank(all.and_then(|all| all.states_on_optimal_paths)),
            or_blank(all.and_then(|all| Some(all.bottlenecks.as_ref()?.width))),
            or_blank(all.map(|all| format!("{:.3}", all.branching.mean()))),
            or_blank(all.map(|all| all.dead_ends)),
            or_blank(all.map(|all| all.bridges)),
            or_blank(all.map(|all| all.cut_states)),
            text(&or_blank(all.map(|all| String::from_iter(&all.fixed_pieces)))),
        ]);
    }
    cells.extend(batch.explore.then(|| or_blank(row.component)));
    cells
}

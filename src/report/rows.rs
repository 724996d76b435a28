//! A collection's rows, written as they arrive.

use std::io::{self, Write};

use super::csv::{CsvLine, drawing};
use crate::batch::{Batch, Row, RowPrinter, RowSink};
use crate::common::text::joined;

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

/// A row of an array starts with a line end, before which its comma or the bracket is written.
fn print(row: &Row, format: RowFormat, batch: Batch, text: &mut Vec<u8>) {
    if format == RowFormat::Csv {
        return print_csv(row, batch, CsvLine(text));
    }
    text.extend((format == RowFormat::Json).then_some(b'\n'));
    serde_json::to_writer(&mut *text, row).expect("memory takes every byte");
    text.extend((format == RowFormat::Jsonl).then_some(b'\n'));
}

/// Writes the rows of a batch as they arrive. Nothing is written before the first.
pub struct RowWriter<W: Write> {
    out: W,
    format: RowFormat,
    batch: Batch,
    has_begun: bool,
    line: Vec<u8>,
}

impl<W: Write> RowWriter<W> {
    /// The `batch` decides the columns of CSV.
    pub fn new(out: W, format: RowFormat, batch: Batch) -> Self {
        Self { out, format, batch, has_begun: false, line: Vec::new() }
    }

    /// Writes what stands before the next row.
    fn lead_in(&mut self) -> io::Result<()> {
        match (self.format, std::mem::replace(&mut self.has_begun, true)) {
            (RowFormat::Csv, false) => {
                writeln!(self.out, "{}", joined(csv_columns(self.batch), ","))
            }
            (RowFormat::Json, has_begun) => self.out.write_all(if has_begun { b"," } else { b"[" }),
            _ => Ok(()),
        }
    }

    /// Writes the next row.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn write(&mut self, row: &Row) -> io::Result<()> {
        self.lead_in()?;
        self.line.clear();
        print(row, self.format, self.batch, &mut self.line);
        self.out.write_all(&self.line)
    }

    /// Flushes the writer.
    ///
    /// # Errors
    ///
    /// If that fails.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Ends the output so that it is well formed.
    ///
    /// # Errors
    ///
    /// If the writer fails.
    pub fn finish(mut self) -> io::Result<()> {
        if self.format == RowFormat::Json && self.has_begun {
            self.out.write_all(b"\n]\n")?;
        }
        self.flush()
    }
}

impl<W: Write + Send> RowSink for RowWriter<W> {
    fn push(&mut self, row: Row) -> io::Result<()> {
        self.write(&row)
    }

    fn printer(&self) -> Option<RowPrinter> {
        let (format, batch) = (self.format, self.batch);
        Some(Box::new(move |row, text| {
            text.extend((format == RowFormat::Json && !text.is_empty()).then_some(b','));
            print(row, format, batch, text);
        }))
    }

    fn push_printed(&mut self, text: &[u8], _: u64) -> io::Result<()> {
        self.lead_in()?;
        self.out.write_all(text)
    }

    fn idle(&mut self) -> io::Result<()> {
        self.flush()
    }
}

fn csv_columns(batch: Batch) -> impl Iterator<Item = &'static str> + Clone {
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

fn print_csv(row: &Row, batch: Batch, mut line: CsvLine) {
    line.cell(row.row).optional(row.name.as_ref()).cell(&row.source).cell(row.metric);
    line.cell(row.status.name()).optional(row.optimal).optional(row.par).cell(row.shown_remarks());
    if batch.solutions || batch.explore {
        let puzzle = row.worked.as_ref().map(|worked| &worked.puzzle);
        line.optional(puzzle.map(|it| drawing(&it.board, &it.covered_gates)))
            .optional(puzzle.and_then(|it| Some(drawing(it.goal.as_ref()?, &[]))))
            .optional(puzzle.and_then(|it| Some(drawing(it.target.as_ref()?, &[]))))
            .optional(puzzle.map(|it| joined(&it.rules, " ")))
            .optional(row.solution().map(|moves| joined(moves, ", ")));
    }
    if batch.explore {
        let (counts, found) = (row.counts.as_ref(), row.exits.as_ref());
        line.optional(counts.map(|counts| counts.states))
            .optional(counts.and_then(|counts| counts.edges))
            .optional(counts.and_then(|counts| counts.depth))
            .optional(counts.map(|counts| counts.goal_states))
            .optional(found.map(|found| found.exits.len()))
            .optional(found.map(|found| found.exit_classes))
            .optional(found.map(|found| &found.optimal_solutions));
    }
    line.optional(row.par_metric).cell(joined(row.notes.iter().map(|note| &note.text), "; "));
    if batch.solutions || batch.explore {
        line.cell(joined(row.legend().map(|(mark, text)| format!("{mark} is {text}")), ", "));
    }
    if batch.statistics {
        let all = row.statistics();
        line.optional(all.and_then(|all| Some(all.hardest_start.as_ref()?.distance)))
            .optional(all.and_then(|all| all.states_on_optimal_paths))
            .optional(all.and_then(|all| Some(all.bottlenecks.as_ref()?.width)))
            .optional(all.map(|all| format!("{:.3}", all.branching.mean())))
            .optional(all.map(|all| all.dead_ends))
            .optional(all.map(|all| all.bridges))
            .optional(all.map(|all| all.cut_states))
            .optional(all.map(|all| joined(&all.fixed_pieces, "")));
    }
    if batch.explore {
        line.optional(row.component);
    }
    line.end();
}

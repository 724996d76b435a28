//! A collection's rows, written as they arrive.

use std::io::{self, Write};

use super::csv::{drawing, inert, io_error};
use crate::batch::{Batch, Row, RowPrinter, RowSink};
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

fn csv_line(cells: impl IntoIterator<Item: AsRef<[u8]>>, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Unflushed(out));
    table.write_record(cells).map_err(io_error)?;
    table.flush()
}

/// Keeps a line's own writer from flushing the whole output.
struct Unflushed<'a>(&'a mut dyn Write);

impl Write for Unflushed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A row of an array starts with a line end, before which its comma or the bracket is written.
fn print(row: &Row, format: RowFormat, batch: Batch, out: &mut impl Write) -> io::Result<()> {
    match format {
        RowFormat::Csv => csv_line(csv_cells(row, batch), out),
        RowFormat::Json => out.write_all(b"\n").and_then(|()| Ok(serde_json::to_writer(out, row)?)),
        RowFormat::Jsonl => {
            serde_json::to_writer(&mut *out, row)?;
            out.write_all(b"\n")
        }
    }
}

/// Writes the rows of a batch as they arrive. Nothing is written before the first.
pub struct RowWriter<W: Write> {
    out: W,
    format: RowFormat,
    batch: Batch,
    has_begun: bool,
}

impl<W: Write> RowWriter<W> {
    /// The `batch` decides the columns of CSV.
    pub fn new(out: W, format: RowFormat, batch: Batch) -> Self {
        Self { out, format, batch, has_begun: false }
    }

    /// Writes what stands before the next row.
    fn lead_in(&mut self) -> io::Result<()> {
        match (self.format, std::mem::replace(&mut self.has_begun, true)) {
            (RowFormat::Csv, false) => csv_line(csv_columns(self.batch), &mut self.out),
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
        print(row, self.format, self.batch, &mut self.out)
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
            print(row, format, batch, text).expect("memory takes every byte");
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

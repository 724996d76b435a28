//! Takes the rows of `batch` and `merge` to the output, the report and the progress bar.

use std::collections::HashSet;
use std::io::{self, Write};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use klotski::batch::{Batch, FindingKind, Row, RowSink, RowStatus, Summary};
use klotski::report::{BatchPage, RowFormat, RowWriter};
use klotski::text::{grouped, printable};
use klotski::{Error, Metric};

use crate::destination::Stream;
use crate::ending::{Ending, Failure, Outcome};
use crate::memory;
use crate::messages::{self, alert, inform};
use crate::progress::Meter;
use crate::results::{Results, TableFormat};
use crate::terminal::rows::{self, RowTable};

/// A table shows each note only for the first puzzle that has it, and shows at most so many.
const MOST_NOTES: usize = 100;

const ADVICE: &str = "To play them here, run it again with --solutions.";

/// Which findings fail the command.
#[derive(Args)]
pub struct StrictArgs {
    /// Exit with status 1 if the audit finds anything
    #[arg(long)]
    strict: bool,
    /// The findings that fail --strict, which this implies, separated by commas [default: all]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', ignore_case = true, value_parser = finding_kinds())]
    findings: Vec<FindingKind>,
}

fn finding_kinds() -> impl TypedValueParser<Value = FindingKind> {
    PossibleValuesParser::new(FindingKind::ALL.iter().map(|kind| kind.name())).map(|name| {
        let named = FindingKind::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(&name));
        *named.expect("it is one of the values")
    })
}

impl StrictArgs {
    pub fn failing(&self) -> &[FindingKind] {
        if self.strict && self.findings.is_empty() { FindingKind::ALL } else { &self.findings }
    }
}

enum Writer {
    Table(RowTable, Stream),
    Data(RowWriter<Stream>),
    /// The library writes a shard's rows itself.
    Nothing,
}

impl Writer {
    fn write(&mut self, row: &Row) -> io::Result<()> {
        match self {
            Self::Table(table, out) => table.write(out, row),
            Self::Data(writer) => writer.write(row),
            Self::Nothing => Ok(()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Table(_, out) => out.flush(),
            Self::Data(writer) => writer.flush(),
            Self::Nothing => Ok(()),
        }
    }

    fn finish(mut self) -> io::Result<()> {
        if let Self::Data(writer) = self { writer.finish() } else { self.flush() }
    }
}

pub struct RowOutput<'a> {
    results: &'a Results,
    is_terminal: bool,
    writer: Writer,
    page: Option<BatchPage>,
    /// The findings that fail the command.
    failing: &'a [FindingKind],
    shown_notes: HashSet<String>,
    pub meter: Meter,
}

impl<'a> RowOutput<'a> {
    pub fn new(
        results: &'a Results,
        batch: Batch,
        metric: Metric,
        failing: &'a [FindingKind],
    ) -> Self {
        let out = results.output.stream(!failing.is_empty() || results.report.is_some());
        let writer = match results.format {
            TableFormat::Table => Writer::Table(RowTable::new(batch, results.output.width()), out),
            TableFormat::Csv => Writer::Data(RowWriter::new(out, RowFormat::Csv, batch)),
            TableFormat::Json => Writer::Data(RowWriter::new(out, RowFormat::Json, batch)),
            TableFormat::Jsonl => Writer::Data(RowWriter::new(out, RowFormat::Jsonl, batch)),
        };
        let page =
            results.report.as_ref().map(|_| BatchPage::new(metric).advice_on_solutions(ADVICE));
        Self { writer, page, failing, ..Self::for_shard(results) }
    }

    pub fn for_shard(results: &'a Results) -> Self {
        let (is_terminal, meter) = (results.output.is_terminal(), Meter::hidden());
        let (writer, shown_notes) = (Writer::Nothing, HashSet::new());
        Self { results, is_terminal, writer, page: None, failing: &[], shown_notes, meter }
    }

    /// Ends the output where it is, prints the summary, and writes the report.
    pub fn finish(self, ran: Result<Summary, Error>, has_folder: bool) -> Outcome {
        let Self { results, writer, page, failing, meter, .. } = self;
        drop(meter);
        let summary = ran.map_err(|error| match error {
            Error::Output { kind, cause, .. } => {
                results.output.failure(io::Error::new(kind, cause))
            }
            other => Failure::from(other),
        })?;
        writer.finish().map_err(|error| results.output.failure(error))?;
        rows::summary(&summary).iter().for_each(inform);
        if let Some(row) = summary.duplicates_unchecked_from.map(grouped) {
            let advice = memory::advice();
            alert(format_args!(
                "duplicates among the rows from {row} on were not checked; {advice}"
            ));
        }
        if let Some(row) = summary.near_unchecked_from.filter(|_| summary.limit.is_none()) {
            alert(format_args!(
                "--apart reached a limit at row {}, so near puzzles may have been missed from there on",
                grouped(row)
            ));
        }
        if let Some(limit) = summary.limit {
            return Ok(Ending::at(limit, has_folder));
        }
        if let Some((file, page)) = results.report.as_ref().zip(page) {
            file.write(|out| page.write(out, &summary))?;
        }
        Ok(if summary.count(RowStatus::Invalid) > 0 {
            Ending::BadInput
        } else if summary.findings().any(|(kind, _)| failing.contains(&kind)) {
            Ending::Negative
        } else if summary.count(RowStatus::Limit) > 0
            || failing.contains(&FindingKind::WrongPar) && summary.unchecked_pars().next().is_some()
            || summary.duplicates_unchecked_from.or(summary.near_unchecked_from).is_some()
        {
            Ending::Limited
        } else {
            Ending::Finished
        })
    }
}

impl RowSink for RowOutput<'_> {
    fn push(&mut self, row: Row) -> io::Result<()> {
        self.page.iter_mut().for_each(|page| page.add(&row));
        self.meter.show(row.row);
        if matches!(self.writer, Writer::Table(..)) {
            for note in &row.notes {
                if self.shown_notes.len() < MOST_NOTES && self.shown_notes.insert(note.text.clone())
                {
                    self.meter.aside(|| messages::notes(printable(&row.source), [note]));
                }
            }
        }
        if self.is_terminal {
            return self.meter.aside(|| self.writer.write(&row).and_then(|()| self.writer.flush()));
        }
        row.error.iter().for_each(|error| self.meter.aside(|| alert(error)));
        self.writer.write(&row)
    }

    fn idle(&mut self) -> io::Result<()> {
        self.meter.refresh();
        self.writer.flush()
    }

    fn memory(&self) -> usize {
        self.page.as_ref().map_or(0, |_| BatchPage::BYTES)
    }
}

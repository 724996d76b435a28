//! Takes the rows of `batch` and `merge` to the output, the report and the progress bar.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use klotski::batch::{Batch, FindingKind, Row, RowPrinter, RowSink, RowStatus, Summary};
use klotski::report::{BatchPage, RowFormat, RowWriter};
use klotski::text::{grouped, printable};
use klotski::{Error, Limit, Metric};

use crate::ending::{ExitStatus, Failure, Outcome};
use crate::messages::{self, alert, inform};
use crate::progress::BatchBar;
use crate::results::{Results, TableFormat};
use crate::row_stream::RowStream;
use crate::terminal::rows::{self, RowTable};
use crate::{memory, signals};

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
    Table(RowTable, BufWriter<RowStream>),
    Data(RowWriter<BufWriter<RowStream>>),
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
    pub stream: RowStream,
    writer: Writer,
    page: Option<BatchPage>,
    /// The findings that fail the command.
    failing: &'a [FindingKind],
    shown_notes: HashSet<String>,
    pub bar: BatchBar,
}

impl<'a> RowOutput<'a> {
    pub fn new(
        results: &'a Results,
        batch: Batch,
        metric: Metric,
        failing: &'a [FindingKind],
    ) -> Self {
        let stream =
            RowStream::new(&results.output, !failing.is_empty() || results.report.is_some());
        let out = stream.writer();
        let writer = match results.format {
            TableFormat::Table => Writer::Table(RowTable::new(batch, results.output.width()), out),
            TableFormat::Csv => Writer::Data(RowWriter::new(out, RowFormat::Csv, batch)),
            TableFormat::Json => Writer::Data(RowWriter::new(out, RowFormat::Json, batch)),
            TableFormat::Jsonl => Writer::Data(RowWriter::new(out, RowFormat::Jsonl, batch)),
        };
        let page =
            results.report.as_ref().map(|_| BatchPage::new(metric).advice_on_solutions(ADVICE));
        Self { stream, writer, page, failing, ..Self::for_shard(results) }
    }

    pub fn for_shard(results: &'a Results) -> Self {
        let (is_terminal, bar) = (results.output.is_terminal(), BatchBar::hidden());
        let (writer, shown_notes) = (Writer::Nothing, HashSet::new());
        let stream = RowStream::new(&results.output, false);
        Self { results, is_terminal, stream, writer, page: None, failing: &[], shown_notes, bar }
    }

    /// Ends the output where it is, prints the summary, and writes the report.
    pub fn finish(self, ran: Result<Summary, Error>, has_folder: bool) -> Outcome {
        let Self { results, stream, writer, page, failing, bar, .. } = self;
        drop(bar);
        let ran = ran.map_err(|error| match error {
            Error::Output { kind, cause, .. } => {
                results.output.failure(io::Error::new(kind, cause))
            }
            other => Failure::from(other),
        });
        let ran = ran.and_then(|mut summary| {
            // Ctrl-C may have ended the input early, by killing whatever was writing it.
            summary.limit =
                summary.limit.or(signals::is_interrupted().then_some(Limit::Interrupted));
            writer.finish().map(|()| summary).map_err(|error| results.output.failure(error))
        });
        let closed = stream.close(ran.as_ref().is_ok_and(|summary| summary.limit.is_none()));
        let summary = ran?;
        closed?;
        rows::summary(&summary).iter().for_each(inform);
        let forgotten = [
            ("duplicates", summary.duplicates_unchecked_from),
            ("overlaps", summary.overlap_unchecked_from),
        ];
        for (what, row) in
            forgotten.into_iter().filter_map(|(what, row)| Some((what, grouped(row?))))
        {
            let advice = memory::advice();
            alert(format_args!("{what} among the rows from {row} on were not checked; {advice}"));
        }
        if let Some(row) = summary.near_unchecked_from.filter(|_| summary.limit.is_none()) {
            alert(format_args!(
                "--apart reached a limit at row {}, so near puzzles may have been missed from there on",
                grouped(row)
            ));
        }
        if let Some(limit) = summary.limit {
            return Ok(ExitStatus::at(limit, has_folder));
        }
        if let Some((file, page)) = results.report.as_ref().zip(page) {
            file.write(|out| page.write(out, &summary))?;
        }
        Ok(if summary.count(RowStatus::Invalid) > 0 {
            ExitStatus::BadInput
        } else if summary.findings().any(|(kind, _)| failing.contains(&kind)) {
            ExitStatus::Negative
        } else if summary.count(RowStatus::Limit) > 0
            || failing.contains(&FindingKind::WrongPar) && summary.unchecked_pars().next().is_some()
            || forgotten.iter().any(|(_, row)| row.is_some())
            || summary.near_unchecked_from.is_some()
        {
            ExitStatus::Limited
        } else {
            ExitStatus::Finished
        })
    }
}

impl RowSink for RowOutput<'_> {
    fn push(&mut self, row: Row) -> io::Result<()> {
        self.page.iter_mut().for_each(|page| page.add(&row));
        self.bar.show(row.row);
        if matches!(self.writer, Writer::Table(..)) {
            for note in &row.notes {
                if self.shown_notes.len() < MOST_NOTES && self.shown_notes.insert(note.text.clone())
                {
                    self.bar.aside(|| messages::notes(printable(&row.source), [note]));
                }
            }
        }
        if self.is_terminal {
            return self.bar.aside(|| self.writer.write(&row).and_then(|()| self.writer.flush()));
        }
        row.error.iter().for_each(|error| self.bar.aside(|| alert(error)));
        self.writer.write(&row)
    }

    fn printer(&self) -> Option<RowPrinter> {
        let Writer::Data(writer) = &self.writer else { return None };
        writer.printer().filter(|_| !self.is_terminal && self.page.is_none())
    }

    fn push_printed(&mut self, text: &[u8], last: u64) -> io::Result<()> {
        self.bar.show(last);
        let Writer::Data(writer) = &mut self.writer else { return Ok(()) };
        writer.push_printed(text, last)
    }

    fn idle(&mut self) -> io::Result<()> {
        self.bar.refresh();
        self.writer.flush()
    }

    fn memory(&self) -> usize {
        self.page.as_ref().map_or(0, |_| BatchPage::BYTES)
    }
}

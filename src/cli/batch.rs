//! `batch`, and the stage that audits and writes its rows, which `merge` shares.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use indicatif::ProgressBar;

use super::args::{PuzzleSearchArgs, ReadArgs};
use super::destination::{Destination, Output, named_format};
use super::ending::{Ending, Failure, Outcome, note};
use super::input::Collection;
use super::{progress, runner};
use crate::analysis::Query;
use crate::batch::{self, Audit, Request, RowStatus, Sink, StoredRow};
use crate::memory::Budget;
use crate::options::Options;
use crate::report::html::CollectionReport;
use crate::report::rows::{self, RowFormat, RowStyle, RowWriter};
use crate::report::shard_file::{Contents, ShardWriter};
use crate::search::Context;
use crate::shard::Shard;

/// Where and how the results of many puzzles or piece sets go.
#[derive(Args)]
pub struct ResultArgs {
    /// How to write the results [default: by the name of --output, else a table]
    #[arg(long, short)]
    format: Option<RowFormat>,
    /// Write the results to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report, as one self-contained page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// [`ResultArgs`], checked.
pub struct Results {
    pub format: RowFormat,
    pub output: Output,
    pub report: Option<Destination>,
}

impl ResultArgs {
    pub fn check(
        &self,
        inputs: &[impl AsRef<Path>],
        shard: Option<Shard>,
    ) -> Result<Results, Failure> {
        let ending = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        let format = self.format.or(named_format(self.output.as_deref()));
        let misleads = |ending: &&str| {
            ["tsv", "html", "htm", "xls", "xlsx"].contains(&&*ending.to_lowercase())
        };
        if let (None, Some(ending)) = (format, ending.filter(misleads)) {
            return Err(Failure::Message(format!(
                "--output cannot write .{ending}; use .csv, .json, .jsonl or .txt, or --report for a page"
            )));
        }
        if shard.is_some() && (self.report.is_some() || format == Some(RowFormat::Csv)) {
            return Err(Failure::Message(
                "a shard is always JSON Lines; give --format and --report to `klotski merge`"
                    .into(),
            ));
        }
        if self.report.is_some() && self.report == self.output {
            return Err(Failure::Message("--output and --report name the same file".into()));
        }
        Ok(Results {
            format: format.unwrap_or(RowFormat::Table),
            output: Output::check(self.output.as_deref(), inputs)?,
            report: self
                .report
                .as_ref()
                .map(|path| Destination::check(path, inputs))
                .transpose()?,
        })
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski batch data/traditional.txt
  klotski batch levels/ --strict --timeout 10s --output results.csv --report levels.html
  klotski batch boards.txt --shard 0/4 --output part0.jsonl")]
pub struct Batch {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Add each puzzle's board and an optimal solution
    #[arg(long)]
    solutions: bool,
    /// Explore each puzzle's whole graph, and find those that lie in one component
    #[arg(long)]
    explore: bool,
    /// Exit with status 1 if the audit finds anything
    #[arg(long, conflicts_with = "shard")]
    strict: bool,
    /// Do only part I, from 0, of N; `klotski merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    search: PuzzleSearchArgs,
    #[command(flatten)]
    read: ReadArgs,
}

enum Writer {
    Rows(RowWriter<Box<dyn Write + Send>>),
    Shard(ShardWriter<Box<dyn Write + Send>>),
}

/// Audits the entries and writes them.
pub struct Desk<'a> {
    results: &'a Results,
    /// For a shard, none.
    style: Option<RowStyle>,
    /// Opened by the first row, so that a run that fails to start destroys nothing.
    writer: Option<Writer>,
    audit: Audit,
    /// Whether a finding fails the command.
    strict: bool,
    report: Option<CollectionReport>,
    /// The rows of the whole input that are done with.
    position: u64,
    progress: Option<Meter>,
}

/// The number of puzzles is not known until the input ends, so it is estimated from the bytes.
struct Meter {
    bar: ProgressBar,
    bytes: Option<u64>,
    bytes_read: Arc<AtomicU64>,
    records_read: Arc<AtomicU64>,
}

impl Meter {
    fn show(&self, position: u64) {
        if let Some(bytes) = self.bytes {
            let whole = bytes as f64 / self.bytes_read.load(Relaxed).max(1) as f64;
            self.bar.set_length((self.records_read.load(Relaxed) as f64 * whole.max(1.0)) as u64);
        }
        self.bar.set_position(position);
    }
}

impl<'a> Desk<'a> {
    pub fn new(
        results: &'a Results,
        style: Option<RowStyle>,
        strict: bool,
        budget: &Budget,
    ) -> Self {
        let report =
            results.report.as_ref().and(style).map(|style| CollectionReport::new(style.metric));
        Self {
            results,
            style,
            writer: None,
            audit: Audit::new(budget),
            strict,
            report,
            position: 0,
            progress: None,
        }
    }

    fn writer(&mut self) -> std::io::Result<&mut Writer> {
        let more_to_do = self.strict || self.report.is_some();
        let writer = match (self.writer.take(), self.style) {
            (Some(writer), _) => writer,
            (None, Some(style)) => {
                Writer::Rows(RowWriter::new(self.results.output.stream(more_to_do)?, style)?)
            }
            (None, None) => {
                Writer::Shard(ShardWriter::new(self.results.output.stream(more_to_do)?))
            }
        };
        Ok(self.writer.insert(writer))
    }

    /// Ends the output where it is, well formed, and prints the summary.
    fn close(&mut self) -> Result<(), Failure> {
        self.progress = None;
        let closed = match self.writer.take() {
            Some(Writer::Rows(rows)) => rows.finish(),
            Some(Writer::Shard(mut shard)) => shard.flush(),
            None => Ok(()),
        };
        closed.map_err(|error| self.results.output.failure(error))?;
        note(rows::summary(&self.audit.summary));
        Ok(())
    }

    pub fn finish(mut self) -> Outcome {
        self.close()?;
        let summary = &self.audit.summary;
        if let Some((file, report)) = self.results.report.as_ref().zip(self.report.as_ref()) {
            file.write(|out| report.write(out, summary))?;
        }
        Ok(if summary.count(RowStatus::Invalid) > 0 {
            Ending::BadInput
        } else if self.strict && summary.findings.iter().any(|&count| count > 0) {
            Ending::Negative
        } else if summary.count(RowStatus::Limit) > 0 || summary.forgetful_from.is_some() {
            Ending::Limited
        } else {
            Ending::Finished
        })
    }
}

impl Sink for Desk<'_> {
    type Error = Failure;

    fn push(&mut self, mut entry: StoredRow) -> Result<(), Failure> {
        self.audit.examine(&mut entry);
        self.report.iter_mut().for_each(|report| report.add(&entry));
        self.position = entry.row.row;
        let bar = self.progress.as_ref().filter(|meter| !meter.bar.is_hidden()).map(|meter| {
            meter.show(self.position);
            meter.bar.clone()
        });
        let on_screen = bar.filter(|_| self.results.output.is_terminal());
        let shown = entry.row.error.as_ref().filter(|_| !self.results.output.is_terminal());
        if let Some(error) = shown {
            self.progress
                .as_ref()
                .map_or_else(|| note(error), |meter| meter.bar.suspend(|| note(error)));
        }
        let mut write = || match self.writer()? {
            Writer::Rows(rows) => rows
                .write(&entry.row)
                .and_then(|()| if on_screen.is_some() { rows.flush() } else { Ok(()) }),
            Writer::Shard(shard) => shard.write(&entry),
        };
        let written = match &on_screen {
            Some(bar) => bar.suspend(write),
            None => write(),
        };
        written.map_err(|error| self.results.output.failure(error))
    }

    fn idle(&mut self) -> Result<(), Failure> {
        self.progress.iter().for_each(|meter| meter.show(self.position));
        let flushed = match &mut self.writer {
            Some(Writer::Rows(rows)) => rows.flush(),
            Some(Writer::Shard(shard)) => shard.flush(),
            None => Ok(()),
        };
        flushed.map_err(|error| self.results.output.failure(error))
    }
}

impl Batch {
    pub fn run(self) -> Outcome {
        let results = self.results.check(&self.paths, self.shard)?;
        let options = self.search.options();
        let outputs = [&self.results.output, &self.results.report, &options.work_dir];
        let outputs: Vec<_> = outputs.into_iter().filter_map(Option::as_deref).collect();
        let collection = Collection::new(&self.paths, self.read.options(), &outputs)?;
        let Self { solutions, explore, .. } = self;
        let request = Request {
            solutions,
            explore,
            pictures: results.report.is_some()
                || self.shard.is_some()
                || options.work_dir.is_some(),
            timeout: options.timeout,
            memory: options.memory,
            shard: self.shard.unwrap_or(Shard::WHOLE),
        };

        runner::run(&Options { timeout: None, ..options.clone() }, |runner| {
            // Fixed shares, so that what the audit can remember does not depend on the searches.
            let whole = &runner.query.context.budget;
            let report = if results.report.is_some() { CollectionReport::BYTES } else { 0 };
            let third = (whole.limit().saturating_sub(report) / 3).max(whole.limit() / 9);
            let (budget, metric) = (whole.portion(2 * third), runner.query.metric);
            let query = Query {
                context: Context { budget, ..runner.query.context.clone() },
                ..runner.query
            };
            let style = self.shard.is_none().then_some(RowStyle {
                format: results.format,
                metric,
                solutions,
                explore,
            });
            let mut desk = Desk::new(&results, style, self.strict, &whole.portion(third));

            let (bytes, records_read) = (collection.bytes, Arc::<AtomicU64>::default());
            let (bar, bytes_read) =
                (progress::bar(bytes, "puzzles"), collection.bytes_read.clone());
            desk.progress =
                Some(Meter { bar, bytes, bytes_read, records_read: records_read.clone() });
            let records =
                collection.records().inspect(move |_| _ = records_read.fetch_add(1, Relaxed));
            let prefix = match batch::run(records, request, self.shard.is_some(), &query, &mut desk)
            {
                Err(Failure::Stopped(limit)) => {
                    return desk.close().map(|()| Ending::at(limit, runner.has_folder()));
                }
                other => other?,
            };
            if let Some(shard) = self.shard {
                let mut job = request.job(&query);
                job.insert("input".into(), format!("{:016x}", prefix.digest));
                let contents = Contents::Batch { metric, solutions, explore, rows: prefix.rows };
                let sealed = desk.writer().map(drop).and_then(|()| match desk.writer.take() {
                    Some(Writer::Shard(writer)) => writer.seal(shard, job, contents),
                    _ => Ok(()),
                });
                sealed.map_err(|error| results.output.failure(error))?;
            }
            desk.finish()
        })
    }
}

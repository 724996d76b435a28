//! Runs a batch for a caller: shares out the memory, audits the rows and seals a shard.

use std::io::{self, Write};

use super::audit::{Audit, Duplicates, Summary};
use super::backlog::Backlog;
use super::finished::RowPrinter;
use super::pipeline;
use super::pipeline::{Outlet, Printing};
use super::row::{Row, StoredRow};
use super::settings::{Batch, BatchPart, Request};
use super::spacing::Spacing;
use crate::common::error::{Error, Stop};
use crate::engine::Query;
use crate::formats::Chunk;
use crate::run::options::Options;
use crate::run::progress::Progress;
use crate::search::Context;
use crate::store::{Shard, ShardWriter};

/// Takes the rows of a batch in input order, on one thread.
pub trait RowSink: Send {
    /// Takes the next row.
    ///
    /// # Errors
    ///
    /// An error ends the batch.
    fn push(&mut self, row: Row) -> io::Result<()>;

    /// Hears that no row is ready, which is a good time to flush.
    ///
    /// # Errors
    ///
    /// An error ends the batch.
    fn idle(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// How to print a row, if that is all that the sink does with one. The workers may then print
    /// their own rows, which come to [`push_printed`](Self::push_printed) instead.
    fn printer(&self) -> Option<RowPrinter> {
        None
    }

    /// Takes the `text` of the next rows, up to the row `last`.
    ///
    /// # Errors
    ///
    /// An error ends the batch.
    fn push_printed(&mut self, text: &[u8], last: u64) -> io::Result<()> {
        _ = (text, last);
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The most bytes that the sink will hold. The batch leaves it so many under the ceiling.
    fn memory(&self) -> usize {
        0
    }
}

impl RowSink for Vec<Row> {
    fn push(&mut self, row: Row) -> io::Result<()> {
        Vec::push(self, row);
        Ok(())
    }
}

type ShardFile<'a> = ShardWriter<&'a mut (dyn Write + Send)>;

/// Stores each row in the shard file if there is one, audits it, and hands it to the sink.
struct Auditor<'a, 'b> {
    audit: Audit,
    file: Option<ShardFile<'b>>,
    sink: &'a mut dyn RowSink,
    context: &'a Context,
}

impl Outlet for Auditor<'_, '_> {
    fn push(&mut self, row: StoredRow) -> Result<(), Stop> {
        self.file.iter_mut().try_for_each(|file| file.write(&row)).map_err(Error::output)?;
        self.context.report(Progress { done: row.row.row, ..Progress::default() });
        Ok(self.sink.push(self.audit.examine(row)).map_err(Error::output)?)
    }

    fn push_printed(&mut self, text: &[u8], counts: &Summary) -> Result<(), Stop> {
        self.audit.summary.add(counts);
        let done = self.audit.summary.rows;
        self.context.report(Progress { done, ..Progress::default() });
        Ok(self.sink.push_printed(text, done).map_err(Error::output)?)
    }

    fn unchecked_from(&mut self, row: u64) {
        let summary = &mut self.audit.summary;
        summary.duplicates_unchecked_from = Some(row).filter(|&row| row <= summary.rows);
    }

    fn idle(&mut self) -> Result<(), Stop> {
        self.file.iter_mut().try_for_each(ShardWriter::flush).map_err(Error::output)?;
        Ok(self.sink.idle().map_err(Error::output)?)
    }
}

impl Batch {
    /// Solves and audits the records, which may come in [chunks](crate::formats::chunks). It hands
    /// a row for each to `sink` as soon as it and those before it are known. A puzzle that is invalid or
    /// reaches a limit gets a row that says so, and the batch goes on.
    ///
    /// # Errors
    ///
    /// If the sink fails, or the work folder cannot be used.
    pub fn run(
        self,
        records: impl IntoIterator<Item: Into<Chunk> + 'static, IntoIter: Send + 'static>,
        options: &Options,
        sink: &mut dyn RowSink,
    ) -> Result<Summary, Error> {
        let records = Box::new(records.into_iter().map(Into::into));
        options.run(|query| self.run_with(records, None, options, &query, sink))?
    }

    /// As [`run`](Self::run), for one shard's share of the records, which it also writes to `file`.
    /// [`merge`](crate::merge()) joins those files.
    ///
    /// # Errors
    ///
    /// If the sink or the file fails, or the work folder cannot be used.
    pub fn run_shard(
        self,
        records: impl IntoIterator<Item: Into<Chunk> + 'static, IntoIter: Send + 'static>,
        shard: Shard,
        file: &mut (dyn Write + Send),
        options: &Options,
        sink: &mut dyn RowSink,
    ) -> Result<Summary, Error> {
        let (records, part) =
            (Box::new(records.into_iter().map(Into::into)), Some((shard, ShardWriter::new(file))));
        options.run(|query| self.run_with(records, part, options, &query, sink))?
    }

    pub(crate) fn run_with(
        self,
        records: Box<dyn Iterator<Item = Chunk> + Send>,
        part: Option<(Shard, ShardFile)>,
        options: &Options,
        whole: &Query,
        sink: &mut dyn RowSink,
    ) -> Result<Summary, Error> {
        let (shard, file) = part.unzip();
        // Rows that are stored may be drawn by a later run.
        let batch = self.boards(self.boards || shard.is_some() || whole.context.storage.is_some());
        let request = Request { batch, timeout: options.timeout, memory: options.memory, shard };
        // Fixed shares, so that what the audit can remember does not depend on the searches.
        let (context, all) = (&whole.context, whole.context.budget.limit());
        let third = (all.saturating_sub(sink.memory()) / 3).max(all / 9);
        let budget = context.budget.portion(2 * third);
        let query = whole.with(Context { budget, deadline: None, ..context.quiet() });
        let waiting = if self.explore { third / 2 } else { 0 };
        let backlog = Backlog::new(context.budget.portion(waiting));
        let budget = context.budget.portion(third - waiting);
        let around =
            Context { budget: budget.clone(), max_states: context.max_states, ..context.aside() };
        let spacing = Spacing::new(self.apart, query.metric, options.timeout, around)?;
        let audit = Audit::new(&budget, spacing, self.overlap);
        // The other findings need the results of earlier rows, and stored rows need their boards.
        let is_plain =
            !batch.boards && !batch.explore && batch.apart == 0 && batch.overlap.is_none();
        let printing = sink.printer().filter(|_| is_plain);
        let printing =
            printing.map(|printer| Printing { printer, duplicates: Duplicates::new(&budget) });
        let mut auditor = Auditor { audit, file, sink, context };

        match pipeline::run(records, printing, request, &query, &backlog, &mut auditor) {
            Ok(input) => {
                if let Some((shard, file)) = shard.zip(auditor.file) {
                    let mut job = request.job(&query);
                    job.insert("input".into(), format!("{:016x}", input.digest));
                    let (Self { solutions, explore, statistics, apart, .. }, metric) =
                        (self, query.metric);
                    let part = BatchPart {
                        metric,
                        solutions,
                        explore,
                        statistics,
                        apart,
                        rows: input.rows,
                    };
                    file.seal(shard, job, "batch", part).map_err(Error::output)?;
                }
            }
            Err(stop) => {
                auditor.audit.summary.limit = Some(stop.into_limit()?);
                auditor.idle()?;
            }
        }
        Ok(auditor.audit.summary)
    }
}

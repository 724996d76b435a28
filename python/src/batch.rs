//! A batch that runs ahead of the caller, who takes its rows one by one.

use std::io;
use std::sync::mpsc::SyncSender;
use std::sync::{Mutex, PoisonError};

use klotski::Error;
use klotski::batch::{Batch, Row, RowSink};
use klotski::report::BatchPage;
use pyo3::prelude::*;

use crate::job::{Job, Message};
use crate::options::Settings;
use crate::reading::Records;
use crate::written;

/// The most rows that wait for the caller.
const ROWS_AHEAD: usize = 1024;

/// What to work out for each puzzle.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct BatchRequest {
    solutions: bool,
    explore: bool,
    stats: bool,
    any: bool,
    apart: u32,
    overlap: Option<u32>,
    page: bool,
}

/// The page if one was asked for, and the rows from which duplicates, near puzzles and overlaps
/// may have been missed.
type BatchEnd = (Option<String>, Option<u64>, Option<u64>, Option<u64>);

struct RowSender<'a> {
    rows: &'a SyncSender<Message<String, BatchEnd>>,
    page: Option<BatchPage>,
}

impl RowSink for RowSender<'_> {
    fn push(&mut self, row: Row) -> io::Result<()> {
        self.page.iter_mut().for_each(|page| page.add(&row));
        let row = Message::Part(serde_json::to_string(&row)?);
        self.rows.send(row).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn memory(&self) -> usize {
        self.page.as_ref().map_or(0, |_| BatchPage::BYTES)
    }
}

#[pyclass(module = "klotski_solver._native")]
pub struct BatchRun {
    /// It is never locked. Python wants every class to be `Sync`, and a receiver is not.
    job: Mutex<Job<String, BatchEnd>>,
    #[pyo3(get)]
    ending: BatchEnd,
}

impl BatchRun {
    fn job(&mut self) -> &mut Job<String, BatchEnd> {
        self.job.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl BatchRun {
    #[new]
    fn new(records: &Records, request: BatchRequest, settings: Settings) -> PyResult<Self> {
        let BatchRequest { solutions, explore, stats, any, apart, overlap, page } = request;
        let batch = Batch::new().solutions(solutions).explore(explore).statistics(stats);
        let (batch, metric) = (batch.apart(apart).boards(page), settings.metric()?);
        let batch = overlap.into_iter().fold(batch, Batch::overlap);
        let records = records.0.clone();
        let job = Job::start(settings, ROWS_AHEAD, move |options, rows| {
            let advice = "To play the solutions here, give the batch solutions=True.";
            let page = page.then(|| BatchPage::new(metric).advice_on_solutions(advice));
            let mut sender = RowSender { rows, page };
            let records = (0..records.len()).map(move |index| records[index].clone());
            let summary = batch.run(records, &options.clone().any_solution(any), &mut sender)?;
            if let Some(limit) = summary.limit {
                return Err(Error::Stopped(limit).into());
            }
            let page = sender.page.map(|page| written::text(|out| page.write(out, &summary)));
            Ok((
                page.transpose()?,
                summary.duplicates_unchecked_from,
                summary.near_unchecked_from,
                summary.overlap_unchecked_from,
            ))
        })?;
        Ok(Self { job: job.into(), ending: BatchEnd::default() })
    }

    /// The JSON of the next row. After the last, it sets `ending` and returns nothing.
    fn next_row(&mut self, py: Python<'_>) -> PyResult<Option<String>> {
        match self.job().wait(py)? {
            Message::Part(row) => return Ok(Some(row)),
            Message::End(ending) => self.ending = ending?,
        }
        Ok(None)
    }

    fn stop(&mut self, py: Python<'_>) {
        self.job().stop(py);
    }
}

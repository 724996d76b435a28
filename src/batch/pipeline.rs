//! Reads, solves and writes at once, and keeps a checkpoint of the rows that are out.

use std::collections::BTreeMap;
use std::sync::mpsc::{
    Receiver, RecvTimeoutError, SyncSender, TrySendError, channel, sync_channel,
};
use std::thread;

use serde::{Deserialize, Serialize};

use super::audit::{Duplicates, Summary};
use super::backlog::Backlog;
use super::families::Families;
use super::finished::{FinishedRows, RowPrinter};
use super::intake::{HEARTBEAT, InputPrefix, Intake, LINGER};
use super::migrate;
use super::rounds::{Rounds, Window};
use super::row::{Row, StoredRow};
use super::settings::Request;
use super::solver::Solver;
use crate::common::error::{Error, Limit, Stop};
use crate::engine::Query;
use crate::formats::Chunk;
use crate::run::memory::KIB;
use crate::run::parallel;
use crate::run::trace::{self, Mark};
use crate::search::{Context, Storage};
use crate::store::{Ledger, STATE_LIMIT, Shard};

/// The records that a thread reads past at a time.
const SKIPPED_AT_ONCE: usize = 16;
/// The most tasks that may wait. They show which tables are worth building.
const MOST_TASKS: usize = 8192;
/// So many printed rows take the memory of one task.
const LINES_A_TASK: usize = 16;

/// The last stage. It takes the rows in input order, on one thread.
pub trait Outlet: Send {
    fn push(&mut self, row: StoredRow) -> Result<(), Stop>;
    /// Takes the `text` of some rows that the workers have audited and printed.
    fn push_printed(&mut self, text: &[u8], counts: &Summary) -> Result<(), Stop>;

    /// The workers could not check for duplicates from this row on.
    fn unchecked_from(&mut self, row: u64);

    /// No row is ready, which is a good time to flush.
    fn idle(&mut self) -> Result<(), Stop>;
}

/// What a checkpoint keeps beside the rows.
#[derive(Serialize, Deserialize)]
struct Resumption {
    #[serde(rename = "extent")]
    prefix: InputPrefix,
    limits: Vec<(Limit, String)>,
}

/// What it takes for the workers to audit and print their rows.
pub struct Printing {
    pub printer: RowPrinter,
    pub duplicates: Duplicates,
}

/// Solves the records and hands the rows to `outlet`. Returns the prefix of the whole input.
pub fn run(
    chunks: Box<dyn Iterator<Item = Chunk> + Send>,
    printing: Option<Printing>,
    request: Request,
    query: &Query,
    backlog: &Backlog,
    outlet: &mut dyn Outlet,
) -> Result<InputPrefix, Stop> {
    let context = &query.context;
    // Apart from their exits, the puzzles and rows on their way are not leased one by one.
    let each = if request.batch.explore {
        64 * KIB
    } else if request.batch.solutions {
        16 * KIB
    } else {
        4 * KIB
    };
    // The lease is the same on any threads, so that what fits beside it is too.
    let tasks = (context.budget.limit() / 8 / each).clamp(1, MOST_TASKS);
    let _lease = context.budget.lease(tasks * each)?;
    let is_light = printing.is_some() && !request.batch.solutions;
    let rows = tasks * if is_light { rayon::current_num_threads().min(LINES_A_TASK) } else { 1 };
    let (reading, inbox) = sync_channel(tasks.div_ceil(2));
    // Not joined: it may be blocked on a terminal for good.
    let began = trace::mark();
    let read = move || read(chunks, began, &reading);
    thread::Builder::new().spawn(read).map_err(Error::threads)?;
    let is_hashed = request.shard.is_some() || context.storage.is_some();
    let (printer, duplicates) = printing.map(|it| (it.printer, it.duplicates)).unzip();
    let intake = &Intake::new(inbox, request.shard.unwrap_or(Shard::WHOLE), is_hashed, duplicates);

    let resume = |storage| resume(storage, request, query, intake, outlet);
    let ledger = context.storage.as_ref().map(resume).transpose()?;

    let (send, receive) = channel();
    let done = Resumption { prefix: intake.dealt().0, limits: request.limits(query) };
    let ended = thread::scope(|scope| {
        let outlet = &mut *outlet;
        let write = move || write(receive, done, ledger, Writing(backlog), outlet);
        let writer = thread::Builder::new().spawn_scoped(scope, write).map_err(Error::threads)?;
        let (families, is_printed) = (Families::new(&context.budget), printer.is_some());
        let solver = Solver { request, query, families, backlog, is_printed };
        let deliver =
            move |rows| send.send((rows, trace::mark())).or(Err(Limit::Interrupted.into()));
        let solved =
            Rounds::new(solver, intake, Window { tasks, rows }, printer.as_ref(), &deliver).run();
        drop(deliver);
        // If the writer failed, that is why the solver stopped.
        writer.join().expect("no panic")?;
        solved.map(|()| intake.dealt().0)
    });
    intake.duplicates_unchecked_from().into_iter().for_each(|row| outlet.unchecked_from(row));
    ended
}

/// Sends every chunk, unless the batch ends first.
fn read(
    chunks: impl Iterator<Item = Chunk>,
    began: Mark,
    to: &SyncSender<(Chunk, Mark)>,
) -> Option<()> {
    trace::begin(&[began]);
    for chunk in chunks {
        match to.try_send((chunk, trace::mark())) {
            Err(TrySendError::Full(chunk)) => {
                // To block at once would wake this thread for every chunk that is taken.
                thread::sleep(LINGER / 2);
                to.send(chunk).ok()?;
            }
            other => other.ok()?,
        }
    }
    Some(())
}

/// Reads past the `rows` that a checkpoint covers, as far as the input has them.
fn skip(intake: &Intake, rows: u64, context: &Context) -> Result<InputPrefix, Limit> {
    while intake.dealt().0.rows < rows && intake.wait(context)? {
        parallel::times(rayon::current_num_threads(), &|| {
            while context.check().is_ok() && intake.tasks(SKIPPED_AT_ONCE, rows).is_some() {}
        });
        context.check()?;
    }
    intake.restart_turns();
    Ok(intake.dealt().0)
}

/// Opens the ledger, and hands its rows to `outlet` once they are known to answer this input.
fn resume(
    storage: &Storage,
    request: Request,
    query: &Query,
    intake: &Intake,
    outlet: &mut dyn Outlet,
) -> Result<Ledger, Stop> {
    let refuse =
        |cause: &str| Stop::work_folder(&storage.folder, format!("{cause} use an empty folder"));
    let mut job = request.job(query);
    job.remove(STATE_LIMIT);
    job.insert("shard".into(), request.shard.unwrap_or(Shard::WHOLE).to_string());
    let (mut ledger, note) = Ledger::open::<Resumption>(storage.open(job)?)?;
    if let Some(Resumption { prefix, limits }) = note {
        let differs = || refuse("the work folder is another job's: its input differs;");
        if ledger.is_old() {
            // Its hash of the input covers the messages of that release, so the rows are compared.
            let differs = || {
                refuse(
                    "the work folder is another job's: its input differs, or was misread by an earlier release;",
                )
            };
            migrate::ledger(&mut ledger, intake, query, &differs)?;
            let read = skip(intake, prefix.rows, &query.context)?;
            (read.rows == prefix.rows).then_some(()).ok_or_else(differs)?;
            ledger.commit(&Resumption { prefix: read, limits: limits.clone() })?;
        } else if skip(intake, prefix.rows, &query.context)? != prefix {
            return Err(differs());
        }
        // A row that met a limit would be out of date under another.
        let changed: Vec<_> =
            limits.into_iter().filter(|old| !request.limits(query).contains(old)).collect();
        if !changed.is_empty() {
            ledger.replay(|StoredRow { row: Row { row, limit, .. }, .. }| {
                let old = changed.iter().find(|(changed, _)| limit == Some(*changed));
                let Some((_, old)) = old else { return Ok(()) };
                let cause = format!("row {row} stopped at a limit that has changed since;");
                Err(refuse(&format!("{cause} give {old} again, or else")))
            })?;
        }
    }
    ledger.replay(|entry| outlet.push(entry))?;
    Ok(ledger)
}

/// The writer's hold on the backlog. However the writer ends, nobody is left waiting for it.
struct Writing<'a>(&'a Backlog);

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        self.0.advance(u64::MAX);
    }
}

fn write(
    finished: Receiver<(FinishedRows, Mark)>,
    mut done: Resumption,
    mut ledger: Option<Ledger>,
    writing: Writing,
    outlet: &mut dyn Outlet,
) -> Result<(), Stop> {
    let (mut early, mut turn) = (BTreeMap::new(), 0);
    loop {
        let mut next = finished.try_recv().or_else(|_| {
            // To block at once would make the workers wake this thread for every row.
            thread::sleep(LINGER / 2);
            finished.recv_timeout(LINGER)
        });
        if matches!(next, Err(RecvTimeoutError::Timeout)) {
            outlet.idle()?;
            next = finished.recv_timeout(HEARTBEAT);
        }
        match next {
            Ok(next) => _ = early.insert(next.0.first_turn, next),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some((next, mark)) = early.remove(&turn) {
            trace::after(mark);
            turn += next.count();
            for (entry, prefix) in next.rows {
                ledger.as_mut().map_or(Ok(()), |ledger| ledger.push(&entry))?;
                done.prefix = prefix;
                outlet.push(entry)?;
            }
            if next.printed.rows > 0 {
                outlet.push_printed(&next.text, &next.printed)?;
            }
            writing.0.advance(turn);
        }
        if let Some(ledger) = ledger.as_mut().filter(|ledger| ledger.is_due()) {
            ledger.commit(&done)?;
        }
    }
    ledger.as_mut().map_or(Ok(()), |ledger| ledger.commit(&done))
}

//! Reads, solves and writes at once, and keeps a checkpoint of the rows that are out.

use std::collections::BTreeMap;
use std::sync::mpsc::{
    Receiver, RecvTimeoutError, SyncSender, TrySendError, channel, sync_channel,
};
use std::thread;

use serde::{Deserialize, Serialize};

use super::backlog::Backlog;
use super::families::Families;
use super::intake::{HEARTBEAT, InputPrefix, Intake, LINGER};
use super::migrate;
use super::rounds::{FinishedRows, Rounds};
use super::row::StoredRow;
use super::settings::Request;
use super::solver::Solver;
use crate::common::error::{Error, Limit, Stop};
use crate::engine::Query;
use crate::formats::Record;
use crate::run::memory::KIB;
use crate::run::parallel;
use crate::search::{Context, Storage};
use crate::store::{Ledger, STATE_LIMIT, Shard};

/// The records that a thread reads past at a time.
const SKIPPED_AT_ONCE: usize = 16;

/// The last stage. It takes the rows in input order, on one thread.
pub trait Outlet: Send {
    fn push(&mut self, row: StoredRow) -> Result<(), Stop>;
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

/// Solves the records and hands the rows to `outlet`. Returns the prefix of the whole input.
pub fn run(
    records: impl Iterator<Item = Record> + Send + 'static,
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
    let window = (context.budget.limit() / 8 / each).clamp(1, 8192);
    let _lease = context.budget.lease(window * each)?;

    let (reading, inbox) = sync_channel(window);
    // Not joined: it may be blocked on a terminal for good.
    let read = move || read(records, &reading);
    thread::Builder::new().spawn(read).map_err(Error::threads)?;
    let is_hashed = request.shard.is_some() || context.storage.is_some();
    let intake = &Intake::new(inbox, request.shard.unwrap_or(Shard::WHOLE), is_hashed);

    let resume = |storage| resume(storage, request, query, intake, outlet);
    let ledger = context.storage.as_ref().map(resume).transpose()?;

    let (send, receive) = channel();
    let done = Resumption { prefix: intake.dealt().0, limits: request.limits(query) };
    thread::scope(|scope| {
        let write = move || write(receive, done, ledger, Writing(backlog), outlet);
        let writer = thread::Builder::new().spawn_scoped(scope, write).map_err(Error::threads)?;
        let solver = Solver { request, query, families: Families::new(&context.budget), backlog };
        let deliver = move |rows| send.send(rows).or(Err(Limit::Interrupted.into()));
        let solved = Rounds::new(solver, intake, window, &deliver).run();
        drop(deliver);
        // If the writer failed, that is why the solver stopped.
        writer.join().expect("no panic")?;
        solved.map(|()| intake.dealt().0)
    })
}

/// Sends every record, unless the batch ends first.
fn read(records: impl Iterator<Item = Record>, to: &SyncSender<Record>) -> Option<()> {
    for record in records {
        match to.try_send(record) {
            Err(TrySendError::Full(record)) => {
                // To block at once would wake this thread for every record that is taken.
                thread::sleep(LINGER / 2);
                to.send(record).ok()?;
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
            while context.check().is_ok() && intake.take(SKIPPED_AT_ONCE, rows).is_some() {}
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
            ledger.replay(|StoredRow { row, .. }| match changed.iter().find(|(limit, _)| row.limit == Some(*limit)) {
                Some((_, old)) => Err(refuse(&format!("row {} stopped at a limit that has changed since; give {old} again, or else", row.row))),
                None => Ok(()),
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
    finished: Receiver<FinishedRows>,
    mut done: Resumption,
    mut ledger: Option<Ledger>,
    writing: Writing,
    outlet: &mut dyn Outlet,
) -> Result<(), Stop> {
    let (mut early, mut turn) = (BTreeMap::new(), 0);
    loop {
        let mut next = finished.recv_timeout(LINGER);
        if matches!(next, Err(RecvTimeoutError::Timeout)) {
            outlet.idle()?;
            next = finished.recv_timeout(HEARTBEAT);
        }
        match next {
            Ok(FinishedRows { first_turn, rows }) => _ = early.insert(first_turn, rows),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some(rows) = early.remove(&turn) {
            for (entry, prefix) in rows {
                ledger.as_mut().map_or(Ok(()), |ledger| ledger.push(&entry))?;
                (turn, done.prefix) = (turn + 1, prefix);
                outlet.push(entry)?;
            }
            writing.0.advance(turn);
        }
        if let Some(ledger) = ledger.as_mut().filter(|ledger| ledger.is_due()) {
            ledger.commit(&done)?;
        }
    }
    ledger.as_mut().map_or(Ok(()), |ledger| ledger.commit(&done))
}

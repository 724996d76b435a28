//! Reads, solves and writes at once, and keeps a checkpoint of the rows that are out.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::backlog::Backlog;
use super::families::Families;
use super::row::StoredRow;
use super::settings::Request;
use super::shard_filter::ShardFilter;
use super::solver::{Solver, Task};
use crate::error::{Error, Limit, Stop};
use crate::formats::{self, Record};
use crate::memory::KIB;
use crate::query::Query;
use crate::search::{Context, Storage};
use crate::shard::Shard;
use crate::store::{Ledger, STATE_LIMIT};

/// How long to wait for more records before solving those at hand.
const LINGER: Duration = Duration::from_millis(3);
/// How often an idle stage looks for an interrupt or a checkpoint.
const HEARTBEAT: Duration = Duration::from_millis(100);

/// The last stage. It takes the rows in input order, on one thread.
pub trait Outlet: Send {
    fn push(&mut self, row: StoredRow) -> Result<(), Stop>;
    /// No row is ready, which is a good time to flush.
    fn idle(&mut self) -> Result<(), Stop>;
}

/// How far the input has been read, and a hash of its puzzles up to there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputPrefix {
    pub rows: u64,
    pub digest: u64,
}

/// What a checkpoint keeps beside the rows.
#[derive(Serialize, Deserialize)]
struct Resumption {
    #[serde(rename = "extent")]
    prefix: InputPrefix,
    limits: Vec<(Limit, String)>,
}

/// A row's turn to be written, the row, and the input up to and including it.
type Finished = (u64, StoredRow, InputPrefix);

/// Gathers records into chunks of tasks.
struct TaskReader<'a> {
    records: Receiver<Record>,
    /// Whether anybody will ask for the digest.
    hashed: bool,
    prefix: InputPrefix,
    filter: ShardFilter,
    context: &'a Context,
}

impl TaskReader<'_> {
    /// This shard's tasks among the next `most` records, or nothing at the end of the input.
    fn next(&mut self, most: usize) -> Result<Option<Vec<(Task, InputPrefix)>>, Stop> {
        let first = loop {
            self.context.check()?;
            match self.records.recv_timeout(HEARTBEAT) {
                Ok(record) => break record,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        };
        let more = std::iter::from_fn(|| self.records.recv_timeout(LINGER).ok());
        let records: Vec<_> = std::iter::once(first).chain(more).take(most).collect();
        let (hashed, before) = (self.hashed, self.prefix.rows);
        let parse = |(index, record): (usize, Record)| {
            let puzzle = record.parse();
            let name = puzzle.as_ref().map_or_else(|_| record.name(), |puzzle| puzzle.name.clone());
            // Not the place, so that each machine of a job array may have the file where it likes.
            let text =
                || puzzle.as_ref().map_or_else(|error| error.cause().into(), formats::to_json);
            let hash = if hashed { xxh3_64_with_seed(text().as_bytes(), 0) } else { 0 };
            (
                Task {
                    row: before + 1 + index as u64,
                    turn: 0,
                    name,
                    place: record.place(),
                    puzzle,
                },
                hash,
            )
        };
        let parsed: Vec<_> =
            records.into_par_iter().with_min_len(64).enumerate().map(parse).collect();
        let deal = |(task, hash): (Task, u64)| {
            self.prefix = InputPrefix {
                rows: task.row,
                digest: xxh3_64_with_seed(&hash.to_le_bytes(), self.prefix.digest),
            };
            self.filter.takes(task.puzzle.as_ref().ok()).then_some((task, self.prefix))
        };
        Ok(Some(parsed.into_iter().filter_map(deal).collect()))
    }

    /// Reads past the input that a checkpoint covers. Returns whether it is the same input.
    fn skip(&mut self, done: InputPrefix, chunk: usize) -> Result<bool, Stop> {
        while self.prefix.rows < done.rows
            && self.next(chunk.min((done.rows - self.prefix.rows) as usize))?.is_some()
        {}
        Ok(self.prefix == done)
    }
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
    // Apart from their exits, a chunk's puzzles and rows are not leased one by one.
    let each = if request.batch.explore {
        64 * KIB
    } else if request.batch.solutions {
        16 * KIB
    } else {
        4 * KIB
    };
    let chunk = (context.budget.limit() / 8 / each).clamp(1, 8192);
    let _lease = context.budget.lease(chunk * each)?;

    let (send, receive) = sync_channel(chunk);
    // Not joined: it may be blocked on a terminal for good.
    let read = move || records.into_iter().try_for_each(|record| send.send(record)).is_ok();
    thread::Builder::new().spawn(read).map_err(Error::threads)?;
    let hashed = request.shard.is_some() || context.storage.is_some();
    let mut reader = TaskReader {
        records: receive,
        hashed,
        prefix: InputPrefix::default(),
        filter: ShardFilter::new(request.shard.unwrap_or(Shard::WHOLE)),
        context,
    };

    let resume = |storage| resume(storage, request, query, &mut reader, chunk, outlet);
    let ledger = context.storage.as_ref().map(resume).transpose()?;

    let (send, receive) = sync_channel(chunk);
    let done = Resumption { prefix: reader.prefix, limits: request.limits(query) };
    thread::scope(|scope| {
        let write = move || write(receive, done, ledger, Writing(backlog), outlet);
        let writer = thread::Builder::new().spawn_scoped(scope, write).map_err(Error::threads)?;
        let solved = solve(
            &mut reader,
            chunk,
            Solver { request, query, families: Families::new(&context.budget), backlog },
            send,
        );
        // If the writer failed, that is why the solver stopped.
        writer.join().expect("no panic")?;
        solved?;
        Ok(reader.prefix)
    })
}

/// Opens the ledger, and hands its rows to `outlet` once they are known to answer this input.
fn resume(
    storage: &Storage,
    request: Request,
    query: &Query,
    reader: &mut TaskReader,
    chunk: usize,
    outlet: &mut dyn Outlet,
) -> Result<Ledger, Stop> {
    let refuse =
        |cause: &str| Stop::work_folder(&storage.folder, format!("{cause} use an empty folder"));
    let mut job = request.job(query);
    job.remove(STATE_LIMIT);
    job.insert("shard".into(), request.shard.unwrap_or(Shard::WHOLE).to_string());
    let (ledger, note) = Ledger::open::<Resumption>(storage.open(job)?)?;
    if let Some(Resumption { prefix, limits }) = note {
        if !reader.skip(prefix, chunk)? {
            return Err(refuse("the work folder is another job's: its input differs;"));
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

fn solve(
    reader: &mut TaskReader,
    chunk: usize,
    solver: Solver,
    send: SyncSender<Finished>,
) -> Result<(), Stop> {
    let mut turn = 0;
    while let Some(tasks) = reader.next(chunk)? {
        let (mut tasks, prefixes): (Vec<_>, Vec<_>) = tasks.into_iter().unzip();
        tasks.iter_mut().zip(turn..).for_each(|(task, turn)| task.turn = turn);
        let mut first = 0;
        while first < tasks.len() {
            solver.backlog.drain(turn);
            let deliver = |index: usize, entry| {
                let turn = turn + index as u64;
                send.send((turn, entry, prefixes[first + index])).or(Err(Limit::Interrupted))?;
                solver.backlog.settle(turn);
                Ok(())
            };
            let done = solver.solve(&tasks[first..], &deliver)?;
            (first, turn) = (first + done, turn + done as u64);
        }
        // Freeing is a fair share of the work on an easy puzzle.
        tasks.into_par_iter().with_min_len(256).for_each(drop);
    }
    Ok(())
}

/// The writer's hold on the backlog. However the writer ends, nobody is left waiting for it.
struct Writing<'a>(&'a Backlog);

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        self.0.advance(u64::MAX);
    }
}

fn write(
    finished: Receiver<Finished>,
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
            Ok((at, entry, prefix)) => _ = early.insert(at, (entry, prefix)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some((entry, prefix)) = early.remove(&turn) {
            ledger.as_mut().map_or(Ok(()), |ledger| ledger.push(&entry))?;
            (turn, done.prefix) = (turn + 1, prefix);
            outlet.push(entry)?;
            writing.0.advance(turn);
        }
        if let Some(ledger) = ledger.as_mut().filter(|ledger| ledger.is_due()) {
            ledger.commit(&done)?;
        }
    }
    ledger.as_mut().map_or(Ok(()), |ledger| ledger.commit(&done))
}

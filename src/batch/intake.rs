//! Turns records into tasks, a slice at a time and on any thread.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::shard_filter::ShardFilter;
use crate::common::error::Limit;
use crate::formats;
use crate::formats::{InputError, Place, Record};
use crate::puzzle::Puzzle;
use crate::search::Context;
use crate::store::Shard;

/// How long to wait for more records before solving those at hand.
pub const LINGER: Duration = Duration::from_millis(3);
/// How often an idle stage looks for an interrupt or a checkpoint.
pub const HEARTBEAT: Duration = Duration::from_millis(100);

/// How far the input has been read, and a hash of its puzzles up to there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InputPrefix {
    pub rows: u64,
    pub digest: u64,
}

/// One record, parsed.
pub struct Task {
    /// The input up to and including it.
    pub prefix: InputPrefix,
    /// The number of rows that this run writes before it.
    pub turn: u64,
    pub name: Option<String>,
    pub place: Place,
    pub puzzle: Result<Puzzle, InputError>,
}

struct Inbox {
    records: Receiver<Record>,
    /// One that has been waited for.
    next: Option<Record>,
    /// Whether the last wait for more was in vain.
    is_dry: bool,
    taken: u64,
}

/// What must see the puzzles in order.
struct Dealer {
    /// Slices that were parsed before an earlier one, by the rows before them.
    early: BTreeMap<u64, Vec<Task>>,
    prefix: InputPrefix,
    filter: ShardFilter,
    turns: u64,
}

pub struct Intake {
    inbox: Mutex<Inbox>,
    dealer: Mutex<Dealer>,
    /// Whether anybody will ask for the digest.
    is_hashed: bool,
}

impl Intake {
    pub fn new(records: Receiver<Record>, shard: Shard, is_hashed: bool) -> Self {
        let (early, prefix, filter) =
            (BTreeMap::new(), InputPrefix::default(), ShardFilter::new(shard));
        Self {
            inbox: Inbox { records, next: None, is_dry: false, taken: 0 }.into(),
            dealer: Dealer { early, prefix, filter, turns: 0 }.into(),
            is_hashed,
        }
    }

    fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.inbox.lock().expect("no panic")
    }

    fn dealer(&self) -> MutexGuard<'_, Dealer> {
        self.dealer.lock().expect("no panic")
    }

    /// The input that has been dealt so far, and how many tasks came of it.
    pub fn dealt(&self) -> (InputPrefix, u64) {
        let dealer = self.dealer();
        (dealer.prefix, dealer.turns)
    }

    /// The tasks so far were only read past, so the next has the first turn.
    pub fn restart_turns(&self) {
        self.dealer().turns = 0;
    }

    /// Waits for a record, and returns false at the end of the input.
    pub fn wait(&self, context: &Context) -> Result<bool, Limit> {
        let inbox = &mut *self.inbox();
        inbox.is_dry = false;
        context.check()?;
        while inbox.next.is_none() {
            match inbox.records.recv_timeout(HEARTBEAT) {
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
                other => inbox.next = other.ok(),
            }
            context.check()?;
        }
        Ok(true)
    }

    /// Takes at `most` so many records, and none beyond the row `last`. Returns nothing if there are
    /// none at hand, and otherwise some of this shard's tasks, whose turns follow each other.
    pub fn take(&self, most: usize, last: u64) -> Option<Vec<Task>> {
        let (before, records) = self.inbox().take(most, last)?;
        let parsed = records.into_iter().map(|record| self.parse(&record)).collect();
        Some(self.dealer().deal(before, parsed))
    }

    /// Until it is dealt, the task's digest is the hash of its puzzle alone.
    fn parse(&self, record: &Record) -> Task {
        let puzzle = record.parse();
        let name = puzzle.as_ref().map_or_else(|_| record.name(), |puzzle| puzzle.name.clone());
        // Not the place, so that each machine of a job array may have the file where it likes.
        let text = || puzzle.as_ref().map_or_else(|error| error.cause().into(), formats::to_json);
        let digest = if self.is_hashed { xxh3_64_with_seed(text().as_bytes(), 0) } else { 0 };
        Task {
            prefix: InputPrefix { rows: 0, digest },
            turn: 0,
            name,
            place: record.place(),
            puzzle,
        }
    }
}

impl Inbox {
    /// Some records, and the number before them.
    fn take(&mut self, most: usize, last: u64) -> Option<(u64, Vec<Record>)> {
        let (before, most) =
            (self.taken, last.saturating_sub(self.taken).min(most as u64) as usize);
        let until = Instant::now() + if self.is_dry { Duration::ZERO } else { LINGER };
        let mut taken = Vec::with_capacity(most);
        taken.extend(self.next.take_if(|_| most > 0));
        while taken.len() < most {
            match self.records.try_recv() {
                Ok(record) => taken.push(record),
                // To block would make the reader wake this thread for each record, which costs more
                // than solving it from a table.
                Err(TryRecvError::Empty) if Instant::now() < until => thread::sleep(LINGER / 16),
                Err(_) => break,
            }
        }
        self.is_dry |= taken.len() < most;
        self.taken += taken.len() as u64;
        (!taken.is_empty()).then_some((before, taken))
    }
}

impl Dealer {
    /// Whoever brings the slice that is due also gets those that came early.
    fn deal(&mut self, before: u64, slice: Vec<Task>) -> Vec<Task> {
        self.early.insert(before, slice);
        let mut dealt = Vec::new();
        while let Some(mut slice) = self.early.remove(&self.prefix.rows) {
            slice.retain_mut(|task| {
                let digest =
                    xxh3_64_with_seed(&task.prefix.digest.to_le_bytes(), self.prefix.digest);
                self.prefix = InputPrefix { rows: self.prefix.rows + 1, digest };
                (task.prefix, task.turn) = (self.prefix, self.turns);
                let is_taken = self.filter.takes(task.puzzle.as_ref().ok());
                self.turns += u64::from(is_taken);
                is_taken
            });
            if dealt.is_empty() { dealt = slice } else { dealt.append(&mut slice) }
        }
        dealt
    }
}

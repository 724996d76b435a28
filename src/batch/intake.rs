//! Hands out the input a slice at a time, and then numbers the rows of each slice in order.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::audit::Duplicates;
use super::shard_filter::ShardFilter;
use crate::common::error::Limit;
use crate::formats;
use crate::formats::{Chunk, InputError, Place, Record};
use crate::puzzle::{Fingerprint, Puzzle};
use crate::run::trace::{self, Event, Mark};
use crate::search::Context;
use crate::store::Shard;

/// How long a stage waits for more, before it passes on what it has.
pub const LINGER: Duration = Duration::from_millis(3);
/// How often an idle stage looks for an interrupt or a checkpoint.
pub const HEARTBEAT: Duration = Duration::from_millis(100);

/// A prime, since slices tend to have one length.
const TURN_SIGNALS: usize = 127;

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
    /// The earlier row that it repeats, if the [`Dealer`] looks for those.
    pub duplicate_of: Option<u64>,
    pub name: Option<String>,
    pub place: Place,
    pub puzzle: Result<Puzzle, InputError>,
}

struct Inbox {
    chunks: Receiver<(Chunk, Mark)>,
    /// One that has been waited for, or the rest of one.
    next: Option<(Chunk, Mark)>,
    taken: u64,
}

/// Some records that follow each other. Whoever takes them must [deal](Intake::deal) them.
pub struct Slice {
    /// The number of earlier records.
    pub before: u64,
    pub chunks: Vec<Chunk>,
}

/// What must see the puzzles in order.
pub struct Dealer {
    prefix: InputPrefix,
    filter: ShardFilter,
    turns: u64,
    duplicates: Option<Duplicates>,
}

pub struct Intake {
    inbox: Mutex<Inbox>,
    dealer: Mutex<Dealer>,
    /// A slice waits for its turn on the one that its first row picks, so a deal wakes few others.
    turn_signals: [Condvar; TURN_SIGNALS],
    dealt: Event,
    /// Whether anybody will ask for the digest.
    is_hashed: bool,
}

impl Intake {
    pub fn new(
        chunks: Receiver<(Chunk, Mark)>,
        shard: Shard,
        is_hashed: bool,
        duplicates: Option<Duplicates>,
    ) -> Self {
        let (prefix, filter) = (InputPrefix::default(), ShardFilter::new(shard));
        Self {
            inbox: Inbox { chunks, next: None, taken: 0 }.into(),
            dealer: Dealer { prefix, filter, turns: 0, duplicates }.into(),
            turn_signals: [const { Condvar::new() }; _],
            dealt: Event::default(),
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

    /// The row from which the dealer had no memory left to remember new puzzles.
    pub fn duplicates_unchecked_from(&self) -> Option<u64> {
        self.dealer().duplicates.as_ref()?.unchecked_from
    }

    /// Waits for a record, and returns false at the end of the input.
    pub fn wait(&self, context: &Context) -> Result<bool, Limit> {
        let inbox = &mut *self.inbox();
        context.check()?;
        while inbox.next.is_none() {
            match inbox.chunks.recv_timeout(HEARTBEAT) {
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
                other => inbox.next = other.ok(),
            }
            context.check()?;
        }
        Ok(true)
    }

    /// Takes at `most` so many of the records at hand, or `most_brief` where they are brief, and none
    /// beyond the row `last`.
    pub fn take(&self, most: usize, most_brief: usize, last: u64) -> Option<Slice> {
        let Inbox { chunks: incoming, next, taken } = &mut *self.inbox();
        let (before, mut chunks, mut newest) = (*taken, Vec::new(), Mark::default());
        while *taken < last
            && let Some((mut chunk, mark)) = next.take().or_else(|| incoming.try_recv().ok())
        {
            let last = last.min(before + if chunk.is_brief() { most_brief } else { most } as u64);
            if *taken >= last {
                *next = Some((chunk, mark));
                break;
            }
            *next = chunk.split_off((last - *taken) as usize).map(|rest| (rest, mark));
            (*taken, newest) = (*taken + chunk.count() as u64, mark);
            chunks.push(chunk);
        }
        trace::after(newest);
        (!chunks.is_empty()).then_some(Slice { before, chunks })
    }

    /// Until it is dealt, the task's digest is the hash of its puzzle alone.
    pub fn parse(&self, record: &Record) -> Task {
        let puzzle = record.parse();
        let name = puzzle.as_ref().map_or_else(|_| record.name(), |puzzle| puzzle.name.clone());
        // Not the place, so that each machine of a job array may have the file where it likes.
        let text = || puzzle.as_ref().map_or_else(|error| error.cause().into(), formats::to_json);
        let digest = if self.is_hashed { xxh3_64_with_seed(text().as_bytes(), 0) } else { 0 };
        let (prefix, place) = (InputPrefix { rows: 0, digest }, record.place());
        Task { prefix, turn: 0, duplicate_of: None, name, place, puzzle }
    }

    /// Lends out the dealer when the slice's turn has come. The earlier slices are only being parsed,
    /// so that is soon.
    pub fn deal(&self, slice: &Slice, deal: &mut dyn FnMut(&mut Dealer)) {
        let is_early = |dealer: &mut Dealer| dealer.prefix.rows < slice.before;
        let signal = |row: u64| &self.turn_signals[row as usize % TURN_SIGNALS];
        let mut dealer =
            signal(slice.before).wait_while(self.dealer(), is_early).expect("no panic");
        self.dealt.wait();
        deal(&mut dealer);
        self.dealt.signal();
        let next = dealer.prefix.rows;
        drop(dealer);
        signal(next).notify_all();
    }

    /// Takes, parses and deals a slice. Returns those of its tasks that are this shard's.
    pub fn tasks(&self, most: usize, last: u64) -> Option<Vec<Task>> {
        let slice = self.take(most, most, last)?;
        let records = slice.chunks.iter().cloned().flat_map(Chunk::into_records);
        let mut tasks = Vec::from_iter(records.map(|record| self.parse(&record)));
        self.deal(&slice, &mut |dealer| tasks.retain_mut(|task| dealer.deal(task, None)));
        Some(tasks)
    }
}

impl Dealer {
    /// Numbers the next task, and returns whether it is this shard's.
    pub fn deal(&mut self, task: &mut Task, identity: Option<Fingerprint>) -> bool {
        let digest = xxh3_64_with_seed(&task.prefix.digest.to_le_bytes(), self.prefix.digest);
        self.prefix = InputPrefix { rows: self.prefix.rows + 1, digest };
        (task.prefix, task.turn) = (self.prefix, self.turns);
        task.duplicate_of = identity.and_then(|identity| self.earlier(identity));
        let is_taken = self.filter.takes(task.puzzle.as_ref().ok());
        self.turns += u64::from(is_taken);
        is_taken
    }

    /// Counts a row that needs no task, in a batch that has no shards and no digest. Returns the
    /// earlier row that it repeats.
    pub fn pass(&mut self, identity: Fingerprint) -> Option<u64> {
        (self.prefix.rows, self.turns) = (self.prefix.rows + 1, self.turns + 1);
        self.earlier(identity)
    }

    /// Hears that a row with this identity is about to come.
    pub fn expect(&self, identity: Fingerprint) {
        self.duplicates.iter().for_each(|duplicates| duplicates.expect(identity));
    }

    fn earlier(&mut self, identity: Fingerprint) -> Option<u64> {
        self.duplicates.as_mut()?.earlier(identity, self.prefix.rows)
    }
}

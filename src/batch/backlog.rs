//! The memory of rows that are finished but must wait for an earlier one.
//!
//! An explored row lists its exits, which can take megabytes. Such rows wait within a fixed share
//! of the ceiling, so that what a search may use never depends on the order in which rows finish.
//! When the share is half full, no more puzzles are begun until the waiting rows are out.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard};

use crate::explore::{Exit, Exits};
use crate::run::memory::{Budget, Lease};

/// The allocator's header and rounding, for one small block.
const BLOCK_WASTE: usize = 24;

#[derive(Default)]
struct Waiting {
    /// The number of rows that are out.
    written: u64,
    /// The memory of each row that is not out yet, by its turn.
    leases: BTreeMap<u64, Lease>,
    /// Whether a thread waits for the writer. Waking nobody would cost a system call for each row.
    is_awaited: bool,
}

/// The rows between the solver and the writer. A row's *turn* is the number of rows before it.
pub struct Backlog {
    share: Budget,
    has_refused: AtomicBool,
    /// Whether the next row to be written is using the searches' memory.
    has_borrowed: AtomicBool,
    queue: Mutex<Waiting>,
    advanced: Condvar,
}

impl Backlog {
    pub fn new(share: Budget) -> Self {
        let (has_refused, has_borrowed) = Default::default();
        Self { share, has_refused, has_borrowed, queue: Mutex::default(), advanced: Condvar::new() }
    }

    fn queue(&self) -> MutexGuard<'_, Waiting> {
        self.queue.lock().expect("no panic")
    }

    /// Finds room for a row's exits, until it is written. A row whose turn has come will not wait,
    /// so it may borrow from the `searches`. Any other that does not fit must be solved again.
    pub fn admit(&self, turn: u64, exits: &Exits, searches: &Budget) -> bool {
        let bytes = exits.len() * exits.get(0).as_ref().map_or(0, drawn_bytes);
        let queue = &mut *self.queue();
        let borrow = || {
            let lease = (queue.written == turn).then(|| searches.lease(bytes).ok())??;
            self.has_borrowed.store(true, Relaxed);
            Some(lease)
        };
        let Some(lease) = self.share.lease(bytes).ok().or_else(borrow) else {
            self.has_refused.store(true, Relaxed);
            return false;
        };
        queue.leases.insert(turn, lease);
        true
    }

    /// To be called once a row is on its way to the writer. If it has borrowed, this waits until it
    /// has given the memory back.
    pub fn settle(&self, turn: u64) {
        if self.has_borrowed.load(Relaxed) && self.queue().written == turn {
            self.wait_for(turn + 1);
        }
    }

    /// Whether it is worth beginning another puzzle.
    pub fn has_room(&self) -> bool {
        !self.has_refused.load(Relaxed) && self.share.used() <= self.share.limit() / 2
    }

    /// Makes room again, once the first `rows` are all on their way to the writer.
    pub fn drain(&self, rows: u64) {
        if !self.has_room() {
            self.wait_for(rows);
            self.has_refused.store(false, Relaxed);
        }
    }

    /// Waits until so many rows are out. They must all be on their way to the writer.
    pub fn wait_for(&self, rows: u64) {
        let is_behind = |queue: &mut Waiting| {
            queue.is_awaited |= queue.written < rows;
            queue.written < rows
        };
        drop(self.advanced.wait_while(self.queue(), is_behind));
    }

    /// The number of rows that are out.
    pub fn written(&self) -> u64 {
        self.queue().written
    }

    /// Notes that so many rows are out.
    pub fn advance(&self, rows: u64) {
        let queue = &mut *self.queue();
        queue.written = rows;
        while let Some(first) = queue.leases.first_entry().filter(|first| *first.key() < rows) {
            first.remove();
            self.has_borrowed.store(false, Relaxed);
        }
        if std::mem::take(&mut queue.is_awaited) {
            self.advanced.notify_all();
        }
    }
}

/// What an exit takes in a row, and then again as text in a work folder.
fn drawn_bytes(exit: &Exit) -> usize {
    let strings = exit.board.iter().chain(&exit.code);
    let each = strings.map(|text| size_of::<String>() + BLOCK_WASTE + 2 * text.len());
    2 * size_of::<Exit>() + BLOCK_WASTE + each.sum::<usize>()
}

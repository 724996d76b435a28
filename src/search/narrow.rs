//! A level that is too small to share out: one thread, one table.

use super::key_set::KeySet;
use super::level::{Level, Reader};
use super::worker::{LevelTask, Worker};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::memory::KIB;

/// The table is rebuilt when one slot in this many is taken...
const FULL: usize = 4;
/// ...with this many slots for each key that still matters.
const ROOMY: usize = 6;
/// Both are doubled while the table stays within so many bytes: fewer probes collide.
const SMALL: usize = 128 * KIB;

/// What the first worker's table holds between narrow levels. Keys that have left the window stay
/// until it fills, so that most levels insert nothing but their successors.
#[derive(Default)]
pub struct NarrowLevel {
    /// The keys in the table, if it holds the whole window.
    held: Option<usize>,
    /// The slots for each key, below which the table is full.
    spacing: usize,
}

impl NarrowLevel {
    /// To be called when the table has been put to another use.
    pub fn forget(&mut self) {
        self.held = None;
    }

    pub fn step<K: Bits>(
        &mut self,
        step: &LevelTask<K>,
        worker: &mut Worker<K>,
    ) -> Result<Level<K>, Stop> {
        let Worker { counter, table, buffer: next, reader, .. } = worker;
        next.clear();
        for part in &step.frontier.parts {
            for block in step.store.read(part, reader)?.chunks(counter.block_len) {
                let expansion = counter.expand(block, step.watch);
                let successors = expansion.successors;
                let most = successors.len();
                if let Some(set) = step.claim {
                    next.append(most, |fresh| set.claim_successors(&expansion, fresh))?;
                    continue;
                }
                let held = match self.held {
                    Some(held) if held * self.spacing + most < table.slots() => held,
                    _ => self.rebuild(table, step, next.keys(), most)?,
                };
                let before = next.len();
                next.append(most, |fresh| table.admit(successors, fresh))?;
                self.held = Some(held + next.len() - before);
            }
        }
        Level::new(next.keys(), step.store)
    }

    /// Refills the table with only the window and `next`, with room for `more`. Returns how many.
    fn rebuild<K: Bits>(
        &mut self,
        table: &mut KeySet<K>,
        step: &LevelTask<K>,
        next: &[K],
        more: usize,
    ) -> Result<usize, Stop> {
        let held = next.len() + step.window.iter().map(Level::len).sum::<usize>();
        let slots = (held * ROOMY + 2 * more).max(1024);
        let scale = if 2 * slots * size_of::<K>() <= SMALL { 2 } else { 1 };
        self.spacing = scale * FULL;
        table.reset(scale * slots)?;
        let mut reader = Reader::default();
        for part in step.window.iter().flat_map(|level| &level.parts) {
            table.insert(step.store.read(part, &mut reader)?);
        }
        table.insert(next);
        Ok(held)
    }
}

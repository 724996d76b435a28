//! Rows on their way from a worker to the writer.

use super::audit::Summary;
use super::intake::{InputPrefix, Task};
use super::row::{Finding, Row, StoredRow};
use crate::common::error::Stop;

/// Appends a row to the text of some rows just before it. It may be called on any thread.
pub type RowPrinter = Box<dyn Fn(&Row, &mut Vec<u8>) + Send + Sync>;

/// Rows whose turns follow each other. At most one of `rows` and `text` has any.
#[derive(Default)]
pub struct FinishedRows {
    pub first_turn: u64,
    /// Each with the input up to and including it.
    pub rows: Vec<(StoredRow, InputPrefix)>,
    /// Those that are audited and printed already, and their counts.
    pub text: Vec<u8>,
    pub printed: Summary,
}

impl FinishedRows {
    pub fn count(&self) -> u64 {
        self.rows.len() as u64 + self.printed.rows
    }
}

pub type Deliver<'a> = &'a (dyn Fn(FinishedRows) -> Result<(), Stop> + Sync);

/// Gathers one worker's rows, and prints them if there is a printer.
pub struct Tray<'a> {
    printer: Option<&'a RowPrinter>,
    deliver: Deliver<'a>,
    held: FinishedRows,
}

impl<'a> Tray<'a> {
    pub fn new(printer: Option<&'a RowPrinter>, deliver: Deliver<'a>) -> Self {
        Self { printer, deliver, held: FinishedRows::default() }
    }

    pub fn push(&mut self, task: &Task, mut stored: StoredRow) -> Result<(), Stop> {
        // A sink may want to announce an error.
        if self.printer.is_some() && stored.row.error.is_none() {
            return self.print(task.turn, &mut stored.row, task.duplicate_of, stored.looked_up);
        }
        self.make_way(task.turn, self.held.printed.rows > 0)?;
        self.held.rows.push((stored, task.prefix));
        Ok(())
    }

    /// There must be a printer.
    pub fn print(
        &mut self,
        turn: u64,
        row: &mut Row,
        duplicate_of: Option<u64>,
        looked_up: bool,
    ) -> Result<(), Stop> {
        self.make_way(turn, !self.held.rows.is_empty())?;
        let duplicate = duplicate_of.map(|of| Finding::Duplicate { of });
        self.held.printed.judge(row, [duplicate, None, None], looked_up);
        self.printer.iter().for_each(|print| print(row, &mut self.held.text));
        Ok(())
    }

    /// Delivers what is held, unless the row with this `turn` can follow it.
    fn make_way(&mut self, turn: u64, is_unlike: bool) -> Result<(), Stop> {
        if is_unlike || self.held.first_turn + self.held.count() != turn {
            self.flush()?;
            self.held.first_turn = turn;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        let held = std::mem::take(&mut self.held);
        if held.count() > 0 { (self.deliver)(held) } else { Ok(()) }
    }
}

//! The work beside the proof of a large puzzle: building tables, and looking for solutions.

use std::sync::Arc;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, SharedBounds};
use super::guided::{Finder, Knowledge, Path, Turn};
use super::pace::{Clock, Pace};
use crate::common::error::{Limit, Stop};
use crate::engine::Query;
use crate::puzzle::Puzzle;
use crate::search::Context;

/// Each set of tables has this many times the entries of the last, up to the most.
const TABLE_GROWTH: u64 = 16;
const MOST_ENTRIES: u64 = 1 << 28;
/// Their cost grows less, since more of their entries have pieces that overlap.
const COST_GROWTH: f64 = 10.0;
/// Larger tables may cost this share of what the proofs that they serve are expected to.
const TABLE_SHARE: f64 = 0.25;
/// Tables are given up once they have taken so many times their forecast, and that share of what they
/// might cost. The last may have been next to free, because a large set of pieces did not fit them.
const OVERRUN: (f64, f64) = (3.0, 0.5);
/// For a clock that only counts: an entry of a table is as much work as this many successors.
const ENTRY_WORK: u64 = 4;
/// No turn of the finder is to take more than this share of the time that is left. One that is within
/// the factor below of that size is stretched to it.
const LAST_SHARE: f64 = 0.7;
const LAST_GROWTH: u64 = 6;

/// How the proof stands.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// The seconds that its next level will take, and that all of it will have.
    pub level: f64,
    pub total: f64,
    /// The successors of a layout.
    pub branching: u64,
    /// The length that no solution is shorter than.
    pub shortest: u32,
}

/// The tables that the puzzles of one family have in common.
#[derive(Clone, Copy)]
pub struct Sharing<'a> {
    pub tables: &'a SharedBounds,
    /// How many of the puzzles have yet to be searched, for each that has been.
    pub waiting: f64,
}

pub struct Guide<'a> {
    puzzle: &'a Puzzle,
    query: Query,
    clock: Clock,
    shared: Sharing<'a>,
    pub bounds: Option<Arc<Bounds>>,
    /// Whether even the first tables did not fit.
    lacks_room: bool,
    pub finder: Finder<'a>,
    /// For each method, the seconds that its last turn took for each layout that it was allowed.
    rates: FxHashMap<usize, f64>,
}

impl<'a> Guide<'a> {
    pub fn new(
        puzzle: &'a Puzzle,
        query: &Query,
        clock: Clock,
        shared: Sharing<'a>,
        known: Option<Path>,
    ) -> Self {
        let Context { deadline, max_states, .. } = query.context;
        let query = query.with(Context { deadline, max_states, ..query.context.aside() });
        let finder = Finder::new(puzzle, query.clone(), known);
        Self {
            puzzle,
            query,
            clock,
            shared,
            bounds: None,
            lacks_room: false,
            finder,
            rates: FxHashMap::default(),
        }
    }

    /// To be called when memory has been freed.
    pub fn unblock(&mut self) {
        self.lacks_room = false;
        self.finder.unblock();
    }

    /// Takes up larger tables if another search has built them, or else builds them if they are
    /// likely to pay. Returns whether there are new ones.
    pub fn improve_tables(&mut self, forecast: Forecast, pace: &mut Pace) -> Result<bool, Stop> {
        let (Query { metric, context, .. }, clock) = (&self.query, self.clock);
        let Sharing { tables, waiting } = self.shared;
        let own = self.bounds.as_ref().map_or(0, |bounds| bounds.table_size);
        tables.help(self.puzzle, context)?;
        if let Some(larger) = tables.get_larger(own, self.puzzle) {
            self.bounds = Some(larger);
            return Ok(true);
        }
        let size = (own * TABLE_GROWTH).max(context.tuning.table_size);
        let left = clock.seconds_left(context).unwrap_or(f64::INFINITY);
        let time_limit = |last: f64, spent: f64| {
            let (cost, ahead) = (last * COST_GROWTH, (forecast.total - pace.proving).min(left));
            let here = (spent + forecast.level.min(spent)).min(TABLE_SHARE * (spent + ahead));
            let most = here.max(TABLE_SHARE * spent * waiting);
            (cost <= most && cost < left / 2.0).then_some((OVERRUN.0 * cost).max(OVERRUN.1 * most))
        };
        let seconds = match own {
            0 => (!self.lacks_room).then_some(f64::INFINITY),
            _ => tables.judge_growth(time_limit).filter(|_| size <= MOST_ENTRIES),
        };
        let Some(seconds) = seconds.filter(|_| context.max_states.is_none_or(|most| most >= size))
        else {
            return Ok(false);
        };
        let (whole, began) = (context, Instant::now());
        let deadline = clock.after(seconds).into_iter().chain(whole.deadline).min();
        // Other searches of the family will lend their threads.
        let context = &Context { spare_threads: None, deadline, ..whole.clone() };
        let cost = || clock.since(began, ENTRY_WORK * size);
        let built = tables.build(self.puzzle, || {
            match Bounds::new(self.puzzle, *metric, size, &tables.budget, context) {
                Err(Stop::Limit(Limit::Memory)) => Ok(None),
                other => other.map(|bounds| Some((bounds, cost()))),
            }
        });
        pace.guiding += cost();
        if matches!(built, Err(Stop::Limit(Limit::Time))) && whole.check().is_ok() {
            tables.give_up_after(cost());
            return Ok(false);
        }
        let built = built?;
        self.lacks_room = built.is_none();
        self.bounds = built.or(self.bounds.take());
        Ok(!self.lacks_room)
    }

    /// Gives the finder a turn if that fits in about so many `seconds`. Returns whether it had one.
    pub fn find(
        &mut self,
        seconds: f64,
        forecast: Forecast,
        pace: &mut Pace,
    ) -> Result<bool, Stop> {
        let known = Knowledge { bounds: self.bounds.as_deref(), shortest: forecast.shortest };
        let Some(Turn { method, size, room, is_tube }) = self.finder.next_turn(known) else {
            return Ok(false);
        };
        let dearest = if is_tube { 0.0 } else { self.rates.values().copied().fold(0.0, f64::max) };
        let rate = self.rates.get(&method).copied().unwrap_or(dearest);
        // A turn that the deadline cuts short is lost whole, and one wide beam beats two narrow ones.
        let left = self.clock.seconds_left(&self.query.context).unwrap_or(f64::INFINITY);
        let fitting = (LAST_SHARE * left / rate) as u64;
        let gains_by_width = !is_tube && self.finder.best().is_some();
        let is_last = fitting < size || gains_by_width && fitting < LAST_GROWTH * size;
        let size = if is_last { fitting.min(room.max(size)).max(size / 64).max(1) } else { size };
        if rate * size as f64 >= seconds {
            return Ok(false);
        }
        let (began, before) = (Instant::now(), self.finder.effort);
        let result = self.finder.take_turn(known, size);
        let cost = self.clock.since(began, (self.finder.effort - before) * 2 * forecast.branching);
        pace.guiding += cost;
        self.rates.insert(method, cost / size as f64);
        result.map(|()| true)
    }
}

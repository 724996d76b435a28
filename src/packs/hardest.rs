//! Looks for the hardest puzzles of a game that is too large for a census.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rand::seq::IndexedRandom;

use super::climb::Climb;
use crate::common::error::{Error, Limit, Stop};
use crate::common::random::{self, Random};
use crate::engine::Query;
use crate::games::{Arrangement, Hardest, PuzzleMaker, Records};
use crate::run::progress::Progress;
use crate::search::schedule::run_all;

/// See [`Climb::patience`].
const PATIENCE: usize = 2000;
/// The number of climbs, if there is no timeout.
const CLIMBS: usize = 16;
/// A distance that no climb reaches.
const SUMMIT: u32 = u32::MAX / 2;

/// What the climbs share.
struct HardestSearch<'a> {
    maker: &'a PuzzleMaker,
    seed: u64,
    query: &'a Query,
    records: Records,
    begun: AtomicUsize,
    finished: AtomicUsize,
}

/// The hardest puzzle of each piece count that some climbs meet, and what ended them too early.
pub fn hardest_found(
    maker: &PuzzleMaker,
    seed: u64,
    query: &Query,
) -> Result<(Vec<Hardest>, Option<Limit>), Error> {
    let (records, begun, finished) = (Records::new(maker.rules), 0.into(), 0.into());
    let search = HardestSearch { maker, seed, query, records, begun, finished };
    let limit = search.run().err().map(Stop::into_limit).transpose()?;
    let found = search.records.by_count();
    // The timeout is how such a search is meant to end.
    let is_done = limit == Some(Limit::Time) && !found.is_empty();
    Ok((found, limit.filter(|_| !is_done)))
}

impl HardestSearch<'_> {
    fn is_timed(&self) -> bool {
        self.query.context.deadline.is_some()
    }

    fn run(&self) -> Result<(), Stop> {
        self.report(0);
        let quiet = self.query.context.quiet();
        let tasks = if self.is_timed() { rayon::current_num_threads() } else { CLIMBS };
        run_all(&Vec::from_iter(0..tasks), &quiet, |&task, context, concurrency| {
            let query = self.query.with(context.clone());
            let mut numbers = std::iter::repeat_with(|| self.begun.fetch_add(1, Relaxed));
            concurrency.attempt(match self.is_timed() {
                true => numbers.try_for_each(|number| self.climb(number, &query)),
                false => self.climb(task, &query),
            })
        })
    }

    fn climb(&self, number: usize, query: &Query) -> Result<(), Stop> {
        let mut random = random::stream(self.seed, [number, usize::MAX]);
        // What the records hold depends on timing, so only a timed search may build on them.
        let first = (self.is_timed() && number % 2 == 1).then(|| self.record(&mut random));
        let effort = 1 + (number % 4 / 2) as u64;
        let mut climb =
            Climb { maker: self.maker, query, random, aim: SUMMIT, patience: PATIENCE, effort };
        climb.run(first.flatten(), &mut |rated| {
            self.records.offer_arrangement(rated.distance, &rated.arrangement);
        })?;
        self.report(self.finished.fetch_add(1, Relaxed) + 1);
        Ok(())
    }

    /// The hardest of three puzzles that hold a record.
    fn record(&self, random: &mut Random) -> Option<Arrangement> {
        let held = self.records.by_count();
        let rivals = [(); 3].map(|()| held.choose(random));
        let best = rivals.into_iter().flatten().max_by_key(|hardest| hardest.distance)?;
        Some(Arrangement::read(&best.board))
    }

    fn report(&self, climbs: usize) {
        let (done, total) = (climbs as u64, (!self.is_timed()).then_some(CLIMBS as u64));
        let best = self.records.greatest();
        self.query.context.report(Progress { done, total, best, ..Progress::default() });
    }
}

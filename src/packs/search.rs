//! Fills a pack by climbing, in a game that is too large to list.
//!
//! Each level has its own streams of random numbers, one for each climb that it takes. Levels are
//! admitted in order, so the pack is the same at any number of threads.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, MutexGuard};

use rand::seq::IndexedRandom;

use super::climb::{Climb, Rated};
use super::draw::{Draw, Quota};
use super::excluded::piece_set;
use super::pack::{Pack, Scarcity, Shortfall};
use crate::common::error::Stop;
use crate::common::random;
use crate::engine::Query;
use crate::games::{Arrangement, Hardest, PuzzleMaker};
use crate::piece_sets::CensusError;
use crate::puzzle::Puzzle;
use crate::run::progress::Progress;
use crate::search::schedule::run_all;

/// A level is given up after so many climbs.
const MOST_CLIMBS: usize = 48;
/// After so many, it climbs down from a puzzle of the census, if there is one.
const UNAIDED_CLIMBS: usize = 8;
/// After every so many, it takes on larger components.
const CLIMBS_PER_EFFORT: usize = 16;
/// See [`Climb::patience`].
const PATIENCE: usize = 600;

/// The place of one level in a pack.
struct Slot<'a> {
    quota: &'a Quota,
    climbs: usize,
    /// Whether any puzzle on the way has been hard enough.
    was_reached: bool,
    state: SlotState,
}

enum SlotState {
    Open,
    Found(Puzzle),
    Admitted(Puzzle),
    Missing(Scarcity),
}

/// What the climbs for one pack share.
struct PackSearch<'a> {
    maker: &'a PuzzleMaker,
    draw: &'a Draw,
    /// The hardest puzzles of the game, if they are known.
    census: Option<&'a [Hardest]>,
    query: &'a Query,
    /// In rising order of their least distance.
    slots: Vec<Mutex<Slot<'a>>>,
    /// The first slot that no climb could fill. Those after it are no easier.
    first_hopeless: AtomicUsize,
    found: AtomicU64,
}

pub fn search_pack(
    maker: &PuzzleMaker,
    draw: &Draw,
    census: Option<&[Hardest]>,
    query: &Query,
) -> Result<Pack, CensusError> {
    let greatest = census.map(|all| all.iter().map(|puzzle| puzzle.distance).max().unwrap_or(0));
    let (quotas, _lease) = draw.rising_quotas(greatest, &query.context.budget)?;
    let slots = quotas.iter().flat_map(|quota @ Quota { distances, count }| {
        let state = move || match greatest.filter(|&most| distances.least() > most as usize) {
            Some(most) => SlotState::Missing(Scarcity::TooHard(most)),
            None => SlotState::Open,
        };
        (0..*count)
            .map(move |_| Mutex::new(Slot { quota, climbs: 0, was_reached: false, state: state() }))
    });
    let (slots, first_hopeless, found) = (slots.collect(), usize::MAX.into(), 0.into());
    let search = PackSearch { maker, draw, census, query, slots, first_hopeless, found };
    let limit = search.run().err().map(Stop::into_limit).transpose()?;

    let (mut levels, mut lacks) = (Vec::new(), Vec::new());
    for slot in search.slots {
        let Slot { quota, state, .. } = slot.into_inner().expect("no panic");
        let lack = |cause| Shortfall { distances: quota.distances.clone(), missing: 1, cause };
        match state {
            SlotState::Admitted(level) => levels.push(level),
            SlotState::Missing(cause) => lacks.push(lack(cause)),
            SlotState::Open | SlotState::Found(_) => lacks.push(lack(Scarcity::Stopped)),
        }
    }
    Ok(Pack { limit, ..Pack::new(levels, lacks, query.metric) })
}

impl<'a> PackSearch<'a> {
    fn slot(&self, number: usize) -> MutexGuard<'_, Slot<'a>> {
        self.slots[number].lock().expect("no panic")
    }

    /// Fills the open slots at once, admits their levels in order, and goes on with those that
    /// repeat a piece set.
    fn run(&self) -> Result<(), Stop> {
        let quiet = self.query.context.quiet();
        let mut piece_sets: HashSet<_> = self.draw.excluded.iter().map(piece_set).collect();
        loop {
            let is_open = |&number: &usize| matches!(self.slot(number).state, SlotState::Open);
            let open: Vec<_> = (0..self.slots.len()).filter(is_open).collect();
            if open.is_empty() {
                return Ok(());
            }
            self.report(0);
            let filled = run_all(&open, &quiet, |&number, context, concurrency| {
                concurrency.attempt(self.fill(number, &self.query.with(context.clone())))
            });
            let first_hopeless = self.first_hopeless.swap(usize::MAX, Relaxed);
            for number in open {
                let slot = &mut *self.slot(number);
                slot.state = match std::mem::replace(&mut slot.state, SlotState::Open) {
                    // Whether a later slot was filled in time is a matter of chance.
                    _ if number >= first_hopeless => SlotState::Missing(Scarcity::NotFound),
                    SlotState::Found(level) if piece_sets.insert(piece_set(&level)) => {
                        SlotState::Admitted(level)
                    }
                    SlotState::Found(_) => {
                        self.found.fetch_sub(1, Relaxed);
                        match slot.climbs {
                            MOST_CLIMBS => SlotState::Missing(Scarcity::Repeated),
                            _ => SlotState::Open,
                        }
                    }
                    other => other,
                };
            }
            filled?;
        }
    }

    fn report(&self, more: u64) {
        let (done, total) = (self.found.fetch_add(more, Relaxed) + more, self.slots.len() as u64);
        self.query.context.report(Progress { done, total: Some(total), ..Progress::default() });
    }

    fn fill(&self, number: usize, query: &Query) -> Result<(), Stop> {
        let slot = &mut *self.slot(number);
        while slot.climbs < MOST_CLIMBS && number < self.first_hopeless.load(Relaxed) {
            let level = self.climb(number, slot, query)?;
            slot.climbs += 1;
            if let Some(Rated { distance, arrangement }) = level {
                let puzzle = self.maker.rules.puzzle(&arrangement);
                slot.state = SlotState::Found(Puzzle { par: Some(distance), ..puzzle });
                self.report(1);
                return Ok(());
            }
        }
        slot.state = SlotState::Missing(Scarcity::NotFound);
        if !slot.was_reached {
            self.first_hopeless.fetch_min(number, Relaxed);
        }
        Ok(())
    }

    /// One try at a slot's level.
    fn climb(&self, number: usize, slot: &mut Slot, query: &Query) -> Result<Option<Rated>, Stop> {
        let Slot { quota: quota @ Quota { distances, .. }, climbs, .. } = *slot;
        let (maker, mut random) = (self.maker, random::stream(self.draw.seed, [number, climbs]));
        let Some(aim) = quota.aim(maker.rules.grid.area(), &mut random) else { return Ok(None) };
        let known = self.census.filter(|_| climbs >= UNAIDED_CLIMBS).unwrap_or_default();
        let known =
            Vec::from_iter(known.iter().filter(|it| it.distance as usize >= distances.least()));
        let first = known.choose(&mut random).map(|hardest| Arrangement::read(&hardest.board));

        let effort = (1 + climbs / CLIMBS_PER_EFFORT) as u64;
        let mut climb = Climb { maker, query, random, aim, patience: PATIENCE, effort };
        let mut best: Option<Rated> = None;
        climb.run(first, &mut |rated| {
            slot.was_reached |= rated.distance as usize >= distances.least();
            let gap = |rated: &Rated| rated.distance.abs_diff(aim);
            if distances.contains(rated.distance as usize)
                && best.as_ref().is_none_or(|best| gap(rated) < gap(best))
            {
                best = Some(rated.clone());
            }
        })?;
        match best {
            Some(best) if self.draw.minimal => climb.strip(best),
            other => Ok(other),
        }
    }
}

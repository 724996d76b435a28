//! Keeps the levels of a pack some moves apart.

use rustc_hash::{FxHashMap, FxHashSet};

use super::excluded::FINGERPRINT_BYTES;
use crate::common::error::{Limit, Stop};
use crate::engine::Query;
use crate::explore::Surroundings;
use crate::puzzle::{Fingerprint, Fingerprinter, Puzzle};
use crate::run::memory::Lease;
use crate::search::Context;

/// A level, and the layouts that were searched only to find them too near it.
struct Claimant {
    puzzle: Puzzle,
    wasted: u64,
    /// The waste at which all that is too near it is next worth listing.
    due: u64,
}

/// A candidate is searched half way to the levels. If one level turns down many, it is searched the
/// whole way, so that any more are known by a look-up.
pub struct PackSpacing {
    apart: u32,
    levels: Vec<Claimant>,
    /// The inner surroundings of the levels, each with its level's index.
    claimed: FxHashMap<Fingerprint, usize>,
    too_near: FxHashSet<Fingerprint>,
    lease: Lease,
}

impl PackSpacing {
    /// Even if `apart` is 0, no layout is taken twice.
    pub fn new(apart: u32, query: &Query) -> Self {
        let (levels, claimed, too_near) = Default::default();
        Self {
            apart: apart.max(1),
            levels,
            claimed,
            too_near,
            lease: query.context.budget.empty_lease(),
        }
    }

    /// The puzzle's surroundings, unless it is too near a level.
    pub fn room_for(
        &mut self,
        puzzle: &Puzzle,
        query: &Query,
    ) -> Result<Option<Surroundings>, Stop> {
        if self.too_near.contains(&Fingerprinter::new(&puzzle.family).identity(&puzzle.start.0)) {
            return Ok(None);
        }
        let around = Surroundings::new(puzzle, self.apart, query)?;
        let owners = around.all().iter().filter_map(|layout| self.claimed.get(layout));
        let Some(&owner) = owners.min() else { return Ok(Some(around)) };
        let level = &mut self.levels[owner];
        level.wasted += around.all().len() as u64;
        if level.wasted >= level.due {
            let capped =
                query.with(Context { max_states: Some(level.wasted), ..query.context.clone() });
            level.due = 4 * level.wasted;
            match Surroundings::new(
                &level.puzzle,
                (self.apart - 1).saturating_mul(2).max(1),
                &capped,
            ) {
                // This only saves time, so it leaves half of the memory to the rest.
                Ok(all)
                    if 2 * all.all().len() * FINGERPRINT_BYTES < query.context.budget.free() =>
                {
                    self.lease.grow(all.all().len() * FINGERPRINT_BYTES)?;
                    self.too_near.extend(all.all());
                    level.due = u64::MAX;
                }
                Ok(_) | Err(Stop::Limit(Limit::States | Limit::Memory)) => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(None)
    }

    pub fn claim(&mut self, puzzle: &Puzzle, around: &Surroundings) -> Result<(), Limit> {
        self.lease.grow(around.inner().len() * FINGERPRINT_BYTES)?;
        self.claimed.extend(around.inner().iter().map(|&layout| (layout, self.levels.len())));
        self.levels.push(Claimant { puzzle: puzzle.clone(), wasted: 0, due: 0 });
        Ok(())
    }
}

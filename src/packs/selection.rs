//! Admits levels to a pack one by one, if they are minimal and far enough from the others.

use rustc_hash::FxHashSet;

use super::draw::Draw;
use super::pack::Scarcity;
use super::probe::is_spare;
use crate::common::error::Stop;
use crate::engine::Query;
use crate::explore::Surroundings;
use crate::puzzle::{Fingerprint, Puzzle};
use crate::run::memory::Lease;
use crate::run::parallel;

/// A fingerprint in a set, while that doubles.
const FINGERPRINT_BYTES: usize = 48;

pub struct Selection<'a> {
    draw: &'a Draw,
    query: &'a Query,
    /// The inner surroundings of every level so far.
    claimed: FxHashSet<Fingerprint>,
    lease: Lease,
}

impl<'a> Selection<'a> {
    pub fn new(draw: &'a Draw, query: &'a Query) -> Self {
        Self {
            draw,
            query,
            claimed: FxHashSet::default(),
            lease: query.context.budget.empty_lease(),
        }
    }

    /// The first `count` candidates that can be admitted, and why there are no more if `tried_all`
    /// says whether there are other layouts. Each candidate has its par.
    pub fn admit(
        &mut self,
        mut candidates: impl Iterator<Item = Puzzle>,
        count: usize,
        tried_all: bool,
    ) -> Result<(Vec<Puzzle>, Scarcity), Stop> {
        let (mut levels, mut near, mut not_minimal) = (Vec::new(), false, false);
        while levels.len() < count {
            let some: Vec<_> = candidates.by_ref().take(rayon::current_num_threads()).collect();
            if some.is_empty() {
                break;
            }
            let verdicts = match self.draw.minimal {
                true => parallel::map(some.iter(), |puzzle| is_minimal(puzzle, self.query)),
                false => some.iter().map(|_| Ok(true)).collect(),
            };
            for (puzzle, is_minimal) in some.into_iter().zip(verdicts) {
                if levels.len() == count {
                    break;
                } else if !is_minimal? {
                    not_minimal = true;
                } else if !self.claim(&puzzle)? {
                    near = true;
                } else {
                    levels.push(puzzle);
                }
            }
        }
        let rejected = Scarcity::Rejected { near, not_minimal, tried_all };
        Ok((levels, if near || not_minimal { rejected } else { Scarcity::NoMoreLayouts }))
    }

    /// Returns whether the puzzle is far enough from every level. If so, it becomes one.
    fn claim(&mut self, puzzle: &Puzzle) -> Result<bool, Stop> {
        if self.draw.apart <= 1 {
            return Ok(true);
        }
        let around = Surroundings::new(puzzle, self.draw.apart, self.query)?;
        if around.all().iter().any(|layout| self.claimed.contains(layout)) {
            return Ok(false);
        }
        self.lease.grow(around.inner().len() * FINGERPRINT_BYTES)?;
        self.claimed.extend(around.inner());
        Ok(true)
    }
}

fn is_minimal(puzzle: &Puzzle, query: &Query) -> Result<bool, Stop> {
    for piece in 0..puzzle.marks.len() {
        if is_spare(puzzle, piece, puzzle.par.unwrap_or(0), query)? {
            return Ok(false);
        }
    }
    Ok(true)
}

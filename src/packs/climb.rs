//! Climbs from a random puzzle towards one of a chosen distance.
//!
//! Each turn makes a small change, searches the whole component that results, and moves to its
//! layout that is nearest to the distance. A change for the worse is sometimes kept, so that the
//! climb can leave a small hill. Effort is counted in turns and layouts and never in time, so a seed
//! always gives the same climb.

use rand::RngExt;

use super::probe::{StartWanted, best_start, is_spare};
use crate::common::error::{Limit, Stop};
use crate::common::random::Random;
use crate::engine::Query;
use crate::games::{Arrangement, PuzzleMaker, Shapes};
use crate::search::Context;

/// A turn has so many tries at making a puzzle that the game admits.
const TRIES: usize = 64;
/// The turns at finding a first puzzle among the promising mixes of pieces, and then among all.
const FIRST_TURNS: [usize; 2] = [2000, 500];
/// A search is allowed the layouts for the distance in hand, and for so many more moves.
const SPARE_MOVES: u64 = 10;
/// The most layouts to search in finding out whether a piece is spare.
const MOST_STATES_WITHOUT_A_PIECE: u64 = 1 << 20;

/// A start, and its optimum.
#[derive(Clone)]
pub struct Rated {
    pub distance: u32,
    pub arrangement: Arrangement,
}

pub struct Climb<'a> {
    pub maker: &'a PuzzleMaker,
    pub query: &'a Query,
    pub random: Random,
    /// The distance to reach.
    pub aim: u32,
    /// The climb ends after so many turns that come no nearer.
    pub patience: usize,
    /// Multiplies the size of the largest component that is worth a search.
    pub effort: u64,
}

impl Climb<'_> {
    /// Climbs from `first`, or else from a random puzzle. `visit` sees each puzzle that is rated.
    pub fn run(
        &mut self,
        first: Option<Arrangement>,
        visit: &mut dyn FnMut(&Rated),
    ) -> Result<(), Stop> {
        let first = match first {
            Some(given) => self.rate(&given, 0, None)?,
            None => self.random_first()?,
        };
        let Some(mut current) = first else { return Ok(()) };
        visit(&current);
        let most_empty = self.maker.most_empty(&current.arrangement);
        let (mut least_gap, mut idle) = (current.distance.abs_diff(self.aim), 0);
        while least_gap > 0 && idle < self.patience {
            self.query.context.check()?;
            idle += 1;
            let vary = |_| self.maker.vary(&current.arrangement, most_empty, &mut self.random);
            let Some(tried) = (0..TRIES).find_map(vary) else { continue };
            let height = current.distance;
            // A change that halves the distance would hardly ever be kept.
            let (least, most_states) = (height.min(self.aim) / 2, self.most_states(height));
            let Some(rated) = self.rate(&tried, least, Some(most_states))? else { continue };
            visit(&rated);
            let gap = rated.distance.abs_diff(self.aim);
            if gap < least_gap {
                (least_gap, idle) = (gap, 0);
            }
            if gap <= height.abs_diff(self.aim) + self.slack(height) {
                current = rated;
            }
        }
        Ok(())
    }

    /// The first random puzzle that has a solution.
    fn random_first(&mut self) -> Result<Option<Rated>, Stop> {
        for (any_mix, turns) in [false, true].into_iter().zip(FIRST_TURNS) {
            for _ in 0..turns {
                self.query.context.check()?;
                let make = |_| self.maker.random(any_mix, &mut self.random);
                let Some(tried) = (0..TRIES).find_map(make) else { continue };
                if let Some(rated) = self.rate(&tried, 0, Some(self.most_states(0)))? {
                    return Ok(Some(rated));
                }
            }
        }
        Ok(None)
    }

    fn most_states(&self, height: u32) -> u64 {
        self.effort * self.maker.layouts_per_move() * (SPARE_MOVES + u64::from(height))
    }

    /// How much worse a change may be. Each further unit is a quarter as likely, and a unit is a
    /// thirty-second of the height.
    fn slack(&mut self, height: u32) -> u32 {
        self.random.random::<u64>().trailing_zeros() / 2 * (1 + height / 32)
    }

    /// Runs a search, which gives nothing if it passes so many layouts.
    fn capped<T>(
        &self,
        max_states: Option<u64>,
        search: impl FnOnce(&Query) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        match search(&self.query.with(Context { max_states, ..self.query.context.clone() })) {
            Err(Stop::Limit(Limit::States)) => Ok(None),
            other => other.map(Some),
        }
    }

    /// The best start in a puzzle's component, unless the puzzle takes fewer than `least` moves.
    fn rate(
        &mut self,
        tried: &Arrangement,
        least: u32,
        most_states: Option<u64>,
    ) -> Result<Option<Rated>, Stop> {
        let rules = &self.maker.rules;
        let is_anchored = rules.shapes == Shapes::Polyominoes;
        let wanted = StartWanted {
            distance: self.aim,
            least,
            is_anchored,
            seed: self.random.random::<u64>(),
        };
        let puzzle = rules.puzzle(tried);
        let best = self.capped(most_states, |query| best_start(&puzzle, wanted, query))?;
        Ok(best.flatten().map(|(distance, corners)| Rated {
            distance,
            arrangement: Arrangement::read(&puzzle.draw(&corners)),
        }))
    }

    /// Takes away every piece whose absence leaves the optimum as it is. One pass is enough: a piece
    /// that is needed is still needed once another has gone.
    pub fn strip(&self, mut rated: Rated) -> Result<Option<Rated>, Stop> {
        for at in (1..rated.arrangement.pieces.len()).rev() {
            let puzzle = self.maker.rules.puzzle(&rated.arrangement);
            let first = rated.arrangement.pieces[at].trailing_zeros() as usize;
            let mut placed = puzzle.family.pieces().zip(&puzzle.start.0);
            let piece = placed.position(|(kind, &at)| kind.shape.first_cell(at).index() == first);
            let piece = piece.expect("the puzzle has every piece of its arrangement");
            let test = |query: &Query| is_spare(&puzzle, piece, rated.distance, query);
            match self.capped(Some(MOST_STATES_WITHOUT_A_PIECE), test)? {
                Some(true) => _ = rated.arrangement.pieces.remove(at),
                Some(false) => {}
                None => return Ok(None),
            }
        }
        Ok(Some(rated).filter(|rated| self.maker.admits(&rated.arrangement)))
    }
}

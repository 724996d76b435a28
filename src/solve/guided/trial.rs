//! What every search for a good solution needs.

use super::meter::Meter;
use super::path::Path;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::Engine;
use crate::puzzle::Puzzle;
use crate::search;
use crate::search::{Bfs, Context};

/// A solution, or else the fewest steps that the goal's pieces had left, as far as that is known.
pub type Arrival = Result<Path, u32>;

/// One attempt at a puzzle, in memory and in this process alone.
pub struct Trial<'a, K> {
    pub puzzle: &'a Puzzle,
    /// It folds nothing.
    pub engine: &'a Engine<K>,
    pub context: &'a Context,
    pub meter: &'a Meter,
}

impl<K: Bits> Trial<'_, K> {
    pub fn start(&self) -> K {
        self.engine.key(&self.puzzle.start.0)
    }

    /// About `wanted` keys of the frontier, drawn by their hash, and what share of it they are.
    pub fn sample(&self, search: &Bfs<K>, wanted: u64) -> Result<(Vec<K>, f64), Stop> {
        let cut = (wanted as f64 / search.width() as f64 * u64::MAX as f64) as u64;
        let is_drawn = |key: &&K| search::hash(**key) <= cut;
        let drawn = search.pick(&|keys, drawn| drawn.extend(keys.iter().filter(is_drawn)))?;
        let share = drawn.len() as f64 / search.width() as f64;
        Ok((drawn, share))
    }

    /// A path from the start, if the frontier has a goal layout.
    pub fn arrival(&self, search: &Bfs<K>) -> Result<Option<Path>, Stop> {
        let goals = search.pick(&|keys, goals| self.engine.goals(keys, goals))?;
        let Some(goal) = goals.into_iter().min() else { return Ok(None) };
        Ok(Some(Path::of_keys(self.puzzle, self.engine, &search.trace(self.engine, goal)?)))
    }
}

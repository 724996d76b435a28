//! The packs of given piece sets.

use super::draw::Draw;
use super::pack::Pack;
use super::sample::sample_pack;
use super::walk::walk_pack;
use crate::common::error::Error;
use crate::explore::RatedBoard;
use crate::piece_sets::{CensusError, CensusOptions, PieceSets, SetResult};
use crate::puzzle::{Floor, Puzzle};
use crate::run::options::Options;
use crate::store::Shard;

impl PieceSets {
    /// Draws puzzles with their pars, easiest first. The draw is uniform among the layouts that
    /// differ by more than a reflection. The levels of one puzzle that is too large for a census come
    /// from [random walks](Pack::is_walked) instead.
    ///
    /// # Errors
    ///
    /// If there is no goal, the census of a board would not fit in memory, or a limit comes before the
    /// first draw. For a later one, see [`Pack::limit`].
    pub fn pack(&self, draw: &Draw, options: &Options) -> Result<Pack, CensusError> {
        self.require_goal()?;
        options.run(|query| match self.plan(Shard::WHOLE, &query) {
            Err(CensusError::TooLarge { .. } | CensusError::Uncountable { .. })
                if self.is_one_puzzle() =>
            {
                walk_pack(self.model(), draw, &query)
            }
            plan => sample_pack(&plan?, self.model(), draw, &query),
        })?
    }

    /// The hardest puzzle of each piece set, with its par.
    ///
    /// # Errors
    ///
    /// As for [`pack`](Self::pack).
    pub fn hardest(&self, options: &Options) -> Result<Pack, CensusError> {
        self.require_goal()?;
        let census = self.census(CensusOptions::new(), options)?;
        census.limit.map_or(Ok(()), |limit| Err(Error::Stopped(limit)))?;
        // Counted on the floor, since the model's own start may hide one.
        let gates = self.model().family.floor.iter().filter(|&&floor| floor == Floor::Gate).count();
        let shows_gates = |layout: &RatedBoard| layout.board.concat().matches('-').count() == gates;
        let level = |set: SetResult| {
            let hardest = set.totals.hardest.into_iter().find(shows_gates)?;
            Some(Puzzle { par: Some(hardest.distance), ..self.model().with_board(&hardest.board) })
        };
        let levels = census.sets.into_iter().filter_map(level).collect();
        Ok(Pack::of_hardest(levels, None, options.metric))
    }

    fn require_goal(&self) -> Result<(), Error> {
        self.model().family.has_goal().then_some(()).ok_or(Error::NoGoal)
    }
}

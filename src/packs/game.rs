//! The packs of a whole game.

use super::draw::Draw;
use super::hardest::hardest_found;
use super::pack::Pack;
use super::search::search_pack;
use crate::common::error::Error;
use crate::engine::Query;
use crate::games::{self, Arrangement, Game, Hardest, PuzzleMaker};
use crate::piece_sets::CensusError;
use crate::puzzle::Puzzle;
use crate::run::options::Options;
use crate::search::Context;
use crate::store::Shard;

impl Game {
    /// Searches for puzzles at the distances of `draw`, easiest first. They are no uniform sample.
    /// No level can be reached from another, or from another's mirror image. Progress is counted in
    /// levels.
    ///
    /// # Errors
    ///
    /// If the request is impossible. A limit on the way is no error: see [`Pack::limit`].
    pub fn pack(&self, draw: &Draw, options: &Options) -> Result<Pack, CensusError> {
        let maker = self.maker()?;
        options.run(|query| {
            search_pack(&maker, draw, Self::quick_census(&maker, &query)?.as_deref(), &query)
        })?
    }

    /// A hard puzzle for each piece count, in rising order of count.
    ///
    /// On a small board these come from a census, and are the hardest that there are. Otherwise they
    /// are the hardest that a search from `seed` finds before the timeout, or with a fixed effort if
    /// there is no timeout.
    ///
    /// # Errors
    ///
    /// As for [`pack`](Self::pack).
    pub fn hardest(&self, seed: u64, options: &Options) -> Result<Pack, CensusError> {
        let maker = self.maker()?;
        let (found, limit) = options.run(|query| match maker.is_small() {
            true => games::census(maker.rules, maker.slice, Shard::WHOLE, &query)
                .map(|census| (census.by_count.clone(), census.limit())),
            false => Ok(hardest_found(&maker, seed, &query)?),
        })??;
        let level = |hardest: Hardest| {
            let puzzle = maker.rules.puzzle(&Arrangement::read(&hardest.board));
            Puzzle { par: Some(hardest.distance), ..puzzle }
        };
        Ok(Pack::of_hardest(found.into_iter().map(level).collect(), limit, options.metric))
    }

    /// The hardest puzzles, if it takes only a moment to find them.
    fn quick_census(
        maker: &PuzzleMaker,
        query: &Query,
    ) -> Result<Option<Vec<Hardest>>, CensusError> {
        if !maker.is_small() {
            return Ok(None);
        }
        let query = query.with(Context { storage: None, ..query.context.quiet() });
        let census = games::census(maker.rules, maker.slice, Shard::WHOLE, &query)?;
        census.limit().map_or(Ok(Some(census.by_count)), |limit| Err(Error::Stopped(limit).into()))
    }
}

//! The piece sets that a caller chooses, and what can be asked about them.

use super::error::CensusError;
use super::layout_counts::LayoutCounts;
use super::plan::CensusPlan;
use super::results::{Census, Subject};
use super::sets::{Filter, PieceSet};
use crate::common::error::Error;
use crate::engine::Query;
use crate::puzzle::{MAX_PIECES, Puzzle, Size};
use crate::run::options::Options;
use crate::store::Shard;

/// How much of a census to take, and in what detail.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct CensusOptions {
    components: bool,
    shard: Option<Shard>,
}

impl CensusOptions {
    /// The figures of every piece set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lists each component, with its size and its hardest layout.
    pub fn components(self, components: bool) -> Self {
        Self { components, ..self }
    }

    /// Takes only one shard's share of the piece sets. See [`Census::write_shard`].
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }
}

/// A board, a goal, and one or more sets of pieces to arrange there in every way.
#[derive(Clone, Debug)]
pub struct PieceSets {
    name: Option<String>,
    /// A puzzle with the board, the goal and the rules.
    model: Puzzle,
    /// Without a filter, the one set is the model's own.
    filter: Option<Filter>,
}

impl PieceSets {
    /// A puzzle's own pieces, on its own board and under its rules.
    pub fn of(puzzle: &Puzzle) -> Self {
        let name = puzzle.name.clone().unwrap_or_else(|| puzzle.board().join("/"));
        Self { name: Some(name), model: puzzle.clone(), filter: None }
    }

    /// Every set of one 2x2, dominoes, squares and two or more empty cells that passes the filter.
    /// `goal` is the row and column, from 0, that the 2x2's top left cell must reach. The default
    /// is the bottom centre.
    ///
    /// # Errors
    ///
    /// If the board or the goal is impossible.
    pub fn standard(
        width: u16,
        height: u16,
        goal: Option<(usize, usize)>,
        filter: Filter,
    ) -> Result<Self, CensusError> {
        let size = Size { width, height };
        if width < 2 || height < 2 || !(6..=MAX_PIECES).contains(&size.area()) {
            return Err(CensusError::BoardSize);
        }
        let (bottom, right) = (usize::from(height) - 2, usize::from(width) - 2);
        let centre = right.is_multiple_of(2).then_some((bottom, right / 2));
        let (row, column) = goal.or(centre).ok_or(CensusError::NoCentre)?;
        if row > bottom || column > right {
            return Err(CensusError::GoalOffBoard);
        }
        let model = PieceSet::bare(size, size.cell(row as u16, column as u16));
        Ok(Self { name: None, model, filter: Some(filter) })
    }

    /// A puzzle that has the board, the goal and the rules of these sets.
    pub fn model(&self) -> &Puzzle {
        &self.model
    }

    /// Counts the layouts, their components and their distances from the goal. With a work folder,
    /// each finished piece set is kept there.
    ///
    /// # Errors
    ///
    /// If it would not fit in memory, or the work folder cannot be used. A limit on the way is no
    /// error: see [`Census::limit`].
    pub fn census(&self, scope: CensusOptions, options: &Options) -> Result<Census, CensusError> {
        options.run(|query| self.census_with(scope, &query))?
    }

    pub(crate) fn census_with(
        &self,
        scope: CensusOptions,
        query: &Query,
    ) -> Result<Census, CensusError> {
        let shard = scope.shard.unwrap_or(Shard::WHOLE);
        let (size, goal_pieces) = (self.model.family.size, self.model.goal_pieces());
        let subject = Subject { name: self.name.clone(), size, metric: query.metric, goal_pieces };
        let plan = match self.plan(shard, query) {
            Err(CensusError::Search(Error::Stopped(limit))) => {
                let mut census = Census::new(subject, Vec::new(), Some(limit));
                census.usage = query.usage(0, 0);
                return Ok(census);
            }
            plan => plan?,
        };
        let (sets, limit) = plan.run(scope.components, query)?;
        let mut census = Census::new(subject, sets, limit);
        census.usage = query.usage(census.totals.solvable, 0);
        census.model = Some(self.model.clone());
        census.part = Some((shard, plan.job(scope.components, query)));
        Ok(census)
    }

    /// Only counts the layouts, which takes no search, so the goal makes no difference.
    ///
    /// # Errors
    ///
    /// If no set passes the filter, or a limit is reached.
    pub fn count(&self, options: &Options) -> Result<LayoutCounts, CensusError> {
        options.run(|query| LayoutCounts::new(self.name.clone(), &mut self.each(), &query))?
    }

    pub(crate) fn is_one_puzzle(&self) -> bool {
        self.filter.is_none()
    }

    pub(crate) fn plan(&self, shard: Shard, query: &Query) -> Result<CensusPlan, CensusError> {
        CensusPlan::new(self.each(), shard, &query.context)
    }

    fn each(&self) -> Box<dyn Iterator<Item = PieceSet> + '_> {
        let family = &self.model.family;
        match &self.filter {
            Some(filter) => {
                Box::new(PieceSet::standard(family.size, family.kinds[0].wanted[0], filter))
            }
            None => Box::new(std::iter::once(PieceSet::of(&self.model))),
        }
    }
}

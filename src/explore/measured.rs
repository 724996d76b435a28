//! An exploration together with the statistics of its graph.

use std::collections::BTreeMap;

use super::exploration::Exploration;
use super::graph::Graph;
use super::search::{Extras, Scope, explore};
use super::stats::Statistics;
use crate::common::error::{Error, Limit};
use crate::engine::Query;
use crate::puzzle::{Move, Puzzle};
use crate::run::options::Options;

/// A page shows the way to this many classes of exits.
pub const SHOWN_CLASSES: usize = 300;

/// What [`measure`](crate::measure()) finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measured {
    /// It may have finished although the statistics did not.
    pub exploration: Exploration,
    /// The statistics, or the limit that stopped them or the exploration.
    pub statistics: Result<Statistics, Limit>,
    /// A shortest way to each exit that a page shows, by its index.
    pub(crate) routes: BTreeMap<usize, Vec<Move>>,
}

impl Measured {
    /// With its statistics, or else as stopped by their limit.
    pub(crate) fn into_exploration(mut self) -> Exploration {
        match self.statistics {
            Ok(statistics) => self.exploration.statistics = Some(statistics),
            Err(limit) if self.exploration.details.take().is_some() => {
                self.exploration.cut_short(limit)
            }
            Err(_) => {}
        }
        self.exploration
    }
}

/// With whichever other `extras` are wanted.
pub fn measure(puzzle: &Puzzle, extras: Extras, query: &Query) -> Result<Measured, Error> {
    let mut exploration =
        explore(puzzle, Scope::Whole(Extras { statistics: true, ..extras }), query)?;
    let stopped = exploration.solution.limit().map(Err);
    let measured = exploration.details.as_mut().and_then(|details| details.statistics.take());
    let routes = exploration.details.as_mut().map(|details| std::mem::take(&mut details.routes));
    let statistics = measured.or(stopped).expect("it either finished or stopped");
    Ok(Measured { exploration, statistics, routes: routes.unwrap_or_default() })
}

impl Graph {
    /// Measures the graph by a search of its own, while the graph counts towards the memory ceiling.
    /// [`measure`](crate::measure()) gives the same without the graph.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit.
    pub fn statistics(&self, options: &Options) -> Result<Statistics, Error> {
        let options = options.holding(self.bytes);
        let options = Options { metric: self.metric, max_states: None, work_dir: None, ..options };
        options.run(|query| {
            let _lease = query.context.budget.lease(self.bytes).map_err(Error::Stopped)?;
            measure(&self.puzzle, Extras::default(), &query)?.statistics.map_err(Error::Stopped)
        })?
    }
}

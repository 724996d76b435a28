//! An exploration together with the statistics of its graph.

use super::exploration::Exploration;
use super::graph::Graph;
use super::stats::Statistics;
use crate::common::error::Error;
use crate::engine::Query;
use crate::solve::Outcome;

/// Measures the graph of an exploration that finished. If that reaches a limit, the exploration
/// counts as stopped by it.
pub fn add_statistics(explored: &mut Exploration, query: &Query) -> Result<(), Error> {
    if explored.solution.limit().is_some() {
        return Ok(());
    }
    let graph = Graph::search(&explored.solution.puzzle, query);
    match graph.and_then(|graph| Ok(Statistics::new(&graph, &query.context)?)) {
        Ok(statistics) => explored.statistics = Some(statistics),
        Err(stop) => {
            let outcome = &mut explored.solution.outcome;
            let too_few = outcome.optimal.and_then(|optimal| optimal.checked_sub(1));
            let layers = std::mem::take(&mut outcome.layers);
            *outcome = Outcome { layers, ..Outcome::stopped(stop.into_limit()?, too_few) };
            explored.details = None;
        }
    }
    Ok(())
}

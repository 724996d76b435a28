//! An exploration together with the statistics of its graph.

use super::exploration::Exploration;
use super::graph::Graph;
use super::stats::Statistics;
use crate::common::error::Error;
use crate::engine::Query;

/// Measures the graph of an exploration that finished. If that reaches a limit, the exploration
/// counts as stopped by it.
pub fn add_statistics(explored: &mut Exploration, query: &Query) -> Result<(), Error> {
    if explored.solution.limit().is_some() {
        return Ok(());
    }
    let graph = Graph::search(&explored.solution.puzzle, query);
    match graph.and_then(|graph| Ok(Statistics::new(&graph, &query.context)?)) {
        Ok(statistics) => explored.statistics = Some(statistics),
        Err(stop) => explored.cut_short(stop.into_limit()?),
    }
    Ok(())
}

//! Measures of a state graph. Each stands alone; none is a difficulty score.

use std::ops::{BitOr, Range};

use serde::{Deserialize, Serialize};

use super::graph::{Graph, NodeId};
use super::structure::{WeakPoints, weak_points};
use crate::common::error::{Error, Limit};
use crate::common::histogram::Histogram;
use crate::puzzle::Puzzle;
use crate::run::options::Options;
use crate::run::parallel;
use crate::search::Context;

/// A layout, and its distance from the goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RatedBoard {
    /// The fewest moves to the goal.
    pub distance: u32,
    /// A string for each row.
    pub board: Vec<String>,
}

/// The levels after the start at which optimal solutions have the fewest layouts to choose from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bottlenecks {
    /// That number of layouts.
    pub width: u64,
    /// The distances of those levels from the start.
    pub distances: Vec<usize>,
}

/// The moves that are open at one point of the solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    /// How many are legal.
    pub legal: usize,
    /// How many bring the goal nearer.
    pub closer: usize,
}

/// Measures of a [`Graph`]. Those that need a goal are `None` if none can be reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Statistics {
    /// A layout that is farthest from the goal.
    pub hardest_start: Option<RatedBoard>,
    /// The layouts at each distance from the goal.
    pub goal_distances: Option<Histogram>,
    /// The layouts that lie on some optimal solution.
    pub states_on_optimal_paths: Option<u64>,
    /// Those layouts at each distance from the start.
    pub optimal_layers: Option<Vec<u64>>,
    /// Where the optimal solutions have the least room.
    pub bottlenecks: Option<Bottlenecks>,
    /// One for each move of the solution.
    pub choices: Option<Vec<Choice>>,
    /// The layouts with each number of neighbours.
    pub branching: Histogram,
    /// The layouts with one neighbour.
    pub dead_ends: u64,
    /// The edges whose removal would split the graph.
    pub bridges: u64,
    /// The layouts whose removal would split the graph.
    pub cut_states: u64,
    /// The marks of the pieces that never move.
    pub fixed_pieces: Vec<char>,
}

impl Graph {
    /// Measures the graph, which counts towards the memory ceiling.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a limit.
    pub fn statistics(&self, options: &Options) -> Result<Statistics, Error> {
        options
            .holding(self.bytes)
            .run(|query| Statistics::new(self, &query.context))?
            .map_err(Error::Stopped)
    }
}

impl Statistics {
    pub(crate) fn new(graph: &Graph, context: &Context) -> Result<Self, Limit> {
        let _lease = context.budget.lease(graph.bytes)?;
        let puzzle = &graph.puzzle;
        let to_goal = |node| graph.to_goal(node).map(|distance| distance as usize);
        let count = || {
            let branching: Histogram =
                graph.nodes().map(|node| graph.neighbours(node).len()).collect();
            let goal_distances: Option<Histogram> = graph.nodes().map(to_goal).collect();
            (branching, goal_distances, fixed_pieces(puzzle, graph))
        };
        let (weak_points, (branching, goal_distances, fixed_pieces)) =
            parallel::join(|| weak_points(graph, context), count);
        let WeakPoints { bridges, cut_states } = weak_points?;
        let optimal_layers = to_goal(0).map(|optimal| optimal_layers(graph, optimal));
        Ok(Self {
            hardest_start: goal_distances
                .as_ref()
                .and_then(|all| hardest(puzzle, graph, all.highest()? as u32)),
            goal_distances,
            states_on_optimal_paths: optimal_layers.as_ref().map(|layers| layers.iter().sum()),
            bottlenecks: optimal_layers.as_deref().and_then(bottlenecks),
            optimal_layers,
            choices: to_goal(0).map(|_| choices(graph)),
            dead_ends: branching.count(1),
            branching,
            bridges,
            cut_states,
            fixed_pieces,
        })
    }
}

fn by_chunks<T: Send>(graph: &Graph, work: impl Fn(Range<NodeId>) -> T + Sync) -> Vec<T> {
    let chunks = parallel::chunks(0..graph.nodes().len(), 4096);
    parallel::map(chunks, |nodes| work(nodes.start as NodeId..nodes.end as NodeId))
}

fn hardest(puzzle: &Puzzle, graph: &Graph, distance: u32) -> Option<RatedBoard> {
    let least = by_chunks(graph, |nodes| {
        let farthest = nodes.filter(|&node| graph.to_goal(node) == Some(distance));
        farthest.map(|node| graph.layout(node)).min()
    });
    let layout = least.into_iter().flatten().min()?;
    Some(RatedBoard { distance, board: puzzle.draw(&layout.0) })
}

fn optimal_layers(graph: &Graph, optimal: usize) -> Vec<u64> {
    let levels = graph.levels().zip((0..=optimal as u32).rev());
    levels
        .map(|(nodes, left)| nodes.filter(|&node| graph.to_goal(node) == Some(left)).count() as u64)
        .collect()
}

fn bottlenecks(layers: &[u64]) -> Option<Bottlenecks> {
    let width = *layers[1..].iter().min()?;
    Some(Bottlenecks {
        width,
        distances: (1..layers.len()).filter(|&at| layers[at] == width).collect(),
    })
}

/// Follows the solution that every search gives, which steps each time to the least layout.
fn choices(graph: &Graph) -> Vec<Choice> {
    let (mut choices, mut node) = (Vec::new(), 0);
    loop {
        let (neighbours, left) = (graph.neighbours(node), graph.to_goal(node));
        let closer = neighbours.iter().copied().filter(|&next| graph.to_goal(next) < left);
        let Some(next) = closer.clone().min_by_key(|&next| graph.layout(next)) else {
            return choices;
        };
        choices.push(Choice { legal: neighbours.len(), closer: closer.count() });
        node = next;
    }
}

/// A piece that can ever move leaves its place empty of its kind in some layout.
fn fixed_pieces(puzzle: &Puzzle, graph: &Graph) -> Vec<char> {
    let Puzzle { family, start, marks, .. } = puzzle;
    let vacated = |node: NodeId| {
        let layout = graph.layout(node);
        let kinds = family.by_kind(&start.0).zip(family.by_kind(&layout.0));
        let gone =
            kinds.flat_map(|((_, then), (_, now))| then.iter().map(|cell| !now.contains(cell)));
        gone.enumerate().fold(0u128, |pieces, (piece, gone)| pieces | u128::from(gone) << piece)
    };
    // Usually every piece moves, and a few nodes from all over the graph show that.
    let mut moved = graph
        .nodes()
        .step_by(graph.nodes().len().div_ceil(1024))
        .map(vacated)
        .fold(0, BitOr::bitor);
    if (moved.count_ones() as usize) < marks.len() {
        moved = by_chunks(graph, |nodes| nodes.map(vacated).fold(0, BitOr::bitor))
            .into_iter()
            .fold(0, BitOr::bitor);
    }
    let mut fixed: Vec<_> = (0..marks.len())
        .filter(|piece| moved >> piece & 1 == 0)
        .map(|piece| marks[piece])
        .collect();
    fixed.sort_unstable();
    fixed
}

//! Measures of a state graph. Each stands alone; none is a difficulty score.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::graph::{Graph, NodeId};
use super::structure::{WeakPoints, weak_points};
use crate::error::Limit;
use crate::histogram::Histogram;
use crate::puzzle::{Move, Position, Puzzle};
use crate::search::Context;

/// A layout, and its distance from the goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RatedBoard {
    pub distance: u32,
    pub board: Vec<String>,
}

/// The levels after the start at which optimal solutions have the fewest layouts to choose from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bottlenecks {
    pub width: u64,
    pub distances: Vec<usize>,
}

/// The moves open at one point of the solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Choice {
    pub legal: usize,
    /// Those that bring the goal nearer.
    pub closer: usize,
}

/// The measures that need a goal are `None` if none can be reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Statistics {
    pub hardest_start: Option<RatedBoard>,
    /// Layouts at each distance from the goal.
    pub goal_distances: Option<Histogram>,
    pub states_on_optimal_paths: Option<u64>,
    /// The same at each distance from the start.
    pub optimal_layers: Option<Vec<u64>>,
    pub bottlenecks: Option<Bottlenecks>,
    /// One for each move of the solution.
    pub choices: Option<Vec<Choice>>,
    /// Layouts with each number of neighbours.
    pub branching: Histogram,
    pub dead_ends: u64,
    pub bridges: u64,
    pub cut_states: u64,
    pub fixed_pieces: Vec<char>,
}

impl Statistics {
    pub fn new(
        puzzle: &Puzzle,
        graph: &Graph,
        solution: Option<&[Move]>,
        context: &Context,
    ) -> Result<Self, Limit> {
        let (weak_points, fixed_pieces) =
            rayon::join(|| weak_points(graph, context), || fixed_pieces(puzzle, graph));
        let WeakPoints { bridges, cut_states } = weak_points?;
        let branching: Histogram = graph.nodes().map(|node| graph.neighbours(node).len()).collect();
        let to_goal = |node| graph.to_goal(node).map(|distance| distance as usize);
        let goal_distances: Option<Histogram> = graph.nodes().map(to_goal).collect();
        let optimal_layers = to_goal(0).map(|optimal| optimal_layers(graph, optimal));
        Ok(Self {
            hardest_start: goal_distances
                .as_ref()
                .and_then(|all| hardest(puzzle, graph, all.highest()? as u32)),
            goal_distances,
            states_on_optimal_paths: optimal_layers.as_ref().map(|layers| layers.iter().sum()),
            bottlenecks: optimal_layers.as_deref().and_then(bottlenecks),
            optimal_layers,
            choices: solution.map(|moves| choices(puzzle, graph, moves)),
            dead_ends: branching.count(1),
            branching,
            bridges,
            cut_states,
            fixed_pieces,
        })
    }
}

fn hardest(puzzle: &Puzzle, graph: &Graph, distance: u32) -> Option<RatedBoard> {
    let farthest =
        graph.nodes().into_par_iter().filter(|&node| graph.to_goal(node) == Some(distance));
    let layout = farthest.map(|node| graph.layout(node)).min()?;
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

fn choices(puzzle: &Puzzle, graph: &Graph, solution: &[Move]) -> Vec<Choice> {
    let mut position = Position::start(puzzle);
    let choice = |(made, turn): (usize, &Move)| {
        let node = graph.node(&position.layout().0, made);
        position.play(turn).expect("the solution is legal");
        let neighbours = graph.neighbours(node);
        let closer = neighbours.iter().filter(|&&next| graph.to_goal(next) < graph.to_goal(node));
        Choice { legal: neighbours.len(), closer: closer.count() }
    };
    solution.iter().enumerate().map(choice).collect()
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
    let moved = graph.nodes().into_par_iter().map(vacated).reduce(|| 0, |a, b| a | b);
    let mut fixed: Vec<_> = (0..marks.len())
        .filter(|piece| moved >> piece & 1 == 0)
        .map(|piece| marks[piece])
        .collect();
    fixed.sort_unstable();
    fixed
}

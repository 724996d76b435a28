//! Measures of a state graph. Each stands alone; none is a difficulty score.

use serde::{Deserialize, Serialize};

use crate::common::histogram::Histogram;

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

impl Bottlenecks {
    /// Of the layouts on optimal solutions at each distance.
    pub(super) fn of(layers: &[u64]) -> Option<Self> {
        let width = *layers[1..].iter().min()?;
        Some(Self {
            width,
            distances: (1..layers.len()).filter(|&at| layers[at] == width).collect(),
        })
    }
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

/// Measures of a state graph. Those that need a goal are `None` if none can be reached.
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

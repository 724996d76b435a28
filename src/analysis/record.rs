//! Results as the groups of fields that JSON shows. Commands and batch rows share them.

use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::to_raw_value;

use super::explore::{Details, Exploration};
use crate::puzzle::{Aim, Code, Puzzle};

/// A puzzle as it was read. The fields are those of the JSON input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AsRead {
    pub board: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
}

impl AsRead {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (goal, target) = match puzzle.goal_rows() {
            Some((Aim::Target, rows)) => (None, Some(rows)),
            other => (other.map(|(_, rows)| rows), None),
        };
        let rules = puzzle.rules.names().into_iter().map(String::from).collect();
        Self { board: puzzle.board(), goal, target, rules }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphCounts {
    pub states: u64,
    pub edges: Option<u64>,
    pub depth: Option<usize>,
    pub layers: Vec<u64>,
    pub goal_states: u64,
}

impl GraphCounts {
    pub fn new(graph: &Exploration) -> Self {
        let layers = graph.layers().to_vec();
        let depth = layers.len().checked_sub(1);
        Self {
            states: graph.states(),
            edges: graph.edges(),
            depth,
            layers,
            goal_states: graph.goal_states,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExitRecord {
    pub distance: u32,
    pub board: Vec<String>,
    pub mirror: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

impl ExitRecord {
    pub fn new(puzzle: &Puzzle, details: &Details, index: usize) -> Self {
        let exit = details.exits.get(index);
        let code =
            Code::of(&puzzle.family, details.exits.layout(index)).map(|code| code.to_string());
        Self { distance: exit.distance, board: exit.board, mirror: exit.mirror, code }
    }
}

/// The exits, each drawn only as it is written.
#[derive(Clone, Copy)]
pub struct ExitList<'a>(&'a Puzzle, &'a Details);

impl ExitList<'_> {
    fn iter(&self) -> impl Iterator<Item = ExitRecord> {
        (0..self.1.exits.len()).map(|index| ExitRecord::new(self.0, self.1, index))
    }
}

impl Serialize for ExitList<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // Written out in parallel, a batch at a time: there may be more of this than of the search.
        const BATCH: usize = 4096;
        let Self(puzzle, details) = *self;
        let written = |index| {
            to_raw_value(&ExitRecord::new(puzzle, details, index)).expect("the keys are strings")
        };
        let batch = |first| {
            (first..details.exits.len().min(first + BATCH))
                .into_par_iter()
                .with_min_len(256)
                .map(written)
                .collect::<Vec<_>>()
        };
        to.collect_seq((0..details.exits.len()).step_by(BATCH).flat_map(batch))
    }
}

/// What only a finished search that kept its levels can tell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrivals<E = Vec<ExitRecord>> {
    pub exits: E,
    pub exit_classes: usize,
    pub optimal_solutions: String,
}

impl<'a> Arrivals<ExitList<'a>> {
    pub fn new(puzzle: &'a Puzzle, details: &'a Details) -> Self {
        let optimal_solutions = details.optimal_solutions.to_string();
        Self {
            exits: ExitList(puzzle, details),
            exit_classes: details.exits.classes(),
            optimal_solutions,
        }
    }

    pub fn drawn(self) -> Arrivals {
        let Self { exits, exit_classes, optimal_solutions } = self;
        Arrivals { exits: exits.iter().collect(), exit_classes, optimal_solutions }
    }
}

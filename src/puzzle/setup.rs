//! What a drawing of a board leaves out.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Aim, Draft, Drawing, Goal, Puzzle, Rules};

/// The goal as it was drawn, the rules, the legend and any gates under the pieces. Stored results
/// keep this beside a board, so that a report can draw the puzzle. Defaults take no room.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    axis: bool,
    #[serde(skip_serializing_if = "Not::not")]
    split: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    legend: BTreeMap<char, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    covered_gates: Vec<[usize; 2]>,
}

fn drawing(lines: &str) -> Drawing {
    lines.lines().map(|row| row.chars().collect()).collect()
}

impl Setup {
    pub fn of(puzzle: &Puzzle) -> Self {
        let drawn = |wanted| match &puzzle.goal {
            Goal::Drawn(aim, rows) if *aim == wanted => Some(rows.join("\n")),
            _ => None,
        };
        let Rules { axis, split } = puzzle.rules;
        let legend = puzzle.legend().iter().cloned().collect();
        let (goal, target) = (drawn(Aim::Goal), drawn(Aim::Target));
        Self { goal, target, axis, split, legend, covered_gates: puzzle.covered_gates() }
    }

    /// The puzzle that starts from a board, whose rows are lines, if the two fit together.
    pub fn puzzle(&self, board: &str) -> Option<Puzzle> {
        let aimed = |aim, lines: &Option<String>| Some((aim, drawing(lines.as_ref()?)));
        let draft = Draft {
            rules: Rules { axis: self.axis, split: self.split },
            board: drawing(board),
            goal: aimed(Aim::Goal, &self.goal).or(aimed(Aim::Target, &self.target)),
            ..Draft::default()
        };
        let mut puzzle = draft.check().ok()?;
        puzzle.reading.legend = self.legend.clone().into_iter().collect();
        puzzle.add_gates(&self.covered_gates).then_some(puzzle)
    }
}

//! Solutions as the groups of fields that JSON shows. Single answers and batch rows share them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::bounds::Proof;
use super::solution::{Hint, Outcome, Solution, Status};
use super::verify::{IllegalMove, Length, Verdict};
use crate::common::error::Limit;
use crate::puzzle::{Aim, Draft, Goal, Metric, Move, Note, Puzzle, Rules, drawing};

/// A puzzle as it was read. The fields are those of the JSON input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PuzzleRecord {
    pub board: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
    /// What the author wrote, for each mark that the reader chose.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub legend: BTreeMap<char, String>,
    /// The row and column of each gate that `board` hides under a piece.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered_gates: Vec<[usize; 2]>,
}

impl PuzzleRecord {
    pub fn new(puzzle: &Puzzle) -> Self {
        let (goal, target) = match puzzle.goal_rows() {
            Some((Aim::Target, rows)) => (None, Some(rows)),
            other => (other.map(|(_, rows)| rows), None),
        };
        let rules = puzzle.rules.names().into_iter().map(String::from).collect();
        let legend = puzzle.legend().iter().cloned().collect();
        Self {
            board: puzzle.board(),
            goal,
            target,
            rules,
            legend,
            covered_gates: puzzle.covered_gates(),
        }
    }

    /// Becomes that of a puzzle which differs only in its start and in marks that no drawn goal has.
    /// Neither may have a legend, or a gate under a piece.
    pub fn redraw(&mut self, Puzzle { family, marks, start, goal, .. }: &Puzzle) {
        family.draw_over(marks, &start.0, &mut self.board);
        if let (Goal::Implied, Some(rows)) = (goal, &mut self.goal) {
            family.draw_default_goal_over(marks, rows);
        }
    }

    /// The board, the goal and the rules again.
    pub fn draft(&self) -> Draft {
        let aimed = |aim, rows: &Option<Vec<String>>| Some((aim, drawing(rows.as_ref()?)));
        let has_rule = |name| self.rules.iter().any(|rule| rule == name);
        Draft {
            rules: Rules { axis: has_rule("axis"), split: has_rule("split") },
            board: drawing(&self.board),
            goal: aimed(Aim::Goal, &self.goal).or(aimed(Aim::Target, &self.target)),
            ..Draft::default()
        }
    }
}

/// A solution that is not proved optimal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BestRecord {
    pub length: u32,
    pub solution: Vec<Move>,
}

impl BestRecord {
    /// The field `best`: absent unless the goal is in doubt, and then null if no solution is known.
    pub fn field(outcome: &Outcome) -> Option<Option<Self>> {
        let record =
            |moves: &Vec<Move>| Self { length: moves.len() as u32, solution: moves.clone() };
        matches!(outcome.status, Status::Limit | Status::Found)
            .then(|| outcome.best.as_ref().map(record))
    }
}

/// The fields that every answer about one puzzle starts with, and then those of `rest`.
#[derive(Serialize)]
pub struct Answer<'a, T> {
    name: Option<&'a str>,
    #[serde(flatten)]
    puzzle: PuzzleRecord,
    #[serde(skip_serializing_if = "<[Note]>::is_empty")]
    notes: &'a [Note],
    metric: Metric,
    status: Option<Status>,
    optimal: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Limit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_solution_within: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal_reached_at: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Option<BestRecord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proof: Option<Proof>,
    #[serde(flatten)]
    rest: T,
}

impl<'a, T> Answer<'a, T> {
    fn new(puzzle: &'a Puzzle, metric: Metric, solution: Option<&'a Solution>, rest: T) -> Self {
        Self {
            name: puzzle.name(),
            puzzle: PuzzleRecord::new(puzzle),
            best: solution.and_then(|solution| BestRecord::field(&solution.outcome)),
            proof: solution.and_then(Solution::proof),
            notes: puzzle.notes(),
            metric,
            status: solution.map(Solution::status),
            optimal: solution.and_then(Solution::optimal),
            limit: solution.and_then(Solution::limit),
            no_solution_within: solution.and_then(Solution::no_solution_within),
            goal_reached_at: solution.and_then(|solution| solution.outcome.goal_at),
            rest,
        }
    }

    pub fn without_best(self) -> Self {
        Self { best: None, ..self }
    }

    pub fn of(solution: &'a Solution, rest: T) -> Self {
        Self::new(&solution.puzzle, solution.metric, Some(solution), rest)
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Rest<'a> {
            solution: Option<&'a [Move]>,
            #[serde(skip_serializing_if = "Option::is_none")]
            layers: Option<&'a [u64]>,
        }
        let rest = Rest { solution: self.moves(), layers: self.limit().map(|_| self.layers()) };
        Answer::of(self, rest).serialize(to)
    }
}

impl Serialize for Hint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Rest<'a> {
            next: &'a [Move],
        }
        Answer::of(self.solution(), Rest { next: self.next() }).serialize(to)
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Rest<'a> {
            legal: bool,
            illegal_move: &'a Option<IllegalMove>,
            reaches_goal: bool,
            length: Length,
            end: &'a [String],
            excess: Option<usize>,
        }
        let Self { ref illegal_move, reaches_goal, length, ref end, excess, .. } = *self;
        let legal = illegal_move.is_none();
        let rest = Rest { legal, illegal_move, reaches_goal, length, end, excess };
        Answer::new(&self.puzzle, self.metric, self.search.as_ref(), rest).serialize(to)
    }
}

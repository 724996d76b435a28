//! The result for one puzzle of a collection.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::common::error::Limit;
use crate::common::text::counted;
use crate::explore::{ExitSummary, GraphCounts, Statistics};
use crate::puzzle::{Draft, Fingerprint, Fingerprinter, Metric, Move, Note, Setup, label};
use crate::solve::bounds::Proof;
use crate::solve::{BestRecord, PuzzleRecord, Status, between};

/// What became of one puzzle of a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RowStatus {
    /// Its optimum is proved.
    Solved,
    /// It is proved to have no solution.
    Unsolvable,
    /// It has no goal.
    NoGoal,
    /// Its search stopped early.
    Limit,
    /// It could not be read.
    Invalid,
    /// It has a solution, and the batch was not to prove an optimum.
    Found,
}

impl RowStatus {
    pub(crate) const ALL: [Self; 6] =
        [Self::Solved, Self::Unsolvable, Self::NoGoal, Self::Limit, Self::Invalid, Self::Found];

    /// The name that JSON gives it.
    pub fn name(self) -> &'static str {
        ["solved", "unsolvable", "no_goal", "limit", "invalid", "found"][self as usize]
    }
}

impl From<Status> for RowStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved => Self::Solved,
            Status::Unsolvable => Self::Unsolvable,
            Status::NoGoal => Self::NoGoal,
            Status::Limit => Self::Limit,
            Status::Found => Self::Found,
        }
    }
}

/// Something that the author of a collection would want to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// The par is not the optimum.
    WrongPar,
    /// There is no solution.
    Unsolvable,
    /// The start meets the goal.
    AlreadySolved,
    /// The same as an earlier row, up to letters, reflection and rotation.
    Duplicate {
        /// That row's number.
        of: u64,
    },
    /// Can be reached from an earlier row.
    SameComponent {
        /// That row's number.
        of: u64,
    },
    /// Fewer moves from an earlier row, or from its mirror image, than the batch
    /// [allows](super::Batch::apart).
    Near {
        /// That row's number.
        of: u64,
    },
}

/// A [`Finding`] without its details.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FindingKind {
    /// See [`Finding::WrongPar`].
    WrongPar,
    /// See [`Finding::Unsolvable`].
    Unsolvable,
    /// See [`Finding::AlreadySolved`].
    AlreadySolved,
    /// See [`Finding::Duplicate`].
    Duplicate,
    /// See [`Finding::SameComponent`].
    SameComponent,
    /// See [`Finding::Near`].
    Near,
}

impl FindingKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::WrongPar,
        Self::Unsolvable,
        Self::AlreadySolved,
        Self::Duplicate,
        Self::SameComponent,
        Self::Near,
    ];

    /// The name that JSON gives it.
    pub fn name(self) -> &'static str {
        ["wrong_par", "unsolvable", "already_solved", "duplicate", "same_component", "near"]
            [self as usize]
    }

    pub(crate) fn words(self) -> &'static str {
        ["wrong par", "unsolvable", "already solved", "duplicate", "same component", "near"]
            [self as usize]
    }
}

/// In words, such as `wrong par`.
impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.words())
    }
}

impl Finding {
    /// Its kind.
    pub fn kind(self) -> FindingKind {
        match self {
            Self::WrongPar => FindingKind::WrongPar,
            Self::Unsolvable => FindingKind::Unsolvable,
            Self::AlreadySolved => FindingKind::AlreadySolved,
            Self::Duplicate { .. } => FindingKind::Duplicate,
            Self::SameComponent { .. } => FindingKind::SameComponent,
            Self::Near { .. } => FindingKind::Near,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.kind().words())?;
        match self {
            Self::Duplicate { of } => write!(f, " of row {of}"),
            Self::SameComponent { of } => write!(f, " as row {of}"),
            Self::Near { of } => write!(f, " row {of}"),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SolutionRecord {
    #[serde(flatten)]
    pub puzzle: PuzzleRecord,
    pub solution: Option<Vec<Move>>,
}

/// The result for one puzzle of a collection. It serialises to the JSON of the `batch` command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Its place among all the inputs, from 1.
    pub row: u64,
    /// The puzzle's name.
    pub name: Option<String>,
    /// The file and line.
    pub source: String,
    /// The metric in which lengths are counted.
    pub metric: Metric,
    /// What became of it.
    pub status: RowStatus,
    /// The fewest moves, if it is solved.
    pub optimal: Option<u32>,
    /// The optimum that the author claims.
    pub par: Option<u32>,
    /// The metric of the par, if the author gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub par_metric: Option<Metric>,
    /// What the audit found.
    pub findings: Vec<Finding>,
    /// What had to be assumed in reading the puzzle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// Why it could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What stopped its search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// Where no optimum is proved: a number of moves that is proved to be too few.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_solution_within: Option<u32>,
    /// How it is known that there is no solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    /// Absent unless the goal is in doubt, and then null if no solution is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) best: Option<Option<Box<BestRecord>>>,
    #[serde(flatten)]
    pub(crate) worked: Option<Box<SolutionRecord>>,
    #[serde(flatten)]
    pub(crate) counts: Option<Box<GraphCounts>>,
    #[serde(flatten)]
    pub(crate) exits: Option<Box<ExitSummary>>,
    #[serde(flatten)]
    pub(crate) statistics: Option<Box<Statistics>>,
    /// The rows of the start with line feeds between them, if the batch keeps boards.
    #[serde(skip)]
    pub(crate) picture: String,
    /// The rest of the puzzle, if the batch keeps boards. Version 0.1.0 did not store it.
    #[serde(skip)]
    pub(crate) setup: Option<Box<Setup>>,
}

impl Row {
    /// An optimal solution, if there is one and the batch gives solutions.
    pub fn solution(&self) -> Option<&[Move]> {
        self.worked.as_ref()?.solution.as_deref()
    }

    /// The shortest solution known, if the status is `Limit` or `Found`.
    pub fn best(&self) -> Option<&[Move]> {
        Some(&self.best.as_ref()?.as_ref()?.solution)
    }

    /// The number of layouts that the start can reach, if the batch explores.
    pub fn states(&self) -> Option<u64> {
        self.counts.as_ref().map(|counts| counts.states)
    }

    /// The measures of its graph, if the batch gives them and the search finished.
    pub fn statistics(&self) -> Option<&Statistics> {
        self.statistics.as_deref()
    }

    /// The par, unless the author counted it in another metric than the row's.
    pub(crate) fn comparable_par(&self) -> Option<u32> {
        self.par.filter(|_| self.par_metric.is_none_or(|metric| metric == self.metric))
    }

    /// The puzzle's [legend](crate::Puzzle::legend), if the batch gives solutions.
    pub fn legend(&self) -> impl Iterator<Item = (char, &str)> + Clone {
        let legend = self.worked.iter().flat_map(|worked| &worked.puzzle.legend);
        legend.map(|(&mark, text)| (mark, text.as_str()))
    }

    /// The [label](crate::Puzzle::label) of a piece, if the batch gives solutions, or else its mark.
    pub fn label(&self, mark: char) -> Cow<'_, str> {
        let rows = self.worked.iter().flat_map(|worked| &worked.puzzle.board);
        label(mark, self.legend(), rows.flat_map(|row| row.chars()))
    }

    /// Its findings, its error or its limit, in words.
    pub fn remarks(&self) -> String {
        let too_few = self.no_solution_within;
        let bound = match self.best() {
            Some(best) => {
                Some(format!("the optimum is {}", between(too_few, best.len() as u32, self.metric)))
            }
            None => {
                too_few.map(|n| format!("no solution within {}", counted(n, self.metric.name())))
            }
        };
        let findings = self.findings.iter().filter(|&&finding| finding != Finding::Unsolvable);
        let all = self
            .error
            .iter()
            .cloned()
            .chain(self.limit.map(|limit| limit.to_string()))
            .chain(bound);
        all.chain(findings.map(Finding::to_string)).collect::<Vec<_>>().join("; ")
    }
}

/// A row before the audit, with all that the audit and the report need. Work folders and shard
/// files store these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredRow {
    #[serde(flatten)]
    pub row: Row,
    /// Becomes [`Row::picture`], which is no part of a row's own JSON.
    pub picture: String,
    /// Becomes [`Row::setup`] in the same way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Box<Setup>>,
    /// The same for puzzles that differ only in letters, by reflection and by rotation.
    pub identity: Option<Fingerprint>,
    /// On a square board, the other identity that version 0.1.0 may have given the puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<Fingerprint>,
    /// The same for puzzles that can reach each other.
    pub component: Option<Fingerprint>,
    /// Whether a table answered it in this run.
    #[serde(skip)]
    pub looked_up: bool,
}

impl StoredRow {
    pub fn new(row: Row) -> Self {
        let (picture, setup) = Default::default();
        Self { row, picture, setup, identity: None, alias: None, component: None, looked_up: false }
    }

    /// The identity and the alias. A square board with no alias was stored by version 0.1.0, so
    /// they are worked out afresh if the row tells the whole puzzle.
    pub fn identities(&self) -> [Option<Fingerprint>; 2] {
        let side = self.picture.chars().take_while(|&mark| mark != '\n').count();
        let is_old = self.alias.is_none() && side > 0 && self.picture.lines().count() == side;
        is_old.then(|| self.fresh_identities()).flatten().unwrap_or([self.identity, self.alias])
    }

    fn fresh_identities(&self) -> Option<[Option<Fingerprint>; 2]> {
        let board = self.picture.lines().map(|row| row.chars().collect()).collect();
        let draft = self.row.worked.as_ref().map(|worked| worked.puzzle.draft());
        let puzzle = draft.unwrap_or(Draft { board, ..Draft::default() }).check().ok()?;
        let family = &puzzle.family;
        if family.has_goal() == (self.row.status == RowStatus::NoGoal) {
            return None;
        }
        let (identity, alias) = Fingerprinter::new(family).identity(family, &puzzle.start);
        // A picture shows no goal and no rules. The stored hash tells if the defaults are right.
        Some([Some(identity), alias]).filter(|fresh| fresh.contains(&self.identity))
    }
}

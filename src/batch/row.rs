//! The result for one puzzle of a collection.

use std::borrow::Cow;
use std::fmt;
use std::mem::replace;

use serde::{Deserialize, Serialize};

use crate::common::error::Limit;
use crate::common::text::{counted, shown_count};
use crate::explore::{ExitSummary, GraphCounts, Statistics};
use crate::puzzle::{Fingerprint, Metric, Move, Note, Setup, label};
use crate::solve::bounds::Proof;
use crate::solve::{BestRecord, Outcome, PuzzleRecord, Status, between};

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
    /// Can be reached from an earlier row, or from its reflection or rotation.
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
    /// The board has no goal, in a batch that does not explore.
    NoGoal,
    /// Its solution shares more layouts with an earlier row's than the batch
    /// [allows](super::Batch::overlap).
    Overlap {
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
    /// See [`Finding::NoGoal`].
    NoGoal,
    /// See [`Finding::Overlap`].
    Overlap,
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
        Self::NoGoal,
        Self::Overlap,
    ];

    /// The name that JSON gives it.
    pub fn name(self) -> &'static str {
        [
            "wrong_par",
            "unsolvable",
            "already_solved",
            "duplicate",
            "same_component",
            "near",
            "no_goal",
            "overlap",
        ][self as usize]
    }

    pub(crate) fn words(self) -> &'static str {
        [
            "wrong par",
            "unsolvable",
            "already solved",
            "duplicate",
            "same component",
            "near",
            "no goal",
            "overlap",
        ][self as usize]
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
            Self::NoGoal => FindingKind::NoGoal,
            Self::Overlap { .. } => FindingKind::Overlap,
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
            Self::Overlap { of } => write!(f, " with row {of}"),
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
    /// The fewest moves, if that is proved. It may be, though the exploration then met a limit.
    pub optimal: Option<u32>,
    /// The optimum that the author claims.
    pub par: Option<u32>,
    /// The metric of the par, if the author gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub par_metric: Option<Metric>,
    /// The optimum in the metric of the par, if that is not the row's and it is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub par_optimal: Option<u32>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) component: Option<Fingerprint>,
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
    /// The rest of the puzzle, if the batch keeps boards.
    #[serde(skip)]
    pub(crate) setup: Option<Box<Setup>>,
}

impl Row {
    pub(super) fn blank(metric: Metric) -> Self {
        Self {
            row: 0,
            name: None,
            source: String::new(),
            metric,
            status: RowStatus::Invalid,
            optimal: None,
            par: None,
            par_metric: None,
            par_optimal: None,
            component: None,
            notes: Vec::new(),
            findings: Vec::new(),
            error: None,
            limit: None,
            no_solution_within: None,
            proof: None,
            best: None,
            worked: None,
            counts: None,
            exits: None,
            statistics: None,
            picture: String::new(),
            setup: None,
        }
    }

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

    /// A name for its component, if the batch explores. It is the same for two puzzles just if one
    /// can reach the other, or its reflection or rotation.
    pub fn component(&self) -> Option<String> {
        self.component.map(|hash| hash.to_string())
    }

    /// The measures of its graph, if the batch gives them and the search finished.
    pub fn statistics(&self) -> Option<&Statistics> {
        self.statistics.as_deref()
    }

    /// The par, unless the author counted it in another metric than the row's.
    pub(crate) fn comparable_par(&self) -> Option<u32> {
        self.par.filter(|_| self.par_metric.is_none_or(|metric| metric == self.metric))
    }

    /// The metric of a par that only another search can check.
    pub(super) fn metric_to_check(&self) -> Option<Metric> {
        let may_be_solvable = self.proof.is_none()
            && matches!(self.status, RowStatus::Solved | RowStatus::Found | RowStatus::Limit);
        let is_open = self.par_optimal.is_none() && !self.findings.contains(&Finding::WrongPar);
        self.par_metric.filter(|_| self.comparable_par() != self.par && may_be_solvable && is_open)
    }

    /// Takes in the result of that search.
    pub(super) fn check_par(&mut self, outcome: &Outcome) {
        let best = outcome.best.as_ref().map(|best| best.len() as u32);
        self.par_optimal = outcome.optimal;
        if is_wrong(self.par, outcome.optimal, outcome.no_solution_within, best) {
            self.findings.push(Finding::WrongPar);
        }
    }

    pub(super) fn has_wrong_par(&self) -> bool {
        let best = self.best().map(|best| best.len() as u32);
        self.findings.contains(&Finding::WrongPar)
            || is_wrong(self.comparable_par(), self.optimal, self.no_solution_within, best)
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
        self.shown_remarks().to_string()
    }

    pub(crate) fn shown_remarks(&self) -> impl fmt::Display {
        let ruled_out = self.no_solution_within;
        let bound = match self.best() {
            Some(best) => Some(format!(
                "the optimum is {}",
                between(ruled_out, best.len() as u32, self.metric)
            )),
            None => {
                ruled_out.map(|n| format!("no solution within {}", counted(n, self.metric.name())))
            }
        };
        let bound = bound.filter(|_| self.optimal.is_none());
        // The status says these already.
        let is_news = |finding: &&Finding| finding.kind().name() != self.status.name();
        fmt::from_fn(move |f| {
            let mut before = "";
            let mut say =
                |remark: &dyn fmt::Display| write!(f, "{}{remark}", replace(&mut before, "; "));
            self.error.iter().try_for_each(|error| say(error))?;
            self.limit.iter().try_for_each(|limit| say(limit))?;
            bound.iter().try_for_each(|bound| say(bound))?;
            if let Some((optimal, metric)) = self.par_optimal.zip(self.par_metric) {
                say(&format_args!(
                    "the optimum is {}",
                    shown_count(optimal.into(), metric.name())
                ))?;
            }
            self.findings.iter().filter(is_news).try_for_each(|finding| say(finding))
        })
    }
}

/// A search that stopped early may still have ruled a par out, from either side.
fn is_wrong(
    par: Option<u32>,
    optimal: Option<u32>,
    ruled_out: Option<u32>,
    best: Option<u32>,
) -> bool {
    let fits = |par| {
        optimal.is_none_or(|optimal| optimal == par)
            && Some(par) > ruled_out
            && best.is_none_or(|best| best >= par)
    };
    !par.is_none_or(fits)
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
    /// Whether a table answered it in this run.
    #[serde(skip)]
    pub looked_up: bool,
}

impl StoredRow {
    pub fn new(row: Row) -> Self {
        Self { row, picture: String::new(), setup: None, identity: None, looked_up: false }
    }
}

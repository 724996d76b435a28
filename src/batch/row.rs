//! The result for one puzzle of a collection.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::analysis::{Arrivals, AsRead, GraphCounts, Status};
use crate::error::Limit;
use crate::puzzle::{Metric, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowStatus {
    Solved,
    Unsolvable,
    NoGoal,
    Limit,
    Invalid,
}

impl RowStatus {
    pub const ALL: [Self; 5] =
        [Self::Solved, Self::Unsolvable, Self::NoGoal, Self::Limit, Self::Invalid];

    pub fn name(self) -> &'static str {
        ["solved", "unsolvable", "no_goal", "limit", "invalid"][self as usize]
    }
}

impl From<Status> for RowStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Solved => Self::Solved,
            Status::Unsolvable => Self::Unsolvable,
            Status::NoGoal => Self::NoGoal,
            Status::Limit => Self::Limit,
        }
    }
}

/// Something that the author of a collection would want to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Finding {
    WrongPar,
    Unsolvable,
    AlreadySolved,
    /// The same as an earlier row, up to letters and reflection.
    Duplicate {
        of: u64,
    },
    /// Can be reached from an earlier row.
    SameComponent {
        of: u64,
    },
}

impl Finding {
    /// For each kind, in the order of [`kind`](Self::kind).
    pub const NAMES: [&str; 5] =
        ["wrong par", "unsolvable", "already solved", "duplicate", "same component"];

    pub fn kind(self) -> usize {
        match self {
            Self::WrongPar => 0,
            Self::Unsolvable => 1,
            Self::AlreadySolved => 2,
            Self::Duplicate { .. } => 3,
            Self::SameComponent { .. } => 4,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Self::NAMES[self.kind()])?;
        match self {
            Self::Duplicate { of } => write!(f, " of row {of}"),
            Self::SameComponent { of } => write!(f, " as row {of}"),
            _ => Ok(()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worked {
    #[serde(flatten)]
    pub puzzle: AsRead,
    pub solution: Option<Vec<Move>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// Its place among all the inputs, from 1.
    pub row: u64,
    pub name: Option<String>,
    /// The file and line.
    pub source: String,
    pub metric: Metric,
    pub status: RowStatus,
    pub optimal: Option<u32>,
    pub par: Option<u32>,
    pub findings: Vec<Finding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_solution_within: Option<u32>,
    #[serde(flatten)]
    pub worked: Option<Box<Worked>>,
    #[serde(flatten)]
    pub counts: Option<Box<GraphCounts>>,
    #[serde(flatten)]
    pub arrivals: Option<Box<Arrivals>>,
}

impl Row {
    /// Its findings, its error or its limit, in words.
    pub fn remarks(&self) -> String {
        let bound =
            self.no_solution_within.map(|n| format!("no solution within {n} {}", self.metric));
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

/// 96 bits of a hash: among a billion puzzles, the odds that two share one are 1 in 10^11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint([u32; 3]);

impl From<u128> for Fingerprint {
    fn from(hash: u128) -> Self {
        Self([0, 32, 64].map(|shift| (hash >> shift) as u32))
    }
}

/// A row before the audit, with all that the audit and the report need. Work folders and shard
/// files store these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredRow {
    #[serde(flatten)]
    pub row: Row,
    /// The rows of the start, parted by line feeds, if they were asked for.
    pub picture: String,
    /// The same for puzzles that differ only in letters and by reflection.
    pub identity: Option<Fingerprint>,
    /// The same for puzzles that can reach each other.
    pub component: Option<Fingerprint>,
}

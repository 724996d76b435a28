//! The ways in which a search can end early.

use std::path::PathBuf;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// Why a search could not run, or could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to solve.
    #[error(
        "the puzzle has no goal, and the default needs one 2x2 on a board of even width; \
         draw one under `goal:`"
    )]
    NoGoal,
    /// The work folder is damaged, foreign, in use or out of reach.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    WorkFolder {
        /// The folder, or the file in it.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A limit stopped work that has no partial result.
    #[error("stopped: {0}")]
    Stopped(Limit),
    /// The threads could not be started.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// The processes of a cluster disagree, or one has failed.
    #[error("{0}")]
    Cluster(String),
    /// A process of the cluster did not join in time.
    #[error("{0}")]
    PeerMissing(String),
    /// A process of the cluster died or fell silent.
    #[error("{0}")]
    PeerLost(String),
    /// Shard files are damaged, or are not all the parts of one job.
    #[error("{0}")]
    Shards(String),
    /// The caller's sink or writer failed.
    #[error("cannot write: {cause}")]
    #[non_exhaustive]
    Output {
        /// The kind of the I/O error.
        kind: io::ErrorKind,
        /// Its message.
        cause: String,
    },
    /// A table of distances was asked about a puzzle that it does not cover.
    #[error("this puzzle's board, pieces, rules or goal are not those of the table")]
    OtherFamily,
    /// An [array](crate::Puzzle::to_array) is no arrangement of the puzzle's pieces.
    #[error("board {index}: {cause}")]
    #[non_exhaustive]
    Board {
        /// Its place among the boards that were given, from 0.
        index: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A sample needs more layouts than lie at its distances.
    #[error("too few layouts lie at those distances from the goal: there are {available}")]
    #[non_exhaustive]
    TooFewLayouts {
        /// How many lie there.
        available: u64,
    },
    /// A layout cannot be a puzzle's goal, for this cause.
    #[error("that layout cannot be the goal: {0}")]
    Target(String),
    /// A cluster has no secret, and not all of its addresses are loopback addresses.
    #[error("a cluster needs a secret, unless all of its addresses are loopback addresses")]
    NoSecret,
}

impl Error {
    pub(crate) fn threads(error: impl ToString) -> Self {
        Self::Threads(error.to_string())
    }

    pub(crate) fn output(error: io::Error) -> Self {
        Self::Output { kind: error.kind(), cause: error.to_string() }
    }
}

/// What stopped a search before it knew the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The memory budget.
    Memory,
    /// The most layouts to visit.
    States,
    /// The time allowed.
    Time,
    /// The disk under the work folder.
    Disk,
    /// The caller's signal.
    Interrupted,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Memory => "out of memory",
            Self::States => "too many layouts",
            Self::Time => "out of time",
            Self::Disk => "the disk is full",
            Self::Interrupted => "interrupted",
        })
    }
}

/// A limit is an outcome that keeps what is known so far; a failure is not.
#[derive(Debug)]
pub enum Stop {
    Limit(Limit),
    Failed(Error),
}

impl Stop {
    pub fn limit(&self) -> Option<Limit> {
        if let Self::Limit(limit) = self { Some(*limit) } else { None }
    }

    pub fn work_folder(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::Failed(Error::WorkFolder { path: path.into(), cause: cause.to_string() })
    }

    pub fn from_io(path: impl Into<PathBuf>, error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Self::Limit(Limit::Disk),
            _ => Self::work_folder(path, error),
        }
    }

    pub fn into_limit(self) -> Result<Limit, Error> {
        match self {
            Self::Limit(limit) => Ok(limit),
            Self::Failed(error) => Err(error),
        }
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        stop.into_limit().map_or_else(|error| error, Self::Stopped)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

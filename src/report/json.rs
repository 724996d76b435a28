//! The JSON that each command prints.

use std::io::{self, Write};

use serde::{Deserialize, Serialize, Serializer};

use crate::analysis::{
    Arrivals, AsRead, ExitList, GraphCounts, Solution, Statistics, Status, Verdict,
};
use crate::census::Census;
use crate::error::Limit;
use crate::maze::{Flood, Trail};
use crate::puzzle::{Metric, Move, Puzzle, Size};

/// Everything that may differ between two runs of one job.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Usage {
    pub seconds: f64,
    pub threads: usize,
    /// The most bytes that the search had leased at once.
    pub memory: usize,
    /// The most bytes in the work folder.
    pub disk: u64,
    /// The layouts expanded.
    pub expanded: u64,
}

#[derive(Serialize)]
struct WithRun<T> {
    #[serde(flatten)]
    result: T,
    run: Usage,
}

/// One line.
pub fn write(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

pub fn write_with(out: &mut dyn Write, result: impl Serialize, run: Usage) -> io::Result<()> {
    write(out, &WithRun { result, run })
}

/// The fields that every answer about one puzzle starts with.
#[derive(Serialize)]
pub struct Answer<'a> {
    name: Option<&'a str>,
    #[serde(flatten)]
    puzzle: AsRead,
    metric: Metric,
    status: Option<Status>,
    optimal: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Limit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_solution_within: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal_reached_at: Option<u32>,
}

impl<'a> Answer<'a> {
    pub fn new(puzzle: &'a Puzzle, metric: Metric, solution: Option<&Solution>) -> Self {
        Self {
            name: puzzle.name(),
            puzzle: AsRead::new(puzzle),
            metric,
            status: solution.map(Solution::status),
            optimal: solution.and_then(Solution::optimal),
            limit: solution.and_then(Solution::limit),
            no_solution_within: solution.and_then(Solution::no_solution_within),
            goal_reached_at: solution.and_then(|solution| solution.goal_at),
        }
    }
}

#[derive(Serialize)]
pub struct Solved<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub solution: Option<&'a [Move]>,
    /// Only after a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<&'a [u64]>,
}

#[derive(Serialize)]
pub struct Explored<'a> {
    #[serde(flatten)]
    pub solved: Solved<'a>,
    #[serde(flatten)]
    pub counts: GraphCounts,
    #[serde(flatten)]
    pub arrivals: Option<Arrivals<ExitList<'a>>>,
    #[serde(flatten)]
    pub statistics: Option<&'a Statistics>,
}

#[derive(Serialize)]
pub struct Hint<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub next: &'a [Move],
}

#[derive(Serialize)]
pub struct Verified<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    #[serde(flatten)]
    pub verdict: &'a Verdict,
}

/// What a census is of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CensusTitle {
    pub name: Option<String>,
    #[serde(flatten)]
    pub size: Size,
    pub metric: Metric,
    /// The pieces that the goal places.
    pub goal_pieces: Vec<char>,
}

impl CensusTitle {
    pub fn heading(&self) -> String {
        match &self.name {
            Some(name) => format!("Census of {name}, in {}", self.metric),
            None => format!(
                "Census of the {}x{} board, in {}",
                self.size.width, self.size.height, self.metric
            ),
        }
    }
}

#[derive(Serialize)]
pub struct Counted<'a> {
    #[serde(flatten)]
    pub title: &'a CensusTitle,
    /// Only after a limit, when some piece sets are missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    #[serde(flatten)]
    pub census: &'a Census,
}

/// A list that is made as it is written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct Walked<D, P> {
    status: Status,
    optimal: Option<usize>,
    distances: D,
    path: Option<P>,
}

pub fn maze<'a>(flood: &'a Flood, trail: Option<&'a Trail>) -> impl Serialize + 'a {
    let row = move |row| {
        Streamed(move || (0..flood.maze.columns()).map(move |column| flood.distance(row, column)))
    };
    Walked {
        status: if trail.is_some() { Status::Solved } else { Status::Unsolvable },
        optimal: trail.map(|trail| trail.coordinates().len() - 1),
        distances: Streamed(move || (0..flood.maze.rows()).map(row)),
        path: trail.map(|trail| Streamed(|| trail.coordinates())),
    }
}

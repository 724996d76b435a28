//! What a census finds.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::sets::PieceCounts;
use crate::common::error::Limit;
use crate::common::histogram::Histogram;
use crate::explore::RatedBoard;
use crate::puzzle::{Metric, Puzzle, Setup, Size};
use crate::run::progress::Usage;
use crate::solve::Status;
use crate::store::{Job, Shard, ShardWriter};

/// The most layouts that are drawn as `hardest`. The last of `distances` counts them all.
pub const MOST_HARDEST: usize = 16;

/// The figures of one piece set, or of several together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Totals {
    /// The number of arrangements.
    pub layouts: u64,
    /// The number of groups of layouts that can all reach each other.
    pub components: u64,
    /// The layouts in the largest of those.
    pub largest_component: u64,
    /// The layouts that can reach the goal.
    pub solvable: u64,
    /// The layouts at each distance from the goal.
    pub distances: Histogram,
    /// Up to 16 of the layouts that are farthest from the goal.
    pub hardest: Vec<RatedBoard>,
    /// Pairs of a size and the number of components of that size, ascending.
    pub component_sizes: Vec<(u64, u64)>,
}

impl Totals {
    fn add(&mut self, other: &Self) {
        if other.distances.highest() > self.distances.highest() {
            self.hardest.clear();
        }
        if other.distances.highest() >= self.distances.highest() {
            self.hardest
                .extend(other.hardest.iter().take(MOST_HARDEST - self.hardest.len()).cloned());
        }
        self.layouts += other.layouts;
        self.components += other.components;
        self.largest_component = self.largest_component.max(other.largest_component);
        self.solvable += other.solvable;
        self.distances.merge(&other.distances);
    }
}

/// Sums the counts of equal sizes.
pub fn by_size(counts: impl Iterator<Item = (u64, u64)>) -> Vec<(u64, u64)> {
    let mut sizes = BTreeMap::new();
    counts.for_each(|(size, count)| *sizes.entry(size).or_default() += count);
    sizes.into_iter().collect()
}

/// Layouts that can all reach each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Component {
    /// Their number.
    pub size: u64,
    /// Whether they can reach the goal.
    pub solvable: bool,
    /// The distance of `board`, if it can be solved.
    pub distance: Option<u32>,
    /// Its hardest layout, or any one if it cannot be solved.
    pub board: Vec<String>,
}

/// The census of one piece set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetResult {
    /// Its pieces.
    #[serde(flatten)]
    pub pieces: PieceCounts,
    /// Its figures.
    #[serde(flatten)]
    pub totals: Totals,
    /// Its components, largest first, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component_list: Option<Vec<Component>>,
}

/// What a census is of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub name: Option<String>,
    #[serde(flatten)]
    pub size: Size,
    pub metric: Metric,
    pub goal_pieces: Vec<char>,
}

/// What the seal of a shard file says about its census.
#[derive(Serialize, Deserialize)]
pub struct CensusPart {
    title: Subject,
    /// The model's board and setup. Version 0.1.0 did not store them.
    model: Option<(String, Setup)>,
    sets: Vec<SetResult>,
}

/// Every layout of some piece sets, counted. It serialises to the JSON of the `census` command.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Census {
    #[serde(flatten)]
    pub(crate) subject: Subject,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    /// What stopped the census early. It then has only the piece sets that were finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// The figures of all the sets together.
    #[serde(flatten)]
    pub totals: Totals,
    /// Each piece set.
    pub sets: Vec<SetResult>,
    /// What the census used.
    #[serde(skip)]
    pub usage: Usage,
    /// A puzzle with the board, the goal and the rules, if they are known.
    #[serde(skip)]
    pub(crate) model: Option<Puzzle>,
    /// Which part of which job it is, unless it was merged.
    #[serde(skip)]
    pub(super) part: Option<(Shard, Job)>,
}

impl Census {
    pub(super) fn new(subject: Subject, mut sets: Vec<SetResult>, limit: Option<Limit>) -> Self {
        sets.sort_unstable_by_key(|set| set.pieces);
        let component_sizes =
            by_size(sets.iter().flat_map(|set| set.totals.component_sizes.iter().copied()));
        let mut totals = Totals { component_sizes, ..Totals::default() };
        sets.iter().for_each(|set| totals.add(&set.totals));
        let (status, usage) =
            (limit.map(|_| Status::Limit), Usage { threads: 1, ..Usage::default() });
        Self { subject, status, limit, totals, sets, usage, model: None, part: None }
    }

    /// There is at least one part.
    pub(crate) fn merged(parts: Vec<CensusPart>) -> Self {
        let subject = parts[0].title.clone();
        let model = parts.iter().find_map(|part| part.model.as_ref());
        let model = model.and_then(|(board, setup)| setup.puzzle(board));
        let sets = parts.into_iter().flat_map(|part| part.sets).collect();
        Self { model, ..Self::new(subject, sets, None) }
    }

    /// The metric in which distances are counted.
    pub fn metric(&self) -> Metric {
        self.subject.metric
    }

    /// The marks of the pieces that the goal names.
    pub fn goal_pieces(&self) -> &[char] {
        &self.subject.goal_pieces
    }

    /// A title, such as `Census of the 4x5 board, in moves`.
    pub fn heading(&self) -> String {
        let Subject { name, size: Size { width, height }, metric, .. } = &self.subject;
        match name {
            Some(name) => format!("Census of {name}, in {metric}"),
            None => format!("Census of the {width}x{height} board, in {metric}"),
        }
    }

    /// Writes a shard file for [`merge`](crate::merge()).
    ///
    /// # Errors
    ///
    /// If the writer fails, or the census stopped early or is itself a merged one.
    pub fn write_shard(&self, out: &mut dyn Write) -> io::Result<()> {
        let part = self.part.clone().filter(|_| self.limit.is_none());
        let (shard, job) = part.ok_or_else(|| io::Error::other("this is no finished shard"))?;
        let model = self.model.as_ref().map(|model| (model.board().join("\n"), Setup::of(model)));
        let part = CensusPart { title: self.subject.clone(), model, sets: self.sets.clone() };
        ShardWriter::new(out).seal(shard, job, "census", part)
    }
}

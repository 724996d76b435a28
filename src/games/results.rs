//! What the census of a whole game finds.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::records::{Hardest, hardest_by_count};
use super::rules::{GOAL_MARK, Shapes};
use crate::common::error::Limit;
use crate::puzzle::{Aim, Draft, Metric, Puzzle, Rules, Size, drawing};
use crate::run::progress::Usage;
use crate::solve::Status;
use crate::store::{Job, Shard, ShardWriter};

/// What a census is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSubject {
    #[serde(flatten)]
    pub size: Size,
    pub pieces: Shapes,
    pub metric: Metric,
}

/// What the seal of a shard file says about its game.
#[derive(Serialize, Deserialize)]
pub struct GamePart {
    subject: GameSubject,
    by_count: Vec<Hardest>,
}

/// How far a census had come when it stopped.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Unfinished {
    pub status: Status,
    pub limit: Limit,
    pub finished_tasks: usize,
    pub tasks: usize,
}

/// The hardest puzzles of a whole [`Game`](crate::census::Game). It serialises to the JSON of the
/// `census` command.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameCensus {
    #[serde(flatten)]
    pub(super) subject: GameSubject,
    #[serde(flatten)]
    pub(super) unfinished: Option<Unfinished>,
    /// One for each number of pieces that has a puzzle of one move or more, in rising order.
    pub by_count: Vec<Hardest>,
    /// What the census used.
    #[serde(skip)]
    pub usage: Usage,
    /// Which part of which job it is, unless it was merged.
    #[serde(skip)]
    pub(super) part: Option<(Shard, Job)>,
}

impl GameCensus {
    /// There is at least one part.
    pub(crate) fn merged(parts: Vec<GamePart>) -> Self {
        let subject = parts[0].subject;
        let by_count = hardest_by_count(parts.into_iter().flat_map(|part| part.by_count));
        let usage = Usage { threads: 1, ..Usage::default() };
        Self { subject, unfinished: None, by_count, usage, part: None }
    }

    /// What stopped the census early. Its puzzles are then only the hardest so far.
    pub fn limit(&self) -> Option<Limit> {
        self.unfinished.map(|unfinished| unfinished.limit)
    }

    /// If the census stopped early: how many of its tasks were finished, and how many it has.
    pub fn tasks(&self) -> Option<(usize, usize)> {
        self.unfinished.map(|unfinished| (unfinished.finished_tasks, unfinished.tasks))
    }

    /// The hardest puzzle of all. If several are as hard, it is the one with the fewest pieces.
    pub fn hardest(&self) -> Option<&Hardest> {
        self.by_count.iter().rev().max_by_key(|puzzle| puzzle.distance)
    }

    /// The metric in which distances are counted.
    pub fn metric(&self) -> Metric {
        self.subject.metric
    }

    /// The mark of the goal piece, which is the same in every puzzle.
    pub fn goal_pieces(&self) -> &[char] {
        &[GOAL_MARK]
    }

    pub(crate) fn has_cars(&self) -> bool {
        self.subject.pieces == Shapes::Cars
    }

    /// One of [`by_count`](Self::by_count), ready to be solved or drawn.
    pub(crate) fn puzzle(&self, hardest: &Hardest) -> Option<Puzzle> {
        let rules = Rules { axis: self.has_cars(), ..Rules::default() };
        let (board, goal) = (drawing(&hardest.board), Some((Aim::Goal, drawing(&hardest.goal))));
        Draft { rules, board, goal, ..Draft::default() }.check().ok()
    }

    /// A title, such as `Census of cars on the 6x6 board, in slides`.
    pub fn heading(&self) -> String {
        let GameSubject { size: Size { width, height }, pieces, metric } = self.subject;
        format!("Census of {pieces} on the {width}x{height} board, in {metric}")
    }

    /// A sentence that says where the goal piece starts and ends.
    pub fn objective(&self) -> &'static str {
        match self.subject.pieces {
            Shapes::Polyominoes => "Piece A must go from the top left corner to the bottom right.",
            Shapes::Cars => "Car A must reach the right edge, and cars keep to their axis.",
        }
    }

    /// Writes a shard file for [`merge`](crate::merge()).
    ///
    /// # Errors
    ///
    /// If the writer fails, or the census stopped early or is itself a merged one.
    pub fn write_shard(&self, out: &mut dyn Write) -> io::Result<()> {
        let part = self.part.clone().filter(|_| self.unfinished.is_none());
        let (shard, job) = part.ok_or_else(|| io::Error::other("this is no finished shard"))?;
        let part = GamePart { subject: self.subject, by_count: self.by_count.clone() };
        ShardWriter::new(out).seal(shard, job, "game", part)
    }
}

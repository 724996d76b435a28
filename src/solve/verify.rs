//! Checks somebody's solution.

use serde::Serialize;
use web_time::Instant;

use super::guided::Path;
use super::search::{SolveOptions, solve};
use super::solution::Solution;
use crate::common::error::Error;
use crate::engine::Query;
use crate::puzzle::{Direction, Metric, Move, Player, Puzzle, Transcript};
use crate::run::options::Options;
use crate::run::progress::Usage;

/// A solution of more steps than this is no help to the search for the optimum, and costs it time.
const MAX_KNOWN_STEPS: usize = 10_000;

/// The first move that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IllegalMove {
    /// Its number, from 1.
    pub number: usize,
    /// The move itself.
    #[serde(flatten)]
    pub turn: Move,
    /// What forbids it.
    pub cause: String,
}

/// A solution's length in each metric. How its author grouped the steps makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Length {
    moves: usize,
    slides: usize,
    steps: usize,
}

impl Length {
    /// Counts a step of a piece, which follows the step `last`.
    fn add(&mut self, step: (char, Direction), last: Option<(char, Direction)>) {
        self.moves += usize::from(last.is_none_or(|(piece, _)| piece != step.0));
        self.slides += usize::from(last != Some(step));
        self.steps += 1;
    }

    /// The length in one metric.
    pub fn get(self, metric: Metric) -> usize {
        match metric {
            Metric::Moves => self.moves,
            Metric::Slides => self.slides,
            Metric::Steps => self.steps,
        }
    }
}

/// What came of playing somebody's solution. It serialises to the JSON of the `verify` command.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The first move that cannot be played.
    pub illegal_move: Option<IllegalMove>,
    /// Whether every move is legal and the last board meets the goal.
    pub reaches_goal: bool,
    /// The length of the moves that could be played.
    pub length: Length,
    /// The board after those moves.
    pub end: Vec<String>,
    /// How much longer than the optimum it is, if it is a solution.
    pub excess: Option<usize>,
    /// The search for the optimum, which is made only if it is wanted and the moves are a solution.
    pub search: Option<Solution>,
    /// What the check used.
    pub usage: Usage,
    pub(super) puzzle: Puzzle,
    pub(super) metric: Metric,
}

impl Transcript {
    /// As [`verify`](crate::verify), or without `search` as [`replay`](crate::replay). The verdict's
    /// JSON has the transcript's notes after the puzzle's.
    ///
    /// # Errors
    ///
    /// As for [`verify`](crate::verify).
    pub fn verify(
        &self,
        puzzle: &Puzzle,
        search: bool,
        options: &Options,
    ) -> Result<Verdict, Error> {
        let mut verdict = verify(puzzle, (&mut self.moves(), self.bytes()), search, options)?;
        verdict.puzzle.reading.notes.extend_from_slice(self.notes());
        Ok(verdict)
    }
}

/// The `moves` take so many `bytes`. Only a search needs other threads than the caller's.
pub fn verify(
    puzzle: &Puzzle,
    (moves, bytes): (&mut dyn Iterator<Item = Move>, usize),
    searches: bool,
    options: &Options,
) -> Result<Verdict, Error> {
    let (began, context, metric) = (Instant::now(), options.small_context(), options.metric);
    let _lease = context.budget.lease(bytes).map_err(Error::Stopped)?;
    if !puzzle.family.has_goal() {
        return Err(Error::NoGoal);
    }
    let (mut player, mut length) =
        (Player::start(puzzle), Length { moves: 0, slides: 0, steps: 0 });
    let (mut illegal_move, mut last, mut played) = (None, None, Vec::new());
    for (number, turn) in (1..).zip(moves) {
        context.check_at(number).map_err(Error::Stopped)?;
        if let Err(error) = player.play(&turn) {
            // Only a reader of directions alone gives the empty cell a move.
            let cause = if turn.piece == '.' {
                "the blank would leave the board".into()
            } else {
                error.to_string()
            };
            illegal_move = Some(IllegalMove { number, turn, cause });
            break;
        }
        turn.path
            .iter()
            .for_each(|&way| length.add((turn.piece, way), last.replace((turn.piece, way))));
        played.extend((length.steps <= MAX_KNOWN_STEPS).then_some(turn));
    }
    let reaches_goal = illegal_move.is_none() && player.is_solved();
    let search = |mut query: Query| {
        query.context.deadline = context.deadline;
        let _lease = query.context.budget.lease(bytes).map_err(Error::Stopped)?;
        let known =
            (length.steps <= MAX_KNOWN_STEPS).then(|| Path::of_moves(puzzle, &played, metric));
        let outcome = solve(puzzle, &query, SolveOptions { known, ..SolveOptions::default() })?;
        Ok::<_, Error>(Solution::new(puzzle, outcome, &query))
    };
    let search = (searches && reaches_goal).then(|| options.run(search)?).transpose()?;
    let seconds = began.elapsed().as_secs_f64();
    let unsearched = Usage { seconds, threads: 1, memory: bytes, disk: 0, expanded: 0 };
    let optimal = search.as_ref().and_then(Solution::optimal);
    Ok(Verdict {
        illegal_move,
        reaches_goal,
        length,
        end: player.rows(),
        excess: optimal.map(|optimal| length.get(metric) - optimal as usize),
        usage: search.as_ref().map_or(unsearched, Solution::usage),
        search,
        puzzle: puzzle.clone(),
        metric,
    })
}

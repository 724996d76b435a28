//! A parallel solver for Klotski and other sliding-block puzzles: optimal solutions, whole state
//! graphs and every exit layout.
//!
//! ```
//! use klotski::{Options, Puzzle};
//!
//! let puzzle: Puzzle = "ABBC/ABBC/DEEF/DGHF/I..J".parse()?;
//!
//! let solution = klotski::solve(&puzzle, &Options::new())?;
//! assert_eq!(solution.optimal(), Some(81));
//!
//! let graph = klotski::explore(&puzzle, &Options::new())?;
//! assert_eq!(graph.states(), 25_955);
//! assert_eq!((graph.exits().count(), graph.exit_classes()), (30, Some(15)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read puzzles | [`str::parse`], [`Puzzle::bundled`] or [`formats`] |
//! | Play moves | [`Position`] |
//! | Solve a puzzle | [`solve()`], [`solve_all`], [`hint`], [`verify`] and [`replay`] |
//! | Visit its whole graph | [`explore()`], [`count`], [`measure()`] and [`Graph`] |
//! | Answer any layout of its pieces | [`DistanceTable`] |
//! | Get boards as arrays of numbers | [`Puzzle::to_array`], [`Graph::boards`] and [`DistanceTable::sample`] |
//! | Play moves on such arrays | [`Puzzle::legal_move_masks`], [`Puzzle::step`] and [`Puzzle::are_solved`] |
//! | Solve and audit a collection | [`batch`] |
//! | Count a whole board, search a whole game, or make a pack | [`census`] |
//! | Split work among machines | [`Shard`] and [`merge()`] |
//! | Write JSON, CSV, pages, pictures and graph files | [`report`] |
//! | Replace a file safely | [`report::OutputFile`] |
//!
//! Every search takes [`Options`], which set its metric and limits, follow its progress and can
//! cancel it. Every result is the same at any number of threads, and serialises to the JSON that
//! the manual describes.
//!
//! The default feature, `cli`, builds the `klotski` command. Turn it off to use only the library.

// Each folder imports only from those before it in this list.
mod common;

mod puzzle;

mod run;

mod store;

mod search;

mod engine;

mod tables;

mod solve;

mod explore;

mod piece_sets;

mod games;

mod packs;

pub mod formats;

pub mod batch;

pub mod report;

#[cfg(test)]
mod tests;

pub mod census {
    //! Every arrangement of a set of pieces: how many, how connected, and how far from the goal.
    //!
    //! One search from all the goal layouts at once gives every distance, with a bit for each layout as
    //! its visited set. The components need no search at all. [`PieceSets`] covers given pieces in this
    //! way, and a [`Game`] covers every set of polyominoes or of cars. Both can make a [`Pack`].
    //!
    //! ```
    //! use klotski::Options;
    //! use klotski::census::{CensusOptions, Draw, Filter, PieceSets};
    //!
    //! let mut filter = Filter::default();
    //! filter.empty = Some(2.into());
    //! let sets = PieceSets::standard(4, 4, None, filter)?;
    //!
    //! let census = sets.census(CensusOptions::new(), &Options::new())?;
    //! assert!(census.sets.iter().all(|set| set.pieces.empty == 2));
    //!
    //! let levels = sets.pack(&Draw::new(3, 20..=25).seed(7), &Options::new())?.levels;
    //! assert_eq!(klotski::solve(&levels[0], &Options::new())?.optimal(), levels[0].par());
    //! # Ok::<(), klotski::census::CensusError>(())
    //! ```

    pub use crate::games::{Game, GameCensus, Hardest};
    pub use crate::packs::{Draw, Pack, Scarcity, Shortfall};
    pub use crate::piece_sets::{
        Census, CensusError, CensusOptions, Component, Counts, Filter, LargeCount, LayoutCounts,
        PieceCounts, PieceSets, SetCount, SetResult, Totals,
    };
}

pub use batch::merge::{Merged, MergedBatch, merge};
pub use common::error::{Error, Limit};
pub use common::histogram::Histogram;
// The command shares this with the reports. It is no part of the library's interface.
#[doc(hidden)]
pub use common::text;
// For the Python package, which must know when a call needs other threads.
#[doc(hidden)]
pub use engine::BOARDS_A_TASK;
pub use explore::{
    Bottlenecks, Choice, Diameter, Exit, Exits, Exploration, Flood, Graph, Measured, NodeId,
    RatedBoard, Statistics, Trail,
};
use explore::{Extras, Scope};
pub use formats::InputError;
pub use puzzle::{
    Direction, Maze, Metric, Move, MoveError, Note, NoteKind, Position, Puzzle, Transcript,
};
pub use report::embedding::Embedding;
#[cfg(feature = "cluster")]
pub use run::cluster::Cluster;
pub use run::options::{Options, Visited};
pub use run::progress::{Progress, Usage};
// For the benchmarks.
#[doc(hidden)]
pub use run::trace::{TracedTask, record_tasks};
use solve::SolveOptions;
pub use solve::bounds::Proof;
pub use solve::{AllSolutions, Hint, IllegalMove, Length, Solution, Status, Verdict};
use store::Command;
pub use store::Shard;
pub use tables::{DistanceTable, Sampling};

/// Finds an optimal solution, searching no further than its length.
///
/// ```
/// use klotski::{Metric, Options};
///
/// let puzzle = "A.\n#.\ngoal:\n..\n.A".parse()?;
/// let solution = klotski::solve(&puzzle, &Options::new().metric(Metric::Slides))?;
/// let moves: Vec<_> = solution.moves().unwrap().iter().map(ToString::to_string).collect();
/// assert_eq!(moves, ["A R", "A D"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the puzzle has no goal, or the work folder cannot be used. Meeting a limit is no error: see
/// [`Solution::limit`].
pub fn solve(puzzle: &Puzzle, options: &Options) -> Result<Solution, Error> {
    options.search(Command::Solve, puzzle, |query| {
        Ok(Solution::new(puzzle, solve::solve(puzzle, query, SolveOptions::default())?, query))
    })
}

/// Finds every optimal solution, and gives them one at a time.
///
/// ```
/// let puzzle = klotski::Puzzle::bundled("classic").unwrap();
/// let all = klotski::solve_all(&puzzle, &klotski::Options::new())?;
/// assert_eq!(all.total(), "256");
/// assert_eq!(all.filter(|moves| moves.len() == 81).count(), 256);
/// # Ok::<(), klotski::Error>(())
/// ```
///
/// # Errors
///
/// As for [`solve()`].
pub fn solve_all(puzzle: &Puzzle, options: &Options) -> Result<AllSolutions, Error> {
    let options = options.clone().any_solution(false);
    options.search(Command::Solve, puzzle, |query| AllSolutions::new(puzzle, query))
}

/// Finds the number of moves left, and every optimal next move.
///
/// ```
/// let puzzle = klotski::Puzzle::bundled("classic").unwrap();
/// let hint = klotski::hint(&puzzle, &klotski::Options::new())?;
/// assert_eq!((hint.solution().optimal(), hint.next().len()), (Some(81), 4));
/// # Ok::<(), klotski::Error>(())
/// ```
///
/// # Errors
///
/// As for [`solve()`].
pub fn hint(puzzle: &Puzzle, options: &Options) -> Result<Hint, Error> {
    solve(puzzle, options).map(Hint)
}

/// Plays some moves and, if they solve the puzzle, compares them with the optimum.
///
/// ```
/// use klotski::Direction::{Down, Right};
/// use klotski::{Move, Options};
///
/// let puzzle = "A.B\n...\ngoal:\n...\n.A.".parse()?;
/// let moves = [Move::new('A', [Down]), Move::new('B', [Down]), Move::new('A', [Right])];
/// let verdict = klotski::verify(&puzzle, &moves, &Options::new())?;
/// assert_eq!((verdict.reaches_goal, verdict.excess), (true, Some(2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`solve()`], and [`Error::Stopped`] if a limit comes before the last move is played.
pub fn verify(puzzle: &Puzzle, moves: &[Move], options: &Options) -> Result<Verdict, Error> {
    solve::verify(puzzle, (&mut moves.iter().cloned(), 0), true, options)
}

/// As [`verify`], but only checks that the moves are legal and reach the goal. It makes no search.
///
/// ```
/// use klotski::{Direction, Move, Options};
///
/// let moves = [Move::new('A', [Direction::Right])];
/// let verdict = klotski::replay(&"A.\ngoal:\n.A".parse()?, &moves, &Options::new())?;
/// assert_eq!((verdict.reaches_goal, verdict.excess), (true, None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`verify`].
pub fn replay(puzzle: &Puzzle, moves: &[Move], options: &Options) -> Result<Verdict, Error> {
    solve::verify(puzzle, (&mut moves.iter().cloned(), 0), false, options)
}

/// Visits every layout that can be reached from the start.
///
/// # Errors
///
/// If the work folder cannot be used.
pub fn explore(puzzle: &Puzzle, options: &Options) -> Result<Exploration, Error> {
    if !options.exit_solutions {
        return explore_to(Scope::PLAIN, puzzle, options);
    }
    let scope = Scope::Whole(Extras { solutions: true, ..Extras::default() });
    options.run(|query| explore::explore(puzzle, scope, &query))?
}

/// As [`explore()`], but keeps only three levels at a time. It gives the counts and the optimum, and
/// neither moves nor exits.
///
/// ```
/// let tiles = "123\n45.\ngoal:\n123\n45.".parse()?;
/// let tiles = klotski::count(&tiles, &klotski::Options::new())?;
/// assert_eq!((tiles.states(), tiles.layers().len()), (360, 22));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the work folder cannot be used.
pub fn count(puzzle: &Puzzle, options: &Options) -> Result<Exploration, Error> {
    explore_to(Scope::Counts, puzzle, options)
}

/// As [`explore()`], and measures the graph too. It never holds the whole graph, so with a work folder
/// it keeps to any reasonable ceiling, and resumes. It takes no part in a cluster.
///
/// ```
/// let classic = klotski::Puzzle::bundled("classic").unwrap();
/// let measured = klotski::measure(&classic, &klotski::Options::new())?;
/// assert_eq!(measured.statistics.map(|statistics| statistics.bridges), Ok(1078));
/// # Ok::<(), klotski::Error>(())
/// ```
///
/// # Errors
///
/// If the work folder cannot be used.
pub fn measure(puzzle: &Puzzle, options: &Options) -> Result<Measured, Error> {
    options.run(|query| {
        let extras =
            Extras { routes: true, solutions: options.exit_solutions, ..Extras::default() };
        explore::measure(puzzle, extras, &query)
    })?
}

fn explore_to(scope: Scope, puzzle: &Puzzle, options: &Options) -> Result<Exploration, Error> {
    options.search(scope.command(), puzzle, |query| explore::explore(puzzle, scope, query))
}

/// Counts the steps from one cell of a maze to every other. It uses no work folder, and has no
/// metric and no limit on states.
///
/// ```
/// let maze = "2 3\n0 1 0\n0 0 0".parse()?;
/// let flood = klotski::flood(&maze, 0, 0, &klotski::Options::new())?;
/// assert_eq!(flood.distance(0, 2), Some(4));
/// assert_eq!(flood.path(1, 1).unwrap(), [(0, 0), (1, 0), (1, 1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// [`Error::Stopped`] at a limit.
pub fn flood<'a>(
    maze: &'a Maze,
    row: usize,
    column: usize,
    options: &Options,
) -> Result<Flood<'a>, Error> {
    Ok(options.run(|query| maze.flood((row, column), &query))??)
}

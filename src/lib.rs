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
//! Every result is the same at any number of threads.

mod analysis;
mod batch;
mod bits;
mod bundled;
mod census;
mod cli;
#[cfg(feature = "cluster")]
mod cluster;
mod engine;
mod error;
pub mod formats;
mod heap;
mod histogram;
mod maze;
mod memory;
mod options;
mod puzzle;
mod rank;
mod report;
mod schedule;
mod search;
mod shard;
mod store;
#[cfg(test)]
mod tests;
mod text;

pub use analysis::{Exit, Exploration, Solution, Status};
/// The binary's entry point, and no part of the library's interface.
#[doc(hidden)]
pub use cli::main as __main;
pub use error::{Error, Limit};
pub use formats::InputError;
pub use maze::{Flood, Maze};
pub use options::Options;
pub use puzzle::{Direction, Metric, Move, Note, NoteKind, Puzzle};
pub use search::Visited;

use analysis::Scope;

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
    options.run(|query| analysis::solve(puzzle, &query))?
}

/// Visits every layout that can be reached from the start.
///
/// # Errors
///
/// If the work folder cannot be used.
pub fn explore(puzzle: &Puzzle, options: &Options) -> Result<Exploration, Error> {
    options.run(|query| analysis::explore(puzzle, Scope::Everything, &query))?
}

/// As [`explore`], but keeps only three levels at a time. It gives the counts and the optimum, and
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
    options.run(|query| analysis::explore(puzzle, Scope::Counts, &query))?
}

/// Counts the steps from one cell of a maze to every other. Of the options, it heeds the threads,
/// the memory and the timeout.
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
    Ok(options.run(|query| maze.flood((row, column), &query.context))??)
}

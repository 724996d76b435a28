//! The whole game that a caller chooses, and what can be asked about it.

use super::driver;
use super::kernel::CountFilter;
use super::maker::PuzzleMaker;
use super::results::GameCensus;
use super::rules::{GameRules, Shapes};
use crate::piece_sets::{CensusError, Counts};
use crate::puzzle::Size;
use crate::run::options::Options;
use crate::store::Shard;

/// Every puzzle that some kind of pieces can make on one board.
///
/// ```
/// use klotski::census::{Draw, Game};
/// use klotski::{Metric, Options};
///
/// let (game, options) = (Game::cars(4, 4)?, Options::new().metric(Metric::Slides));
/// let census = game.census(None, &options)?;
/// assert_eq!(census.hardest().map(|puzzle| (puzzle.count, puzzle.distance)), Some((6, 7)));
///
/// let pack = game.pack(&Draw::new(3, 3..=5).ramp(true).minimal(true), &options)?;
/// assert!(pack.levels.iter().map(|level| level.par()).eq([3, 4, 5].map(Some)));
/// # Ok::<(), klotski::census::CensusError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Game {
    rules: GameRules,
    piece_count: Option<Counts>,
    empty: Option<Counts>,
    walls: Counts,
}

impl Game {
    /// Pieces of any connected shapes. Any of them may be the goal piece, whose bounding box starts
    /// at the top left corner and must reach the bottom right.
    ///
    /// # Errors
    ///
    /// Unless the board has 2 to 64 cells.
    pub fn polyominoes(width: u16, height: u16) -> Result<Self, CensusError> {
        Self::new(Shapes::Polyominoes, Size { width, height })
    }

    /// Rush Hour: straight cars of 2 or 3 cells, which keep to their axis. The red car has 2 cells
    /// and is the only one that lies along row `(height - 1) / 2`. It must reach the right edge.
    ///
    /// # Errors
    ///
    /// Unless the board has at most 64 cells and is at least 3 wide.
    pub fn cars(width: u16, height: u16) -> Result<Self, CensusError> {
        Self::new(Shapes::Cars, Size { width, height })
    }

    fn new(shapes: Shapes, size: Size) -> Result<Self, CensusError> {
        if !(2..=64).contains(&size.area()) || shapes == Shapes::Cars && size.width < 3 {
            return Err(CensusError::GameBoardSize);
        }
        let rules = GameRules::new(shapes, size);
        Ok(Self { rules, piece_count: None, empty: None, walls: 0.into() })
    }

    /// Keeps only the puzzles that have so many pieces, with the goal piece.
    pub fn piece_count(self, counts: impl Into<Counts>) -> Self {
        Self { piece_count: Some(counts.into()), ..self }
    }

    /// Keeps only the puzzles that have so many empty cells.
    pub fn empty(self, counts: impl Into<Counts>) -> Self {
        Self { empty: Some(counts.into()), ..self }
    }

    /// Gives each puzzle so many cells of wall. Such a game has packs, but no census.
    pub fn walls(self, counts: impl Into<Counts>) -> Self {
        Self { walls: counts.into(), ..self }
    }

    /// Finds the hardest puzzle of each piece count, in the whole game or in one shard's share of
    /// it. Progress is counted in tasks. With a work folder, each finished task is kept there.
    ///
    /// # Errors
    ///
    /// If the game has walls or too large a board, or the work folder cannot be used. A limit on
    /// the way is no error: see [`GameCensus::limit`].
    pub fn census(
        &self,
        shard: Option<Shard>,
        options: &Options,
    ) -> Result<GameCensus, CensusError> {
        let maker = self.maker()?;
        if maker.has_walls() {
            return Err(CensusError::Walls);
        }
        let shard = shard.unwrap_or(Shard::WHOLE);
        options.run(|query| driver::census(self.rules, maker.slice, shard, &query))?
    }

    pub(crate) fn maker(&self) -> Result<PuzzleMaker, CensusError> {
        let area = self.rules.grid.area();
        let slice = CountFilter::new(self.piece_count.as_ref(), self.empty.as_ref(), area);
        PuzzleMaker::new(self.rules, slice, &self.walls).ok_or(CensusError::NoLayouts)
    }
}

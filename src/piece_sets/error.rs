//! Why a census is not begun.

use super::sets::PieceCounts;
use crate::common::error::{Error, Limit, Stop};
use crate::common::text::grouped;
use crate::puzzle::MAX_PIECES;

/// Why a census or a pack could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CensusError {
    /// The board is too small or too large.
    #[error("the board must hold a 2x2 and two empty cells, and have at most {MAX_PIECES} cells")]
    BoardSize,
    /// The goal puts the 2x2 off the board.
    #[error("the goal puts the 2x2 off the board")]
    GoalOffBoard,
    /// No goal was given, and the width is odd.
    #[error("a board of odd width has no bottom centre")]
    NoCentre,
    /// The filter leaves nothing.
    #[error("no piece set fits the board and the filters")]
    NoLayouts,
    /// Puzzles were to be drawn for each of several ranges of distances, which overlap.
    #[error("the ranges of distances must not overlap")]
    OverlappingRanges,
    /// Puzzles were to be spread over distances that have no end, where there is no census.
    #[error("the greatest distance on this board is unknown, so the distances need an end")]
    OpenRamp,
    /// A puzzle that is too large for a census has no solution to walk from.
    #[error("this puzzle is too large for a census, and has no solution from which to make levels")]
    Unsolvable,
    /// The board does not suit a whole game.
    #[error("a whole game needs a board of 2 to 64 cells, and cars need a width of 3 or more")]
    GameBoardSize,
    /// The board is too large for the census of a whole game.
    #[error("a census of polyominoes takes at most 32 cells, and one of cars at most 8 to a side")]
    GameTooLarge,
    /// A census was asked of a game that has walls.
    #[error("a game that has walls has no census")]
    Walls,
    /// There are too many layouts to finish counting them.
    #[error("the census is too large even to count{}", at_least(*least))]
    #[non_exhaustive]
    Uncountable {
        /// How many had been counted.
        least: u128,
        /// Whether it was memory that ran out.
        lacked_memory: bool,
    },
    /// Some piece set would not fit in memory.
    #[error(
        "the census has {} layouts; its largest piece set ({largest}) has {}",
        grouped(layouts),
        grouped(largest_layouts)
    )]
    #[non_exhaustive]
    TooLarge {
        /// The layouts of the whole census.
        layouts: u128,
        /// The piece set that needs the most memory.
        largest: PieceCounts,
        /// Its layouts.
        largest_layouts: u128,
        /// Roughly the bytes that it needs, or `u64::MAX` if they are more.
        bytes: u64,
        /// The bytes that it may have.
        allowed: usize,
        /// The most empty cells up to which every set would fit.
        fitting_empty: Option<usize>,
        /// Whether the layouts of every set could be numbered, given the memory.
        is_rankable: bool,
        /// Roughly the bytes that it needs, however many they are.
        needed: f64,
    },
    /// The search itself failed.
    #[error(transparent)]
    Search(#[from] Error),
}

impl CensusError {
    /// Whether the census might be taken under a higher memory ceiling.
    pub fn more_memory_could_help(&self) -> bool {
        matches!(
            self,
            Self::Uncountable { lacked_memory: true, .. }
                | Self::TooLarge { is_rankable: true, .. }
                | Self::Search(Error::Stopped(Limit::Memory))
        )
    }
}

fn at_least(layouts: u128) -> String {
    if layouts > 0 { format!(" (at least {} layouts)", grouped(layouts)) } else { String::new() }
}

impl From<Stop> for CensusError {
    fn from(stop: Stop) -> Self {
        Self::Search(stop.into())
    }
}

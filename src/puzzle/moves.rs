//! Moves in the user's marks, and why one may be illegal.

use std::fmt::{self, Write};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::geometry::Direction;
use super::metric::Metric;

/// One piece, and the way that it travels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// The piece's mark on the board.
    pub piece: char,
    /// One direction for each cell travelled.
    #[serde(serialize_with = "write_path", deserialize_with = "read_path")]
    pub path: Vec<Direction>,
}

impl Move {
    /// The move of the piece with this mark along a path.
    pub fn new(piece: char, path: impl IntoIterator<Item = Direction>) -> Self {
        Self { piece, path: path.into_iter().collect() }
    }

    /// The same steps, cut into the fewest moves that a metric allows.
    pub(crate) fn regroup(moves: &[Self], metric: Metric) -> Vec<Self> {
        let steps = moves.iter().flat_map(|turn| turn.path.iter().map(|&way| (turn.piece, way)));
        let steps: Vec<_> = steps.collect();
        let groups = steps.chunk_by(|a, b| match metric {
            Metric::Moves => a.0 == b.0,
            Metric::Slides => a == b,
            Metric::Steps => false,
        });
        groups.map(|steps| Self::new(steps[0].0, steps.iter().map(|&(_, way)| way))).collect()
    }

    /// The path with a letter for each cell, such as `DL`.
    pub(crate) fn letters(&self) -> String {
        letters(&self.path).to_string()
    }

    /// The path with an arrow for each cell, such as `↓←`.
    pub fn arrows(&self) -> String {
        self.path.iter().map(|&direction| ['↑', '↓', '←', '→'][direction as usize]).collect()
    }
}

fn letters(path: &[Direction]) -> impl fmt::Display {
    fmt::from_fn(|f| path.iter().try_for_each(|direction| f.write_char(direction.letter())))
}

fn write_path<S: Serializer>(path: &[Direction], to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&letters(path))
}

fn read_path<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Direction>, D::Error> {
    let path: Option<Vec<_>> =
        String::deserialize(from)?.chars().map(Direction::from_letter).collect();
    path.filter(|path| !path.is_empty())
        .ok_or_else(|| de::Error::custom("a path is one or more of the letters U, D, L and R"))
}

/// The mark, a space and the path: `B DL`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.piece, letters(&self.path))
    }
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// No piece has the move's mark.
    #[error("the board has no such piece")]
    NoSuchPiece,
    /// The rules keep the piece to its axis.
    #[error("the piece must keep to its axis")]
    OffAxis,
    /// The board itself is in the way.
    #[error("the piece would run into a wall, a gate or the edge")]
    Barred,
    /// The piece with this mark is in the way.
    #[error("piece {0} is in the way")]
    Blocked(char),
}

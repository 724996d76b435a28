//! Moves by the user's letters, played cell by cell.

use std::fmt;
use std::iter::{once, successors};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Puzzle;
use super::family::{Kind, Layout};
use super::geometry::{Cell, Direction};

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

fn letters(path: &[Direction]) -> String {
    path.iter().map(|direction| direction.letter()).collect()
}

fn write_path<S: Serializer>(path: &[Direction], to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&letters(path))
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
pub enum Illegal {
    #[error("the board has no such piece")]
    NoSuchPiece,
    #[error("the piece must keep to its axis")]
    OffAxis,
    #[error("the piece would run into a wall, a gate or the edge")]
    Barred,
    #[error("piece {0} is in the way")]
    Blocked(char),
}

/// A puzzle in play. Unlike a [`Layout`], it tells alike pieces apart.
#[derive(Clone)]
pub struct Position<'a> {
    puzzle: &'a Puzzle,
    kinds: Vec<&'a Kind>,
    corners: Vec<Cell>,
    /// The piece on each cell.
    owners: Vec<Option<u8>>,
}

impl<'a> Position<'a> {
    pub fn start(puzzle: &'a Puzzle) -> Self {
        let kinds = puzzle.family.pieces().collect();
        let owners = vec![None; puzzle.family.size.area()];
        let mut position = Self { puzzle, kinds, corners: puzzle.start.0.clone(), owners };
        for piece in 0..position.corners.len() {
            position.paint(piece, Some(piece as u8));
        }
        position
    }

    pub fn layout(&self) -> Layout {
        self.puzzle.family.layout(self.corners.clone())
    }

    pub fn rows(&self) -> Vec<String> {
        self.puzzle.draw(&self.corners)
    }

    pub fn is_solved(&self) -> bool {
        self.puzzle.family.meets_goal(&self.corners)
    }

    /// Plays the whole move, or none of it.
    pub fn play(&mut self, turn: &Move) -> Result<(), Illegal> {
        let piece = self.puzzle.marks.iter().position(|&mark| mark == turn.piece);
        let piece = piece.ok_or(Illegal::NoSuchPiece)?;
        let step = |at, &direction| self.step(piece, at, direction);
        let end = turn.path.iter().try_fold(self.corners[piece], step)?;
        self.put(piece, end);
        Ok(())
    }

    /// Plays the move that leads to `next`, which is one move away.
    pub fn advance(&mut self, next: &Layout) -> Move {
        let (piece, to) = self.difference(next).expect("a move changes the layout");
        let path = self.route(piece, to);
        self.put(piece, to);
        Move { piece: self.puzzle.marks[piece], path }
    }

    /// The piece that stands elsewhere in `next`, and where.
    fn difference(&self, next: &Layout) -> Option<(usize, Cell)> {
        let (family, mut first) = (&self.puzzle.family, 0);
        for ((_, now), (_, then)) in family.by_kind(&self.corners).zip(family.by_kind(&next.0)) {
            if let Some(&to) = then.iter().find(|cell| !now.contains(cell)) {
                return Some((
                    first + now.iter().take_while(|cell| then.contains(cell)).count(),
                    to,
                ));
            }
            first += now.len();
        }
        None
    }

    fn paint(&mut self, piece: usize, owner: Option<u8>) {
        for cell in self.kinds[piece].shape.cells(self.corners[piece]) {
            self.owners[cell.index()] = owner;
        }
    }

    fn put(&mut self, piece: usize, corner: Cell) {
        self.paint(piece, None);
        self.corners[piece] = corner;
        self.paint(piece, Some(piece as u8));
    }

    fn step(&self, piece: usize, from: Cell, direction: Direction) -> Result<Cell, Illegal> {
        let (family, kind) = (&self.puzzle.family, self.kinds[piece]);
        if !family.allows(kind, direction) {
            return Err(Illegal::OffAxis);
        }
        let to = family.step(kind, from, direction).ok_or(Illegal::Barred)?;
        let mut owners = kind.shape.cells(to).filter_map(|cell| self.owners[cell.index()]);
        match owners.find(|&owner| usize::from(owner) != piece) {
            Some(other) => Err(Illegal::Blocked(self.puzzle.marks[usize::from(other)])),
            None => Ok(to),
        }
    }

    /// A shortest way for one piece. A slide is straight, and nothing is shorter than that.
    fn route(&self, piece: usize, to: Cell) -> Vec<Direction> {
        // Each place reached, with the index of the place before it and the step from there.
        let (mut reached, mut next) = (Vec::with_capacity(8), 0);
        reached.push((self.corners[piece], 0, Direction::Up));
        while let Some(&(at, ..)) = reached.get(next) {
            for direction in Direction::ALL {
                match self.step(piece, at, direction) {
                    Ok(end) if end == to => {
                        let earlier = successors(Some(next), |&index| Some(reached[index].1))
                            .take_while(|&index| index > 0);
                        let mut path: Vec<_> =
                            once(direction).chain(earlier.map(|index| reached[index].2)).collect();
                        path.reverse();
                        return path;
                    }
                    Ok(end) if reached.iter().all(|place| place.0 != end) => {
                        reached.push((end, next, direction))
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        unreachable!("the search made a move that the grid does not allow")
    }
}

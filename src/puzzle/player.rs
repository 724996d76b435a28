//! Plays moves cell by cell, with no bitboards.

use std::borrow::Borrow;
use std::iter::successors;

use super::Puzzle;
use super::family::{Kind, Layout};
use super::geometry::{Cell, Direction};
use super::metric::Metric;
use super::moves::{Move, MoveError};

/// Where each piece of a puzzle stands. Unlike a [`Layout`], it tells alike pieces apart.
/// `P` is the puzzle or a reference to it.
#[derive(Clone, Debug)]
pub struct Player<P> {
    puzzle: P,
    /// The index of each piece's kind.
    kinds: Vec<usize>,
    corners: Vec<Cell>,
    /// The piece on each cell.
    owners: Vec<Option<u8>>,
}

/// A corner that one piece can reach.
#[derive(Clone, Copy)]
struct Reached {
    corner: Cell,
    /// The index of the corner before it, and the step from there.
    from: Option<(usize, Direction)>,
}

/// The steps that lead to one of the `reached` corners.
fn path_to(reached: &[Reached], end: usize) -> Vec<Direction> {
    let back = successors(reached[end].from, |&(before, _)| reached[before].from);
    let mut path: Vec<_> = back.map(|(_, direction)| direction).collect();
    path.reverse();
    path
}

impl<P: Borrow<Puzzle>> Player<P> {
    pub fn start(puzzle: P) -> Self {
        let start = puzzle.borrow().start.clone();
        Self::at(puzzle, start)
    }

    /// At a layout, with the marks that [`Puzzle::draw`] gives its pieces.
    pub fn at(puzzle: P, Layout(corners): Layout) -> Self {
        let family = &puzzle.borrow().family;
        let (kinds, owners) = (family.kind_indices(), vec![None; family.size.area()]);
        let mut player = Self { puzzle, kinds, corners, owners };
        for piece in 0..player.corners.len() {
            player.paint(piece, Some(piece as u8));
        }
        player
    }

    pub fn puzzle(&self) -> &Puzzle {
        self.puzzle.borrow()
    }

    fn kind(&self, piece: usize) -> &Kind {
        &self.puzzle().family.kinds[self.kinds[piece]]
    }

    pub fn layout(&self) -> Layout {
        self.puzzle().family.layout(self.corners.clone())
    }

    /// The puzzle that starts here, with the same marks and no par.
    pub fn to_puzzle(&self) -> Puzzle {
        let mut pieces: Vec<_> = (0..self.corners.len()).collect();
        pieces.sort_unstable_by_key(|&piece| (self.kinds[piece], self.corners[piece]));
        let marks = pieces.into_iter().map(|piece| self.puzzle().marks[piece]).collect();
        Puzzle { start: self.layout(), marks, par: None, par_metric: None, ..self.puzzle().clone() }
    }

    /// Where each piece stands, in the order of the puzzle's marks.
    pub fn corners(&self) -> &[Cell] {
        &self.corners
    }

    pub fn rows(&self) -> Vec<String> {
        self.puzzle().draw(&self.corners)
    }

    pub fn is_solved(&self) -> bool {
        self.puzzle().family.meets_goal(&self.corners)
    }

    /// Plays the whole move, or none of it.
    pub fn play(&mut self, turn: &Move) -> Result<(), MoveError> {
        let piece = self.puzzle().marks.iter().position(|&mark| mark == turn.piece);
        let piece = piece.ok_or(MoveError::NoSuchPiece)?;
        let step = |at, &direction| self.step(piece, at, direction);
        let end = turn.path.iter().try_fold(self.corners[piece], step)?;
        self.put(piece, end);
        Ok(())
    }

    /// Plays the move that leads to `next`, which is one move away.
    pub fn advance(&mut self, next: &Layout) -> Move {
        let (piece, to) = self.difference(next).expect("a move changes the layout");
        let turn = self.travel(piece, to);
        self.put(piece, to);
        turn
    }

    /// The same move, without playing it.
    pub fn move_to(&self, next: &Layout) -> Move {
        let (piece, to) = self.difference(next).expect("a move changes the layout");
        self.travel(piece, to)
    }

    fn travel(&self, piece: usize, to: Cell) -> Move {
        self.way_to(piece, to).expect("the search makes only legal moves")
    }

    /// The move that takes a piece to another corner, if it can get there.
    pub fn way_to(&self, piece: usize, to: Cell) -> Option<Move> {
        // A shortest path will do in any metric, since nothing is shorter than a straight one.
        let reached = self.reach(piece, Metric::Moves, Some(to));
        let last = Some(reached.len() - 1).filter(|&last| reached[last].corner == to)?;
        Some(Move { piece: self.puzzle().marks[piece], path: path_to(&reached, last) })
    }

    /// One move to each layout that is a single move away.
    pub fn legal_moves(&self, metric: Metric) -> Vec<Move> {
        let moves_of = |(piece, &mark)| {
            let reached = self.reach(piece, metric, None);
            (1..reached.len()).map(move |end| Move { piece: mark, path: path_to(&reached, end) })
        };
        self.puzzle().marks.iter().enumerate().flat_map(moves_of).collect()
    }

    /// The piece that stands elsewhere in `next`, and where.
    pub fn difference(&self, next: &Layout) -> Option<(usize, Cell)> {
        self.puzzle().family.difference(&self.corners, &next.0)
    }

    fn paint(&mut self, piece: usize, owner: Option<u8>) {
        let kind = &self.puzzle.borrow().family.kinds[self.kinds[piece]];
        for cell in kind.shape.cells(self.corners[piece]) {
            self.owners[cell.index()] = owner;
        }
    }

    fn put(&mut self, piece: usize, corner: Cell) {
        self.paint(piece, None);
        self.corners[piece] = corner;
        self.paint(piece, Some(piece as u8));
    }

    fn step(&self, piece: usize, from: Cell, direction: Direction) -> Result<Cell, MoveError> {
        let (family, kind) = (&self.puzzle().family, self.kind(piece));
        if !family.allows(kind, direction) {
            return Err(MoveError::OffAxis);
        }
        let to = family.step(kind, from, direction).ok_or(MoveError::Barred)?;
        let mut owners = kind.shape.cells(to).filter_map(|cell| self.owners[cell.index()]);
        match owners.find(|&owner| usize::from(owner) != piece) {
            Some(other) => Err(MoveError::Blocked(self.puzzle().marks[usize::from(other)])),
            None => Ok(to),
        }
    }

    /// The piece's own corner and then those that one move reaches, nearest first, as far as `until`.
    fn reach(&self, piece: usize, metric: Metric, until: Option<Cell>) -> Vec<Reached> {
        let (mut reached, mut next) = (Vec::with_capacity(8), 0);
        reached.push(Reached { corner: self.corners[piece], from: None });
        while let Some(&Reached { corner, from }) = reached.get(next) {
            let goes_on = |&direction: &Direction| match (metric, from) {
                (Metric::Moves, _) | (_, None) => true,
                (Metric::Slides, Some((_, last))) => last == direction,
                (Metric::Steps, Some(_)) => false,
            };
            for direction in Direction::ALL.into_iter().filter(goes_on) {
                if let Ok(end) = self.step(piece, corner, direction)
                    && reached.iter().all(|known| known.corner != end)
                {
                    reached.push(Reached { corner: end, from: Some((next, direction)) });
                    if until == Some(end) {
                        return reached;
                    }
                }
            }
            next += 1;
        }
        reached
    }
}

//! Plays moves cell by cell, with no bitboards.

use std::borrow::Borrow;
use std::iter::successors;

use smallvec::{SmallVec, smallvec};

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
    from: Option<(u16, Direction)>,
}

/// The steps that lead to one of the `reached` corners, written over an old `path`.
fn path_to(reached: &[Reached], end: usize, mut path: Vec<Direction>) -> Vec<Direction> {
    let back = successors(reached[end].from, |&(before, _)| reached[usize::from(before)].from);
    path.clear();
    path.extend(back.map(|(_, direction)| direction));
    path.reverse();
    path
}

impl Player<Puzzle> {
    /// Makes its puzzle another of the same family, with these marks and corners, and goes to its start.
    pub fn restart(&mut self, marks: &[char], corners: &[Cell]) {
        self.puzzle.marks.copy_from_slice(marks);
        self.puzzle.start.0.copy_from_slice(corners);
        self.corners.copy_from_slice(corners);
        self.paint_all();
    }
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
        player.paint_all();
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

    /// Plays the move that leads to the layout `next`, which is one move away.
    pub fn advance(&mut self, next: &[Cell]) -> Move {
        self.advance_with(next, Vec::new())
    }

    /// The same, with an old path to write over.
    pub fn advance_with(&mut self, next: &[Cell], path: Vec<Direction>) -> Move {
        let (piece, to, turn) = self.travel(next, path);
        self.put(piece, to);
        turn
    }

    /// The same move, without playing it.
    pub fn move_to(&self, next: &[Cell]) -> Move {
        self.travel(next, Vec::new()).2
    }

    fn travel(&self, next: &[Cell], path: Vec<Direction>) -> (usize, Cell, Move) {
        let (piece, to) = self.difference(next).expect("a move changes the layout");
        (piece, to, self.way_to(piece, to, path).expect("the search makes only legal moves"))
    }

    /// The move that takes a piece to another corner, if it can get there. It writes over `path`.
    pub fn way_to(&self, piece: usize, to: Cell, path: Vec<Direction>) -> Option<Move> {
        // A shortest path will do in any metric, since nothing is shorter than a straight one.
        let reached = self.reach(piece, Metric::Moves, Some(to));
        let last = Some(reached.len() - 1).filter(|&last| reached[last].corner == to)?;
        Some(Move { piece: self.puzzle().marks[piece], path: path_to(&reached, last, path) })
    }

    /// One move to each layout that is a single move away.
    pub fn legal_moves(&self, metric: Metric) -> Vec<Move> {
        let moves_of = |(piece, &mark)| {
            let reached = self.reach(piece, metric, None);
            (1..reached.len())
                .map(move |end| Move { piece: mark, path: path_to(&reached, end, Vec::new()) })
        };
        self.puzzle().marks.iter().enumerate().flat_map(moves_of).collect()
    }

    /// The piece that stands elsewhere in `next`, and where.
    pub fn difference(&self, next: &[Cell]) -> Option<(usize, Cell)> {
        self.puzzle().family.difference(&self.corners, next)
    }

    fn paint_all(&mut self) {
        self.owners.fill(None);
        (0..self.corners.len()).for_each(|piece| self.paint(piece, Some(piece as u8)));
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
    fn reach(&self, piece: usize, metric: Metric, until: Option<Cell>) -> SmallVec<[Reached; 64]> {
        let mut reached: SmallVec<_> =
            smallvec![Reached { corner: self.corners[piece], from: None }];
        let mut next = 0;
        while let Some(&Reached { corner, from }) = reached.get(usize::from(next)) {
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

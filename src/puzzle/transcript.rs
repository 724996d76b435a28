//! Somebody's solution, packed so that millions of moves take little memory.

use super::geometry::Direction;
use super::moves::Move;
use super::note::Note;

/// The bit of a step that starts a move. The two above it are the direction, and the rest the piece.
const STARTS_MOVE: u16 = 1;
/// Twice the pieces of any board.
const MAX_MARKS: usize = 256;

/// The moves that [`formats::transcript`](crate::formats::transcript) read, legal or not.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    marks: Vec<char>,
    steps: Vec<u16>,
    pub(crate) notes: Vec<Note>,
}

impl Transcript {
    /// The moves, as their author grouped them.
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        let moves = self.steps.chunk_by(|_, next| next & STARTS_MOVE == 0);
        moves.map(|steps| {
            Move::new(self.unpack(steps[0]).0, steps.iter().map(|&step| self.unpack(step).1))
        })
    }

    /// Whether there is no move.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// What had to be assumed in reading the moves.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The piece and the direction of each step.
    pub(crate) fn steps(
        &self,
    ) -> impl DoubleEndedIterator<Item = (char, Direction)> + ExactSizeIterator {
        self.steps.iter().map(|&step| self.unpack(step))
    }

    fn unpack(&self, step: u16) -> (char, Direction) {
        (self.marks[usize::from(step >> 3)], Direction::ALL[usize::from(step >> 1 & 3)])
    }

    /// Adds a move, unless it names one piece too many.
    pub(crate) fn push(&mut self, piece: char, path: &[Direction]) -> Option<()> {
        let index = self.marks.iter().position(|&mark| mark == piece).or_else(|| {
            self.marks.push(piece);
            Some(self.marks.len() - 1).filter(|&index| index < MAX_MARKS)
        })?;
        let pack = |(at, &way): (usize, &Direction)| {
            (index as u16) << 3 | (way as u16) << 1 | u16::from(at == 0)
        };
        self.steps.extend(path.iter().enumerate().map(pack));
        Some(())
    }

    pub(crate) fn drop_last(&mut self, steps: usize) {
        self.steps.truncate(self.steps.len() - steps);
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.steps[..])
    }
}

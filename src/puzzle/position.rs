//! A puzzle in play.

use super::Puzzle;
use super::metric::Metric;
use super::moves::{Move, MoveError};
use super::player::Player;

/// A puzzle in play: where each piece stands now, and the moves that led there.
///
/// ```
/// use klotski::{Direction, Metric, Move, Position, Puzzle};
///
/// let mut position = Position::new(Puzzle::bundled("classic").unwrap());
/// assert_eq!(position.legal_moves(Metric::Steps).len(), 4);
///
/// position.play(Move::new('G', [Direction::Down, Direction::Right]))?;
/// assert_eq!(position.board()[4], "I.GJ");
/// position.undo();
/// assert_eq!(position.board()[4], "I..J");
/// # Ok::<(), klotski::MoveError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    player: Player<Puzzle>,
    history: Vec<Move>,
}

impl Position {
    /// The start of a puzzle.
    pub fn new(puzzle: Puzzle) -> Self {
        Self { player: Player::start(puzzle), history: Vec::new() }
    }

    /// The board as it stands, a string for each row.
    pub fn board(&self) -> Vec<String> {
        self.player.rows()
    }

    /// Whether the board meets the goal.
    pub fn is_solved(&self) -> bool {
        self.player.is_solved()
    }

    /// One move, along a shortest path, to each layout that is a single move away.
    pub fn legal_moves(&self, metric: Metric) -> Vec<Move> {
        self.player.legal_moves(metric)
    }

    /// Plays a move along its whole path.
    ///
    /// # Errors
    ///
    /// If any step is illegal. The position is then as it was.
    pub fn play(&mut self, turn: Move) -> Result<(), MoveError> {
        self.player.play(&turn)?;
        self.history.push(turn);
        Ok(())
    }

    /// Takes the last move back and returns it, unless none has been played.
    pub fn undo(&mut self) -> Option<Move> {
        let turn = self.history.pop()?;
        let back = Move::new(turn.piece, turn.path.iter().rev().map(|step| step.opposite()));
        self.player.play(&back).expect("every move can be reversed");
        Some(turn)
    }

    /// The moves played so far.
    pub fn history(&self) -> &[Move] {
        &self.history
    }

    /// The puzzle that starts here, with the same marks, rules and goal, and with no par.
    pub fn to_puzzle(&self) -> Puzzle {
        self.player.to_puzzle()
    }
}

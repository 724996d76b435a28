//! A solution that may not be the shortest.

use serde::{Deserialize, Serialize};

use crate::common::bits::Bits;
use crate::engine::Engine;
use crate::puzzle::{Cell, Layout, Metric, Move, Player, Puzzle};

/// One move, without the way that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hop {
    /// The piece's index in the start's layout.
    pub piece: usize,
    pub to: Cell,
}

/// The moves from a puzzle's start to its goal. It depends on no key, so work folders can store it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Path(pub Vec<Hop>);

impl Path {
    /// The path through `layouts`, which follow the start and are each one move from the last.
    pub fn through(puzzle: &Puzzle, layouts: impl Iterator<Item = Layout>) -> Self {
        let mut player = Player::start(puzzle);
        let hop = |next: Layout| {
            let (piece, to) = player.difference(&next.0).expect("a move changes the layout");
            player.advance(&next.0);
            Hop { piece, to }
        };
        Self(layouts.map(hop).collect())
    }

    /// The same for keys that are not folded, the first of which is the start's.
    pub fn of_keys<K: Bits>(puzzle: &Puzzle, engine: &Engine<K>, keys: &[K]) -> Self {
        Self::through(puzzle, keys[1..].iter().map(|&key| engine.layout(key)))
    }

    /// The path that legal moves take, cut into the moves of a metric and ended at the first goal.
    pub fn of_moves(puzzle: &Puzzle, moves: &[Move], metric: Metric) -> Self {
        let mut player = Player::start(puzzle);
        let mut layouts = vec![player.layout()];
        for turn in Move::regroup(moves, metric) {
            if player.is_solved() {
                break;
            }
            player.play(&turn).expect("the moves are legal");
            layouts.push(player.layout());
        }
        layouts.dedup();
        Self::through(puzzle, layouts.into_iter().skip(1))
    }

    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// The layout after each move.
    pub fn layouts(&self, puzzle: &Puzzle) -> impl Iterator<Item = Layout> {
        self.0.iter().scan(puzzle.start.0.clone(), |corners, hop| {
            corners[hop.piece] = hop.to;
            Some(puzzle.family.layout(corners.clone()))
        })
    }

    /// The moves in the user's marks. Playing them checks the path cell by cell.
    pub fn moves(&self, puzzle: &Puzzle) -> Vec<Move> {
        let mut player = Player::start(puzzle);
        self.layouts(puzzle).map(|layout| player.advance(&layout.0)).collect()
    }
}

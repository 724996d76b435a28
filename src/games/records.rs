//! The hardest puzzle so far of each piece count.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::masks::Mask;
use super::rules::{Arrangement, GameRules};
use crate::puzzle::Drawing;

/// The hardest puzzle that has some number of pieces. Its JSON can be read as a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hardest {
    /// The number of pieces, with the goal piece.
    pub count: usize,
    /// The fewest moves to the goal.
    pub distance: u32,
    /// The start, a string for each row. The goal piece is `A`.
    pub board: Vec<String>,
    /// Where the goal piece must go, a string for each row.
    pub goal: Vec<String>,
    /// The names of the rules.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
}

impl Hardest {
    /// Of two puzzles that are as hard, the one with more empty cells wins, and then the lesser
    /// drawing. So the winner does not depend on the order in which they are found.
    fn merit(&self) -> (u32, usize, Reverse<&[String]>) {
        let empty: usize = self.board.iter().map(|row| row.matches('.').count()).sum();
        (self.distance, empty, Reverse(&self.board[..]))
    }
}

/// Returns whether a puzzle is the hardest so far of its count, and keeps it if so.
fn keep(best: &mut BTreeMap<usize, Hardest>, puzzle: Hardest) -> bool {
    let wins = best.get(&puzzle.count).is_none_or(|old| old.merit() < puzzle.merit());
    if wins {
        best.insert(puzzle.count, puzzle);
    }
    wins
}

/// The hardest of each count among some puzzles, in rising order of count.
pub fn hardest_by_count(puzzles: impl Iterator<Item = Hardest>) -> Vec<Hardest> {
    let mut best = BTreeMap::new();
    puzzles.for_each(|puzzle| _ = keep(&mut best, puzzle));
    best.into_values().collect()
}

/// Shared by all threads.
pub struct Records {
    rules: GameRules,
    bars: [AtomicU32; 64],
    best: Mutex<BTreeMap<usize, Hardest>>,
}

impl Records {
    pub fn new(rules: GameRules) -> Self {
        Self { rules, bars: [const { AtomicU32::new(1) }; _], best: Mutex::default() }
    }

    /// The least distance at which a puzzle with so many pieces is worth an offer.
    #[inline]
    pub fn bar(&self, count: u32) -> u32 {
        self.bars[count as usize].load(Relaxed)
    }

    /// Offers a puzzle that has no walls. The goal piece is first.
    pub fn offer(&self, distance: u32, pieces: Vec<Mask>) {
        self.offer_arrangement(distance, &Arrangement { pieces, walls: 0 });
    }

    pub fn offer_arrangement(&self, distance: u32, arrangement: &Arrangement) {
        let count = arrangement.pieces.len();
        if distance >= self.bar(count as u32) {
            let draft = self.rules.draft(arrangement);
            let rows = |drawing: &Drawing| Vec::from_iter(drawing.iter().map(String::from_iter));
            let goal = draft.goal.iter().flat_map(|(_, drawing)| rows(drawing)).collect();
            let rules = draft.rules.names().into_iter().map(String::from).collect();
            self.keep(Hardest { count, distance, board: rows(&draft.board), goal, rules });
        }
    }

    pub fn keep(&self, puzzle: Hardest) {
        let (bar, distance) = (self.bars.get(puzzle.count), puzzle.distance);
        let best = &mut *self.best.lock().expect("no panic");
        if let Some(bar) = bar.filter(|_| keep(best, puzzle)) {
            bar.store(distance, Relaxed);
        }
    }

    /// The greatest distance so far.
    pub fn greatest(&self) -> Option<u32> {
        self.best.lock().expect("no panic").values().map(|puzzle| puzzle.distance).max()
    }

    /// In rising order of count.
    pub fn by_count(&self) -> Vec<Hardest> {
        self.best.lock().expect("no panic").values().cloned().collect()
    }
}

//! Picks one solution out of all the optimal ones.

use super::outcome::Solution;
use crate::bits::Bits;
use crate::engine::Engine;
use crate::puzzle::{Position, Puzzle};
use crate::search::{Corridor, Space};

/// Walks `optimal` moves from the start, each time to the least layout that `leads_on` accepts. It
/// is given a folded key and the moves made to reach it.
///
/// The order of layouts does not depend on keys, so every way of searching gives this same walk.
pub fn descend<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    optimal: u32,
    leads_on: impl Fn(K, u32) -> bool,
) -> Solution {
    let (mut expander, mut position) = (engine.expander(), Position::start(puzzle));
    let mut at = [engine.key(&puzzle.start.0)];
    let (mut moves, mut openings) = (Vec::new(), Vec::new());
    for made in 1..=optimal {
        let expansion = expander.expand(&at);
        let good = expansion.successors.iter().zip(expansion.unfolded);
        let good = good.filter(|&(&folded, _)| leads_on(folded, made));
        let mut good: Vec<_> = good.map(|(_, &key)| (engine.layout(key), key)).collect();
        good.sort_unstable();
        if made == 1 {
            openings = good.iter().map(|(layout, _)| position.clone().advance(layout)).collect();
        }
        let (layout, key) = good.first().expect("a shortest path goes on");
        moves.push(position.advance(layout));
        at = [*key];
    }
    Solution { moves: Some(moves), openings, ..Solution::solved(optimal) }
}

pub(super) fn through<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    corridor: &Corridor<K>,
) -> Solution {
    let levels = &corridor.levels;
    let leads_on = |key, made: u32| levels[made as usize].binary_search(&key).is_ok();
    descend(puzzle, engine, levels.len() as u32 - 1, leads_on)
}

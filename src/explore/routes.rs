//! Shortest ways to the exits, found again from the levels.

use std::collections::BTreeMap;

use super::exits::Exits;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::Engine;
use crate::puzzle::{Move, Player, Puzzle};
use crate::search::{Bfs, Space};

/// A way to each of the exits with some indices. They go back together, so each level is read once,
/// and each steps to the least layout before it, so that the keys do not show.
pub fn to_exits<K: Bits>(
    puzzle: &Puzzle,
    engine: &Engine<K>,
    search: &Bfs<K>,
    exits: &Exits,
    indices: Vec<usize>,
) -> Result<BTreeMap<usize, Vec<Move>>, Stop> {
    let end =
        |&index: &usize| (exits.distance(index) as usize, vec![engine.key(exits.layout(index))]);
    let (mut trails, mut expander) = (Vec::from_iter(indices.iter().map(end)), engine.expander());
    for depth in (1..trails.iter().map(|(distance, _)| *distance).max().unwrap_or(0)).rev() {
        search.context().check()?;
        let mut neighbours = Vec::new();
        for (_, trail) in trails.iter().filter(|(distance, _)| *distance > depth) {
            neighbours.extend_from_slice(expander.expand(&trail[trail.len() - 1..]).successors);
        }
        let earlier = search.among(depth, &neighbours)?;
        for (_, trail) in trails.iter_mut().filter(|(distance, _)| *distance > depth) {
            let expansion = expander.expand(&trail[trail.len() - 1..]);
            let moves = expansion.successors.iter().zip(expansion.unfolded);
            let back = moves.filter(|(folded, _)| earlier.binary_search(folded).is_ok());
            let least = back.map(|(_, &key)| key).min_by_key(|&key| engine.layout(key));
            trail.push(least.expect("every layout has a parent"));
        }
    }
    let play = |(distance, trail): (usize, Vec<K>)| {
        let mut player = Player::start(puzzle);
        trail.iter().rev().take(distance).map(|&key| player.advance(&engine.layout(key))).collect()
    };
    Ok(indices.into_iter().zip(trails.into_iter().map(play)).collect())
}

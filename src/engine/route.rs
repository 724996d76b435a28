//! Picks one solution out of all the optimal ones.

use num_bigint::BigUint;

use super::Engine;
use crate::common::bits::Bits;
use crate::puzzle::{Layout, Move, Player, Puzzle};
use crate::search::{Corridor, Space};

/// An optimal solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub moves: Vec<Move>,
    /// Every first move of an optimal solution.
    pub openings: Vec<Move>,
}

impl Route {
    /// Walks `optimal` moves from the start, each time to the least layout that `leads_on` accepts. It
    /// is given a folded key and the moves made to reach it.
    ///
    /// The order of layouts does not depend on keys, so every way of searching gives this same walk.
    pub fn descend<K: Bits>(
        puzzle: &Puzzle,
        engine: &Engine<K>,
        optimal: u32,
        leads_on: impl Fn(K, u32) -> bool,
    ) -> Self {
        let (mut expander, mut player) = (engine.expander(), Player::start(puzzle));
        let mut at = [engine.key(&puzzle.start.0)];
        let (mut moves, mut openings) = (Vec::with_capacity(optimal as usize), Vec::new());
        let (mut least, mut other) = (puzzle.start.clone(), puzzle.start.clone());
        for made in 1..=optimal {
            let expansion = expander.expand(&at);
            let good = expansion.successors.iter().zip(expansion.unfolded);
            let mut good = good.filter(|&(&folded, _)| leads_on(folded, made)).map(|(_, &key)| key);
            if made == 1 {
                let mut layouts: Vec<_> = good.clone().map(|key| engine.layout(key)).collect();
                layouts.sort_unstable();
                openings = layouts.iter().map(|layout| player.clone().advance(layout)).collect();
            }
            let mut next = good.next().expect("a shortest path goes on");
            engine.write_layout(next, &mut least.0);
            for key in good {
                engine.write_layout(key, &mut other.0);
                if other < least {
                    (least, other, next) = (other, least, key);
                }
            }
            moves.push(player.advance(&least));
            at = [next];
        }
        Self { moves, openings }
    }

    pub fn through<K: Bits>(puzzle: &Puzzle, engine: &Engine<K>, corridor: &Corridor<K>) -> Self {
        let optimal = corridor.levels.len() as u32 - 1;
        Self::descend(puzzle, engine, optimal, |key, made| corridor.holds(key, made as usize))
    }
}

/// Whether a layout lies on an optimal solution, after so many moves.
type Membership = Box<dyn Fn(&Layout, usize) -> bool + Send + Sync>;

/// A corridor, whatever its keys, and the number of solutions through it.
pub struct OptimalLayouts {
    pub holds: Membership,
    pub paths: BigUint,
}

impl OptimalLayouts {
    pub fn new<K: Bits>(engine: &Engine<K>, corridor: Corridor<K>) -> Self {
        let paths = corridor.paths(engine);
        let engine = Engine::<K>::new(
            engine.plan().clone(),
            engine.metric,
            engine.mirror.clone(),
            engine.cpu,
        );
        let holds =
            move |layout: &Layout, made: usize| corridor.holds(engine.folded_key(&layout.0), made);
        Self { holds: Box::new(holds), paths }
    }
}

//! Picks one solution out of all the optimal ones.

use std::ops::Range;

use num_bigint::BigUint;

use super::Engine;
use crate::common::bits::Bits;
use crate::puzzle::{Cell, Layout, MAX_PIECES, Move, Player, Puzzle};
use crate::search::{BLOCK, Corridor, Expand, Expansion, Space};

/// An optimal solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub moves: Vec<Move>,
    /// Every first move of an optimal solution.
    pub openings: Vec<Move>,
}

/// A solution that is to be found. It is a *trail* of layouts laid end to end, one more than its moves.
#[derive(Clone, Copy)]
pub struct Walk {
    /// Where its first layout stands among some trails.
    start: usize,
    pieces: usize,
    pub optimal: u32,
}

impl Walk {
    /// Adds the start to `trails`, and room for the other layouts.
    pub fn new(start: &[Cell], optimal: u32, trails: &mut Vec<Cell>) -> Self {
        let walk = Self { start: trails.len(), pieces: start.len(), optimal };
        trails.extend(start);
        trails.resize(walk.after(optimal).end, Cell::NOWHERE);
        walk
    }

    /// Where the trails have its layout after so many moves.
    pub fn after(self, made: u32) -> Range<usize> {
        let first = self.start + made as usize * self.pieces;
        first..first + self.pieces
    }
}

/// Whether a folded key lies on an optimal solution, with so many moves still to make.
type LeadsOn<'a, K> = &'a dyn Fn(K, u32) -> bool;

/// Fills in the trails of some walks, which come longest first. Each move goes to the least layout that
/// leads on. The order of layouts does not depend on keys, so every way of searching gives the same trail.
///
/// The walks go side by side, because a block of keys is expanded in little more time than one.
pub fn descend<K: Bits>(
    engine: &Engine<K>,
    expander: &mut dyn Expand<K>,
    walks: &[Walk],
    trails: &mut [Cell],
    leads_on: LeadsOn<K>,
) {
    let (layout, [keys, parents]) = (&mut [Cell(0); MAX_PIECES], &mut [[K::ZERO; BLOCK]; 2]);
    for walks in walks.chunks(engine.block_len()) {
        for (key, walk) in keys.iter_mut().zip(walks) {
            *key = engine.key(&trails[walk.after(0)]);
        }
        for made in 1..=walks[0].optimal {
            let parents = &mut parents[..walks.partition_point(|walk| walk.optimal >= made)];
            parents.copy_from_slice(&keys[..parents.len()]);
            let Expansion { successors, unfolded, sources, .. } = expander.expand(parents);
            for ((&folded, &key), &source) in successors.iter().zip(unfolded).zip(sources) {
                let walk = walks[usize::from(source)];
                if leads_on(folded, walk.optimal - made) {
                    let (layout, least) =
                        (&mut layout[..walk.pieces], &mut trails[walk.after(made)]);
                    engine.write_layout(key, layout);
                    if layout < least {
                        least.copy_from_slice(layout);
                        keys[usize::from(source)] = key;
                    }
                }
            }
        }
    }
}

impl Route {
    /// The one solution of a puzzle that [`descend`] finds.
    pub fn new<K: Bits>(
        puzzle: &Puzzle,
        engine: &Engine<K>,
        optimal: u32,
        leads_on: LeadsOn<K>,
    ) -> Self {
        let (mut expander, mut trail) = (engine.expander(), Vec::new());
        let walk = Walk::new(&puzzle.start.0, optimal, &mut trail);
        descend(engine, &mut *expander, &[walk], &mut trail, leads_on);

        let start = [engine.key(&puzzle.start.0)];
        let Expansion { successors, unfolded, .. } = expander.expand(&start);
        let opens = |&(&folded, _): &(&K, &K)| optimal > 0 && leads_on(folded, optimal - 1);
        let firsts = successors.iter().zip(unfolded).filter(opens);
        let mut firsts = Vec::from_iter(firsts.map(|(_, &key)| engine.layout(key)));
        firsts.sort_unstable();

        let mut player = Player::start(puzzle);
        let openings = firsts.iter().map(|layout| player.move_to(&layout.0)).collect();
        let moves = (1..=optimal).map(|made| player.advance(&trail[walk.after(made)])).collect();
        Self { moves, openings }
    }

    pub fn through<K: Bits>(puzzle: &Puzzle, engine: &Engine<K>, corridor: &Corridor<K>) -> Self {
        let optimal = corridor.levels.len() as u32 - 1;
        Self::new(puzzle, engine, optimal, &|key, left| {
            corridor.holds(key, (optimal - left) as usize)
        })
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

//! Counts the layouts, moves and goal layouts of a level.

use std::sync::Mutex;

use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{Engine, Generate};
use crate::run::parallel::Pool;
use crate::search::{BLOCK, Bfs, Expansion, Space, Tally};

/// Counts the goal layouts of a block, and marks those with a neighbour that is not one.
pub fn tally_goals<K: Bits>(
    engine: &Engine<K>,
    expansion: &Expansion<K>,
    tally: &mut Tally<K>,
    mark: bool,
) {
    let mut unmarked_goal = [false; BLOCK];
    for (index, &parent) in expansion.parents.iter().enumerate() {
        unmarked_goal[index] = engine.is_goal(parent);
        tally.goals += u64::from(unmarked_goal[index]) * expansion.weight(index);
    }
    if mark {
        for (&successor, &source) in
            expansion.successors[..expansion.decisive].iter().zip(expansion.sources)
        {
            if unmarked_goal[usize::from(source)] && !engine.is_goal(successor) {
                unmarked_goal[usize::from(source)] = false;
                tally.marked.push(expansion.parents[usize::from(source)]);
            }
        }
    }
}

/// Tallies any number of keys. Only the moves of goal layouts are made; the others are just counted.
fn tally_keys<K: Bits>(
    engine: &Engine<K>,
    generator: &mut dyn Generate<K>,
    keys: &[K],
    tally: &mut Tally<K>,
) {
    for block in keys.chunks(engine.block_len()) {
        if engine.may_hold_goal(block) {
            let expansion = generator.expand(block);
            tally.count(&expansion);
            tally_goals(engine, &expansion, tally, false);
        } else {
            generator.count(block, tally);
        }
    }
}

/// What the next step would count, without taking it.
pub fn tally_frontier<K: Bits>(engine: &Engine<K>, search: &Bfs<K>) -> Result<Tally<K>, Stop> {
    let (generators, parts) = (Pool::new(|| engine.generator()), Mutex::new(Vec::new()));
    search.pick(&|keys, _| {
        let mut tally = Tally::default();
        generators.with(|own| tally_keys(engine, &mut **own, keys, &mut tally));
        parts.lock().expect("no panic").push(tally);
    })?;
    Ok(parts.into_inner().expect("no panic").into_iter().fold(Tally::default(), Tally::merge))
}

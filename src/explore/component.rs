//! Names a component, whichever of its layouts is the start and whichever way round it is drawn.
//!
//! The name is the identity of the layout with the least Zobrist hash. Neither depends on the keys,
//! the metric or the orientation.

use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::Engine;
use crate::puzzle::{Fingerprint, Fingerprinter};
use crate::run::parallel::Pool;
use crate::search::{BLOCK, Bfs, Space};

/// The search must have finished, and kept its levels.
pub fn component<K: Bits>(engine: &Engine<K>, search: &Bfs<K>) -> Result<Fingerprint, Stop> {
    let (family, hasher) = (engine.family(), Fingerprinter::new(engine.family()));
    let (tables, kinds) = (hasher.zobrist_tables(family), family.kind_indices());
    let generators = Pool::new(|| engine.generator());
    let least = |keys: &[K], picked: &mut Vec<K>| {
        let mut best = (u64::MAX, None);
        generators.with(|generator| {
            for block in keys.chunks(engine.block_len()) {
                let corners = generator.corners(block);
                for table in &tables {
                    let sums = &mut [0; BLOCK][..block.len()];
                    for (column, &kind) in corners.iter().zip(&kinds) {
                        let words = column.iter().map(|corner| table[kind][corner.index()]);
                        sums.iter_mut().zip(words).for_each(|(sum, word)| *sum ^= word);
                    }
                    best = sums.iter().copied().zip(block.iter().map(Some)).fold(best, Ord::min);
                }
            }
        });
        picked.extend(best.1);
    };
    let (mut finalists, mut winner) = (Vec::new(), Vec::new());
    for level in search.levels() {
        search.context().check()?;
        finalists.append(&mut level.pick(search.store(), &least)?);
    }
    least(&finalists, &mut winner);
    Ok(hasher.identity(&engine.layout(winner[0]).0))
}

//! A level whose successors a shared set claims, in a search that keeps no history.
//!
//! Nothing will look a key up in such a level, so it is not sorted into partitions. Its keys stay in
//! the order in which they were found, and that keeps neighbours close in the set.

use super::level::Level;
use super::shared::SharedVisited;
use super::worker::{LevelTask, Worker};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::parallel::{self, Tickets};
use crate::store::Retention;

/// Makes the next level, in parts of about `part_len` keys.
pub fn step<K: Bits>(
    step: &LevelTask<K>,
    set: &dyn SharedVisited<K>,
    workers: &mut [Worker<K>],
    part_len: usize,
) -> Result<Level<K>, Stop> {
    let LevelTask { frontier, watch, store, context, .. } = *step;
    let slice_len = frontier.len().div_ceil(4 * workers.len()).clamp(1, part_len);
    let slices = frontier
        .parts
        .iter()
        .flat_map(|part| parallel::chunks(0..part.len(), slice_len).map(move |keys| (part, keys)));
    let (slices, next): (Vec<_>, _) = (slices.collect(), Tickets::default());
    let parts = parallel::map(workers.iter_mut(), |Worker { counter, buffer, reader, .. }| {
        let mut parts = Vec::new();
        buffer.clear();
        while let Some((part, keys)) = slices.get(next.next()) {
            for block in store.read(part, reader)?[keys.clone()].chunks(counter.block_len) {
                context.check()?;
                let expansion = counter.expand(block, watch);
                buffer.append(expansion.successors.len(), |fresh| {
                    set.claim_successors(&expansion, fresh)
                })?;
                if buffer.len() >= part_len {
                    parts.push(store.keep(buffer.keys(), Retention::Lasting)?);
                    buffer.clear();
                }
            }
        }
        parts.push(store.keep(buffer.keys(), Retention::Lasting)?);
        Ok::<_, Stop>(parts)
    });
    let parts = parallel::all_ok(parts)?;
    Ok(Level::from_parts(parts.into_iter().flatten().collect()))
}

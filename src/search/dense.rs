//! A table of distances, for a space whose keys are the numbers below some bound.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::bfs::Bfs;
use super::context::Context;
use super::shared::BitSet;
use super::space::Space;
use crate::error::Stop;

/// The distance of a node that no seed reaches.
pub const UNREACHED: u32 = u32::MAX;

/// The distance of each of `nodes` from the nearest seed. The caller leases the table.
pub fn distances(
    space: &dyn Space<u64>,
    nodes: usize,
    seeds: Vec<u64>,
    context: &Context,
) -> Result<Vec<AtomicU32>, Stop> {
    let visited = BitSet::new(nodes, &context.budget)?;
    let table: Vec<_> = (0..nodes).map(|_| AtomicU32::new(UNREACHED)).collect();
    let mut search = Bfs::dense(space, seeds, &visited, context)?;
    let mut reached = 0;
    while !search.is_exhausted() {
        let depth = search.depth();
        let record = |&node: &u64| table[node as usize].store(depth as u32, Relaxed);
        reached += search.step(&|expansion, _| expansion.parents.iter().for_each(record))?.states;
        context.report(depth, reached);
    }
    Ok(table)
}

//! Shortens a solution by an exact search of the layouts around it.
//!
//! One search spreads out from every layout of some solutions at once, and marks a *tube*. A second
//! goes from the start to the goal without leaving it. It finds every short cut that lies within the
//! tube, and the best way to cross from one solution to another. This is Nakhost and Müller's plan
//! neighbourhood graph search (2010).

use super::bloom::BloomFilter;
use super::path::Path;
use super::trial::Trial;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::parallel;
use crate::search;
use crate::search::{Bfs, History, Space};

/// The filter has room for one more tube for each so many successors of a layout, and at least for two.
/// Every stranger that it lets in is expanded, and must bring in less than one more.
const SUCCESSORS_A_SPARE: u64 = 32;

/// The shortest solution in a tube round `paths`. The two searches expand about `size` layouts.
pub fn search<K: Bits>(trial: &Trial<K>, paths: &[Path], size: u64) -> Result<Path, Stop> {
    let tube = mark(trial, paths, size / 2)?;
    let inside = |keys: &[K], kept: &mut Vec<K>| {
        kept.extend(keys.iter().filter(|&&key| tube.may_hold(search::hash(key))));
    };
    let mut search = Bfs::in_memory(trial.engine, &[trial.start()], History::Keep, trial.context)?;
    loop {
        if let Some(path) = trial.arrival(&search)? {
            return Ok(path);
        }
        trial.meter.step(&mut search)?;
        search.retain(&inside)?;
    }
}

fn mark<K: Bits>(trial: &Trial<K>, paths: &[Path], size: u64) -> Result<BloomFilter, Stop> {
    let layouts = paths.iter().flat_map(|path| path.layouts(trial.puzzle));
    let mut seeds: Vec<K> = layouts.map(|layout| trial.engine.key(&layout.0)).collect();
    seeds.push(trial.start());
    parallel::sort(&mut seeds);
    seeds.dedup();

    let mut room = size.max(seeds.len() as u64);
    let few = &seeds[..seeds.len().min(trial.engine.block_len())];
    let branching = trial.engine.expander().expand(few).successors.len() / few.len();
    let spares = (branching as u64 / SUCCESSORS_A_SPARE).max(2);
    let tube = BloomFilter::new(spares * room, &trial.context.budget)?;
    let mut search = Bfs::in_memory(trial.engine, &seeds, History::Drop, trial.context)?;
    while !search.is_exhausted() && search.width() <= room {
        room -= search.width();
        tube.insert_frontier(&search)?;
        if room < search.width() {
            break;
        }
        // A level may be many times wider than the last, so only a share of the last is expanded.
        let forecast = search.forecast();
        let is_last = thin(&mut search, 2 * room, forecast)?;
        trial.meter.step(&mut search)?;
        if is_last {
            // A forecast can be far too low, and a filter that is overfull would let in every layout.
            let width = search.width();
            thin(&mut search, 2 * room, width)?;
            tube.insert_frontier(&search)?;
            break;
        }
    }
    Ok(tube)
}

/// Keeps `kept` in `all` of the frontier, drawn by their hashes, and returns whether that is fewer.
fn thin<K: Bits>(search: &mut Bfs<K>, kept: u64, all: u64) -> Result<bool, Stop> {
    if kept < all {
        let share = (u128::from(kept) << 64) / u128::from(all);
        // The hash is mixed once more, or the keys that are drawn would crowd one end of a table.
        let draw = |hash: u64| search::hash(hash ^ hash >> 32);
        let is_drawn = |key: &&K| u128::from(draw(search::hash(**key))) < share;
        search.retain(&|keys, drawn| drawn.extend(keys.iter().filter(is_drawn)))?;
    }
    Ok(kept < all)
}

//! A beam that keeps the layouts with the lowest [`ConvexScore`].

use super::bloom::BloomFilter;
use super::convex::ConvexScore;
use super::path::Path;
use super::trial::Trial;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::parallel::Pool;
use crate::search;
use crate::search::{BLOCK, Bfs, History, Space};

/// About so many layouts of a level are ranked to see where to cut it.
const SAMPLE: u64 = 512;

/// A solution of at most `longest` moves, if a beam of about this width finds one.
pub fn search<K: Bits>(
    trial: &Trial<K>,
    score: &ConvexScore,
    width: u64,
    longest: u32,
) -> Result<Option<Path>, Stop> {
    let engine = trial.engine;
    let generators = Pool::new(|| engine.generator());
    let kept = BloomFilter::new(width * u64::from(longest), &trial.context.budget)?;
    // Each new key with its rank. The hash breaks ties, by other bits than those that draw the sample.
    let rank_each = |keys: &[K], visit: &mut dyn FnMut(K, u64)| {
        let mut scores = [0; BLOCK];
        for keys in keys.chunks(BLOCK) {
            generators.with(|own| score.write(own.corners(keys), &mut scores[..keys.len()]));
            for (&key, score) in keys.iter().zip(scores) {
                visit(key, u64::from(score) << 32 | search::hash(key) >> 16 & u64::below(32));
            }
        }
    };
    let is_new = |key: K| !kept.may_hold(search::hash(key));
    let mut search = Bfs::in_memory(engine, &[trial.start()], History::Keep, trial.context)?;
    while !search.is_exhausted() && search.depth() < longest as usize {
        trial.meter.step(&mut search)?;
        if let Some(path) = trial.arrival(&search)? {
            return Ok(Some(path));
        }
        let mut cut = u64::MAX;
        trial.meter.add(0, engine.work(search.width(), 0));
        if search.width() > width {
            // Enough of the sample must pass, however few of the level do.
            let (drawn, share) = trial.sample(&search, SAMPLE.max(64 * search.width() / width))?;
            let mut ranks = Vec::new();
            rank_each(&drawn, &mut |key, rank| ranks.extend(is_new(key).then_some(rank)));
            let room = (width as f64 * share) as usize;
            if room < ranks.len() {
                cut = *ranks.select_nth_unstable(room).1;
            }
        }
        search.retain(&|keys, chosen| {
            rank_each(keys, &mut |key, rank| {
                chosen.extend((rank < cut && is_new(key)).then_some(key))
            });
        })?;
        kept.insert_frontier(&search)?;
    }
    Ok(None)
}

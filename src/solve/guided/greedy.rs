//! A beam that keeps the layouts with the lowest bound. It does well where the tables know much.

use super::bloom::BloomFilter;
use super::path::Path;
use super::trial::Trial;
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::run::parallel::Pool;
use crate::search;
use crate::search::History;
use crate::solve::bounds::{Bounds, Estimator};

/// About so many layouts of a level are ranked to see where to cut it.
const SAMPLE: u64 = 512;

/// A solution of at most `longest` moves, if a beam of about this width finds one.
pub fn search<K: Bits>(
    trial: &Trial<K>,
    bounds: &Bounds,
    width: u64,
    longest: u32,
) -> Result<Option<Path>, Stop> {
    let estimators = Pool::new(|| Estimator::new(trial.engine));
    let kept = BloomFilter::new(width * u64::from(longest), &trial.context.budget)?;
    // The hash breaks ties, by other bits than those that draw the sample.
    let rank = |key, bound| u64::from(bound) << 32 | search::hash(key) >> 16 & u64::below(32);
    let mut search = trial.search(trial.engine, &[trial.start()], History::Keep)?;
    while !search.is_exhausted() && search.depth() < longest as usize {
        trial.step(&mut search)?;
        if let Some(path) = trial.arrival(&search)? {
            return Ok(Some(path));
        }
        let mut cut = u64::from(longest + 1 - search.depth() as u32) << 32;
        if search.width() > width {
            // Enough of the sample must pass, however few of the level do.
            let (drawn, share) = trial.sample(&search, SAMPLE.max(64 * search.width() / width))?;
            let mut ranks = Vec::new();
            estimators.with(|own| own.each(bounds, &drawn, |key, bound| ranks.push((key, bound))));
            ranks.retain(|&(key, _)| !kept.may_hold(search::hash(key)));
            let mut ranks: Vec<_> =
                ranks.into_iter().map(|(key, bound)| rank(key, bound)).collect();
            let room = (width as f64 * share) as usize;
            if room < ranks.len() {
                cut = cut.min(*ranks.select_nth_unstable(room).1);
            }
        }
        search.retain(&|keys, chosen| {
            let choose = |key, bound| {
                if rank(key, bound) < cut && !kept.may_hold(search::hash(key)) {
                    chosen.push(key);
                }
            };
            estimators.with(|own| own.each(bounds, keys, choose));
        })?;
        kept.insert_frontier(&search)?;
    }
    Ok(None)
}

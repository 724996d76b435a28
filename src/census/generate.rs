//! Draws puzzles at chosen distances.
//!
//! Every layout gets a pseudo-random ticket from the seed, and the lowest tickets win. That is a
//! uniform draw without replacement which takes one pass, in any order, on any number of threads.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::run::Survey;
use super::sets::{Counts, PieceCounts};
use super::spread;
use crate::analysis::{Query, RatedBoard};
use crate::bits::Bits;
use crate::engine::{Engine, with_key};
use crate::error::Stop;
use crate::puzzle::{Layout, Mirror, Reflection};

/// What to draw.
pub struct Draw {
    pub seed: u64,
    /// How many from each pool.
    pub count: usize,
    /// The distances that make up each pool.
    pub pools: Vec<Counts>,
}

/// The best tickets of one pool so far.
struct Winners {
    /// No higher ticket can win. Most layouts are turned away on reading this.
    bar: AtomicU64,
    best: Mutex<BTreeMap<(u64, PieceCounts, Layout), RatedBoard>>,
}

impl Winners {
    fn offer(&self, entry: (u64, PieceCounts, Layout), drawn: RatedBoard, count: usize) {
        let mut best = self.best.lock().expect("no panic");
        best.insert(entry, drawn);
        if best.len() > count
            && let Some(((ticket, ..), _)) = best.pop_last()
        {
            self.bar.store(ticket, Relaxed);
        }
    }
}

/// Whether `key` is the least of its mirror images, and so stands for them all.
fn is_least<K: Bits>(engine: &Engine<K>, mirrors: &[Mirror], key: K, layout: &Layout) -> bool {
    engine
        .family()
        .images(mirrors, &layout.0, &mut Vec::new())
        .all(|image| engine.key(image) >= key)
}

/// The layouts drawn, nearest first, with no two alike up to reflection.
pub fn generate(
    survey: &Survey,
    draw: &Draw,
    query: &Query,
    done: &(dyn Fn(u64) + Sync),
) -> Result<Vec<RatedBoard>, Stop> {
    let winners: Vec<_> = draw
        .pools
        .iter()
        .map(|_| Winners { bar: u64::MAX.into(), best: Mutex::default() })
        .collect();
    let depth =
        draw.pools.iter().flat_map(|pool| &pool.0).map(|range| *range.end()).max().unwrap_or(0);
    let size = survey.sets.first().map_or(0, |(set, _)| {
        2 * set.family.size.area() + 56 * usize::from(set.family.size.height)
    });
    let most = (survey.layouts() as usize).min(draw.count.saturating_mul(winners.len()));
    let _lease = query.context.budget.lease(most.saturating_mul(384 + size))?;

    survey.each(query, |set, count, query| {
        // On a square board, a diagonal can turn one set into another.
        let turned = Reflection::of(set.family.size).iter().map(|&way| set.family.reflected(way).0);
        if turned.filter(|image| *image < set.family).any(|image| survey.sets.iter().any(|(other, _)| other.family == image)) {
            return Ok(());
        }
        let mirrors: Vec<_> = set.family.mirrors().collect();
        let seed = xxh3_64_with_seed(set.family.signature().as_bytes(), draw.seed);
        with_key!(count.plan, K => {
            let ranking = spread::ranking::<K>(count, &survey.tiler, query)?;
            let visit = |keys: &[K], distance: usize| {
                let Some(pool) = draw.pools.iter().position(|pool| pool.contains(distance)) else { return };
                for key in keys {
                    let ticket = xxh3_64_with_seed(bytemuck::bytes_of(key), seed);
                    if ticket > winners[pool].bar.load(Relaxed) {
                        continue;
                    }
                    let layout = ranking.engine.layout(*key);
                    if !set.family.hides_gate(&layout.0) && is_least(&ranking.engine, &mirrors, *key, &layout) {
                        let drawn = RatedBoard { distance: distance as u32, board: set.draw(&layout.0) };
                        winners[pool].offer((ticket, set.counts, layout), drawn, draw.count);
                    }
                }
            };
            spread::spread(&ranking, depth, &query.context, &visit).map(|_| done(count.layouts as u64))
        })
    })?;
    let best = winners
        .into_iter()
        .flat_map(|pool| pool.best.into_inner().expect("no panic").into_values());
    let mut drawn: Vec<_> = best.collect();
    drawn.sort_by_key(|layout| layout.distance);
    Ok(drawn)
}

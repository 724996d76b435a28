//! Draws puzzles at chosen distances.
//!
//! Every layout gets a pseudo-random ticket from the seed, and the lowest tickets win. That is a
//! uniform draw without replacement which takes one pass, in any order, on any number of threads.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::draw::{Draw, Quota};
use super::pack::{Pack, Scarcity, Shortfall};
use super::selection::{Rejections, Selection};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{Engine, Query, with_ranked_key};
use crate::explore::RatedBoard;
use crate::piece_sets::{CensusError, CensusPlan, PieceCounts};
use crate::puzzle::{Layout, Puzzle, Transform};
use crate::tables::{Ranking, Retrograde};

/// Beside its board, a puzzle that is drawn has its ticket, its layout and its node in a tree. Later
/// it has a family of its own, which takes more.
const WINNER_BYTES: usize = 896;

/// If some puzzles may be turned down, so many are drawn for each level, and for a few more. A quota
/// that still falls short is drawn again with the next number.
const CANDIDATES: [usize; 3] = [4, 64, 1024];
const SPARE_LEVELS: usize = 4;

/// The best tickets of one quota so far.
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

/// Whether `key` is the least of its images, and so stands for them all.
fn is_least<K: Bits>(engine: &Engine<K>, group: &[Transform], key: K, layout: &Layout) -> bool {
    group.iter().all(|transform| engine.key(&transform.image(&layout.0).0) >= key)
}

/// Draws a pack of levels that have the board, the goal and the rules of `model`.
pub fn sample_pack(
    plan: &CensusPlan,
    model: &Puzzle,
    draw: &Draw,
    query: &Query,
) -> Result<Pack, CensusError> {
    let greatest = draw.is_open_ramp().then(|| greatest_distance(plan, query)).transpose()?;
    let mut lease = query.context.budget.empty_lease();
    let quotas = draw.quotas(greatest, &mut lease)?;
    let quiet = query.with(query.context.quiet());
    let (mut selection, mut tries) = (Selection::new(draw, false, &quiet), vec![0; quotas.len()]);
    // The hardest levels have the fewest layouts to choose from, so they choose first.
    let mut order = Vec::from_iter(0..quotas.len());
    order.sort_by_cached_key(|&at| !quotas[at].distances.least());
    let mut earlier = Pack::new(Vec::new(), Vec::new(), query.metric);
    loop {
        let size = |(quota, &tried): (&Quota, &usize)| match draw.is_choosy() {
            true => quota.count.saturating_add(SPARE_LEVELS).saturating_mul(CANDIDATES[tried]),
            false => quota.count,
        };
        let sizes: Vec<_> = quotas.iter().zip(&tries).map(size).collect();
        let each = WINNER_BYTES + plan.sets.first().map_or(0, |(set, _)| set.drawing_bytes());
        let most =
            sizes.iter().copied().fold(0, usize::saturating_add).min(plan.layouts() as usize);
        let drawn = query.context.budget.lease(most.saturating_mul(each)).map_err(Stop::from);
        let drawn =
            drawn.and_then(|lease| Ok((lease, lottery(plan, &quotas, &sizes, draw.seed, query)?)));
        let (_lease, mut drawn) = match drawn {
            Err(stop) if !earlier.levels.is_empty() => {
                return Ok(Pack { limit: Some(stop.into_limit()?), ..earlier });
            }
            other => other?,
        };

        let (mut lacks, mut is_final, mut limit) = (Vec::new(), true, None);
        for &at in &order {
            let (Quota { distances, count }, tried_all) =
                (&quotas[at], drawn[at].len() < sizes[at]);
            let level =
                |it: RatedBoard| Puzzle { par: Some(it.distance), ..model.with_board(&it.board) };
            let (before, mut rejections) = (selection.levels.len(), Rejections::default());
            if limit.is_none() {
                let admitted =
                    selection.admit(drawn[at].drain(..).map(level), *count, &mut rejections);
                limit = admitted.err().map(Stop::into_limit).transpose()?;
            }
            if let missing @ 1.. = count - (selection.levels.len() - before) {
                let cause = limit.map_or(rejections.scarcity(tried_all), |_| Scarcity::Stopped);
                lacks.push(Shortfall { distances: distances.clone(), missing, cause });
                if !tried_all && tries[at] + 1 < CANDIDATES.len() {
                    (tries[at], is_final) = (tries[at] + 1, false);
                }
            }
        }
        lacks.reverse();
        // A round that was stopped, or whose hard levels left less room, may have fewer than the last.
        let pack = Pack::new(selection.restart(), lacks, query.metric);
        earlier = std::cmp::max_by_key(earlier, pack, |pack| pack.levels.len());
        if is_final || limit.is_some() {
            return Ok(Pack { limit, ..earlier });
        }
    }
}

fn greatest_distance(plan: &CensusPlan, query: &Query) -> Result<u32, Stop> {
    let greatest = AtomicUsize::new(0);
    plan.each(query, |_, count, query| {
        let distances = with_ranked_key!(count.plan, K => {
            let ranking = Ranking::<K>::folded(count, &plan.tiler, query)?;
            Retrograde::visit(&ranking, usize::MAX, &query.context, &|_, _| {})?.distances
        });
        greatest.fetch_max(distances.highest().unwrap_or(0), Relaxed);
        Ok(())
    })?;
    Ok(greatest.into_inner() as u32)
}

/// For each quota, so many layouts in the order of their tickets, with no two alike up to reflection.
fn lottery(
    plan: &CensusPlan,
    quotas: &[Quota],
    sizes: &[usize],
    seed: u64,
    query: &Query,
) -> Result<Vec<Vec<RatedBoard>>, Stop> {
    let none_yet = |_| Winners { bar: u64::MAX.into(), best: Mutex::default() };
    let winners: Vec<_> = quotas.iter().map(none_yet).collect();
    let depth = quotas.iter().map(|quota| quota.distances.greatest()).max().unwrap_or(0);
    plan.each(query, |set, count, query| {
        // On a square board, a diagonal can turn one set into another.
        let mut lesser = set.family.images().map(|(image, _)| image).filter(|image| *image < set.family);
        if lesser.any(|image| plan.sets.iter().any(|(other, _)| other.family == image)) {
            return Ok(());
        }
        let group: Vec<_> = set.family.symmetries().collect();
        let seed = xxh3_64_with_seed(set.family.signature().as_bytes(), seed);
        with_ranked_key!(count.plan, K => {
            let ranking = Ranking::<K>::folded(count, &plan.tiler, query)?;
            let visit = |keys: &[K], distance: usize| {
                let Some(quota) = quotas.iter().position(|quota| quota.distances.contains(distance)) else { return };
                for key in keys {
                    let ticket = xxh3_64_with_seed(bytemuck::bytes_of(key), seed);
                    if ticket > winners[quota].bar.load(Relaxed) {
                        continue;
                    }
                    let layout = ranking.engine.layout(*key);
                    if !set.family.hides_gate(&layout.0) && is_least(&ranking.engine, &group, *key, &layout) {
                        let drawn = RatedBoard { distance: distance as u32, board: set.draw(&layout.0) };
                        winners[quota].offer((ticket, set.counts, layout), drawn, sizes[quota]);
                    }
                }
            };
            Retrograde::visit(&ranking, depth, &query.context, &visit).map(drop)
        })
    })?;
    let boards =
        |quota: Winners| quota.best.into_inner().expect("no panic").into_values().collect();
    Ok(winners.into_iter().map(boards).collect())
}

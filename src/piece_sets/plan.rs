//! A whole census: count first, then survey the piece sets, largest first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::Xxh3;

use super::error::CensusError;
use super::one_set::{Counted, listing_bytes, survey, survey_siblings};
use super::results::SetResult;
use super::sets::PieceSet;
use crate::common::error::{Error, Limit, Stop};
use crate::common::sort::sort_by_number;
use crate::engine::Query;
use crate::run::memory::Lease;
use crate::run::progress::Progress;
use crate::search::schedule::{Concurrency, run_sized};
use crate::search::{Context, Storage};
use crate::store::{Command, Job, Ledger, Shard, job};
use crate::tables::{FamilyCount, Tiler, prefers_sets, search_bytes};

/// Counting stops here, after about a second, which is far beyond any census that could finish.
const MOST_NODES: usize = 1 << 21;
/// A piece set's family, and then again its key plan, each take about so many bytes.
pub const SET_BYTES: usize = 1024;
/// A key plan also lists the places of its kinds, in about so many bytes for each cell.
const PLACE_BYTES: usize = 16;

/// The piece sets of a census, counted.
pub struct CensusPlan {
    pub tiler: Tiler,
    /// Largest first.
    pub sets: Vec<Counted>,
    /// Tells this choice of sets from any other.
    digest: u128,
    shard: Shard,
    _lease: Lease,
}

/// Why counting ended, once it had found the `least` number of layouts.
fn uncounted(limit: Limit, least: u128) -> CensusError {
    match limit {
        Limit::Memory | Limit::States => {
            CensusError::Uncountable { least, lacked_memory: limit == Limit::Memory }
        }
        _ => Error::Stopped(limit).into(),
    }
}

fn layouts(group: &[&Counted]) -> u128 {
    group.iter().map(|(_, count)| count.layouts).sum()
}

/// Roughly what the search of a group takes.
fn bytes(group: &[&Counted], context: &Context) -> usize {
    search_bytes(&group[0].1, layouts(group), context).try_into().unwrap_or(usize::MAX)
}

impl CensusPlan {
    /// Counts the sets, and keeps those of one shard.
    pub fn new(
        wanted: impl IntoIterator<Item = PieceSet>,
        shard: Shard,
        context: &Context,
    ) -> Result<Self, CensusError> {
        let budget = &context.budget;
        // For the sets themselves, of which a large board has tens of thousands.
        let (mut sets, mut lease) = (Vec::new(), budget.empty_lease());
        for set in wanted {
            context.check().and(lease.grow(SET_BYTES)).map_err(|limit| uncounted(limit, 0))?;
            sets.push(set);
        }
        if sets.is_empty() {
            return Err(CensusError::NoLayouts);
        }
        let families: Vec<_> = sets.iter().map(|set| &set.family).collect();
        let mut tiler = Tiler::new(&families, MOST_NODES, context);
        let (mut counted, mut layouts, mut digest) = (Vec::new(), 0u128, Xxh3::new());
        for set in sets {
            let count = context.check().and_then(|()| FamilyCount::new(&set.family, &mut tiler));
            let count = count.map_err(|limit| uncounted(limit, layouts))?;
            let least = layouts.saturating_add(count.layouts);
            if count.layouts > u64::MAX.into() {
                return Err(uncounted(Limit::States, least));
            }
            let bytes = SET_BYTES + PLACE_BYTES * set.family.size.area();
            lease.grow(bytes).map_err(|limit| uncounted(limit, least))?;
            layouts += count.layouts;
            digest.update(
                format!("{} {}\n", set.family.signature(), String::from_iter(&set.marks))
                    .as_bytes(),
            );
            if count.layouts > 0 {
                counted.push((set, count));
            }
        }
        if counted.is_empty() {
            return Err(CensusError::NoLayouts);
        }
        tiler.finish_counting();
        counted.sort_by_cached_key(|(_, count)| Reverse(count.layouts));

        // Each set goes to the shard with the least work so far.
        let mut loads = vec![0u128; shard.count.min(counted.len())];
        counted.retain(|(_, count)| {
            let lightest = (0..loads.len()).min_by_key(|&index| loads[index]).unwrap_or(0);
            loads[lightest] = loads[lightest].saturating_add(count.layouts);
            lightest == shard.index
        });

        let too_large =
            || counted.iter().filter(|(_, count)| count.bytes() > budget.free() as u128);
        if let Some((set, count)) = too_large().max_by_key(|(_, count)| count.bytes()) {
            let fewest = too_large().map(|(set, _)| set.counts.empty).min().unwrap_or(0);
            let fitting_empty = counted
                .iter()
                .map(|(set, _)| set.counts.empty)
                .filter(|&empty| empty < fewest)
                .max();
            let (largest, largest_layouts, bytes) =
                (set.counts, count.layouts, count.bytes().try_into().unwrap_or(u64::MAX));
            return Err(CensusError::TooLarge {
                layouts,
                largest,
                largest_layouts,
                bytes,
                needed: count.bytes() as f64,
                allowed: budget.limit(),
                fitting_empty,
                is_rankable: too_large().all(|(_, count)| count.is_rankable()),
            });
        }
        Ok(Self { tiler, sets: counted, digest: digest.digest128(), shard, _lease: lease })
    }

    pub fn layouts(&self) -> u64 {
        self.sets.iter().map(|(_, count)| count.layouts as u64).sum()
    }

    /// What the shards of one census have in common.
    pub fn job(&self, list: bool, query: &Query) -> Job {
        let command = Command::Census { components: list };
        job([
            ("command", &command),
            ("metric", &query.metric),
            ("piece sets", &format!("{:032x}", self.digest)),
        ])
    }

    /// Runs `work` on each set, again with fewer beside it if memory runs short.
    pub fn each(
        &self,
        query: &Query,
        work: impl Fn(&PieceSet, &FamilyCount, &Query) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        self.each_group(&self.groups_of_one(), query, |group, query, _| {
            work(&group[0].0, &group[0].1, query)
        })
    }

    /// The same for groups of sets.
    fn each_group(
        &self,
        groups: &[Vec<&Counted>],
        query: &Query,
        work: impl Fn(&[&Counted], &Query, Concurrency) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let (finished, total) = (AtomicU64::new(0), Some(self.layouts()));
        let report = |done| query.context.report(Progress { done, total, ..Progress::default() });
        report(0);
        let quiet = query.context.quiet();
        let sizes = Vec::from_iter(groups.iter().map(|group| bytes(group, &quiet)));
        run_sized(&sizes, &quiet, &|index, context, concurrency| {
            let group = &groups[index];
            concurrency.attempt(work(group, &query.with(context.clone()), concurrency).map(|()| {
                let layouts = layouts(group) as u64;
                report(finished.fetch_add(layouts, Relaxed) + layouts);
            }))
        })
    }

    fn groups_of_one(&self) -> Vec<Vec<&Counted>> {
        self.sets.iter().map(|set| vec![set]).collect()
    }

    /// The sets, largest first, with those siblings together that one search serves best.
    fn groups(&self, context: &Context) -> Vec<Vec<&Counted>> {
        let mut by_skeletons = BTreeMap::<_, Vec<_>>::new();
        for own @ (set, count) in &self.sets {
            by_skeletons
                .entry((set.family.without_squares(), count.spots()))
                .or_default()
                .push(own);
        }
        let mut groups = Vec::new();
        for mut siblings in by_skeletons.into_values() {
            sort_by_number(&mut siblings, |(_, count)| count.squares() as usize);
            match prefers_sets(&siblings[0].1, layouts(&siblings), context) {
                true => groups.push(siblings),
                false => groups.extend(siblings.into_iter().map(|set| vec![set])),
            }
        }
        groups.sort_by_cached_key(|group| Reverse(layouts(group)));
        groups
    }

    /// The result for each set, with a list of its components if asked. After a limit, there are
    /// only the sets that were finished. Those in the work folder are not surveyed again.
    pub fn run(&self, list: bool, query: &Query) -> Result<(Vec<SetResult>, Option<Limit>), Error> {
        let mut results = Vec::<SetResult>::new();
        let resume = |storage: &Storage| {
            let mut job = self.job(list, query);
            job.insert("shard".into(), self.shard.to_string());
            let (ledger, _) = Ledger::open::<()>(storage.open(job)?)?;
            ledger.replay(|result| {
                results.push(result);
                Ok::<_, Stop>(())
            })?;
            Ok::<_, Stop>(ledger)
        };
        let ledger = query.context.storage.as_ref().map(resume).transpose()?;

        // The lists of components stay in memory until the census is over.
        let kept = Mutex::new(query.context.budget.empty_lease());
        let keep = |set: &PieceSet, result: &SetResult| {
            let components = result.component_list.as_ref().map_or(0, Vec::len);
            kept.lock().expect("no panic").grow(listing_bytes(set, components))
        };
        let state = Mutex::new((results, ledger));
        let lock = || state.lock().expect("no panic");
        let add = |result| {
            let (results, ledger) = &mut *lock();
            results.push(result);
            let Some(ledger) = ledger else { return Ok(()) };
            ledger.push(&results[results.len() - 1])?;
            if ledger.is_due() { ledger.commit(&()) } else { Ok(()) }
        };
        let groups = match list {
            true => self.groups_of_one(),
            false => self.groups(&query.context),
        };
        let finished = self.each_group(&groups, query, |group, query, concurrency| {
            let mut left = Vec::new();
            for &own @ (set, _) in group {
                match lock().0.iter().find(|result| result.pieces == set.counts) {
                    Some(result) => keep(set, result)?,
                    None => left.push(own),
                }
            }
            query.context.check()?;
            if left.len() > 1 {
                match survey_siblings(&left, &self.tiler, query) {
                    // The plan has made sure that each fits by itself.
                    Err(Limit::Memory) if concurrency == Concurrency::Alone => {}
                    results => return results?.into_iter().try_for_each(add),
                }
            }
            left.into_iter().try_for_each(|own| {
                let result = survey(own, &self.tiler, list, query)?;
                keep(&own.0, &result)?;
                add(result)
            })
        });
        let (results, mut ledger) = state.into_inner().expect("no panic");
        let saved = ledger.as_mut().map_or(Ok(()), |ledger| ledger.commit(&()));
        Ok((results, finished.and(saved).err().map(Stop::into_limit).transpose()?))
    }
}

//! A whole census: count first, then survey the piece sets, largest first.

use std::cmp::Reverse;
use std::sync::Mutex;

use xxhash_rust::xxh3::Xxh3;

use super::results::{Census, SetResult};
use super::sets::{PieceCounts, PieceSet};
use super::survey::survey;
use crate::analysis::Query;
use crate::error::{Error, Limit, Stop};
use crate::memory::{Budget, Lease};
use crate::rank::{FamilyCount, Tiler};
use crate::schedule::{Attempt, Concurrency, run_all};
use crate::shard::Shard;
use crate::store::{Job, Ledger, job};

/// Counting stops here, after about a second, which is far beyond any census that could finish.
const MOST_NODES: usize = 1 << 21;

/// Why a census is not begun.
#[derive(Debug)]
pub enum Refusal {
    NoLayouts,
    /// There are at least this many layouts, and too many to finish counting.
    Uncountable(u128),
    TooLarge {
        layouts: u128,
        largest: PieceCounts,
        largest_layouts: u128,
        bytes: u128,
        /// The most empty cells up to which every set would fit.
        fitting_empty: Option<usize>,
    },
}

/// The piece sets of a census, counted.
pub struct Survey {
    pub(super) tiler: Tiler,
    /// Largest first.
    pub(super) sets: Vec<(PieceSet, FamilyCount)>,
    /// Tells this choice of sets from any other.
    digest: u128,
    _lease: Lease,
}

impl Survey {
    /// Counts the sets, and keeps those of one shard.
    pub fn new(sets: Vec<PieceSet>, shard: Shard, budget: &Budget) -> Result<Self, Refusal> {
        if sets.is_empty() {
            return Err(Refusal::NoLayouts);
        }
        let families: Vec<_> = sets.iter().map(|set| &set.family).collect();
        let mut tiler = Tiler::new(&families, MOST_NODES, budget);
        let (mut counted, mut layouts, mut digest) = (Vec::new(), 0u128, Xxh3::new());
        // For the sets themselves, of which a large board has tens of thousands.
        let mut lease = budget.lease(sets.len() * 1024).map_err(|_| Refusal::Uncountable(0))?;
        for set in sets {
            let count = FamilyCount::new(&set.family, &mut tiler)
                .map_err(|_| Refusal::Uncountable(layouts))?;
            let bytes = 1024 + 16 * set.family.size.area();
            if count.layouts > u64::MAX.into() || lease.grow(bytes).is_err() {
                return Err(Refusal::Uncountable(layouts.max(count.layouts.min(u64::MAX.into()))));
            }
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
            return Err(Refusal::NoLayouts);
        }
        tiler.finish_counting();
        counted.sort_by_key(|(_, count)| Reverse(count.layouts));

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
            let (largest, largest_layouts, bytes) = (set.counts, count.layouts, count.bytes());
            return Err(Refusal::TooLarge {
                layouts,
                largest,
                largest_layouts,
                bytes,
                fitting_empty,
            });
        }
        Ok(Self { tiler, sets: counted, digest: digest.digest128(), _lease: lease })
    }

    pub fn layouts(&self) -> u64 {
        self.sets.iter().map(|(_, count)| count.layouts as u64).sum()
    }

    /// What the shards of one census have in common.
    pub fn job(&self, list: bool, query: &Query) -> Job {
        let command = if list { "census --components" } else { "census" };
        job([
            ("command", &command),
            ("metric", &query.metric),
            ("piece sets", &format!("{:032x}", self.digest)),
        ])
    }

    /// Runs `work` on each set, again with fewer beside it if memory runs short.
    pub(super) fn each(
        &self,
        query: &Query,
        work: impl Fn(&PieceSet, &FamilyCount, &Query) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        run_all(&self.sets, &query.context, |(set, count), context, concurrency| {
            match work(set, count, &Query { context: context.clone(), ..*query }) {
                Err(Stop::Limit(Limit::Memory)) if concurrency == Concurrency::Shared => {
                    Ok(Attempt::Later)
                }
                other => other.map(|()| Attempt::Done),
            }
        })
    }

    /// The census, with a list of the components if asked. After a limit, it has the sets that were
    /// finished. `done` hears of the layouts of each set as it is finished or found in the ledger.
    pub fn run(
        &self,
        list: bool,
        ledger: Option<Ledger>,
        query: &Query,
        done: &(dyn Fn(u64) + Sync),
    ) -> Result<(Census, Option<Limit>), Error> {
        let state = Mutex::new((Vec::<SetResult>::new(), ledger));
        let lock = || state.lock().expect("no panic");
        let survey_all = || {
            if let (results, Some(ledger)) = &mut *lock() {
                ledger.replay::<SetResult, Stop>(|result| {
                    results.push(result);
                    Ok(())
                })?;
                done(results.iter().map(|result| result.totals.layouts).sum());
            }
            self.each(query, |set, count, query| {
                if lock().0.iter().any(|result| result.pieces == set.counts) {
                    return Ok(());
                }
                query.context.check()?;
                let result = survey(set, count, &self.tiler, list, query)?;
                done(result.totals.layouts);
                let (results, ledger) = &mut *lock();
                results.push(result);
                let Some(ledger) = ledger else { return Ok(()) };
                ledger.push(&results[results.len() - 1])?;
                if ledger.is_due() { ledger.commit(&()) } else { Ok(()) }
            })
        };
        let finished = survey_all();
        let (results, mut ledger) = state.into_inner().expect("no panic");
        let saved = ledger.as_mut().map_or(Ok(()), |ledger| ledger.commit(&()));
        let limit = finished.and(saved).err().map(Stop::into_limit).transpose()?;
        Ok((Census::new(results), limit))
    }
}

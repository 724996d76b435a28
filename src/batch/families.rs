//! Work that the puzzles of one family share.
//!
//! One search back from every goal layout answers them all, but costs as much as visiting the whole
//! family. So puzzles are searched one by one until what they have cost, with what those in the
//! queue are likely to, exceeds that; then the table is built. Either way the answer is the same.
//!
//! Siblings, which differ only in their number of squares, can share one table. It is earned in the
//! same way, by all of their puzzles together.

use std::mem::replace;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use crate::common::error::Limit;
use crate::engine::Query;
use crate::puzzle::{Family, Fingerprinter, Metric};
use crate::run::memory::Budget;
use crate::search::Context;
use crate::search::schedule::Concurrency;
use crate::solve::SolveOptions;
use crate::solve::bounds::{SharedBounds, Sharing};
use crate::tables::{AnyTable, TablePlan};

/// Setting up any search costs about as much as expanding this many layouts.
const SET_UP: u64 = 500;
/// Below this effort, even counting the family is not worth it.
const WORTH_COUNTING: u64 = 8192;
/// For fewer puzzles than this, a table hardly ever is.
const FEWEST_PUZZLES: u64 = 4;
/// Families without a table are forgotten when there are more than this.
const MOST_FAMILIES: usize = 4096;
/// They take no lease, so a small budget keeps fewer: one for every so many bytes.
const BUDGET_A_FAMILY: usize = 8 << 10;

enum TableStatus {
    /// The family is counted when the effort at stake reaches this.
    Uncounted(u64),
    /// With the effort of building the table.
    Counted(u128, Box<TablePlan>),
    Building,
    /// The table is built, or never will be.
    Settled,
}

/// What a puzzle should do.
pub enum Advice<'a> {
    LookUp(&'a dyn AnyTable),
    Search,
    /// Call [`TableCache::build`].
    Build(&'a TableCache, Box<TablePlan>),
    /// Another thread is building the table.
    Wait(&'a TableCache),
}

/// What some puzzles have cost so far, and their table once it is built.
pub struct TableCache {
    /// The puzzles that have been read, those that have been searched, and the effort of that.
    seen: AtomicU64,
    searched: AtomicU64,
    effort: AtomicU64,
    status: Mutex<TableStatus>,
    table: OnceLock<Box<dyn AnyTable>>,
}

/// All that the puzzles of one family share.
pub struct FamilyCache {
    pub hasher: Fingerprinter,
    /// How many small families it takes as much memory as, and so does each of its tasks.
    pub weight: usize,
    own: TableCache,
    siblings: Option<Arc<TableCache>>,
    /// For a family that is too large for a table of distances.
    bounds: SharedBounds,
    /// The same again for each metric in which pars are checked.
    for_pars: [OnceLock<Box<Self>>; Metric::ALL.len()],
}

/// The cache of each family that the batch has met.
pub struct Families {
    families: DashMap<Family, Arc<FamilyCache>, FxBuildHasher>,
    /// By the family without its squares.
    siblings: DashMap<Family, Arc<TableCache>, FxBuildHasher>,
    /// The weight of the families that were met since the last were forgotten.
    added: AtomicUsize,
    /// For the tables.
    pub budget: Budget,
    /// For the move generators that workers keep.
    pub for_walkers: Budget,
}

fn weight(family: &Family) -> usize {
    family.size.area().div_ceil(64)
}

impl Families {
    pub fn new(budget: &Budget) -> Self {
        let (families, siblings, added) = Default::default();
        let [budget, for_walkers] = [2, 8].map(|parts| budget.portion(budget.limit() / parts));
        Self { families, siblings, added, budget, for_walkers }
    }

    pub fn of(&self, family: &Family) -> Arc<FamilyCache> {
        // The guard is dropped before the shard is locked again.
        let known = self.families.get(family).map(|cache| cache.clone());
        known.unwrap_or_else(|| {
            self.added.fetch_add(weight(family), Relaxed);
            let bare = Some(family.without_squares()).filter(|bare| bare != family);
            let siblings = bare.map(|bare| self.siblings.entry(bare).or_default().clone());
            let new = || FamilyCache { siblings, ..FamilyCache::new(family, &self.budget) }.into();
            self.families.entry(family.clone()).or_insert_with(new).clone()
        })
    }

    /// Forgets the families that have neither a table nor a task, if there are many.
    pub fn trim(&self) {
        let most = MOST_FAMILIES.min(self.budget.limit() / BUDGET_A_FAMILY);
        if self.added.fetch_update(Relaxed, Relaxed, |added| (added > most).then_some(0)).is_ok() {
            self.families.retain(|_, it| it.built().is_some() || Arc::strong_count(it) > 1);
            self.siblings.retain(|_, it| it.table.get().is_some() || Arc::strong_count(it) > 1);
        }
    }

    pub fn clear(&self) {
        self.families.clear();
        self.siblings.clear();
    }
}

impl FamilyCache {
    pub fn new(family: &Family, budget: &Budget) -> Self {
        Self {
            hasher: Fingerprinter::new(family),
            weight: weight(family),
            own: TableCache::default(),
            siblings: None,
            bounds: SharedBounds::new(budget.clone()),
            for_pars: Default::default(),
        }
    }

    /// Notes that a puzzle of this family is to be solved.
    pub fn expect(&self) {
        if self.built().is_none() {
            self.each().for_each(|each| _ = each.seen.fetch_add(1, Relaxed));
        }
    }

    /// Its table, once [`table`](Self::table) has found one.
    pub fn built(&self) -> Option<&dyn AnyTable> {
        self.own.table.get().map(|table| &**table)
    }

    /// Notes that a par of this family is to be checked in another metric than the batch's.
    pub fn expect_par(&self, metric: Metric, family: &Family, budget: &Budget) -> &Self {
        let cache = self.for_pars[metric as usize].get_or_init(|| Self::new(family, budget).into());
        cache.own.seen.fetch_add(1, Relaxed);
        cache
    }

    /// The table in which its pars of that metric are checked, once it is built.
    pub fn built_for_pars(&self, metric: Metric) -> Option<&dyn AnyTable> {
        self.for_pars[metric as usize].get()?.built()
    }

    fn each(&self) -> impl Iterator<Item = &TableCache> {
        self.siblings.as_deref().into_iter().chain([&self.own])
    }

    pub fn record_search(&self, effort: u64) {
        for cache in self.each() {
            cache.searched.fetch_add(1, Relaxed);
            cache.effort.fetch_add(effort + SET_UP, Relaxed);
        }
    }

    pub fn solve_options(&self, length_only: bool, concurrency: Concurrency) -> SolveOptions<'_> {
        let shared = Some(Sharing { tables: &self.bounds, waiting: self.waiting() });
        SolveOptions {
            length_only,
            shared,
            retries: concurrency == Concurrency::Shared,
            ..SolveOptions::default()
        }
    }

    /// How many puzzles have yet to be searched, for each that has been or is about to be.
    fn waiting(&self) -> f64 {
        let begun = self.own.searched.load(Relaxed) + rayon::current_num_threads() as u64;
        self.own.seen.load(Relaxed).saturating_sub(begun) as f64 / begun as f64
    }

    /// The family's table, if it or that of its siblings has been built.
    pub fn table(&self, family: &Family, query: &Query) -> Option<&dyn AnyTable> {
        let shared = || {
            let table = self.siblings.as_ref()?.table.get()?;
            Some(self.own.table.get_or_init(|| table.of_sibling(family, query)))
        };
        self.own.table.get().or_else(shared).map(|table| &**table)
    }

    pub fn advise(&self, family: &Family, query: &Query) -> Advice<'_> {
        let context = &query.context;
        let shared = || {
            let plan = |effort| TablePlan::for_siblings(family, effort, context);
            self.siblings.as_ref()?.advise(context, &plan)
        };
        let own = || {
            self.own.advise(context, &|effort| TablePlan::new(family, effort, context).map(Some))
        };
        // A table may be finished in between, so it is looked for twice.
        let built = || self.table(family, query).map(Advice::LookUp);
        built().or_else(shared).or_else(built).or_else(own).or_else(built).unwrap_or(Advice::Search)
    }
}

impl Default for TableCache {
    fn default() -> Self {
        let [seen, searched, effort] = Default::default();
        let status = Mutex::new(TableStatus::Uncounted(WORTH_COUNTING));
        Self { seen, searched, effort, status, table: OnceLock::new() }
    }
}

impl TableCache {
    fn status(&self) -> MutexGuard<'_, TableStatus> {
        self.status.lock().expect("no panic")
    }

    /// Whether to build the table or wait for it. `plan` may take about so much effort.
    fn advise(
        &self,
        context: &Context,
        plan: &dyn Fn(u64) -> Result<Option<TablePlan>, Limit>,
    ) -> Option<Advice<'_>> {
        let mean = self.effort.load(Relaxed) / self.searched.load(Relaxed).max(1);
        let seen = Some(self.seen.load(Relaxed)).filter(|&seen| seen >= FEWEST_PUZZLES)?;
        let at_stake = mean.saturating_mul(seen);
        let status = &mut *self.status();
        if matches!(status, TableStatus::Uncounted(enough) if at_stake >= *enough) {
            // A larger table would answer puzzles that a search must give up on.
            let most_states = context.max_states.map_or(u128::MAX, u128::from);
            *status = match plan(at_stake / 8) {
                Ok(Some(plan)) if plan.layouts() <= most_states => {
                    TableStatus::Counted(plan.effort(context), plan.into())
                }
                Ok(_) => TableStatus::Settled,
                Err(_) => TableStatus::Uncounted(at_stake.saturating_mul(8)),
            };
        }
        match status {
            TableStatus::Counted(effort, _) if u128::from(at_stake) > *effort => {
                let TableStatus::Counted(_, plan) = replace(status, TableStatus::Building) else {
                    return None;
                };
                Some(Advice::Build(self, plan))
            }
            TableStatus::Building => Some(Advice::Wait(self)),
            _ => None,
        }
    }

    pub fn is_building(&self) -> bool {
        matches!(*self.status(), TableStatus::Building)
    }

    /// Builds the table if it fits.
    pub fn build(&self, plan: &TablePlan, families: &Families, query: &Query) {
        if let Ok((table, _)) = plan.build(&families.budget, &query.with(query.context.aside())) {
            self.table.get_or_init(|| table);
        }
        *self.status() = TableStatus::Settled;
    }
}

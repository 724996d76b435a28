//! Work that the puzzles of one family share.
//!
//! One search back from every goal layout answers them all, but costs as much as visiting the whole
//! family. So puzzles are searched one by one until what they have cost, with what those in the
//! queue are likely to, exceeds that; then the table is built. Either way the answer is the same.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::identity::Fingerprinter;
use crate::bounds::SharedBounds;
use crate::memory::Budget;
use crate::puzzle::Family;
use crate::query::Query;
use crate::tables::{DistanceTable, TablePlan};

/// Setting up any search costs about as much as expanding this many layouts.
const SET_UP: u64 = 500;
/// Below this effort, even counting the family is not worth it.
const WORTH_COUNTING: u64 = 8192;
/// Families without a table are forgotten when there are more than this.
const MOST_FAMILIES: usize = 4096;
/// They take no lease, so a small budget keeps fewer: one for every so many bytes.
const BUDGET_A_FAMILY: usize = 8 << 10;

enum Stage {
    /// The family is counted when the effort at stake reaches this.
    Uncounted(u64),
    Counted(Box<TablePlan>),
    /// These tasks are waiting for the table.
    Building(Vec<usize>),
    /// The table is built, or never will be.
    Settled,
}

/// What a puzzle should do.
pub enum Advice<'a> {
    LookUp(&'a DistanceTable),
    Search,
    /// Call [`FamilyCache::build`].
    Build(Box<TablePlan>),
    /// The task is on the builder's list.
    Wait,
}

/// What the puzzles of one family have cost so far, and their table once it is built.
pub struct FamilyCache {
    pub hasher: Fingerprinter,
    /// The puzzles that have been read, those that have been searched, and the effort of that.
    seen: AtomicU64,
    searched: AtomicU64,
    effort: AtomicU64,
    stage: Mutex<Stage>,
    table: OnceLock<DistanceTable>,
    /// For a family that is too large for such a table.
    pub bounds: SharedBounds,
}

/// The cache of each family that the batch has met.
pub struct Families {
    families: DashMap<Family, Arc<FamilyCache>, FxBuildHasher>,
    /// For the tables.
    pub budget: Budget,
}

impl Families {
    pub fn new(budget: &Budget) -> Self {
        Self { families: DashMap::default(), budget: budget.portion(budget.limit() / 2) }
    }

    /// Notes that a puzzle of this family is to be solved.
    pub fn expect(&self, family: &Family) -> Arc<FamilyCache> {
        // The guard is dropped before the shard is locked again.
        let known = self.families.get(family).map(|cache| cache.clone());
        let cache = known.unwrap_or_else(|| {
            self.families
                .entry(family.clone())
                .or_insert_with(|| FamilyCache::new(family, &self.budget).into())
                .clone()
        });
        if cache.table.get().is_none() {
            cache.seen.fetch_add(1, Relaxed);
        }
        cache
    }

    pub fn trim(&self) {
        if self.families.len() > MOST_FAMILIES.min(self.budget.limit() / BUDGET_A_FAMILY) {
            self.families.retain(|_, cache| cache.table.get().is_some());
        }
    }

    pub fn clear(&self) {
        self.families.clear();
    }
}

impl FamilyCache {
    pub fn new(family: &Family, budget: &Budget) -> Self {
        Self {
            hasher: Fingerprinter::new(family),
            seen: 0.into(),
            searched: 0.into(),
            effort: 0.into(),
            stage: Mutex::new(Stage::Uncounted(WORTH_COUNTING)),
            table: OnceLock::new(),
            bounds: SharedBounds::new(budget.clone()),
        }
    }

    pub fn record_search(&self, effort: u64) {
        self.searched.fetch_add(1, Relaxed);
        self.effort.fetch_add(effort + SET_UP, Relaxed);
    }

    /// How many puzzles have yet to be searched, for each that has been or is about to be.
    pub fn waiting(&self) -> f64 {
        let begun = self.searched.load(Relaxed) + rayon::current_num_threads() as u64;
        self.seen.load(Relaxed).saturating_sub(begun) as f64 / begun as f64
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().expect("no panic")
    }

    pub fn advise(&self, family: &Family, task: usize, query: &Query) -> Advice<'_> {
        if let Some(table) = self.table.get() {
            return Advice::LookUp(table);
        }
        let mean = self.effort.load(Relaxed) / self.searched.load(Relaxed).max(1);
        let at_stake = mean.saturating_mul(self.seen.load(Relaxed));
        let stage = &mut *self.stage();
        if matches!(stage, Stage::Uncounted(enough) if at_stake >= *enough) {
            let most_states = query.context.max_states.map_or(u128::MAX, u128::from);
            *stage = match TablePlan::new(family, at_stake / 8, &query.context) {
                // A table would answer puzzles that a search must give up on.
                Ok(counted) if counted.layouts() > most_states => Stage::Settled,
                Ok(counted) => Stage::Counted(counted.into()),
                Err(_) => Stage::Uncounted(at_stake.saturating_mul(8)),
            };
        }
        match stage {
            Stage::Counted(counted) if u128::from(at_stake) > counted.effort() => {
                match std::mem::replace(stage, Stage::Building(Vec::new())) {
                    Stage::Counted(counted) => Advice::Build(counted),
                    _ => Advice::Search,
                }
            }
            Stage::Building(waiting) => {
                waiting.push(task);
                Advice::Wait
            }
            _ => self.table.get().map_or(Advice::Search, Advice::LookUp),
        }
    }

    /// Builds the table if it fits. Returns it, and the tasks that waited for it.
    pub fn build(
        &self,
        counted: &TablePlan,
        families: &Families,
        query: &Query,
    ) -> (Option<&DistanceTable>, Vec<usize>) {
        let query = query.with(query.context.aside());
        let table = counted
            .build(&families.budget, &query)
            .ok()
            .map(|table| self.table.get_or_init(|| table));
        match std::mem::replace(&mut *self.stage(), Stage::Settled) {
            Stage::Building(waiting) => (table, waiting),
            _ => (table, Vec::new()),
        }
    }
}

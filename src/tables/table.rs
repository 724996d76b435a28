//! The distance of every layout of a family, to answer many puzzles from one search.

use std::fmt;

use super::distances::Distances;
use super::ranking::{FamilyCount, Ranking};
use super::retrograde::Retrograde;
use super::tiler::Tiler;
use crate::bits::Bits;
use crate::engine::{Route, with_key};
use crate::error::{Error, Limit, Stop};
use crate::histogram::Histogram;
use crate::memory::{Budget, Lease};
use crate::options::Options;
use crate::puzzle::{Family, Layout, Move, Puzzle};
use crate::query::Query;
use crate::search::Context;

/// A table with keys of type `K`. It takes two bytes a layout, and fills those of folded keys.
pub struct KeyedTable<K> {
    pub ranking: Ranking<K>,
    distances: Distances<u16>,
    _lease: Lease,
}

impl<K: Bits> KeyedTable<K> {
    /// The table itself is leased from `keep`, and the search for it from the context.
    pub fn new(
        ranking: Ranking<K>,
        keep: &Budget,
        context: &Context,
    ) -> Result<(Self, Retrograde<K>), Stop> {
        let _lease = keep.lease(ranking.layouts() * size_of::<u16>())?;
        let (counted, distances) = Retrograde::record(&ranking, context)?;
        Ok((Self { ranking, distances, _lease }, counted))
    }

    pub fn distance(&self, folded: K) -> Option<u32> {
        self.distances.get(self.ranking.rank(folded))
    }
}

/// A [`KeyedTable`] with keys of any type.
trait AnyTable: Send + Sync {
    fn family(&self) -> &Family;
    fn look_up(&self, layout: &Layout) -> Option<u32>;
    fn route(&self, puzzle: &Puzzle, optimal: u32) -> Route;
}

impl<K: Bits> AnyTable for KeyedTable<K> {
    fn family(&self) -> &Family {
        self.ranking.engine.family()
    }

    fn look_up(&self, layout: &Layout) -> Option<u32> {
        self.distance(self.ranking.engine.folded_key(&layout.0))
    }

    fn route(&self, puzzle: &Puzzle, optimal: u32) -> Route {
        let leads_on = |key, made| self.distance(key) == Some(optimal - made);
        Route::descend(puzzle, &self.ranking.engine, optimal, leads_on)
    }
}

/// The distance to the goal of every arrangement of one puzzle's pieces, whether or not its start
/// can reach them. One search fills it, at two bytes a layout, and each look-up is then immediate.
///
/// ```
/// use klotski::{DistanceTable, Options, Position, Puzzle};
///
/// let classic = Puzzle::bundled("classic").unwrap();
/// let table = DistanceTable::new(&classic, &Options::new())?;
/// assert_eq!((table.layouts(), table.distance(&classic)?), (65_880, Some(81)));
///
/// let mut position = Position::new(classic.clone());
/// position.play(table.best_moves(&classic)?.remove(0))?;
/// assert_eq!(table.distance(&position.to_puzzle())?, Some(80));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct DistanceTable {
    table: Box<dyn AnyTable>,
    layouts: u64,
    distances: Histogram,
}

impl DistanceTable {
    /// Fills the table for the board, pieces, rules and goal of `puzzle`.
    ///
    /// # Errors
    ///
    /// [`Error::NoGoal`], or [`Error::Stopped`] if the table does not fit or a limit is reached.
    pub fn new(puzzle: &Puzzle, options: &Options) -> Result<Self, Error> {
        if !puzzle.family.has_goal() {
            return Err(Error::NoGoal);
        }
        options.run(|query| {
            let query = query.with(Context { storage: None, ..query.context.clone() });
            let plan =
                TablePlan::new(&puzzle.family, u64::MAX, &query.context).map_err(Error::Stopped)?;
            let layouts = plan.layouts().try_into().unwrap_or(u64::MAX);
            query.context.check_states(layouts).map_err(Error::Stopped)?;
            Ok(plan.build(&query.context.budget, &query)?)
        })?
    }

    /// The number of arrangements, solvable or not.
    pub fn layouts(&self) -> u64 {
        self.layouts
    }

    /// The number of arrangements at each distance from the goal.
    pub fn distances(&self) -> &Histogram {
        &self.distances
    }

    /// The optimum of a puzzle, or `None` if it is unsolvable.
    ///
    /// # Errors
    ///
    /// [`Error::OtherFamily`] unless the puzzle [is of the same family](Puzzle::is_same_family).
    pub fn distance(&self, puzzle: &Puzzle) -> Result<Option<u32>, Error> {
        let is_covered = puzzle.family == *self.table.family();
        is_covered.then(|| self.look_up(&puzzle.start)).ok_or(Error::OtherFamily)
    }

    /// The solution that [`solve`](crate::solve) gives, or `None` if there is none.
    ///
    /// # Errors
    ///
    /// As for [`distance`](Self::distance).
    pub fn solution(&self, puzzle: &Puzzle) -> Result<Option<Vec<Move>>, Error> {
        Ok(self.distance(puzzle)?.map(|optimal| self.route(puzzle, optimal).moves))
    }

    /// Every first move of an optimal solution.
    ///
    /// # Errors
    ///
    /// As for [`distance`](Self::distance).
    pub fn best_moves(&self, puzzle: &Puzzle) -> Result<Vec<Move>, Error> {
        let openings = |optimal| self.route(puzzle, optimal).openings;
        Ok(self.distance(puzzle)?.map(openings).unwrap_or_default())
    }

    /// The layout must be of the table's family.
    pub(crate) fn look_up(&self, layout: &Layout) -> Option<u32> {
        self.table.look_up(layout)
    }

    pub(crate) fn route(&self, puzzle: &Puzzle, optimal: u32) -> Route {
        self.table.route(puzzle, optimal)
    }
}

impl fmt::Debug for DistanceTable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("DistanceTable").field("layouts", &self.layouts).finish_non_exhaustive()
    }
}

/// A family that has been counted, so that the cost of its table is known.
pub struct TablePlan {
    tiler: Tiler,
    count: FamilyCount,
}

impl TablePlan {
    /// Gives up after about as long as expanding `effort` layouts would take.
    pub fn new(family: &Family, effort: u64, context: &Context) -> Result<Self, Limit> {
        let mut tiler = Tiler::new(&[family], (effort / 4) as usize, context);
        Ok(Self { count: FamilyCount::new(family, &mut tiler)?, tiler })
    }

    pub fn layouts(&self) -> u128 {
        self.count.layouts
    }

    /// The cost of the table, in layouts expanded.
    pub fn effort(&self) -> u128 {
        let FamilyCount { plan, layouts, skeletons, .. } = &self.count;
        let folded = if plan.family.folds().next().is_some() { layouts / 2 } else { *layouts };
        folded.saturating_add(skeletons.saturating_mul(4))
    }

    /// The table itself is leased from `keep`, and the search for it from the query's budget.
    pub fn build(&self, keep: &Budget, query: &Query) -> Result<DistanceTable, Stop> {
        if self.count.layouts > keep.free() as u128 / 2 {
            return Err(Limit::Memory.into());
        }
        with_key!(self.count.plan, K => {
            let ranking = Ranking::<K>::folded(&self.count, &self.tiler, query)?;
            let layouts = ranking.layouts() as u64;
            let (table, Retrograde { distances, .. }) =
                KeyedTable::new(ranking, keep, &query.context)?;
            Ok(DistanceTable { table: Box::new(table), layouts, distances })
        })
    }
}

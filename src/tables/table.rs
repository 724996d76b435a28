//! The distance of every layout of a family, to answer many puzzles from one search.

use std::fmt;

use super::keyed::KeyedTable;
use super::ranking::{FamilyCount, Ranking};
use super::retrograde::{Retrograde, prefers_sets};
use super::sampling::Sampling;
use super::set_search::SetSearch;
use super::tiler::Tiler;
use super::{bulk, sampling};
use crate::common::bits::Bits;
use crate::common::error::{Error, Limit, Stop};
use crate::common::histogram::Histogram;
use crate::engine::{KeyPlan, Query, Route, Style, Walk, descend, with_ranked_key};
use crate::puzzle::{Cell, Family, Move, Puzzle};
use crate::run::memory::Budget;
use crate::run::options::Options;
use crate::search::{Context, Space};

/// [`SetSearch::effort`] is counted in layouts that are ranked and recorded. One of those counts as
/// this many that a search from one start expands. With less, small batches were slower than with no table.
const SET_COST: u128 = 6;

/// Finds the layouts of many routes at once, as [`descend`] does, with a move generator that it keeps.
pub type Walker<'a> = Box<dyn FnMut(&[Walk], &mut [Cell]) + Send + 'a>;

/// The distances of one family, whatever its keys. Every layout that it is given must be of that.
pub trait AnyTable: Send + Sync {
    fn family(&self) -> &Family;
    fn look_up(&self, layout: &[Cell]) -> Option<u32>;
    /// The first half of a look-up, which asks for the memory that the second will read.
    fn begin_look_up(&self, layout: &[Cell]) -> usize;

    fn end_look_up(&self, index: usize) -> Option<u32>;

    fn route(&self, puzzle: &Puzzle, optimal: u32) -> Route;
    fn walker(&self) -> Walker<'_>;
    /// The same table for a sibling with squares. It must have been [planned](TablePlan::for_siblings).
    fn of_sibling(&self, family: &Family, query: &Query) -> Box<dyn AnyTable>;

    // These three are only for the family that the table was planned for, and not for a sibling.
    fn look_up_all(&self, boards: &[u8], context: &Context) -> Result<Vec<Option<u32>>, Error>;
    fn masks(&self, boards: &[u8], context: &Context) -> Result<Vec<bool>, Error>;
    fn sample(
        &self,
        layouts: &Histogram,
        sampling: &Sampling,
        context: &Context,
    ) -> Result<Vec<u8>, Error>;
}

impl<K: Bits> AnyTable for KeyedTable<K> {
    fn family(&self) -> &Family {
        self.engine().family()
    }

    fn look_up(&self, layout: &[Cell]) -> Option<u32> {
        self.distance(self.engine().folded_key(layout))
    }

    fn begin_look_up(&self, layout: &[Cell]) -> usize {
        let index = self.locate(self.engine().folded_key(layout));
        self.prefetch(index);
        index
    }

    fn end_look_up(&self, index: usize) -> Option<u32> {
        self.distance_at(index)
    }

    fn route(&self, puzzle: &Puzzle, optimal: u32) -> Route {
        Route::new(puzzle, self.engine(), optimal, &self.leads_on())
    }

    fn walker(&self) -> Walker<'_> {
        let mut expander = self.engine().expander();
        Box::new(move |walks, trails| {
            descend(self.engine(), &mut *expander, walks, trails, &self.leads_on());
        })
    }

    fn of_sibling(&self, family: &Family, query: &Query) -> Box<dyn AnyTable> {
        Box::new(self.with_engine(query.folded_engine(KeyPlan::new(family, None, Style::Ranked))))
    }

    fn look_up_all(&self, boards: &[u8], context: &Context) -> Result<Vec<Option<u32>>, Error> {
        bulk::distances(self, boards, context)
    }

    fn masks(&self, boards: &[u8], context: &Context) -> Result<Vec<bool>, Error> {
        bulk::masks(self, boards, context)
    }

    fn sample(
        &self,
        layouts: &Histogram,
        sampling: &Sampling,
        context: &Context,
    ) -> Result<Vec<u8>, Error> {
        sampling::sample(self, layouts, sampling, context)
    }
}

/// The distance to the goal of every arrangement of one puzzle's pieces, whether or not its start
/// can reach them. One search fills it, at a few bytes a layout, and each look-up is then immediate.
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
    histogram: Histogram,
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
            let (table, histogram) = plan.build(&query.context.budget, &query)?;
            Ok(Self { table, layouts, histogram })
        })?
    }

    /// The number of arrangements, solvable or not.
    pub fn layouts(&self) -> u64 {
        self.layouts
    }

    /// The number of arrangements at each distance from the goal.
    pub fn histogram(&self) -> &Histogram {
        &self.histogram
    }

    /// The optimum of a puzzle, or `None` if it is unsolvable.
    ///
    /// # Errors
    ///
    /// [`Error::OtherFamily`] unless the puzzle [is of the same family](Puzzle::is_same_family).
    pub fn distance(&self, puzzle: &Puzzle) -> Result<Option<u32>, Error> {
        let is_covered = puzzle.family == *self.table.family();
        is_covered.then(|| self.table.look_up(&puzzle.start.0)).ok_or(Error::OtherFamily)
    }

    /// The solution that [`solve`](crate::solve()) gives, or `None` if there is none.
    ///
    /// # Errors
    ///
    /// As for [`distance`](Self::distance).
    pub fn solution(&self, puzzle: &Puzzle) -> Result<Option<Vec<Move>>, Error> {
        Ok(self.distance(puzzle)?.map(|optimal| self.table.route(puzzle, optimal).moves))
    }

    /// Every first move of an optimal solution.
    ///
    /// # Errors
    ///
    /// As for [`distance`](Self::distance).
    pub fn best_moves(&self, puzzle: &Puzzle) -> Result<Vec<Move>, Error> {
        let openings = |optimal| self.table.route(puzzle, optimal).openings;
        Ok(self.distance(puzzle)?.map(openings).unwrap_or_default())
    }

    /// The [distance](Self::distance) of each of some boards, which are [arrays](Puzzle::to_array)
    /// laid end to end. The options set the threads and the limits, and the metric is the table's.
    ///
    /// ```
    /// use klotski::{DistanceTable, Options, Puzzle, Sampling};
    ///
    /// let (classic, options) = (Puzzle::bundled("classic").unwrap(), Options::new());
    /// let table = DistanceTable::new(&classic, &options)?;
    /// let boards = table.sample(&Sampling::new(3).distances([40]).seed(1), &options)?;
    /// assert_eq!(table.distances(&boards, &options)?, [Some(40); 3]);
    ///
    /// let mask = table.best_move_masks(&classic.to_array(), &options)?;
    /// assert_eq!((mask.len(), mask.iter().filter(|&&is_best| is_best).count()), (10 * 20, 4));
    /// # Ok::<(), klotski::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Board`] for the first board that is no arrangement of the table's pieces, or
    /// [`Error::Stopped`] at a limit.
    pub fn distances(&self, boards: &[u8], options: &Options) -> Result<Vec<Option<u32>>, Error> {
        options.run(|query| self.table.look_up_all(boards, &query.context))?
    }

    /// The [best moves](Self::best_moves) of each of some boards. There is a value for each board,
    /// within that for each piece in the order of their numbers, and within that for each cell. It
    /// is true if an optimal move takes the top left corner of the piece's bounding box there.
    ///
    /// # Errors
    ///
    /// As for [`distances`](Self::distances).
    pub fn best_move_masks(&self, boards: &[u8], options: &Options) -> Result<Vec<bool>, Error> {
        options.run(|query| self.table.masks(boards, &query.context))?
    }

    /// Draws layouts uniformly, and gives their [arrays](Puzzle::to_array) laid end to end.
    ///
    /// # Errors
    ///
    /// [`Error::TooFewLayouts`], or [`Error::Stopped`] at a limit.
    pub fn sample(&self, sampling: &Sampling, options: &Options) -> Result<Vec<u8>, Error> {
        options.run(|query| self.table.sample(&self.histogram, sampling, &query.context))?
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
    has_siblings: bool,
}

impl TablePlan {
    /// Gives up after about as long as expanding `effort` layouts would take.
    pub fn new(family: &Family, effort: u64, context: &Context) -> Result<Self, Limit> {
        let mut tiler = Tiler::new(&[family], (effort / 4) as usize, context);
        Ok(Self { count: FamilyCount::new(family, &mut tiler)?, tiler, has_siblings: false })
    }

    /// The plan of one table for every number of squares from one up, if there can be such a table.
    pub fn for_siblings(
        family: &Family,
        effort: u64,
        context: &Context,
    ) -> Result<Option<Self>, Limit> {
        // The sibling with the most room, since an engine simplifies the moves of a full board.
        let mut roomy = family.clone();
        roomy.kinds.iter_mut().filter(|kind| kind.is_square()).for_each(|kind| kind.count = 1);
        let plan = Self { has_siblings: true, ..Self::new(&roomy, effort, context)? };
        Ok(prefers_sets(&plan.count, u128::MAX, context).then_some(plan))
    }

    pub fn layouts(&self) -> u128 {
        if self.has_siblings {
            self.count.skeletons << self.count.spots()
        } else {
            self.count.layouts
        }
    }

    /// The cost of the table, in layouts that a search from one start expands.
    pub fn effort(&self, context: &Context) -> u128 {
        let FamilyCount { plan, skeletons, .. } = &self.count;
        let search = match self.has_siblings || prefers_sets(&self.count, self.layouts(), context) {
            true => SetSearch::effort(&self.count).saturating_mul(SET_COST),
            false => self.layouts(),
        };
        let folded = if plan.family.folds().next().is_some() { search / 2 } else { search };
        folded.saturating_add(skeletons.saturating_mul(4))
    }

    /// The table, which is leased from `keep`, and the layouts that it has at each distance.
    pub fn build(
        &self,
        keep: &Budget,
        query: &Query,
    ) -> Result<(Box<dyn AnyTable>, Histogram), Stop> {
        let (count, context) = (&self.count, &query.context);
        if self.layouts() > keep.free() as u128 / 2 {
            return Err(Limit::Memory.into());
        }
        with_ranked_key!(count.plan, K => {
            let ranking = Ranking::<K>::folded(count, &self.tiler, query)?;
            let (counted, record) = if self.has_siblings {
                let squares: Vec<_> = (1..=count.spots()).collect();
                Retrograde::record_siblings(&ranking, &squares, keep, context)?
            } else {
                Retrograde::record(&ranking, keep, context).map(|(own, record)| (vec![own], record))?
            };
            let mut distances = Histogram::default();
            counted.iter().for_each(|own| distances.merge(&own.distances));
            Ok((Box::new(KeyedTable::new(ranking, record)) as _, distances))
        })
    }
}

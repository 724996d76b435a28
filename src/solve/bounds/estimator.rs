//! A puzzle's tables together, and the bound that they give for a key.

use std::cell::Cell as Counter;

use super::flaws::Flaws;
use super::groups::{GoalCut, Group, Grouping};
use super::table::PatternDatabase;
use super::unit::{PieceRange, PlaceGraph, Unit, ranges};
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::engine::{CellSet, Corners, Engine, Generate};
use crate::puzzle::{Cell, Family, MAX_CELLS, MAX_PIECES, Metric, Puzzle, Transform};
use crate::run::memory::Budget;
use crate::search::{BLOCK, Context, Work};

/// A bound of this or more says that there is no solution.
pub const NEVER: u32 = 1 << 20;

/// Each set of tables may have this many times the entries of the last, up to the most.
const TABLE_GROWTH: u64 = 16;
const MOST_ENTRIES: u64 = 1 << 28;
/// What an entry is taken to cost, if the last tables had too few to go by.
const ENTRY_WORK: Work = 32.0;
const FEW_ENTRIES: f64 = 1024.0;

/// A kind whose pieces lie in several ranges, and so not in the order of the tables' columns.
struct Scattered {
    columns: std::ops::Range<usize>,
    /// For each corner, the first column of its range.
    first_column: Box<[u8; MAX_CELLS]>,
}

/// The tables for every puzzle of one family whose pieces have the same ranges.
pub struct Bounds {
    ranges: Vec<PieceRange>,
    scattered: Vec<Scattered>,
    sums: Vec<Vec<PatternDatabase>>,
    /// The most entries that one table was allowed.
    pub table_size: u64,
    /// No bound is greater, unless it is [`NEVER`].
    pub greatest: u32,
    /// What they took to build.
    pub work: Work,
    /// The size of the next tables and a forecast of their work, if they would have more pieces.
    pub larger: Option<(u64, Work)>,
}

impl Bounds {
    /// The tables are leased from `budget`.
    pub fn new(
        puzzle: &Puzzle,
        metric: Metric,
        table_size: u64,
        budget: &Budget,
        context: &Context,
    ) -> Result<Self, Stop> {
        let (family, ranges) = (&puzzle.family, ranges(puzzle));
        let (units, hole) =
            (&Unit::each(puzzle, &ranges, metric, context)?, PlaceGraph::of_hole(puzzle));
        let goal = family
            .kinds
            .iter()
            .flat_map(|kind| kind.wanted.iter().flat_map(|&at| kind.shape.cells(at)));
        let (goal, flaws) = (CellSet::all(goal), Flaws::new(puzzle, units, metric));
        let work = Counter::new(0.0);
        let table = |group: &Group| {
            let table = PatternDatabase::of_group(group, goal, budget, context);
            unless_too_deep(table.inspect(|table| work.update(|work| work + table.work)))
        };
        let flaws = &|group: &Group| {
            Ok(table(group)?.map_or(vec![0; units.len()], |table| flaws.of(group, &table)))
        };
        let grouping =
            Grouping { size: family.size, units, hole: hole.as_ref(), most: table_size, flaws };
        let sum = |groups: &[Group]| {
            // A piece that must end on one of the goal's corners counts even if no group took it.
            let is_alone = |unit: &&Unit| {
                unit.wanted.count_ones() as usize >= unit.range.count
                    && !groups.iter().any(|group| group.counts(unit))
            };
            let alone = units.iter().filter(is_alone).flat_map(|unit| {
                (0..unit.range.count).map(move |piece| {
                    unless_too_deep(PatternDatabase::of_piece(unit, piece, budget, context))
                })
            });
            groups
                .iter()
                .map(table)
                .chain(alone)
                .filter_map(Result::transpose)
                .collect::<Result<Vec<_>, _>>()
        };

        let groups = grouping.groups(GoalCut::ByRows)?;
        let mut sums = vec![sum(&groups)?];
        // Where the goal had to be cut up, a second sum cuts it in another way.
        if groups.iter().filter(|group| group.counted[0].is_wanted()).count() > 1 {
            sums.push(match mirror(family, units) {
                Some(mirror) => {
                    sums[0].iter().map(|table| table.image(&mirror, family, units)).collect()
                }
                None => sum(&grouping.groups(GoalCut::ByColumns)?)?,
            });
        }
        let greatest =
            sums.iter().map(|tables| tables.iter().map(|table| table.greatest).sum()).max();
        let entries = |groups: &[Group]| groups.iter().map(Group::size).sum::<u64>() as f64;
        let entry_work = (work.get() + ENTRY_WORK * FEW_ENTRIES) / (entries(&groups) + FEW_ENTRIES);
        let (mut most, mut larger) = (table_size * TABLE_GROWTH, None);
        while most <= MOST_ENTRIES && larger.is_none() {
            let flaws = &|_: &Group| Ok(vec![0; units.len()]);
            let next = Grouping { most, flaws, ..grouping }.groups(GoalCut::ByRows)?;
            larger =
                (entries(&next) > entries(&groups)).then(|| (most, entry_work * entries(&next)));
            most *= TABLE_GROWTH;
        }
        Ok(Self {
            work: work.get(),
            larger,
            scattered: scattered(units),
            ranges,
            sums,
            table_size,
            greatest: greatest.unwrap_or(0),
        })
    }

    /// Whether the tables hold for another puzzle of the same family.
    pub fn suit(&self, puzzle: &Puzzle) -> bool {
        self.ranges == ranges(puzzle)
    }

    fn estimate(&self, corners: &Corners, sorted: &mut Vec<[Cell; BLOCK]>, bounds: &mut [u32]) {
        let len = bounds.len();
        if !self.scattered.is_empty() {
            corners.clone_into(sorted);
        }
        for Scattered { columns, first_column } in &self.scattered {
            for at in 0..len {
                let mut taken = [0u8; MAX_PIECES];
                for column in &corners[columns.clone()] {
                    let first = usize::from(first_column[column[at].index()]);
                    sorted[first + usize::from(taken[first])][at] = column[at];
                    taken[first] += 1;
                }
            }
        }
        let corners = if self.scattered.is_empty() { corners } else { sorted };
        let mut indices = [0; BLOCK];
        bounds.fill(0);
        for tables in &self.sums {
            let mut sums = [0; BLOCK];
            tables.iter().for_each(|table| table.add_to(corners, &mut indices[..len], &mut sums));
            bounds.iter_mut().zip(sums).for_each(|(bound, sum)| *bound = sum.max(*bound));
        }
    }
}

/// Nothing in place of a table whose distances outgrew a byte. The others still give a bound.
fn unless_too_deep(table: Result<PatternDatabase, Stop>) -> Result<Option<PatternDatabase>, Stop> {
    match table {
        Err(Stop::Limit(Limit::States)) => Ok(None),
        other => other.map(Some),
    }
}

/// A symmetry that swaps pieces, and so gives a second sum from the tables of the first. Each piece
/// must be alone of its kind and free to go everywhere, so that the image of a unit is a unit.
fn mirror(family: &Family, units: &[Unit]) -> Option<Transform> {
    let is_whole = |Unit { range, .. }: &Unit| {
        let kind = &family.kinds[range.kind];
        kind.count == 1 && family.places(kind).count() == range.corners.len()
    };
    family
        .symmetries()
        .find(|mirror| !mirror.sources.is_sorted())
        .filter(|_| units.iter().all(is_whole))
}

fn scattered(units: &[Unit]) -> Vec<Scattered> {
    let kinds = units.chunk_by(|a, b| a.range.kind == b.range.kind).filter(|units| units.len() > 1);
    let scatter = |units: &[Unit]| {
        let mut first_column = Box::new([0; MAX_CELLS]);
        for Unit { range, column, .. } in units {
            range.corners.iter().for_each(|corner| first_column[corner.index()] = *column as u8);
        }
        let count: usize = units.iter().map(|unit| unit.range.count).sum();
        Scattered { columns: units[0].column..units[0].column + count, first_column }
    };
    kinds.map(scatter).collect()
}

/// Gives the bounds of keys, with buffers for one thread.
pub struct Estimator<'a, K> {
    generator: Box<dyn Generate<K> + 'a>,
    sorted: Vec<[Cell; BLOCK]>,
}

impl<'a, K: Bits> Estimator<'a, K> {
    pub fn new(engine: &'a Engine<K>) -> Self {
        Self { generator: engine.generator(), sorted: Vec::new() }
    }

    /// Calls `visit` with each key and a number of moves that it needs at the least.
    #[inline]
    pub fn each(&mut self, bounds: &Bounds, keys: &[K], mut visit: impl FnMut(K, u32)) {
        let mut found = [0; BLOCK];
        for keys in keys.chunks(BLOCK) {
            bounds.estimate(
                self.generator.corners(keys),
                &mut self.sorted,
                &mut found[..keys.len()],
            );
            keys.iter().zip(&found).for_each(|(&key, &bound)| visit(key, bound));
        }
    }
}

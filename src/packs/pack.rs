//! A finished pack, and what it lacks.

use std::collections::BTreeMap;
use std::fmt;

use crate::common::error::Limit;
use crate::common::sort::sort_by_number;
use crate::common::text::grouped;
use crate::piece_sets::Counts;
use crate::puzzle::{Family, Metric, Puzzle, Size};

/// The levels that were made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pack {
    /// Each has a name and a par.
    pub levels: Vec<Puzzle>,
    /// The distances at which there are fewer levels than were asked for.
    pub shortfalls: Vec<Shortfall>,
    /// What stopped a search early. The pack then has the levels that had been found.
    pub limit: Option<Limit>,
    /// Whether the levels come from random walks, since the puzzle is too large for a census. They are
    /// then no uniform sample.
    pub is_walked: bool,
}

/// Some levels that a [`Pack`] lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortfall {
    /// Their distances.
    pub distances: Counts,
    /// Their number.
    pub missing: usize,
    /// Why they are missing.
    pub cause: Scarcity,
}

/// Why a [`Pack`] has no more levels at some distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scarcity {
    /// Every layout there is in the pack already.
    NoMoreLayouts,
    /// The other layouts there were turned down.
    #[non_exhaustive]
    Rejected {
        /// Whether any was too near.
        near: bool,
        /// Whether any was not minimal.
        not_minimal: bool,
        /// Whether the solution of any shared too much with a level's.
        overlapping: bool,
        /// Whether any lay in the component of an excluded puzzle.
        excluded: bool,
        /// Whether all were tried, and not just a large sample.
        tried_all: bool,
    },
    /// The hardest puzzle of the game takes only so many moves.
    TooHard(u32),
    /// The search found no more puzzles there.
    NotFound,
    /// The search found only the piece sets of other levels, or of excluded puzzles.
    Repeated,
    /// The search reached a limit first.
    Stopped,
}

impl fmt::Display for Scarcity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::NoMoreLayouts => f.write_str("there are no more layouts, up to reflection"),
            Self::Rejected { near, not_minimal, overlapping, excluded, tried_all } => {
                let faults = [
                    (near, "too near another level"),
                    (not_minimal, "not minimal"),
                    (overlapping, "solved in much the same way as another level"),
                    (excluded, "in the component of an excluded level"),
                ];
                let faults = Vec::from_iter(faults.iter().filter(|it| it.0).map(|it| it.1));
                let tried = if tried_all { "" } else { " that were tried" };
                write!(f, "the other layouts{tried} are {}", faults.join(" or "))
            }
            Self::TooHard(most) => {
                write!(f, "the hardest such puzzle has a par of {}", grouped(most))
            }
            Self::NotFound => f.write_str("the search found no more, though some may exist"),
            Self::Repeated => f.write_str("the search found only the piece sets of other levels"),
            Self::Stopped => f.write_str("the search was stopped"),
        }
    }
}

impl Pack {
    /// Names the levels, which have their pars, by their pieces. No number of them was asked for.
    pub(super) fn of_hardest(
        mut levels: Vec<Puzzle>,
        limit: Option<Limit>,
        metric: Metric,
    ) -> Self {
        for level in &mut levels {
            (level.name, level.par_metric) = (Some(shape_counts(&level.family)), Some(metric));
        }
        Self { levels, shortfalls: Vec::new(), limit, is_walked: false }
    }

    /// Numbers the levels, which have their pars, from the easiest. Shortfalls that follow each
    /// other and have one cause become one.
    pub(super) fn new(mut levels: Vec<Puzzle>, lacks: Vec<Shortfall>, metric: Metric) -> Self {
        sort_by_number(&mut levels, |level| level.par.unwrap_or(0) as usize);
        for (number, level) in (1u64..).zip(&mut levels) {
            (level.name, level.par_metric) = (Some(format!("Level {number}")), Some(metric));
        }
        let mut shortfalls = Vec::<Shortfall>::new();
        for lack in lacks {
            match shortfalls.last_mut().filter(|last| last.cause == lack.cause) {
                Some(last) => {
                    last.distances.include(&lack.distances);
                    last.missing = last.missing.saturating_add(lack.missing);
                }
                None => shortfalls.push(lack),
            }
        }
        Self { levels, shortfalls, limit: None, is_walked: false }
    }
}

/// A name that counts every piece, such as `2 tall, 1 wide, 4 small, 2 of 3x1, 3 empty`. If a single
/// 2x2 is the only other shape, it goes without saying.
fn shape_counts(family: &Family) -> String {
    let (mut standard, mut others) = ([0; 3], BTreeMap::<_, usize>::new());
    for kind in &family.kinds {
        let (size @ Size { width, height }, cells) = (kind.shape.size, kind.shape.offsets.len());
        let name = match (width, height) {
            _ if cells < size.area() => format!("{cells} cells"),
            _ => format!("{width}x{height}"),
        };
        match ["1x2", "2x1", "1x1"].iter().position(|&known| known == name) {
            Some(index) => standard[index] += kind.count,
            None => *others.entry((cells, name)).or_default() += kind.count,
        }
    }
    let others: String = others.iter().map(|((_, name), n)| format!("{n} of {name}, ")).collect();
    let others = if others == "1 of 2x2, " { "" } else { &others };
    let ([tall, wide, small], empty) = (standard, family.empty_cells());
    format!("{tall} tall, {wide} wide, {small} small, {others}{empty} empty")
}

//! Admits levels to a pack one by one, if they are all that its [`Draw`] asks for.

use std::time::Duration;

use web_time::Instant;

use super::draw::Draw;
use super::excluded::Excluded;
use super::pack::Scarcity;
use super::probe::is_spare;
use super::solver::PackSolver;
use super::spacing::PackSpacing;
use crate::common::error::Stop;
use crate::engine::Query;
use crate::puzzle::Puzzle;
use crate::run::parallel;
use crate::solve::{Footprint, Overlaps};

/// See [`Selection::grant_grace`].
const GRACE: Duration = Duration::from_millis(400);

/// The causes for which some candidates were turned down.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Rejections {
    near: bool,
    not_minimal: bool,
    overlapping: bool,
    excluded: bool,
}

impl Rejections {
    /// Why there are no more levels, given whether every layout was a candidate.
    pub fn scarcity(self, tried_all: bool) -> Scarcity {
        let Self { near, not_minimal, overlapping, excluded } = self;
        match (self == Self::default(), tried_all) {
            (true, true) => Scarcity::NoMoreLayouts,
            (true, false) => Scarcity::NotFound,
            _ => Scarcity::Rejected { near, not_minimal, overlapping, excluded, tried_all },
        }
    }
}

pub struct Selection<'a> {
    draw: &'a Draw,
    query: Query,
    excluded: Excluded<'a>,
    solver: PackSolver,
    /// Whether a candidate may repeat an earlier one.
    has_repeats: bool,
    spacing: PackSpacing,
    overlaps: Option<Overlaps>,
    pub levels: Vec<Puzzle>,
}

impl<'a> Selection<'a> {
    pub fn new(draw: &'a Draw, has_repeats: bool, query: &Query) -> Self {
        Self {
            draw,
            query: query.clone(),
            excluded: Excluded::new(&draw.excluded, query),
            solver: PackSolver::new(&query.context.budget),
            has_repeats,
            spacing: PackSpacing::new(draw.apart, query),
            overlaps: draw.overlap.map(|percent| Overlaps::new(percent, &query.context.budget)),
            levels: Vec::new(),
        }
    }

    /// Takes the levels out, and begins again with what was learnt of the piece sets.
    pub fn restart(&mut self) -> Vec<Puzzle> {
        let Self { spacing, overlaps, .. } = Self::new(self.draw, self.has_repeats, &self.query);
        (self.spacing, self.overlaps) = (spacing, overlaps);
        std::mem::take(&mut self.levels)
    }

    /// After a stop, allows a moment in which to judge the candidates that have been found.
    pub fn grant_grace(&mut self) {
        let context = &mut self.query.context;
        (context.deadline, context.interrupt) = (Some(Instant::now() + GRACE), None);
    }

    /// Admits the first `count` candidates that can be. Each has its par.
    pub fn admit(
        &mut self,
        mut candidates: impl Iterator<Item = Puzzle>,
        count: usize,
        rejections: &mut Rejections,
    ) -> Result<(), Stop> {
        let wanted = self.levels.len().saturating_add(count);
        while self.levels.len() < wanted {
            let some: Vec<_> = candidates.by_ref().take(rayon::current_num_threads()).collect();
            if some.is_empty() {
                break;
            }
            let verdicts = match self.draw.minimal {
                true => parallel::map(some.iter(), |puzzle| is_minimal(puzzle, &self.query)),
                false => some.iter().map(|_| Ok(true)).collect(),
            };
            for (puzzle, is_minimal) in some.into_iter().zip(verdicts) {
                if self.levels.len() == wanted {
                    break;
                } else if !is_minimal? {
                    rejections.not_minimal = true;
                } else {
                    self.offer(puzzle, rejections)?;
                }
            }
        }
        Ok(())
    }

    /// Adds a level, or else notes the cause against it.
    fn offer(&mut self, puzzle: Puzzle, rejections: &mut Rejections) -> Result<(), Stop> {
        let (query, mut around) = (&self.query, None);
        if self.draw.is_choosy() {
            query.context.check()?;
        }
        if self.excluded.holds(&puzzle, query)? {
            rejections.excluded = true;
            return Ok(());
        }
        if self.has_repeats || self.draw.apart > 1 {
            around = self.spacing.room_for(&puzzle, query)?;
            if around.is_none() {
                rejections.near = true;
                return Ok(());
            }
        }
        if let Some(overlaps) = &mut self.overlaps {
            let footprint = Footprint::new(&puzzle, &self.solver.moves(&puzzle, query)?);
            if overlaps.first(&footprint).is_some() {
                rejections.overlapping = true;
                return Ok(());
            }
            overlaps.add(&footprint, 0)?;
        }
        around.iter().try_for_each(|around| self.spacing.claim(&puzzle, around))?;
        self.levels.push(puzzle);
        Ok(())
    }
}

fn is_minimal(puzzle: &Puzzle, query: &Query) -> Result<bool, Stop> {
    for piece in 0..puzzle.marks.len() {
        if is_spare(puzzle, piece, puzzle.par.unwrap_or(0), query)? {
            return Ok(false);
        }
    }
    Ok(true)
}

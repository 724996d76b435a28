//! The ways of finding or shortening a solution, and the shape that each takes at a given size.

use super::beam::Beam;
use super::convex::ConvexScore;
use super::meter::Meter;
use super::path::Path;
use super::reroute::Rerouter;
use super::scores::Scoring;
use super::stages::Stages;
use super::tiles::{self, TileBoard};
use super::trial::{Arrival, Trial};
use super::{greedy, tube};
use crate::common::bits::Bits;
use crate::common::error::Stop;
use crate::engine::{Engine, KeyPlan, Query, Style, with_key};
use crate::puzzle::Puzzle;
use crate::search::{BLOCK, Context, Space, Tuning, Work};

/// They differ widely, since chance has as large a part as any weight in what a narrow beam finds.
#[rustfmt::skip]
const SCORINGS: [Scoring; 3] = [
    Scoring { goal_bias: 0.6, stage_decay: 0.5, area_exponent: 1.0, obstruction: 6.0, decay: 0.8, pull: 0.3, bulk: 1.0 },
    Scoring { goal_bias: 0.3, stage_decay: 1.0, area_exponent: 1.5, obstruction: 3.0, decay: 0.8, pull: 0.0, bulk: 1.0 },
    Scoring { goal_bias: 0.1, stage_decay: 1.5, area_exponent: 1.0, obstruction: 1.5, decay: 0.9, pull: 0.25, bulk: 0.25 },
];
/// The fewest successors that are worth waking a worker for, however dear each is.
const LEAST_GRAIN: usize = 64;
/// A beam that has no solution to beat goes deep, at about this width, for rarity takes many levels
/// to wear out the idle moves.
const DEEP_WIDTH: u64 = 64;
/// A new solution is shortened in tubes of its method's size over this.
const POLISH_DIVISOR: u64 = 2;

#[derive(Clone, Copy, Debug)]
pub enum Method {
    Beam(Scoring),
    /// A beam by the [`ConvexScore`], for goals that place several pieces.
    Greedy,
    /// The same for tiles, which places them a row at a time if it stalls.
    Tiles,
    Tube,
}

/// What the methods need to know of one puzzle.
pub struct Methods<'a> {
    puzzle: &'a Puzzle,
    query: Query,
    plan: KeyPlan,
    stages: Stages,
    tiles: Option<TileBoard<'a>>,
    rerouter: Rerouter<'a>,
    pub meter: Meter,
}

impl<'a> Methods<'a> {
    pub fn new(puzzle: &'a Puzzle, query: Query) -> Self {
        let plan = KeyPlan::new(&puzzle.family, Some(&puzzle.start), Style::Fast);
        Self {
            puzzle,
            stages: Stages::new(&plan),
            tiles: TileBoard::new(puzzle),
            rerouter: Rerouter::new(puzzle, query.metric),
            meter: Meter::default(),
            plan,
            query,
        }
    }

    /// Those that suit the puzzle, in the order of their first turns.
    pub fn suitable(&self) -> Vec<Method> {
        let mut methods = vec![Method::Tube];
        methods.extend(self.tiles.as_ref().map(|_| Method::Tiles));
        if !self.tiles.as_ref().is_some_and(TileBoard::is_exact) {
            methods.extend((!self.stages.has_lead()).then_some(Method::Greedy));
            methods.extend(SCORINGS.map(Method::Beam));
        }
        methods
    }

    /// A first guess at what a method's layouts cost each.
    pub fn layout_work(&self, method: Method) -> Work {
        match method {
            Method::Tiles => tiles::LAYOUT_WORK,
            _ => self.plan.work(2, 16),
        }
    }

    /// The size for which a beam is sure to have the memory. It may go twice as deep as it plans, and
    /// keeps two bytes of its filter for each layout, beside the key or the way back.
    pub fn room(&self, method: Method) -> u64 {
        let kept = match method {
            Method::Tiles => size_of::<u32>(),
            _ => with_key!(self.plan, K => size_of::<K>()),
        };
        (self.query.context.budget.free() / (2 * (kept + 2))) as u64
    }

    /// What a method finds by expanding about `size` layouts. The `known` solutions come shortest
    /// first, and none can be shorter than `shortest`.
    pub fn run(
        &self,
        method: Method,
        size: u64,
        known: &[Path],
        shortest: u32,
    ) -> Result<Arrival, Stop> {
        let (context, best) = (&self.query.context, known.first().map(Path::len));
        let found = match (method, &self.tiles) {
            (Method::Tiles, Some(board)) => tiles::search(board, size, best, &self.meter, context)
                .map(|path| path.ok_or(u32::MAX)),
            _ => with_key!(self.plan, K => self.run_on::<K>(method, size, known, shortest)),
        };
        Ok(found?.map(|path| self.rerouter.shorten(path, &self.meter, context)))
    }

    /// Shortens a solution that a turn of this `size` found, until that gains nothing or meets a limit.
    pub fn polish(&self, mut path: Path, size: u64) -> Path {
        // The tile beam looks at every short cut that a tube would, many times as fast.
        while !self.tiles.as_ref().is_some_and(TileBoard::is_exact)
            && let Ok(Ok(shorter)) =
                self.run(Method::Tube, size / POLISH_DIVISOR, std::slice::from_ref(&path), 0)
            && shorter.len() < path.len()
        {
            path = shorter;
        }
        path
    }

    fn run_on<K: Bits>(
        &self,
        method: Method,
        size: u64,
        known: &[Path],
        shortest: u32,
    ) -> Result<Arrival, Stop> {
        let Query { metric, cpu, context, .. } = &self.query;
        let engine = &Engine::<K>::new(self.plan.clone(), *metric, None, *cpu);
        // A layout that is dear to expand makes a narrow level worth sharing out.
        let grain = (context.tuning.grain * engine.block_len() / BLOCK)
            .max(LEAST_GRAIN)
            .min(context.tuning.grain);
        let context = &Context { tuning: Tuning { grain, ..context.tuning }, ..context.clone() };
        let trial = &Trial { puzzle: self.puzzle, engine, context, meter: &self.meter };

        let guess = (size / DEEP_WIDTH).clamp(2 * size.isqrt(), 8 * size.isqrt()) as u32;
        let best = known.first().map(Path::len);
        let planned = best.unwrap_or(guess.max(2 * shortest)).max(1);
        // A longer solution than the best may still become the shorter.
        let depth = best.map_or(planned, |best| 2 * best);
        let width = (size / u64::from(planned)).max(1);
        match method {
            Method::Beam(scoring) => Beam { scoring, width, depth }.search(trial, &self.stages),
            Method::Tube => tube::search(trial, known, size).map(Ok),
            _ => greedy::search(trial, &ConvexScore::new(&self.puzzle.family), width, depth)
                .map(|path| path.ok_or(u32::MAX)),
        }
    }
}

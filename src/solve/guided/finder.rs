//! Looks for ever better solutions, by methods that take turns and grow.
//!
//! No method is best for every puzzle. Each is tried small, and each time that it runs it doubles
//! its size. The next to run is the one that would cost least, where a method whose last result was
//! poor counts as dearer. Nothing here reads a clock, so the same calls find the same solutions.

use std::sync::atomic::Ordering::Relaxed;

use super::beam::Beam;
use super::path::Path;
use super::reroute::Rerouter;
use super::scores::Scoring;
use super::stages::Stages;
use super::trial::Trial;
use super::{greedy, tube};
use crate::common::bits::Bits;
use crate::common::error::{Limit, Stop};
use crate::engine::{Engine, KeyPlan, Query, Style, with_key};
use crate::puzzle::Puzzle;
use crate::search::{BLOCK, Context, Space, Tuning};
use crate::solve::bounds::Bounds;

/// They differ widely, since chance has as large a part as any weight in what a narrow beam finds.
#[rustfmt::skip]
const SCORINGS: [Scoring; 5] = [
    Scoring { goal_bias: 0.6, stage_decay: 0.5, area_exponent: 1.0, obstruction: 6.0, decay: 0.8, pull: 0.3, bulk: 1.0 },
    Scoring { goal_bias: 0.3, stage_decay: 1.0, area_exponent: 1.5, obstruction: 3.0, decay: 0.8, pull: 0.0, bulk: 1.0 },
    Scoring { goal_bias: 0.1, stage_decay: 1.5, area_exponent: 1.0, obstruction: 1.5, decay: 0.9, pull: 0.25, bulk: 0.25 },
    Scoring { goal_bias: 0.6, stage_decay: 0.5, area_exponent: 1.0, obstruction: 2.0, decay: 0.9, pull: 1.0, bulk: 0.0 },
    Scoring { goal_bias: 0.6, stage_decay: 0.5, area_exponent: 2.0, obstruction: 1.5, decay: 1.0, pull: 0.0, bulk: 1.5 },
];
/// The layouts that a method may expand in its first turn.
const FIRST_SIZE: u64 = 1 << 15;
/// The fewest successors that are worth waking a worker for, however dear each is.
const LEAST_GRAIN: usize = 64;
/// From this size on, a beam that has no solution to beat goes deep, at about the width below.
const DEEP_SIZE: u64 = 1 << 18;
const DEEP_WIDTH: u64 = 128;
/// The solutions that are kept for the tube to cross between.
const KEPT: usize = 4;
/// A method counts as twice as dear for each such share by which its last solution was longer...
const TOLERANCE: f64 = 0.04;
/// ...up to this factor, which is also that of a method that found none.
const MOST_HANDICAP: f64 = 16.0;
/// A new solution is shortened in tubes of this share of the size that it took to find.
const POLISH_SHARE: u64 = 4;

#[derive(Clone, Copy, Debug)]
enum Method {
    Beam(Scoring),
    Greedy,
    Tube,
}

struct Contender {
    method: Method,
    /// The layouts that its next turn may expand.
    size: u64,
    /// The length of what its last turn found.
    found: Option<u32>,
    /// Whether its size has outgrown the memory.
    is_blocked: bool,
}

/// What the finder would do next.
pub struct Turn {
    /// Which of the methods it is for.
    pub method: usize,
    /// The layouts that it would like to expand.
    pub size: u64,
    /// The layouts for which it is sure to have the memory.
    pub room: u64,
    /// A tube's layouts are far cheaper than those of the other methods.
    pub is_tube: bool,
}

/// What a method has to go by.
#[derive(Clone, Copy)]
pub struct Knowledge<'a> {
    /// The tables, once they are built.
    pub bounds: Option<&'a Bounds>,
    /// The length that no solution can be shorter than.
    pub shortest: u32,
}

pub struct Finder<'a> {
    puzzle: &'a Puzzle,
    query: Query,
    plan: KeyPlan,
    stages: Stages,
    rerouter: Rerouter<'a>,
    contenders: Vec<Contender>,
    /// Shortest first.
    paths: Vec<Path>,
    /// Whether the tube has yet to see one of them.
    has_news: bool,
    /// The layouts expanded.
    pub effort: u64,
}

impl<'a> Finder<'a> {
    /// `query` gives the limits, which hold for all of the finder's turns together.
    pub fn new(puzzle: &'a Puzzle, query: Query, known: Option<Path>) -> Self {
        let plan = KeyPlan::new(&puzzle.family, Some(&puzzle.start), Style::Fast);
        let methods = [Method::Tube, Method::Greedy].into_iter().chain(SCORINGS.map(Method::Beam));
        let size = query.context.max_states.map_or(FIRST_SIZE, |most| FIRST_SIZE.min(most / 4));
        let contender = |method| Contender { method, size, found: None, is_blocked: size == 0 };
        Self {
            puzzle,
            stages: Stages::new(&plan),
            rerouter: Rerouter::new(puzzle, query.metric),
            contenders: methods.map(contender).collect(),
            has_news: known.is_some(),
            paths: known.into_iter().collect(),
            effort: 0,
            plan,
            query,
        }
    }

    pub fn best(&self) -> Option<&Path> {
        self.paths.first()
    }

    /// To be called when memory has been freed.
    pub fn unblock(&mut self) {
        self.contenders.iter_mut().for_each(|contender| contender.is_blocked = contender.size == 0);
    }

    /// Nothing if no method can run.
    pub fn next_turn(&self, known: Knowledge) -> Option<Turn> {
        let index = self.next(known)?;
        let Contender { method, size, .. } = self.contenders[index];
        // A beam may go twice as deep as it plans, and keeps each key and two bytes of its filter.
        let bytes = 2 * (with_key!(self.plan, K => size_of::<K>()) + 2);
        let room = (self.query.context.budget.free() / bytes) as u64;
        Some(Turn { method: index, size, room, is_tube: matches!(method, Method::Tube) })
    }

    fn next(&self, known: Knowledge) -> Option<usize> {
        let can_run = |contender: &Contender| match contender.method {
            _ if contender.is_blocked => false,
            Method::Beam(_) => true,
            // Tables know too little of a lone goal piece to be worth a look-up for every successor.
            Method::Greedy => known.bounds.is_some() && !self.stages.has_lead(),
            Method::Tube => !self.paths.is_empty(),
        };
        let leader = self.contenders.iter().filter_map(|contender| contender.found).min();
        let price = |contender: &Contender| {
            let handicap = match (contender.method, contender.found, leader) {
                (Method::Tube, ..) if self.has_news => 0.5,
                (Method::Tube, ..) => 2.0,
                (Method::Greedy, ..) if contender.size <= FIRST_SIZE => 0.0,
                (_, Some(own), Some(least)) => {
                    ((f64::from(own) / f64::from(least) - 1.0) / TOLERANCE).exp2()
                }
                (_, _, Some(_)) => MOST_HANDICAP,
                (_, _, None) => 1.0,
            };
            contender.size as f64 * handicap.min(MOST_HANDICAP)
        };
        let able = self.contenders.iter().enumerate().filter(|(_, contender)| can_run(contender));
        able.min_by(|a, b| price(a.1).total_cmp(&price(b.1))).map(|(index, _)| index)
    }

    /// Gives the next method its turn, with about so many layouts to expand.
    pub fn take_turn(&mut self, known: Knowledge, granted: u64) -> Result<(), Stop> {
        let Some(index) = self.next(known) else { return Ok(()) };
        let Contender { method, size, .. } = self.contenders[index];
        let before = self.best().map(Path::len);
        let found = with_key!(self.plan, K => self.search::<K>(method, granted, known));
        let found = match found {
            Err(Stop::Limit(Limit::Memory)) => {
                self.contenders[index].is_blocked = true;
                return Ok(());
            }
            Err(Stop::Limit(Limit::States)) => {
                self.contenders.clear();
                return Ok(());
            }
            other => other?,
        };
        let contender = &mut self.contenders[index];
        if let Method::Tube = method {
            // A tube round a better solution is another tube, and need not be wider.
            self.has_news = found.as_ref().map(Path::len) < before;
            contender.size *= if self.has_news { 1 } else { 2 };
        } else {
            // While nothing has worked, the sizes in between are not worth a round of every method.
            let growth = if before.is_none() && found.is_none() { 4 } else { 2 };
            (contender.found, contender.size) = (found.as_ref().map(Path::len), growth * size);
        }
        match (found, method) {
            // The tube's result stands for the solution that it came from.
            (Some(path), Method::Tube) if Some(path.len()) <= before => self.paths[0] = path,
            (None, _) | (_, Method::Tube) => {}
            (Some(path), _) => self.admit(path, granted / POLISH_SHARE),
        }
        Ok(())
    }

    /// Shortens a new solution by itself, and keeps it however long it stays: the tube may find that
    /// a part of it is the best way.
    fn admit(&mut self, mut path: Path, size: u64) {
        // The first is not held back, and the tube has nothing else to work on.
        while !self.paths.is_empty()
            && let Ok(Some(shorter)) = with_key!(self.plan, K => self.polish::<K>(&path, size))
            && shorter.len() < path.len()
        {
            path = shorter;
        }
        if !self.paths.contains(&path) {
            self.paths.truncate(KEPT - 1);
            let rank = self.paths.partition_point(|other| other.len() < path.len());
            self.paths.insert(rank, path);
            self.has_news = true;
        }
    }

    fn polish<K: Bits>(&mut self, path: &Path, size: u64) -> Result<Option<Path>, Stop> {
        let paths = std::slice::from_ref(path);
        let (found, effort) =
            self.try_out(|trial: &Trial<K>| tube::search(trial, paths, size).map(Some));
        self.effort = effort;
        found
    }

    /// What `search` finds, rerouted, and the effort after it.
    fn try_out<K: Bits>(
        &self,
        search: impl FnOnce(&Trial<K>) -> Result<Option<Path>, Stop>,
    ) -> (Result<Option<Path>, Stop>, u64) {
        let Query { metric, cpu, context, .. } = &self.query;
        let engine = &Engine::<K>::new(self.plan.clone(), *metric, None, *cpu);
        // A layout that is dear to expand makes a narrow level worth sharing out.
        let grain = (context.tuning.grain * engine.block_len() / BLOCK)
            .max(LEAST_GRAIN)
            .min(context.tuning.grain);
        let context = &Context { tuning: Tuning { grain, ..context.tuning }, ..context.clone() };
        let trial = Trial { puzzle: self.puzzle, engine, context, effort: &self.effort.into() };
        let found = search(&trial).map(|found| Some(self.rerouter.shorten(found?, context)));
        (found, trial.effort.load(Relaxed))
    }

    fn search<K: Bits>(
        &mut self,
        method: Method,
        size: u64,
        known: Knowledge,
    ) -> Result<Option<Path>, Stop> {
        let best = self.best().map(Path::len);
        // If small beams find nothing, the next are deep, for rarity takes many levels to wear out
        // the idle moves.
        let deep = if size >= DEEP_SIZE { size / DEEP_WIDTH } else { 0 };
        let guess = deep.clamp(2 * size.isqrt(), 8 * size.isqrt()) as u32;
        let guess = guess.max(2 * known.shortest).max(1);
        let width = |depth: u32| (size / u64::from(depth.max(1))).max(1);
        let (found, effort) = self.try_out(|trial: &Trial<K>| match (method, known.bounds) {
            (Method::Beam(scoring), _) => {
                // A longer solution than the best may still become the shorter.
                let depth = best.map_or(guess, |best| 2 * best);
                let beam = Beam { scoring, width: width(best.unwrap_or(depth)), depth };
                beam.search(trial, &self.stages)
            }
            (Method::Greedy, Some(bounds)) => {
                let longest = best.map_or(guess, |best| best + best / 8);
                greedy::search(trial, bounds, width(longest), longest)
            }
            (Method::Greedy, None) => Ok(None),
            (Method::Tube, _) => tube::search(trial, &self.paths, size / 2).map(Some),
        });
        self.effort = effort;
        found
    }
}

//! Fills a pack by random walks, for a puzzle that is too large for a census.
//!
//! A walk goes on until its end is at least as far from the goal as is wanted. The level is then the
//! layout at just that distance on the end's optimal solution, so its par is proved.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rand::seq::IndexedRandom;

use super::draw::{Draw, Quota};
use super::pack::{Pack, Scarcity, Shortfall};
use super::probe::solve_or_stop;
use super::selection::{Rejections, Selection};
use crate::common::error::Stop;
use crate::common::random::{self, Random};
use crate::engine::Query;
use crate::piece_sets::CensusError;
use crate::puzzle::{Layout, Player, Puzzle};
use crate::run::progress::Progress;
use crate::search::Context;
use crate::search::schedule::{Concurrency, run_all};
use crate::solve::bounds::{SharedBounds, Sharing};
use crate::solve::{SolveOptions, layouts_along};

/// A level is given up after so many walks, or after the second number of them have fallen short.
const MOST_WALKS: usize = 32;
const MOST_FAILURES: usize = 2;
/// A walk falls short once so many stretches in a row have taken it no farther.
const PATIENCE: usize = 8;
/// Levels are admitted after so many walks for each thread, so that a stop loses few. The order is the same.
const WAVE: usize = 32;

/// The place of one level in a pack.
struct WalkSlot<'a> {
    number: usize,
    quota: &'a Quota,
    is_filled: bool,
    failures: usize,
    rejections: Rejections,
}

struct Walker<'a> {
    model: &'a Puzzle,
    /// The layouts of a solution, from the goal back. A walk of its own would seldom get far from a goal
    /// that places only a few pieces, so each sets out from one of these.
    origins: Vec<Layout>,
    tables: SharedBounds,
}

/// Makes levels that have the board, the pieces, the goal and the rules of `model`.
pub fn walk_pack(model: &Puzzle, draw: &Draw, query: &Query) -> Result<Pack, CensusError> {
    let quiet = &query.with(Context { storage: None, ..query.context.quiet() });
    let (quotas, _lease) = draw.rising_quotas(None, &query.context.budget)?;
    let wanted = quotas.iter().flat_map(|quota| std::iter::repeat_n(quota, quota.count));
    let slot = |(number, quota)| WalkSlot {
        number,
        quota,
        is_filled: false,
        failures: 0,
        rejections: Rejections::default(),
    };
    let mut slots = Vec::from_iter(wanted.enumerate().map(slot));
    let (walker, mut selection) = (Walker::new(model, quiet)?, Selection::new(draw, true, quiet));

    let mut fill = |slots: &mut [WalkSlot], walk: usize| -> Result<(), Stop> {
        let (found, done) = (Mutex::new(BTreeMap::new()), selection.levels.len());
        let is_open = |slot: &&WalkSlot| !slot.is_filled && slot.failures < MOST_FAILURES;
        let open = Vec::from_iter(slots.iter().filter(is_open));
        let walked = run_all(&open, &quiet.context, |slot, context, concurrency| {
            let random = &mut random::stream(draw.seed, [slot.number, walk]);
            let level = match slot.quota.aim(model.family.size.area(), random) {
                Some(aim) => walker.level(aim, random, &quiet.with(context.clone()), concurrency),
                None => Ok(None),
            };
            concurrency.attempt(level.map(|level| {
                let found = &mut *found.lock().expect("no panic");
                found.insert(slot.number, level);
                let (done, total) = ((done + found.len()) as u64, Some(draw.total() as u64));
                query.context.report(Progress { done, total, ..Progress::default() });
            }))
        });
        if walked.is_err() {
            selection.grant_grace();
        }
        let mut found = found.into_inner().expect("no panic");
        let admitted = slots.iter_mut().try_for_each(|slot| {
            let (level, before) = (found.remove(&slot.number), selection.levels.len());
            slot.failures += usize::from(level == Some(None));
            selection.admit(level.flatten().into_iter(), 1, &mut slot.rejections)?;
            slot.is_filled |= selection.levels.len() > before;
            Ok(())
        });
        walked.and(admitted)
    };
    let wave = WAVE * rayon::current_num_threads();
    let filled = (0..MOST_WALKS)
        .try_for_each(|walk| slots.chunks_mut(wave).try_for_each(|some| fill(some, walk)));
    slots.retain(|slot| !slot.is_filled);
    let limit = filled.err().map(Stop::into_limit).transpose()?;
    let lack = |slot: WalkSlot| Shortfall {
        distances: slot.quota.distances.clone(),
        missing: 1,
        cause: limit.map_or(slot.rejections.scarcity(false), |_| Scarcity::Stopped),
    };
    let pack = Pack::new(selection.restart(), slots.into_iter().map(lack).collect(), query.metric);
    Ok(Pack { limit, is_walked: true, ..pack })
}

impl<'a> Walker<'a> {
    fn new(model: &'a Puzzle, query: &Query) -> Result<Self, CensusError> {
        let budget = &query.context.budget;
        let tables = SharedBounds::new(budget.portion(budget.limit() / 2));
        if let Some(goal) = model.family.goal_layout() {
            return Ok(Self { model, origins: vec![goal], tables });
        }
        let any = Query { any_solution: true, ..query.clone() };
        let outcome = solve_or_stop(model, &any, SolveOptions::default())?;
        let moves = outcome.route.map(|route| route.moves).or(outcome.best);
        let mut origins = layouts_along(model, &moves.ok_or(CensusError::Unsolvable)?);
        origins.reverse();
        Ok(Self { model, origins, tables })
    }

    fn puzzle(&self, layout: &Layout) -> Puzzle {
        self.model.with_board(&self.model.draw(&layout.0))
    }

    /// A level whose optimum is `aim`, unless the walk falls short of that.
    fn level(
        &self,
        aim: u32,
        random: &mut Random,
        query: &Query,
        concurrency: Concurrency,
    ) -> Result<Option<Puzzle>, Stop> {
        let (aim, last) = (aim as usize, self.origins.len() - 1);
        let (mut back, mut reached, mut idle) = (aim.min(last), 0, 0);
        let mut end = self.origins[back].clone();
        // A proof costs more for each move beyond the aim, so a stretch is little longer than the gap.
        let mut stretch = (aim - back).max(aim / 2) + 2;
        while idle < PATIENCE {
            let next = self.puzzle(&self.wander(end.clone(), stretch, random, query)?);
            let shared = Some(Sharing { tables: &self.tables, waiting: 1.0 });
            let retries = concurrency == Concurrency::Shared;
            let options = SolveOptions { shared, retries, ..Default::default() };
            let outcome = solve_or_stop(&next, query, options)?;
            let moves = outcome.route.map(|route| route.moves).unwrap_or_default();
            if let Some(excess) = moves.len().checked_sub(aim) {
                let level = self.puzzle(&layouts_along(&next, &moves)[excess]);
                return Ok(Some(Puzzle { par: Some(aim as u32), ..level }));
            }
            idle = if moves.len() > reached { 0 } else { idle + 1 };
            if moves.len() >= reached {
                (end, reached) = (next.start, moves.len());
            }
            stretch = (aim - reached + 1) * (1 + idle);
            if back < last {
                back = (back + stretch).min(last);
                (end, idle) = (self.origins[back].clone(), 0);
            }
        }
        Ok(None)
    }

    /// Makes so many random moves. No piece moves twice in a row, unless no other can.
    fn wander(
        &self,
        from: Layout,
        moves: usize,
        random: &mut Random,
        query: &Query,
    ) -> Result<Layout, Stop> {
        let (mut player, mut last) = (Player::at(self.model, from), None);
        for made in 0..moves {
            query.context.check_at(made)?;
            let legal = player.legal_moves(query.metric);
            let others = Vec::from_iter(legal.iter().filter(|turn| Some(turn.piece) != last));
            let Some(turn) = others.choose(random).copied().or_else(|| legal.choose(random)) else {
                break;
            };
            player.play(turn).expect("it is legal");
            last = Some(turn.piece);
        }
        Ok(player.layout())
    }
}

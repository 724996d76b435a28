//! Looks for ever better solutions, by methods that take turns and grow.
//!
//! No method is best for every puzzle. Each is tried small, and doubles its size after each turn.
//! They are ranked by how their last turns ended, and each gets half as much work as the one above it.

use web_time::Instant;

use super::method::{Method, Methods};
use super::path::Path;
use crate::common::error::{Limit, Stop};
use crate::engine::Query;
use crate::puzzle::Puzzle;
use crate::search::Work;
use crate::solve::deadline::Deadline;

/// The work of a method's first turn.
const FIRST_TURN: Work = 1e6;
/// While nothing has worked, sizes grow by this factor and not by 2.
const FAILURE_GROWTH: u64 = 4;
/// The solutions that are kept for the tube to cross between.
const KEPT: usize = 4;
/// One wide beam beats several narrow ones, but one that the deadline cuts short is lost whole. So
/// the last takes this share of the work that is left.
const LAST_SHARE: f64 = 0.7;
/// It begins once that is less than this multiple of the leader's next turn.
const LAST_GROWTH: f64 = 5.0;

struct Contender {
    method: Method,
    /// The layouts that its next turn may expand.
    size: u64,
    /// In its last turn: the length that it found or else the steps that it fell short by, the work of a
    /// layout, and the work of a second.
    found: Result<u32, u32>,
    layout_work: Work,
    speed: f64,
    /// Whether its size has outgrown the memory.
    is_blocked: bool,
}

impl Contender {
    fn work(&self) -> Work {
        self.size as f64 * self.layout_work
    }
}

/// What the finder would do next.
#[derive(Clone, Copy)]
pub struct Turn {
    contender: usize,
    size: u64,
    pub work: Work,
}

pub struct Finder<'a> {
    pub methods: Methods<'a>,
    contenders: Vec<Contender>,
    /// Shortest first.
    paths: Vec<Path>,
    /// Whether the tube has yet to see one of them.
    has_news: bool,
}

impl<'a> Finder<'a> {
    /// `query` gives the limits, which hold for all of the finder's turns together.
    pub fn new(puzzle: &'a Puzzle, query: Query, known: Option<Path>) -> Self {
        let most = query.context.max_states.map_or(u64::MAX, |most| most / 4);
        let methods = Methods::new(puzzle, query);
        let contender = |method| {
            let layout_work = methods.layout_work(method);
            let size = most.min((FIRST_TURN / layout_work) as u64);
            Contender {
                method,
                size,
                found: Err(u32::MAX),
                layout_work,
                speed: 0.0,
                is_blocked: false,
            }
        };
        let contenders =
            methods.suitable().into_iter().map(contender).filter(|it| it.size > 0).collect();
        Self { methods, contenders, has_news: known.is_some(), paths: known.into_iter().collect() }
    }

    pub fn best(&self) -> Option<&Path> {
        self.paths.first()
    }

    /// To be called when memory has been freed.
    pub fn unblock(&mut self) {
        self.contenders.iter_mut().for_each(|contender| contender.is_blocked = false);
    }

    /// Nothing if no method can run, or none would end in time.
    pub fn next_turn(&self, deadline: Deadline) -> Option<Turn> {
        let own = |index: usize| &self.contenders[index];
        let turn = |contender: usize, size: u64| Turn {
            contender,
            size,
            work: size as f64 * own(contender).layout_work,
        };
        let fitting = |index: usize| LAST_SHARE * deadline.work_left(own(index).speed);
        let mut ranking = Vec::from_iter((0..self.contenders.len()).filter(|&index| {
            let lacks_paths = matches!(own(index).method, Method::Tube) && self.paths.is_empty();
            !own(index).is_blocked && !lacks_paths
        }));
        ranking.sort_by_key(|&index| own(index).found);

        let leader = *ranking.first()?;
        let room = self.methods.room(own(leader).method);
        let last = turn(leader, room.min((fitting(leader) / own(leader).layout_work) as u64));
        let is_late = fitting(leader) < LAST_GROWTH * own(leader).work();
        // A solution that came late has its cheap tubes first.
        let lags = |it: &Contender| {
            matches!(it.method, Method::Tube) && LAST_GROWTH.powi(2) * it.work() < last.work
        };
        let is_late = is_late && !ranking.iter().any(|&index| lags(own(index)));
        if is_late && own(leader).found.is_ok() && last.size >= own(leader).size {
            return Some(last);
        }
        let price = |rank: usize| {
            let contender = own(ranking[rank]);
            let handicap = match contender.method {
                Method::Tube if self.has_news => -1,
                Method::Tube => 1,
                _ if contender.speed == 0.0 => 0,
                _ => rank as i32,
            };
            contender.work().max(FIRST_TURN) * 2f64.powi(handicap)
        };
        let fits = |&rank: &usize| own(ranking[rank]).work() <= fitting(ranking[rank]);
        let rank = (0..ranking.len()).filter(fits).min_by(|&a, &b| price(a).total_cmp(&price(b)));
        // With no solution, even a little more than the leader's last size is worth the time that is left.
        let is_larger = self.paths.is_empty() && last.size > own(leader).size / FAILURE_GROWTH;
        rank.map(|rank| turn(ranking[rank], own(ranking[rank]).size)).or(is_larger.then_some(last))
    }

    /// No solution is shorter than `shortest`.
    pub fn take_turn(&mut self, turn: Turn, shortest: u32) -> Result<(), Stop> {
        let Self { methods, contenders, paths, .. } = self;
        let (began, before) = (Instant::now(), methods.meter.reading());
        let contender = &mut contenders[turn.contender];
        let found = match methods.run(contender.method, turn.size, paths, shortest) {
            Err(Stop::Limit(Limit::Memory)) => {
                contender.is_blocked = true;
                return Ok(());
            }
            Err(Stop::Limit(Limit::States)) => {
                contenders.clear();
                return Ok(());
            }
            other => other?,
        };
        let after = methods.meter.reading();
        let work = after.work - before.work;
        contender.layout_work = work / (after.layouts - before.layouts).max(1) as f64;
        contender.speed = work / began.elapsed().as_secs_f64();
        match (contender.method, found) {
            (Method::Tube, Ok(path)) => {
                // A tube round a better solution is another tube, and need not be wider.
                self.has_news = path.len() < paths[0].len();
                contender.size *= if self.has_news { 1 } else { 2 };
                paths[0] = path;
            }
            (_, found) => {
                let growth = if paths.is_empty() && found.is_err() { FAILURE_GROWTH } else { 2 };
                contender.size = turn.size.saturating_mul(growth);
                contender.found = found.as_ref().map(Path::len).map_err(|&left| left);
                found.into_iter().for_each(|path| self.admit(path, turn.size));
            }
        }
        Ok(())
    }

    /// Shortens a new solution by itself, and keeps it however long it stays: the tube may find that
    /// a part of it is the best way.
    fn admit(&mut self, mut path: Path, size: u64) {
        // The first is not held back, and the tube has nothing else to work on.
        if !self.paths.is_empty() {
            path = self.methods.polish(path, size);
        }
        if !self.paths.contains(&path) {
            self.paths.truncate(KEPT - 1);
            let rank = self.paths.partition_point(|other| other.len() < path.len());
            self.paths.insert(rank, path);
            self.has_news = true;
        }
    }
}

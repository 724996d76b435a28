//! Turns one task into a row.

use std::borrow::Cow;
use std::sync::Arc;

use web_time::Instant;

use super::backlog::Backlog;
use super::families::{Advice, Families, FamilyCache, TableCache};
use super::intake::Task;
use super::row::{Row, SolutionRecord, StoredRow};
use super::settings::Request;
use crate::common::error::{Limit, Stop};
use crate::engine::Query;
use crate::explore::{ExitSummary, Exploration, Extras, GraphCounts, Scope};
use crate::formats::{InputError, Place};
use crate::puzzle::{Puzzle, Setup};
use crate::search::schedule::Concurrency;
use crate::search::{Context, Storage};
use crate::solve::bounds::{Proof, refute};
use crate::solve::{BestRecord, Outcome, PuzzleRecord, Status};
use crate::tables::AnyTable;
use crate::{explore, solve};

pub struct Solver<'a> {
    pub request: Request,
    pub query: &'a Query,
    pub families: Families,
    pub backlog: &'a Backlog,
    /// Whether the workers print the rows. The dealer then finds the duplicates.
    pub is_printed: bool,
}

/// What came of a first attempt at a task.
pub enum Attempted<'a> {
    Done(Box<StoredRow>),
    /// Another thread is building its table.
    Waits(&'a TableCache),
    /// It has built a table, or found that it does not fit, and is to be attempted again.
    Built(&'a TableCache),
    LackedMemory,
}

/// Only a task with a puzzle has a cache, or is searched.
fn puzzle_of(task: &Task) -> &Puzzle {
    task.puzzle.as_ref().expect("an invalid one is answered at once")
}

impl Solver<'_> {
    /// The row of a task that is invalid or has a table. For any other, the cache of its family,
    /// which the caller may have `known`.
    pub fn answer_at_once(
        &self,
        task: &Task,
        known: Option<&Arc<FamilyCache>>,
    ) -> Result<StoredRow, Arc<FamilyCache>> {
        let Ok(puzzle) = &task.puzzle else { return Ok(self.blank(task)) };
        let cache =
            known.map_or_else(|| Cow::Owned(self.families.of(&puzzle.family)), Cow::Borrowed);
        cache.expect();
        let is_all = puzzle.par_metric.is_none_or(|metric| metric == self.query.metric);
        match cache.table(&puzzle.family, self.query).filter(|_| is_all) {
            Some(table) => Ok(self.look_up(task, &cache, table)),
            None => Err(cache.into_owned()),
        }
    }

    pub fn attempt<'c>(
        &self,
        task: &Task,
        cache: &'c FamilyCache,
        context: &Context,
    ) -> Result<Attempted<'c>, Stop> {
        let (puzzle, context) = (puzzle_of(task), &self.with_deadline(context));
        // A table would prove what a search only finds, and whether there is one depends on timing.
        let needs_search = self.request.batch.explore || self.query.any_solution;
        let advice = match needs_search || !puzzle.family.has_goal() {
            true => Advice::Search,
            false => cache.advise(&puzzle.family, self.query),
        };
        let row = match advice {
            Advice::LookUp(table) => Some(self.look_up(task, cache, table)),
            Advice::Search => self.search(task, puzzle, cache, context, Concurrency::Shared)?,
            Advice::Wait(table) => return Ok(Attempted::Waits(table)),
            Advice::Build(builder, plan) => {
                builder.build(&plan, &self.families, &self.query.with(context.clone()));
                return Ok(Attempted::Built(builder));
            }
        };
        let row = self.check_par(row, puzzle, cache, context, Concurrency::Shared)?;
        Ok(row.map_or(Attempted::LackedMemory, |row| Attempted::Done(row.into())))
    }

    /// Searches with nothing from the other puzzles of the family.
    pub fn search_afresh(
        &self,
        task: &Task,
        context: &Context,
        concurrency: Concurrency,
    ) -> Result<Option<StoredRow>, Stop> {
        let (puzzle, context) = (puzzle_of(task), &self.with_deadline(context));
        let cache = &FamilyCache::new(&puzzle.family, &self.families.budget);
        let row = self.search(task, puzzle, cache, context, concurrency)?;
        self.check_par(row, puzzle, cache, context, concurrency)
    }

    fn with_deadline(&self, context: &Context) -> Context {
        let deadline = self.request.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Context { deadline, ..context.clone() }
    }

    /// Solves a puzzle again in the metric of its par, if that is not the batch's. There is no row
    /// if it ran out of memory beside others.
    fn check_par(
        &self,
        mut entry: Option<StoredRow>,
        puzzle: &Puzzle,
        cache: &FamilyCache,
        context: &Context,
        concurrency: Concurrency,
    ) -> Result<Option<StoredRow>, Stop> {
        let Some(StoredRow { row, .. }) = &mut entry else { return Ok(None) };
        let Some(metric) = row.metric_to_check() else { return Ok(entry) };
        let query =
            &Query { metric, ..self.query.with(Context { storage: None, ..context.clone() }) };
        let cache = cache.expect_par(metric, &puzzle.family, &self.families.budget);
        if !query.any_solution
            && let Advice::Build(builder, plan) = cache.advise(&puzzle.family, query)
        {
            builder.build(&plan, &self.families, query);
        }
        if let Some(table) = cache.table(&puzzle.family, query) {
            table
                .look_up(&puzzle.start.0)
                .into_iter()
                .for_each(|optimal| row.check_par(&Outcome::solved(optimal)));
            return Ok(entry);
        }
        let outcome = solve::solve(puzzle, query, cache.solve_options(true, concurrency))?;
        row.check_par(&outcome);
        Ok(if stands(&outcome, cache, concurrency)? { entry } else { None })
    }

    fn look_up(&self, task: &Task, cache: &FamilyCache, table: &dyn AnyTable) -> StoredRow {
        let puzzle = puzzle_of(task);
        let outcome = match table.look_up(&puzzle.start.0) {
            None => Outcome::unsolvable(refute(puzzle).unwrap_or(Proof::Exhaustion)),
            Some(optimal) if !self.request.batch.solutions => Outcome::solved(optimal),
            Some(optimal) => Outcome::along(table.route(puzzle, optimal)),
        };
        StoredRow { looked_up: true, ..self.entry(task, puzzle, cache, outcome) }
    }

    /// Nothing if the puzzle ran out of memory beside others. Alone, it may spill to the work folder.
    fn search(
        &self,
        task: &Task,
        puzzle: &Puzzle,
        cache: &FamilyCache,
        context: &Context,
        concurrency: Concurrency,
    ) -> Result<Option<StoredRow>, Stop> {
        let own_folder = |storage: &Storage| Storage {
            temporary: true,
            ..storage.within(&format!("row-{}", task.prefix.rows))
        };
        if concurrency == Concurrency::Shared
            && context.storage.as_ref().is_some_and(|storage| own_folder(storage).folder.exists())
        {
            // An earlier run had begun to spill it.
            return Ok(None);
        }
        let context = Context {
            storage: context
                .storage
                .as_ref()
                .filter(|_| concurrency == Concurrency::Alone)
                .map(own_folder),
            ..context.clone()
        };
        let query = self.query.with(context);
        let (solution, graph) = if self.request.batch.explore {
            let graph = self.explore(task.turn, puzzle, &query, concurrency)?;
            (graph.solution.outcome.clone(), Some(graph))
        } else if puzzle.family.has_goal() {
            let wanted = cache.solve_options(!self.request.batch.solutions, concurrency);
            (solve::solve(puzzle, &query, wanted)?, None)
        } else {
            (Outcome::new(Status::NoGoal), None)
        };
        if !stands(&solution, cache, concurrency)? {
            return Ok(None);
        }
        let mut entry = self.entry(task, puzzle, cache, solution);
        if let Some(graph) = graph {
            add_graph(&mut entry.row, &graph);
        }
        Ok(Some(entry))
    }

    /// A graph whose exits find no room in the backlog counts as out of memory.
    fn explore(
        &self,
        turn: u64,
        puzzle: &Puzzle,
        query: &Query,
        concurrency: Concurrency,
    ) -> Result<Exploration, Stop> {
        let extras = Extras { component: true, ..Extras::default() };
        let mut graph = match self.request.batch.statistics {
            true => explore::measure(puzzle, extras, query)?.into_exploration(),
            false => explore::explore(puzzle, Scope::Whole(extras), query)?,
        };
        if concurrency == Concurrency::Alone {
            self.backlog.wait_for(turn);
        }
        let budget = &query.context.budget;
        if graph.details.take_if(|all| !self.backlog.admit(turn, &all.exits, budget)).is_some() {
            graph.cut_short(Limit::Memory);
        }
        Ok(graph)
    }

    /// The row of an invalid puzzle, and the start of any other.
    fn blank(&self, task: &Task) -> StoredRow {
        StoredRow::new(Row {
            row: task.prefix.rows,
            name: task.name.clone(),
            source: Place { column: None, ..task.place.clone() }.to_string(),
            error: task.puzzle.as_ref().err().map(InputError::to_string),
            ..Row::blank(self.query.metric)
        })
    }

    fn entry(
        &self,
        task: &Task,
        puzzle: &Puzzle,
        cache: &FamilyCache,
        solution: Outcome,
    ) -> StoredRow {
        let best = BestRecord::field(&solution)
            .filter(|_| !self.request.batch.explore)
            .map(|best| best.map(Box::new));
        let Outcome { status, optimal, goal_at, route, limit, no_solution_within, proof, .. } =
            solution;
        let worked = self.request.batch.solutions || self.request.batch.explore;
        let worked = worked.then(|| {
            SolutionRecord {
                puzzle: PuzzleRecord::new(puzzle),
                solution: route.map(|route| route.moves),
            }
            .into()
        });
        let (status, par) = (status.into(), puzzle.par);
        // The audit searches around each board, to find those that are near each other.
        let batch = self.request.batch;
        let keeps_board = batch.boards || batch.apart > 0 || batch.overlap.is_some();
        StoredRow {
            row: Row {
                status,
                optimal: optimal.or(goal_at),
                par,
                par_metric: puzzle.par_metric,
                notes: puzzle.notes().into(),
                limit,
                no_solution_within,
                proof,
                best,
                worked,
                ..self.blank(task).row
            },
            picture: if keeps_board { puzzle.board().join("\n") } else { String::new() },
            setup: keeps_board.then(|| Setup::of(puzzle).into()),
            identity: (!self.is_printed).then(|| cache.hasher.identity(&puzzle.start.0)),
            looked_up: false,
        }
    }
}

/// Whether a search is to be reported, and not tried again with more memory.
fn stands(outcome: &Outcome, cache: &FamilyCache, concurrency: Concurrency) -> Result<bool, Stop> {
    match outcome.limit {
        Some(Limit::Memory) if concurrency == Concurrency::Shared => return Ok(false),
        Some(limit @ (Limit::Interrupted | Limit::Disk)) => return Err(limit.into()),
        _ => cache.record_search(outcome.effort),
    }
    Ok(true)
}

fn add_graph(row: &mut Row, graph: &Exploration) {
    row.counts = Some(GraphCounts::new(graph).into());
    row.statistics = graph.statistics.clone().map(Box::new);
    if let Some(details) = &graph.details {
        row.exits = Some(ExitSummary::new(details, details.exits.iter().collect()).into());
        row.component = details.component;
    }
}

//! Deals a game's parts out as tasks, to shards and to threads, and keeps the checkpoint.
//!
//! Parts differ greatly in cost, and nothing tells that cost beforehand. So each task has parts from
//! all over the game, and the tasks are shuffled. Their count is then a fair measure of progress.

use std::collections::BTreeSet;
use std::sync::Mutex;

use xxhash_rust::xxh3::xxh3_64;

use super::cars::Cars;
use super::kernel::{CountFilter, Kernel};
use super::polyominoes::Polyominoes;
use super::records::{Hardest, Records};
use super::results::{GameCensus, GameSubject, Unfinished};
use super::rules::{GameRules, Shapes};
use super::{cars, polyominoes};
use crate::common::error::Stop;
use crate::engine::Query;
use crate::piece_sets::CensusError;
use crate::run::progress::Progress;
use crate::search::schedule::run_stream;
use crate::solve::Status;
use crate::store::{Job, Ledger, Shard, job};

const MOST_TASKS: usize = 1 << 14;

/// The tasks that are finished, in this run or an earlier one.
#[derive(Default)]
struct FinishedTasks {
    tasks: BTreeSet<usize>,
    /// Those that this run reached.
    layouts: u64,
    /// An entry for each task, and the records as its note.
    ledger: Option<Ledger>,
}

/// One shard of one game, on its way.
struct CensusRun<'a> {
    records: Records,
    finished: Mutex<FinishedTasks>,
    /// Those of this shard.
    tasks: Vec<usize>,
    job: Job,
    query: &'a Query,
}

pub fn census(
    rules: GameRules,
    slice: CountFilter,
    shard: Shard,
    query: &Query,
) -> Result<GameCensus, CensusError> {
    let GameRules { shapes, size, .. } = rules;
    let fits = match shapes {
        Shapes::Polyominoes => size.area() <= polyominoes::MOST_CELLS,
        Shapes::Cars => usize::from(size.width.max(size.height)) <= cars::MOST_SIDE,
    };
    if !fits {
        return Err(CensusError::GameTooLarge);
    }
    let job = job([
        ("command", &format!("census --pieces {shapes}")),
        ("metric", &query.metric),
        ("board", &format!("{}x{}", size.width, size.height)),
        ("slice", &slice),
    ]);
    let (records, finished) = (Records::new(rules), Mutex::default());
    let mut census = CensusRun { records, finished, tasks: Vec::new(), job, query };
    let limit = census.run(rules, slice, shard).err().map(Stop::into_limit).transpose()?;
    let FinishedTasks { tasks: finished, layouts, .. } =
        census.finished.into_inner().expect("no panic");
    let (finished_tasks, tasks) = (finished.len(), census.tasks.len());
    Ok(GameCensus {
        subject: GameSubject { size, pieces: shapes, metric: query.metric },
        unfinished: limit.map(|limit| Unfinished {
            status: Status::Limit,
            limit,
            finished_tasks,
            tasks,
        }),
        by_count: census.records.by_count(),
        usage: query.usage(layouts, 0),
        part: Some((shard, census.job)),
    })
}

impl CensusRun<'_> {
    fn run(&mut self, rules: GameRules, slice: CountFilter, shard: Shard) -> Result<(), Stop> {
        let Query { metric, cpu, context, .. } = self.query;
        let kernel: &dyn Kernel = match rules.shapes {
            Shapes::Polyominoes => &Polyominoes::new(rules.grid, slice, *metric, *cpu, context)?,
            Shapes::Cars => &Cars::new(rules.grid, rules.red_row(), slice, *metric),
        };
        let (parts, tasks) = (kernel.parts(), kernel.parts().min(MOST_TASKS));
        let mut shuffled = Vec::from_iter(0..tasks);
        shuffled.sort_by_cached_key(|&task| xxh3_64(&(task as u64).to_le_bytes()));
        self.tasks = shuffled.into_iter().skip(shard.index).step_by(shard.count).collect();
        // A release that cuts the game otherwise must not take these tasks for its own.
        self.job.insert("tasks".into(), format!("{tasks} of {parts} parts"));
        let waiting = self.resume(shard)?;

        let quiet = context.quiet();
        let searched = run_stream(&waiting, &quiet, |&task, context, concurrency| {
            let layouts = kernel.search(&mut (task..parts).step_by(tasks), &self.records, context);
            concurrency.attempt(layouts.map_err(Stop::from).and_then(|all| self.finish(task, all)))
        });
        let ledger = &mut self.finished.get_mut().expect("no panic").ledger;
        searched
            .and(ledger.as_mut().map_or(Ok(()), |ledger| ledger.commit(&self.records.by_count())))
    }

    /// Takes what the work folder has, and returns the tasks that are left.
    fn resume(&self, shard: Shard) -> Result<Vec<usize>, Stop> {
        let finished = &mut *self.finished.lock().expect("no panic");
        if let Some(storage) = &self.query.context.storage {
            let mut job = self.job.clone();
            job.insert("shard".into(), shard.to_string());
            let (ledger, best) = Ledger::open::<Vec<Hardest>>(storage.open(job)?)?;
            best.into_iter().flatten().for_each(|puzzle| self.records.keep(puzzle));
            ledger.replay(|task| {
                finished.tasks.insert(task);
                Ok::<_, Stop>(())
            })?;
            finished.ledger = Some(ledger);
        }
        self.report(finished);
        Ok(self.tasks.iter().copied().filter(|task| !finished.tasks.contains(task)).collect())
    }

    fn finish(&self, task: usize, layouts: u64) -> Result<(), Stop> {
        let finished = &mut *self.finished.lock().expect("no panic");
        finished.tasks.insert(task);
        finished.layouts += layouts;
        self.report(finished);
        let Some(ledger) = &mut finished.ledger else { return Ok(()) };
        ledger.push(&task)?;
        if ledger.is_due() { ledger.commit(&self.records.by_count()) } else { Ok(()) }
    }

    fn report(&self, finished: &FinishedTasks) {
        let (done, total) = (finished.tasks.len() as u64, Some(self.tasks.len() as u64));
        let best = self.records.greatest();
        self.query.context.report(Progress { done, total, best, ..Progress::default() });
    }
}

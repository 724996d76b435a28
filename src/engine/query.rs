//! Sets a puzzle up for search.

use web_time::Instant;
use xxhash_rust::xxh3::xxh3_128;

use super::Engine;
use super::cpu::Cpu;
use super::plan::{KeyPlan, Style};
use crate::common::bits::Bits;
use crate::common::error::Error;
use crate::puzzle::{Family, Layout, Metric, Puzzle};
use crate::run::memory::Budget;
use crate::run::options::Options;
use crate::run::progress::Usage;
use crate::run::threads::in_pool;
use crate::search::{Context, Storage, Tuning, Work};
use crate::store::{Command, Job, job};

/// Everything about a search but its puzzle.
#[derive(Clone)]
pub struct Query {
    pub metric: Metric,
    /// Whether a search for the goal may stop at a solution that it has not proved optimal.
    pub any_solution: bool,
    pub cpu: Cpu,
    pub context: Context,
    pub began: Instant,
}

impl Options {
    /// Runs `work` on the chosen threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce(Query) -> T + Send) -> Result<T, Error> {
        let (mut work, mut result) = (Some(work), None);
        let run = &mut || result = work.take().map(|work| work(self.query()));
        in_pool(self.threads, self.most_threads(), run)?;
        Ok(result.expect("the work was done"))
    }

    /// Runs a search of one puzzle, together with the cluster if there is one.
    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    pub(crate) fn search<T: Send>(
        &self,
        command: Command,
        puzzle: &Puzzle,
        search: impl FnOnce(&Query) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.run(|query| {
            #[cfg(feature = "cluster")]
            if let Some(cluster) = &self.cluster {
                let job = query.job(command, puzzle);
                let together = |context| search(&query.with(context));
                return crate::search::cluster::with_peers(cluster, job, &query.context, together);
            }
            search(&query)
        })?
    }

    /// For work that is too small for other threads, or for asking the system how much memory is free.
    pub(crate) fn small_context(&self) -> Context {
        self.context(Budget::new(self.memory.unwrap_or(usize::MAX)))
    }

    fn context(&self, budget: Budget) -> Context {
        Context {
            visited: self.visited,
            max_states: self.max_states,
            deadline: self.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            storage: self.work_dir.clone().map(Storage::new),
            progress: self.progress.clone(),
            interrupt: self.cancel.clone(),
            tuning: Tuning {
                max_work: self.max_work.map(|work| work as Work),
                ..Tuning::default()
            },
            ..Context::new(budget)
        }
    }

    fn query(&self) -> Query {
        let context = self.context(self.budget(rayon::current_num_threads()));
        Query {
            metric: self.metric,
            any_solution: self.any_solution,
            cpu: Cpu::detect(),
            context,
            began: Instant::now(),
        }
    }
}

impl Query {
    pub fn with(&self, context: Context) -> Self {
        Self { context, ..*self }
    }

    /// Whether an answer that is not proved must still be the same on every machine.
    pub fn is_repeatable(&self) -> bool {
        self.any_solution || self.context.max_states.is_some()
    }

    /// What has been used so far, given what only the search knows.
    pub fn usage(&self, expanded: u64, disk: u64) -> Usage {
        let (seconds, memory) = (self.began.elapsed().as_secs_f64(), self.context.budget.peak());
        Usage { seconds, threads: rayon::current_num_threads(), memory, disk, expanded }
    }

    pub fn plan(&self, puzzle: &Puzzle) -> KeyPlan {
        let Context { storage, tuning, .. } = &self.context;
        let style = if storage.is_some() || tuning.tight { Style::Tight } else { Style::Fast };
        let plan = KeyPlan::new(&puzzle.family, Some(&puzzle.start), style);
        KeyPlan { key_bits: plan.key_bits.max(tuning.key_bits), ..plan }
    }

    /// Folds mirror images together if the board, the goal *and the start* are symmetric. Only then
    /// is each level its own mirror image, so that the full counts can be told from half of it.
    pub fn engine<K: Bits>(&self, puzzle: &Puzzle, plan: KeyPlan) -> Engine<K> {
        let Puzzle { family, start, .. } = puzzle;
        let mirror = family.folds().find(|mirror| mirror.image(&start.0) == *start);
        Engine::new(plan, self.metric, mirror, self.cpu)
    }

    /// For a search from the goals. It folds whenever the family is symmetric, because then the
    /// goals are too, and so is every level.
    pub fn folded_engine<K: Bits>(&self, plan: KeyPlan) -> Engine<K> {
        let mirror = plan.family.folds().next();
        Engine::new(plan, self.metric, mirror, self.cpu)
    }

    /// What a run must share with another to resume it, or to join it in a cluster.
    pub fn job(&self, command: Command, puzzle: &Puzzle) -> Job {
        let puzzle = format!("{:032x}", fingerprint(&puzzle.family, &puzzle.start));
        job([("command", &command), ("puzzle", &puzzle), ("metric", &self.metric)])
    }
}

/// Tells puzzles apart, whatever their names and letters. Work folders store it.
fn fingerprint(family: &Family, start: &Layout) -> u128 {
    let mut bytes = family.signature().into_bytes();
    bytes.extend(start.0.iter().flat_map(|corner| corner.0.to_le_bytes()));
    xxh3_128(&bytes)
}

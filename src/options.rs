//! How a caller asks for a search.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::ceiling::Ceiling;
#[cfg(feature = "cluster")]
use crate::cluster::Cluster;
use crate::engine::Cpu;
use crate::error::Error;
use crate::memory::{self, Budget};
use crate::progress::{Observer, Progress};
use crate::puzzle::{Metric, Puzzle};
use crate::query::Query;
use crate::search::{Context, Storage, Visited};
use crate::store::Command;

/// The metric of a search, and what it may use.
///
/// ```
/// use klotski::{Limit, Metric, Options, Puzzle};
///
/// let options = Options::new().metric(Metric::Steps).threads(2).max_states(1000);
/// let solution = klotski::solve(&Puzzle::bundled("classic").unwrap(), &options)?;
/// assert_eq!(solution.limit(), Some(Limit::States));
/// assert_eq!(solution.no_solution_within(), Some(30));
/// # Ok::<(), klotski::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) metric: Metric,
    pub(crate) threads: usize,
    pub(crate) memory: Option<usize>,
    pub(crate) visited: Visited,
    pub(crate) any_solution: bool,
    pub(crate) max_states: Option<u64>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) work_dir: Option<PathBuf>,
    progress: Option<Observer>,
    cancel: Option<Arc<AtomicBool>>,
    #[cfg(feature = "cluster")]
    cluster: Option<Cluster>,
}

impl Options {
    /// Moves, on all cores, within four fifths of the free memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// What counts as one move.
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, ..self }
    }

    /// The number of threads. With 0, the default, the search runs on the caller's rayon pool.
    /// It never uses more than [`most_threads`](Self::most_threads).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The most memory to use, in bytes. A search that needs more stops with
    /// [`Limit::Memory`](crate::Limit::Memory).
    ///
    /// This bounds what one search adds to the process. It does not count what the caller holds,
    /// such as the results of earlier searches. The allocator may keep freed memory resident, which
    /// with glibc can add up to a quarter. After [`fit_allocator`](Self::fit_allocator), the whole
    /// process stays within a tenth of the ceiling.
    ///
    /// A limit on the process's address space lowers the ceiling to fit. In that case the first
    /// search also limits the number of glibc's arenas, each of which maps 64 MiB.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Which visited set to use.
    pub fn visited(self, visited: Visited) -> Self {
        Self { visited, ..self }
    }

    /// Stops at the first solution that is found, whether or not it is proved optimal.
    pub fn any_solution(self, any: bool) -> Self {
        Self { any_solution: any, ..self }
    }

    /// Stops after the level that takes the count of layouts past this.
    pub fn max_states(self, states: u64) -> Self {
        Self { max_states: Some(states), ..self }
    }

    /// Stops within a second after this long. In a batch, each puzzle has this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Spills and checkpoints in this folder, and resumes from what the same search left there.
    pub fn work_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(folder.into()), ..self }
    }

    /// Calls `callback` after each level of a search, each piece set of a census and each row of a
    /// batch. It runs on the search's own threads, so it should be quick.
    pub fn progress(self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Observer::new(callback)), ..self }
    }

    /// Stops with [`Limit::Interrupted`](crate::Limit::Interrupted) once `flag` is set, by another
    /// thread, a signal handler or the progress callback.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// use klotski::{Limit, Options, Puzzle};
    ///
    /// let flag = Arc::new(AtomicBool::new(false));
    /// let options = Options::new().cancel(flag.clone()).progress(move |progress| {
    ///     flag.store(progress.depth == Some(10), Ordering::Relaxed);
    /// });
    /// let solution = klotski::solve(&Puzzle::bundled("classic").unwrap(), &options)?;
    /// assert_eq!(solution.limit(), Some(Limit::Interrupted));
    /// # Ok::<(), klotski::Error>(())
    /// ```
    pub fn cancel(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Shares [`solve`](crate::solve), [`explore`](crate::explore) and [`count`](crate::count)
    /// with other processes, each of which must make the same call.
    #[cfg(feature = "cluster")]
    pub fn cluster(self, cluster: Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Makes the memory ceiling bound the resident size of the whole process. From now on, glibc's
    /// allocator gives freed memory back promptly, and on Linux what the process already holds
    /// counts against every ceiling. That affects other code, so it is left to a program to ask for.
    pub fn fit_allocator(&self) {
        let threads = if self.threads == 0 { cores() } else { self.threads };
        Ceiling::new(self.memory).fit_process(threads);
    }

    /// The most threads for which the memory ceiling has room: about one for every 3 MB.
    pub fn most_threads(&self) -> usize {
        Ceiling::new(self.memory).most_threads()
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
                return cluster.search(query.job(command, puzzle), query, search);
            }
            search(&query)
        })?
    }

    /// The ceiling on memory in bytes: the one that was set or else the default, as far as any limit
    /// on address space allows.
    pub fn ceiling(&self) -> usize {
        Ceiling::new(self.memory).bytes()
    }

    pub(crate) fn budget(&self, threads: usize) -> Budget {
        #[cfg(feature = "cluster")]
        let reserved = self.cluster.as_ref().map_or(0, Cluster::link_bytes);
        #[cfg(not(feature = "cluster"))]
        let reserved = 0;
        // Under a ceiling too low even for the program, a work folder still gets its buffers.
        let least = if self.work_dir.is_some() { 2 * memory::MIB } else { 0 };
        Budget::new(Ceiling::new(self.memory).leasable(threads, reserved).max(least))
    }

    /// Runs `work` on the chosen threads.
    pub(crate) fn run<T: Send>(&self, work: impl FnOnce(Query) -> T + Send) -> Result<T, Error> {
        let (mut work, mut result) = (Some(work), None);
        self.in_pool(&mut || result = work.take().map(|work| work(self.query())))?;
        Ok(result.expect("the work was done"))
    }

    fn query(&self) -> Query {
        let budget = self.budget(rayon::current_num_threads());
        let context = Context {
            visited: self.visited,
            max_states: self.max_states,
            deadline: self.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            storage: self.work_dir.clone().map(Storage::new),
            progress: self.progress.clone(),
            interrupt: self.cancel.clone(),
            ..Context::new(budget)
        };
        Query {
            metric: self.metric,
            any_solution: self.any_solution,
            cpu: Cpu::detect(),
            context,
            began: Instant::now(),
        }
    }

    fn in_pool(&self, work: &mut (dyn FnMut() + Send)) -> Result<(), Error> {
        let most = self.most_threads();
        let is_in_pool = rayon::current_thread_index().is_some();
        let wanted = match self.threads {
            // Asking rayon would start its global pool, which may be more than there is room for.
            0 if !is_in_pool && most < cores() => cores(),
            0 => rayon::current_num_threads(),
            threads => threads,
        };
        let threads = wanted.min(most);
        if is_in_pool && rayon::current_num_threads() == threads {
            work();
            return Ok(());
        }
        // Inside a pool from first to last: entering it for each level would cost more than many do.
        if self.threads == 0 && threads == wanted {
            rayon::scope(|_| work());
            return Ok(());
        }
        // Starting threads takes as long as a small search, so the last pool is kept for the next.
        static SPARE: Mutex<Option<ThreadPool>> = Mutex::new(None);
        let spare = || SPARE.lock().expect("no panic");
        let kept = spare().take_if(|pool| pool.current_num_threads() == threads);
        let start = || ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = kept.map_or_else(start, Ok).map_err(Error::threads)?;
        pool.install(work);
        *spare() = Some(pool);
        Ok(())
    }
}

fn cores() -> usize {
    // Finding out reads several files.
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

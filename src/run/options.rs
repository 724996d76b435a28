//! How a caller asks for a search.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::ceiling::Ceiling;
#[cfg(feature = "cluster")]
use super::cluster::Cluster;
use super::memory::{self, Budget};
use super::progress::{Observer, Progress};
use super::threads::{cores, in_pool};
use crate::common::error::Error;
use crate::puzzle::Metric;

/// Which concurrent visited set removes duplicates. The result is the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Visited {
    /// The fastest for each level: one private table while levels are narrow, then partitions.
    #[default]
    Auto,
    /// Successors are sorted by hash, and one worker sifts each partition in a private table.
    Partitions,
    /// One `DashSet`, shared by all workers, for as long as it fits in memory.
    Dashmap,
}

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
    /// The bytes that the search will lease for something that is in memory already.
    pub(crate) held: usize,
    pub(crate) visited: Visited,
    pub(crate) any_solution: bool,
    pub(crate) exit_solutions: bool,
    pub(crate) max_states: Option<u64>,
    pub(crate) max_work: Option<u64>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) work_dir: Option<PathBuf>,
    pub(crate) progress: Option<Observer>,
    pub(crate) cancel: Option<Arc<AtomicBool>>,
    #[cfg(feature = "cluster")]
    pub(crate) cluster: Option<Cluster>,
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
    /// [`Limit::Memory`](crate::Limit::Memory). The default is four fifths of what is free when the
    /// search begins.
    ///
    /// This bounds what one search adds to the process. It does not count what the caller holds,
    /// such as the results of earlier searches. The allocator may keep freed memory resident, which
    /// with glibc can add up to a quarter. After [`fit_allocator`](Self::fit_allocator), the whole
    /// process stays within a tenth of the ceiling.
    ///
    /// A limit on the process's address space lowers the ceiling to fit. In that case a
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

    /// Makes [`explore`](crate::explore()) and [`measure`](crate::measure()) give a shortest solution
    /// to each exit. That takes a second search, in which a cluster takes no part.
    pub fn exit_solutions(self, wanted: bool) -> Self {
        Self { exit_solutions: wanted, ..self }
    }

    /// Stops after the level that takes the count of layouts past this.
    pub fn max_states(self, states: u64) -> Self {
        Self { max_states: Some(states), ..self }
    }

    /// For the benchmarks: a timeout for `solve` in counted work, which is the same on every machine.
    #[doc(hidden)]
    pub fn max_work(self, work: u64) -> Self {
        Self { max_work: Some(work), ..self }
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

    /// Shares [`solve`](crate::solve()), [`explore`](crate::explore()) and [`count`](crate::count)
    /// with other processes, each of which must make the same call.
    #[cfg(feature = "cluster")]
    pub fn cluster(self, cluster: Cluster) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// Makes the memory ceiling bound the resident size of the whole process. From now on, glibc's
    /// allocator gives freed memory back promptly, and on Linux what the process already holds
    /// counts against every ceiling. The free memory is not read again, so the default ceiling
    /// stays as it is now. That affects other code, so it is left to a program to ask for.
    pub fn fit_allocator(&self) {
        self.current_ceiling().fit_process(self.threads_or_cores());
    }

    /// Runs `work` on the library's own pool of [`threads`](Self::threads), or of one for each core,
    /// and waits for it. Whatever it then searches or writes uses that pool and not rayon's global
    /// one, which a forked process inherits without its threads. The last pool is kept for the next call.
    ///
    /// ```
    /// let options = klotski::Options::new().threads(3);
    /// assert_eq!(options.install(rayon::current_num_threads)?, 3);
    /// # Ok::<(), klotski::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the threads cannot be started.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
        let (mut work, mut result) = (Some(work), None);
        let run = &mut || result = work.take().map(|work| work());
        in_pool(self.threads_or_cores(), self.most_threads(), run)?;
        Ok(result.expect("the work was done"))
    }

    /// The most threads for which the memory ceiling has room: about one for every 3 MB.
    pub fn most_threads(&self) -> usize {
        self.current_ceiling().most_threads()
    }

    /// The ceiling on memory in bytes: the one that was set or else the default, as far as any limit
    /// on address space allows.
    pub fn ceiling(&self) -> usize {
        self.current_ceiling().bytes()
    }

    /// For work on something of so many `bytes`, which it leases although they are no longer free.
    pub(crate) fn holding(&self, bytes: usize) -> Self {
        Self { held: bytes, ..self.clone() }
    }

    fn threads_or_cores(&self) -> usize {
        if self.threads == 0 { cores() } else { self.threads }
    }

    fn current_ceiling(&self) -> Ceiling {
        Ceiling::new(self.memory, self.held)
    }

    pub(crate) fn budget(&self, threads: usize) -> Budget {
        #[cfg(feature = "cluster")]
        let reserved = self.cluster.as_ref().map_or(0, Cluster::link_bytes);
        #[cfg(not(feature = "cluster"))]
        let reserved = 0;
        // Under a ceiling too low even for the program, a work folder still gets its buffers.
        let least = if self.work_dir.is_some() { 2 * memory::MIB } else { 0 };
        Budget::new(self.current_ceiling().leasable(threads, reserved).max(least))
    }
}

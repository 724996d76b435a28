//! What surrounds a search on the command line: threads, signals, peers and the clock.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::args::ClusterArgs;
use super::ending::{Ending, Failure};
use super::progress;
use crate::analysis::Query;
use crate::error::Error;
use crate::options::Options;
use crate::report::json::Usage;
use crate::store::Job;

static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn is_interrupted() -> bool {
    INTERRUPT.load(Relaxed)
}

pub struct Runner {
    pub query: Query,
    began: Instant,
}

/// Runs `work` on the thread pool. From here on, Ctrl-C and SIGTERM stop the search cleanly; a
/// second one ends the process at once, which a work folder survives too.
pub fn run<T: Send>(
    options: &Options,
    work: impl FnOnce(Runner) -> Result<T, Failure> + Send,
) -> Result<T, Failure> {
    // Not SIGHUP, which `nohup` has ignored. Without a handler, a signal simply ends the process.
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, Ending::Interrupted as i32, INTERRUPT.clone())
            .ok();
        flag::register(signal, INTERRUPT.clone()).ok();
    }
    // So that a limit on file size is an error like a full disk, and not sudden death.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).ok();
    crate::heap::fit(options.ceiling());
    options.run(|mut query| {
        query.context.interrupt = Some(INTERRUPT.clone());
        work(Runner { query, began: Instant::now() })
    })?
}

impl Runner {
    /// Runs one search, with a spinner and in a cluster if one was asked for.
    pub fn search<T>(
        &self,
        cluster: &ClusterArgs,
        job: impl FnOnce(&Query) -> Job,
        search: impl FnOnce(&Query) -> Result<T, Error>,
    ) -> Result<T, Failure> {
        let mut query = self.query.clone();
        let _spinner = progress::levels(&mut query.context);
        match cluster.hosts {
            None => Ok(search(&query)?),
            Some(_) => super::hosts::search(cluster, job(&query), query, search),
        }
    }

    pub fn run_record(&self, expanded: u64, disk: u64) -> Usage {
        let (seconds, memory) =
            (self.began.elapsed().as_secs_f64(), self.query.context.budget.peak());
        Usage { seconds, threads: rayon::current_num_threads(), memory, disk, expanded }
    }

    pub fn has_folder(&self) -> bool {
        self.query.context.storage.is_some()
    }
}

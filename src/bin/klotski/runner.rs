//! What surrounds a search in a process of its own: the threads, the signals and the allocator.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use klotski::{Error, Options};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::ending::{Ending, Failure};

static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn is_interrupted() -> bool {
    INTERRUPT.load(Relaxed)
}

/// Makes the calling thread one of a pool of `threads`, or of one for each core, as far as the
/// memory ceiling allows. From here on, Ctrl-C and SIGTERM stop a search cleanly. A second one ends
/// the process at once, which a work folder survives too.
pub fn start(threads: Option<usize>, options: Options) -> Result<Options, Failure> {
    // Not SIGHUP, which `nohup` has ignored. Without a handler, a signal simply ends the process.
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, Ending::Interrupted as i32, INTERRUPT.clone())
            .ok();
        flag::register(signal, INTERRUPT.clone()).ok();
    }
    // So that a limit on file size is an error like a full disk, and not sudden death.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).ok();

    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let wanted = threads.unwrap_or_else(cores);
    options.clone().threads(wanted).fit_allocator();
    let threads = wanted.min(options.most_threads());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.use_current_thread().build_global().map_err(|error| Error::Threads(error.to_string()))?;
    Ok(options.cancel(INTERRUPT.clone()))
}

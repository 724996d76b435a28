//! What surrounds a search in a process of its own: the threads, the signals and the allocator.

use klotski::{Error, Options};

use crate::ending::Failure;
use crate::signals;

/// Makes the calling thread one of a pool of `threads`, or of one for each core, as far as the
/// memory ceiling allows. From here on, Ctrl-C and SIGTERM stop a search cleanly.
pub fn start(threads: Option<usize>, options: Options) -> Result<Options, Failure> {
    let options = options.cancel(signals::catch());
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let wanted = threads.unwrap_or_else(cores);
    options.clone().threads(wanted).fit_allocator();
    let threads = wanted.min(options.most_threads());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.use_current_thread().build_global().map_err(|error| Error::Threads(error.to_string()))?;
    Ok(options)
}

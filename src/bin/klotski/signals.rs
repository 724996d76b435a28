//! Ctrl-C and SIGTERM. The first stops the command cleanly, and a second ends the process at once,
//! which a work folder survives too.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock, Once};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use crate::ending::ExitStatus;

/// A signal this soon after the first is no second one. `timeout` signals its child and then the
/// child's group, and a wrapper may pass on a Ctrl-C that the terminal has delivered already.
const REPEAT_MILLIS: u64 = 500;

static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static HAD_CTRL_C: AtomicBool = AtomicBool::new(false);

pub fn is_interrupted() -> bool {
    INTERRUPT.load(Relaxed)
}

/// Takes over the signals, if that has not been done. Returns the flag that they set.
pub fn catch() -> Arc<AtomicBool> {
    static CAUGHT: Once = Once::new();
    CAUGHT.call_once(|| {
        // Not SIGHUP, which `nohup` has ignored. Without a handler, a signal simply ends the process.
        let began = Instant::now();
        for signal in [SIGINT, SIGTERM] {
            let flag = INTERRUPT.clone();
            // SAFETY: the handler only uses atomics, reads the clock and ends the process, by calls
            // that are all async-signal-safe.
            unsafe { low_level::register(signal, move || handle(signal, began, &flag)) }.ok();
        }
        // So that a limit on file size is an error like a full disk, and not sudden death.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::<AtomicBool>::default())
            .ok();
    });
    INTERRUPT.clone()
}

fn handle(signal: c_int, began: Instant, flag: &AtomicBool) {
    static FIRST_MILLIS: AtomicU64 = AtomicU64::new(u64::MAX);
    let now = began.elapsed().as_millis() as u64;
    HAD_CTRL_C.fetch_or(signal == SIGINT, Relaxed);
    flag.store(true, Relaxed);
    if now.saturating_sub(FIRST_MILLIS.fetch_min(now, Relaxed)) > REPEAT_MILLIS {
        pass_on_ctrl_c();
        low_level::exit(ExitStatus::Interrupted as c_int);
    }
}

/// Dies of SIGINT if there has been one, since a shell stops a loop only for such a death.
pub fn pass_on_ctrl_c() {
    // The first process of a container cannot signal itself to death.
    if cfg!(unix) && HAD_CTRL_C.load(Relaxed) && std::process::id() != 1 {
        low_level::emulate_default_handler(SIGINT).ok();
    }
}

//! Runs a search on other threads while the caller waits without the GIL.
//!
//! Python handles a signal only on its main thread, and only when asked. So the caller wakes often,
//! to look for Ctrl-C and to call the progress callback. The search's own threads never touch Python.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use klotski::{Error, Options, Progress};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible, guarded};
use crate::options::Settings;

/// How often a waiting caller looks for a signal and reports progress.
const HEARTBEAT: Duration = Duration::from_millis(50);
/// How long a caller waits for a cancelled search to free its memory and its work folder.
const GRACE: Duration = Duration::from_millis(500);

pub enum Message<P, T> {
    /// Something that the search hands over on its way.
    Part(P),
    /// Its result, which is the last message.
    End(Fallible<T>),
}

/// A search that is under way. Dropping it cancels the search.
pub struct Job<P, T> {
    messages: Receiver<Message<P, T>>,
    cancel: Arc<AtomicBool>,
    /// The latest progress, unless the callback has heard of it.
    progress: Arc<Mutex<Option<Progress>>>,
    callback: Option<Py<PyAny>>,
    last_heartbeat: Instant,
    /// The process that has its threads, which a forked one has not. Nothing once it has ended.
    process: Option<u32>,
}

/// Does `work`, and waits for its result.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    settings: Settings,
    work: impl FnOnce(&Options) -> Fallible<T> + Send + 'static,
) -> PyResult<T> {
    let mut job =
        Job::<std::convert::Infallible, T>::start(settings, 1, |options, _| work(options))?;
    let Message::End(result) = job.wait(py)?;
    Ok(result?)
}

/// The same, but work that takes less time than starting a thread would is done at once. It must use
/// no other thread.
pub fn run_if_large<T: Send + 'static>(
    py: Python<'_>,
    is_large: bool,
    settings: Settings,
    work: impl FnOnce(&Options) -> Fallible<T> + Send + 'static,
) -> PyResult<T> {
    if is_large { run(py, settings, work) } else { Ok(guarded(|| work(&settings.options()?))?) }
}

impl<P: Send + 'static, T: Send + 'static> Job<P, T> {
    /// The work may get so many messages `ahead` of the caller.
    pub fn start(
        settings: Settings,
        ahead: usize,
        work: impl FnOnce(&Options, &SyncSender<Message<P, T>>) -> Fallible<T> + Send + 'static,
    ) -> Fallible<Self> {
        let (cancel, progress) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(None)));
        let mut options = settings.options()?.cancel(cancel.clone());
        if settings.progress.is_some() {
            let latest = progress.clone();
            options = options.progress(move |progress| {
                *latest.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
            });
        }
        let (sender, messages) = sync_channel(ahead);
        let search = move || {
            let result = guarded(|| options.install(|| work(&options, &sender))?);
            // If this fails, the caller has gone.
            sender.send(Message::End(result)).ok();
        };
        thread::Builder::new().spawn(search).map_err(|error| Error::Threads(error.to_string()))?;
        let (callback, last_heartbeat) = (settings.progress, Instant::now());
        Ok(Self {
            messages,
            cancel,
            progress,
            callback,
            last_heartbeat,
            process: Some(process::id()),
        })
    }

    /// The next message. An exception from a signal handler or from the callback cancels the search.
    pub fn wait(&mut self, py: Python<'_>) -> PyResult<Message<P, T>> {
        if self.process != Some(process::id()) {
            let cause = "the search has ended, or was begun by another process";
            return Err(Failure::Input(cause.into()).into());
        }
        self.next_message(py).inspect_err(|_| self.stop(py))
    }

    fn next_message(&mut self, py: Python<'_>) -> PyResult<Message<P, T>> {
        loop {
            if self.last_heartbeat.elapsed() >= HEARTBEAT {
                self.last_heartbeat = Instant::now();
                py.check_signals()?;
                self.report(py)?;
            }
            // A message that is at hand is not worth giving up the GIL for.
            let messages = &mut self.messages;
            let at_hand = messages.try_recv();
            match at_hand.or_else(|_| py.detach(move || messages.recv_timeout(HEARTBEAT))) {
                Ok(Message::Part(part)) => return Ok(Message::Part(part)),
                Ok(end) => {
                    self.process = None;
                    return self.report(py).map(|()| end);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::Bug("a search ended with no result".into()).into());
                }
            }
        }
    }

    fn report(&self, py: Python<'_>) -> PyResult<()> {
        let latest = self.progress.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some((callback, progress)) = self.callback.as_ref().zip(latest) {
            let Progress { done, total, depth, no_solution_within, best, memory, .. } = progress;
            callback.call1(py, (done, total, depth, no_solution_within, best, memory))?;
        }
        Ok(())
    }

    /// Cancels the search. One that is slow to notice is left to end by itself.
    pub fn stop(&mut self, py: Python<'_>) {
        self.cancel.store(true, Ordering::Relaxed);
        if self.process.take() == Some(process::id()) {
            let (messages, deadline) = (&mut self.messages, Instant::now() + GRACE);
            let left = move || deadline.saturating_duration_since(Instant::now());
            py.detach(move || while let Ok(Message::Part(_)) = messages.recv_timeout(left()) {});
        }
    }
}

impl<P, T> Drop for Job<P, T> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

//! The keywords that every search takes.

use std::path::PathBuf;
use std::time::Duration;

use klotski::{Metric, Options};
use pyo3::prelude::*;

use crate::failure::{Failure, Fallible};

/// The keywords, as the Python code has checked them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    metric: String,
    threads: Option<usize>,
    memory: Option<usize>,
    timeout: Option<f64>,
    max_states: Option<u64>,
    work_dir: Option<PathBuf>,
    pub progress: Option<Py<PyAny>>,
}

pub fn metric(name: &str) -> Fallible<Metric> {
    choose("metric", name, Metric::ALL.iter().map(|&metric| (metric.name(), metric)))
}

/// The choice that has this name, or a refusal that lists them all.
pub fn choose<T>(
    keyword: &str,
    name: &str,
    choices: impl Iterator<Item = (&'static str, T)>,
) -> Fallible<T> {
    let (names, choices): (Vec<_>, Vec<_>) = choices.unzip();
    let chosen = names.iter().zip(choices).find(|(known, _)| known.eq_ignore_ascii_case(name));
    chosen.map(|(_, choice)| choice).ok_or_else(|| {
        Failure::Input(format!("{keyword} is {name:?}, but must be one of {}", names.join(", ")))
    })
}

impl Settings {
    pub fn metric(&self) -> Fallible<Metric> {
        metric(&self.metric)
    }

    /// A time that is too long to count is no limit.
    pub fn timeout(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.timeout?).ok()
    }

    pub fn options(&self) -> Fallible<Options> {
        let mut options = Options::new().metric(self.metric()?);
        options = self.threads.into_iter().fold(options, Options::threads);
        options = self.memory.into_iter().fold(options, Options::memory);
        options = self.timeout().into_iter().fold(options, Options::timeout);
        options = self.max_states.into_iter().fold(options, Options::max_states);
        Ok(self.work_dir.iter().fold(options, Options::work_dir))
    }
}

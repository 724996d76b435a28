//! JavaScript's options as the library's.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use klotski::formats::{Format, ReadOptions, Remedy, TileGoal};
use klotski::report::BareLook;
use klotski::{Metric, Options, Progress, Usage};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::{Failure, Fallible};

#[wasm_bindgen(raw_module = "./progress.js")]
extern "C" {
    /// Returns whether the search should stop.
    #[wasm_bindgen(js_name = tellProgress)]
    fn tell_progress(progress: &str) -> bool;
}

/// Every option of every function, so that one object can serve several calls.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    format: Option<String>,
    tile_goal: Option<String>,

    pub metric: Metric,
    timeout: Option<f64>,
    memory: Option<f64>,
    max_states: Option<u64>,
    any: bool,
    progress: bool,
    pub stats: bool,
    solutions: bool,
    pub search: Option<bool>,

    pub bare: bool,
    black_and_white: bool,
    no_letters: bool,
}

fn remedy(remedy: Remedy) -> Option<String> {
    match remedy {
        Remedy::Format(format) => Some(format!("the format {:?}", format.name())),
        Remedy::Encoding => Some("the encoding option".into()),
        Remedy::Collection => Some("read()".into()),
        Remedy::TileGoal(goal) => Some(format!("the tile goal {:?}", goal.name())),
        _ => None,
    }
}

impl Settings {
    pub fn new(json: &str) -> Fallible<Self> {
        // By way of a value, since the caller wrote no lines for a message to point at.
        let settings = serde_json::from_str(json).and_then(serde_json::from_value);
        settings.map_err(|error| Failure::new(format_args!("options: {error}")))
    }

    pub fn reading(&self) -> Fallible<ReadOptions> {
        let unknown =
            |option, name| Failure::new(format_args!("options: there is no {option} {name:?}"));
        let mut options = ReadOptions::new().remedies(remedy);
        if let Some(name) = &self.format {
            options = options.format(Format::named(name).ok_or_else(|| unknown("format", name))?);
        }
        if let Some(name) = &self.tile_goal {
            options =
                options.tile_goal(TileGoal::named(name).ok_or_else(|| unknown("tile goal", name))?);
        }
        Ok(options)
    }

    /// For a later stage of a call, which has what is left of the timeout.
    pub fn rest(&self, options: &Options, used: Usage) -> Options {
        let left = self.timeout.map(|seconds| (seconds - used.seconds).max(0.0));
        let left = left.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        left.into_iter().fold(options.clone(), Options::timeout)
    }

    pub fn searching(&self) -> Fallible<Options> {
        let wrong = |option| Failure::new(format_args!("options: {option} must be above 0"));
        let mut options = Options::new()
            .metric(self.metric)
            .any_solution(self.any)
            .exit_solutions(self.solutions);
        if let Some(seconds) = self.timeout {
            let seconds = Some(seconds).filter(|&it| it > 0.0).ok_or_else(|| wrong("timeout"))?;
            options =
                Duration::try_from_secs_f64(seconds).into_iter().fold(options, Options::timeout);
        }
        if let Some(bytes) = self.memory {
            options = options
                .memory(Some(bytes as usize).filter(|&it| it > 0).ok_or_else(|| wrong("memory"))?);
        }
        options = self.max_states.into_iter().fold(options, Options::max_states);
        if !self.progress {
            return Ok(options);
        }
        let stop = Arc::new(AtomicBool::new(false));
        Ok(options.cancel(stop.clone()).progress(move |progress| {
            let Progress { done, depth, no_solution_within, best, .. } = progress;
            let told = json!({"done": done, "depth": depth, "no_solution_within": no_solution_within, "best": best});
            stop.fetch_or(tell_progress(&told.to_string()), Relaxed);
        }))
    }

    pub fn look(&self) -> BareLook {
        let mut look = BareLook::default();
        (look.black_and_white, look.no_letters) = (self.black_and_white, self.no_letters);
        look
    }
}

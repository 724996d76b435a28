//! Progress on standard error, if that is a terminal.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use indicatif::{
    HumanBytes, HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle,
};
use klotski::{Options, Progress};

use crate::messages::{inform, is_quiet};
use crate::terminal::screen::stderr_width;

fn start(length: Option<u64>, style: ProgressStyle) -> ProgressBar {
    if is_quiet() || !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is sound")
}

/// A bar with an ETA, or a spinner if the total is unknown.
fn bar_style(total: Option<u64>, unit: &str) -> ProgressStyle {
    let is_narrow = stderr_width().is_some_and(|width| width < 80);
    let done = if is_narrow { "{percent}%" } else { "{human_pos}" };
    let template = match total {
        Some(_) => {
            format!("{{wide_bar}} {done} of {{human_len}} {unit}{{msg}}, {{elapsed}}, {{eta}} left")
        }
        None => format!("{{spinner}} {{human_pos}} {unit}{{msg}}, {{elapsed}}"),
    };
    style(&template)
}

/// Runs a census or a draw, with a bar for whatever it counts.
pub fn counting<T>(unit: &'static str, options: Options, search: impl FnOnce(&Options) -> T) -> T {
    let bar = start(Some(0), bar_style(Some(0), unit));
    let (shown, first) = (bar.clone(), Once::new());
    let result = search(&options.progress(move |progress| {
        shown.set_length(progress.total.unwrap_or(0));
        shown.set_position(progress.done);
        shown
            .set_message(progress.best.map(|best| format!(", hardest {best}")).unwrap_or_default());
        first.call_once(|| {
            shown.set_style(bar_style(progress.total, unit));
            // What an earlier run finished says nothing about the rate.
            shown.reset_eta();
        });
    }));
    bar.finish_and_clear();
    result
}

/// As many of the parts, from the first, as fit on a line beside the spinner and the time.
fn fitted(parts: &[String]) -> String {
    let room = stderr_width().map_or(usize::MAX, |width| width - "⠁ , 59m ".chars().count());
    let mut lines = (1..=parts.len()).rev().map(|count| parts[..count].join(", "));
    lines.find(|line| line.len() <= room).unwrap_or_default()
}

/// Adds a spinner, which lasts as long as the options. A level only stores its numbers, and the
/// spinner's own thread draws them. A proof may never end, so a search that `offers_best` says how to
/// get its solution once it has one.
pub fn with_spinner(options: Options, offers_best: bool) -> Options {
    let latest = Arc::new(Mutex::new(Progress::default()));
    let shown = latest.clone();
    let draw = move |state: &ProgressState, out: &mut dyn Write| {
        let Progress { depth, done, memory, no_solution_within, best, .. } =
            *shown.lock().expect("no panic");
        let rate = HumanCount((done as f64 / state.elapsed().as_secs_f64().max(0.001)) as u64);
        let shortest = no_solution_within.map(|ruled_out| ruled_out + 1);
        let parts = [
            match (shortest, best) {
                (Some(shortest), Some(best)) => format!("optimum {shortest} to {best}"),
                (Some(shortest), None) => format!("optimum {shortest} or more"),
                _ => format!("level {}", depth.unwrap_or(0)),
            },
            format!("{} layouts", HumanCount(done)),
            HumanBytes(memory as u64).to_string(),
            format!("{rate}/s"),
        ];
        out.write_str(&fitted(&parts)).ok();
    };
    let spinner = start(None, style("{spinner} {search}, {elapsed}").with_key("search", draw));
    if spinner.is_hidden() && !offers_best {
        return options;
    }
    let offer = Once::new();
    options.progress(move |progress| {
        *latest.lock().expect("no panic") = progress;
        if let Some(best) = progress.best.filter(|_| offers_best) {
            let found = format_args!(
                "found a solution of length {best}, not yet proved optimal; \
                 Ctrl-C stops and prints the best so far"
            );
            offer.call_once(|| spinner.suspend(|| inform(found)));
        }
    })
}

/// How much of a collection has been read. The reader's thread counts.
#[derive(Default)]
pub struct InputProgress {
    /// Unknown if there is a pipe among the inputs.
    pub total_bytes: Option<u64>,
    pub bytes: AtomicU64,
    pub records: AtomicU64,
}

/// The bar of a batch. The number of puzzles is not known until the input ends, so it is estimated
/// from the bytes.
pub struct BatchBar(Option<(ProgressBar, Arc<InputProgress>)>);

impl BatchBar {
    pub fn hidden() -> Self {
        Self(None)
    }

    pub fn new(reading: Arc<InputProgress>) -> Self {
        let bar = Some(start(reading.total_bytes, bar_style(reading.total_bytes, "puzzles")))
            .filter(|bar| !bar.is_hidden());
        Self(bar.zip(Some(reading)))
    }

    pub fn show(&self, rows: u64) {
        self.refresh();
        self.0.iter().for_each(|(bar, _)| bar.set_position(rows));
    }

    pub fn refresh(&self) {
        if let Some((bar, reading)) = &self.0
            && let Some(total) = reading.total_bytes
        {
            let scale = total as f64 / reading.bytes.load(Relaxed).max(1) as f64;
            bar.set_length((reading.records.load(Relaxed) as f64 * scale.max(1.0)) as u64);
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some((bar, _)) => bar.suspend(print),
            None => print(),
        }
    }
}

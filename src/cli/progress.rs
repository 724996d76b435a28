//! Progress on standard error, if that is a terminal.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::{
    HumanBytes, HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle,
};

use crate::search::{Context, Progress};

fn start(length: Option<u64>, style: ProgressStyle) -> ProgressBar {
    if !io::stderr().is_terminal() {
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
pub fn bar(total: Option<u64>, unit: &str) -> ProgressBar {
    let template = match total {
        Some(_) => {
            format!("{{bar:30}} {{human_pos}} of {{human_len}} {unit}, {{elapsed}}, {{eta}} left")
        }
        None => format!("{{spinner}} {{human_pos}} {unit}, {{elapsed}}"),
    };
    start(total, style(&template))
}

/// Follows one search. A level only stores three numbers; the spinner's own thread draws them.
pub fn levels(context: &mut Context) -> ProgressBar {
    let latest = Arc::new([0, 0, 0].map(AtomicU64::new));
    let shown = latest.clone();
    let draw = move |state: &ProgressState, out: &mut dyn Write| {
        let [depth, states, memory] = shown.each_ref().map(|number| number.load(Relaxed));
        let rate = HumanCount((states as f64 / state.elapsed().as_secs_f64().max(0.001)) as u64);
        write!(
            out,
            "level {depth}, {} layouts, {rate}/s, {}",
            HumanCount(states),
            HumanBytes(memory)
        )
        .ok();
    };
    let spinner = start(None, style("{spinner} {search}, {elapsed}").with_key("search", draw));
    if !spinner.is_hidden() {
        context.progress = Some(Arc::new(move |Progress { depth, states, memory }| {
            latest
                .iter()
                .zip([depth.into(), states, memory as u64])
                .for_each(|(to, number)| to.store(number, Relaxed));
        }));
    }
    spinner
}

//! Charts as rectangles on labelled axes, in the units of the SVG that draws them.

use askama::Template;

use crate::common::histogram::Histogram;
use crate::common::text::{counted, grouped};

/// The plotting area within a 480 by 280 picture.
const LEFT: f64 = 62.0;
const TOP: f64 = 12.0;
const WIDTH: f64 = 404.0;
const HEIGHT: f64 = 220.0;

/// Runs from 0 to `end`.
pub struct Axis {
    label: String,
    end: f64,
    ticks: Vec<(f64, String)>,
    /// Whether `end` and the ticks are places, as [`log_place`] gives them, and not amounts.
    is_logarithmic: bool,
}

/// The place of an amount on a logarithmic axis, where even 1 has some height.
fn log_place(amount: f64) -> f64 {
    (2.0 * amount).log10().max(0.0)
}

/// `2500000` as `2.5M`.
pub fn brief(value: f64) -> String {
    let (scale, unit) = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(scale, _)| value >= scale)
        .unwrap_or((1.0, ""));
    format!("{}{unit}", (value / scale * 100.0).round() / 100.0)
}

impl Axis {
    /// For amounts: it ends on a round number.
    pub fn amounts(label: impl Into<String>, most: u64) -> Self {
        let power = 10u64.pow((most / 5).max(1).ilog10());
        let step = [1, 2, 5, 10]
            .map(|factor| factor * power)
            .into_iter()
            .find(|step| most <= 6 * step)
            .unwrap_or(power);
        let steps = most.div_ceil(step).max(1);
        let ticks = (0..=steps).map(|tick| (tick * step) as f64).map(|value| (value, brief(value)));
        let (label, end) = (label.into(), (steps * step) as f64);
        Self { label, end, ticks: ticks.collect(), is_logarithmic: false }
    }

    /// For bars of these heights. It is logarithmic if many of them would otherwise be hairlines.
    pub fn heights(label: &str, counts: &[u64]) -> Self {
        let bars = || counts.iter().copied().filter(|&count| count > 0);
        let most = bars().max().unwrap_or(0);
        if 4 * bars().filter(|&count| count < most / 100).count() > bars().count() {
            return Self::logarithmic(label, counts);
        }
        Self::amounts(label, most)
    }

    /// For bars of these heights: it ends on a power of ten.
    pub fn logarithmic(label: &str, counts: &[u64]) -> Self {
        let top = (counts.iter().copied().fold(2, u64::max) - 1).ilog10() + 1;
        let powers =
            (0..=top).step_by(top.div_ceil(9) as usize).map(|power| 10f64.powi(power as i32));
        Self {
            label: format!("{label} (logarithmic scale)"),
            end: log_place(10f64.powi(top as i32)),
            ticks: powers.map(|amount| (log_place(amount), brief(amount))).collect(),
            is_logarithmic: true,
        }
    }

    /// For the values below `count`: each takes a unit of length, with its tick in the middle.
    pub fn slots(label: impl Into<String>, count: usize) -> Self {
        let Self { label, ticks, .. } = Self::amounts(label, count as u64);
        let ticks = ticks.into_iter().filter(|(value, _)| *value < count as f64);
        Self {
            label,
            end: count.max(1) as f64,
            ticks: ticks.map(|(value, text)| (value + 0.5, text)).collect(),
            is_logarithmic: false,
        }
    }

    /// Writes each tick as `name` does, given the number of its slot.
    pub fn named(mut self, name: impl Fn(usize) -> String) -> Self {
        self.ticks.iter_mut().for_each(|(value, text)| *text = name(*value as usize));
        self
    }
}

struct Mark {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    /// From 0 to 1.
    strength: f64,
    tip: String,
}

#[derive(Template)]
#[template(path = "plot.html", config = "src/report/html/askama.toml")]
pub struct Plot {
    title: String,
    pub note: String,
    x: Axis,
    y: Axis,
    marks: Vec<Mark>,
    line: Vec<(f64, f64)>,
}

impl askama::filters::HtmlSafe for Plot {}

/// `3`, or `3 to 5` for the values from `first` up to `end`.
pub fn span(first: usize, end: usize) -> String {
    if first + 1 >= end {
        grouped(first)
    } else {
        format!("{} to {}", grouped(first), grouped(end - 1))
    }
}

impl Plot {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), note: String::new(), x, y, marks: Vec::new(), line: Vec::new() }
    }

    /// A histogram of `counts` of `things`.
    pub fn bars(title: &str, across: impl Into<String>, things: &str, counts: &[u64]) -> Self {
        Self::bars_on(Axis::heights, title, across, things, counts)
    }

    /// The same, with a choice of the upright `axis`.
    pub fn bars_on(
        axis: fn(&str, &[u64]) -> Axis,
        title: &str,
        across: impl Into<String>,
        things: &str,
        counts: &[u64],
    ) -> Self {
        let (bins, width) = Histogram::from(counts).binned(200);
        let up = if width == 1 { things.to_owned() } else { format!("{things} in each {width}") };
        let up = axis(&up, &bins);
        let mut plot = Self::new(title, Axis::slots(across, counts.len()), up);
        for (index, &count) in bins.iter().enumerate().filter(|(_, count)| **count > 0) {
            let (first, end) = (index * width, counts.len().min(index * width + width));
            plot.bar(
                (first, end),
                count,
                format!("{}: {}", span(first, end), counted(count, things)),
            );
        }
        plot
    }

    pub fn bar(&mut self, (first, end): (usize, usize), count: u64, tip: String) {
        let gap = 0.08 * (end - first) as f64;
        let top = if self.y.is_logarithmic { log_place(count as f64) } else { count as f64 };
        self.mark((first as f64 + gap, end as f64 - gap), (0.0, top), 1.0, tip);
    }

    /// A rectangle, at least thick enough to see.
    pub fn mark(
        &mut self,
        (left, right): (f64, f64),
        (bottom, top): (f64, f64),
        strength: f64,
        tip: String,
    ) {
        let (x, base) = (self.across(left), self.up(bottom));
        let height = (base - self.up(top)).max(1.0);
        self.marks.push(Mark {
            x,
            y: base - height,
            width: self.across(right) - x,
            height,
            strength,
            tip,
        });
    }

    pub fn line_to(&mut self, x: f64, y: f64) {
        self.line.push((self.across(x), self.up(y)));
    }

    fn across(&self, value: f64) -> f64 {
        LEFT + WIDTH * value / self.x.end
    }

    fn up(&self, value: f64) -> f64 {
        TOP + HEIGHT * (1.0 - value / self.y.end)
    }
}

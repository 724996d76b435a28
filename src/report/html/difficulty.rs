//! The charts of a collection's optima, gathered row by row.

use super::plot::{Axis, Plot, span};
use crate::batch::Row;
use crate::common::histogram::Histogram;
use crate::common::text::grouped;
use crate::puzzle::Metric;

/// The most stretches of rows in the chart of difficulty.
const STRETCHES: usize = 200;

/// The solved puzzles among some consecutive rows.
#[derive(Clone, Copy)]
struct Stretch {
    least: u32,
    most: u32,
    sum: u64,
    count: u64,
}

fn joined(a: Option<Stretch>, b: Option<Stretch>) -> Option<Stretch> {
    let join = |(a, b): (Stretch, Stretch)| Stretch {
        least: a.least.min(b.least),
        most: a.most.max(b.most),
        sum: a.sum + b.sum,
        count: a.count + b.count,
    };
    a.zip(b).map(join).or(a).or(b)
}

pub struct Difficulty {
    pub optima: Histogram,
    stretches: Vec<Option<Stretch>>,
    rows_per_stretch: usize,
}

impl Difficulty {
    pub fn new() -> Self {
        Self { optima: Histogram::default(), stretches: Vec::new(), rows_per_stretch: 1 }
    }

    pub fn add(&mut self, row: &Row) {
        if row.row as usize / self.rows_per_stretch >= STRETCHES {
            self.stretches = self
                .stretches
                .chunks(2)
                .map(|pair| joined(pair[0], pair.get(1).copied().flatten()))
                .collect();
            self.rows_per_stretch *= 2;
        }
        let index = row.row as usize / self.rows_per_stretch;
        self.stretches.resize(index + 1, None);
        if let Some(optimal) = row.optimal {
            self.optima.add(optimal as usize, 1);
            self.stretches[index] = joined(
                self.stretches[index],
                Some(Stretch { least: optimal, most: optimal, sum: optimal.into(), count: 1 }),
            );
        }
    }

    /// There are none unless a puzzle was solved.
    pub fn plots(&self, rows: usize, metric: Metric) -> Vec<Plot> {
        let (across, counts) = (format!("optimum in {metric}"), self.optima.counts());
        if counts.is_empty() {
            return Vec::new();
        }
        vec![Plot::bars("Optimal lengths", across, "puzzles", counts), self.in_order(rows, metric)]
    }

    fn in_order(&self, rows: usize, metric: Metric) -> Plot {
        let up = Axis::amounts(
            format!("optimum in {metric}"),
            self.optima.highest().unwrap_or(0) as u64,
        );
        let (mut plot, width) = (
            Plot::new("Difficulty in level order", Axis::slots("row", rows + 1), up),
            self.rows_per_stretch,
        );
        for (index, stretch) in self.stretches.iter().enumerate() {
            let Some(Stretch { least, most, sum, count }) = *stretch else { continue };
            let (first, end) = ((index * width).max(1), (rows + 1).min(index * width + width));
            let tip =
                format!("row {}: {}", span(first, end), span(least as usize, most as usize + 1));
            if width == 1 {
                plot.bar((first, end), most.into(), tip);
            } else {
                plot.mark((first as f64, end as f64), (least.into(), most.into()), 0.35, tip);
                plot.line_to((first + end) as f64 / 2.0, sum as f64 / count as f64);
                plot.note = format!("The range and the mean of each {} rows.", grouped(width));
            }
        }
        plot
    }
}

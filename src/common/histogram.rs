//! Counts of small whole numbers.

use serde::{Deserialize, Serialize};

/// How often each of 0, 1, 2... occurs, up to the highest that does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Histogram(Vec<u64>);

impl Histogram {
    pub(crate) fn add(&mut self, value: usize, times: u64) {
        if self.0.len() <= value {
            self.0.resize(value + 1, 0);
        }
        self.0[value] += times;
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        other.0.iter().enumerate().for_each(|(value, &times)| self.add(value, times));
    }

    /// The count of each value, from 0.
    pub fn counts(&self) -> &[u64] {
        &self.0
    }

    /// How often a value occurs.
    pub fn count(&self, value: usize) -> u64 {
        self.0.get(value).copied().unwrap_or(0)
    }

    /// The sum of the counts.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The highest value that occurs.
    pub fn highest(&self) -> Option<usize> {
        self.0.len().checked_sub(1)
    }

    /// The counts summed into at most `most` bins of equal width, and that width.
    pub fn binned(&self, most: usize) -> (Vec<u64>, usize) {
        let width = self.0.len().div_ceil(most.max(1)).max(1);
        (self.0.chunks(width).map(|bin| bin.iter().sum()).collect(), width)
    }

    /// The mean of the values.
    pub fn mean(&self) -> f64 {
        let sum: f64 =
            self.0.iter().enumerate().map(|(value, &times)| value as f64 * times as f64).sum();
        sum / self.total().max(1) as f64
    }
}

/// From the count of each value.
impl From<&[u64]> for Histogram {
    fn from(counts: &[u64]) -> Self {
        Self(
            counts[..counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)].into(),
        )
    }
}

impl FromIterator<usize> for Histogram {
    fn from_iter<I: IntoIterator<Item = usize>>(values: I) -> Self {
        let mut histogram = Self::default();
        values.into_iter().for_each(|value| histogram.add(value, 1));
        histogram
    }
}

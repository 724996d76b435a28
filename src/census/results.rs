//! What a census finds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sets::PieceCounts;
use crate::analysis::RatedBoard;
use crate::histogram::Histogram;

/// The most layouts that are drawn as `hardest`. The last of `distances` counts them all.
pub const MOST_HARDEST: usize = 16;

/// The figures of one piece set, or of several together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub layouts: u64,
    pub components: u64,
    pub largest_component: u64,
    pub solvable: u64,
    pub distances: Histogram,
    pub hardest: Vec<RatedBoard>,
    /// Pairs of a size and the number of components of that size, ascending.
    pub component_sizes: Vec<(u64, u64)>,
}

impl Totals {
    fn add(&mut self, other: &Self) {
        if other.distances.highest() > self.distances.highest() {
            self.hardest.clear();
        }
        if other.distances.highest() >= self.distances.highest() {
            self.hardest
                .extend(other.hardest.iter().take(MOST_HARDEST - self.hardest.len()).cloned());
        }
        self.layouts += other.layouts;
        self.components += other.components;
        self.largest_component = self.largest_component.max(other.largest_component);
        self.solvable += other.solvable;
        self.distances.merge(&other.distances);
    }
}

/// Sums the counts of equal sizes.
pub fn by_size(counts: impl Iterator<Item = (u64, u64)>) -> Vec<(u64, u64)> {
    let mut sizes = BTreeMap::new();
    counts.for_each(|(size, count)| *sizes.entry(size).or_default() += count);
    sizes.into_iter().collect()
}

/// Layouts that can all reach each other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Component {
    pub size: u64,
    pub solvable: bool,
    /// The distance of `board`, if it can be solved.
    pub distance: Option<u32>,
    /// Its hardest layout, or any one if it cannot be solved.
    pub board: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetResult {
    #[serde(flatten)]
    pub pieces: PieceCounts,
    #[serde(flatten)]
    pub totals: Totals,
    /// Largest first, if asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component_list: Option<Vec<Component>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Census {
    #[serde(flatten)]
    pub totals: Totals,
    pub sets: Vec<SetResult>,
}

impl Census {
    pub fn new(mut sets: Vec<SetResult>) -> Self {
        sets.sort_unstable_by_key(|set| set.pieces);
        let component_sizes =
            by_size(sets.iter().flat_map(|set| set.totals.component_sizes.iter().copied()));
        let mut totals = Totals { component_sizes, ..Totals::default() };
        sets.iter().for_each(|set| totals.add(&set.totals));
        Self { totals, sets }
    }
}

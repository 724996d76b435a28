//! Which levels a pack should have.

use rand::RngExt;

use crate::common::error::Stop;
use crate::common::random::Random;
use crate::piece_sets::{CensusError, Counts};
use crate::puzzle::Puzzle;
use crate::run::memory::{Budget, Lease};

/// A quota, the empty list of its winners, and its shortfall.
const QUOTA_BYTES: usize = 512;
/// A level, with its family and its piece set.
const LEVEL_BYTES: usize = 4096;

/// Which puzzles to draw for a pack.
#[derive(Clone, Debug)]
#[must_use]
pub struct Draw {
    distances: Counts,
    count: usize,
    each: bool,
    ramp: bool,
    pub(super) apart: u32,
    pub(super) overlap: Option<u32>,
    pub(super) excluded: Vec<Puzzle>,
    pub(super) minimal: bool,
    pub(super) seed: u64,
}

/// So many levels, each at one of these distances.
pub struct Quota {
    pub distances: Counts,
    pub count: usize,
}

impl Quota {
    /// One of the distances at random, if there are any. With no end to them it is still soon
    /// reached, on a board of so many `cells`.
    pub fn aim(&self, cells: usize, random: &mut Random) -> Option<u32> {
        let near = self.distances.closed(self.distances.least().saturating_add(cells));
        let nth = (near.len() > 0).then(|| random.random_range(0..near.len()))?;
        Some(near.nth(nth).min(u32::MAX as usize / 2) as u32)
    }
}

impl Draw {
    /// So many puzzles in all, whose optima are among `distances`.
    pub fn new(count: usize, distances: impl Into<Counts>) -> Self {
        let distances = distances.into();
        Self {
            distances,
            count,
            each: false,
            ramp: false,
            apart: 0,
            overlap: None,
            excluded: Vec::new(),
            minimal: false,
            seed: 0,
        }
    }

    /// Draws that many for each number or range in the distances, instead.
    pub fn each(self, each: bool) -> Self {
        Self { each, ..self }
    }

    /// Spreads the puzzles evenly over the distances, from the least to the greatest. A range with
    /// no end goes up to the hardest puzzle that there is.
    pub fn ramp(self, ramp: bool) -> Self {
        Self { ramp, ..self }
    }

    /// Keeps each level at least so many moves from every other, and from their mirror images.
    pub fn apart(self, moves: u32) -> Self {
        Self { apart: moves, ..self }
    }

    /// Lets no two levels' solutions share more than `percent` of the shorter one's layouts. Mirror
    /// images count as one layout.
    pub fn overlap(self, percent: u32) -> Self {
        Self { overlap: Some(percent), ..self }
    }

    /// Takes no level that can be reached from one of these puzzles, or from its reflection or
    /// rotation. It may be called again for more.
    pub fn exclude(mut self, puzzles: impl IntoIterator<Item = Puzzle>) -> Self {
        self.excluded.extend(puzzles);
        self
    }

    /// Takes only puzzles that get shorter if any piece that the goal can spare is taken away.
    pub fn minimal(self, minimal: bool) -> Self {
        Self { minimal, ..self }
    }

    /// The same seed gives the same puzzles. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The number of puzzles asked for. A pack has fewer if there are no more to draw from.
    pub fn total(&self) -> usize {
        self.count.saturating_mul(if self.each { self.distances.0.len() } else { 1 })
    }

    /// Whether a layout at the right distance may be turned down.
    pub(super) fn is_choosy(&self) -> bool {
        self.minimal || self.apart > 1 || self.overlap.is_some() || !self.excluded.is_empty()
    }

    /// Whether [`quotas`](Self::quotas) must be told the greatest distance that there is.
    pub(super) fn is_open_ramp(&self) -> bool {
        self.ramp && self.distances.greatest() == usize::MAX
    }

    /// No two quotas share a distance. `lease` grows by what they will take.
    pub(super) fn quotas(
        &self,
        greatest: Option<u32>,
        lease: &mut Lease,
    ) -> Result<Vec<Quota>, CensusError> {
        let mut items = vec![self.distances.clone()];
        if self.each {
            let mut sorted = self.distances.0.clone();
            sorted.sort_by_cached_key(|range| *range.start());
            if sorted.windows(2).any(|pair| pair[1].start() <= pair[0].end()) {
                return Err(CensusError::OverlappingRanges);
            }
            items = self.distances.0.iter().cloned().map(Counts::from).collect();
        }
        if !self.ramp {
            let quota = |distances| Quota { distances, count: self.count };
            return Ok(items.into_iter().map(quota).collect());
        }
        let end = match self.is_open_ramp() {
            true => greatest.ok_or(CensusError::OpenRamp)?,
            false => u32::MAX,
        };
        let mut quotas = Vec::new();
        for distances in items.iter().map(|item| item.closed(end as usize)) {
            let bytes = distances.len().min(self.count).saturating_mul(QUOTA_BYTES);
            lease.grow(bytes).map_err(Stop::from)?;
            quotas.extend(ramp(&distances, self.count));
        }
        Ok(quotas)
    }

    /// The same, easiest first, with a lease that covers all their levels too.
    pub(super) fn rising_quotas(
        &self,
        greatest: Option<u32>,
        budget: &Budget,
    ) -> Result<(Vec<Quota>, Lease), CensusError> {
        let mut lease =
            budget.lease(self.total().saturating_mul(LEVEL_BYTES)).map_err(Stop::from)?;
        let mut quotas = self.quotas(greatest, &mut lease)?;
        quotas.sort_by_cached_key(|quota| quota.distances.least());
        Ok((quotas, lease))
    }
}

/// A quota for each distance that gets any of `count` levels. If there are more distances than
/// levels, the first and the last get one each.
fn ramp(distances: &Counts, count: usize) -> Vec<Quota> {
    let (levels, len) = (count as u128, distances.len() as u128);
    let quota = |nth: u128, count: u128| Quota {
        distances: distances.nth(nth as usize).into(),
        count: count as usize,
    };
    if levels >= len {
        let before = |nth: u128| (nth * levels).div_ceil(len);
        return (0..len).map(|nth| quota(nth, before(nth + 1) - before(nth))).collect();
    }
    let gaps = levels.saturating_sub(1).max(1);
    (0..levels).map(|level| quota((level * (len - 1) + gaps / 2) / gaps, 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_is_even_and_has_both_ends() {
        let pars = |count, distances: &str| {
            let draw = Draw::new(count, distances.parse::<Counts>().unwrap()).ramp(true);
            let quotas = draw.quotas(Some(9), &mut Budget::new(1 << 20).empty_lease()).unwrap();
            Vec::from_iter(
                quotas.iter().flat_map(|quota| vec![quota.distances.nth(0); quota.count]),
            )
        };
        assert_eq!(pars(6, "3..5"), [3, 3, 4, 4, 5, 5]);
        assert_eq!(pars(4, "3..5"), [3, 3, 4, 5]);
        assert_eq!(pars(3, "10..50"), [10, 30, 50]);
        assert_eq!(pars(4, "8,2..3,3..4"), [2, 3, 4, 8]);
        assert_eq!(pars(3, "5.."), [5, 7, 9]);
        assert_eq!(pars(2, "20.."), [20, 20]);
        assert_eq!(pars(1, "5..7"), [5]);
    }
}

//! Tells whether two puzzles are fewer than some number of moves apart.
//!
//! If they are, some layout lies about half way between them. So it is enough to search half that
//! far from each, and to compare what was found.

use crate::common::error::Stop;
use crate::engine::{Query, with_engine};
use crate::puzzle::{Fingerprint, Fingerprinter, Puzzle};
use crate::run::memory::{Lease, bytes_of};
use crate::search::History;

/// The identities of the layouts around a start, which are the same for their mirror images.
///
/// Two puzzles are too near each other exactly when [`all`](Self::all) of one shares a layout with
/// the [`inner`](Self::inner) part of the other.
pub struct Surroundings {
    /// Nearest first.
    layouts: Vec<Fingerprint>,
    inner: usize,
    lease: Lease,
}

impl Surroundings {
    /// For puzzles that should be at least `apart` moves from each other, which is not 0.
    pub fn new(puzzle: &Puzzle, apart: u32, query: &Query) -> Result<Self, Stop> {
        let (Puzzle { family, start, .. }, context) = (puzzle, &query.context);
        let (inner_radius, radius) = ((apart as usize - 1) / 2, apart as usize / 2);
        let hasher = Fingerprinter::new(family);
        let mut found = Self { layouts: Vec::new(), inner: 0, lease: context.budget.empty_lease() };
        with_engine!(family, start, query, engine => {
            let mut search = engine.search(start, History::Drop, context)?;
            loop {
                let each = 2 * (size_of::<Fingerprint>() + size_of::<K>());
                found.lease.grow(bytes_of(search.width(), each))?;
                for (turn, key) in search.pick(&|keys, all| all.extend(keys))?.into_iter().enumerate() {
                    context.check_at(turn)?;
                    found.layouts.push(hasher.identity(&engine.layout(key).0));
                }
                if search.depth() <= inner_radius {
                    found.inner = found.layouts.len();
                }
                if search.depth() == radius || search.is_exhausted() {
                    return Ok(found);
                }
                context.check_states(found.layouts.len() as u64)?;
                search.step(&|_, _| {})?;
            }
        })
    }

    pub fn all(&self) -> &[Fingerprint] {
        &self.layouts
    }

    pub fn inner(&self) -> &[Fingerprint] {
        &self.layouts[..self.inner]
    }
}

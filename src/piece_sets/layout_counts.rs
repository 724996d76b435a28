//! The number of layouts of some piece sets, with no search.

use std::fmt;

use num_bigint::BigUint;
use serde::{Serialize, Serializer};

use super::error::CensusError;
use super::plan::SET_BYTES;
use super::sets::{PieceCounts, PieceSet};
use crate::common::error::{Error, Limit};
use crate::engine::Query;
use crate::puzzle::{Floor, Size};
use crate::run::progress::Usage;
use crate::tables::Tiler;

/// A count of any size. In JSON it is a number up to 2^53, which every reader holds exactly, and a
/// decimal string above that.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LargeCount(BigUint);

impl fmt::Display for LargeCount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for LargeCount {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(&self.0) {
            Ok(count) if count <= 1 << 53 => to.serialize_u64(count),
            _ => to.collect_str(self),
        }
    }
}

/// The layouts of one piece set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SetCount {
    /// Its pieces.
    #[serde(flatten)]
    pub pieces: PieceCounts,
    /// The number of their arrangements.
    pub layouts: LargeCount,
}

/// The layouts of some piece sets. It serialises to the JSON of `census --count-only`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LayoutCounts {
    name: Option<String>,
    #[serde(flatten)]
    size: Size,
    /// Of all the sets together.
    pub layouts: LargeCount,
    /// Each set that has any.
    pub sets: Vec<SetCount>,
    /// What the count used.
    #[serde(skip)]
    pub usage: Usage,
}

impl LayoutCounts {
    pub(super) fn new(
        name: Option<String>,
        wanted: &mut dyn Iterator<Item = PieceSet>,
        query: &Query,
    ) -> Result<Self, CensusError> {
        let (context, mut sets) = (&query.context, Vec::new());
        let stopped = |limit: Limit| CensusError::Search(Error::Stopped(limit));
        let mut lease = context.budget.empty_lease();
        for set in wanted {
            context.check().and(lease.grow(SET_BYTES)).map_err(stopped)?;
            sets.push(set);
        }
        let families = Vec::from_iter(sets.iter().map(|set| &set.family));
        let size = families.first().ok_or(CensusError::NoLayouts)?.size;
        let (mut tiler, mut roots) =
            (Tiler::new(&families, u32::MAX as usize, context), Vec::new());
        for family in families {
            // Unless a gate bars them, the squares may stand on any cells that the rest leave free.
            let squares = family.kinds.iter().position(|kind| kind.is_square());
            let squares = squares.filter(|_| !family.floor.contains(&Floor::Gate));
            let (count, empty) =
                (squares.map_or(0, |kind| family.kinds[kind].count), family.empty_cells());
            let patterns =
                (1..=count).fold(BigUint::from(1u8), |ways, more| ways * (empty + more) / more);
            roots.push((tiler.count(family, squares).map_err(stopped)?.0, patterns));
        }
        let skeletons = tiler.exact_counts();
        let count = |(set, (root, patterns)): (&PieceSet, (_, BigUint))| SetCount {
            pieces: set.counts,
            layouts: LargeCount(patterns * skeletons(root)),
        };
        let sets = sets.iter().zip(roots).map(count).filter(|set| set.layouts.0 > BigUint::ZERO);
        let sets = Vec::from_iter(sets);
        let layouts = LargeCount(sets.iter().map(|set| &set.layouts.0).sum());
        Ok(Self { name, size, layouts, sets, usage: query.usage(0, 0) })
    }

    /// A title, such as `Layouts of the 4x5 board`.
    #[doc(hidden)]
    pub fn heading(&self) -> String {
        let board = || format!("the {}x{} board", self.size.width, self.size.height);
        format!("Layouts of {}", self.name.clone().unwrap_or_else(board))
    }
}

//! The pieces of a puzzle, in the sets that a table takes or leaves whole.

use super::sweep::Room;
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::common::sort::sort_by_number;
use crate::common::subsets::binomial;
use crate::engine::{CellSet, LonePiece, range};
use crate::puzzle::{Cell, Floor, MAX_CELLS, Metric, Puzzle};
use crate::run::parallel;
use crate::search::Context;

/// A piece is taken to be free to go anywhere if it has more ways to go from one corner than the
/// first of these, or than its share of the second.
const MOST_WAYS: usize = 1 << 10;
const WAYS_IN_ALL: usize = 1 << 20;

/// A set of a unit's places, each by its number.
pub type Places = u64;

/// Which pieces can take one another's places: those of one kind that share a range on the bare
/// board. In Rush Hour a range is a lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceRange {
    pub kind: usize,
    pub count: usize,
    /// Ascending.
    pub corners: Vec<Cell>,
}

/// The ranges of each kind in turn.
pub fn ranges(Puzzle { family, start, .. }: &Puzzle) -> Vec<PieceRange> {
    let mut ranges = Vec::<PieceRange>::new();
    for (index, (kind, own)) in family.by_kind(&start.0).enumerate() {
        for corner in own {
            let holds =
                |range: &&mut PieceRange| range.kind == index && range.corners.contains(corner);
            match ranges.iter_mut().find(holds) {
                Some(range) => range.count += 1,
                None => ranges.push(PieceRange {
                    kind: index,
                    count: 1,
                    corners: range(family, kind, &[*corner]),
                }),
            }
        }
    }
    sort_by_number(&mut ranges, |range| range.kind * MAX_CELLS + range.corners[0].index());
    ranges
}

/// One place of a unit.
pub struct Place {
    pub cells: CellSet,
    /// The places that are one step away.
    pub steps: Places,
}

/// Some places and the steps between them: at most 64.
pub struct PlaceGraph {
    pub places: Vec<Place>,
    /// Each difference between the numbers of neighbours, with the places that have such a
    /// neighbour above them. A rectangle has two, and a flood takes a few shifts for each.
    strides: Vec<(u32, Places)>,
}

impl PlaceGraph {
    fn new(
        corners: &[Cell],
        cells: impl Fn(Cell) -> CellSet,
        steps: impl Fn(Cell) -> CellSet,
    ) -> Option<Self> {
        let place =
            |&corner: &Cell| Place { cells: cells(corner), steps: among(corners, steps(corner)) };
        let places: Vec<_> = (corners.len() <= Places::BITS as usize)
            .then(|| corners.iter().map(place).collect())?;
        let stride = |by: u32| {
            let from =
                (0..Places::BITS - by).zip(&places).filter(|(at, place)| place.steps.has(at + by));
            (by, Places::from_indices(from.map(|(at, _)| at)))
        };
        let strides = (1..Places::BITS).map(stride).filter(|&(_, from)| from != 0).collect();
        Some(Self { places, strides })
    }

    /// One place that is in nobody's way.
    pub fn nowhere() -> Self {
        Self { places: vec![Place { cells: CellSet::ZERO, steps: 0 }], strides: Vec::new() }
    }

    /// The cells of the board, as the places of its one empty cell.
    pub fn of_hole(Puzzle { family, .. }: &Puzzle) -> Option<Self> {
        let size = family.size;
        let floor: Vec<_> =
            size.cells().filter(|cell| family.floor[cell.index()] != Floor::Wall).collect();
        let hole = LonePiece::hole(family);
        let steps = |cell| hole.steps(CellSet::of(cell));
        Self::new(&floor, CellSet::of, steps).filter(|_| family.empty_cells() == 1)
    }

    pub fn all(&self) -> Places {
        Places::below(self.places.len() as u32)
    }

    /// The places from which none of `cells` is covered.
    pub fn clear_of(&self, cells: CellSet) -> Places {
        let places = (0..).zip(&self.places).filter(|(_, place)| !place.cells.meets(cells));
        Places::from_indices(places.map(|(number, _)| number))
    }

    /// The places of `within` that steps lead to from `start`.
    #[inline]
    pub fn flood(&self, start: Places, within: Places) -> Places {
        let mut reached = start;
        loop {
            let before = reached;
            for &(by, from) in &self.strides {
                reached |= ((reached & from) << by | reached >> by & from) & within;
                reached |= ((reached & from) << by | reached >> by & from) & within;
            }
            if reached == before || reached == within {
                return reached;
            }
        }
    }
}

/// The numbers in `corners` of those in `some`.
fn among(corners: &[Cell], some: CellSet) -> Places {
    let numbers = (0..Places::BITS).zip(corners).filter(|&(_, &corner)| some.holds(corner));
    Places::from_indices(numbers.map(|(number, _)| number))
}

/// The pieces of one range, with all that a table needs to know of them.
pub struct Unit {
    pub range: PieceRange,
    /// The first of its columns, once a layout's pieces are in the order of their ranges.
    pub column: usize,
    /// For each of its corners, those that one move may lead to or through.
    pub reach: Vec<CellSet>,
    /// Whether its range is at most half of the places that its shape fits, as a lane is.
    pub is_confined: bool,
    /// The cells of one piece.
    pub area: u32,
    /// The corners that the goal wants filled.
    pub wanted: CellSet,
    /// Nothing if there are too many places to share a table.
    pub graph: Option<PlaceGraph>,
}

impl Unit {
    pub fn each(
        puzzle: &Puzzle,
        ranges: &[PieceRange],
        metric: Metric,
        context: &Context,
    ) -> Result<Vec<Self>, Limit> {
        let (family, pieces) = (&puzzle.family, LonePiece::each(&puzzle.family));
        let corners = |range: &PieceRange| CellSet::all(range.corners.iter().copied());
        let mut by_kind = vec![CellSet::ZERO; pieces.len()];
        ranges.iter().for_each(|range| by_kind[range.kind] = by_kind[range.kind] | corners(range));
        let corners_in_all: usize = ranges.iter().map(|range| range.corners.len()).sum();
        let most_ways = (WAYS_IN_ALL / corners_in_all.max(1)).min(MOST_WAYS);
        let units = parallel::map(ranges.iter().enumerate(), |(index, range)| {
            context.check()?;
            let (piece, room) =
                (&pieces[range.kind], Room::new(family, &pieces, &by_kind, range.kind));
            let wanted =
                CellSet::all(family.kinds[range.kind].wanted.iter().copied()) & corners(range);
            let steps = |corner| piece.steps(CellSet::of(corner));
            let graph = PlaceGraph::new(&range.corners, |corner| piece.cells(corner), steps);
            let is_useful = graph.is_some() || wanted != CellSet::ZERO;
            let reach = range.corners.iter().filter(|_| is_useful);
            Ok(Self {
                range: range.clone(),
                column: ranges[..index].iter().map(|range| range.count).sum(),
                reach: reach.map(|&corner| room.reach(piece, corner, metric, most_ways)).collect(),
                is_confined: 2 * range.corners.len()
                    <= family.places(&family.kinds[range.kind]).count(),
                area: piece.cells(Cell(0)).count_ones(),
                wanted,
                graph,
            })
        });
        units.into_iter().collect()
    }

    pub fn is_wanted(&self) -> bool {
        self.wanted != CellSet::ZERO
    }

    pub fn columns(&self) -> std::ops::Range<usize> {
        self.column..self.column + self.range.count
    }

    /// The number of one of its corners.
    pub fn place(&self, corner: Cell) -> usize {
        self.range.corners.partition_point(|&other| other < corner)
    }

    /// The numbers of some of its corners.
    pub fn places(&self, corners: CellSet) -> Places {
        among(&self.range.corners, corners)
    }

    /// The ways to put its pieces on its places, overlapping or not.
    pub fn arrangements(&self) -> u64 {
        binomial(self.range.corners.len(), self.range.count).try_into().unwrap_or(u64::MAX)
    }
}

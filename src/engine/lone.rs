//! The moves of a single piece, on bitboards that hold any board. This is for work that is done
//! once for a puzzle or a solution, where the block generator would be no help.

use crate::common::bits::{Bits, Words};
use crate::puzzle::{Cell, Direction, Family, Kind, MAX_CELLS, Metric, Shape, Size};

/// A set of cells, or of a piece's corners.
pub type CellSet = Words<{ MAX_CELLS / 64 }>;

impl CellSet {
    pub fn of(cell: Cell) -> Self {
        Self::from_words(|index| u64::from(index == cell.index() / 64) << (cell.0 % 64))
    }

    pub fn all(cells: impl IntoIterator<Item = Cell>) -> Self {
        cells.into_iter().fold(Self::ZERO, |all, cell| all | Self::of(cell))
    }

    pub fn iter(self) -> impl Iterator<Item = Cell> {
        self.indices().map(|index| Cell(index as u16))
    }

    pub fn holds(self, cell: Cell) -> bool {
        self.has(cell.0.into())
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::ZERO
    }
}

/// One kind of piece on one board.
pub struct LonePiece {
    /// The cells of a piece at corner 0.
    body: CellSet,
    /// For each [`Direction`], the corners from which the bare board allows a step.
    may_step: [CellSet; 4],
    row: u32,
}

impl LonePiece {
    pub fn new(family: &Family, kind: &Kind) -> Self {
        let may_step = |direction| {
            let can_leave = |&from: &Cell| family.step(kind, from, direction).is_some();
            CellSet::all(family.places(kind).filter(can_leave))
        };
        Self {
            body: CellSet::all(kind.shape.cells(Cell(0))),
            may_step: Direction::ALL.map(may_step),
            // A single row may be as wide as the word, and has no next row to shift to.
            row: u32::from(family.size.width) % CellSet::BITS,
        }
    }

    /// An empty cell, which may be anywhere but in a wall.
    pub fn hole(family: &Family) -> Self {
        let shape = Shape::rectangle(Size { width: 1, height: 1 }, family.size);
        Self::new(family, &Kind { shape, named: true, wanted: Vec::new(), count: 1 })
    }

    /// One for each kind.
    pub fn each(family: &Family) -> Vec<Self> {
        family.kinds.iter().map(|kind| Self::new(family, kind)).collect()
    }

    pub fn cells(&self, corner: Cell) -> CellSet {
        self.body << corner.0.into()
    }

    /// The cells that the piece covers from any of `corners`.
    pub fn cover(&self, corners: CellSet) -> CellSet {
        self.body.indices().fold(CellSet::ZERO, |cells, offset| cells | corners << offset)
    }

    /// The corners from which the piece would cover none of `taken`.
    pub fn clear_of(&self, taken: CellSet) -> CellSet {
        !self.body.indices().fold(CellSet::ZERO, |corners, offset| corners | taken >> offset)
    }

    fn sideways(&self, corners: CellSet) -> CellSet {
        let allowed = |direction| corners & self.may_step[direction as usize];
        allowed(Direction::Left) >> 1 | allowed(Direction::Right) << 1
    }

    fn upright(&self, corners: CellSet) -> CellSet {
        let allowed = |direction| corners & self.may_step[direction as usize];
        allowed(Direction::Up) >> self.row | allowed(Direction::Down) << self.row
    }

    /// The corners that are one step from any of `corners`, on the bare board.
    pub fn steps(&self, corners: CellSet) -> CellSet {
        self.sideways(corners) | self.upright(corners)
    }

    /// `from`, and the corners that one move leads to through `fits`.
    pub fn reach(&self, from: CellSet, fits: CellSet, metric: Metric) -> CellSet {
        let flood = |step: &dyn Fn(CellSet) -> CellSet| {
            let (mut reached, mut edge) = (from, from);
            while edge != CellSet::ZERO {
                edge = step(edge) & fits & !reached;
                reached = reached | edge;
            }
            reached
        };
        match metric {
            Metric::Steps => from | self.steps(from) & fits,
            Metric::Slides => flood(&|at| self.sideways(at)) | flood(&|at| self.upright(at)),
            Metric::Moves => flood(&|at| self.steps(at)),
        }
    }

    /// The corners on one shortest way through `fits`, both ends included. Nothing is shorter than a
    /// straight way, so this suits every metric.
    pub fn way(&self, from: Cell, to: Cell, fits: CellSet) -> CellSet {
        let rings = self.rings(CellSet::of(from), fits).take_while(|ring| !ring.holds(to));
        let (mut at, mut way) = (CellSet::of(to), CellSet::of(to));
        for &ring in rings.collect::<Vec<_>>().iter().rev() {
            at = CellSet::of((self.steps(at) & ring).iter().next().expect("there is a way"));
            way = way | at;
        }
        way
    }

    /// The corners that are no steps from `from`, then those that are one step, and so on.
    pub fn rings(&self, from: CellSet, fits: CellSet) -> impl Iterator<Item = CellSet> {
        let next = move |&(ring, seen): &(CellSet, CellSet)| {
            let next = self.steps(ring) & fits & !seen;
            (next != CellSet::ZERO).then_some((next, seen | next))
        };
        std::iter::successors(Some((from, from)), next).map(|(ring, _)| ring)
    }
}

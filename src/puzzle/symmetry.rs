//! The symmetry group of a board, and how it acts on families and layouts.

use std::ops::Range;

use super::family::{Family, Kind, Layout};
use super::geometry::{Cell, Shape, Size};

/// A reflection or a rotation. With the identity, those that map a board onto itself form a group:
/// the rectangle's, of four, or the square's, of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    LeftRight,
    TopBottom,
    HalfTurn,
    Diagonal,
    Antidiagonal,
    Clockwise,
    Anticlockwise,
}

impl Symmetry {
    /// A search folds by the first that suits it, so this order is part of the work folder's format.
    pub const ALL: [Self; 7] = {
        use Symmetry::*;
        [LeftRight, TopBottom, HalfTurn, Diagonal, Antidiagonal, Clockwise, Anticlockwise]
    };

    /// Whether doing it twice changes nothing.
    pub fn is_own_inverse(self) -> bool {
        !matches!(self, Self::Clockwise | Self::Anticlockwise)
    }

    /// Whether it is a reflection in a line, and not a rotation.
    pub fn is_mirror(self) -> bool {
        self.is_own_inverse() && self != Self::HalfTurn
    }

    /// The size of a board's image.
    pub fn size(self, board: Size) -> Size {
        match self {
            Self::LeftRight | Self::TopBottom | Self::HalfTurn => board,
            _ => Size { width: board.height, height: board.width },
        }
    }

    /// Where a box of size `inner` at `corner` lands.
    pub fn corner(self, corner: Cell, inner: Size, board: Size) -> Cell {
        let (top, left) = board.row_and_column(corner);
        let (bottom, right) = (board.height - inner.height - top, board.width - inner.width - left);
        let board = self.size(board);
        match self {
            Self::LeftRight => board.cell(top, right),
            Self::TopBottom => board.cell(bottom, left),
            Self::HalfTurn => board.cell(bottom, right),
            Self::Diagonal => board.cell(left, top),
            Self::Antidiagonal => board.cell(right, bottom),
            Self::Clockwise => board.cell(left, bottom),
            Self::Anticlockwise => board.cell(right, top),
        }
    }

    fn cell(self, cell: Cell, board: Size) -> Cell {
        self.corner(cell, Size { width: 1, height: 1 }, board)
    }

    fn shape(self, shape: &Shape, board: Size) -> Shape {
        let mut cells: Vec<_> = shape.cells(Cell(0)).map(|cell| self.cell(cell, board)).collect();
        cells.sort_unstable();
        Shape::of(&cells, self.size(board)).0
    }
}

/// A symmetry, as it acts on the layouts of one family.
#[derive(Clone, Debug)]
pub struct Transform {
    pub symmetry: Symmetry,
    /// For each kind of the image, the kind that turns into it.
    pub sources: Vec<usize>,
    /// Where each cell goes.
    cells: Vec<Cell>,
    /// For each kind: its share of a layout, and how far from a corner the cell lies that turns into
    /// the image's corner.
    shares: Vec<(Range<usize>, u16)>,
}

impl Transform {
    pub fn image(&self, layout: &[Cell]) -> Layout {
        let mut image = layout.to_vec();
        self.write_image(layout, &mut image);
        Layout(image)
    }

    pub fn write_image(&self, layout: &[Cell], mut image: &mut [Cell]) {
        for (share, offset) in self.sources.iter().map(|&source| &self.shares[source]) {
            let turned = image.split_off_mut(..share.len()).expect("both layouts are as long");
            // An insertion sort without branches, since the order is a toss-up.
            for (filled, corner) in layout[share.clone()].iter().enumerate() {
                let mut corner = self.cells[usize::from(corner.0 + offset)];
                for earlier in &mut turned[..filled] {
                    (*earlier, corner) = (corner.min(*earlier), corner.max(*earlier));
                }
                turned[filled] = corner;
            }
        }
    }

    /// The corner that the image of a piece of the `source` kind has.
    pub fn corner(&self, source: usize, corner: Cell) -> Option<Cell> {
        self.cells.get(usize::from(corner.0 + self.shares[source].1)).copied()
    }

    pub fn cell(&self, cell: Cell) -> Cell {
        self.cells[cell.index()]
    }
}

impl Family {
    /// The image of this family under each symmetry of its board, with the way to map its layouts.
    pub fn images(&self) -> impl Iterator<Item = (Self, Transform)> {
        let fitting = Symmetry::ALL.into_iter().filter(|each| each.size(self.size) == self.size);
        fitting.map(|symmetry| self.image(symmetry))
    }

    /// The family's own group, but for the identity: what maps the board, the pieces and the goal
    /// onto themselves.
    pub fn symmetries(&self) -> impl Iterator<Item = Transform> {
        self.images().filter_map(move |(image, transform)| (image == *self).then_some(transform))
    }

    /// Those of [`symmetries`](Self::symmetries) that pair layouts off, so that a search can fold.
    pub fn folds(&self) -> impl Iterator<Item = Transform> {
        self.symmetries().filter(|transform| transform.symmetry.is_own_inverse())
    }

    pub fn image(&self, symmetry: Symmetry) -> (Self, Transform) {
        let size = self.size;
        let turn = |kind: &Kind| {
            let corner = |&cell| symmetry.corner(cell, kind.shape.size, size);
            let mut wanted: Vec<_> = kind.wanted.iter().map(corner).collect();
            wanted.sort_unstable();
            Kind { shape: symmetry.shape(&kind.shape, size), wanted, ..*kind }
        };
        let mut turned: Vec<_> = self.kinds.iter().map(turn).zip(0..).collect();
        turned.sort_unstable();
        let (kinds, sources) = turned.into_iter().unzip();
        let cells: Vec<_> = size.cells().map(|cell| symmetry.cell(cell, size)).collect();
        let mut floor = self.floor.clone();
        cells.iter().zip(&self.floor).for_each(|(cell, &own)| floor[cell.index()] = own);
        let mut first = 0;
        let share = |kind: &Kind| {
            let Size { width, height } = kind.shape.size;
            let ends = [0, height - 1]
                .into_iter()
                .flat_map(|row| [0, width - 1].map(|column| size.cell(row, column)));
            let least = ends.min_by_key(|end| cells[end.index()]).expect("a box has corners");
            first += kind.count;
            (first - kind.count..first, least.0)
        };
        let shares = self.kinds.iter().map(share).collect();
        (
            Self { size: symmetry.size(size), floor, kinds, axis: self.axis },
            Transform { symmetry, sources, cells, shares },
        )
    }
}

//! A puzzle without its start or its letters: all that fixes the graph of layouts.

use super::geometry::{Cell, Direction, Reflection, Shape, Size};

/// What a cell is when no piece stands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Floor {
    Open,
    Wall,
    /// Open only to the pieces that the goal names.
    Gate,
}

impl Floor {
    pub fn from_mark(mark: char) -> Option<Self> {
        [Self::Open, Self::Wall, Self::Gate].into_iter().find(|floor| floor.mark() == mark)
    }

    pub fn mark(self) -> char {
        ['.', '#', '-'][self as usize]
    }
}

/// Pieces that are alike. A piece that the goal names is a kind of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind {
    pub shape: Shape,
    pub named: bool,
    /// The corners at which the goal wants a piece of this kind, ascending.
    pub wanted: Vec<Cell>,
    pub count: usize,
}

impl Kind {
    /// Whether they differ only in number.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.shape, self.named, &self.wanted) == (&other.shape, other.named, &other.wanted)
    }

    /// Whether these are the 1x1 pieces that the goal does not name.
    pub fn is_square(&self) -> bool {
        !self.named && self.shape.offsets.len() == 1
    }
}

/// The corner of every piece: kind after kind, ascending within a kind. So two layouts are the same
/// state exactly when they are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout(pub Vec<Cell>);

/// A board, a set of pieces, the rules and a goal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Family {
    pub size: Size,
    pub floor: Vec<Floor>,
    /// Ascending, so that neither letters nor the start show in the order.
    pub kinds: Vec<Kind>,
    /// Whether long straight pieces keep to their axis.
    pub axis: bool,
}

impl Family {
    pub fn has_goal(&self) -> bool {
        self.kinds.iter().any(|kind| !kind.wanted.is_empty())
    }

    /// The kind of each place in a [`Layout`].
    pub fn pieces(&self) -> impl Iterator<Item = &Kind> + Clone {
        self.kinds.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.count))
    }

    /// Each kind with its share of `corners`.
    pub fn by_kind<'a>(
        &'a self,
        mut corners: &'a [Cell],
    ) -> impl Iterator<Item = (&'a Kind, &'a [Cell])> {
        self.kinds.iter().map(move |kind| {
            let (own, rest) = corners.split_at(kind.count);
            corners = rest;
            (kind, own)
        })
    }

    /// The layout of pieces that are grouped by kind, in any order within one.
    pub fn layout(&self, mut corners: Vec<Cell>) -> Layout {
        let mut at = 0;
        for kind in &self.kinds {
            corners[at..at + kind.count].sort_unstable();
            at += kind.count;
        }
        Layout(corners)
    }

    pub fn meets_goal(&self, corners: &[Cell]) -> bool {
        let met = |(kind, own): (&Kind, &[Cell])| kind.wanted.iter().all(|cell| own.contains(cell));
        self.has_goal() && self.by_kind(corners).all(met)
    }

    /// Whether a piece of `kind` may stand at `corner` on the bare board.
    pub fn admits(&self, kind: &Kind, corner: Cell) -> bool {
        self.size.holds(kind.shape.size, corner)
            && kind.shape.cells(corner).all(|cell| match self.floor[cell.index()] {
                Floor::Open => true,
                Floor::Wall => false,
                Floor::Gate => kind.named,
            })
    }

    /// Every corner that [`admits`](Self::admits) the kind.
    pub fn places(&self, kind: &Kind) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(move |&corner| self.admits(kind, corner))
    }

    /// Where one step takes a piece on the bare board, if it may take that step.
    pub fn step(&self, kind: &Kind, from: Cell, direction: Direction) -> Option<Cell> {
        let to = self.size.step(from, direction)?;
        (self.allows(kind, direction) && self.admits(kind, to)).then_some(to)
    }

    /// Whether the rules let a piece of `kind` slide in `direction`.
    pub fn allows(&self, kind: &Kind, direction: Direction) -> bool {
        let Size { width, height } = kind.shape.size;
        let (along, across) =
            if direction.is_vertical() { (height, width) } else { (width, height) };
        !(self.axis && along == 1 && across > 1)
    }

    /// Whether a drawing of the layout would hide a gate, and so be of another puzzle.
    pub fn hides_gate(&self, corners: &[Cell]) -> bool {
        let mut cells =
            self.pieces().zip(corners).flat_map(|(kind, &corner)| kind.shape.cells(corner));
        cells.any(|cell| self.floor[cell.index()] == Floor::Gate)
    }

    /// The cells that are neither walls nor covered, the same number in every layout.
    pub fn empty_cells(&self) -> usize {
        let covered: usize = self.pieces().map(|kind| kind.shape.offsets.len()).sum();
        self.floor.iter().filter(|&&floor| floor != Floor::Wall).count() - covered
    }

    /// This family turned over, and the way to turn its layouts.
    pub fn reflected(&self, reflection: Reflection) -> (Self, Mirror) {
        let size = self.size;
        let turn = |kind: &Kind| {
            let corner = |&cell| reflection.corner(cell, kind.shape.size, size);
            let mut wanted: Vec<_> = kind.wanted.iter().map(corner).collect();
            wanted.sort_unstable();
            Kind { shape: reflection.shape(&kind.shape, size), wanted, ..*kind }
        };
        let mut turned: Vec<_> = self.kinds.iter().map(turn).zip(0..).collect();
        turned.sort_unstable();
        let (kinds, sources) = turned.into_iter().unzip();
        let floor = size.cells().map(|cell| self.floor[reflection.cell(cell, size).index()]);
        (
            Self { size, floor: floor.collect(), kinds, axis: self.axis },
            Mirror { reflection, sources },
        )
    }

    /// The board with each piece, marked as in `marks`, at its corner.
    pub fn draw(&self, marks: &[char], corners: &[Cell]) -> Vec<String> {
        let mut cells: Vec<_> = self.floor.iter().map(|floor| floor.mark()).collect();
        for ((kind, &corner), &mark) in self.pieces().zip(corners).zip(marks) {
            kind.shape.cells(corner).for_each(|cell| cells[cell.index()] = mark);
        }
        self.rows(&cells)
    }

    pub fn rows(&self, cells: &[char]) -> Vec<String> {
        cells.chunks(self.size.width.into()).map(String::from_iter).collect()
    }

    /// Every layout that a sequence of the family's own `mirrors` makes of this one, itself first.
    /// They are written to `images`, so that a caller with many layouts allocates once.
    pub fn images<'a>(
        &self,
        mirrors: &[Mirror],
        layout: &[Cell],
        images: &'a mut Vec<Cell>,
    ) -> impl Iterator<Item = &'a [Cell]> + use<'a> {
        let (len, mut next) = (layout.len(), 0);
        images.clear();
        images.extend_from_slice(layout);
        while next < images.len() {
            for mirror in mirrors {
                let known = images.len();
                images.resize(known + len, Cell(0));
                let (earlier, image) = images.split_at_mut(known);
                mirror.write_image(self, &earlier[next..next + len], image);
                if earlier.chunks(len).any(|other| other == image) {
                    images.truncate(known);
                }
            }
            // A single mirror only leads back.
            next = if mirrors.len() > 1 { next + len } else { images.len() };
        }
        images.chunks(len)
    }

    /// A description that is the same for equal families in every release.
    pub fn signature(&self) -> String {
        let floor: String = self.floor.iter().map(|floor| floor.mark()).collect();
        let mut text = format!("{} {floor} {}", self.size.width, self.axis);
        for Kind { shape, named, wanted, count } in &self.kinds {
            let numbers = shape.offsets.iter().map(|offset| format!(" {offset}"));
            let wanted = wanted.iter().map(|corner| format!(" @{}", corner.0));
            text += &format!(" | {count} {named}{}", numbers.chain(wanted).collect::<String>());
        }
        text
    }

    /// The reflections that map the board, the pieces and the goal onto themselves.
    pub fn mirrors(&self) -> impl Iterator<Item = Mirror> {
        let turned = Reflection::of(self.size).iter().map(|&reflection| self.reflected(reflection));
        turned.filter_map(move |(image, mirror)| (image == *self).then_some(mirror))
    }
}

/// A reflection, as it acts on the layouts of one family.
#[derive(Clone, Debug)]
pub struct Mirror {
    pub reflection: Reflection,
    /// For each kind of the image, the kind that turns into it.
    pub sources: Vec<usize>,
}

impl Mirror {
    pub fn image(&self, family: &Family, layout: &[Cell]) -> Layout {
        let mut image = layout.to_vec();
        self.write_image(family, layout, &mut image);
        Layout(image)
    }

    fn write_image(&self, family: &Family, layout: &[Cell], mut image: &mut [Cell]) {
        for &source in &self.sources {
            let (kind, own) = family.by_kind(layout).nth(source).expect("the family has that kind");
            let turned = image.split_off_mut(..own.len()).expect("both layouts are as long");
            for (turned, &corner) in turned.iter_mut().zip(own) {
                *turned = self.reflection.corner(corner, kind.shape.size, family.size);
            }
            turned.sort_unstable();
        }
    }
}

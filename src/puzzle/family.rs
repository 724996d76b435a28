//! A puzzle without its start or its letters: all that fixes the graph of layouts.

use std::fmt::Write;

use smallvec::SmallVec;

use super::geometry::{Cell, Direction, Shape, Size};

/// The mark of each cell.
type Canvas = SmallVec<[char; 64]>;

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

    /// Whether every piece is 1x1.
    pub fn has_only_tiles(&self) -> bool {
        self.kinds.iter().all(|kind| kind.shape.offsets.len() == 1)
    }

    /// The kind of each place in a [`Layout`].
    pub fn pieces(&self) -> impl Iterator<Item = &Kind> + Clone {
        self.kinds.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.count))
    }

    /// The same, by each kind's index.
    pub fn kind_indices(&self) -> Vec<usize> {
        let kinds = self.kinds.iter().enumerate();
        kinds.flat_map(|(index, kind)| std::iter::repeat_n(index, kind.count)).collect()
    }

    /// The family with its squares taken off. Families that share this are *siblings*.
    pub fn without_squares(&self) -> Self {
        let kinds = self.kinds.iter().filter(|kind| !kind.is_square() || !kind.wanted.is_empty());
        Self { kinds: kinds.cloned().collect(), floor: self.floor.clone(), ..*self }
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
        self.sort_alike(&mut corners);
        Layout(corners)
    }

    /// The same in place.
    pub fn sort_alike(&self, corners: &mut [Cell]) {
        let mut at = 0;
        for kind in &self.kinds {
            corners[at..at + kind.count].sort_unstable();
            at += kind.count;
        }
    }

    /// The piece of `before` that stands elsewhere in `after`, and where. Alike pieces may come in
    /// any order in either.
    pub fn difference(&self, before: &[Cell], after: &[Cell]) -> Option<(usize, Cell)> {
        let mut first = 0;
        for ((_, old), (_, new)) in self.by_kind(before).zip(self.by_kind(after)) {
            if let Some(&to) = new.iter().find(|cell| !old.contains(cell)) {
                return Some((
                    first + old.iter().take_while(|cell| new.contains(cell)).count(),
                    to,
                ));
            }
            first += old.len();
        }
        None
    }

    /// The one layout that meets the goal, if that places every piece.
    pub fn goal_layout(&self) -> Option<Layout> {
        let is_whole = self.kinds.iter().all(|kind| kind.wanted.len() == kind.count);
        is_whole.then(|| Layout(self.kinds.iter().flat_map(|kind| kind.wanted.clone()).collect()))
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

    /// The board with each piece, marked as in `marks`, at its corner.
    pub fn draw(&self, marks: &[char], corners: &[Cell]) -> Vec<String> {
        let mut rows = Vec::new();
        self.draw_over(marks, corners, &mut rows);
        rows
    }

    /// The same in place of some old `rows`.
    pub fn draw_over(&self, marks: &[char], corners: &[Cell], rows: &mut Vec<String>) {
        let mut cells = Canvas::from_iter(self.floor.iter().map(|floor| floor.mark()));
        for ((kind, &corner), &mark) in self.pieces().zip(corners).zip(marks) {
            kind.shape.cells(corner).for_each(|cell| cells[cell.index()] = mark);
        }
        self.write_rows(&cells, rows);
    }

    /// The one named piece where it is wanted, in place of some old `rows`. `None` if no piece is named.
    pub fn draw_default_goal_over(&self, marks: &[char], rows: &mut Vec<String>) -> Option<()> {
        let (kind, &mark) = self.pieces().zip(marks).find(|(kind, _)| kind.named)?;
        let mut cells = Canvas::from_elem('.', self.size.area());
        kind.shape.cells(kind.wanted[0]).for_each(|cell| cells[cell.index()] = mark);
        self.write_rows(&cells, rows);
        Some(())
    }

    fn write_rows(&self, cells: &[char], rows: &mut Vec<String>) {
        rows.resize(self.size.height.into(), String::new());
        for (row, cells) in rows.iter_mut().zip(cells.chunks(self.size.width.into())) {
            row.clear();
            row.extend(cells);
        }
    }

    /// The same for equal families. Work folders and shard files store hashes of it.
    pub fn signature(&self) -> String {
        let floor: String = self.floor.iter().map(|floor| floor.mark()).collect();
        let mut text = format!("{} {floor} {}", self.size.width, self.axis);
        for Kind { shape, named, wanted, count } in &self.kinds {
            _ = write!(text, " | {count} {named}");
            shape.offsets.iter().for_each(|offset| _ = write!(text, " {offset}"));
            wanted.iter().for_each(|corner| _ = write!(text, " @{}", corner.0));
        }
        text
    }
}

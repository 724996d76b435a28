//! A puzzle of 1x1 pieces as a permutation: one hole, and a tile on each other cell, which is named
//! by the cell that is its *home*.
//!
//! Where the goal leaves a choice, a near home is chosen. Further empty cells become tiles too, whose
//! moves are left out of the solution.

use crate::common::parity::tile_parity;
use crate::common::sort::sort_by_number;
use crate::puzzle::{Cell, Direction, Floor, Puzzle};
use crate::solve::guided::path::{Hop, Path};

/// A cell or a tile. Larger boards of 128 pieces are roomy enough for any beam.
pub type Place = u8;
pub const PLACES: usize = 1 << Place::BITS;

pub struct TileBoard<'a> {
    pub puzzle: &'a Puzzle,
    /// The tile on each cell. A wall has its own.
    pub start: Vec<Place>,
    /// Where the hole starts, and its home.
    pub hole: Place,
    pub hole_home: Place,
    /// For each tile, whether the goal needs it at home.
    pub is_needed: [bool; PLACES],
    /// For each cell, its neighbours, and then itself in place of any that it lacks.
    pub beside: [[Place; 4]; PLACES],
    /// A move into a second empty cell, which comes before `start` if the parity needs it.
    opening: Option<Hop>,
}

impl<'a> TileBoard<'a> {
    /// Nothing if the pieces are not tiles, or no choice of homes has the right parity.
    pub fn new(puzzle: &'a Puzzle) -> Option<Self> {
        let (family, size) = (&puzzle.family, puzzle.family.size);
        if !family.has_only_tiles() || size.area() > PLACES || family.floor.contains(&Floor::Gate) {
            return None;
        }
        let floor = Vec::from_iter(family.places(&family.kinds[0]));
        let empty = Vec::from_iter(floor.iter().copied().filter(|at| !puzzle.start.0.contains(at)));
        let place = |cell: Cell| cell.0 as Place;
        let mut board = Self {
            puzzle,
            start: size.cells().map(place).collect(),
            hole: place(*empty.first()?),
            hole_home: 0,
            is_needed: [false; PLACES],
            beside: [[0; 4]; PLACES],
            opening: None,
        };
        for &cell in &floor {
            let step = |way| family.step(&family.kinds[0], cell, way).unwrap_or(cell);
            board.beside[cell.index()] = Direction::ALL.map(step).map(place);
        }

        // The cells of each group hold tiles that may swap their homes.
        let (mut groups, mut spare, mut homes) = (Vec::new(), empty.clone(), floor);
        for (kind, own) in family.by_kind(&puzzle.start.0) {
            spare.extend(board.house(own, &kind.wanted));
            kind.wanted.iter().for_each(|home| board.is_needed[home.index()] = true);
            homes.retain(|home| !kind.wanted.contains(home));
            groups.push(own.to_vec());
        }
        board.house(&spare, &homes);
        groups.push(spare);
        let swaps = groups.iter().flat_map(|group| group.array_windows().copied());
        for [a, b] in std::iter::once([empty[0]; 2]).chain(swaps) {
            board.start.swap(a.index(), b.index());
            if board.is_even() {
                board.hole_home = board.start[usize::from(board.hole)];
                return Some(board);
            }
            board.start.swap(a.index(), b.index());
        }
        // Only two empty cells are spare, and a move into the second is an odd permutation.
        let (piece, from, to) = puzzle.start.0.iter().enumerate().find_map(|(piece, &from)| {
            let to = *empty.get(1).filter(|to| board.beside[to.index()].contains(&place(from)))?;
            Some((piece, from, to))
        })?;
        board.start.swap(from.index(), to.index());
        let hole_home = board.start[usize::from(board.hole)];
        Some(Self { hole_home, opening: Some(Hop { piece, to }), ..board })
    }

    /// Gives the `homes` to the tiles on some `cells`, nearest first, and returns the cells left over.
    fn house(&mut self, cells: &[Cell], homes: &[Cell]) -> Vec<Cell> {
        let pairs = cells.iter().flat_map(|&cell| homes.iter().map(move |&home| (cell, home)));
        let mut pairs = Vec::from_iter(pairs);
        sort_by_number(&mut pairs, |&(cell, home)| {
            self.distance(cell.0 as Place, home.0 as Place).into()
        });
        let (mut is_housed, mut is_taken) = ([false; PLACES], [false; PLACES]);
        for (cell, home) in pairs {
            if !is_housed[cell.index()] && !is_taken[home.index()] {
                (is_housed[cell.index()], is_taken[home.index()]) = (true, true);
                self.start[cell.index()] = home.0 as Place;
            }
        }
        cells.iter().copied().filter(|cell| !is_housed[cell.index()]).collect()
    }

    pub fn row_and_column(&self, place: Place) -> [u16; 2] {
        self.puzzle.family.size.row_and_column(Cell(place.into())).into()
    }

    /// The steps between two cells if there were no walls.
    pub fn distance(&self, a: Place, b: Place) -> u16 {
        let [a, b] = [a, b].map(|place| self.row_and_column(place));
        a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
    }

    /// Whether the start has the parity of the layout in which every tile is at home.
    fn is_even(&self) -> bool {
        let steps = self.distance(self.hole, self.start[usize::from(self.hole)]);
        tile_parity(&self.start, steps.into()) == 0
    }

    /// Whether the permutation is the puzzle itself, with no choice made, and on a rectangle.
    pub fn is_exact(&self) -> bool {
        let family = &self.puzzle.family;
        let mut floor =
            family.places(&family.kinds[0]).map(|cell| family.size.row_and_column(cell));
        let first = floor.next().unwrap_or_default();
        let last = floor.last().unwrap_or(first);
        let is_inside = |(row, column)| {
            (first.0..=last.0).contains(&row) && (first.1..=last.1).contains(&column)
        };
        let is_open = |cell: Cell| family.floor[cell.index()] == Floor::Open;
        family.size.cells().all(|cell| is_open(cell) == is_inside(family.size.row_and_column(cell)))
            && family.empty_cells() == 1
            && family.kinds.iter().all(|kind| kind.count == 1 && kind.wanted.len() == 1)
    }

    pub fn is_solved(&self, tiles: &[Place]) -> bool {
        (0..).zip(tiles).all(|(cell, &tile)| cell == usize::from(tile) || !self.is_needed[cell])
    }

    /// The solution in which the hole goes through these cells, as far as the first goal layout.
    pub fn path(&self, route: &[Place]) -> Path {
        let (mut corners, mut hops) = (self.puzzle.start.0.clone(), Vec::from_iter(self.opening));
        hops.iter().for_each(|hop| corners[hop.piece] = hop.to);
        let mut hole = Cell(self.hole.into());
        for next in route.iter().map(|&place| Cell(place.into())) {
            if self.puzzle.family.meets_goal(&corners) {
                break;
            }
            if let Some(piece) = corners.iter().position(|&corner| corner == next) {
                corners[piece] = hole;
                hops.push(Hop { piece, to: hole });
            }
            hole = next;
        }
        Path(hops)
    }
}

//! One piece set, and the standard ones of a board.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::counts::Counts;
use crate::puzzle::{Aim, Cell, Draft, Family, Floor, Kind, Puzzle, Shape, Size, drawing};

/// How many there are of each standard piece, beside the 2x2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PieceCounts {
    /// Dominoes that stand upright.
    pub tall: usize,
    /// Dominoes that lie across.
    pub wide: usize,
    /// Squares of one cell.
    pub small: usize,
    /// Empty cells.
    pub empty: usize,
}

impl fmt::Display for PieceCounts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { tall, wide, small, empty } = self;
        write!(f, "{tall} tall, {wide} wide, {small} small, {empty} empty")
    }
}

/// Narrows a census to some piece sets.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// The numbers of upright dominoes to allow.
    pub tall: Option<Counts>,
    /// The numbers of dominoes that lie across.
    pub wide: Option<Counts>,
    /// The numbers of squares.
    pub small: Option<Counts>,
    /// The numbers of empty cells.
    pub empty: Option<Counts>,
    /// The numbers of pieces, with the 2x2.
    pub piece_count: Option<Counts>,
}

impl Filter {
    fn admits(&self, set: PieceCounts) -> bool {
        let tests = [
            (&self.tall, set.tall),
            (&self.wide, set.wide),
            (&self.small, set.small),
            (&self.empty, set.empty),
            (&self.piece_count, 1 + set.tall + set.wide + set.small),
        ];
        tests
            .iter()
            .all(|(counts, number)| counts.as_ref().is_none_or(|counts| counts.contains(*number)))
    }
}

/// A family, and the letters in which to draw it.
#[derive(Clone, Debug)]
pub struct PieceSet {
    pub family: Family,
    pub marks: Vec<char>,
    pub counts: PieceCounts,
}

impl PieceSet {
    /// A puzzle's own pieces on its own board.
    pub fn of(puzzle: &Puzzle) -> Self {
        let family = &puzzle.family;
        let count = |width, height| {
            family.pieces().filter(|kind| kind.shape.is_rectangle(width, height)).count()
        };
        let counts = PieceCounts {
            tall: count(1, 2),
            wide: count(2, 1),
            small: count(1, 1),
            empty: family.empty_cells(),
        };
        Self { family: family.clone(), marks: puzzle.marks.clone(), counts }
    }

    /// Every set of one 2x2, bound for `goal`, dominoes, squares and two or more empty cells. Some
    /// may have no arrangement.
    pub fn standard(size: Size, goal: Cell, filter: &Filter) -> impl Iterator<Item = Self> {
        let room = size.area() - 4;
        let with_tall = move |tall| (0..=room / 2 - tall).map(move |wide| (tall, wide));
        let with_dominoes = move |(tall, wide): (usize, usize)| {
            let free = room - 2 * (tall + wide);
            let counts = move |small| PieceCounts { tall, wide, small, empty: free - small };
            (0..free.saturating_sub(1)).map(counts)
        };
        let all = (0..=room / 2).flat_map(with_tall).flat_map(with_dominoes);
        all.filter(|&counts| filter.admits(counts))
            .map(move |counts| Self::with(size, goal, counts))
    }

    /// The 2x2 alone, at its goal: a model for the puzzles of the [`standard`](Self::standard) sets.
    pub fn bare(size: Size, goal: Cell) -> Puzzle {
        let set = Self::with(size, goal, PieceCounts { tall: 0, wide: 0, small: 0, empty: 0 });
        let board = drawing(&set.draw(&[goal]));
        let implied = Draft { board: board.clone(), ..Draft::default() };
        let drawn = Draft { goal: Some((Aim::Goal, board)), ..implied.clone() };
        let mut puzzles = [implied, drawn].into_iter().filter_map(|draft| draft.check().ok());
        puzzles.find(|puzzle| puzzle.family == set.family).expect("the drawn goal is the family's")
    }

    fn with(size: Size, goal: Cell, counts: PieceCounts) -> Self {
        let kind = |(width, height, count)| {
            let (shape, named) =
                (Shape::rectangle(Size { width, height }, size), width * height == 4);
            Kind { shape, named, wanted: Vec::from_iter(named.then_some(goal)), count }
        };
        let all = [(2, 2, 1), (1, 2, counts.tall), (2, 1, counts.wide), (1, 1, counts.small)];
        let mut kinds: Vec<_> =
            all.into_iter().filter(|&(.., count)| count > 0).map(kind).collect();
        kinds.sort_unstable();
        let family = Family { size, floor: vec![Floor::Open; size.area()], kinds, axis: false };
        // Larger shapes sort later, and take the earlier letters.
        let letters = ('A'..='Z').chain('a'..='z').chain('α'..='ω').chain('Б'..='я');
        let mut marks: Vec<_> = letters.take(family.pieces().count()).collect();
        marks.reverse();
        let mut first = 0;
        for kind in &family.kinds {
            marks[first..first + kind.count].reverse();
            first += kind.count;
        }
        Self { family, marks, counts }
    }

    /// What a [drawing](Self::draw) takes: two bytes a cell, and for each row a string and its
    /// allocation.
    pub fn drawing_bytes(&self) -> usize {
        2 * self.family.size.area() + 56 * usize::from(self.family.size.height)
    }

    pub fn draw(&self, layout: &[Cell]) -> Vec<String> {
        self.family.draw(&self.marks, layout)
    }
}

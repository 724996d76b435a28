//! The piece sets that a census covers.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::puzzle::{Aim, Cell, Draft, Drawing, Family, Floor, Kind, Puzzle, Shape, Size};

/// Some whole numbers, as in `2`, `2..4` (both ends included), `5..` or `1,3..4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts(pub Vec<RangeInclusive<usize>>);

impl FromStr for Counts {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |item: &str| {
            let ends = ["..=", "..", "-"].iter().find_map(|mark| item.split_once(mark));
            let number =
                |text: &str, open| if text.is_empty() { open } else { text.trim().parse().ok() };
            let range = match ends {
                Some((low, high)) => {
                    number(low, item.starts_with('.').then_some(0))?
                        ..=number(high, Some(usize::MAX))?
                }
                None => number(item, None)?..=number(item, None)?,
            };
            (!range.is_empty()).then_some(range)
        };
        let ranges: Option<_> = text.split(',').map(|item| range(item.trim())).collect();
        ranges
            .map(Self)
            .ok_or_else(|| "expected a number, a range such as 2..4, or a list such as 1,3".into())
    }
}

impl Counts {
    pub fn contains(&self, number: usize) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }
}

/// How many there are of each standard piece, beside the 2x2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PieceCounts {
    pub tall: usize,
    pub wide: usize,
    pub small: usize,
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
pub struct Filter {
    pub tall: Option<Counts>,
    pub wide: Option<Counts>,
    pub small: Option<Counts>,
    pub empty: Option<Counts>,
}

impl Filter {
    fn admits(&self, set: PieceCounts) -> bool {
        let tests = [
            (&self.tall, set.tall),
            (&self.wide, set.wide),
            (&self.small, set.small),
            (&self.empty, set.empty),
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
    pub fn standard(size: Size, goal: Cell, filter: &Filter) -> Vec<Self> {
        let room = size.area() - 4;
        let mut sets = Vec::new();
        for tall in 0..=room / 2 {
            for wide in 0..=room / 2 - tall {
                let free = room - 2 * (tall + wide);
                let all = (0..free.saturating_sub(1)).map(|small| PieceCounts {
                    tall,
                    wide,
                    small,
                    empty: free - small,
                });
                sets.extend(
                    all.filter(|&counts| filter.admits(counts))
                        .map(|counts| Self::with(size, goal, counts)),
                );
            }
        }
        sets
    }

    /// The 2x2 alone, at its goal: a model for the puzzles of the [`standard`](Self::standard) sets.
    pub fn bare(size: Size, goal: Cell) -> Puzzle {
        let set = Self::with(size, goal, PieceCounts { tall: 0, wide: 0, small: 0, empty: 0 });
        let board: Drawing = set.draw(&[goal]).iter().map(|row| row.chars().collect()).collect();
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

    pub fn draw(&self, layout: &[Cell]) -> Vec<String> {
        self.family.draw(&self.marks, layout)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_numbers_ranges_and_lists() {
        let read = |text: &str| text.parse::<Counts>().map(|counts| counts.0).ok();
        assert_eq!(read("2, 4..6,8-9"), Some(vec![2..=2, 4..=6, 8..=9]));
        assert_eq!(read("..3,7.."), Some(vec![0..=3, 7..=usize::MAX]));
        assert_eq!(["", "-1", "4..2", "two", "1,,2"].map(read), [const { None }; 5]);
    }
}

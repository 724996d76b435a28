//! The puzzles that a search may try: random ones, and small changes to one in hand.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::kernel::CountFilter;
use super::masks::{Mask, each_cell};
use super::rules::{Arrangement, GameRules, Shapes};
use crate::common::random::Random;
use crate::piece_sets::Counts;
use crate::puzzle::Direction;

/// How many there are of each thing on a board.
#[derive(Clone, Copy)]
struct Mix {
    pieces: u32,
    empty: u32,
    walls: u32,
}

/// With more empty cells than this, a climb among polyominoes spends its time on huge components.
fn tight_room(area: u32) -> u32 {
    3 + area / 32
}

/// A game, with the numbers of pieces, empty cells and walls that its puzzles may have.
pub struct PuzzleMaker {
    pub rules: GameRules,
    pub slice: CountFilter,
    walls: Counts,
    /// Every mix that is allowed, and those that most often lead to a hard puzzle.
    mixes: Vec<Mix>,
    promising: Vec<Mix>,
    /// Every place of a car other than the red one.
    cars: Vec<Mask>,
}

impl PuzzleMaker {
    /// There is none if the numbers cannot be met.
    pub fn new(rules: GameRules, slice: CountFilter, walls: &Counts) -> Option<Self> {
        let area = rules.grid.area() as u32;
        let with_walls = |walls| {
            (1..area)
                .flat_map(move |pieces| (1..area).map(move |empty| Mix { pieces, empty, walls }))
        };
        let covered = |mix: &Mix| area.saturating_sub(mix.empty + mix.walls);
        let is_possible = |mix: &Mix| match rules.shapes {
            _ if !slice.has(mix.pieces, mix.empty) => false,
            Shapes::Polyominoes => mix.pieces <= covered(mix),
            Shapes::Cars => (2 * mix.pieces..3 * mix.pieces).contains(&covered(mix)),
        };
        // Roomier boards have huge components, and fuller ones seldom have a solution.
        let is_promising = |mix: &Mix| match rules.shapes {
            Shapes::Polyominoes => {
                (2..=tight_room(area)).contains(&mix.empty) && 2 * mix.pieces <= area
            }
            Shapes::Cars => {
                (area / 6..=area / 3).contains(&mix.empty) && 2 * covered(mix) <= 5 * mix.pieces
            }
        };
        let allowed = (0..area).filter(|&count| walls.contains(count as usize));
        let mixes: Vec<_> = allowed.flat_map(with_walls).filter(is_possible).collect();
        let promising = mixes.iter().copied().filter(is_promising).collect();
        let (walls, cars) = (walls.clone(), car_places(&rules));
        (!mixes.is_empty()).then_some(Self { rules, slice, walls, mixes, promising, cars })
    }

    pub fn has_walls(&self) -> bool {
        self.walls.greatest() > 0
    }

    /// Whether the game has a census that takes no more than a second or two.
    pub fn is_small(&self) -> bool {
        let grid = &self.rules.grid;
        !self.has_walls()
            && match self.rules.shapes {
                Shapes::Polyominoes => grid.area() <= 16 && grid.width.max(grid.height) <= 5,
                Shapes::Cars => grid.area() <= 25 && grid.width.max(grid.height) <= 8,
            }
    }

    /// Whether it is a start of this game, with the right numbers of everything.
    pub fn admits(&self, arrangement: &Arrangement) -> bool {
        let (Arrangement { pieces, walls }, grid) = (arrangement, &self.rules.grid);
        let goal = self.rules.goal(pieces[0]);
        let is_start = match self.rules.shapes {
            Shapes::Polyominoes => grid.corner(pieces[0]) == 0 && goal != pieces[0],
            Shapes::Cars => true,
        };
        is_start
            && self.slice.has(pieces.len() as u32, arrangement.empty(grid).count_ones())
            && self.walls.contains(walls.count_ones() as usize)
            && goal & walls == 0
    }

    /// About how many layouts a hard puzzle's component may have, for each move of its solution.
    pub fn layouts_per_move(&self) -> u64 {
        match self.rules.shapes {
            Shapes::Polyominoes => 100 << (self.rules.grid.area().saturating_sub(25) / 8),
            Shapes::Cars => 400,
        }
    }

    /// Tries to make a random puzzle, which may well have no solution. Unless it may be of `any_mix`,
    /// it is of a promising one.
    pub fn random(&self, any_mix: bool, random: &mut Random) -> Option<Arrangement> {
        let mixes = if any_mix { &self.mixes } else { &self.promising };
        let (grid, mix) = (&self.rules.grid, *mixes.choose(random)?);
        let goal_piece = match self.rules.shapes {
            Shapes::Polyominoes => 1,
            Shapes::Cars => self.rules.goal(0b11 << (self.rules.red_row() * grid.width)),
        };
        let mut made = Arrangement { pieces: vec![goal_piece], walls: 0 };
        for _ in 0..mix.walls {
            made.walls |= any_cell(made.empty(grid), random)?;
        }
        for left in (1..mix.pieces).rev() {
            let empty = made.empty(grid);
            made.pieces.push(match self.rules.shapes {
                Shapes::Polyominoes => any_cell(empty, random)?,
                Shapes::Cars => {
                    let is_long = empty.count_ones() - mix.empty > 2 * left;
                    self.car(empty, 2 + u32::from(is_long), random)?
                }
            });
        }
        while made.empty(grid).count_ones() > mix.empty {
            let empty = made.empty(grid);
            let cell = any_cell(empty & grid.around(grid.all & !empty & !made.walls), random)?;
            *self.neighbour(&mut made, cell, random)? |= cell;
        }
        Some(made).filter(|made| self.admits(made))
    }

    /// The most empty cells that a climb from this puzzle should come to have.
    pub fn most_empty(&self, first: &Arrangement) -> u32 {
        let (grid, area) = (&self.rules.grid, self.rules.grid.area() as u32);
        match self.rules.shapes {
            Shapes::Polyominoes => first.empty(grid).count_ones().max(tight_room(area)),
            Shapes::Cars => area,
        }
    }

    /// Tries to make another puzzle by one to three small changes.
    pub fn vary(
        &self,
        old: &Arrangement,
        most_empty: u32,
        random: &mut Random,
    ) -> Option<Arrangement> {
        let mut new = old.clone();
        for _ in 0..=random.random_range(0..3) {
            match self.rules.shapes {
                _ if self.has_walls() && random.random_range(0..6) == 0 => {
                    self.change_wall(&mut new, random)
                }
                Shapes::Polyominoes => self.change_cell(&mut new, random),
                Shapes::Cars => self.change_car(&mut new, random),
            }?;
        }
        if self.rules.shapes == Shapes::Polyominoes {
            let cornered =
                new.pieces.iter().position(|&piece| self.rules.grid.corner(piece) == 0)?;
            new.pieces.swap(0, cornered);
        }
        let is_tight = new.empty(&self.rules.grid).count_ones() <= most_empty;
        Some(new).filter(|new| is_tight && new != old && self.admits(new))
    }

    /// Takes a wall away, adds one, or does both.
    fn change_wall(&self, arrangement: &mut Arrangement, random: &mut Random) -> Option<()> {
        let among = [arrangement.walls, arrangement.empty(&self.rules.grid)];
        let choice = 1 + random.random_range(0..3);
        for (_, cells) in among.into_iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1) {
            arrangement.walls ^= any_cell(cells, random)?;
        }
        Some(())
    }

    /// Takes a car away, adds one, or does both.
    fn change_car(&self, arrangement: &mut Arrangement, random: &mut Random) -> Option<()> {
        let (choice, others) = (random.random_range(0..4), arrangement.pieces.len() - 1);
        if choice != 0 && others > 0 {
            arrangement.pieces.swap_remove(1 + random.random_range(0..others));
        }
        if choice != 1 {
            let length = 2 + u32::from(random.random_range(0..4) == 0);
            let car = self.car(arrangement.empty(&self.rules.grid), length, random)?;
            arrangement.pieces.push(car);
        }
        Some(())
    }

    fn car(&self, empty: Mask, length: u32, random: &mut Random) -> Option<Mask> {
        let fits = |car: &Mask| car & !empty == 0 && car.count_ones() == length;
        self.cars.iter().copied().filter(fits).choose(random)
    }

    /// Takes a cell from its piece, which may fall apart. The cell is left empty, becomes a square
    /// or joins a piece beside it.
    fn change_cell(&self, arrangement: &mut Arrangement, random: &mut Random) -> Option<()> {
        let grid = &self.rules.grid;
        let cell = any_cell(grid.all & !arrangement.walls, random)?;
        if let Some(owner) = arrangement.pieces.iter().position(|piece| piece & cell != 0) {
            let rest = arrangement.pieces.remove(owner) ^ cell;
            grid.regions(rest).for_each(|part| arrangement.pieces.insert(owner, part));
        }
        match random.random_range(0..4) {
            0 => {}
            1 => arrangement.pieces.push(cell),
            _ => *self.neighbour(arrangement, cell, random)? |= cell,
        }
        Some(())
    }

    /// One of the pieces that are next to a cell.
    fn neighbour<'a>(
        &self,
        arrangement: &'a mut Arrangement,
        cell: Mask,
        random: &mut Random,
    ) -> Option<&'a mut Mask> {
        let covered: Mask = arrangement.pieces.iter().sum();
        let beside = any_cell(self.rules.grid.around(cell) & covered, random)?;
        arrangement.pieces.iter_mut().find(|piece| **piece & beside != 0)
    }
}

fn car_places(rules: &GameRules) -> Vec<Mask> {
    let (grid, mut places) = (&rules.grid, Vec::new());
    for cell in 0..grid.area() as u32 {
        let may_lie_across = cell / grid.width != rules.red_row();
        for direction in
            [Direction::Down].into_iter().chain(may_lie_across.then_some(Direction::Right))
        {
            let mut car: Mask = 1 << cell;
            for length in 2..=3 {
                car |= grid.shift(car, direction);
                places.extend((car.count_ones() == length).then_some(car));
            }
        }
    }
    places
}

fn any_cell(cells: Mask, random: &mut Random) -> Option<Mask> {
    each_cell(cells).nth(random.random_range(0..cells.count_ones().max(1)) as usize)
}

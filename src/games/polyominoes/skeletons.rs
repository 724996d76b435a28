//! The graph of one set's skeletons, a component at a time.
//!
//! A solution ends when it first meets the goal, so no skeleton here has the goal piece there.

use crate::common::error::Limit;
use crate::games::masks::Mask;
use crate::puzzle::{Direction, Grid};
use crate::run::memory::Lease;
use crate::search::Context;

/// The corner of each piece. The goal piece is first, and the others have two cells or more.
pub type PieceCorners = [u8; 16];

/// A skeleton's key and corners, its slots, its share of a [`SkeletonComponent`], and room for
/// each list to double.
const NODE_BYTES: usize = 384;
const VACANT: u32 = u32::MAX;

/// One piece of a set.
#[derive(Clone, Copy)]
pub struct Polyomino {
    /// Its cells when its corner is the board's.
    pub shape: Mask,
    /// Its share of a key when it stands there. A key has four masks: the covered cells, those
    /// that are joined to the right, those that are joined downwards, and the goal piece.
    key: u128,
    /// A bit for each [`Direction`] in which it could ever step.
    ways: u8,
}

impl Polyomino {
    /// A step enters one cell for each run of the piece's cells along it, and those must be empty. So
    /// on a board with few empty cells, most shapes are stuck in some direction.
    pub fn new(grid: &Grid, shape: Mask, is_goal_piece: bool, most_empty: u32) -> Self {
        let joined = |direction| shape & grid.shift(shape, direction);
        let named = if is_goal_piece { shape } else { 0 };
        let masks = [shape, joined(Direction::Left), joined(Direction::Up), named];
        let key = masks.iter().fold(0, |key, &mask| key >> 32 | u128::from(mask) << 96);
        let has_room = |direction| (shape ^ joined(direction)).count_ones() <= most_empty;
        let ways = Direction::ALL.map(|direction| u8::from(has_room(direction)) << direction as u8);
        Self { shape, key, ways: ways.iter().sum() }
    }

    pub fn may_step(&self, direction: Direction) -> bool {
        self.ways >> direction as u8 & 1 == 1
    }
}

/// One piece's step to another skeleton.
#[derive(Clone, Copy)]
pub struct SkeletonMove {
    pub node: u32,
    /// The piece's cells before and after.
    pub from: u32,
    pub to: u32,
}

/// Skeletons that can all reach each other, numbered from 0.
#[derive(Default)]
pub struct SkeletonComponent {
    pub corners: Vec<PieceCorners>,
    /// The cells that each leaves for squares.
    pub free: Vec<u32>,
    /// The last steps of solutions, played backwards: from the goal to one of these skeletons.
    pub entrances: Vec<SkeletonMove>,
    /// Where each one's steps start, and then the end of the last.
    step_starts: Vec<u32>,
    pub steps: Vec<SkeletonMove>,
}

impl SkeletonComponent {
    pub fn len(&self) -> usize {
        self.corners.len()
    }

    #[inline]
    pub fn steps_of(&self, node: usize) -> std::ops::Range<usize> {
        self.step_starts[node] as usize..self.step_starts[node + 1] as usize
    }

    /// Whether the goal piece is at the top left.
    #[inline]
    pub fn is_start(&self, node: usize) -> bool {
        self.corners[node][0] == 0
    }
}

/// Numbers the skeletons of one set as it meets them.
pub struct Skeletons {
    grid: Grid,
    keys: Vec<u128>,
    /// An open-addressed table of indices into `keys`. It starts small for each set, since most
    /// sets are tiny.
    slots: Vec<u32>,
    pub component: SkeletonComponent,
    lease: Lease,
}

impl Skeletons {
    pub fn new(grid: Grid, context: &Context) -> Self {
        let (component, lease) = (SkeletonComponent::default(), context.budget.empty_lease());
        Self { grid, keys: Vec::new(), slots: Vec::new(), component, lease }
    }

    /// Makes way for another set.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.slots.clear();
        self.slots.resize(256, VACANT);
    }

    #[inline]
    fn slot(&self, key: u128) -> usize {
        let hash = (key as u64 ^ ((key >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut slot = (hash >> (u64::BITS - self.slots.len().trailing_zeros())) as usize;
        while self.keys.get(self.slots[slot] as usize).is_some_and(|&other| other != key) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// The skeleton's number in the set. A new one joins the component.
    #[inline]
    fn number(&mut self, key: u128, corners: impl FnOnce() -> PieceCorners) -> u32 {
        let slot = self.slot(key);
        if self.slots[slot] == VACANT {
            self.slots[slot] = self.keys.len() as u32;
            self.keys.push(key);
            self.component.corners.push(corners());
        }
        self.slots[slot]
    }

    /// Leaves room for the neighbours of one more skeleton.
    #[inline]
    fn reserve(&mut self, context: &Context) -> Result<(), Limit> {
        if 3 * self.keys.len() < self.slots.len() {
            return Ok(());
        }
        let slots = 2 * self.slots.len();
        context.check()?;
        u32::try_from(8 * slots).map_err(|_| Limit::Memory)?;
        self.lease.cover(slots / 3 * NODE_BYTES)?;
        self.slots.clear();
        self.slots.resize(slots, VACANT);
        for number in 0..self.keys.len() {
            let slot = self.slot(self.keys[number]);
            self.slots[slot] = number as u32;
        }
        Ok(())
    }

    /// Finds the component of `seed`, unless it was found before. Returns whether it is new and
    /// has a start. `goal` is the corner that the goal piece must reach.
    pub fn explore(
        &mut self,
        pieces: &[Polyomino],
        seed: PieceCorners,
        goal: u8,
        context: &Context,
    ) -> Result<bool, Limit> {
        let SkeletonComponent { corners, free, entrances, step_starts, steps } =
            &mut self.component;
        corners.clear();
        free.clear();
        entrances.clear();
        steps.clear();
        step_starts.clear();
        step_starts.push(0);
        let first = self.keys.len();
        let key = pieces.iter().zip(seed).map(|(piece, corner)| piece.key << corner).sum();
        self.number(key, || seed);
        let (mut node, mut has_start) = (0, false);
        while node < self.component.len() {
            self.reserve(context)?;
            context.check_at(node + 1)?;
            self.expand(pieces, first, node, goal);
            has_start |= self.component.is_start(node);
            node += 1;
        }
        Ok(has_start)
    }

    #[inline]
    fn expand(&mut self, pieces: &[Polyomino], first: usize, node: usize, goal: u8) {
        let (grid, key, corners) =
            (self.grid, self.keys[first + node], self.component.corners[node]);
        let free = grid.all & !Mask::from(key as u32);
        // Which pieces can step is found first, since a branch on each would be a guess.
        let mut open = 0u64;
        for (at, (piece, corner)) in pieces.iter().zip(corners).enumerate() {
            let (cells, mut clear) = (piece.shape << corner, 0);
            for direction in Direction::ALL {
                let blocked =
                    cells & grid.edge(direction) | grid.shift(cells, direction) & !(free | cells);
                clear |= u8::from(blocked == 0) << direction as u8;
            }
            open |= u64::from(clear & piece.ways) << (4 * at);
        }
        let strides = [-(grid.width as i8), grid.width as i8, -1, 1];
        while open != 0 {
            let (at, direction) = (open.trailing_zeros() as usize / 4, open.trailing_zeros() % 4);
            open &= open - 1;
            let (piece, old) = (&pieces[at], corners[at]);
            let new = old.wrapping_add_signed(strides[direction as usize]);
            let (from, to) = ((piece.shape << old) as u32, (piece.shape << new) as u32);
            if at == 0 && new == goal {
                self.component.entrances.push(SkeletonMove {
                    node: node as u32,
                    from: to,
                    to: from,
                });
                continue;
            }
            let moved = || {
                let mut moved = corners;
                moved[at] = new;
                moved
            };
            let number = self.number(key ^ piece.key << old ^ piece.key << new, moved);
            self.component.steps.push(SkeletonMove { node: number - first as u32, from, to });
        }
        self.component.free.push(free as u32);
        self.component.step_starts.push(self.component.steps.len() as u32);
    }
}

//! Finds every move of one kind of piece, in a whole block of layouts.
//!
//! Bit `n` of a bitboard is cell `n` in reading order, and a piece is the bit of its corner. A
//! shape is only known at run time, so each pass takes one kind through many layouts: the cost of
//! reading the shape is shared, the passes vectorise, and no branch depends on a layout.
//!
//! 1. Which pieces can take a first step? A few shifts of the empty cells tell, for all at once.
//! 2. List those pieces.
//! 3. Flood each one's corner through the places where it fits.

use super::cpu::Isa;
use super::lanes::{LANES, Lanes, groups, groups_mut};
use super::moves::Moves;
use super::shift::Shift;
use crate::common::bits::Bits;
use crate::puzzle::{Cell, Direction, Family, Kind, Metric};
use crate::search::BLOCK;

const FIRST_BYTES: usize = 4096;

/// One board for each layout of a block.
pub type Column<B> = [B; BLOCK];

/// One kind's shape and freedom, as bitboards.
pub struct Mover<B> {
    /// The cells of a piece, from its corner.
    pub offsets: Vec<u32>,
    count: usize,
    /// For each [`Direction`], the corners from which the bare board allows a step. These masks
    /// are also what keeps a shift from wrapping round an edge.
    may_step: [B; 4],
    /// For each direction, the cells that a step enters, as shifts from them to the corner.
    ahead: [Vec<Shift>; 4],
    /// The shift from one row to the next.
    row: u32,
    /// A piece seldom has more moves than this.
    burst: usize,
}

/// The lists between the passes. They only grow, and hold stale entries past their ends.
pub struct MoveLists<B> {
    movable: Box<Column<B>>,
    /// The pieces that may yet prove able to step in one direction.
    able: Box<Column<B>>,
    parents: Vec<u8>,
    /// One bit each.
    pieces: Vec<B>,
    /// The empty cells around each piece, and then the corners that it reaches.
    reach: Vec<B>,
}

impl<B: Bits> MoveLists<B> {
    pub fn new() -> Self {
        let (movable, able) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        Self { movable, able, parents: Vec::new(), pieces: Vec::new(), reach: Vec::new() }
    }

    /// A column that holds nothing between one kind's moves and the next's.
    pub fn spare(&mut self) -> &mut Column<B> {
        &mut self.able
    }
}

/// The first `len` entries of a list, grown if need be.
#[inline(always)]
pub fn room<T: Copy>(list: &mut Vec<T>, len: usize, filler: T) -> &mut [T] {
    if list.len() < len {
        grow(list, len, filler);
    }
    &mut list[..len]
}

/// A small search would otherwise spend much of its time in growing its lists.
#[cold]
fn grow<T: Copy>(list: &mut Vec<T>, len: usize, filler: T) {
    list.resize((len + len / 4).max(FIRST_BYTES / size_of::<T>()), filler);
}

impl<B: Bits> Mover<B> {
    pub fn new(family: &Family, kind: &Kind, places: &[Cell]) -> Self {
        let (size, offsets) = (family.size, &kind.shape.offsets);
        let may_step = |direction| {
            let free = places.iter().filter(|&&from| family.step(kind, from, direction).is_some());
            B::from_indices(free.map(|corner| corner.0.into()))
        };
        // Any piece that can take the step shows which cells it enters.
        let ahead = |direction| {
            let step = |&from| Some((from, family.step(kind, from, direction)?));
            let Some((from, to)) = places.iter().find_map(step) else { return Vec::new() };
            let is_new = |cell: &Cell| kind.shape.cells(from).all(|own| own != *cell);
            kind.shape.cells(to).filter(is_new).map(|cell| Shift::between(cell, from)).collect()
        };
        Self {
            offsets: offsets.iter().map(|&offset| offset.into()).collect(),
            count: kind.count,
            burst: if family.empty_cells() > 2 * offsets.len() { 4 } else { 2 },
            may_step: Direction::ALL.map(may_step),
            ahead: Direction::ALL.map(ahead),
            // A single row may be as wide as the word, and has no next row to shift to.
            row: u32::from(size.width) % B::BITS,
        }
    }

    /// Every move of this kind's pieces, at `corners`, in the first `len` layouts. It is not inlined,
    /// so that all widths of key share it.
    #[inline(never)]
    pub fn moves<'a>(
        &self,
        isa: impl Isa,
        corners: &Column<B>,
        empty: &Column<B>,
        len: usize,
        metric: Metric,
        scratch: &'a mut MoveLists<B>,
    ) -> Moves<'a, B> {
        let pieces = isa.run_wide(
            #[inline(always)]
            || {
                self.find_movable(corners, empty, len, scratch);
                let pieces = self.list_pieces(empty, len, scratch);
                // Boards of several words do not vectorise, and more of them would not stay in registers.
                if const { B::WORDS == 1 } {
                    self.find_reach::<LANES>(pieces, metric, scratch);
                } else {
                    self.find_reach::<1>(pieces, metric, scratch);
                }
                pieces
            },
        );
        let MoveLists { parents, pieces: from, reach, .. } = scratch;
        let burst = if metric == Metric::Steps { 2 } else { self.burst };
        Moves {
            parents: &parents[..pieces],
            pieces: &from[..pieces],
            reach: &reach[..pieces],
            burst,
        }
    }

    /// In flat passes, since the compiler will not vectorise all four directions in one.
    #[inline(always)]
    fn find_movable(
        &self,
        corners: &Column<B>,
        empty: &Column<B>,
        len: usize,
        scratch: &mut MoveLists<B>,
    ) {
        let len = len.next_multiple_of(LANES);
        let (movable, able) = (&mut scratch.movable[..len], &mut scratch.able[..len]);
        movable.fill(B::ZERO);
        for (&may_step, ahead) in self.may_step.iter().zip(&self.ahead) {
            let Some((last, others)) = ahead.split_last() else { continue };
            let mut candidates = &corners[..];
            if let Some((first, others)) = others.split_first() {
                first.pass(empty, able.iter_mut().zip(corners), |(able, &corners), clear| {
                    *able = corners & clear;
                });
                for shift in others {
                    shift.pass(empty, &mut *able, |able, clear| *able = *able & clear);
                }
                candidates = able;
            }
            last.pass(empty, movable.iter_mut().zip(candidates), |(movable, &able), clear| {
                *movable = *movable | able & may_step & clear;
            });
        }
    }

    #[inline(always)]
    fn allowed<const N: usize>(&self, direction: Direction, corners: Lanes<B, N>) -> Lanes<B, N> {
        corners & Lanes::splat(self.may_step[direction as usize])
    }

    /// Lists the movable pieces with the empty cells of their layouts, and returns their number.
    #[inline(always)]
    fn list_pieces(&self, empty: &Column<B>, len: usize, scratch: &mut MoveLists<B>) -> usize {
        let most = len * self.count + LANES;
        let parents = room(&mut scratch.parents, most, 0);
        let pieces = room(&mut scratch.pieces, most, B::ZERO);
        let around = room(&mut scratch.reach, most, B::ZERO);
        // Here and below, an entry is always written, and kept by counting it.
        let mut end = 0;
        for (parent, &movable) in scratch.movable[..len].iter().enumerate() {
            (parents[end], pieces[end]) = (parent as u8, movable);
            end += usize::from(movable != B::ZERO);
        }
        // An entry with several pieces keeps the first, and the rest go to the back of the queue.
        let mut at = if self.count > 1 { 0 } else { end };
        while at < end {
            let (parent, rest) = (parents[at], pieces[at].without_lowest());
            pieces[at] = pieces[at] ^ rest;
            (parents[end], pieces[end]) = (parent, rest);
            end += usize::from(rest != B::ZERO);
            at += 1;
        }
        for (around, &parent) in around.iter_mut().zip(&parents[..end]) {
            *around = empty[usize::from(parent)];
        }
        pieces[end..end + LANES].fill(B::ZERO);
        end
    }

    #[inline(always)]
    fn find_reach<const N: usize>(
        &self,
        pieces: usize,
        metric: Metric,
        scratch: &mut MoveLists<B>,
    ) {
        let reach = groups_mut::<B, N>(&mut scratch.reach, pieces);
        for (reach, &from) in reach.iter_mut().zip(groups(&scratch.pieces, pieces)) {
            *reach = self.destinations(Lanes(from), Lanes(*reach), metric).0;
        }
    }

    /// The other corners that the piece at `from` reaches in one move.
    #[inline(always)]
    fn destinations<const N: usize>(
        &self,
        from: Lanes<B, N>,
        empty: Lanes<B, N>,
        metric: Metric,
    ) -> Lanes<B, N> {
        let free = empty | from.cover(&self.offsets);
        let fits = free.holds(&self.offsets);
        let is_barred = |direction| self.may_step[direction as usize] == B::ZERO;
        match metric {
            Metric::Steps => (self.sideways(from) | self.upright(from)) & fits,
            _ if is_barred(Direction::Up) => self.flood::<true, false, N>(from, fits) ^ from,
            _ if is_barred(Direction::Left) => self.flood::<false, true, N>(from, fits) ^ from,
            Metric::Slides => {
                self.flood::<true, false, N>(from, fits) ^ self.flood::<false, true, N>(from, fits)
            }
            Metric::Moves => self.flood::<true, true, N>(from, fits) ^ from,
        }
    }

    #[inline(always)]
    fn sideways<const N: usize>(&self, corners: Lanes<B, N>) -> Lanes<B, N> {
        self.allowed(Direction::Left, corners) >> 1 | self.allowed(Direction::Right, corners) << 1
    }

    #[inline(always)]
    fn upright<const N: usize>(&self, corners: Lanes<B, N>) -> Lanes<B, N> {
        self.allowed(Direction::Up, corners) >> self.row
            | self.allowed(Direction::Down, corners) << self.row
    }

    /// Grows `reached` within `fits` until no lane changes.
    #[inline(always)]
    fn flood<const SIDEWAYS: bool, const UPRIGHT: bool, const N: usize>(
        &self,
        mut reached: Lanes<B, N>,
        fits: Lanes<B, N>,
    ) -> Lanes<B, N> {
        loop {
            let before = reached;
            if SIDEWAYS {
                reached = reached | self.sideways(reached) & fits;
            }
            if UPRIGHT {
                reached = reached | self.upright(reached) & fits;
            }
            if !(reached ^ before).any() {
                return reached;
            }
        }
    }
}

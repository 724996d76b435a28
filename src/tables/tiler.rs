//! Counts and lists the ways to put pieces on a board.
//!
//! Cells are settled in reading order: each is left free or becomes the first cell of a piece. What
//! can follow depends only on which cells are settled and which pieces are left, so the choices
//! form a small graph. Counting its paths is quick even when there are too many to list.

use std::ops::Range;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::common::bits::{Bits, Words};
use crate::common::error::Limit;
use crate::puzzle::{Cell, Family, Floor, Kind};
use crate::run::memory::Lease;
use crate::search::Context;

type Board = Words<8>;
/// How many pieces of each kind are left, as bit fields.
type Stock = u128;

type Visit<'a> = &'a mut dyn FnMut(&[Cell]);

/// A node with its edges and its entry in a map that has just doubled.
const NODE_BYTES: usize = 384;

/// Where a [`Tiler`] starts for one family.
#[derive(Clone, Copy, Debug)]
pub struct Root(u32);

#[derive(Clone, Copy)]
struct Placement {
    kind: u16,
    corner: Cell,
}

struct Tiling {
    /// Saturating.
    ways: u128,
    /// What to put on the next cell, and the node that follows. None lead to a dead end.
    choices: Box<[(Option<Placement>, u32)]>,
}

const DEAD_END: u32 = 0;
const FINISHED: u32 = 1;

/// One graph serves every family that has the same board and some of the same kinds.
pub struct Tiler {
    /// Each with the most pieces that any family has.
    kinds: Vec<Kind>,
    /// For each kind, one piece in a [`Stock`], and its whole field.
    fields: Vec<(Stock, Stock)>,
    /// For each cell, the placements whose first cell it is.
    placements: Vec<Vec<(Placement, Board)>>,
    walls: Board,
    nodes: Vec<Tiling>,
    known: FxHashMap<(Board, Stock), u32>,
    most_nodes: usize,
    context: Context,
    lease: Lease,
}

fn board(cells: impl Iterator<Item = Cell>) -> Board {
    Board::from_indices(cells.map(|cell| cell.0.into()))
}

impl Tiler {
    /// `families` is not empty. Counting fails beyond `most_nodes`, or when the context says stop.
    pub fn new(families: &[&Family], most_nodes: usize, context: &Context) -> Self {
        let mut kinds: Vec<Kind> = Vec::new();
        for kind in families.iter().flat_map(|family| &family.kinds) {
            match kinds.iter_mut().find(|known| known.is_like(kind)) {
                Some(known) => known.count = known.count.max(kind.count),
                None => kinds.push(kind.clone()),
            }
        }
        let family = families[0];
        let (mut fields, mut shift) = (Vec::new(), 0);
        let mut placements = vec![Vec::new(); family.size.area()];
        for (index, kind) in (0..).zip(&kinds) {
            let width = kind.count.ilog2() + 1;
            fields.push((1 << shift, Stock::below(width) << shift));
            shift += width;
            for corner in family.places(kind) {
                let placement =
                    (Placement { kind: index, corner }, board(kind.shape.cells(corner)));
                placements[kind.shape.first_cell(corner).index()].push(placement);
            }
        }
        let walls =
            board(family.size.cells().filter(|cell| family.floor[cell.index()] == Floor::Wall));
        let nodes = [0, 1].map(|ways| Tiling { ways, choices: Box::default() }).into();
        Self {
            kinds,
            fields,
            placements,
            walls,
            nodes,
            known: FxHashMap::default(),
            most_nodes,
            context: context.clone(),
            lease: context.budget.empty_lease(),
        }
    }

    /// Counts the arrangements of one of the families, leaving out the kind `except`.
    pub fn count(&mut self, family: &Family, except: Option<usize>) -> Result<(Root, u128), Limit> {
        let (mut stock, mut free) = (0, family.empty_cells());
        for (index, kind) in family.kinds.iter().enumerate() {
            if Some(index) == except {
                free += kind.count;
            } else {
                stock += self.fields[self.position(kind)].0 * kind.count as Stock;
            }
        }
        let root = self.node(self.walls, stock, free)?;
        Ok((Root(root), self.nodes[root as usize].ways))
    }

    /// Frees what only counting needs.
    pub fn finish_counting(&mut self) {
        self.known = FxHashMap::default();
        self.lease.shrink_to(self.nodes.len() * NODE_BYTES / 3);
    }

    /// Ends the counting, and gives each root's count again in a number that does not saturate.
    pub fn exact_counts(&mut self) -> impl Fn(Root) -> BigUint + use<> {
        self.known = FxHashMap::default();
        let mut ways = vec![BigUint::ZERO, BigUint::from(1u8)];
        for node in &self.nodes[ways.len()..] {
            ways.push(node.choices.iter().map(|&(_, next)| &ways[next as usize]).sum());
        }
        move |Root(root)| ways[root as usize].clone()
    }

    fn position(&self, kind: &Kind) -> usize {
        self.kinds.iter().position(|known| known.is_like(kind)).expect("the family was given")
    }

    /// The node for a board on which the `settled` cells are decided and the `stock` is still to
    /// be placed. `free` is the number of undecided cells that the stock will not cover. It follows
    /// from the other two, so it is no part of the node's key.
    fn node(&mut self, settled: Board, stock: Stock, free: usize) -> Result<u32, Limit> {
        if stock == 0 {
            return Ok(FINISHED);
        }
        if let Some(&node) = self.known.get(&(settled, stock)) {
            return Ok(node);
        }
        if self.known.len() >= self.most_nodes {
            return Err(Limit::States);
        }
        if self.known.len() * NODE_BYTES >= self.lease.bytes() {
            self.context.check()?;
            self.lease.cover((self.known.len() + 64) * NODE_BYTES)?;
        }
        let cell = (!settled).trailing_zeros();
        let mut choices = Vec::new();
        for at in 0..self.placements[cell as usize].len() {
            let (placement, cells) = self.placements[cell as usize][at];
            let (one, field) = self.fields[usize::from(placement.kind)];
            if stock & field != 0 && settled & cells == Board::ZERO {
                choices.push((Some(placement), self.node(settled | cells, stock - one, free)?));
            }
        }
        if free > 0 {
            choices.push((None, self.node(settled | Board::bit(cell), stock, free - 1)?));
        }
        choices.retain(|&(_, next)| next != DEAD_END);
        let ways = choices
            .iter()
            .fold(0u128, |sum, &(_, next)| sum.saturating_add(self.nodes[next as usize].ways));
        let mut node = DEAD_END;
        if ways > 0 {
            node = self.nodes.len() as u32;
            self.nodes.push(Tiling { ways, choices: choices.into() });
        }
        self.known.insert((settled, stock), node);
        Ok(node)
    }

    /// Visits the counted arrangements whose numbers are in `range`, as layouts. The corners of the
    /// kind that was left out are [`Cell::NOWHERE`].
    pub fn list(&self, root: Root, family: &Family, range: Range<usize>, visit: Visit) {
        let (mut slots, mut pieces) = (vec![0; self.kinds.len()], 0);
        for kind in &family.kinds {
            slots[self.position(kind)] = pieces;
            pieces += kind.count;
        }
        self.walk(root.0, range, &mut slots, &mut vec![Cell::NOWHERE; pieces], visit);
    }

    /// `slots` has, for each kind, where its next piece goes in `layout`.
    fn walk(
        &self,
        node: u32,
        mut range: Range<usize>,
        slots: &mut [usize],
        layout: &mut [Cell],
        visit: Visit,
    ) {
        if node == FINISHED {
            return visit(layout);
        }
        for &(placement, next) in &self.nodes[node as usize].choices {
            let ways = self.nodes[next as usize].ways as usize;
            match placement {
                _ if range.start >= range.end.min(ways) => {}
                None => self.walk(next, range.clone(), slots, layout, visit),
                Some(Placement { kind, corner }) => {
                    layout[slots[usize::from(kind)]] = corner;
                    slots[usize::from(kind)] += 1;
                    self.walk(next, range.clone(), slots, layout, visit);
                    slots[usize::from(kind)] -= 1;
                }
            }
            range = range.start.saturating_sub(ways)..range.end.saturating_sub(ways);
        }
    }
}

//! A beam for tiles, by the [convex score](crate::solve::guided::convex).
//!
//! It does not go through the level loop, which keeps whole keys, and those of a 48-puzzle take 152
//! bytes. Here only two levels have boards, and an earlier layout is four bytes that lead back. A
//! successor's score and hash follow from its parent's, so one that is dropped never gets a board.
//!
//! A level is cut into parts by hash. Each part is then a fair sample, so it can keep its own best and
//! weed out its own repeats, and no thread writes what another does.

use super::board::{PLACES, Place, TileBoard};
use crate::common::error::Stop;
use crate::engine::LonePiece;
use crate::puzzle::{Cell, MAX_CELLS};
use crate::run::memory::bytes_of;
use crate::run::parallel;
use crate::search::{Context, Work};
use crate::solve::guided::bloom::BloomFilter;
use crate::solve::guided::convex::{self, CONFLICT};
use crate::solve::guided::meter::Meter;

/// The layouts that a part should keep, if there are no more than the most parts.
const PART_WIDTH: usize = 1024;
const MOST_PARTS: usize = 256;
/// A step has 30 bits for its parent.
const MOST_WIDTH: u64 = 1 << 29;
/// A solution is expected to be this multiple of the tiles' distances from home.
const DETOUR: f64 = 1.6;
/// What one layout costs.
pub const LAYOUT_WORK: Work = 16.0;

#[derive(Clone, Copy)]
struct Node {
    hash: u64,
    score: u32,
    hole: Place,
    last_hole: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Successor {
    score: u32,
    hash: u64,
    /// Four times its parent's number in the level, plus the way that the hole went.
    step: u32,
}

/// One part of a level.
#[derive(Clone, Default)]
struct Part {
    nodes: Vec<Node>,
    /// The tiles of each node in turn.
    boards: Vec<Place>,
}

/// What one part keeps of all levels.
struct Past {
    seen: BloomFilter,
    steps: Vec<Vec<u32>>,
    pool: Vec<Successor>,
}

struct Beam<'a> {
    board: &'a TileBoard<'a>,
    /// For each tile and cell.
    costs: Vec<[u32; MAX_CELLS]>,
    hashes: Vec<[u64; PLACES]>,
    /// For rows and then columns: the line of each cell, and the same for each tile that is needed.
    lines: [[u16; PLACES]; 2],
    home_lines: [[u16; PLACES]; 2],
    /// The most nodes in a part.
    quota: usize,
}

/// The cells that the hole goes through to the lowest score that a beam finds, by expanding about `size`
/// layouts. It stops at the goal, or when it has stalled, or when it is as long as the `best` solution.
pub fn search(
    board: &TileBoard,
    size: u64,
    best: Option<u32>,
    meter: &Meter,
    context: &Context,
) -> Result<Vec<Place>, Stop> {
    let needed =
        (0..=Place::MAX).zip(&board.start).filter(|(_, tile)| board.is_needed[usize::from(**tile)]);
    let steps: u32 = needed.map(|(cell, &tile)| u32::from(board.distance(cell, tile))).sum();
    // Even one tile takes several moves for each step.
    let guess = (DETOUR * f64::from(steps)) as u32 + board.start.len() as u32;
    let planned = best.unwrap_or(guess).min(guess).max(1);
    let depth = best.unwrap_or(u32::MAX).min(2 * guess);
    let width = (size / u64::from(planned)).clamp(1, MOST_WIDTH) as usize;
    let parts = (width / PART_WIDTH).clamp(1, MOST_PARTS);
    let beam = Beam::new(board, width / parts);

    // Two levels, and lists of successors that may be half empty.
    let node_bytes = 2 * (size_of::<Node>() + board.start.len()) + 10 * size_of::<Successor>();
    let mut lease = context.budget.lease(bytes_of(width, node_bytes))?;
    let mut pasts = parallel::all_ok(parallel::map(0..parts, |_| {
        let seen = BloomFilter::new(beam.quota as u64 * u64::from(depth), &context.budget);
        seen.map(|seen| Past { seen, steps: Vec::new(), pool: Vec::new() })
    }))?;
    let (mut level, mut next) = (vec![Part::default(); parts], vec![Part::default(); parts]);
    let mut outboxes = vec![vec![Vec::new(); parts]; parts];
    level[0] = Part { nodes: vec![beam.root()], boards: board.start.clone() };
    // The lowest score so far, with its depth and its last step.
    let mut lowest = (level[0].nodes[0].score, 0, 0);
    for reached in 1..=depth as usize {
        meter.check(context)?;
        lease.grow(parts * (beam.quota * size_of::<u32>() + 2 * size_of::<Vec<u32>>()))?;
        let layouts: usize = level.iter().map(|part| part.nodes.len()).sum();
        meter.add(layouts as u64, layouts as f64 * LAYOUT_WORK);
        let expand = |(): &mut (), (number, outbox): (usize, &mut Vec<_>)| {
            beam.expand(number, &level[number], outbox)
        };
        let leasts = context.map(outboxes.iter_mut().enumerate(), || (), expand)?;
        lowest =
            leasts.into_iter().fold(lowest, |all, (score, step)| all.min((score, reached, step)));
        // The hole cannot cross a large board that is nearly finished without raising the score.
        if lowest.0 == 0 || reached > lowest.1 + guess as usize / 2 {
            break;
        }
        context.map(
            next.iter_mut().zip(&mut pasts).enumerate(),
            || (),
            |(), (number, (part, past))| {
                past.pool.clear();
                outboxes.iter().for_each(|outbox| past.pool.extend_from_slice(&outbox[number]));
                beam.select(&level, past, part);
            },
        )?;
        std::mem::swap(&mut level, &mut next);
    }
    Ok(beam.route(lowest.1, lowest.2, &pasts))
}

impl<'a> Beam<'a> {
    fn new(board: &'a TileBoard, quota: usize) -> Self {
        let (piece, tiles) = (LonePiece::hole(&board.puzzle.family), 0..board.start.len());
        let costs = |tile: usize| {
            convex::costs(&piece, &[Cell(tile as u16)][..usize::from(board.is_needed[tile])])
        };
        // Tiles that the goal does not need are alike.
        let hashes = |tile: usize| {
            let kind = if board.is_needed[tile] { tile } else { PLACES };
            std::array::from_fn(|cell| {
                xxhash_rust::xxh3::xxh3_64(&((kind * PLACES + cell) as u64).to_le_bytes())
            })
        };
        let lines =
            [0, 1].map(|axis| std::array::from_fn(|at| board.row_and_column(at as Place)[axis]));
        let of_needed = |lines: [u16; PLACES]| {
            std::array::from_fn(|tile| if board.is_needed[tile] { lines[tile] } else { u16::MAX })
        };
        Self {
            board,
            costs: tiles.clone().map(costs).collect(),
            hashes: tiles.map(hashes).collect(),
            lines,
            home_lines: lines.map(of_needed),
            quota,
        }
    }

    fn root(&self) -> Node {
        let (tiles, hole) = (&self.board.start, self.board.hole);
        // Each conflict is seen from both of its tiles.
        let twice = |(cell, &tile): (usize, &Place)| {
            let conflicts = [0, 1].map(|axis| self.conflicts(tiles, tile, cell, axis));
            2 * self.costs[usize::from(tile)][cell] + conflicts[0] + conflicts[1]
        };
        let score = tiles.iter().enumerate().map(twice).sum::<u32>() / 2;
        Node { hash: 0, score, hole, last_hole: hole }
    }

    /// What `tile` would cost at `cell` by its conflicts in the row (`axis` 0) or the column.
    #[inline(always)]
    fn conflicts(&self, tiles: &[Place], tile: Place, cell: usize, axis: usize) -> u32 {
        let (home_lines, line) = (&self.home_lines[axis], self.lines[axis][cell]);
        if home_lines[usize::from(tile)] != line {
            return 0;
        }
        let size = self.board.puzzle.family.size;
        let (width, height) = (usize::from(size.width), usize::from(size.height));
        let (first, stride, len) = match axis {
            0 => (usize::from(line) * width, 1, width),
            _ => (usize::from(line), width, height),
        };
        let is_reversed = |at: usize| {
            let other = tiles[at];
            (home_lines[usize::from(other)] == line) & ((other < tile) != (at < cell))
        };
        CONFLICT * (0..len).map(|step| u32::from(is_reversed(first + step * stride))).sum::<u32>()
    }

    /// Deals a part's successors out by their hash. Returns the least of their scores, with its step.
    fn expand(&self, number: usize, part: &Part, outbox: &mut [Vec<Successor>]) -> (u32, u32) {
        let mut least = (u32::MAX, 0);
        outbox.iter_mut().for_each(Vec::clear);
        let boards = part.boards.chunks_exact(self.board.start.len());
        for (parent, (node, tiles)) in (number * self.quota..).zip(part.nodes.iter().zip(boards)) {
            let to = usize::from(node.hole);
            for (way, next) in self.board.beside[to].into_iter().enumerate() {
                if next == node.hole || next == node.last_hole {
                    continue;
                }
                let (from, tile) = (usize::from(next), tiles[usize::from(next)]);
                // A step along one line enters or leaves a line of the other kind.
                let axis = usize::from(self.lines[0][from] == self.lines[0][to]);
                let cost = |cell: usize| {
                    self.costs[usize::from(tile)][cell] + self.conflicts(tiles, tile, cell, axis)
                };
                let (score, step) = (node.score + cost(to) - cost(from), (4 * parent + way) as u32);
                least = least.min((score, step));
                let hashes = &self.hashes[usize::from(tile)];
                let hash = node.hash ^ hashes[from] ^ hashes[to];
                outbox[(hash as u16 as usize * outbox.len()) >> 16].push(Successor {
                    score,
                    hash,
                    step,
                });
            }
        }
        least
    }

    /// Makes a part of the next level from the best in its pool that it has never had.
    fn select(&self, level: &[Part], Past { seen, steps, pool }: &mut Past, part: &mut Part) {
        let (area, mut rest, mut taken) =
            (self.board.start.len(), &mut pool[..], Vec::with_capacity(self.quota));
        part.nodes.clear();
        part.boards.clear();
        part.nodes.reserve_exact(self.quota);
        part.boards.reserve_exact(self.quota * area);
        // The last few places are not worth another pass.
        while !rest.is_empty() && self.quota - taken.len() > self.quota / 8 {
            let wanted = (self.quota - taken.len()).min(rest.len());
            rest.select_nth_unstable_by_key(wanted - 1, |it| {
                u64::from(it.score) << 32 | it.hash >> 32
            });
            let best = rest.split_off_mut(..wanted).expect("there are so many");
            best.iter().for_each(|successor| seen.prefetch(successor.hash));
            for &Successor { score, hash, step } in best.iter().filter(|it| seen.admit(it.hash)) {
                let (number, index) = self.parent(step);
                let last_hole = level[number].nodes[index].hole;
                let hole = self.board.beside[usize::from(last_hole)][step as usize % 4];
                let first = part.boards.len();
                part.boards.extend_from_slice(&level[number].boards[index * area..][..area]);
                part.boards[first..].swap(hole.into(), last_hole.into());
                part.nodes.push(Node { hash, score, hole, last_hole });
                taken.push(step);
            }
        }
        steps.push(taken);
    }

    /// The part that a step's parent is in, and its index there.
    #[inline(always)]
    fn parent(&self, step: u32) -> (usize, usize) {
        let (parent, quota) = (step / 4, self.quota as u32);
        ((parent / quota) as usize, (parent % quota) as usize)
    }

    /// The cells that the hole goes through, on the way of this `length` that ends with the step `last`.
    fn route(&self, length: usize, last: u32, pasts: &[Past]) -> Vec<Place> {
        let mut steps = vec![last; length];
        for depth in (1..length).rev() {
            let (number, index) = self.parent(steps[depth]);
            steps[depth - 1] = pasts[number].steps[depth - 1][index];
        }
        let go = |hole: &mut Place, step: u32| {
            *hole = self.board.beside[usize::from(*hole)][step as usize % 4];
            Some(*hole)
        };
        steps.into_iter().scan(self.board.hole, go).collect()
    }
}

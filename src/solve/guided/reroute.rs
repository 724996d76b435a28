//! Shortens a solution one piece at a time.
//!
//! With every other piece's moves held fixed, the fewest moves for one piece are a shortest path
//! through time: it may wait or move in each gap between the others' moves, and must keep out of
//! their way. That removes the idle moves that a beam leaves behind, however far apart they lie.

use super::meter::Meter;
use super::path::{Hop, Path};
use crate::common::bits::Bits;
use crate::common::error::Limit;
use crate::engine::{CellSet, LonePiece};
use crate::puzzle::{Cell, Metric, Puzzle};
use crate::search::{Context, Work};

/// What it takes to follow one piece through one gap.
const GAP_WORK: Work = 32.0;

/// A move with the cells that it covers on its way, those at both ends included.
#[derive(Clone, Copy)]
struct Sweep {
    hop: Hop,
    from: Cell,
    cells: CellSet,
}

/// The corners that a piece can be at after at most `fewest` moves, then one more, and so on.
#[derive(Clone)]
struct Reachable {
    fewest: usize,
    within: Vec<CellSet>,
}

impl Reachable {
    fn after(&self, moves: usize) -> CellSet {
        let index = moves.checked_sub(self.fewest).map(|index| index.min(self.within.len() - 1));
        index.map_or(CellSet::ZERO, |index| self.within[index])
    }

    /// Keeps out of the way of another piece's move.
    fn confine(&mut self, clear: CellSet) {
        self.within.iter_mut().for_each(|corners| *corners = *corners & clear);
        let lost = self.within.iter().take_while(|&&corners| corners == CellSet::ZERO).count();
        self.within.drain(..lost);
        self.fewest += lost;
    }

    /// Adds the moves that can be made in one gap.
    fn spread(&mut self, reach: impl Fn(CellSet) -> CellSet) {
        for index in 1.. {
            let before = self.within[index - 1];
            let reached = reach(before);
            match self.within.get_mut(index) {
                Some(corners) => *corners = *corners | reached,
                None if reached == before => break,
                None => self.within.push(reached),
            }
        }
        while matches!(self.within[..], [.., before, last] if before == last) {
            self.within.pop();
        }
    }
}

/// Which of equally short routes to take. Taking each in turn makes room for other pieces.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Early,
    Late,
}

/// A puzzle's pieces, each by its index in the start's layout.
pub struct Rerouter<'a> {
    puzzle: &'a Puzzle,
    metric: Metric,
    kinds: Vec<LonePiece>,
    kind_of: Vec<usize>,
}

impl<'a> Rerouter<'a> {
    pub fn new(puzzle: &'a Puzzle, metric: Metric) -> Self {
        Self {
            puzzle,
            metric,
            kinds: LonePiece::each(&puzzle.family),
            kind_of: puzzle.family.kind_indices(),
        }
    }

    /// Reroutes every piece, again and again until that gains nothing or the time is up.
    pub fn shorten(&self, mut path: Path, meter: &Meter, context: &Context) -> Path {
        // With one empty cell, the moves of the others leave a piece no choice.
        if self.puzzle.family.empty_cells() == 1 {
            return path;
        }
        let mut idle_rounds = 0;
        for timing in [Timing::Late, Timing::Early].into_iter().cycle() {
            let before = path.len();
            meter.add(0, GAP_WORK * (path.0.len() * self.kind_of.len()) as Work);
            if self.reroute_each(&mut path, timing, context).is_err() {
                break;
            }
            idle_rounds = if path.len() < before { 0 } else { idle_rounds + 1 };
            if idle_rounds == 2 {
                break;
            }
        }
        path
    }

    fn reroute_each(
        &self,
        path: &mut Path,
        timing: Timing,
        context: &Context,
    ) -> Result<(), Limit> {
        let mut sweeps = self.sweeps(path, &[]);
        for piece in 0..self.kind_of.len() {
            context.check()?;
            if path.0.iter().any(|hop| hop.piece == piece) {
                *path = self.reroute(piece, &sweeps, timing);
                sweeps.retain(|sweep| sweep.hop.piece != piece);
                sweeps = self.sweeps(path, &sweeps);
            }
        }
        Ok(())
    }

    fn piece(&self, piece: usize) -> &LonePiece {
        &self.kinds[self.kind_of[piece]]
    }

    fn covered_at_start(&self) -> CellSet {
        let corners = self.puzzle.start.0.iter().enumerate();
        corners.fold(CellSet::ZERO, |all, (piece, &corner)| all | self.piece(piece).cells(corner))
    }

    /// The path's moves with their ways. `known` has those of some pieces already.
    fn sweeps(&self, path: &Path, known: &[Sweep]) -> Vec<Sweep> {
        let (mut corners, mut covered) = (self.puzzle.start.0.clone(), self.covered_at_start());
        let mut known = known.iter().peekable();
        let sweep = |&hop: &Hop| {
            let piece = self.piece(hop.piece);
            let from = std::mem::replace(&mut corners[hop.piece], hop.to);
            let others = covered ^ piece.cells(from);
            covered = others | piece.cells(hop.to);
            let way = || Sweep {
                hop,
                from,
                cells: piece.cover(piece.way(from, hop.to, piece.clear_of(others))),
            };
            known.next_if(|sweep| sweep.hop == hop).copied().unwrap_or_else(way)
        };
        path.0.iter().map(sweep).collect()
    }

    /// The path with the fewest moves of `moved` among those that keep the other pieces' moves.
    fn reroute(&self, moved: usize, sweeps: &[Sweep], timing: Timing) -> Path {
        let (piece, start) = (self.piece(moved), self.puzzle.start.0[moved]);
        let others: Vec<_> = sweeps.iter().filter(|sweep| sweep.hop.piece != moved).collect();
        // For each gap: where the piece fits, and what it can reach by the gap's start and end.
        let mut gaps = Vec::with_capacity(others.len() + 1);
        let mut covered = self.covered_at_start() ^ piece.cells(start);
        let mut reachable = Reachable { fewest: 0, within: vec![CellSet::of(start)] };
        for next in others.iter().map(Some).chain([None]) {
            let (fits, entered) = (piece.clear_of(covered), reachable.clone());
            reachable.spread(|from| piece.reach(from, fits, self.metric));
            gaps.push((fits, entered, reachable.clone()));
            if let Some(Sweep { hop, from, cells }) = next {
                let other = self.piece(hop.piece);
                covered = covered ^ other.cells(*from) ^ other.cells(hop.to);
                reachable.confine(piece.clear_of(*cells));
            }
        }

        let last = sweeps.iter().rfind(|sweep| sweep.hop.piece == moved).map(|sweep| sweep.hop.to);
        let wanted = &self.puzzle.family.kinds[self.kind_of[moved]].wanted;
        let ends = last.filter(|end| wanted.contains(end)).map_or(CellSet::ONES, CellSet::of);
        let moves = (0..).find(|&moves| reachable.after(moves).meets(ends));
        let mut moves = moves.expect("the old route is one");
        let first = |corners: CellSet| match timing {
            Timing::Early => corners.iter().next().expect("there is a route"),
            Timing::Late => corners.iter().last().expect("there is a route"),
        };
        let (mut at, mut hops) = (first(reachable.after(moves) & ends), Vec::new());
        for (gap, (fits, entered, left)) in gaps.iter().enumerate().rev() {
            while moves > 0 {
                let could_wait = entered.after(moves).holds(at);
                if could_wait && timing == Timing::Early {
                    break;
                }
                let before =
                    piece.reach(CellSet::of(at), *fits, self.metric) & left.after(moves - 1);
                if before == CellSet::ZERO {
                    break;
                }
                hops.extend((!before.holds(at)).then_some(Hop { piece: moved, to: at }));
                (at, moves) = (if before.holds(at) { at } else { first(before) }, moves - 1);
            }
            hops.extend(gap.checked_sub(1).map(|before| others[before].hop));
        }
        hops.reverse();
        Path(hops)
    }
}

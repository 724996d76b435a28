//! The rows of plain records. One row is written over for each, so that none allocates.

use std::cmp::Reverse;
use std::fmt::Write;
use std::mem::{swap, take};
use std::ops::Range;
use std::sync::Arc;

use self_cell::self_cell;

use super::families::FamilyCache;
use super::finished::Tray;
use super::row::{Row, RowStatus, SolutionRecord};
use crate::common::error::Stop;
use crate::engine::Walk;
use crate::formats::{Caption, Listed};
use crate::puzzle::{Cell, Direction, Fingerprint, Metric, Move, Note, Player, Puzzle};
use crate::run::memory::{Budget, KIB, Lease};
use crate::solve::bounds::{Proof, Refuter};
use crate::solve::{Outcome, PuzzleRecord};
use crate::tables::{AnyTable, Walker};

/// A move generator's buffers take at most about this much.
const WALKER_BYTES: usize = 512 * KIB;

self_cell!(
    struct KeptWalker {
        owner: (Arc<FamilyCache>, Lease),
        #[not_covariant]
        dependent: Walker,
    }
);

/// What the notations made of one plain record, and so would make of any with its key.
pub struct Known {
    cache: Arc<FamilyCache>,
    refuter: Refuter,
    notes: Vec<Note>,
    /// Both are absent unless the batch gives solutions.
    player: Option<Box<Player<Puzzle>>>,
    worked: Option<Box<SolutionRecord>>,
    walker: Option<KeptWalker>,
}

impl Known {
    /// The cache must have its table.
    pub fn new(puzzle: &Puzzle, cache: Arc<FamilyCache>, has_solutions: bool) -> Self {
        let record = || SolutionRecord { puzzle: PuzzleRecord::new(puzzle), solution: None };
        Self {
            cache,
            refuter: Refuter::new(&puzzle.family),
            notes: puzzle.notes().into(),
            player: has_solutions.then(|| Player::start(puzzle.clone()).into()),
            worked: has_solutions.then(|| record().into()),
            walker: None,
        }
    }

    /// Keeps the move generator for the next slice, if there is `room` for it.
    fn descend(&mut self, walks: &[Walk], trails: &mut [Cell], room: &Budget) {
        if self.walker.is_none()
            && let Ok(lease) = room.lease(WALKER_BYTES)
        {
            let owner = (self.cache.clone(), lease);
            self.walker = Some(KeptWalker::new(owner, |(cache, _)| table(cache).walker()));
        }
        match &mut self.walker {
            Some(kept) => kept.with_dependent_mut(|_, walker| walker(walks, trails)),
            None => table(&self.cache).walker()(walks, trails),
        }
    }
}

fn table(cache: &FamilyCache) -> &dyn AnyTable {
    cache.built().expect("it is known")
}

/// A plain record on its way to being a row.
pub struct PlainEntry<'a> {
    listed: Listed<'a>,
    caption: Caption<'a>,
    pub identity: Fingerprint,
    pub duplicate_of: Option<u64>,
    /// Its place in [`PlainRows::known`], and then in that table.
    look_up: (usize, usize),
    /// Its part of [`PlainRows::corners`] and of the marks.
    pieces: Range<usize>,
    /// The optimum in the metric of its par, if the batch's own cannot check that.
    par_optimal: Option<u32>,
    walk: Option<Walk>,
}

pub struct PlainRows {
    pub known: Vec<Known>,
    /// Those of the slice's starts, end to end. There are marks only for solutions.
    corners: Vec<Cell>,
    marks: Vec<char>,
    trails: Vec<Cell>,
    row: Row,
    /// The length of the file's name in the row's source.
    file: Option<usize>,
    /// What the row has no use for at present.
    spare_name: String,
    spare_moves: Vec<Move>,
    spare_paths: Vec<Vec<Direction>>,
}

impl Default for PlainRows {
    fn default() -> Self {
        let (known, corners, marks, trails) = Default::default();
        let (spare_name, spare_moves, spare_paths) = Default::default();
        let (row, file) = (Row::blank(Metric::Moves), None);
        Self { known, corners, marks, trails, row, file, spare_name, spare_moves, spare_paths }
    }
}

impl PlainRows {
    /// Forgets the entries of the last slice, and learns the batch's metric.
    pub fn restart(&mut self, metric: Metric) {
        self.row.metric = metric;
        self.corners.clear();
        self.marks.clear();
        self.trails.clear();
    }

    /// Begins to look up a record whose place in `known` is `at`, unless its par still lacks a table.
    pub fn begin<'a>(
        &mut self,
        at: usize,
        (listed, caption): (Listed<'a>, Caption<'a>),
        start: &[Cell],
        write_marks: impl FnOnce(&mut [char]),
    ) -> Option<PlainEntry<'a>> {
        let known = &self.known[at];
        let is_to_check = |&metric: &Metric| {
            metric != self.row.metric
                && caption.par.is_some()
                && table(&known.cache).look_up(start).is_some()
        };
        let par_optimal = match caption.par_metric.filter(is_to_check) {
            Some(metric) => known.cache.built_for_pars(metric)?.look_up(start),
            None => None,
        };
        let look_up = (at, table(&known.cache).begin_look_up(start));
        let pieces = self.corners.len()..self.corners.len() + start.len();
        self.corners.extend(start);
        if known.player.is_some() {
            self.marks.resize(pieces.end, '.');
            write_marks(&mut self.marks[pieces.clone()]);
        }
        let (identity, duplicate_of, walk) = (known.cache.hasher.identity(start), None, None);
        Some(PlainEntry {
            listed,
            caption,
            identity,
            duplicate_of,
            look_up,
            pieces,
            par_optimal,
            walk,
        })
    }

    /// Finds the layouts of the solutions, for all the entries with one key at once.
    pub fn descend<'a: 'e, 'e>(
        &mut self,
        entries: impl Iterator<Item = &'e mut PlainEntry<'a>>,
        room: &Budget,
    ) {
        let walks =
            entries.filter_map(|PlainEntry { look_up: (at, index), pieces, walk, .. }| {
                let optimal = table(&self.known[*at].cache).end_look_up(*index)?;
                let new = Walk::new(&self.corners[pieces.clone()], optimal, &mut self.trails);
                Some((*at, *walk.insert(new)))
            });
        let (mut walks, mut own) = (Vec::from_iter(walks), Vec::new());
        walks.sort_unstable_by_key(|&(at, walk)| (at, Reverse(walk.optimal)));
        for walks in walks.chunk_by(|a, b| a.0 == b.0) {
            own.splice(.., walks.iter().map(|&(_, walk)| walk));
            self.known[walks[0].0].descend(&own, &mut self.trails, room);
        }
    }

    pub fn print(&mut self, turn: u64, entry: &PlainEntry, tray: &mut Tray) -> Result<(), Stop> {
        self.write_caption(turn, &entry.listed, entry.caption);
        self.write_answer(entry);
        self.write_solution(entry);
        self.swap_lent(entry);
        let printed = tray.print(turn, &mut self.row, entry.duplicate_of, true);
        self.swap_lent(entry);
        if let Some(moves) =
            self.known[entry.look_up.0].worked.as_mut().and_then(|it| it.solution.take())
        {
            self.spare_moves = moves;
            self.spare_paths.extend(self.spare_moves.drain(..).map(|turn| turn.path));
        }
        printed
    }

    /// Lends the row what belongs to its family, or takes that back.
    fn swap_lent(&mut self, entry: &PlainEntry) {
        let known = &mut self.known[entry.look_up.0];
        swap(&mut self.row.notes, &mut known.notes);
        swap(&mut self.row.worked, &mut known.worked);
    }

    fn write_caption(&mut self, turn: u64, listed: &Listed, caption: Caption) {
        let row = &mut self.row;
        // A file's first record is never listed, so listed ones in a row are from one file.
        let file = match self.file {
            Some(file) if turn == row.row => file,
            _ => {
                row.source.clear();
                _ = write!(row.source, "{}", listed.file());
                row.source.len()
            }
        };
        row.source.truncate(file);
        _ = write!(row.source, ":{}", listed.line);
        row.name.take().into_iter().for_each(|name| self.spare_name = name);
        row.name = caption.name.map(|name| {
            name.clone_into(&mut self.spare_name);
            take(&mut self.spare_name)
        });
        (row.par, row.par_metric) = (caption.par, caption.par_metric);
        (row.row, self.file) = (turn + 1, Some(file));
    }

    fn write_answer(&mut self, entry: &PlainEntry) {
        let (row, known) = (&mut self.row, &self.known[entry.look_up.0]);
        let refute = || known.refuter.refute(&self.corners[entry.pieces.clone()]);
        row.optimal = table(&known.cache).end_look_up(entry.look_up.1);
        (row.status, row.proof) = match row.optimal {
            Some(_) => (RowStatus::Solved, None),
            None => (RowStatus::Unsolvable, refute().or(Some(Proof::Exhaustion))),
        };
        row.findings.clear();
        row.par_optimal = None;
        if let Some(optimal) = entry.par_optimal {
            row.check_par(&Outcome::solved(optimal));
        }
    }

    fn write_solution(&mut self, PlainEntry { look_up: (at, _), pieces, walk, .. }: &PlainEntry) {
        let Known { player: Some(player), worked: Some(worked), .. } = &mut self.known[*at] else {
            return;
        };
        player.restart(&self.marks[pieces.clone()], &self.corners[pieces.clone()]);
        worked.puzzle.redraw(player.puzzle());
        worked.solution = walk.map(|walk| {
            let mut moves = take(&mut self.spare_moves);
            moves.extend((1..=walk.optimal).map(|made| {
                let path = self.spare_paths.pop().unwrap_or_default();
                player.advance_with(&self.trails[walk.after(made)], path)
            }));
            moves
        });
    }
}

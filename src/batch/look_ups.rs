//! One worker's answers from tables. It writes nothing for a row that another worker reads.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::families::FamilyCache;
use super::finished::Tray;
use super::intake::{Intake, Slice, Task};
use super::row::{Row, RowStatus};
use super::solver::Solver;
use crate::common::error::Stop;
use crate::formats::{Caption, Listed, Outline, PlainBoard};
use crate::puzzle::{Cell, Family, Fingerprint, Layout, Note, Puzzle};
use crate::solve::bounds::{Proof, Refuter};

/// A worker remembers no more outlines than this, because they take no lease.
const MOST_OUTLINES: usize = 1024;

/// A task that must be searched, or wait for its table.
pub type Queued = (Task, Arc<FamilyCache>);

/// One record of a slice.
enum Entry<'a> {
    /// A plain record that is answered with no puzzle, and so with no allocation.
    Plain {
        listed: Listed<'a>,
        caption: Caption<'a>,
        identity: Fingerprint,
        /// Its place in [`LookUps::known`], and then in the table.
        look_up: (usize, usize),
        /// Why it has no solution, if that takes no search.
        proof: Option<Proof>,
        duplicate_of: Option<u64>,
    },
    Task(Box<Task>, Option<Fingerprint>),
}

/// What the notations made of one plain record, and so would make of any with its key.
struct Known {
    cache: Arc<FamilyCache>,
    /// Where a layout has each piece of the outline.
    places: Vec<usize>,
    refuter: Refuter,
    notes: Vec<Note>,
}

impl Known {
    fn new(puzzle: &Puzzle, outline: Option<&Outline>, cache: Arc<FamilyCache>) -> Option<Self> {
        let place = |(mark, corner)| {
            let place = puzzle.marks.iter().position(|&it| it == mark)?;
            (puzzle.start.0[place] == corner).then_some(place)
        };
        let places = outline.into_iter().flat_map(Outline::pieces).map(place);
        let places: Vec<_> = places.collect::<Option<_>>()?;
        let (refuter, notes) = (Refuter::new(&puzzle.family), puzzle.notes().into());
        let is_whole = outline.is_none() || places.len() == puzzle.marks.len();
        is_whole.then_some(Self { cache, places, refuter, notes })
    }
}

/// The families that one worker knows to have tables.
#[derive(Default)]
pub struct LookUps {
    families: FxHashMap<Family, Arc<FamilyCache>>,
    known: Vec<Known>,
    /// Those by the key of an outline, or by a code's numbers of pieces.
    keys: FxHashMap<Vec<u8>, usize>,
    outline: Outline,
    layout: Layout,
}

impl LookUps {
    /// Puts in the `tray` the rows of a slice that need no search, and returns the other tasks.
    pub fn answer(
        &mut self,
        slice: &Slice,
        intake: &Intake,
        solver: &Solver,
        tray: &mut Tray,
    ) -> Result<Vec<Queued>, Stop> {
        let mut entries = self.parse(slice, intake, solver);
        intake.deal(slice, &mut |dealer| {
            for entry in &entries {
                if let &Entry::Plain { identity, .. } | &Entry::Task(_, Some(identity)) = entry {
                    dealer.expect(identity);
                }
            }
            entries.retain_mut(|entry| match entry {
                Entry::Task(task, identity) => dealer.deal(task, *identity),
                Entry::Plain { identity, duplicate_of, .. } => {
                    *duplicate_of = dealer.pass(*identity);
                    true
                }
            });
        });
        let (mut queued, mut rows) = (Vec::new(), PlainRows::new(solver));
        for (turn, entry) in (slice.before..).zip(entries) {
            match entry {
                Entry::Plain {
                    listed, caption, look_up: (at, index), proof, duplicate_of, ..
                } => {
                    let Known { cache, notes, .. } = &mut self.known[at];
                    let optimal = cache.built().expect("it was begun").end_look_up(index);
                    let answer = optimal.ok_or(proof.unwrap_or(Proof::Exhaustion));
                    let row = rows.row(turn, &listed, caption, answer);
                    // The notes are only lent.
                    std::mem::swap(&mut row.notes, notes);
                    let printed = tray.print(turn, row, duplicate_of, true);
                    std::mem::swap(&mut row.notes, notes);
                    printed?;
                }
                Entry::Task(task, _) => {
                    let family = task.puzzle.as_ref().map(|puzzle| &puzzle.family);
                    let known = family.ok().and_then(|family| self.families.get(family));
                    match solver.answer_at_once(&task, known) {
                        Ok(row) => tray.push(&task, row)?,
                        Err(cache) => queued.push((*task, cache)),
                    }
                }
            }
        }
        Ok(queued)
    }

    fn parse<'a>(&mut self, slice: &'a Slice, intake: &Intake, solver: &Solver) -> Vec<Entry<'a>> {
        let mut entries = Vec::with_capacity(slice.chunks.iter().map(|it| it.count()).sum());
        for chunk in &slice.chunks {
            chunk.visit(&mut |item| {
                entries.push(match item {
                    Ok(listed) => self.listed(listed, intake, solver),
                    Err(record) => self.task(intake.parse(record), solver),
                });
            });
        }
        entries
    }

    fn listed<'a>(&mut self, listed: Listed<'a>, intake: &Intake, solver: &Solver) -> Entry<'a> {
        // A solution is written out in the marks of a puzzle, and another metric needs another table.
        let plain = (solver.is_printed && !solver.request.batch.solutions)
            .then(|| listed.plain())
            .flatten()
            .filter(|(_, it)| it.par_metric.is_none_or(|metric| metric == solver.query.metric));
        let Some((board, caption)) = plain else {
            return self.task(intake.parse(&listed.record()), solver);
        };
        let (key, outline) = match board {
            PlainBoard::Code(code) => (&code.write_layout(&mut self.layout)[..], None),
            PlainBoard::Grid(grid) => {
                self.outline.trace(&grid, listed.tile_goal());
                (&self.outline.key[..], Some(&self.outline))
            }
        };
        if let Some(&at) = self.keys.get(key) {
            let (Known { cache, places, refuter, .. }, layout) =
                (&self.known[at], &mut self.layout);
            if let Some(outline) = outline {
                layout.0.resize(places.len(), Cell(0));
                outline.pieces().zip(places).for_each(|((_, corner), &at)| layout.0[at] = corner);
            }
            let look_up = (at, cache.built().expect("it is known").begin_look_up(layout));
            let (identity, proof) = (cache.hasher.identity(&layout.0), refuter.refute(layout));
            return Entry::Plain { listed, caption, identity, look_up, proof, duplicate_of: None };
        }
        let task = intake.parse(&listed.record());
        if self.known.len() < MOST_OUTLINES
            && let Ok(puzzle) = &task.puzzle
            && puzzle.notes().iter().all(|note| board.shares(note))
            && let Some(cache) = self.families.get(&puzzle.family)
            && let Some(known) = Known::new(puzzle, outline, cache.clone())
        {
            self.keys.insert(key.into(), self.known.len());
            self.known.push(known);
        }
        self.task(task, solver)
    }

    fn task<'a>(&mut self, task: Task, solver: &Solver) -> Entry<'a> {
        let identity = task.puzzle.as_ref().ok().filter(|_| solver.is_printed).map(|puzzle| {
            if let Some(cache) = self.families.get(&puzzle.family) {
                return cache.hasher.identity(&puzzle.start.0);
            }
            let cache = solver.families.of(&puzzle.family);
            if cache.table(&puzzle.family, solver.query).is_some() {
                self.families.insert(puzzle.family.clone(), cache.clone());
            }
            cache.hasher.identity(&puzzle.start.0)
        });
        Entry::Task(task.into(), identity)
    }
}

/// One row, which is written over for each plain record.
struct PlainRows {
    row: Row,
    /// The length of the file's name in the row's source.
    file: Option<usize>,
    /// The row's name, while it has none.
    spare: String,
}

impl PlainRows {
    fn new(solver: &Solver) -> Self {
        Self { row: Row::blank(solver.query.metric), file: None, spare: String::new() }
    }

    fn row(
        &mut self,
        turn: u64,
        listed: &Listed,
        caption: Caption,
        optimal: Result<u32, Proof>,
    ) -> &mut Row {
        let row = &mut self.row;
        // A file's first record is never listed, so listed ones in a row are from one file.
        let file = match self.file {
            Some(file) if turn == row.row => file,
            _ => {
                row.source = listed.file().to_string();
                row.source.len()
            }
        };
        row.source.truncate(file);
        _ = write!(row.source, ":{}", listed.line);
        row.name.take().into_iter().for_each(|name| self.spare = name);
        row.name = caption.name.map(|name| {
            name.clone_into(&mut self.spare);
            std::mem::take(&mut self.spare)
        });
        row.status = if optimal.is_ok() { RowStatus::Solved } else { RowStatus::Unsolvable };
        (row.optimal, row.proof) = (optimal.ok(), optimal.err());
        (row.par, row.par_metric) = (caption.par, caption.par_metric);
        row.findings.clear();
        (row.row, self.file) = (turn + 1, Some(file));
        row
    }
}

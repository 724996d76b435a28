//! One worker's answers from tables. It writes nothing for a row that another worker reads.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::families::FamilyCache;
use super::finished::Tray;
use super::intake::{Intake, Slice, Task};
use super::plain_rows::{Known, PlainEntry, PlainRows};
use super::solver::Solver;
use crate::common::error::Stop;
use crate::formats::{Listed, Outline, PlainBoard};
use crate::puzzle::{Cell, Code, Family, Fingerprint, Layout, Puzzle};

/// A worker remembers no more outlines than this, because they take no lease.
const MOST_OUTLINES: usize = 1024;

/// A task that must be searched, or wait for its table.
pub type Queued = (Task, Arc<FamilyCache>);

/// One record of a slice.
enum Entry<'a> {
    /// It is answered with no puzzle.
    Plain(PlainEntry<'a>),
    Task(Box<Task>, Option<Fingerprint>),
}

impl<'a> Entry<'a> {
    fn plain(&mut self) -> Option<&mut PlainEntry<'a>> {
        if let Self::Plain(plain) = self { Some(plain) } else { None }
    }
}

/// Where the puzzle's layout has each piece of its outline, if the notations read it just so.
fn places(puzzle: &Puzzle, outline: &Outline) -> Option<Vec<usize>> {
    let place = |(mark, corner)| {
        let place = puzzle.marks.iter().position(|&it| it == mark)?;
        (puzzle.start.0[place] == corner).then_some(place)
    };
    (outline.pieces().len() == puzzle.marks.len()).then(|| outline.pieces().map(place).collect())?
}

/// The families that one worker knows to have tables.
#[derive(Default)]
pub struct LookUps {
    families: FxHashMap<Family, Arc<FamilyCache>>,
    /// By the key of an outline, or by a code's numbers of pieces: its place in [`PlainRows::known`],
    /// and the [`places`] of an outline's pieces.
    keys: FxHashMap<Vec<u8>, (usize, Vec<usize>)>,
    rows: PlainRows,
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
        self.rows.restart(solver.query.metric);
        let mut entries = self.parse(slice, intake, solver);
        intake.deal(slice, &mut |dealer| {
            for entry in &entries {
                if let &Entry::Plain(PlainEntry { identity, .. })
                | &Entry::Task(_, Some(identity)) = entry
                {
                    dealer.expect(identity);
                }
            }
            entries.retain_mut(|entry| match entry {
                Entry::Task(task, identity) => dealer.deal(task, *identity),
                Entry::Plain(plain) => {
                    plain.duplicate_of = dealer.pass(plain.identity);
                    true
                }
            });
        });
        if solver.request.batch.solutions {
            self.rows
                .descend(entries.iter_mut().filter_map(Entry::plain), &solver.families.for_walkers);
        }
        let mut queued = Vec::new();
        for (turn, entry) in (slice.before..).zip(entries) {
            match entry {
                Entry::Plain(plain) => self.rows.print(turn, &plain, tray)?,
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
        let parse = || intake.parse(&listed.record());
        let Some((board, caption)) = solver.is_printed.then(|| listed.plain()).flatten() else {
            return self.task(parse(), solver);
        };
        let (key, outline) = match board {
            PlainBoard::Code(code) => (&code.write_layout(&mut self.layout)[..], None),
            PlainBoard::Grid(grid) => {
                self.outline.trace(&grid, listed.tile_goal());
                (&self.outline.key[..], Some(&self.outline))
            }
        };
        if let Some((at, places)) = self.keys.get(key) {
            let start = &mut self.layout.0;
            if let Some(outline) = outline {
                start.resize(places.len(), Cell(0));
                outline.pieces().zip(places).for_each(|((_, corner), &at)| start[at] = corner);
            }
            let write_marks = |marks: &mut [char]| match outline {
                Some(it) => it.pieces().zip(places).for_each(|((mark, _), &at)| marks[at] = mark),
                None => Code::write_marks(start, marks),
            };
            let entry = self.rows.begin(*at, (listed, caption), start, write_marks);
            return entry.map_or_else(|| self.task(parse(), solver), Entry::Plain);
        }
        let task = parse();
        if self.keys.len() < MOST_OUTLINES
            && let Ok(puzzle) = &task.puzzle
            && board.is_typical(puzzle)
            && let Some(cache) = self.families.get(&puzzle.family)
            && let Some(places) = outline.map_or(Some(Vec::new()), |it| places(puzzle, it))
        {
            self.keys.insert(key.into(), (self.rows.known.len(), places));
            self.rows.known.push(Known::new(puzzle, cache.clone(), solver.request.batch.solutions));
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

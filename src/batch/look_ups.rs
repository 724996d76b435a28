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
use crate::formats::ListedCode;
use crate::puzzle::{Family, Fingerprint, Layout};
use crate::solve::bounds::Proof;

/// A task that must be searched, or wait for its table.
pub type Queued = (Task, Arc<FamilyCache>);

/// One record of a slice.
enum Entry<'a> {
    /// A 4x5 layout that is answered with no puzzle, and so with no allocation.
    Code {
        listed: ListedCode<'a>,
        identity: Fingerprint,
        /// Its family in [`LookUps::coded`], and its place in the table.
        look_up: ([u8; 3], usize),
        duplicate_of: Option<u64>,
    },
    Task(Box<Task>, Option<Fingerprint>),
}

/// The families that one worker knows to have tables.
#[derive(Default)]
pub struct LookUps {
    families: FxHashMap<Family, Arc<FamilyCache>>,
    /// The same by their numbers of pieces, for layout codes.
    coded: FxHashMap<[u8; 3], Arc<FamilyCache>>,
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
                if let &Entry::Code { identity, .. } | &Entry::Task(_, Some(identity)) = entry {
                    dealer.expect(identity);
                }
            }
            entries.retain_mut(|entry| match entry {
                Entry::Task(task, identity) => dealer.deal(task, *identity),
                Entry::Code { identity, duplicate_of, .. } => {
                    *duplicate_of = dealer.pass(*identity);
                    true
                }
            });
        });
        let (mut queued, mut rows) = (Vec::new(), CodeRows::new(solver));
        for (turn, entry) in (slice.before..).zip(entries) {
            match entry {
                Entry::Code { listed, look_up: (pieces, index), duplicate_of, .. } => {
                    let optimal =
                        self.coded[&pieces].built().expect("it was begun").end_look_up(index);
                    tray.print(turn, rows.row(turn, &listed, optimal), duplicate_of, true)?;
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
                    Ok(listed) => self.code(listed, intake, solver),
                    Err(record) => self.task(intake.parse(record), solver),
                });
            });
        }
        entries
    }

    fn code<'a>(&mut self, listed: ListedCode<'a>, intake: &Intake, solver: &Solver) -> Entry<'a> {
        let pieces = listed.code.write_layout(&mut self.layout);
        if let Some((cache, table)) = self.coded.get(&pieces).and_then(|it| Some((it, it.built()?)))
        {
            let look_up = (pieces, table.begin_look_up(&self.layout));
            let identity = cache.hasher.identity(&self.layout.0);
            return Entry::Code { listed, identity, look_up, duplicate_of: None };
        }
        let entry = self.task(intake.parse(&listed.record()), solver);
        // A solution is written out in the marks of a puzzle.
        if solver.is_printed
            && !solver.request.batch.solutions
            && let Entry::Task(task, _) = &entry
            && let Some(cache) =
                task.puzzle.as_ref().ok().and_then(|it| self.families.get(&it.family))
        {
            self.coded.insert(pieces, cache.clone());
        }
        entry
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

/// One row, which is written over for each code.
struct CodeRows {
    row: Row,
    /// The length of the file's name in the row's source.
    file: Option<usize>,
}

impl CodeRows {
    fn new(solver: &Solver) -> Self {
        Self { row: Row::blank(solver.query.metric), file: None }
    }

    fn row(&mut self, turn: u64, listed: &ListedCode, optimal: Option<u32>) -> &mut Row {
        let Row { row, name, source, status, proof, .. } = &mut self.row;
        // A file's first record is in no chunk of lines, so codes in a row are from one file.
        let file = match self.file {
            Some(file) if turn == *row => file,
            _ => {
                *source = listed.file().to_string();
                source.len()
            }
        };
        source.truncate(file);
        _ = write!(source, ":{}", listed.line);
        match listed.name() {
            Some(code) => code.clone_into(name.get_or_insert_default()),
            None => *name = None,
        }
        // On a bare board, nothing but a search shows that the 2x2 cannot get out.
        (*status, *proof) = match optimal {
            Some(_) => (RowStatus::Solved, None),
            None => (RowStatus::Unsolvable, Some(Proof::Exhaustion)),
        };
        (*row, self.row.optimal, self.file) = (turn + 1, optimal, Some(file));
        &mut self.row
    }
}

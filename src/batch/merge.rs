//! Joins the shards of a batch or a census.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::audit::{Audit, Summary};
use super::migrate::{OldRow, adopt_lost_identity};
use super::row::StoredRow;
use super::run::RowSink;
use super::settings::{Batch, BatchPart, OVERLAP};
use super::spacing::Spacing;
use crate::common::error::Error;
use crate::engine::Query;
use crate::games::{GameCensus, GamePart};
use crate::piece_sets::{Census, CensusPart};
use crate::puzzle::Metric;
use crate::run::options::Options;
use crate::search::Context;
use crate::store::{Seal, difference, read_seal, stored_rows};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SealContents {
    Batch(BatchPart),
    Census(CensusPart),
    Game(GamePart),
}

/// What some shard files add up to.
#[derive(Debug)]
#[non_exhaustive]
pub enum Merged {
    /// A batch, whose rows are still to be read.
    Batch(MergedBatch),
    /// A whole census.
    Census(Box<Census>),
    /// The census of a whole game.
    Game(Box<GameCensus>),
}

/// The shard files of one batch, checked and complete.
#[derive(Debug)]
pub struct MergedBatch {
    /// Each with whether it is in an earlier format.
    files: Vec<(PathBuf, bool)>,
    part: BatchPart,
    overlap: Option<u32>,
}

/// Checks that the files are sound, and are all the shards of one job, in any order.
///
/// # Errors
///
/// [`Error::Shards`], which names the file and the fault.
pub fn merge(files: &[impl AsRef<Path>]) -> Result<Merged, Error> {
    let files: Vec<PathBuf> = files.iter().map(|path| path.as_ref().into()).collect();
    let (mut census, mut game) = (Vec::new(), Vec::new());
    let seals = read_seals(&files)?;
    let files = files.into_iter().zip(seals.iter().map(Seal::is_old)).collect();
    for seal in seals {
        match seal.contents {
            SealContents::Batch(part) => {
                let overlap = seal.job.get(OVERLAP).and_then(|percent| percent.parse().ok());
                return Ok(Merged::Batch(MergedBatch { files, part, overlap }));
            }
            SealContents::Census(part) => census.push(part),
            SealContents::Game(part) => game.push(part),
        }
    }
    Ok(match game.is_empty() {
        true => Merged::Census(Census::merged(census).into()),
        false => Merged::Game(GameCensus::merged(game).into()),
    })
}

fn fault(path: &Path, cause: impl Display) -> Error {
    Error::Shards(format!("{}: {cause}", path.display()))
}

fn open(path: &Path) -> Result<BufReader<File>, Error> {
    if path.exists() && !path.is_file() {
        return Err(fault(path, "a shard must be a plain file, because it is read twice"));
    }
    let file = File::open(path).map_err(|error| fault(path, format!("cannot read: {error}")))?;
    Ok(BufReader::new(file))
}

/// The seals, once they are known to be all the parts of one job.
fn read_seals(files: &[PathBuf]) -> Result<Vec<Seal<SealContents>>, Error> {
    let mut seals: Vec<Seal<SealContents>> = Vec::new();
    for path in files {
        let seal = read_seal(open(path)?).map_err(|cause| fault(path, cause))?;
        let first = seals.first().unwrap_or(&seal);
        let split = (seal.shard.count != first.shard.count).then(|| {
            format!("it is one of {} shards, not {}", seal.shard.count, first.shard.count)
        });
        if let Some(difference) = difference(&seal.job, &first.job).or(split) {
            return Err(fault(
                path,
                format!("this is part of another job than {}: {difference}", files[0].display()),
            ));
        }
        if let Some(twin) = seals.iter().position(|other| other.shard == seal.shard) {
            return Err(fault(
                path,
                format!("shard {} is repeated: {} is that too", seal.shard, files[twin].display()),
            ));
        }
        seals.push(seal);
    }
    let none = || Error::Shards("there are no shard files".into());
    let count = seals.first().ok_or_else(none)?.shard.count;
    let missing = (0..count).filter(|&index| seals.iter().all(|seal| seal.shard.index != index));
    let named: Vec<_> = missing.take(10).map(|index| format!("{index}/{count}")).collect();
    match count - seals.len() {
        0 => Ok(seals),
        1 => Err(Error::Shards(format!("shard {} is missing", named[0]))),
        many => Err(Error::Shards(format!(
            "{many} shards are missing, among them {}",
            named.join(", ")
        ))),
    }
}

impl MergedBatch {
    /// What the shards worked out for each puzzle.
    pub fn batch(&self) -> Batch {
        let BatchPart { solutions, explore, statistics, apart, .. } = self.part;
        Batch { overlap: self.overlap, ..Batch::new() }
            .solutions(solutions)
            .explore(explore)
            .statistics(statistics)
            .apart(apart)
            .boards(true)
    }

    /// The metric of the rows.
    pub fn metric(&self) -> Metric {
        self.part.metric
    }

    /// Audits the rows and hands them to `sink`, just as the batch would have if it had not been
    /// split. Each file is in input order already, so only its next row need be in memory.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, the sink fails, or the merge is cancelled.
    pub fn rows(&self, options: &Options, sink: &mut dyn RowSink) -> Result<Summary, Error> {
        options.run(|query| self.audit(options, &query, sink))?
    }

    fn audit(
        &self,
        options: &Options,
        query: &Query,
        sink: &mut dyn RowSink,
    ) -> Result<Summary, Error> {
        let BatchPart { metric, apart, rows, .. } = self.part;
        let (query, budget) = (&Query { metric, ..query.clone() }, &query.context.budget);
        let spacing = Spacing::new(apart, metric, options.timeout, Context::new(budget.clone()))?;
        let (mut audit, mut lost) =
            (Audit::new(budget, spacing, self.overlap), FxHashSet::default());
        let mut files = Vec::new();
        for (path, is_old) in &self.files {
            let damaged = move |error: io::Error| fault(path, error);
            let rows: Box<dyn Iterator<Item = Result<StoredRow, Error>>> = if *is_old {
                lost.extend(
                    stored_rows(open(path)?)
                        .flatten()
                        .filter_map(|old: OldRow| old.lost_identity()),
                );
                Box::new(
                    stored_rows::<OldRow>(open(path)?)
                        .map(move |old| Ok(old.map_err(damaged)?.upgrade(query)?)),
                )
            } else {
                Box::new(stored_rows(open(path)?).map(move |row| row.map_err(damaged)))
            };
            files.push(rows.peekable());
        }
        // A row that cannot be read comes first, and ends the merge.
        let turn = |next: Option<&Result<StoredRow, Error>>, file| {
            Some(Reverse((next?.as_ref().map_or(0, |stored| stored.row.row), file)))
        };
        let firsts = files.iter_mut().enumerate().filter_map(|(at, rows)| turn(rows.peek(), at));
        let mut queue: BinaryHeap<_> = firsts.collect();
        let untimed = query.context.aside();
        for row in 1..=rows {
            untimed.check().map_err(Error::Stopped)?;
            let cause = "is missing or repeated; the shards come from different releases";
            let gap = || Error::Shards(format!("row {row} {cause}"));
            let Reverse((_, file)) = queue.pop().ok_or_else(gap)?;
            let mut stored = files[file].next().ok_or_else(gap)??;
            if stored.row.row != row {
                return Err(gap());
            }
            adopt_lost_identity(&mut stored, &lost);
            sink.push(audit.examine(stored)).map_err(Error::output)?;
            queue.extend(turn(files[file].peek(), file));
        }
        Ok(audit.summary)
    }
}

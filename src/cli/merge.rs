//! `merge`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use super::batch::{Desk, ResultArgs};
use super::ending::{Ending, Failure, Outcome};
use super::{census, units};
use crate::batch::Sink;
use crate::census::Census;
use crate::memory::{self, Budget};
use crate::report::json::Usage;
use crate::report::rows::RowStyle;
use crate::report::shard_file::{self, Contents, Seal};
use crate::store::difference;

#[derive(Args)]
#[command(
    after_help = "Example:\n  klotski merge part*.jsonl --output results.csv --report results.html"
)]
pub struct Merge {
    /// The output of each shard, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Exit with status 1 if the audit of a batch finds anything
    #[arg(long)]
    strict: bool,
    /// A ceiling on memory, such as 512M or 8G [default: 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    memory: Option<usize>,
    #[command(flatten)]
    results: ResultArgs,
}

fn open(path: &Path) -> Result<BufReader<File>, Failure> {
    if path.exists() && !path.is_file() {
        return Err(Failure::at(path, "a shard must be a plain file, because it is read twice"));
    }
    File::open(path)
        .map(BufReader::new)
        .map_err(|error| Failure::at(path, format!("cannot read: {error}")))
}

/// The seals, once they are known to be all the parts of one job.
fn read_seals(files: &[PathBuf]) -> Result<Vec<Seal>, Failure> {
    let mut seals: Vec<Seal> = Vec::new();
    for path in files {
        let seal = shard_file::read_seal(open(path)?).map_err(|cause| Failure::at(path, cause))?;
        let first = seals.first().unwrap_or(&seal);
        let split = (seal.shard.count != first.shard.count).then(|| {
            format!("it is one of {} shards, not {}", seal.shard.count, first.shard.count)
        });
        if let Some(difference) = difference(&seal.job, &first.job).or(split) {
            return Err(Failure::at(
                path,
                format!("this is part of another job than {}: {difference}", files[0].display()),
            ));
        }
        if let Some(twin) = seals.iter().position(|other| other.shard == seal.shard) {
            return Err(Failure::at(
                path,
                format!("shard {} is repeated: {} is that too", seal.shard, files[twin].display()),
            ));
        }
        seals.push(seal);
    }
    let count = seals[0].shard.count;
    let missing = (0..count).filter(|&index| seals.iter().all(|seal| seal.shard.index != index));
    let named: Vec<_> = missing.take(10).map(|index| format!("{index}/{count}")).collect();
    match count - seals.len() {
        0 => Ok(seals),
        1 => Err(Failure::Message(format!("shard {} is missing", named[0]))),
        many => Err(Failure::Message(format!(
            "{many} shards are missing, among them {}",
            named.join(", ")
        ))),
    }
}

impl Merge {
    pub fn run(self) -> Outcome {
        let began = Instant::now();
        let results = self.results.check(&self.files, None)?;
        let (mut title, mut all_sets) = (None, Vec::new());
        for seal in read_seals(&self.files)? {
            match seal.contents {
                Contents::Batch { metric, solutions, explore, rows } => {
                    let budget = Budget::new(memory::leasable(
                        self.memory.unwrap_or_else(memory::default_ceiling),
                        1,
                    ));
                    let mut desk = Desk::new(
                        &results,
                        Some(RowStyle { format: results.format, metric, solutions, explore }),
                        self.strict,
                        &budget,
                    );
                    self.interleave(rows, &mut desk)?;
                    return desk.finish();
                }
                Contents::Census { title: own, sets } => {
                    title.get_or_insert(own);
                    all_sets.extend(sets);
                }
            }
        }
        let run = Usage {
            seconds: began.elapsed().as_secs_f64(),
            threads: 1,
            memory: 0,
            disk: 0,
            expanded: 0,
        };
        census::write(
            &results,
            &title.expect("clap requires a file"),
            &Census::new(all_sets),
            run,
        )?;
        Ok(Ending::Finished)
    }

    /// Each file is in input order already, so only its next entry need be in memory.
    fn interleave(&self, rows: u64, desk: &mut Desk) -> Result<(), Failure> {
        let mut files = self
            .files
            .iter()
            .map(|path| Ok(shard_file::entries(open(path)?).peekable()))
            .collect::<Result<Vec<_>, Failure>>()?;
        // An entry that cannot be read comes first, and ends the merge.
        let turn = |next: Option<&std::io::Result<crate::batch::StoredRow>>, file| {
            Some(Reverse((next?.as_ref().map_or(0, |entry| entry.row.row), file)))
        };
        let mut queue: BinaryHeap<_> = files
            .iter_mut()
            .enumerate()
            .filter_map(|(file, entries)| turn(entries.peek(), file))
            .collect();
        for row in 1..=rows {
            let gap = || {
                Failure::Message(format!(
                    "row {row} is missing or repeated; the shards come from different releases"
                ))
            };
            let Reverse((_, file)) = queue.pop().ok_or_else(gap)?;
            let entry = files[file]
                .next()
                .ok_or_else(gap)?
                .map_err(|error| Failure::at(&self.files[file], error))?;
            if entry.row.row != row {
                return Err(gap());
            }
            desk.push(entry)?;
            queue.extend(turn(files[file].peek(), file));
        }
        Ok(())
    }
}

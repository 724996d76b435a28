//! Work folders that fill up, are damaged or belong to another job.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tempfile::{TempDir, tempdir, tempdir_in};

use super::{TINY, with_query};
use crate::common::error::{Error, Limit};
use crate::engine::Query;
use crate::explore::{Scope, explore};
use crate::piece_sets::{CensusError, CensusOptions, Filter, PieceSets};
use crate::puzzle::{Metric, Puzzle};
use crate::run::memory::Budget;
use crate::search::Storage;
use crate::solve::{Outcome, solve};
use crate::store::Disk;

/// A job's result as text, or nothing if it met a limit.
type Job = fn(&Query) -> Result<Option<String>, Error>;

fn shown(solution: &Outcome, rest: impl std::fmt::Debug) -> Option<String> {
    solution.limit.is_none().then(|| format!("{:?} {:?} {rest:?}", solution.status, solution.route))
}

fn explored(text: &str, scope: Scope, query: &Query) -> Result<Option<String>, Error> {
    let found = explore(&text.parse().unwrap(), scope, query)?;
    Ok(shown(&found.solution.outcome, (found.layers(), found.edges(), &found.details)))
}

fn solved(text: &str, query: &Query) -> Result<Option<String>, Error> {
    Ok(shown(&solve(&text.parse().unwrap(), query, Default::default())?, ()))
}

const SMALL: &str = "BAAC/DAAE/....";
const EXPLORE: Job = |query| explored(SMALL, Scope::PLAIN, query);
const COUNT: Job = |query| explored(SMALL, Scope::Counts, query);
const FROM_BOTH_ENDS: Job = |query| solved("412\n.53\ngoal:\n123\n45.", query);
const GUIDED: Job = |query| {
    let query = super::guided::forced(query.clone(), Default::default(), 100);
    solved("ABC\nD.H\nEGF\ngoal:\nABC\nDEF\nGH.", &query)
};
const BATCH: Job = |query| {
    let (rows, summary) = super::batch::rows("BAAC/DAAE/....\n.AA./.AA./B...\nAB/C\n", query)?;
    Ok(summary.limit.is_none().then(|| format!("{rows:?}")))
};
const CENSUS: Job = |query| {
    let sets = PieceSets::standard(4, 2, None, Filter::default()).unwrap();
    match sets.census_with(CensusOptions::new(), query) {
        Ok(census) => Ok(census.limit.is_none().then(|| format!("{:?}", census.sets))),
        Err(CensusError::Search(Error::Stopped(Limit::Disk))) => Ok(None),
        Err(error) => panic!("{error}"),
    }
};

/// With a checkpoint after every level, on a disk that fills after so many `writes`.
fn run(
    job: Job,
    folder: Option<&Path>,
    threads: usize,
    writes: &Arc<AtomicI64>,
) -> Result<Option<String>, Error> {
    with_query(Metric::Moves, threads, |mut query| {
        let storage = |folder: &Path| Storage {
            disk: Disk { fuse: Some(writes.clone()), ..Disk::default() },
            interval: Duration::ZERO,
            ..Storage::new(folder.into())
        };
        query.context.storage = folder.map(storage);
        job(&query)
    })
}

/// On a disk that never fills.
fn sound(job: Job, folder: Option<&Path>) -> Result<Option<String>, Error> {
    run(job, folder, 2, &Arc::new(i64::MAX.into()))
}

#[test]
fn a_run_resumes_whichever_write_failed() {
    for job in [EXPLORE, COUNT, FROM_BOTH_ENDS, GUIDED, BATCH, CENSUS] {
        let expected = sound(job, None).unwrap();
        for allowed in 0.. {
            let (folder, writes) = (unsynced_folder(), Arc::new(AtomicI64::new(allowed)));
            let first = run(job, Some(folder.path()), 1, &writes).unwrap();
            assert!(first.is_none() || first == expected, "after {allowed} writes");
            assert_eq!(
                sound(job, Some(folder.path())).unwrap(),
                expected,
                "after {allowed} writes"
            );
            if writes.load(Relaxed) >= 0 {
                assert!(allowed > 8 && first.is_some());
                break;
            }
        }
    }
}

#[test]
fn damage_is_refused_with_its_cause() {
    let folder = tempdir().unwrap();
    let expected = sound(EXPLORE, Some(folder.path())).unwrap();
    let files: Vec<_> =
        fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    for file in files.iter().filter(|file| file.metadata().unwrap().len() > 0) {
        let bytes = fs::read(file).unwrap();
        let flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 4], &bytes[at + 1..]].concat();
        for damaged in
            (0..bytes.len()).step_by(7).flat_map(|at| [flipped(at), bytes[..at].to_vec()])
        {
            fs::write(file, damaged).unwrap();
            let refusal = sound(EXPLORE, Some(folder.path())).unwrap_err().to_string();
            assert!(refusal.contains("damaged") || refusal.contains("later klotski"), "{refusal}");
        }
        fs::remove_file(file).unwrap();
        assert!(sound(EXPLORE, Some(folder.path())).unwrap_err().to_string().contains("missing"));
        fs::write(file, bytes).unwrap();
    }
    assert_eq!(sound(EXPLORE, Some(folder.path())).unwrap(), expected);
}

#[test]
fn a_folder_that_is_not_ours_is_left_alone() {
    let folder = tempdir().unwrap();
    let refusal = |job| sound(job, Some(folder.path())).unwrap_err().to_string();
    let notes = folder.path().join("notes.txt");
    fs::write(&notes, "mine").unwrap();
    assert!(refusal(COUNT).contains("not a work folder"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    fs::remove_file(&notes).unwrap();
    sound(COUNT, Some(folder.path())).unwrap();
    fs::write(&notes, "mine").unwrap();
    assert!(refusal(EXPLORE).contains("its command is explore --count-only, not explore"));
    assert!(sound(COUNT, Some(folder.path())).is_ok() && notes.exists());

    let lock = fs::File::open(folder.path().join("klotski.lock")).unwrap();
    lock.lock().unwrap();
    assert!(refusal(COUNT).contains("in use"));
}

#[test]
fn spilling_gives_the_same_result_under_any_budget() {
    let puzzle: Puzzle = "1234\n567.\ngoal:\n1234\n567.".parse().unwrap();
    let roomy: Puzzle = "A.B../..C../.....".parse().unwrap();
    for puzzle in [&puzzle, &roomy, &Puzzle::bundled("classic").unwrap()] {
        let whole =
            with_query(Metric::Moves, 1, |query| explore(puzzle, Scope::PLAIN, &query).unwrap());
        for (kilobytes, threads, tuning) in [
            (256, 1, Default::default()),
            (300, 8, Default::default()),
            (400, 2, TINY),
            (7000, 8, TINY),
        ] {
            let folder = tempdir().unwrap();
            let mut found = with_query(Metric::Moves, threads, |mut query| {
                (query.context.budget, query.context.tuning) =
                    (Budget::new(kilobytes << 10), tuning);
                query.context.storage = Some(Storage::new(folder.path().into()));
                explore(puzzle, Scope::PLAIN, &query).unwrap()
            });
            assert_ne!(
                found.solution.limit(),
                Some(Limit::Memory),
                "{kilobytes} KB on {threads} threads"
            );
            found.solution.outcome.disk_bytes = 0;
            assert_eq!(found, whole);
        }
    }
}

/// In memory if there is a place for that, since thousands of syncs to a slow disk take minutes.
fn unsynced_folder() -> TempDir {
    tempdir_in("/dev/shm").or_else(|_| tempdir()).unwrap()
}

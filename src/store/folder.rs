//! Claims a folder for one job, and moves it from checkpoint to checkpoint.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use web_time::Instant;

use super::disk::{Disk, Lock};
use super::job::{Job, difference};
use super::manifest::{Checkpoint, Manifest, VERSION};
use super::segments::{Blob, SegmentStore, damaged, segment_number};
use crate::common::error::Stop;

const LOCK: &str = "klotski.lock";
const MANIFEST: &str = "klotski.manifest";
const NEXT_MANIFEST: &str = "klotski.manifest.next";

/// A checkpoint waits this many times as long as the last one took to sync.
const PATIENCE: u32 = 40;

/// A folder that belongs to one job, and for now to this process.
pub struct WorkFolder {
    path: PathBuf,
    disk: Disk,
    manifest: Manifest,
    segments: Arc<SegmentStore>,
    interval: Duration,
    due: Instant,
    lock: Lock,
}

impl WorkFolder {
    /// Opens or makes the folder. Checkpoints will be at least `interval` apart.
    pub fn open(path: &Path, job: Job, disk: Disk, interval: Duration) -> Result<Self, Stop> {
        let failed = |error| Stop::from_io(path, error);
        fs::create_dir_all(path).map_err(failed)?;
        // Before the lock, so that a foreign folder is left exactly as it was.
        refuse_foreign(path, &names(path).map_err(failed)?)?;
        let in_use = || Stop::work_folder(path, "the work folder is in use by another run");
        let lock = disk.lock(&path.join(LOCK))?.ok_or_else(in_use)?;

        let names = names(path).map_err(failed)?;
        let manifest = if names.iter().any(|name| name == MANIFEST) {
            Manifest::read(&path.join(MANIFEST))?
        } else {
            let manifest = Manifest { version: VERSION, job: job.clone(), checkpoints: Vec::new() };
            write_manifest(path, &disk, &manifest)?;
            manifest
        };
        if let Some(difference) = difference(&manifest.job, &job) {
            let cause = format!("the work folder is another job's: {difference}; use an empty one");
            return Err(Stop::work_folder(path, cause));
        }
        let found: Vec<_> = names.iter().filter_map(|name| segment_number(name)).collect();
        let header = manifest.segment_header();
        let segments =
            SegmentStore::open(path, disk.clone(), header, &found, &manifest.blobs())?.into();
        let due = Instant::now() + interval;
        Ok(Self { path: path.into(), disk, manifest, segments, interval, due, lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn segments(&self) -> &Arc<SegmentStore> {
        &self.segments
    }

    pub fn generations(&self) -> Vec<u64> {
        self.manifest.checkpoints.iter().map(|checkpoint| checkpoint.generation).collect()
    }

    /// Goes back to a generation, or to the start, and forgets the others.
    pub fn resume<T: DeserializeOwned>(
        &mut self,
        generation: Option<u64>,
    ) -> Result<Option<(T, Vec<Blob>)>, Stop> {
        self.manifest.checkpoints.retain(|kept| Some(kept.generation) == generation);
        let Some(checkpoint) = self.manifest.checkpoints.last() else { return Ok(None) };
        let state = serde_json::from_str(checkpoint.state.get());
        let state = state.map_err(|error| Stop::work_folder(self.path.join(MANIFEST), error))?;
        Ok(Some((state, checkpoint.blobs.clone())))
    }

    /// Whether it was in an earlier format when it was opened.
    pub fn is_old(&self) -> bool {
        self.manifest.version < VERSION
    }

    /// Lets the next commit replace a checkpoint of the same generation.
    pub fn forget_checkpoints(&mut self) {
        self.manifest.checkpoints.clear();
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Makes `state` and `blobs` the point to resume from. With `keep_last`, the one before stays
    /// too, for a peer that may fail to reach this one.
    pub fn commit(
        &mut self,
        generation: u64,
        state: &impl Serialize,
        blobs: Vec<Blob>,
        keep_last: bool,
    ) -> Result<(), Stop> {
        let checkpoints = &mut self.manifest.checkpoints;
        if checkpoints.last().is_some_and(|last| last.generation == generation) {
            return Ok(());
        }
        self.segments.sync()?;
        let began = Instant::now();
        let state = serde_json::value::to_raw_value(state).expect("the keys are strings");
        checkpoints.drain(..checkpoints.len().saturating_sub(keep_last.into()));
        checkpoints.push(Checkpoint { generation, state, blobs });
        write_manifest(&self.path, &self.disk, &self.manifest)?;
        // With no interval, as in tests, a checkpoint is always due.
        if !self.interval.is_zero() {
            self.due = Instant::now() + self.interval.max(began.elapsed() * PATIENCE);
        }
        self.segments.keep_only(&self.manifest.blobs())
    }

    /// Deletes what the job wrote, and the folder if that leaves it empty.
    pub fn discard(mut self) -> Result<(), Stop> {
        // In this order, a crash at any point leaves a folder that opens.
        self.manifest.checkpoints.clear();
        write_manifest(&self.path, &self.disk, &self.manifest)?;
        self.segments.keep_only(&[])?;
        self.disk.remove(&self.path.join(MANIFEST))?;
        self.disk.remove(&self.path.join(LOCK))?;
        // On Windows and NFS, a deleted file stays in its folder until it is closed.
        drop(self.lock);
        fs::remove_dir(&self.path).ok();
        Ok(())
    }
}

fn names(folder: &Path) -> std::io::Result<Vec<String>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
}

/// Whether a desktop, a file system or git may leave this in a folder that its owner calls empty.
fn is_clutter(name: &str) -> bool {
    const NAMES: &str = ".ds_store/.localized/.fseventsd/.spotlight-v100/.temporaryitems/icon\r/\
        thumbs.db/desktop.ini/$recycle.bin/system volume information/\
        .directory/lost+found/.snapshot/.gitkeep/.gitignore/.keep";
    const PREFIXES: [&str; 4] = ["._", ".trash", ".nfs", ".fuse_hidden"];
    let name = name.to_ascii_lowercase();
    NAMES.split('/').any(|known| known == name)
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn refuse_foreign(folder: &Path, names: &[String]) -> Result<(), Stop> {
    let is_harmless = |name: &str| [LOCK, NEXT_MANIFEST].contains(&name) || is_clutter(name);
    let Some(name) = names.iter().find(|name| !is_harmless(name)) else { return Ok(()) };
    if names.iter().any(|name| name == MANIFEST) {
        return Ok(());
    }
    if segment_number(name).is_some() {
        return Err(damaged(folder, &format!("{MANIFEST} is missing")));
    }
    let cause = format!("this is not a work folder, and it holds {name:?}; use an empty folder");
    Err(Stop::work_folder(folder, cause))
}

fn write_manifest(folder: &Path, disk: &Disk, manifest: &Manifest) -> Result<(), Stop> {
    let next = folder.join(NEXT_MANIFEST);
    disk.remove(&next)?;
    let file = disk.create(&next)?;
    disk.write(&next, &file, 0, &manifest.to_bytes())?;
    disk.sync(&next, &file)?;
    // Some shares refuse to rename a file that is open.
    drop(file);
    disk.rename(&next, &folder.join(MANIFEST))
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use super::*;

    fn open(path: &Path, refusal: Option<ErrorKind>) -> Result<WorkFolder, Stop> {
        WorkFolder::open(path, Job::new(), Disk { refusal, ..Disk::default() }, Duration::ZERO)
    }

    #[test]
    fn a_folder_has_one_user_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let first = open(folder.path(), None).unwrap();
        let refusal = crate::Error::from(open(folder.path(), None).err().unwrap());
        assert!(refusal.to_string().ends_with("in use by another run"), "{refusal}");
        first.discard().unwrap();
        assert!(!folder.path().exists());
    }

    #[test]
    fn a_lock_that_is_denied_is_held() {
        let folder = tempfile::tempdir().unwrap();
        let refusal = open(folder.path(), Some(ErrorKind::PermissionDenied)).err().unwrap();
        assert!(crate::Error::from(refusal).to_string().ends_with("in use by another run"));
    }

    #[test]
    fn a_file_system_may_lack_locks_and_syncs_but_not_fail_them() {
        let folder = tempfile::tempdir().unwrap();
        for (generation, kind) in [(1, ErrorKind::Unsupported), (2, ErrorKind::InvalidInput)] {
            let mut work = open(folder.path(), Some(kind)).unwrap();
            work.commit(generation, &(), Vec::new(), false).unwrap();
        }
        assert_eq!(open(folder.path(), None).unwrap().generations(), [2]);
        assert!(open(folder.path(), Some(ErrorKind::TimedOut)).is_err());
    }

    #[test]
    fn clutter_is_neither_refused_nor_deleted() {
        for (name, opens) in [
            (".DS_Store", true),
            ("._.DS_Store", true),
            ("Thumbs.db", true),
            ("Desktop.ini", true),
            (".bashrc", false),
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(name), "").unwrap();
            assert_eq!(open(folder.path(), None).and_then(WorkFolder::discard).is_ok(), opens);
            assert_eq!(names(folder.path()).unwrap(), [name]);
        }
    }
}

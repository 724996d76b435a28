//! Append-only segment files that many threads write and read at once.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::disk::{Disk, read_at};
use crate::common::error::Stop;

/// The segment for blobs that no checkpoint names.
const SCRATCH: u32 = 0;

/// Where some bytes lie, and their checksum.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "(u32, u64, u64, u64)", into = "(u32, u64, u64, u64)")]
pub struct Blob {
    segment: u32,
    offset: u64,
    length: u64,
    checksum: u64,
}

impl From<(u32, u64, u64, u64)> for Blob {
    fn from((segment, offset, length, checksum): (u32, u64, u64, u64)) -> Self {
        Self { segment, offset, length, checksum }
    }
}

impl From<Blob> for (u32, u64, u64, u64) {
    fn from(blob: Blob) -> Self {
        (blob.segment, blob.offset, blob.length, blob.checksum)
    }
}

/// How long a blob is needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Retention {
    /// Until [`SegmentStore::clear_scratch`].
    Scratch,
    /// Until a checkpoint leaves it out.
    Lasting,
}

struct Segment {
    file: Arc<File>,
    length: u64,
    synced: bool,
}

struct Segments {
    open: BTreeMap<u32, Segment>,
    /// The one that takes lasting blobs.
    current: u32,
    peak_bytes: u64,
}

/// The segments of one work folder.
pub struct SegmentStore {
    folder: PathBuf,
    disk: Disk,
    /// The format version and the job's hash, with which every segment starts.
    header: Vec<u8>,
    segments: Mutex<Segments>,
}

/// The segment that a file of this name would be.
pub fn segment_number(name: &str) -> Option<u32> {
    let number = name.strip_prefix("klotski-")?.strip_suffix(".segment")?.parse().ok()?;
    (segment_name(number) == name).then_some(number)
}

fn segment_name(number: u32) -> String {
    format!("klotski-{number:06}.segment")
}

pub fn damaged(path: &Path, cause: &str) -> Stop {
    Stop::work_folder(path, format!("the work folder is damaged: {cause}; use an empty folder"))
}

impl SegmentStore {
    /// Opens the segments `found` in `folder`, and drops what a crash left beyond the `live` blobs.
    /// Nothing is changed unless all of those are sound.
    pub(super) fn open(
        folder: &Path,
        disk: Disk,
        header: Vec<u8>,
        found: &[u32],
        live: &[Blob],
    ) -> Result<Self, Stop> {
        let current = found.iter().max().unwrap_or(&SCRATCH) + 1;
        let segments = Mutex::new(Segments { open: BTreeMap::new(), current, peak_bytes: 0 });
        let store = Self { folder: folder.into(), disk, header, segments };
        for &number in found {
            store.adopt(number)?;
        }
        let mut bytes = Vec::new();
        let mut ends = BTreeMap::new();
        for blob in live {
            store.get(blob, &mut bytes)?;
            let end: &mut u64 = ends.entry(blob.segment).or_default();
            *end = (*end).max(blob.offset + blob.length);
        }
        for (number, end) in ends {
            let mut segments = store.lock();
            let segment = segments.open.get_mut(&number).expect("its blobs were read");
            store.disk.truncate(&store.path(number), &segment.file, end)?;
            segment.length = end;
        }
        store.keep_only(live)?;
        Ok(store)
    }

    fn adopt(&self, number: u32) -> Result<(), Stop> {
        let path = self.path(number);
        let failed = |error| Stop::from_io(&path, error);
        let file = File::options().read(true).write(true).open(&path).map_err(failed)?;
        let length = file.metadata().map_err(failed)?.len();
        // A crash may have cut the header short.
        let mut header = vec![0; self.header.len().min(length as usize)];
        read_at(&file, 0, &mut header).map_err(failed)?;
        if !self.header.starts_with(&header) {
            return Err(damaged(&path, "this file does not belong to the job"));
        }
        self.lock().open.insert(number, Segment { file: file.into(), length, synced: true });
        Ok(())
    }

    fn path(&self, number: u32) -> PathBuf {
        self.folder.join(segment_name(number))
    }

    fn lock(&self) -> MutexGuard<'_, Segments> {
        self.segments.lock().expect("no thread panics with the lock")
    }

    pub fn put(&self, bytes: &[u8], retention: Retention) -> Result<Blob, Stop> {
        let length = bytes.len() as u64;
        let (segment, file, offset) = self.reserve(length, retention)?;
        self.disk.write(&self.path(segment), &file, offset, bytes)?;
        Ok(Blob { segment, offset, length, checksum: xxh3_64(bytes) })
    }

    /// Only the choice of a place is under the lock; the writing is not.
    fn reserve(&self, length: u64, retention: Retention) -> Result<(u32, Arc<File>, u64), Stop> {
        let segments = &mut *self.lock();
        let number = if retention == Retention::Scratch { SCRATCH } else { segments.current };
        if let Entry::Vacant(place) = segments.open.entry(number) {
            let path = self.path(number);
            let file = self.disk.create(&path)?;
            self.disk.write(&path, &file, 0, &self.header)?;
            let length = self.header.len() as u64;
            place.insert(Segment { file: file.into(), length, synced: false });
        }
        let total = length + segments.open.values().map(|segment| segment.length).sum::<u64>();
        segments.peak_bytes = segments.peak_bytes.max(total);
        let segment = segments.open.get_mut(&number).expect("opened above");
        let offset = segment.length;
        (segment.length, segment.synced) = (offset + length, number == SCRATCH);
        Ok((number, segment.file.clone(), offset))
    }

    /// Replaces `bytes` with the blob's.
    pub fn get(&self, blob: &Blob, bytes: &mut Vec<u8>) -> Result<(), Stop> {
        let path = || self.path(blob.segment);
        let file = self.lock().open.get(&blob.segment).map(|segment| segment.file.clone());
        let file = file.ok_or_else(|| damaged(&path(), "this file is missing"))?;
        bytes.resize(blob.length as usize, 0);
        read_at(&file, blob.offset, bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => damaged(&path(), "this file is cut short"),
            _ => Stop::from_io(path(), error),
        })?;
        if xxh3_64(bytes) != blob.checksum {
            return Err(damaged(&path(), &format!("a checksum fails at byte {}", blob.offset)));
        }
        Ok(())
    }

    pub fn clear_scratch(&self) -> Result<(), Stop> {
        // It is closed first, or else Windows and NFS would keep it in the folder.
        let existed = self.lock().open.remove(&SCRATCH).is_some();
        if existed { self.disk.remove(&self.path(SCRATCH)) } else { Ok(()) }
    }

    /// The most bytes that the segments have held at once.
    pub fn peak_bytes(&self) -> u64 {
        self.lock().peak_bytes
    }

    pub(super) fn sync(&self) -> Result<(), Stop> {
        for (&number, segment) in self.lock().open.iter_mut().filter(|(_, open)| !open.synced) {
            self.disk.sync(&self.path(number), &segment.file)?;
            segment.synced = true;
        }
        Ok(())
    }

    /// Sends lasting blobs to a new file, so that the old one can go once no checkpoint needs it.
    pub fn begin_segment(&self) {
        self.lock().current += 1;
    }

    /// Deletes the segments that hold no `live` blob. A live blob may list others, but only earlier
    /// ones of its own segment.
    pub(super) fn keep_only(&self, live: &[Blob]) -> Result<(), Stop> {
        let open = &mut self.lock().open;
        let dead = open.extract_if(.., |&number, _| live.iter().all(|blob| blob.segment != number));
        let dead: Vec<_> = dead.map(|(number, _)| self.path(number)).collect();
        dead.iter().try_for_each(|path| self.disk.remove(path))
    }
}

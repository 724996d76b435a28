//! A work folder as a growing list of finished results.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::WorkFolder;
use super::segments::{Blob, Retention};
use crate::common::error::Stop;

/// Results are gathered into blobs of about this many bytes.
const BLOB: usize = 1 << 18;

/// Each blob is JSON Lines. The checkpoint's state is a note of the caller's.
pub struct Ledger {
    folder: WorkFolder,
    blobs: Vec<Blob>,
    unwritten: Vec<u8>,
    entries: u64,
}

impl Ledger {
    /// The ledger, and the note of its last commit.
    pub fn open<N: DeserializeOwned>(mut folder: WorkFolder) -> Result<(Self, Option<N>), Stop> {
        let generation = folder.generations().pop();
        let (note, blobs) = folder.resume(generation)?.unzip();
        let (blobs, entries) = (blobs.unwrap_or_default(), generation.unwrap_or(0));
        Ok((Self { folder, blobs, unwritten: Vec::new(), entries }, note))
    }

    /// Visits the entries of earlier runs, in order.
    pub fn replay<T: DeserializeOwned, E: From<Stop>>(
        &self,
        mut visit: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        for blob in &self.blobs {
            self.entries_in(blob)?.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    fn entries_in<T: DeserializeOwned>(&self, blob: &Blob) -> Result<Vec<T>, Stop> {
        let mut bytes = Vec::new();
        self.folder.segments().get(blob, &mut bytes)?;
        let entries: Result<_, _> =
            String::from_utf8_lossy(&bytes).lines().map(serde_json::from_str).collect();
        entries.map_err(|error| Stop::work_folder(self.folder.path(), error))
    }

    pub fn is_old(&self) -> bool {
        self.folder.is_old()
    }

    /// Replaces each entry in turn. The old ones stay on disk until the next commit.
    pub fn rewrite<T: DeserializeOwned, U: Serialize>(
        &mut self,
        mut renew: impl FnMut(T) -> Result<U, Stop>,
    ) -> Result<(), Stop> {
        self.folder.forget_checkpoints();
        self.folder.segments().begin_segment();
        self.entries = 0;
        for blob in std::mem::take(&mut self.blobs) {
            self.entries_in(&blob)?.into_iter().try_for_each(|old| self.push(&renew(old)?))?;
        }
        Ok(())
    }

    pub fn push(&mut self, entry: &impl Serialize) -> Result<(), Stop> {
        serde_json::to_writer(&mut self.unwritten, entry).expect("the keys are strings");
        self.unwritten.push(b'\n');
        self.entries += 1;
        if self.unwritten.len() >= BLOB { self.write() } else { Ok(()) }
    }

    fn write(&mut self) -> Result<(), Stop> {
        if !self.unwritten.is_empty() {
            self.blobs.push(self.folder.segments().put(&self.unwritten, Retention::Lasting)?);
            self.unwritten.clear();
            self.unwritten.shrink_to(2 * BLOB);
        }
        Ok(())
    }

    pub fn is_due(&self) -> bool {
        self.folder.is_due()
    }

    /// Makes every entry so far safe.
    pub fn commit(&mut self, note: &impl Serialize) -> Result<(), Stop> {
        self.write()?;
        self.folder.commit(self.entries, note, self.blobs.clone(), false)
    }
}

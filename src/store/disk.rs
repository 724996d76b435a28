//! Every operation that changes the work folder, in one place, so that tests can fail each one.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::error::Stop;

/// The file system.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    /// The writes that will still succeed.
    #[cfg(test)]
    pub fuse: Option<std::sync::Arc<std::sync::atomic::AtomicI64>>,
}

impl Disk {
    fn change<T>(&self, path: &Path, change: impl FnOnce() -> io::Result<T>) -> Result<T, Stop> {
        #[cfg(test)]
        if let Some(fuse) = &self.fuse
            && fuse.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) <= 0
        {
            return Err(Stop::from_io(path, io::ErrorKind::StorageFull.into()));
        }
        change().map_err(|error| Stop::from_io(path, error))
    }

    pub fn create(&self, path: &Path) -> Result<File, Stop> {
        self.change(path, || File::options().read(true).write(true).create_new(true).open(path))
    }

    pub fn write(&self, path: &Path, file: &File, offset: u64, bytes: &[u8]) -> Result<(), Stop> {
        self.change(path, || write_at(file, offset, bytes))
    }

    pub fn sync(&self, path: &Path, file: &File) -> Result<(), Stop> {
        self.change(path, || file.sync_data())
    }

    pub fn truncate(&self, path: &Path, file: &File, length: u64) -> Result<(), Stop> {
        self.change(path, || file.set_len(length))
    }

    /// A file that is gone already is no error.
    pub fn remove(&self, path: &Path) -> Result<(), Stop> {
        self.change(path, || match fs::remove_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            other => other,
        })
    }

    /// Renames, and syncs the folder so that its entries survive a power cut.
    pub fn rename(&self, from: &Path, to: &Path) -> Result<(), Stop> {
        self.change(to, || {
            fs::rename(from, to)?;
            match to.parent() {
                Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
                _ => Ok(()),
            }
        })
    }
}

#[cfg(unix)]
fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(unix)]
pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// Without positional I/O, threads take turns to seek.
#[cfg(not(unix))]
fn at<T>(mut file: &File, offset: u64, act: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    act(file)
}

#[cfg(not(unix))]
fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    at(file, offset, |mut file| io::Write::write_all(&mut file, bytes))
}

#[cfg(not(unix))]
pub fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    at(file, offset, |mut file| io::Read::read_exact(&mut file, bytes))
}

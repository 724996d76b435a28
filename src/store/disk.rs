//! Every operation that changes the work folder, in one place, so that tests can fail each one.

use std::fs::{self, File};
use std::io;
use std::io::ErrorKind::{InvalidInput, IsADirectory, PermissionDenied, Unsupported, WouldBlock};
use std::path::Path;

use crate::common::error::Stop;

/// An open file, and the lock on it. The system drops the lock with the process, however that ends.
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would not do: a forked child has the file open too, and shares the lock.
        self.0.unlock().ok();
    }
}

/// The file system.
#[derive(Clone, Debug, Default)]
pub struct Disk {
    /// The writes that will still succeed.
    #[cfg(test)]
    pub fuse: Option<std::sync::Arc<std::sync::atomic::AtomicI64>>,
    /// The error with which locking and syncing fail.
    #[cfg(test)]
    pub refusal: Option<io::ErrorKind>,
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

    /// A call that a test can make the file system refuse.
    fn refusable(&self, call: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        #[cfg(test)]
        if let Some(kind) = self.refusal {
            return Err(kind.into());
        }
        call()
    }

    /// Locks a file, or returns nothing if another run has locked it. On a file system without
    /// locks, the file is only opened.
    pub fn lock(&self, path: &Path) -> Result<Option<Lock>, Stop> {
        let failed = |error| Stop::from_io(path, error);
        // Windows cannot lock a file that is open only for appending.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(failed)?;
        match self.refusable(|| Ok(file.try_lock()?)) {
            // The second is how Linux's SMB client reports a lock that is held.
            Err(error) if matches!(error.kind(), WouldBlock | PermissionDenied) => Ok(None),
            locked => optional(locked).map(|()| Some(Lock(file))).map_err(failed),
        }
    }

    pub fn create(&self, path: &Path) -> Result<File, Stop> {
        self.change(path, || File::options().read(true).write(true).create_new(true).open(path))
    }

    pub fn write(&self, path: &Path, file: &File, offset: u64, bytes: &[u8]) -> Result<(), Stop> {
        self.change(path, || write_at(file, offset, bytes))
    }

    pub fn sync(&self, path: &Path, file: &File) -> Result<(), Stop> {
        self.change(path, || optional(self.refusable(|| file.sync_data())))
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
            let Some(folder) = to.parent().filter(|_| cfg!(unix)) else { return Ok(()) };
            optional(self.refusable(|| File::open(folder)?.sync_all()))
        })
    }
}

/// Forgives the lack of a call that some file systems do not have, such as network shares and FUSE.
pub fn optional(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Whether a file system lacks the call, for which there is no one code.
fn is_unsupported(error: &io::Error) -> bool {
    // The last is Linux's own ENOTSUPP, which NFS lets out.
    #[cfg(unix)]
    let codes = [libc::ENOLCK, libc::ENOTSUP, libc::EBADF, libc::ENOTTY, 524];
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    matches!(error.kind(), Unsupported | InvalidInput | PermissionDenied | IsADirectory)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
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

//! The one way to write a file: an old one is replaced whole or left as it was, and nobody gains
//! access to it.
//!
//! The new contents go to a temporary file in the same folder, which is given the old file's access
//! and is then renamed over it. A file that a rename would harm is refused.

mod access;
mod path_kind;

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use path_kind::PathKind;
use tempfile::NamedTempFile;

use crate::store::optional;

const BUFFER_BYTES: usize = 1 << 16;
/// Contents are synced after so many bytes, so that the last sync cannot hold up a deadline for long.
const SYNC_BYTES: usize = 64 << 20;
/// The most characters of a file's name that go into the temporary name, which has a limit too.
const NAME_CHARS: usize = 48;

/// A place that could be written when it was checked.
///
/// A plain file is replaced whole or left as it was. It keeps its owner, its group, its mode and on
/// Linux its ACL, and a symbolic link to it stays a link. A device, a pipe or a descriptor such as
/// `/dev/stdout` is added to.
///
/// ```
/// use klotski::Puzzle;
/// use klotski::report::{self, OutputFile};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("classic.svg");
/// let file = OutputFile::new(&path)?;
/// file.write(|out| report::puzzle_svg(out, &Puzzle::bundled("classic").unwrap()))?;
/// assert!(std::fs::read_to_string(&path)?.contains("<svg"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OutputFile(PathKind);

impl OutputFile {
    /// Makes sure that `path` can be written, and changes nothing. Call it before a long search.
    ///
    /// # Errors
    ///
    /// If it is a folder, is read-only or is out of reach. The kind is [`ErrorKind::Unsupported`] if
    /// the file could be written into but not replaced, as when it has a second hard link.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let kind = PathKind::of(path.as_ref())?;
        if let PathKind::File(path) = &kind {
            temporary_beside(path)?;
        }
        Ok(Self(kind))
    }

    /// Standard output.
    pub fn stdout() -> Self {
        Self(PathKind::Stdout)
    }

    /// Whether this is standard output, under any of its names.
    #[doc(hidden)]
    pub fn is_stdout(&self) -> bool {
        matches!(self.0, PathKind::Stdout)
    }

    /// The plain file that will be made or replaced, at the end of any links.
    #[doc(hidden)]
    pub fn plain_file(&self) -> Option<&Path> {
        if let PathKind::File(path) = &self.0 { Some(path) } else { None }
    }

    /// Writes the whole contents, through a buffer.
    ///
    /// # Errors
    ///
    /// If `write` or the file system fails. A plain file is then as it was.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, self.begin()?);
        write(&mut out)?;
        out.into_inner()?.commit()
    }

    /// Begins new contents, which a plain file gets only at [`PendingFile::commit`].
    ///
    /// # Errors
    ///
    /// As for [`new`](Self::new), if things have changed since.
    pub fn begin(&self) -> io::Result<PendingFile> {
        Ok(PendingFile(match &self.0 {
            PathKind::Stdout => Delivery::Direct(Box::new(io::stdout())),
            PathKind::Stderr => Delivery::Direct(Box::new(io::stderr())),
            PathKind::Stream(path) => {
                Delivery::Direct(Box::new(File::options().append(true).open(path)?))
            }
            PathKind::File(path) => {
                Delivery::Beside { file: temporary_beside(path)?, path: path.clone(), unsynced: 0 }
            }
        }))
    }

    /// As [`begin`](Self::begin), for rows that are worth having as they come. If there is no old
    /// file to keep, they go straight into the new one.
    ///
    /// # Errors
    ///
    /// As for [`begin`](Self::begin).
    pub fn begin_rows(&self) -> io::Result<PendingFile> {
        match self.plain_file() {
            Some(path) if !path.exists() => {
                Ok(PendingFile(Delivery::Direct(Box::new(File::create_new(path)?))))
            }
            _ => self.begin(),
        }
    }
}

/// An empty file that could take the place of `path`. It is deleted when it is dropped.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
    let prefix: String = name.to_string_lossy().chars().take(NAME_CHARS).chain(['.']).collect();
    let old = access::replaceable(path)?;
    let create = |name: &Path| access::create(name, old.is_some());
    let new = tempfile::Builder::new().prefix(&prefix).suffix(".partial").make_in(folder, create);
    let Some(old) = old else { return new };
    let new = new.map_err(|error| match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            access::irreplaceable("its folder is read-only")
        }
        _ => error,
    })?;
    access::copy(path, &old, new.as_file()).map(|()| new)
}

/// New contents on their way to an [`OutputFile`]. It has no buffer. If it is dropped, an old file
/// stays as it was.
pub struct PendingFile(Delivery);

enum Delivery {
    Direct(Box<dyn Write + Send>),
    Beside { file: NamedTempFile, path: PathBuf, unsynced: usize },
}

impl PendingFile {
    /// Puts the contents in the file's place.
    ///
    /// # Errors
    ///
    /// If the file system fails. An old file is then as it was.
    pub fn commit(self) -> io::Result<()> {
        match self.0 {
            Delivery::Direct(mut out) => out.flush(),
            Delivery::Beside { file, path, .. } => {
                // Its access may have been narrowed since the writing began.
                if let Some(old) = access::replaceable(&path)? {
                    access::copy(&path, &old, file.as_file())?;
                }
                optional(file.as_file().sync_all())?;
                // Closed first, since some shares refuse to rename a file that is open.
                Ok(file.into_temp_path().persist(path)?)
            }
        }
    }

    /// Leaves an old file as it was, and keeps what has been written under the name that is
    /// returned. There is no such name if it is empty, or went straight to its place.
    ///
    /// # Errors
    ///
    /// If the file system fails.
    pub fn keep(self) -> io::Result<Option<PathBuf>> {
        match self.0 {
            Delivery::Direct(mut out) => out.flush().map(|()| None),
            Delivery::Beside { file, .. } if file.as_file().metadata()?.len() == 0 => Ok(None),
            Delivery::Beside { file, .. } => Ok(Some(file.into_temp_path().keep()?)),
        }
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.0 {
            Delivery::Direct(out) => out.write(bytes),
            Delivery::Beside { file, unsynced, .. } => {
                if *unsynced >= SYNC_BYTES {
                    optional(file.as_file().sync_all())?;
                    *unsynced = 0;
                }
                file.as_file().write(bytes).inspect(|written| *unsynced += written)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Delivery::Direct(out) = &mut self.0 { out.flush() } else { Ok(()) }
    }
}

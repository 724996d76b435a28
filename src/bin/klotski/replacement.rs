//! Replaces a plain file only when its new contents are whole.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Makes sure that a file may be written, and changes nothing.
pub fn check(path: &Path) -> io::Result<()> {
    match path.metadata() {
        // A rename would replace it all the same, and root may open anything.
        Ok(found) if found.permissions().readonly() => {
            Err(io::Error::other("the file is read-only"))
        }
        Ok(_) => File::options().write(true).open(path).map(drop),
        Err(error) if error.kind() == ErrorKind::NotFound => file_beside(path).map(drop),
        Err(error) => Err(error),
    }
}

/// It has the permissions of any new file, and is deleted when it is dropped.
fn file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().expect("the path was resolved");
    tempfile::Builder::new().prefix(".klotski-").make_in(folder, |name| File::create_new(name))
}

/// The next contents of a plain file.
pub struct Replacement {
    path: PathBuf,
    file: NamedTempFile,
    /// Whether this can take the old file's place. Otherwise it is copied into the old file.
    is_heir: bool,
}

impl Replacement {
    pub fn new(path: &Path) -> io::Result<Self> {
        use ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        let (file, is_heir) = match (file_beside(path), path.metadata()) {
            (Ok(file), Ok(old)) => {
                let is_heir = inherit(file.as_file(), &old);
                (file, is_heir)
            }
            (Err(error), Ok(_))
                if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) =>
            {
                (NamedTempFile::new()?, false)
            }
            (file, _) => (file?, true),
        };
        Ok(Self { path: path.into(), file, is_heir })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn commit(self) -> io::Result<()> {
        let Self { path, mut file, is_heir } = self;
        if is_heir {
            sync(file.as_file())?;
            // A file that is mounted by itself, as in a container, cannot be renamed over.
            let Err(refusal) = file.persist(&path) else { return Ok(()) };
            file = refusal.file;
        }
        file.rewind()?;
        let mut old = File::create(path)?;
        io::copy(file.as_file_mut(), &mut old)?;
        sync(&old)
    }
}

/// Gives a new file the permissions and the owner of an old one. Returns whether it could then
/// stand in for it, as it cannot if the old one has other names too.
fn inherit(new: &File, old: &Metadata) -> bool {
    let has_permissions = new.set_permissions(old.permissions()).is_ok();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if old.nlink() > 1 || fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
            return false;
        }
    }
    has_permissions
}

/// Not every file system can do this.
fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|error| match error.kind() {
        ErrorKind::Unsupported | ErrorKind::InvalidInput => Ok(()),
        _ => Err(error),
    })
}

//! What a path leads to.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

#[derive(Clone, Debug)]
#[cfg_attr(not(unix), expect(dead_code, reason = "no path leads to standard error"))]
pub enum PathKind {
    Stdout,
    Stderr,
    /// A device, a pipe or a descriptor that the shell opened. It is added to, and never emptied.
    Stream(PathBuf),
    /// A plain file, which may not exist yet, by its resolved path.
    File(PathBuf),
}

impl PathKind {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path.is_dir() || path.to_string_lossy().ends_with(path::is_separator) {
            let cause = "this is a folder; name a file in it";
            return Err(io::Error::new(ErrorKind::IsADirectory, cause));
        }
        let path = path::absolute(path)?;
        // Windows spells NUL and CON like this.
        if path.to_string_lossy().starts_with(r"\\.\") {
            return Ok(Self::Stream(path));
        }
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::NotFound)?;
        let folder = folder.canonicalize()?;
        let found = match path.metadata() {
            // A link that dangles names the file to make. A loop of links is another error.
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let new = Self::File(folder.join(name));
                return path.read_link().map_or(Ok(new), |target| Self::of(&folder.join(target)));
            }
            found => found?,
        };
        let is_descriptor = folder == *"/dev"
            || folder == *"/dev/fd"
            || folder.starts_with("/proc") && folder.ends_with("fd");
        // Opening it again would get round the mode that it was opened with.
        if is_descriptor && path.symlink_metadata()?.permissions().readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is open only for reading"));
        }
        Ok(match Self::standard(&found).filter(|_| path.is_symlink()) {
            Some(standard) => standard,
            None if is_descriptor || !found.is_file() => Self::Stream(path),
            None => Self::File(path.canonicalize()?),
        })
    }

    /// The standard stream that is open on a file. To open that file again would lose the shell's
    /// place in it, and would fail for a socket.
    #[cfg(unix)]
    fn standard(file: &Metadata) -> Option<Self> {
        use std::os::fd::{AsFd, BorrowedFd};
        use std::os::unix::fs::MetadataExt;

        let is_on_file = |stream: BorrowedFd| {
            let own =
                stream.try_clone_to_owned().and_then(|own| std::fs::File::from(own).metadata());
            own.is_ok_and(|own| (own.dev(), own.ino()) == (file.dev(), file.ino()))
        };
        let stdout = is_on_file(io::stdout().as_fd()).then_some(Self::Stdout);
        stdout.or_else(|| is_on_file(io::stderr().as_fd()).then_some(Self::Stderr))
    }

    #[cfg(not(unix))]
    fn standard(_: &Metadata) -> Option<Self> {
        None
    }
}

//! Where a result goes: the library's output file, with the command's colours, pipes and signals.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anstream::{AutoStream, ColorChoice, StripStream};
use klotski::report::{OutputFile, PendingFile};
use klotski::{Error, Limit};
use same_file::Handle;

use crate::ending::Failure;
use crate::terminal::screen::{self, Screen};
use crate::{signals, unwritten};

pub const BUFFER_BYTES: usize = 1 << 16;

/// Standard output, or a place that could be written when it was checked.
#[derive(Clone, Debug)]
pub struct Destination {
    /// As the user gave it.
    pub path: PathBuf,
    file: OutputFile,
    /// What comes before the result.
    prefix: &'static str,
    /// When to give up writing.
    deadline: Option<Instant>,
}

impl Destination {
    pub fn stdout() -> Self {
        Self { path: "<stdout>".into(), file: OutputFile::stdout(), prefix: "", deadline: None }
    }

    /// Makes sure that the path can be written, and changes nothing.
    pub fn check(path: &Path) -> Result<Self, Failure> {
        let file = OutputFile::new(path).map_err(|error| match error.kind() {
            ErrorKind::Unsupported => {
                Failure::at(path, format_args!("{error}; name another file, or write with `>`"))
            }
            ErrorKind::IsADirectory => Failure::at(path, error),
            _ => Failure::writing(path, error),
        })?;
        if file.plain_file().is_some() {
            unwritten::add(path);
        }
        Ok(Self { path: path.into(), file, ..Self::stdout() })
    }

    /// Starts the result with a byte-order mark, if `is_wanted`.
    pub fn with_bom(self, is_wanted: bool) -> Self {
        Self { prefix: if is_wanted { "\u{feff}" } else { "" }, ..self }
    }

    pub fn with_deadline(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    pub fn is_terminal(&self) -> bool {
        self.file.is_stdout() && io::stdout().is_terminal()
    }

    /// The columns that text must fit in, if they are limited.
    pub fn width(&self) -> Option<usize> {
        self.file.is_stdout().then(screen::stdout_width).flatten()
    }

    /// The plain file that is written, if there is one and it exists.
    pub fn handle(&self) -> Option<Handle> {
        if self.file.is_stdout() { plain_file(Handle::stdout()) } else { handle(&self.path) }
    }

    /// Whether writing one would destroy what was written to the other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let (own, theirs) = (self.file.plain_file(), other.file.plain_file());
        let is_same_file = || self.handle().is_some_and(|own| Some(own) == other.handle());
        own.or(theirs).is_some() && (own == theirs || is_same_file())
    }

    pub fn failure(&self, error: io::Error) -> Failure {
        Failure::writing(&self.path, error)
    }

    /// Begins the result, in one of the library's two ways.
    pub fn begin(
        &self,
        open: fn(&OutputFile) -> io::Result<PendingFile>,
    ) -> io::Result<PendingFile> {
        // Sudden death would leave a temporary file behind.
        if self.file.plain_file().is_some() {
            signals::catch();
        }
        let mut pending = open(&self.file)?;
        pending.write_all(self.prefix.as_bytes()).map(|()| pending)
    }

    /// Writes a plain file under another name, and anything else at once. A reader that has had
    /// enough is no failure, and changes nothing else that the command does.
    pub fn stage(
        &self,
        write: impl FnOnce(&mut (dyn Write + 'static)) -> io::Result<()>,
    ) -> Result<Option<PendingFile>, Failure> {
        let staged = self.begin(OutputFile::begin).and_then(|pending| {
            let (was_interrupted, deadline) = (signals::is_interrupted(), self.deadline);
            let out = Stoppable { pending, was_interrupted, deadline };
            let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
            write(&mut out).and_then(|()| out.flush()).map(|()| out.into_parts().0.pending)
        });
        match staged {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(None),
            other => other.map(Some).map_err(|error| self.failure(error)),
        }
    }

    /// Puts what was written under its own name.
    pub fn commit(&self, pending: Option<PendingFile>) -> Result<(), Failure> {
        pending.map_or(Ok(()), PendingFile::commit).map_err(|error| self.failure(error))?;
        unwritten::remove(&self.path);
        Ok(())
    }

    /// Writes a file whole or not at all.
    pub fn write(
        &self,
        write: impl FnOnce(&mut (dyn Write + 'static)) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.commit(self.stage(write)?)
    }

    /// Writes text for a person. It has colours only on standard output, if they are allowed there.
    pub fn show(&self, write: impl FnOnce(&mut Screen) -> io::Result<()>) -> Result<(), Failure> {
        let show = |out: &mut dyn Write| write(&mut Screen::new(out, self.width()));
        if !self.file.is_stdout() || AutoStream::choice(&io::stdout()) == ColorChoice::Never {
            return self.write(|out| show(&mut StripStream::new(out)));
        }
        // An old Windows console takes colours only through this stream.
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, anstream::stdout().lock());
        match show(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(self.failure(error)),
            _ => Ok(()),
        }
    }
}

/// Tells a plain file from any other, whatever its name. A pipe is never opened, which could block.
pub fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

pub fn plain_file(stream: io::Result<Handle>) -> Option<Handle> {
    stream.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

/// Lets an interrupt or a deadline end a long write. After an earlier interrupt, what is known is
/// still written.
struct Stoppable {
    pending: PendingFile,
    was_interrupted: bool,
    deadline: Option<Instant>,
}

impl Write for Stoppable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let limit = if signals::is_interrupted() && !self.was_interrupted {
            Limit::Interrupted
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Limit::Time
        } else {
            return self.pending.write(bytes);
        };
        Err(io::Error::other(Error::Stopped(limit)))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pending.flush()
    }
}

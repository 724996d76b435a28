//! Where results go: standard output, or files that are checked before the work starts.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use klotski::{Error, Limit};

use crate::ending::Failure;
use crate::runner::is_interrupted;

const BUFFER: usize = 1 << 16;
const STDOUT: &str = "<stdout>";

/// The format that a file's extension names.
pub fn named_format<F: clap::ValueEnum>(path: Option<&Path>) -> Option<F> {
    F::from_str(path?.extension()?.to_str()?, true).ok()
}

/// A reader that has had enough is no failure, and changes nothing else that the command does.
fn print_to(
    stream: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(BUFFER, stream);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::writing(STDOUT.as_ref(), error))
        }
        _ => Ok(()),
    }
}

/// Standard output for a command that goes on when nobody reads it.
struct Unheeded;

impl Write for Unheeded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn print_plain(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    print_to(io::stdout().lock(), write)
}

/// Colours are dropped unless the terminal and the environment allow them.
pub fn print_styled(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    print_to(anstream::stdout().lock(), write)
}

pub fn terminal_width() -> usize {
    let size = io::stdout().is_terminal().then(terminal_size::terminal_size).flatten();
    size.map_or(100, |(width, _)| width.0.into())
}

/// Lets an interrupt end a long write.
struct Interruptible<W>(W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if is_interrupted() {
            Err(io::Error::other(Error::Stopped(Limit::Interrupted)))
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A file that could be written when it was checked.
pub struct Destination {
    pub path: PathBuf,
}

impl Destination {
    /// Leaves an existing file as it is. It must not be one of the `inputs`.
    pub fn check(path: &Path, inputs: &[impl AsRef<Path>]) -> Result<Self, Failure> {
        let this = Self { path: path.into() };
        if path == "-" {
            return Err(Failure::at(
                path,
                "this must be a file, since standard output has the result",
            ));
        }
        if path.is_dir() {
            return Err(Failure::at(path, "this is a folder; name a file in it"));
        }
        if path.is_file()
            && inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false))
        {
            return Err(Failure::at(path, "this is both an input and an output"));
        }
        if !this.is_device() {
            this.open_beside()
                .and_then(AtomicWriteFile::discard)
                .map_err(|error| this.failure(error))?;
        }
        Ok(this)
    }

    /// A pipe or a device is written to, never replaced.
    fn is_device(&self) -> bool {
        self.path.metadata().is_ok_and(|found| !found.is_file())
            || self.path.starts_with("/dev/fd")
            || self.path == Path::new("/dev/stdout")
    }

    fn open_beside(&self) -> io::Result<AtomicWriteFile> {
        // Through any link, so that the link stays one.
        AtomicWriteFile::open(self.path.canonicalize().unwrap_or_else(|_| self.path.clone()))
    }

    fn failure(&self, error: io::Error) -> Failure {
        Failure::writing(&self.path, error)
    }

    /// Writes the file under another name. It takes its own when that is committed.
    pub fn stage(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged<'_>, Failure> {
        let fill = |file: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(BUFFER, Interruptible(file));
            write(&mut out).and_then(|()| out.flush())
        };
        let staged = match self.is_device() {
            true => {
                File::create(&self.path).and_then(|mut device| fill(&mut device)).map(|()| None)
            }
            false => self.open_beside().and_then(|mut file| fill(&mut file).map(|()| Some(file))),
        };
        Ok(Staged(self, staged.map_err(|error| self.failure(error))?))
    }

    /// Writes the file whole or not at all.
    pub fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.stage(write)?.commit()
    }
}

pub struct Staged<'a>(&'a Destination, Option<AtomicWriteFile>);

impl Staged<'_> {
    pub fn commit(self) -> Result<(), Failure> {
        self.1.map_or(Ok(()), AtomicWriteFile::commit).map_err(|error| self.0.failure(error))
    }
}

pub type Stream = BufWriter<Box<dyn Write + Send>>;

/// A file that is emptied only by the first write, so that a run that fails to start destroys nothing.
struct LateFile {
    path: PathBuf,
    file: Option<File>,
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.write(bytes),
            None => self.file.insert(File::create(&self.path)?).write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard output or `--output`.
pub struct Output(Option<Destination>);

impl Output {
    pub fn check(path: Option<&Path>, inputs: &[impl AsRef<Path>]) -> Result<Self, Failure> {
        path.filter(|&path| path != "-")
            .map(|path| Destination::check(path, inputs))
            .transpose()
            .map(Self)
    }

    pub fn is_terminal(&self) -> bool {
        self.0.is_none() && io::stdout().is_terminal()
    }

    pub fn failure(&self, error: io::Error) -> Failure {
        Failure::writing(self.0.as_ref().map_or(STDOUT.as_ref(), |file| &file.path), error)
    }

    /// For rows that should be seen, and kept, as they come. A closed pipe ends the command, unless
    /// it has `more_to_do`.
    pub fn stream(&self, more_to_do: bool) -> Stream {
        let out: Box<dyn Write + Send> = match &self.0 {
            Some(file) => Box::new(LateFile { path: file.path.clone(), file: None }),
            None if more_to_do => Box::new(Unheeded),
            None => Box::new(io::stdout()),
        };
        BufWriter::with_capacity(BUFFER, out)
    }

    pub fn plain(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        match &self.0 {
            Some(file) => file.write(write),
            None => print_plain(write),
        }
    }

    pub fn styled(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        match &self.0 {
            Some(file) => file.write(|out| {
                let mut stripped = anstream::StripStream::new(Vec::new());
                write(&mut stripped)?;
                out.write_all(&stripped.into_inner())
            }),
            None => print_styled(write),
        }
    }
}

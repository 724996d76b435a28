//! How a command ends: its exit status and its last words.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use klotski::text::printable;
use klotski::{Error, InputError, Limit};

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Finished = 0,
    /// There is no solution, or a check failed.
    Negative = 1,
    BadInput = 2,
    Limited = 3,
    Interrupted = 130,
}

pub type Outcome = Result<Ending, Failure>;

#[derive(Debug)]
pub enum Failure {
    Input(InputError),
    Message(String),
    /// Refused for want of memory.
    TooLarge(String),
    Stopped(Limit),
    /// Whoever read the output has had enough.
    ClosedPipe,
}

/// A line on standard error. Nothing can be done if that fails.
pub fn note(message: impl Display) {
    writeln!(anstream::stderr(), "{message}").ok();
}

impl Ending {
    /// Says why a run stopped, and how it could go on.
    pub fn at(limit: Limit, has_folder: bool) -> Self {
        let remedy = match (limit, has_folder) {
            (Limit::Memory, false) => {
                "raise --memory, or give --work-dir DIR to go on using the disk"
            }
            (Limit::Memory, true) => "raise --memory; the same command then resumes",
            (Limit::States, _) => "raise --max-states to go on",
            (Limit::Time, _) => "raise --timeout to go on",
            (Limit::Disk, _) => "free some space; the same command then resumes",
            (_, true) => "the same command resumes",
            (_, false) => "with --work-dir DIR, a run can be resumed",
        };
        note(format_args!("stopped: {limit}; {remedy}"));
        Self::of(limit)
    }

    fn of(limit: Limit) -> Self {
        if limit == Limit::Interrupted { Self::Interrupted } else { Self::Limited }
    }
}

impl Failure {
    pub fn at(path: &Path, cause: impl Display) -> Self {
        Self::Message(format!("{}: {cause}", path.display()))
    }

    pub fn writing(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ if error.get_ref().is_some_and(|inner| inner.is::<Error>()) => {
                Self::Stopped(Limit::Interrupted)
            }
            _ => Self::at(path, format_args!("cannot write: {error}")),
        }
    }

    pub fn announce(self) -> Ending {
        const RED: Style = AnsiColor::Red.on_default().bold();
        match self {
            Self::ClosedPipe => return Ending::Finished,
            Self::Stopped(limit) => {
                note(format_args!(
                    "stopped: {limit}{}",
                    if limit == Limit::Memory { "; raise --memory" } else { "" }
                ));
                return Ending::of(limit);
            }
            Self::TooLarge(message) => {
                note(format_args!("{RED}error:{RED:#} {message}"));
                return Ending::Limited;
            }
            Self::Message(message) => {
                note(format_args!("{RED}error:{RED:#} {}", printable(&message)))
            }
            Self::Input(error) => {
                note(format_args!("{RED}{}:{RED:#} {}", error.place(), error.cause()));
                error
                    .excerpt()
                    .iter()
                    .flat_map(|excerpt| excerpt.lines())
                    .for_each(|line| note(format_args!("  {line}")));
            }
        }
        Ending::BadInput
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(limit) => Self::Stopped(limit),
            Error::PeerMissing(cause) => {
                Self::Message(format!("{cause}; start it, or raise --peer-timeout"))
            }
            Error::PeerLost(cause) => {
                Self::Message(format!("{cause}; with --work-dir, a new run resumes"))
            }
            other => Self::Message(other.to_string()),
        }
    }
}

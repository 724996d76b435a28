//! How a command ends: its exit status and its last words.

use std::fmt::Display;
use std::io;
use std::path::Path;

use klotski::text::printable;
use klotski::{Error, InputError, Limit};

use crate::memory;
use crate::messages::{self, alert};

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitStatus {
    Finished = 0,
    /// There is no solution, or a check failed.
    Negative = 1,
    BadInput = 2,
    Limited = 3,
    Interrupted = 130,
}

pub type Outcome = Result<ExitStatus, Failure>;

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

impl ExitStatus {
    /// Says why a run that can use a work folder stopped, and how it could go on.
    pub fn at(limit: Limit, has_folder: bool) -> Self {
        let resumption = match (limit, has_folder) {
            (Limit::Memory, false) => ", or give --work-dir DIR to go on using the disk",
            (Limit::Interrupted, false) => "; with --work-dir DIR, a run can be resumed",
            (Limit::States | Limit::Time, _) => " to go on",
            (Limit::Interrupted, true) => "; the same command resumes",
            _ => "; the same command then resumes",
        };
        alert(format_args!("{}{resumption}", stopped(limit)));
        Self::of(limit)
    }

    fn of(limit: Limit) -> Self {
        if limit == Limit::Interrupted { Self::Interrupted } else { Self::Limited }
    }
}

/// Names a limit, and the way to lift it.
fn stopped(limit: Limit) -> String {
    let remedy = match limit {
        Limit::Memory => memory::advice(),
        Limit::States => "raise --max-states",
        Limit::Time => "raise --timeout",
        Limit::Disk => "free some space",
        _ => return format!("stopped: {limit}"),
    };
    format!("stopped: {limit}; {remedy}")
}

impl Failure {
    pub fn at(path: &Path, cause: impl Display) -> Self {
        Self::Message(format!("{}: {cause}", path.display()))
    }

    pub fn reading(path: &Path, error: io::Error) -> Self {
        Self::at(path, format_args!("cannot read: {error}"))
    }

    pub fn writing(path: &Path, error: io::Error) -> Self {
        match error.downcast::<Error>() {
            Ok(stopped) => stopped.into(),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            Err(error) => Self::at(path, format_args!("cannot write: {error}")),
        }
    }

    pub fn announce(self) -> ExitStatus {
        match self {
            Self::ClosedPipe => return ExitStatus::Finished,
            Self::Stopped(limit) => {
                alert(stopped(limit));
                return ExitStatus::of(limit);
            }
            Self::TooLarge(message) => {
                messages::error(message);
                return ExitStatus::Limited;
            }
            Self::Message(message) => messages::error(printable(&message)),
            Self::Input(error) => messages::input_error(&error),
        }
        ExitStatus::BadInput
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
            Error::NoSecret => Self::Message(format!(
                "{error}; give every process the same --secret-file FILE or KLOTSKI_SECRET"
            )),
            other => Self::Message(other.to_string()),
        }
    }
}

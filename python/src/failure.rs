//! Turns the library's errors, and any panic, into the package's exceptions.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use klotski::census::CensusError;
use klotski::{Error, Limit};
use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyRuntimeError};

pyo3::import_exception!(klotski_solver._errors, InputError);
pyo3::import_exception!(klotski_solver._errors, LimitError);

/// Why a call has no result. It can be made on a thread that Python does not know.
pub enum Failure {
    Input(String),
    Limit(Limit, String),
    /// The work folder or the operating system failed.
    System(String),
    Bug(String),
}

pub type Fallible<T> = Result<T, Failure>;

/// Does `work`, and turns a panic into an ordinary exception. PyO3's own would pass every
/// `except Exception`.
pub fn guarded<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(Failure::Bug(text.unwrap_or("a panic").into()))
    })
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Input(cause) => InputError::new_err(cause),
            Failure::Limit(limit, cause) => {
                let name = serde_json::json!(limit).as_str().map(String::from);
                LimitError::new_err((cause, name))
            }
            Failure::System(cause) => PyOSError::new_err(cause),
            Failure::Bug(cause) => {
                PyRuntimeError::new_err(format!("this is a bug in klotski-solver: {cause}"))
            }
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(limit) => Self::Limit(limit, error.to_string()),
            Error::Board { index, cause, .. } => Self::Input(format!("boards[{index}]: {cause}")),
            Error::NoGoal | Error::OtherFamily | Error::Target(_) | Error::TooFewLayouts { .. } => {
                Self::Input(error.to_string())
            }
            _ => Self::System(error.to_string()),
        }
    }
}

impl From<CensusError> for Failure {
    fn from(error: CensusError) -> Self {
        let advice = match error {
            CensusError::Search(error) => return error.into(),
            CensusError::TooLarge { .. } | CensusError::Uncountable { .. } => {
                let raise = if error.more_memory_could_help() { "raise memory=, or " } else { "" };
                let cause = format!("{error}; {raise}choose fewer pieces or empty cells");
                return Self::Limit(Limit::Memory, cause);
            }
            CensusError::NoCentre => "; give goal=(row, column)",
            CensusError::OpenRamp => "; give one, as in distance=range(5, 31)",
            CensusError::GameTooLarge => "; hardest() searches larger boards",
            _ => "",
        };
        Self::Input(format!("{error}{advice}"))
    }
}

impl From<klotski::InputError> for Failure {
    fn from(error: klotski::InputError) -> Self {
        let excerpt = error.excerpt().map(|excerpt| format!("\n{excerpt}"));
        Self::Input(format!("{error}{}", excerpt.unwrap_or_default()))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::System(error.to_string())
    }
}

//! Why a call failed, as the JSON from which the package makes its `Error`.

use std::fmt::Display;
use std::io::{self, Write};

use klotski::{Error, InputError, Limit};
use serde::Serialize;
use wasm_bindgen::JsValue;

/// The longest result.
const MOST_BYTES: usize = 256 << 20;

pub type Fallible<T> = Result<T, Failure>;

#[derive(Default, Serialize)]
pub struct Failure {
    message: String,
    reason: String,
    line: Option<usize>,
    column: Option<usize>,
    limit: Option<Limit>,
}

impl Failure {
    pub fn new(reason: impl Display) -> Self {
        Self { message: reason.to_string(), reason: reason.to_string(), ..Self::default() }
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        let (line, column) = (error.place().line, error.place().column);
        Self { message: error.to_string(), line, column, ..Self::new(error.cause()) }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let limit = if let Error::Stopped(limit) = error { Some(limit) } else { None };
        Self { limit, ..Self::new(error) }
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        serde_json::to_string(&failure).expect("its keys are strings").into()
    }
}

/// What one of the library's writers writes. Text that would crowd out the heap ends as a limit.
pub fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Fallible<String> {
    let mut text = Bounded::default();
    let ended = write(&mut text);
    if text.is_full {
        return Err(Error::Stopped(Limit::Memory).into());
    }
    ended.map_err(Failure::new)?;
    String::from_utf8(text.bytes).map_err(Failure::new)
}

#[derive(Default)]
struct Bounded {
    bytes: Vec<u8>,
    is_full: bool,
}

impl Write for Bounded {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        self.is_full |= self.bytes.len() + more.len() > MOST_BYTES;
        if self.is_full { Err(io::ErrorKind::OutOfMemory.into()) } else { self.bytes.write(more) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! What the library writes, as strings.

use std::io::{self, Write};

use klotski::{Usage, report};
use serde::Serialize;

use crate::failure::{Failure, Fallible, guarded};

pub fn text(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Fallible<String> {
    guarded(|| {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        String::from_utf8(bytes).map_err(|error| Failure::Bug(error.to_string()))
    })
}

/// A result as the command's `--json` gives it.
pub fn record(result: &impl Serialize, usage: Usage) -> Fallible<String> {
    text(|out| report::json(out, result, usage))
}

//! The files that the package writes, all through the library's one safe way.

use std::io;
use std::path::{Path, PathBuf};

use klotski::report;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// A place that could be written when it was checked.
#[pyclass(frozen, module = "klotski_solver._native")]
pub struct OutputFile {
    /// As the caller gave it.
    #[pyo3(get)]
    path: PathBuf,
    pub file: report::OutputFile,
}

#[pymethods]
impl OutputFile {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        let file = report::OutputFile::new(&path).map_err(|error| os_error(&path, &error))?;
        Ok(Self { path, file })
    }

    fn write(&self, py: Python<'_>, text: &str) -> PyResult<()> {
        let written = py.detach(|| self.file.write(|out| out.write_all(text.as_bytes())));
        written.map_err(|error| self.failure(&error))
    }
}

impl OutputFile {
    pub fn failure(&self, error: &io::Error) -> PyErr {
        os_error(&self.path, error)
    }
}

/// The subclass of `OSError` that `open` would raise, with the file's name.
fn os_error(path: &Path, error: &io::Error) -> PyErr {
    match error.raw_os_error().filter(|_| cfg!(unix)) {
        Some(code) => PyOSError::new_err((code, error.to_string(), path.as_os_str().to_owned())),
        None => io::Error::new(error.kind(), format!("{}: {error}", path.display())).into(),
    }
}

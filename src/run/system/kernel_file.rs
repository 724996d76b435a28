//! The small text files in which Linux gives its figures.

use std::path::Path;

/// A file that cannot be read is empty.
pub struct KernelFile(String);

impl KernelFile {
    pub fn read(path: impl AsRef<Path>) -> Self {
        Self(String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into())
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.lines()
    }

    /// The number that follows `name` at the start of a line. A word such as `max` is none.
    pub fn number(&self, name: &str) -> Option<usize> {
        let rest = self.lines().find_map(|line| line.strip_prefix(name))?;
        rest.split_whitespace().next()?.parse().ok()
    }
}

//! The files that a command has yet to write. If it stops first, it says so, or an old file could be
//! taken for the new one.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use klotski::text::printable;

use crate::messages::alert;

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().expect("no panic")
}

pub fn add(path: &Path) {
    paths().push(path.into());
}

pub fn remove(path: &Path) {
    paths().retain(|other| other != path);
}

pub fn announce() {
    for path in paths().iter() {
        let old = if path.is_file() { "; the file there is from an earlier run" } else { "" };
        alert(format_args!("{} was not written{old}", printable(&path.to_string_lossy())));
    }
}

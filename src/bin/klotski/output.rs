//! `--output`, `--format` and `--json`, and what the name of a file says about its format.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use klotski::Error;

use crate::destination::Destination;
use crate::ending::Failure;
use crate::files::Files;

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether an extension stands for some format, so that no other may be written under it.
fn promises_a_format(extension: &str) -> bool {
    let is_specific =
        |kind| !matches!(kind, "text/plain" | "text/markdown" | "application/octet-stream");
    // These three of klotski's own formats have no registered media type.
    matches!(extension, "jsonl" | "ndjson" | "graphml")
        || mime_guess::from_ext(extension).first_raw().is_some_and(is_specific)
}

/// The formats in which a command can write its result.
pub trait OutputFormat: ValueEnum + Copy + Send + Sync + 'static {
    const TEXT: Self;
    const JSON: Self;
    /// The extensions to suggest.
    const EXTENSIONS: &str = ".txt or .json";

    fn of_extension(extension: &str) -> Option<Self> {
        Self::from_str(extension, true).ok()
    }

    /// What the format means in a file with this extension.
    fn in_file(self, _extension: &str) -> Self {
        self
    }
}

/// The formats of a single result.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// The same as json, but `solve --all` has one solution on each line
    #[value(alias = "ndjson", hide = true)]
    Jsonl,
}

impl OutputFormat for Format {
    const TEXT: Self = Self::Text;
    const JSON: Self = Self::Json;
}

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs<F: OutputFormat> {
    /// How to write the result [default: by the name of --output, else as text]
    #[arg(long, short, value_enum)]
    format: Option<F>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the result to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<F: OutputFormat> OutputArgs<F> {
    /// The format that was asked for, or else the one that the file's name promises.
    pub fn format(&self) -> Result<F, Failure> {
        let asked = self.format.or(self.json.then_some(F::JSON));
        let Some(path) = &self.output else { return Ok(asked.unwrap_or(F::TEXT)) };
        let extension = extension(path);
        match asked.or_else(|| F::of_extension(&extension)) {
            Some(format) => Ok(format.in_file(&extension)),
            None if promises_a_format(&extension) => Err(misnamed(path, "--output", F::EXTENSIONS)),
            None => Ok(F::TEXT),
        }
    }

    pub fn check(&self, files: &mut Files) -> Result<(F, Destination), Failure> {
        Ok((self.format()?, files.output(self.output.as_deref())?))
    }
}

fn misnamed(path: &Path, option: &str, extensions: &str) -> Failure {
    let cause = format!("{option} cannot write .{} here; use {extensions}", extension(path));
    Failure::at(path, cause)
}

/// Where `--report` writes its page.
pub fn report(path: Option<&Path>, files: &mut Files) -> Result<Option<Destination>, Failure> {
    let Some(path) = path else { return Ok(None) };
    match extension(path).as_str() {
        "html" | "htm" => {}
        other if promises_a_format(other) => return Err(misnamed(path, "--report", ".html")),
        _ => {}
    }
    files.extra(path).map(Some)
}

/// Where a picture goes, which is standard output unless a path other than `-` is given.
pub fn picture(path: Option<&Path>, files: &mut Files) -> Result<Destination, Failure> {
    match path.filter(|path| !matches!(extension(path).as_str(), "svg" | "")) {
        Some(path) => Err(misnamed(path, "--output", ".svg")),
        None => files.output(path),
    }
}

/// Writes one array, with a line for each of some JSON values.
pub fn json_array(out: &mut dyn Write, values: impl Iterator<Item = String>) -> io::Result<()> {
    write!(out, "[")?;
    for (index, value) in values.enumerate() {
        write!(out, "{}\n{value}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n]")
}

/// Why `--bom` is refused.
pub fn bom_without_csv() -> Failure {
    Failure::Message("--bom is only for CSV, and no CSV is being written".into())
}

/// The failure of a search that left no result at all. A script that asked for JSON is told if the
/// cause is a limit.
pub fn no_result(error: Error, is_json: bool) -> Failure {
    if is_json && let Error::Stopped(limit) = error {
        let record = serde_json::json!({"status": "limit", "optimal": null, "limit": limit});
        if let Err(failure) = Destination::stdout().write(|out| writeln!(out, "{record}")) {
            return failure;
        }
    }
    error.into()
}

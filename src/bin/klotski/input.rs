//! Finds what an argument names: a file, a folder, standard input, a bundled puzzle or a board.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use klotski::formats::{self, Place, ReadOptions, Record};
use klotski::text::{counted, printable};
use klotski::{Error, InputError, Puzzle};
use walkdir::WalkDir;

use crate::args::Format;
use crate::destination::print_plain;
use crate::ending::{Failure, note};
use crate::progress::InputProgress;

/// Files in a folder that are surely not puzzles. Any other gets a row, if only to say `invalid`.
const NOT_PUZZLES: &str = "md rst html htm pdf png jpg jpeg gif svg zip gz xlsx docx graphml dot py rs js toml yml yaml bak";

fn whole_file(file: &str, cause: impl Into<String>) -> InputError {
    InputError::new(Place { file: file.into(), line: None, column: None }, cause)
}

/// The name for messages, and the bytes.
pub fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>), InputError> {
    if path == "-" {
        return Ok(("<stdin>".into(), Box::new(io::stdin())));
    }
    let name = path.display().to_string();
    match File::open(path) {
        Ok(_) if path.is_dir() => {
            Err(whole_file(&name, "this is a folder; `klotski batch` reads a folder of puzzles"))
        }
        Ok(file) => Ok((name, Box::new(file))),
        Err(error) => Err(whole_file(&name, format!("cannot read: {error}"))),
    }
}

/// The puzzle of an argument that is no file.
fn spelt_out(argument: &Path, options: ReadOptions) -> Option<Result<Puzzle, InputError>> {
    if argument == "-" || argument.is_file() {
        return None;
    }
    let text = argument.to_string_lossy();
    let bundled = Puzzle::bundled(&text);
    if bundled.is_none() && argument.exists() {
        return None;
    }
    Some(match bundled {
        Some(puzzle) => Ok(puzzle),
        None if formats::looks_inline(&text)
            || options.chosen_format().is_some() && argument.extension().is_none() =>
        {
            formats::inline(&text, options)
        }
        None => Err(whole_file(
            &text,
            "there is no such file, and this is neither a board, a layout code nor a name in `klotski list`",
        )),
    })
}

/// Whether a command can do without a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Needed,
    Optional,
}

fn read_puzzle(argument: &Path, options: ReadOptions, goal: Goal) -> Result<Puzzle, InputError> {
    let (place, puzzle) = match spelt_out(argument, options) {
        Some(puzzle) => {
            (Place { file: argument.to_string_lossy().into(), line: None, column: None }, puzzle?)
        }
        None => {
            let (name, input) = open(argument)?;
            let mut records = formats::records(&name, input, options).peekable();
            (
                records.peek().map(Record::place).expect("there is always a record"),
                formats::only(records)?,
            )
        }
    };
    if goal == Goal::Needed && puzzle.goal().is_none() {
        return Err(InputError::new(place, Error::NoGoal.to_string()));
    }
    if puzzle.has_goal_on_wall() {
        let cause =
            "the default goal, at the bottom centre, lies on a wall; draw one under `goal:`";
        note(InputError::new(place, cause));
    }
    Ok(puzzle)
}

/// A script that asked for JSON gets a refusal as JSON too.
pub fn puzzle(
    argument: &Path,
    options: ReadOptions,
    goal: Goal,
    format: Format,
) -> Result<Puzzle, Failure> {
    let puzzle = read_puzzle(argument, options, goal);
    if let (Err(error), Format::Json) = (&puzzle, format) {
        let refusal =
            serde_json::json!({"status": "invalid", "optimal": null, "error": error.to_string()});
        print_plain(|out| writeln!(out, "{refusal}")).ok();
    }
    Ok(puzzle?)
}

enum Source {
    File(PathBuf),
    /// The argument, and its puzzle as JSON.
    Argument(String, String),
}

/// The inputs of a command that takes many puzzles.
pub struct Collection {
    sources: Vec<Source>,
    options: ReadOptions,
    pub progress: Arc<InputProgress>,
}

struct Metered<R>(R, Arc<InputProgress>);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&read| _ = self.1.bytes.fetch_add(read as u64, Relaxed))
    }
}

impl Collection {
    /// Checks that every argument exists. Folders are read in order of name, leaving out the
    /// command's own `outputs`.
    pub fn new(
        arguments: &[PathBuf],
        options: ReadOptions,
        outputs: &[&Path],
    ) -> Result<Self, Failure> {
        let is_output = |path: &Path| {
            outputs.iter().any(|output| same_file::is_same_file(path, output).unwrap_or(false))
        };
        let mut sources = Vec::new();
        for argument in arguments {
            if argument.is_dir() {
                sources.extend(files_in(argument, is_output)?.into_iter().map(Source::File));
            } else if is_output(argument) {
                return Err(Failure::at(argument, "this is both an input and an output"));
            } else if let Some(puzzle) = spelt_out(argument, options) {
                sources.push(Source::Argument(
                    argument.display().to_string(),
                    formats::to_json(&puzzle?),
                ));
            } else {
                // Not a pipe, which can be opened only once.
                argument.is_file().then(|| open(argument)).transpose()?;
                sources.push(Source::File(argument.clone()));
            }
        }
        let size = |source: &Source| match source {
            Source::File(path) => {
                path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
            }
            Source::Argument(..) => Some(0),
        };
        let progress = InputProgress {
            total_bytes: sources.iter().map(size).sum(),
            ..InputProgress::default()
        };
        Ok(Self { sources, options, progress: progress.into() })
    }

    pub fn records(self) -> impl Iterator<Item = Record> + Send + 'static {
        let Self { sources, options, progress } = self;
        let counter = progress.clone();
        let records = sources.into_iter().flat_map(
            move |source| -> Box<dyn Iterator<Item = Record> + Send> {
                match source {
                    Source::Argument(name, text) => Box::new(formats::records(
                        &name,
                        io::Cursor::new(text),
                        ReadOptions::default(),
                    )),
                    Source::File(path) => match open(&path) {
                        Ok((name, input)) => Box::new(formats::records(
                            &name,
                            Metered(input, progress.clone()),
                            options,
                        )),
                        Err(error) => Box::new(std::iter::once(Record::failed(error))),
                    },
                }
            },
        );
        records.inspect(move |_| _ = counter.records.fetch_add(1, Relaxed))
    }
}

fn files_in(folder: &Path, is_output: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Failure> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !(entry.file_name().as_encoded_bytes().starts_with(b".") || is_output(entry.path()))
    };
    let (mut files, mut skipped) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        let path = match entry {
            Ok(entry) if !entry.file_type().is_file() => continue,
            Ok(entry) => entry.into_path(),
            // It gets a row that says why it cannot be read.
            Err(error) => error.path().unwrap_or(folder).into(),
        };
        let is_other = |ending: &std::ffi::OsStr| {
            NOT_PUZZLES.split(' ').any(|other| ending.eq_ignore_ascii_case(other))
        };
        if path.extension().is_some_and(is_other) { &mut skipped } else { &mut files }.push(path);
    }
    if let Some(first) = skipped.first() {
        let count = counted(skipped.len() as u64, "files");
        note(format_args!(
            "skipped {count} of other kinds, such as {}",
            printable(&first.to_string_lossy())
        ));
    }
    if files.is_empty() {
        return Err(Failure::at(folder, "the folder holds no puzzle files"));
    }
    Ok(files)
}

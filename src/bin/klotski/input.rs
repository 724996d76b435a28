//! Finds what an argument names: a file, a folder, standard input, a bundled puzzle or a board.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use klotski::formats::{self, Chunk, Place, ReadOptions, Record};
use klotski::text::{counted, printable};
use klotski::{Error, InputError, Puzzle};
use same_file::Handle;
use walkdir::WalkDir;

use crate::destination::handle;
use crate::ending::Failure;
use crate::files::{BOTH, Files};
use crate::messages::inform;
use crate::progress::InputProgress;

/// Files in a folder that are surely not puzzles. Any other gets a row, if only to say `invalid`.
const NOT_PUZZLES: &str = "md rst html htm pdf png jpg jpeg gif svg zip gz xlsx docx graphml dot py rs js toml yml yaml bak partial";

fn whole_file(file: &str, cause: impl Into<String>) -> InputError {
    InputError::new(Place::new(file), cause)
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
        None => Err(whole_file(&text, unknown(&text))),
    })
}

fn unknown(argument: &str) -> String {
    match Puzzle::nearest_bundled(argument) {
        Some(name) => format!("there is no such file or bundled puzzle; did you mean `{name}`?"),
        None => "there is no such file, and this is neither a board, a layout code nor a name in \
                 `klotski list`"
            .into(),
    }
}

/// The command that would solve what a word names, if it names any puzzles.
pub fn command_for(word: &str) -> Option<String> {
    let path = Path::new(word);
    if path.is_dir() {
        return Some(format!("batch {word}"));
    }
    let is_puzzle =
        path.exists() || spelt_out(path, ReadOptions::new()).is_none_or(|read| read.is_ok());
    let puzzle = if is_puzzle { word.into() } else { Puzzle::nearest_bundled(word)? };
    Some(format!("solve {puzzle}"))
}

/// Whether a command can do without a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Needed,
    Optional,
}

/// Reads the one puzzle that an argument names, and tells where it starts.
pub fn puzzle(
    argument: &Path,
    options: ReadOptions,
    goal: Goal,
) -> Result<(Place, Puzzle), InputError> {
    let (place, puzzle) = match spelt_out(argument, options) {
        Some(puzzle) => (Place::new(argument.to_string_lossy()), puzzle?),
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
        inform(InputError::new(place.clone(), cause));
    }
    Ok((place, puzzle))
}

enum Source {
    File(PathBuf),
    Argument(Record),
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
    /// command's own outputs and its work folder.
    pub fn new(
        arguments: &[PathBuf],
        options: ReadOptions,
        files: &Files,
        work_dir: Option<&Path>,
    ) -> Result<Self, Failure> {
        let outputs = files.existing_outputs();
        let mut sources = Vec::new();
        for argument in arguments {
            if argument.is_dir() {
                let paths = files_in(argument, work_dir);
                let paths = without_outputs(paths, &outputs, options)?;
                sources.extend(puzzle_files(argument, paths)?.into_iter().map(Source::File));
            } else if let Some(puzzle) = spelt_out(argument, options) {
                let mut place = Place::new(argument.to_string_lossy());
                (place.line, place.column) = (Some(1), Some(1));
                sources.push(Source::Argument(Record::parsed(place, puzzle?)));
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
            Source::Argument(_) => Some(0),
        };
        let progress = InputProgress {
            total_bytes: sources.iter().map(size).sum(),
            ..InputProgress::default()
        };
        Ok(Self { sources, options, progress: progress.into() })
    }

    pub fn records(self) -> impl Iterator<Item = Record> {
        self.chunks().flat_map(Chunk::into_records)
    }

    pub fn chunks(self) -> impl Iterator<Item = Chunk> + Send + 'static {
        let Self { sources, options, progress } = self;
        let counter = progress.clone();
        let chunks =
            sources.into_iter().flat_map(move |source| -> Box<dyn Iterator<Item = Chunk> + Send> {
                match source {
                    Source::Argument(record) => Box::new(std::iter::once(record.into())),
                    Source::File(path) => match open(&path) {
                        Ok((name, input)) => Box::new(formats::chunks(
                            &name,
                            Metered(input, progress.clone()),
                            options,
                        )),
                        Err(error) => Box::new(std::iter::once(Record::failed(error).into())),
                    },
                }
            });
        chunks.inspect(move |chunk| _ = counter.records.fetch_add(chunk.count() as u64, Relaxed))
    }
}

/// Every file under a folder that is neither hidden nor in the work folder.
fn files_in(folder: &Path, work_dir: Option<&Path>) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let is_work_dir = |dir| same_file::is_same_file(dir, entry.path()).unwrap_or(false);
        let is_left_out = entry.file_name().as_encoded_bytes().starts_with(b".")
            || entry.file_type().is_dir() && work_dir.is_some_and(is_work_dir);
        entry.depth() == 0 || !is_left_out
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let path = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| entry.into_path()),
        // It gets a row that says why it cannot be read.
        Err(error) => Some(error.path().unwrap_or(folder).into()),
    };
    entries.filter_entry(is_wanted).filter_map(path).collect()
}

/// An output may lie among the inputs, so that a command can be run again, unless it holds puzzles.
fn without_outputs(
    paths: Vec<PathBuf>,
    outputs: &[Handle],
    options: ReadOptions,
) -> Result<Vec<PathBuf>, Failure> {
    let is_output = |path: &PathBuf| {
        !outputs.is_empty() && handle(path).is_some_and(|file| outputs.contains(&file))
    };
    let (written, read): (Vec<_>, _) = paths.into_iter().partition(is_output);
    match written.iter().find(|path| holds_puzzles(path, options)) {
        Some(path) => Err(Failure::at(path, format!("{BOTH}; write outside the folder"))),
        None => Ok(read),
    }
}

/// Results may hold puzzles too, but those can be made again.
fn holds_puzzles(path: &Path, options: ReadOptions) -> bool {
    const RESULTS: [&str; 5] =
        [r#"{"row":"#, r#"{"klotski_shard":"#, "row,name,source,", "row  name ", "<!doctype"];
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).ok();
    let start = String::from_utf8_lossy(&start);
    let start = start.trim_start_matches(['\u{feff}', '[', '\n', ' ']);
    !RESULTS.iter().any(|results| start.starts_with(results))
        && open(path).is_ok_and(|(name, input)| {
            formats::records(&name, input, options).any(|record| record.parse().is_ok())
        })
}

fn puzzle_files(folder: &Path, paths: Vec<PathBuf>) -> Result<Vec<PathBuf>, Failure> {
    let is_other = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default();
        NOT_PUZZLES.split(' ').any(|other| extension.eq_ignore_ascii_case(other))
    };
    let (skipped, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_other);
    if let Some(first) = skipped.first() {
        let (count, first) = (counted(skipped.len() as u64, "files"), first.to_string_lossy());
        inform(format_args!("skipped {count} of other kinds, such as {}", printable(&first)));
    }
    if files.is_empty() {
        return Err(Failure::at(folder, "the folder holds no puzzle files"));
    }
    Ok(files)
}

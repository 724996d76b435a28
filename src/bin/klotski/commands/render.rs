//! `render`.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek};
use std::num::NonZeroUsize;
use std::path::{self, Path, PathBuf};

use clap::{ArgGroup, Args};
use klotski::formats::Record;
use klotski::text::{counted, printable};
use klotski::{Error, InputError, Limit, Options, Puzzle, Solution, Status, report};

use crate::args::{ReadArgs, SearchArgs, set};
use crate::destination::Destination;
use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::input::Collection;
use crate::messages::{self, alert, inform};
use crate::{output, progress, signals, units};

/// The most characters of a level's name that go into the name of its file.
const LONGEST_NAME: usize = 48;

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski render classic -o classic.svg
  klotski render classic --solution -o solution.svg
  klotski render pennant --strip --columns 10 -o strip.svg
  klotski render classic --black-and-white -o figure.svg
  klotski render levels.txt -o pictures/")]
#[command(group(ArgGroup::new("solved").multiple(true)))]
pub struct Render {
    /// Files, folders, -, bundled names, rows joined by /, or layout codes
    #[arg(required = true, value_name = "PUZZLES")]
    inputs: Vec<PathBuf>,
    /// Animate an optimal solution
    #[arg(long, group = "solved")]
    solution: bool,
    /// Set the boards of an optimal solution side by side
    #[arg(long, group = "solved")]
    strip: bool,
    /// How many boards a line of the strip has [default: as many as suit a page]
    #[arg(long, value_name = "N", requires = "strip")]
    columns: Option<NonZeroUsize>,
    /// Stop at the first solution, without proving it optimal
    #[arg(long, requires = "solved")]
    any: bool,
    /// Draw only the start, with no title, par or caption
    #[arg(long, conflicts_with = "solved")]
    bare: bool,
    /// The same with no colour and no grey
    #[arg(long, conflicts_with = "solved")]
    black_and_white: bool,
    /// The same with no letters, unless they tell goal pieces apart
    #[arg(long, conflicts_with = "solved")]
    no_letters: bool,
    /// Write the picture to this file, or a picture of each puzzle into this folder
    #[arg(long, short, value_name = "FILE.svg|DIR", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: SearchArgs,
    /// Give up on a puzzle once about this many layouts have been expanded
    #[arg(long, value_name = "N", value_parser = units::amount)]
    max_states: Option<u64>,
    #[command(flatten)]
    read: ReadArgs,
}

/// A puzzle of a pack, after its number and its place in the input.
type SpooledPuzzle = (u64, String, Puzzle);

impl Render {
    pub fn run(self) -> Outcome {
        let (path, files) = (self.output.as_deref(), &mut Files::reading(&self.inputs));
        // A file with no extension may hold the puzzle of a folder, so it is checked first.
        let old = path.filter(|path| path.is_file() && output::extension(path).is_empty());
        let old = old.map(|old| output::picture(Some(old), files)).transpose()?;
        let collection = Collection::new(&self.inputs, self.read.options(), files, None)?;
        let mut rest = collection.records();
        let first: Vec<_> = rest.by_ref().take(2).collect();
        let is_folder = |path: &&Path| {
            let is_bare = output::extension(path).is_empty() && *path != "-" && !path.exists();
            path.is_dir()
                || path.to_string_lossy().ends_with(path::is_separator)
                || is_bare && first.len() > 1
        };
        match (path.filter(is_folder), &first[..]) {
            (Some(folder), _) => self.draw_pack(first.into_iter().chain(rest), folder),
            (None, [record]) => {
                let file = old.map_or_else(|| output::picture(path, files), Ok)?;
                let puzzle = self.read(record)?;
                self.draw(&record.place().to_string(), &puzzle, &self.start()?, &file)
            }
            _ => Err(Failure::Message(format!(
                "there are {}, and each needs a file; name a folder, as in `-o pictures/`",
                counted((first.len() + rest.count()) as u64, "puzzles")
            ))),
        }
    }

    fn start(&self) -> Result<Options, Failure> {
        Ok(set(self.search.start()?.any_solution(self.any), self.max_states, Options::max_states))
    }

    /// A puzzle that cannot be read or solved does not stop the others.
    fn draw_pack(&self, records: impl Iterator<Item = Record>, folder: &Path) -> Outcome {
        let failed = |error| Failure::writing(folder, error);
        std::fs::create_dir_all(folder).map_err(failed)?;
        let (count, spool) = self.spool(records, folder).map_err(failed)?;
        let (options, digits) = (self.start()?, count.to_string().len());
        let (mut ending, mut written) = (ExitStatus::Finished, 0);
        for entry in serde_json::Deserializer::from_reader(BufReader::new(spool)).into_iter() {
            if signals::is_interrupted() {
                return Err(Failure::Stopped(Limit::Interrupted));
            }
            let (number, place, puzzle): SpooledPuzzle =
                entry.map_err(|error| failed(error.into()))?;
            let path = folder.join(format!("{number:0digits$}{}.svg", slug(puzzle.name())));
            let file = Files::reading(&self.inputs).extra(&path)?;
            let own = self.draw(&place, &puzzle, &options, &file)?;
            if own == ExitStatus::Negative || ending == ExitStatus::Finished {
                ending = own;
            }
            written += 1;
        }
        let (pictures, folder) = (counted(written, "pictures"), folder.to_string_lossy());
        inform(format_args!("wrote {pictures} into {}", printable(&folder)));
        Ok(if written < count { ExitStatus::BadInput } else { ending })
    }

    /// Counts the records, and puts those that can be read into a file that has no name. The first
    /// picture's name depends on the count, and a pipe can be read only once.
    fn spool(
        &self,
        records: impl Iterator<Item = Record>,
        folder: &Path,
    ) -> io::Result<(u64, File)> {
        let (mut count, mut spool) = (0, BufWriter::new(tempfile::tempfile_in(folder)?));
        for record in records {
            count += 1;
            match self.read(&record) {
                Ok(puzzle) => {
                    let entry: SpooledPuzzle = (count, record.place().to_string(), puzzle);
                    serde_json::to_writer(&mut spool, &entry)?;
                }
                Err(error) => messages::input_error(&error),
            }
        }
        spool.rewind()?;
        Ok((count, spool.into_inner()?))
    }

    fn solves(&self) -> bool {
        self.solution || self.strip
    }

    fn read(&self, record: &Record) -> Result<Puzzle, InputError> {
        let puzzle = record.parse()?;
        messages::notes(record.place(), puzzle.notes());
        if self.solves() && puzzle.goal().is_none() {
            return Err(InputError::new(record.place(), Error::NoGoal.to_string()));
        }
        Ok(puzzle)
    }

    /// Writes one picture, and says if it lacks the solution that was asked for.
    fn draw(&self, place: &str, puzzle: &Puzzle, options: &Options, file: &Destination) -> Outcome {
        let solve = || klotski::solve(puzzle, &progress::with_spinner(options.clone(), false));
        let solution = self.solves().then(solve).transpose()?;
        let solution = solution.as_ref();
        let limit = solution.and_then(Solution::limit);
        if limit == Some(Limit::Interrupted) {
            return Err(Failure::Stopped(Limit::Interrupted));
        }
        let mut look = report::BareLook::default();
        (look.black_and_white, look.no_letters) = (self.black_and_white, self.no_letters);
        file.write(|out| match solution {
            None if self.bare || look != Default::default() => report::board_svg(out, puzzle, look),
            None => report::puzzle_svg(out, puzzle),
            Some(solution) if self.strip => report::strip_svg(out, solution, self.columns),
            Some(solution) => report::animation_svg(out, solution),
        })?;
        let Some(solution) = solution else { return Ok(ExitStatus::Finished) };
        let is_unsolvable = solution.status() == Status::Unsolvable;
        if is_unsolvable || limit.is_some() {
            let drawn = match solution.best() {
                Some(_) => "the picture has the best solution that was found",
                None if is_unsolvable => "there is no solution, so the picture has only the puzzle",
                None => "no solution was found, so the picture has only the puzzle",
            };
            alert(format_args!("{place}: {drawn}"));
        }
        Ok(match limit {
            Some(limit) => Failure::Stopped(limit).announce(),
            None if is_unsolvable => ExitStatus::Negative,
            None => ExitStatus::Finished,
        })
    }
}

/// The words of a name, each after a hyphen, in letters that are safe in any file's name.
fn slug(name: Option<&str>) -> String {
    let name = name.unwrap_or_default().to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String =
        words.flat_map(|word| "-".chars().chain(word.chars())).take(LONGEST_NAME).collect();
    slug.trim_end_matches('-').into()
}

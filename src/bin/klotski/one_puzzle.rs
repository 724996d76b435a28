//! What the commands that search one puzzle have in common.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use klotski::{Error, InputError, Metric, Puzzle, Solution, Status, Usage, report};

use crate::args::{PuzzleSearchArgs, ReadArgs};
use crate::destination::Destination;
use crate::ending::{ExitStatus, Failure};
use crate::files::Files;
use crate::input::{self, Goal};
use crate::messages;
use crate::output::{Format, OutputArgs};
use crate::terminal::puzzle::PuzzleText;
use crate::terminal::screen::Screen;

/// One puzzle, and how to search it.
#[derive(Args)]
#[group(skip)]
pub struct PuzzleArgs {
    /// A file, -, a bundled name, rows joined by /, or a layout code
    pub puzzle: PathBuf,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    pub search: PuzzleSearchArgs,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl PuzzleArgs {
    /// Text has its notes on standard error. JSON has them in the result, and has a refusal too.
    pub fn read(&self, goal: Goal) -> Result<Puzzle, Failure> {
        self.read_towards(goal, None)
    }

    /// The same, with the layout `to` as the goal if there is one.
    pub fn read_towards(&self, goal: Goal, to: Option<&Path>) -> Result<Puzzle, Failure> {
        let format = self.output.format()?;
        let read =
            input::puzzle(&self.puzzle, self.read.options(), to.map_or(goal, |_| Goal::Optional));
        let read = read.and_then(|(place, puzzle)| {
            let Some(to) = to else { return Ok((place, puzzle)) };
            let (to, layout) = input::puzzle(to, self.read.options(), Goal::Optional)?;
            let refuse = |error: Error| InputError::new(to, error.to_string());
            Ok((place, puzzle.to_layout(&layout).map_err(refuse)?))
        });
        match (&read, format) {
            (Ok((place, puzzle)), Format::Text) => messages::notes(place, puzzle.notes()),
            (Err(error), Format::Json | Format::Jsonl) => {
                let error = error.to_string();
                let refusal =
                    serde_json::json!({"status": "invalid", "optimal": null, "error": error});
                Destination::stdout().write(|out| writeln!(out, "{refusal}")).ok();
            }
            _ => {}
        }
        Ok(read?.1)
    }

    /// Checks where the result is to go.
    pub fn printer(&self, files: &mut Files) -> Result<Printer, Failure> {
        let (format, output) = self.output.check(files)?;
        Ok(Printer { format, output, metric: self.search.common.metric })
    }

    /// The ending of a search that has reached a limit, if it has.
    pub fn stopped(&self, solution: &Solution) -> Option<ExitStatus> {
        solution.limit().map(|limit| ExitStatus::at(limit, self.search.work_dir.is_some()))
    }

    /// The ending of a search for a solution.
    pub fn ending(&self, solution: &Solution) -> ExitStatus {
        let is_unsolvable = solution.status() == Status::Unsolvable;
        self.stopped(solution).unwrap_or(if is_unsolvable {
            ExitStatus::Negative
        } else {
            ExitStatus::Finished
        })
    }
}

/// Writes the result for one puzzle in the chosen format.
pub struct Printer {
    pub format: Format,
    pub output: Destination,
    metric: Metric,
}

impl Printer {
    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn print(
        &self,
        puzzle: &Puzzle,
        record: &impl serde::Serialize,
        usage: Usage,
        text: impl FnOnce(&PuzzleText, &mut Screen) -> io::Result<()>,
    ) -> Result<(), Failure> {
        match self.format {
            Format::Text => {
                self.output.show(|out| text(&PuzzleText::new(puzzle, self.metric), out))
            }
            Format::Json | Format::Jsonl => {
                self.output.write(|out| report::json(out, record, usage))
            }
        }
    }
}

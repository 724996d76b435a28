//! What the commands that search one puzzle have in common.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use klotski::{Puzzle, Solution, Status, Usage, report};

use crate::args::{Format, PuzzleSearchArgs, ReadArgs};
use crate::destination::{print_plain, print_styled, terminal_width};
use crate::ending::{Ending, Failure};
use crate::input::{self, Goal};
use crate::terminal::puzzle::PuzzleText;

/// One puzzle, and how to search it.
#[derive(Args)]
#[group(skip)]
pub struct PuzzleArgs {
    /// A file, -, a bundled name, rows joined by /, or a layout code
    pub puzzle: PathBuf,
    /// How to print the result
    #[arg(long, short, default_value = "text")]
    format: Format,
    #[command(flatten)]
    pub search: PuzzleSearchArgs,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl PuzzleArgs {
    pub fn read(&self, goal: Goal) -> Result<Puzzle, Failure> {
        input::puzzle(&self.puzzle, self.read.options(), goal, self.format)
    }

    /// Prints a result in the chosen format.
    pub fn print(
        &self,
        puzzle: &Puzzle,
        (record, usage): (&impl serde::Serialize, Usage),
        text: impl FnOnce(&PuzzleText, &mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        match self.format {
            Format::Text => {
                let writer = PuzzleText::new(puzzle, self.search.search.metric, terminal_width());
                print_styled(|out| text(&writer, out))
            }
            Format::Json => print_plain(|out| report::json(out, record, usage)),
        }
    }

    /// The ending of a search that has reached a limit, if it has.
    pub fn stopped(&self, solution: &Solution) -> Option<Ending> {
        solution.limit().map(|limit| Ending::at(limit, self.search.work_dir.is_some()))
    }

    /// The ending of a search for a solution.
    pub fn ending(&self, solution: &Solution) -> Ending {
        let is_unsolvable = solution.status() == Status::Unsolvable;
        self.stopped(solution).unwrap_or(if is_unsolvable {
            Ending::Negative
        } else {
            Ending::Finished
        })
    }
}

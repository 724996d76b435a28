//! `solve`, and the two commands that are built on it: `hint` and `verify`.

use std::path::PathBuf;

use clap::Args;

use super::args::{ClusterArgs, Format, PuzzleSearchArgs, ReadArgs};
use super::destination::{print_plain, print_styled, terminal_width};
use super::ending::{Ending, Failure, Outcome};
use super::input::{self, Goal};
use super::runner::{self, Runner};
use crate::analysis::{self, Solution, Status};
use crate::formats;
use crate::puzzle::Puzzle;
use crate::report::json::{self, Answer};
use crate::report::puzzle_text::Page;

/// One puzzle, and how to search it.
#[derive(Args)]
#[group(skip)]
pub struct PuzzleArgs {
    /// A file, -, a bundled name, rows joined by /, or a layout code
    pub puzzle: PathBuf,
    /// How to print the result
    #[arg(long, short, default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub search: PuzzleSearchArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl PuzzleArgs {
    pub fn read(&self, goal: Goal) -> Result<Puzzle, Failure> {
        input::puzzle(&self.puzzle, self.read.options(), goal, self.format)
    }

    pub fn page<'a>(&self, puzzle: &'a Puzzle) -> Page<'a> {
        Page::new(puzzle, self.search.search.metric.0, terminal_width())
    }

    /// Prints a result in the chosen format.
    pub fn print(
        &self,
        runner: &Runner,
        solution: Option<&Solution>,
        record: impl serde::Serialize,
        text: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>,
    ) -> Result<(), Failure> {
        let (effort, disk) =
            solution.map_or((0, 0), |solution| (solution.effort, solution.disk_bytes));
        match self.format {
            Format::Text => print_styled(text),
            Format::Json => {
                print_plain(|out| json::write_with(out, record, runner.run_record(effort, disk)))
            }
        }
    }
}

fn ending(solution: &Solution, runner: &Runner) -> Ending {
    match (solution.limit, solution.status) {
        (Some(limit), _) => Ending::at(limit, runner.has_folder()),
        (_, Status::Unsolvable) => Ending::Negative,
        _ => Ending::Finished,
    }
}

fn search(puzzle: &Puzzle, runner: &Runner, cluster: &ClusterArgs) -> Result<Solution, Failure> {
    runner.search(
        cluster,
        |query| query.job("solve", puzzle),
        |query| analysis::solve(puzzle, query),
    )
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski solve classic --show
  klotski solve 1A9BF0C --metric steps --format json
  klotski solve big.txt --memory 8G --work-dir /scratch/big")]
pub struct Solve {
    /// Draw the board after each move
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    args: PuzzleArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Solve {
    pub fn run(self) -> Outcome {
        let puzzle = &self.args.read(Goal::Needed)?;
        runner::run(&self.args.search.options(), |runner| {
            let solution = &search(puzzle, &runner, &self.cluster)?;
            if self.cluster.speaks() {
                let answer = Answer::new(puzzle, runner.query.metric, Some(solution));
                let layers = solution.limit.map(|_| &solution.layers[..]);
                let record = json::Solved { answer, solution: solution.moves(), layers };
                self.args.print(&runner, Some(solution), record, |out| {
                    self.args.page(puzzle).solution(out, solution, self.show)
                })?;
            }
            Ok(ending(solution, &runner))
        })
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  klotski hint ABBC/ABBC/DEEF/D.HF/IG.J")]
pub struct Hint {
    #[command(flatten)]
    args: PuzzleArgs,
}

impl Hint {
    pub fn run(self) -> Outcome {
        let puzzle = &self.args.read(Goal::Needed)?;
        runner::run(&self.args.search.options(), |runner| {
            let solution = &search(puzzle, &runner, &ClusterArgs::default())?;
            let answer = Answer::new(puzzle, runner.query.metric, Some(solution));
            let record = json::Hint { answer, next: &solution.openings };
            self.args.print(&runner, Some(solution), record, |out| {
                self.args.page(puzzle).hint(out, solution)
            })?;
            Ok(ending(solution, &runner))
        })
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski verify classic mine.txt
  klotski verify classic 'G D, J L, F D'
  klotski solve classic | klotski verify classic -")]
pub struct Verify {
    #[command(flatten)]
    args: PuzzleArgs,
    /// A file, -, or the moves themselves: a piece and its path, as in 'G D, I RU'
    #[arg(help_heading = None)]
    solution: PathBuf,
}

impl Verify {
    pub fn run(self) -> Outcome {
        if self.solution == *"-" && self.args.puzzle == *"-" {
            return Err(Failure::Message(
                "the puzzle and the solution cannot both be standard input".into(),
            ));
        }
        let puzzle = &self.args.read(Goal::Needed)?;
        let (options, text) = (self.args.read.options(), self.solution.to_string_lossy());
        let is_path = text.contains(['/', '.']) && !text.contains(' ');
        let moves = if text == "-" || is_path || self.solution.exists() {
            let (name, input) = input::open(&self.solution)?;
            formats::moves(&name, input, options)?
        } else {
            formats::moves("<argument>", text.as_bytes(), Default::default())?
        };
        runner::run(&self.args.search.options(), |runner| {
            let check = |query: &_| analysis::verify(puzzle, &moves, query);
            let verdict = &runner.search(&ClusterArgs::default(), |_| Default::default(), check)?;
            let best = verdict.best.as_ref();
            let record =
                json::Verified { answer: Answer::new(puzzle, runner.query.metric, best), verdict };
            self.args
                .print(&runner, best, record, |out| self.args.page(puzzle).verdict(out, verdict))?;
            Ok(best.map_or(Ending::Negative, |best| ending(best, &runner)))
        })
    }
}

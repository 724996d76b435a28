//! `solve`, and the two commands that are built on it: `hint` and `verify`.

use std::path::PathBuf;

use clap::Args;
use klotski::formats;

use crate::cluster::ClusterArgs;
use crate::ending::{Ending, Failure, Outcome};
use crate::input::{self, Goal};
use crate::one_puzzle::PuzzleArgs;
use crate::progress;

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
        let options = self.cluster.join(self.args.search.start()?)?;
        let solution = &progress::levels(options, |options| klotski::solve(puzzle, options))?;
        if self.cluster.speaks() {
            self.args.print(puzzle, (solution, solution.usage()), |text, out| {
                text.solution(out, solution, self.show)
            })?;
        }
        Ok(self.args.ending(solution))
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
        let options = self.args.search.start()?;
        let hint = &progress::levels(options, |options| klotski::hint(puzzle, options))?;
        self.args
            .print(puzzle, (hint, hint.solution().usage()), |text, out| text.hint(out, hint))?;
        Ok(self.args.ending(hint.solution()))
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
        let options = self.args.search.start()?;
        let verdict =
            &progress::levels(options, |options| klotski::verify(puzzle, &moves, options))?;
        self.args
            .print(puzzle, (verdict, verdict.usage), |text, out| text.verdict(out, verdict))?;
        Ok(verdict.search.as_ref().map_or(Ending::Negative, |search| self.args.ending(search)))
    }
}

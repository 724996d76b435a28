//! `solve`, and the two commands that are built on it: `hint` and `verify`.

use std::io::Read;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use clap::Args;
use klotski::formats::{self, ReadOptions};
use klotski::{Error, Limit, Options, report};

use crate::args::set;
use crate::cluster::ClusterArgs;
use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::input::{self, Goal};
use crate::one_puzzle::PuzzleArgs;
use crate::{all_solutions, messages, output, progress};

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski solve classic --show
  klotski solve 1A9BF0C --metric steps --json
  klotski solve classic --all --format jsonl
  klotski solve classic --to ABBC/ABBC/D..F/DEEF/GHIJ
  klotski solve levels/12.txt -o solution.txt
  klotski solve pennant --report pennant.html
  klotski solve hard.txt --timeout 1m
  klotski solve big.txt --memory 8G --work-dir /scratch/big")]
pub struct Solve {
    /// Draw the board after each move
    #[arg(long)]
    show: bool,
    /// Stop at the first solution, without proving it optimal
    #[arg(long)]
    any: bool,
    /// Give every optimal solution; --format jsonl has one on each line
    #[arg(long, conflicts_with_all = ["show", "any", "report", "hosts"])]
    all: bool,
    /// Stop after this many of them
    #[arg(long, short = 'n', value_name = "N", requires = "all")]
    count: Option<usize>,
    /// Make this layout the goal, with pieces of one shape interchangeable
    #[arg(long, value_name = "BOARD")]
    to: Option<PathBuf>,
    /// Also write a page that plays the solution, as one self-contained file
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    args: PuzzleArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Solve {
    pub fn run(self) -> Outcome {
        let puzzle = &self.args.read_towards(Goal::Needed, self.to.as_deref())?;
        let inputs = [&self.args.puzzle].into_iter().chain(&self.to);
        let files = &mut Files::reading(inputs.chain(self.cluster.inputs()));
        let printer = self.cluster.speaks().then(|| self.args.printer(files)).transpose()?;
        let report = output::report(self.report.as_deref().filter(|_| printer.is_some()), files)?;
        let options = self.cluster.join(self.args.search.start()?.any_solution(self.any))?;
        let is_endless = !self.any && !self.args.search.has_limit();
        if let Some(printer) = printer.as_ref().filter(|_| self.all) {
            let deadline = self.args.search.common.deadline();
            let all = klotski::solve_all(puzzle, &progress::with_spinner(options, is_endless))?;
            let searched = all.solution().clone();
            let cut =
                all_solutions::write(printer, all, self.count.unwrap_or(usize::MAX), deadline)?;
            return match cut {
                Some(limit) => Err(Failure::Stopped(limit)),
                None => Ok(self.args.ending(&searched)),
            };
        }
        let solution = klotski::solve(puzzle, &progress::with_spinner(options, is_endless))?;
        let solution = &solution;
        if let Some(printer) = printer {
            let printed = printer.print(puzzle, solution, solution.usage(), |text, out| {
                text.solution(out, solution, self.show)
            });
            if let Some(file) = report {
                file.write(|out| report::solution_page(out, solution))?;
            }
            printed?;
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
        let printer = self.args.printer(&mut Files::reading([&self.args.puzzle]))?;
        let options = self.args.search.start()?;
        let is_endless = !self.args.search.has_limit();
        let hint = klotski::hint(puzzle, &progress::with_spinner(options, is_endless))?;
        let hint = &hint;
        printer.print(puzzle, hint, hint.solution().usage(), |text, out| text.hint(out, hint))?;
        Ok(self.args.ending(hint.solution()))
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski verify classic mine.txt
  klotski verify classic 'G down, J left, F down'
  klotski verify hard.txt mine.txt --no-search
  klotski solve classic | klotski verify classic -")]
pub struct Verify {
    #[command(flatten)]
    args: PuzzleArgs,
    /// A file, -, or the moves themselves: a piece and its path, as in 'G D, I RU', 'G down' or 'G ↓'
    #[arg(help_heading = None)]
    solution: PathBuf,
    /// Only check that the moves are legal and reach the goal
    #[arg(long, help_heading = None)]
    no_search: bool,
}

/// More bytes than the longest solution has in any encoding.
const ENDLESS: usize = 40 << 20;

impl Verify {
    /// The solution's name, its bytes up to `most`, and how to read them.
    fn solution(&self, most: usize) -> Result<(String, Vec<u8>, ReadOptions), Failure> {
        let text = self.solution.to_string_lossy();
        let is_path = text.contains(['/', '.']) && !text.contains(' ');
        if !(text == "-" || is_path || self.solution.exists()) {
            return Ok(("<argument>".into(), text.as_bytes().into(), ReadOptions::new()));
        }
        let ((name, input), mut bytes) = (input::open(&self.solution)?, Vec::new());
        let unreadable = |error| Failure::reading(&self.solution, error);
        input.take(most as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok((name, bytes, self.args.read.options()))
    }

    pub fn run(self) -> Outcome {
        if self.solution == *"-" && self.args.puzzle == *"-" {
            return Err(Failure::Message(
                "the puzzle and the solution cannot both be standard input".into(),
            ));
        }
        let puzzle = &self.args.read(Goal::Needed)?;
        let printer =
            self.args.printer(&mut Files::reading([&self.args.puzzle, &self.solution]))?;
        let no_result = |error| output::no_result(error, !printer.is_text());
        // The bytes, their text and its moves are held at once.
        let most = self.args.search.common.memory_ceiling() / 4;
        let (name, bytes, reading) = self.solution(most.min(ENDLESS))?;
        if bytes.len() >= most {
            return Err(no_result(Error::Stopped(Limit::Memory)));
        }
        // Millions of moves take a while to read, and that counts against the timeout.
        let (timeout, began) = (self.args.search.common.timeout, Instant::now());
        let ((sender, receiver), file, board) = (mpsc::channel(), name.clone(), puzzle.clone());
        thread::spawn(move || sender.send(formats::transcript(&file, &bytes[..], reading, &board)));
        let moves = match receiver.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
            Err(RecvTimeoutError::Timeout) => {
                return Err(no_result(Error::Stopped(Limit::Time)));
            }
            read => read.expect("the reader does not panic")?,
        };
        let left = timeout.map(|timeout| timeout.saturating_sub(began.elapsed()));
        let options = set(self.args.search.start()?, left, Options::timeout);
        if printer.is_text() {
            messages::notes(klotski::text::printable(&name), moves.notes());
        }
        let verdict =
            moves.verify(puzzle, !self.no_search, &progress::with_spinner(options, false));
        let verdict = &verdict.map_err(no_result)?;
        printer.print(puzzle, verdict, verdict.usage, |text, out| text.verdict(out, verdict))?;
        let unsearched =
            if verdict.reaches_goal { ExitStatus::Finished } else { ExitStatus::Negative };
        Ok(verdict.search.as_ref().map_or(unsearched, |search| self.args.ending(search)))
    }
}

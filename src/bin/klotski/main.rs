//! The `klotski` command: arguments, progress, destinations and text for the terminal. All else is
//! the library's, and is reached through its public interface alone.

mod args;
mod cluster;
mod commands;
mod destination;
mod ending;
mod input;
mod one_puzzle;
mod piece_sets;
mod progress;
mod results;
mod rows;
mod runner;
mod terminal;
mod units;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use commands::{batch, census, convert, explore, generate, list, maze, merge, solve};
use ending::{Ending, Outcome};

const EXAMPLES: &str = "\
Examples:
  klotski explore classic                  the whole graph and every exit layout
  klotski solve ABBC/ABBC/DEEF/DGHF/I..J   an optimal solution
  klotski batch levels/ --format csv       solve and audit a collection
  klotski census --board 4x5               every layout of a board

Exit status: 0 finished; 1 no solution, or a check failed; 2 bad input or usage;
3 stopped at a limit; 130 interrupted.";

/// A parallel solver for Klotski and other sliding-block puzzles
#[derive(Parser)]
#[command(name = "klotski", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find an optimal solution
    Solve(solve::Solve),
    /// Visit every reachable layout, and list the exit layouts
    Explore(explore::Explore),
    /// Show the moves left and every optimal next move
    Hint(solve::Hint),
    /// Check a solution and compare it with the optimum
    Verify(solve::Verify),
    /// Solve and audit collections of puzzles
    Batch(batch::Batch),
    /// Count every layout of a board, with its components and distances
    Census(census::CensusCommand),
    /// Draw random puzzles of a chosen difficulty
    Generate(generate::Generate),
    /// Join the parts of a batch or census that was run with --shard
    Merge(merge::Merge),
    /// Find the shortest path through a grid maze
    Maze(maze::MazeCommand),
    /// Rewrite puzzles as native text, JSON or layout codes
    Convert(convert::Convert),
    /// List the bundled puzzles
    List(list::List),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(klotski completions bash)")]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Solve(command) => command.run(),
        Command::Explore(command) => command.run(),
        Command::Hint(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Batch(command) => command.run(),
        Command::Census(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Maze(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Completions { shell } => completions(shell),
    };
    ExitCode::from(outcome.unwrap_or_else(ending::Failure::announce) as u8)
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // Through a buffer, because the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "klotski", &mut script);
    destination::print_plain(|out| out.write_all(&script))?;
    Ok(Ending::Finished)
}

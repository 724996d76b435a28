//! The `klotski` command: arguments, progress, destinations and text for the terminal. All else is
//! the library's, and is reached through its public interface alone.

mod all_solutions;
mod args;
mod cluster;
mod commands;
mod destination;
mod ending;
mod files;
mod input;
mod memory;
mod messages;
mod one_puzzle;
mod output;
mod piece_sets;
mod progress;
mod results;
mod row_stream;
mod rows;
mod signals;
mod terminal;
mod units;
mod unwritten;

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use commands::{batch, census, convert, explore, generate, list, man, maze, merge, render, solve};
use ending::{ExitStatus, Failure, Outcome};
use messages::MessageArgs;

const EXAMPLES: &str = "\
Examples:
  klotski solve classic
  klotski solve ABBC/ABBC/DEEF/DGHF/I..J
  klotski explore classic --report classic.html
  klotski batch levels/ --output results.csv
  klotski census --board 4x5

Exit status:
    0  finished
    1  there is no solution, or a check failed
    2  bad input or usage
    3  stopped at a limit
  130  interrupted";

/// A parallel solver for Klotski and other sliding-block puzzles
#[derive(Parser)]
#[command(name = "klotski", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    messages: MessageArgs,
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
    /// Make random puzzles of a chosen difficulty
    Generate(generate::Generate),
    /// Join the parts of a batch or census that was run with --shard
    Merge(merge::Merge),
    /// Draw a puzzle, its solution or a whole pack as SVG
    Render(render::Render),
    /// Find the shortest path through a grid maze
    Maze(maze::MazeCommand),
    /// Rewrite puzzles as native text, JSON or layout codes
    Convert(convert::Convert),
    /// List the bundled puzzles
    List(list::List),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(klotski completions bash)")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example:\n  klotski man > klotski.1 && man ./klotski.1")]
    Man,
}

fn main() -> ExitCode {
    let outcome = Cli::try_parse().map_err(misuse).and_then(run);
    let ending = outcome.unwrap_or_else(Failure::announce);
    if matches!(ending, ExitStatus::Limited | ExitStatus::Interrupted) {
        unwritten::announce();
    }
    signals::pass_on_ctrl_c();
    ExitCode::from(ending as u8)
}

/// A puzzle in the place of a command gets advice. Clap deals with all else, `--help` included.
fn misuse(error: clap::Error) -> Failure {
    if error.kind() == ErrorKind::InvalidSubcommand
        && let Some(word) = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string)
        && let Some(command) = input::command_for(&word)
    {
        return Failure::Message(format!("`{word}` is not a command; try `klotski {command}`"));
    }
    error.exit()
}

fn run(Cli { command, messages }: Cli) -> Outcome {
    messages.apply();
    match command {
        Command::Solve(command) => command.run(),
        Command::Explore(command) => command.run(),
        Command::Hint(command) => command.run(),
        Command::Verify(command) => command.run(),
        Command::Batch(command) => command.run(),
        Command::Census(command) => command.run(),
        Command::Generate(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Maze(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::List(command) => command.run(),
        Command::Completions { shell } => man::completions(Cli::command(), shell),
        Command::Man => man::page(Cli::command()),
    }
}

//! `maze`.

use std::path::PathBuf;

use clap::Args;
use klotski::formats::{self, ReadOptions};
use klotski::text::printable;
use klotski::{Maze, report};

use crate::args::{SearchArgs, remedy};
use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::output::{self, Format, OutputArgs};
use crate::terminal::maze::{self, Coordinates};
use crate::terminal::screen::Screen;
use crate::{input, messages, progress, units};

#[derive(Args)]
#[command(after_help = "\
The file draws walls as # and marks the ends as S and E,
or has 0 for each open cell and 1 for each wall. A maze
is always counted in steps.

Example:
  klotski maze data/maze.txt --to 0,8")]
#[command(mut_arg("metric", |metric| metric.hide(true)))]
pub struct MazeCommand {
    /// The maze, or - for standard input
    file: PathBuf,
    /// Where to start, from 0 [default: the marked cell, or the top left]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = units::coordinates)]
    from: Option<Coordinates>,
    /// Where to go [default: the marked cell, or the bottom right]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = units::coordinates)]
    to: Option<Coordinates>,
    /// Which digit is an open cell [default: 0]
    #[arg(long, value_name = "DIGIT", value_parser = clap::value_parser!(u8).range(0..=1))]
    open: Option<u8>,
    /// The input's encoding, such as gbk or windows-1252 [default: utf-8]
    #[arg(long, value_parser = units::encoding)]
    encoding: Option<ReadOptions>,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    search: SearchArgs,
}

impl MazeCommand {
    fn ends(&self, maze: &Maze) -> Result<(Coordinates, Coordinates), String> {
        let (bottom, right) = (maze.rows() - 1, maze.columns() - 1);
        let end = |option: &str, what: &str, cell: Option<Coordinates>| match cell {
            None => Err(format!("nothing shows {what}, or give {option} ROW,COLUMN")),
            Some((row, column)) if row > bottom || column > right => Err(format!(
                "{option} {row},{column} is off the maze, which runs from 0,0 to {bottom},{right}"
            )),
            Some(cell) => Ok(cell),
        };
        let from = end("--from", "the start; mark it with S", self.from.or(maze.start()))?;
        let to = end("--to", "the end; mark it with E", self.to.or(maze.end()))?;
        let is_wall = |(row, column)| !maze.is_open(row, column);
        if self.open.is_none() && from != to && is_wall(from) && is_wall(to) {
            return Err(format!(
                "both ends, {from:?} and {to:?}, are walls; if 1 is an open cell, use --open 1, \
                 and otherwise give the ends with --from and --to"
            ));
        }
        Ok((from, to))
    }

    pub fn run(self) -> Outcome {
        let (format, output) = self.output.check(&mut Files::reading([&self.file]))?;
        let (name, input) = input::open(&self.file)?;
        let options = self.encoding.unwrap_or_default().remedies(remedy);
        let maze = formats::maze(&name, input, options.ones_are_open(self.open == Some(1)))?;
        if format == Format::Text {
            messages::notes(printable(&name), maze.notes());
        }
        let (from, to) = self.ends(&maze).map_err(|cause| Failure::at(name.as_ref(), cause))?;
        let flood = klotski::flood(
            &maze,
            from.0,
            from.1,
            &progress::with_spinner(self.search.start()?, false),
        );
        let flood = flood.map_err(|error| output::no_result(error, format != Format::Text))?;
        let trail = flood.trail(to.0, to.1);
        output.write(|out| match format {
            Format::Text => maze::write(
                &mut Screen::new(out, output.width()),
                &flood,
                (from, to),
                trail.as_ref(),
            ),
            Format::Json | Format::Jsonl => {
                report::json(out, &report::maze_record(&flood, trail.as_ref()), flood.usage())
            }
        })?;
        Ok(if trail.is_some() { ExitStatus::Finished } else { ExitStatus::Negative })
    }
}

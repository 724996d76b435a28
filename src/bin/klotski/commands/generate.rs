//! `generate`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use klotski::census::{Counts, Draw, Game, Pack, Scarcity, Shortfall};
use klotski::formats::Record;
use klotski::text::{counted, grouped};
use klotski::{InputError, Metric, Puzzle, formats};

use crate::args::{SearchArgs, set};
use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::input::{Collection, Goal};
use crate::messages::inform;
use crate::output::{self, OutputArgs, OutputFormat};
use crate::piece_sets::{SetArgs, Subject};
use crate::{progress, units};

#[derive(Clone, Copy, ValueEnum)]
enum PackFormat {
    /// Native text
    Text,
    /// One object a line
    #[value(alias = "ndjson")]
    Jsonl,
    /// The same as jsonl, but one array in a file whose name ends in .json
    Json,
    /// One array of those objects
    JsonArray,
    /// One array for a game engine, which lists the cells of each piece
    Pieces,
}

impl OutputFormat for PackFormat {
    const TEXT: Self = Self::Text;
    const JSON: Self = Self::Json;
    const EXTENSIONS: &str = ".txt, .json or .jsonl";

    fn of_extension(extension: &str) -> Option<Self> {
        Self::from_str(extension, true).ok().filter(|format| !matches!(format, Self::Pieces))
    }

    fn in_file(self, extension: &str) -> Self {
        if matches!(self, Self::Json) && extension == "json" { Self::JsonArray } else { self }
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski generate classic --distance 10,30,50 --each -n 3
  klotski generate fifteen-1 --distance 30..39 --ramp
  klotski generate --board 4x5 --overlap 50 --exclude old.txt
  klotski generate --board 4x5 --hardest -o hardest.txt
  klotski generate --board 4x5 --empty 2 \\
    --distance 60..80 --count 20 --seed 7
  klotski generate --board 6x6 --pieces cars --ramp \\
    --distance 6..30 -n 50 --minimal --format pieces")]
pub struct Generate {
    /// The optimum that the puzzles have: 40, a range 40..60 with both ends, or a list 10,20..25
    #[arg(long, short, value_name = "COUNTS", default_value = "1..")]
    distance: Counts,
    /// How many puzzles to draw
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Draw that many for each item of --distance, not in all
    #[arg(long)]
    each: bool,
    /// Spread the puzzles evenly over --distance
    #[arg(long)]
    ramp: bool,
    /// Keep each level at least N moves from the others and their mirror images
    #[arg(long, value_name = "N")]
    apart: Option<u32>,
    /// Let no two levels' solutions share more than this much of the shorter one
    #[arg(long, value_name = "PERCENT", value_parser = units::percent)]
    overlap: Option<u32>,
    /// Take no level that can be reached from one with the same goal in this pack; it may be repeated
    #[arg(long, value_name = "PACK")]
    exclude: Vec<PathBuf>,
    /// Exit with status 1 if the pack cannot be filled
    #[arg(long)]
    strict: bool,
    /// Only puzzles that get shorter if any piece but the goal piece is taken away
    #[arg(long)]
    minimal: bool,
    /// With polyominoes or cars: this many cells of wall in each puzzle
    #[arg(long, value_name = "COUNTS")]
    walls: Option<Counts>,
    /// The same seed gives the same puzzles [default: 0]
    #[arg(long)]
    seed: Option<u64>,
    /// Give the hardest layout of each piece set instead; with polyominoes or cars, the hardest
    /// that is found for each piece count before --timeout
    #[arg(long, conflicts_with_all = ["distance", "count", "each", "ramp", "apart", "overlap", "exclude", "strict", "minimal"])]
    hardest: bool,
    #[command(flatten)]
    output: OutputArgs<PackFormat>,
    #[command(flatten)]
    sets: SetArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let files = &mut Files::reading(self.sets.puzzle.iter().chain(&self.exclude));
        let (format, output) = self.output.check(files)?;
        let metric = self.search.metric;
        let Pack { levels, shortfalls, limit, is_walked, .. } = self.pack(files)?;
        let has_no_layouts = |lack: &Shortfall| lack.cause == Scarcity::NoMoreLayouts;
        if levels.is_empty() && !self.hardest && shortfalls.iter().all(has_no_layouts) {
            let cause = "no layout to draw lies at that distance from the goal; \
                         `klotski census` shows those that do";
            if !self.strict {
                return Err(Failure::Message(cause.into()));
            }
            inform(cause);
        }
        if is_walked {
            inform("the puzzle is too large for a census, so the levels come from random walks");
        }
        explain(levels.len(), &shortfalls, metric);
        if !levels.is_empty() {
            output.write(|out| write(out, &levels, format, metric))?;
        }
        match limit {
            Some(limit) => Err(Failure::Stopped(limit)),
            None if self.strict && !shortfalls.is_empty() => Ok(ExitStatus::Negative),
            None if levels.is_empty() => Err(Failure::Message("the pack has no level".into())),
            None => Ok(ExitStatus::Finished),
        }
    }

    fn excluded(&self, files: &Files) -> Result<Vec<Puzzle>, Failure> {
        let packs = Collection::new(&self.exclude, self.sets.read.options(), files, None)?;
        let with_goal = |record: Record| match record.parse()? {
            puzzle if puzzle.goal().is_some() => Ok(puzzle),
            _ => Err(InputError::new(
                record.place(),
                "this board has no goal, so it would exclude no level",
            )),
        };
        Ok(packs.records().map(with_goal).collect::<Result<_, _>>()?)
    }

    fn pack(&self, files: &Files) -> Result<Pack, Failure> {
        let seed = self.seed.unwrap_or(0);
        let draw =
            Draw::new(self.count as usize, self.distance.clone()).each(self.each).ramp(self.ramp);
        let draw = draw.apart(self.apart.unwrap_or(0)).minimal(self.minimal).seed(seed);
        let draw = set(draw, self.overlap, Draw::overlap).exclude(self.excluded(files)?);
        let refuse = |cause: &str| Err(Failure::Message(cause.into()));
        let pack = match self.sets.subject(Goal::Needed)? {
            Subject::Sets(_) if self.walls.is_some() => {
                return refuse("--walls needs --pieces polyominoes or --pieces cars");
            }
            Subject::Sets(_) if self.hardest && self.seed.is_some() => {
                return refuse(
                    "--seed cannot be used with --hardest here, since nothing is left to chance",
                );
            }
            Subject::Sets(sets) => {
                progress::counting("layouts", self.search.start()?, |options| match self.hardest {
                    true => sets.hardest(options),
                    false => sets.pack(&draw, options),
                })
            }
            Subject::Game(game) => {
                let game = set(game, self.walls.clone(), Game::walls);
                let unit = if self.hardest { "searches" } else { "levels" };
                progress::counting(unit, self.search.start()?, |options| match self.hardest {
                    true => game.hardest(seed, options),
                    false => game.pack(&draw, options),
                })
            }
        };
        pack.map_err(|error| self.sets.failure(error))
    }
}

/// Says how many levels a pack has and why, if it could not be filled.
fn explain(levels: usize, shortfalls: &[Shortfall], metric: Metric) {
    let wanted = levels + shortfalls.iter().map(|lack| lack.missing).sum::<usize>();
    if levels < wanted {
        inform(format_args!(
            "the pack has only {} of {}",
            grouped(levels),
            counted(wanted as u64, "levels")
        ));
    }
    for Shortfall { distances, missing, cause, .. } in shortfalls {
        inform(format_args!("{} missing at {distances} {metric}: {cause}", grouped(missing)));
    }
}

fn write(
    out: &mut dyn Write,
    levels: &[Puzzle],
    format: PackFormat,
    metric: Metric,
) -> io::Result<()> {
    let mut each = levels.iter();
    match format {
        PackFormat::JsonArray => output::json_array(out, each.map(formats::to_json)),
        PackFormat::Pieces => output::json_array(out, each.map(formats::to_pieces)),
        PackFormat::Jsonl | PackFormat::Json => {
            each.try_for_each(|level| writeln!(out, "{}", formats::to_json(level)))
        }
        PackFormat::Text => {
            writeln!(out, "; Made by `klotski generate`. Pars are in {metric}.")?;
            each.try_for_each(|level| writeln!(out, "\n{}", formats::to_text(level).trim_end()))
        }
    }
}

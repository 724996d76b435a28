//! `generate`.

use std::path::PathBuf;

use clap::Args;
use klotski::census::{Counts, Draw};
use klotski::text::counted;
use klotski::{Metric, formats};

use crate::args::{Format, SearchArgs};
use crate::destination::Output;
use crate::ending::{Ending, Failure, Outcome, note};
use crate::input::Goal;
use crate::piece_sets::SetArgs;
use crate::progress;

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski generate --board 4x5 --empty 2 --distance 60..80 --count 20 --seed 7
  klotski generate classic --distance 10,30,50,70 --each --count 3
  klotski generate --board 4x5 --hardest")]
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
    /// The same seed gives the same puzzles
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Give the hardest layout of each piece set instead
    #[arg(long, conflicts_with_all = ["distance", "count", "each", "seed"])]
    hardest: bool,
    /// Native text, or a JSON object a line
    #[arg(long, short, default_value = "text")]
    format: Format,
    /// Write the pack to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    sets: SetArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let output = Output::check(self.output.as_deref(), self.sets.puzzle.as_slice())?;
        let (sets, metric) = (self.sets.sets(Goal::Needed)?, self.search.metric);
        let draw = Draw::new(self.count as usize, self.distance).each(self.each).seed(self.seed);
        let pack = progress::layouts(self.search.start()?, |options| match self.hardest {
            true => sets.hardest(options),
            false => sets.generate(&draw, options),
        });
        let pack = pack.map_err(|error| self.sets.failure(error))?;
        if pack.is_empty() {
            let cause = "no layout to draw lies at that distance from the goal; \
                         `klotski census` shows those that do";
            return Err(Failure::Message(cause.into()));
        }
        if !self.hardest && pack.len() < draw.total() {
            let layouts = counted(pack.len() as u64, "layouts");
            note(format_args!("only {layouts} to draw from, up to reflection"));
        }
        output.plain(|out| match self.format {
            Format::Json => {
                pack.iter().try_for_each(|level| writeln!(out, "{}", formats::to_json(level)))
            }
            Format::Text => {
                writeln!(out, "; Made by `klotski generate`. Pars are in {metric}.")?;
                pack.iter()
                    .try_for_each(|level| writeln!(out, "\n{}", formats::to_text(level).trim_end()))
            }
        })?;
        if metric != Metric::Moves {
            note(format_args!("the pars are in {metric}: check them with --metric {metric}"));
        }
        Ok(Ending::Finished)
    }
}

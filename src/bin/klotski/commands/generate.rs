//! `generate`.

use clap::{Args, ValueEnum};
use klotski::census::{Counts, Draw};
use klotski::formats;
use klotski::text::counted;

use crate::args::SearchArgs;
use crate::ending::{Ending, Failure, Outcome};
use crate::files::Files;
use crate::input::Goal;
use crate::messages::inform;
use crate::output::{OutputArgs, OutputFormat};
use crate::piece_sets::SetArgs;
use crate::progress;

#[derive(Clone, Copy, ValueEnum)]
enum PackFormat {
    /// Native text
    Text,
    /// One object a line
    #[value(aliases = ["jsonl", "ndjson"])]
    Json,
    /// One array of those objects
    JsonArray,
}

impl OutputFormat for PackFormat {
    const TEXT: Self = Self::Text;
    const JSON: Self = Self::Json;
    const EXTENSIONS: &str = ".txt, .json or .jsonl";

    /// A `.json` file must be a single value.
    fn of_extension(extension: &str) -> Option<Self> {
        if extension == "json" {
            Some(Self::JsonArray)
        } else {
            Self::from_str(extension, true).ok()
        }
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski generate classic --distance 10,30,50 --each -n 3
  klotski generate --board 4x5 --hardest -o hardest.txt
  klotski generate --board 4x5 --empty 2 \\
    --distance 60..80 --count 20 --seed 7")]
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
    #[command(flatten)]
    output: OutputArgs<PackFormat>,
    #[command(flatten)]
    sets: SetArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl Generate {
    pub fn run(self) -> Outcome {
        let (format, output) = self.output.check(&mut Files::reading(&self.sets.puzzle))?;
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
            inform(format_args!("only {layouts} to draw from, up to reflection"));
        }
        output.write(|out| match format {
            PackFormat::JsonArray => {
                let levels: Vec<_> = pack.iter().map(formats::to_json).collect();
                writeln!(out, "[\n{}\n]", levels.join(",\n"))
            }
            PackFormat::Json => {
                pack.iter().try_for_each(|level| writeln!(out, "{}", formats::to_json(level)))
            }
            PackFormat::Text => {
                writeln!(out, "; Made by `klotski generate`. Pars are in {metric}.")?;
                pack.iter()
                    .try_for_each(|level| writeln!(out, "\n{}", formats::to_text(level).trim_end()))
            }
        })?;
        Ok(Ending::Finished)
    }
}

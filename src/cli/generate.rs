//! `generate`.

use std::path::PathBuf;

use clap::Args;

use super::args::{Format, SearchArgs};
use super::census::SetArgs;
use super::destination::Output;
use super::ending::{Ending, Failure, Outcome, note};
use super::input::Goal;
use super::{progress, runner};
use crate::analysis::{Query, RatedBoard};
use crate::census::{self, Counts, Draw, Survey};
use crate::formats;
use crate::puzzle::{Metric, Puzzle};
use crate::shard::Shard;
use crate::text::counted;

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
        let (sets, model) = self.sets.sets(Goal::Needed)?;
        runner::run(&self.search.options(), |runner| {
            let survey = self.sets.survey(sets, Shard::WHOLE, &runner.query.context.budget)?;
            let bar = progress::bar(Some(survey.layouts()), "layouts");
            let done = |layouts| bar.inc(layouts);
            let layouts = if self.hardest {
                hardest(&survey, &model, &runner.query, &done)
            } else {
                self.draw(&survey, &runner.query, &done)
            }?;
            drop(bar);
            if layouts.is_empty() {
                return Err(Failure::Message("no layout to draw lies at that distance from the goal; `klotski census` shows those that do".into()));
            }
            let mut puzzles = layouts.into_iter().map(|(name, RatedBoard { distance, board })| {
                Puzzle { name: Some(name), par: Some(distance), ..model.with_board(&board) }
            });
            output.plain(|out| match self.format {
                Format::Json => {
                    puzzles.try_for_each(|puzzle| writeln!(out, "{}", formats::to_json(&puzzle)))
                }
                Format::Text => {
                    writeln!(
                        out,
                        "; Made by `klotski generate`. Pars are in {}.",
                        runner.query.metric
                    )?;
                    puzzles.try_for_each(|puzzle| {
                        writeln!(out, "\n{}", formats::to_text(&puzzle).trim_end())
                    })
                }
            })?;
            if runner.query.metric != Metric::Moves {
                note(format_args!(
                    "the pars are in {0}: check them with --metric {0}",
                    runner.query.metric
                ));
            }
            Ok(Ending::Finished)
        })
    }

    fn draw(
        &self,
        survey: &Survey,
        query: &Query,
        done: &(dyn Fn(u64) + Sync),
    ) -> Result<Vec<(String, RatedBoard)>, Failure> {
        let items = self.distance.0.iter().map(|range| Counts(vec![range.clone()]));
        let pools = if self.each { items.collect() } else { vec![self.distance.clone()] };
        let ranges = &self.distance.0;
        let overlaps = |at: usize| {
            ranges[..at]
                .iter()
                .any(|other| other.start() <= ranges[at].end() && ranges[at].start() <= other.end())
        };
        if self.each && (0..ranges.len()).any(overlaps) {
            return Err(Failure::Message(
                "with --each, the items of --distance must not overlap".into(),
            ));
        }
        let draw = Draw { seed: self.seed, count: self.count as usize, pools };
        let drawn = census::generate(survey, &draw, query, done)?;
        if (1..draw.count * draw.pools.len()).contains(&drawn.len()) {
            note(format_args!(
                "only {} to draw from, up to reflection",
                counted(drawn.len() as u64, "layouts")
            ));
        }
        Ok((1..).map(|number: u64| format!("Level {number}")).zip(drawn).collect())
    }
}

fn hardest(
    survey: &Survey,
    model: &Puzzle,
    query: &Query,
    done: &(dyn Fn(u64) + Sync),
) -> Result<Vec<(String, RatedBoard)>, Failure> {
    let (census, limit) = survey.run(false, None, query, done)?;
    limit.map_or(Ok(()), |limit| Err(Failure::Stopped(limit)))?;
    let gates = |rows: &[String]| rows.concat().matches('-').count();
    let shows_gates = |layout: &RatedBoard| gates(&layout.board) == gates(&model.board());
    let first = |set: census::SetResult| {
        Some((set.pieces.to_string(), set.totals.hardest.into_iter().find(shows_gates)?))
    };
    Ok(census.sets.into_iter().filter_map(first).collect())
}

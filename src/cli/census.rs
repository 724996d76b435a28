//! `census`, and the choice of piece sets, which `generate` shares.

use std::path::PathBuf;

use clap::Args;
use indicatif::HumanBytes;

use super::args::{Format, ReadArgs, SearchArgs};
use super::batch::{ResultArgs, Results};
use super::destination::{print_plain, terminal_width};
use super::ending::{Ending, Failure, Outcome, note};
use super::input::{self, Goal};
use super::{progress, runner, units};
use crate::analysis::Status;
use crate::census::{Census, Counts, Filter, PieceSet, Refusal, Survey};
use crate::error::{Limit, Stop};
use crate::memory::Budget;
use crate::options::Options;
use crate::puzzle::{Puzzle, Size};
use crate::report::json::{self, CensusTitle, Usage};
use crate::report::rows::RowFormat;
use crate::report::shard_file::{Contents, ShardWriter};
use crate::report::{census_text, html};
use crate::shard::Shard;
use crate::store::Ledger;
use crate::text::grouped;

/// Which piece sets to cover.
#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "Piece sets")]
pub struct SetArgs {
    /// Every arrangement of this puzzle's own pieces, on its own board
    #[arg(required_unless_present = "board", conflicts_with_all = ["board", "goal", "empty", "tall", "wide", "small"])]
    pub puzzle: Option<PathBuf>,
    /// Every layout of one 2x2, dominoes, squares and two or more empty cells on this board
    #[arg(long, value_name = "WxH", value_parser = units::board)]
    board: Option<Size>,
    /// Where the 2x2's top left cell must go, from 0 [default: the bottom centre]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = units::coordinates)]
    goal: Option<(usize, usize)>,
    /// Only sets with this many empty cells: 2, a range 2..4 with both ends, or a list 2,5
    #[arg(long, value_name = "COUNTS")]
    empty: Option<Counts>,
    /// Only sets with this many tall dominoes
    #[arg(long, value_name = "COUNTS")]
    tall: Option<Counts>,
    /// Only sets with this many wide dominoes
    #[arg(long, value_name = "COUNTS")]
    wide: Option<Counts>,
    /// Only sets with this many squares
    #[arg(long, value_name = "COUNTS")]
    small: Option<Counts>,
    #[command(flatten)]
    read: ReadArgs,
}

impl SetArgs {
    /// The sets, and a puzzle with their board, goal and rules.
    pub fn sets(&self, goal: Goal) -> Result<(Vec<PieceSet>, Puzzle), Failure> {
        let Some(size) = self.board else {
            let argument = self.puzzle.as_ref().expect("clap requires one of the two");
            let puzzle = input::puzzle(argument, self.read.options(), goal, Format::Text)?;
            return Ok((vec![PieceSet::of(&puzzle)], puzzle));
        };
        let (bottom, right) = (usize::from(size.height) - 2, usize::from(size.width) - 2);
        let goal = match self.goal {
            Some((row, column)) if row <= bottom && column <= right => {
                size.cell(row as u16, column as u16)
            }
            Some(_) => {
                return Err(Failure::Message(format!(
                    "--goal puts the 2x2 off the board; it runs from 0,0 to {bottom},{right}"
                )));
            }
            None if right.is_multiple_of(2) => size.cell(bottom as u16, right as u16 / 2),
            None => {
                return Err(Failure::Message(format!(
                    "a board of odd width has no bottom centre; give --goal ROW,COLUMN, such as --goal {bottom},{}",
                    right / 2
                )));
            }
        };
        let [tall, wide, small, empty] =
            [&self.tall, &self.wide, &self.small, &self.empty].map(Clone::clone);
        Ok((
            PieceSet::standard(size, goal, &Filter { tall, wide, small, empty }),
            PieceSet::bare(size, goal),
        ))
    }

    /// Counts the sets, or says why they cannot be covered.
    pub fn survey(
        &self,
        sets: Vec<PieceSet>,
        shard: Shard,
        budget: &Budget,
    ) -> Result<Survey, Failure> {
        let narrow = |empty: usize| match self.board {
            Some(_) if empty > 2 => format!(", or narrow it with --empty 2..{empty}"),
            Some(_) if empty == 2 => ", or narrow it with --empty 2".into(),
            Some(_) => ", or narrow it with --empty, --tall, --wide and --small".into(),
            None => String::new(),
        };
        Survey::new(sets, shard, budget).map_err(|refusal| {
            Failure::TooLarge(match refusal {
                Refusal::NoLayouts => return Failure::Message("no piece set fits the board and the filters".into()),
                Refusal::Uncountable(least) => {
                    let least = if least > 0 { format!(" (over {} layouts)", grouped(least)) } else { String::new() };
                    format!("the census is too large even to count{least}; raise --memory{}", narrow(0))
                }
                Refusal::TooLarge { layouts, largest, largest_layouts, bytes, fitting_empty } => format!(
                    "the census has {} layouts; its largest piece set ({largest}) has {}, and needs about {} where {} is allowed; raise --memory{}",
                    grouped(layouts),
                    grouped(largest_layouts),
                    HumanBytes(bytes.try_into().unwrap_or(u64::MAX)),
                    HumanBytes(budget.limit() as u64),
                    narrow(fitting_empty.unwrap_or(0)),
                ),
            })
        })
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski census --board 4x5 --report census.html
  klotski census --board 5x5 --goal 3,1 --empty 2 --work-dir /scratch/census
  klotski census classic --components")]
pub struct CensusCommand {
    /// List each component, with its size and its hardest layout
    #[arg(long)]
    components: bool,
    /// Do only part I, from 0, of N; `klotski merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep finished piece sets in this folder; the same command again resumes
    #[arg(long, value_name = "DIR")]
    work_dir: Option<PathBuf>,
    #[command(flatten)]
    results: ResultArgs,
    #[command(flatten)]
    sets: SetArgs,
    #[command(flatten)]
    search: SearchArgs,
}

impl CensusCommand {
    pub fn run(self) -> Outcome {
        let results = self.results.check(self.sets.puzzle.as_slice(), self.shard)?;
        if self.components && results.format == RowFormat::Csv {
            return Err(Failure::Message(
                "CSV has a row for each piece set; list --components as a table or as JSON".into(),
            ));
        }
        let (sets, model) = self.sets.sets(Goal::Optional)?;
        runner::run(
            &Options { work_dir: self.work_dir.clone(), ..self.search.options() },
            |runner| {
                let (query, shard) = (&runner.query, self.shard.unwrap_or(Shard::WHOLE));
                let title = CensusTitle {
                    name: model
                        .name
                        .clone()
                        .or_else(|| self.sets.puzzle.as_ref().map(|_| model.board().join("/"))),
                    size: model.family.size,
                    metric: query.metric,
                    goal_pieces: model.goal_pieces(),
                };
                let survey = self.sets.survey(sets, shard, &query.context.budget)?;
                let job = survey.job(self.components, query);
                let open = |storage: &crate::search::Storage| {
                    let job = job
                        .clone()
                        .into_iter()
                        .chain([("shard".into(), shard.to_string())])
                        .collect();
                    Ok::<_, Stop>(Ledger::open::<()>(storage.open(job)?)?.0)
                };
                let ledger = query.context.storage.as_ref().map(open).transpose()?;

                let bar = progress::bar(Some(survey.layouts()), "layouts");
                let (census, limit) =
                    survey.run(self.components, ledger, query, &|layouts| bar.inc(layouts))?;
                drop(bar);
                let run = runner.run_record(census.totals.solvable, 0);
                match (limit, self.shard) {
                    (None, None) => write(&results, &title, &census, run)?,
                    (None, Some(shard)) => {
                        let contents = Contents::Census { title, sets: census.sets };
                        results
                            .output
                            .plain(|out| ShardWriter::new(out).seal(shard, job, contents))?;
                    }
                    (Some(limit), _) => {
                        // Files are whole or absent, so what is known goes to standard output.
                        match results.format {
                            RowFormat::Json | RowFormat::Jsonl => print_plain(|out| {
                                write_json(out, &title, &census, Some(limit), run)
                            })?,
                            _ => note(format_args!(
                                "{} of {} layouts are done",
                                grouped(census.totals.layouts),
                                grouped(survey.layouts())
                            )),
                        }
                        if limit == Limit::Memory {
                            return Err(Failure::Stopped(limit));
                        }
                        return Ok(Ending::at(limit, runner.has_folder()));
                    }
                }
                Ok(Ending::Finished)
            },
        )
    }
}

fn write_json(
    out: &mut dyn std::io::Write,
    title: &CensusTitle,
    census: &Census,
    limit: Option<Limit>,
    run: Usage,
) -> std::io::Result<()> {
    json::write_with(
        out,
        json::Counted { title, status: limit.map(|_| Status::Limit), limit, census },
        run,
    )
}

/// Writes a finished census, and its report.
pub fn write(
    results: &Results,
    title: &CensusTitle,
    census: &Census,
    run: Usage,
) -> Result<(), Failure> {
    let printed = match results.format {
        RowFormat::Table => {
            results.output.styled(|out| census_text::write(out, title, census, terminal_width()))
        }
        RowFormat::Csv => results.output.plain(|out| census_text::write_csv(out, title, census)),
        RowFormat::Json | RowFormat::Jsonl => {
            results.output.plain(|out| write_json(out, title, census, None, run))
        }
    };
    results
        .report
        .iter()
        .try_for_each(|file| file.write(|out| html::census(out, title, census)))?;
    printed
}

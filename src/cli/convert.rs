//! `convert`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::args::ReadArgs;
use super::destination::{Output, named_format};
use super::ending::{Ending, Failure, Outcome, note};
use super::input::Collection;
use crate::formats::{self, InputError, Record};
use crate::puzzle::{Code, Draft, Puzzle};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Notation {
    /// Native text
    #[value(alias = "native")]
    Text,
    /// One object a line
    #[value(alias = "jsonl")]
    Json,
    /// The common code of a 4x5 layout
    Code,
    /// The five-character code of a 4x5 layout
    ShortCode,
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski convert levels.csv               see how a file is read
  klotski convert classic --format code")]
pub struct Convert {
    /// Files, folders, -, bundled names, rows joined by /, or layout codes
    #[arg(required = true, value_name = "PUZZLES")]
    inputs: Vec<PathBuf>,
    /// What to write [default: by the name of --output, else text]
    #[arg(long, short, alias = "to")]
    format: Option<Notation>,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let output = Output::check(self.output.as_deref(), &self.inputs)?;
        let collection =
            Collection::new(&self.inputs, self.read.options(), self.output.as_deref().as_slice())?;
        let format = self.format.or(named_format(self.output.as_deref())).unwrap_or(Notation::Text);
        let mut ending = Ending::Finished;
        let mut texts = collection.records().filter_map(|record| {
            convert(&record, format).map_err(|error| ending = Failure::Input(error).announce()).ok()
        });
        // An old output stays if there is nothing to put in its place.
        if let Some(first) = texts.next() {
            let gap = if format == Notation::Text { "\n" } else { "" };
            output.plain(|out| {
                writeln!(out, "{}", first.trim_end())?;
                texts.try_for_each(|text| writeln!(out, "{gap}{}", text.trim_end()))
            })?;
        }
        Ok(ending)
    }
}

fn convert(record: &Record, format: Notation) -> Result<String, InputError> {
    let puzzle = record.parse()?;
    Ok(match format {
        Notation::Text => formats::to_text(&puzzle),
        Notation::Json => formats::to_json(&puzzle),
        Notation::Code => code(record, &puzzle)?.to_string(),
        Notation::ShortCode => code(record, &puzzle)?.short(),
    })
}

fn code(record: &Record, puzzle: &Puzzle) -> Result<Code, InputError> {
    let at = |cause| InputError::new(record.place(), cause);
    let code = Code::of(&puzzle.family, &puzzle.start.0).ok_or_else(|| {
        at("only a 4x5 board with one 2x2, dominoes, squares and two or more empty cells has a code")
    })?;
    let plain = Draft { board: code.drawing(), ..Draft::default() }.check();
    if plain.is_ok_and(|plain| plain.family != puzzle.family) {
        note(at("a code holds only the layout, so this puzzle's own goal or rules are left out"));
    }
    Ok(code)
}

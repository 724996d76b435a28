//! `convert`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use klotski::formats::{self, Record};
use klotski::{InputError, Puzzle};

use crate::args::ReadArgs;
use crate::destination::{Output, named_format};
use crate::ending::{Ending, Failure, Outcome, note};
use crate::input::Collection;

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
        Notation::Code => code(record, &puzzle, Puzzle::code)?,
        Notation::ShortCode => code(record, &puzzle, Puzzle::short_code)?,
    })
}

fn code(
    record: &Record,
    puzzle: &Puzzle,
    spell: fn(&Puzzle) -> Option<String>,
) -> Result<String, InputError> {
    let at = |cause| InputError::new(record.place(), cause);
    let code = spell(puzzle).ok_or_else(|| {
        at("only a 4x5 board with one 2x2, dominoes, squares and two or more empty cells has a code")
    })?;
    let plain = puzzle.code().and_then(|code| code.parse().ok());
    if plain.is_some_and(|plain| !puzzle.is_same_family(&plain)) {
        note(at("a code holds only the layout, so this puzzle's own goal or rules are left out"));
    }
    Ok(code)
}

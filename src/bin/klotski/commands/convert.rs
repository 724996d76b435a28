//! `convert`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use klotski::formats::{self, Record};
use klotski::{InputError, Puzzle};

use crate::args::ReadArgs;
use crate::ending::{ExitStatus, Failure, Outcome};
use crate::files::Files;
use crate::input::Collection;
use crate::messages::{self, inform};
use crate::output::{self, OutputArgs, OutputFormat};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ConvertFormat {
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
    /// The common code of a 4x5 layout
    Code,
    /// The five-character code of a 4x5 layout
    ShortCode,
}

impl OutputFormat for ConvertFormat {
    const TEXT: Self = Self::Text;
    const JSON: Self = Self::Json;
    const EXTENSIONS: &str = ".txt, .json or .jsonl";

    fn of_extension(extension: &str) -> Option<Self> {
        Self::from_str(extension, true).ok().filter(|&format| format != Self::Pieces)
    }

    fn in_file(self, extension: &str) -> Self {
        if self == Self::Json && extension == "json" { Self::JsonArray } else { self }
    }
}

#[derive(Args)]
#[command(after_help = "\
Examples:
  klotski convert levels.csv
  klotski convert classic --format code")]
pub struct Convert {
    /// Files, folders, -, bundled names, rows joined by /, or layout codes
    #[arg(required = true, value_name = "PUZZLES")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<ConvertFormat>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Convert {
    pub fn run(self) -> Outcome {
        let files = &mut Files::reading(&self.inputs);
        let (format, output) = self.output.check(files)?;
        let collection = Collection::new(&self.inputs, self.read.options(), files, None)?;
        let mut ending = ExitStatus::Finished;
        let mut texts = collection.records().filter_map(|record| {
            convert(&record, format).map_err(|error| ending = Failure::Input(error).announce()).ok()
        });
        // An old output stays if there is nothing to put in its place.
        if let Some(first) = texts.next() {
            let gap = if format == ConvertFormat::Text { "\n" } else { "" };
            output.write(|out| {
                if matches!(format, ConvertFormat::Pieces | ConvertFormat::JsonArray) {
                    return output::json_array(out, std::iter::once(first).chain(texts));
                }
                writeln!(out, "{}", first.trim_end())?;
                texts.try_for_each(|text| writeln!(out, "{gap}{}", text.trim_end()))
            })?;
        }
        Ok(ending)
    }
}

fn convert(record: &Record, format: ConvertFormat) -> Result<String, InputError> {
    let puzzle = record.parse()?;
    messages::notes(record.place(), puzzle.notes());
    Ok(match format {
        ConvertFormat::Text => formats::to_text(&puzzle),
        ConvertFormat::Jsonl | ConvertFormat::Json | ConvertFormat::JsonArray => {
            formats::to_json(&puzzle)
        }
        ConvertFormat::Pieces => formats::to_pieces(&puzzle),
        ConvertFormat::Code => code(record, &puzzle, Puzzle::code)?,
        ConvertFormat::ShortCode => code(record, &puzzle, Puzzle::short_code)?,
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
        inform(at("a code holds only the layout, so this puzzle's own goal or rules are left out"));
    }
    Ok(code)
}

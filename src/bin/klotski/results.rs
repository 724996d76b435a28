//! Where the results of `batch`, `census` and `merge` go, and in which format.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use klotski::census::Census;
use klotski::{Shard, report};

use crate::destination::{Destination, Output, named_format, terminal_width};
use crate::ending::Failure;
use crate::terminal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum TableFormat {
    /// Columns for a person
    #[value(alias = "text")]
    Table,
    Csv,
    /// One array
    Json,
    /// One object a line
    Jsonl,
}

/// Where and how the results of many puzzles or piece sets go.
#[derive(Args)]
pub struct ResultArgs {
    /// How to write the results [default: by the name of --output, else a table]
    #[arg(long, short)]
    format: Option<TableFormat>,
    /// Write the results to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a report, as one self-contained page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// [`ResultArgs`], checked.
pub struct Results {
    pub format: TableFormat,
    pub output: Output,
    pub report: Option<Destination>,
}

impl ResultArgs {
    /// The files that will be written.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.output, &self.report].into_iter().filter_map(Option::as_deref)
    }

    pub fn check(
        &self,
        inputs: &[impl AsRef<Path>],
        shard: Option<Shard>,
    ) -> Result<Results, Failure> {
        let ending = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        let format = self.format.or(named_format(self.output.as_deref()));
        let misleads = |ending: &&str| {
            ["tsv", "html", "htm", "xls", "xlsx"].contains(&&*ending.to_lowercase())
        };
        if let (None, Some(ending)) = (format, ending.filter(misleads)) {
            return Err(Failure::Message(format!(
                "--output cannot write .{ending}; use .csv, .json, .jsonl or .txt, or --report for a page"
            )));
        }
        if shard.is_some() && (self.report.is_some() || format == Some(TableFormat::Csv)) {
            return Err(Failure::Message(
                "a shard is always JSON Lines; give --format and --report to `klotski merge`"
                    .into(),
            ));
        }
        if self.report.is_some() && self.report == self.output {
            return Err(Failure::Message("--output and --report name the same file".into()));
        }
        Ok(Results {
            format: format.unwrap_or(TableFormat::Table),
            output: Output::check(self.output.as_deref(), inputs)?,
            report: self
                .report
                .as_ref()
                .map(|path| Destination::check(path, inputs))
                .transpose()?,
        })
    }
}

impl Results {
    /// Writes a finished census, and its report.
    pub fn write_census(&self, census: &Census) -> Result<(), Failure> {
        let printed = match self.format {
            TableFormat::Table => {
                self.output.styled(|out| terminal::census::write(out, census, terminal_width()))
            }
            TableFormat::Csv => self.output.plain(|out| report::census_csv(out, census)),
            TableFormat::Json | TableFormat::Jsonl => {
                self.output.plain(|out| report::json(out, census, census.usage))
            }
        };
        self.report
            .iter()
            .try_for_each(|file| file.write(|out| report::census_page(out, census)))?;
        printed
    }
}

//! `list`.

use clap::Args;
use klotski::{Puzzle, formats};
use unicode_width::UnicodeWidthStr;

use crate::args::Format;
use crate::destination::print_plain;
use crate::ending::{Ending, Outcome};

#[derive(Args)]
#[command(
    after_help = "Any of a puzzle's names will do:\n  klotski solve red-donkey\n  klotski solve 横刀立马"
)]
pub struct List {
    /// How to print the list
    #[arg(long, short, default_value = "text")]
    format: Format,
}

impl List {
    pub fn run(self) -> Outcome {
        print_plain(|out| {
            if self.format == Format::Json {
                let puzzles: Vec<_> =
                    Puzzle::all_bundled().map(|puzzle| formats::to_json(&puzzle)).collect();
                return writeln!(out, "[\n{}\n]", puzzles.join(",\n"));
            }
            writeln!(out, "{:<33}{:<14}{:>4}  board", "name", "", "par")?;
            for puzzle in Puzzle::all_bundled() {
                let names = puzzle.short_names().into_iter();
                let (english, chinese): (Vec<_>, Vec<_>) = names.partition(|name| name.is_ascii());
                let english = english.join(", ");
                let (chinese, par) =
                    (chinese.concat(), puzzle.par().map(|par| par.to_string()).unwrap_or_default());
                let padding = 14usize.saturating_sub(chinese.width());
                writeln!(
                    out,
                    "{english:<33}{chinese}{:padding$}{par:>4}  {}",
                    "",
                    puzzle.board().join("/")
                )?;
            }
            Ok(())
        })?;
        Ok(Ending::Finished)
    }
}

//! `list`.

use std::io::{self, Write};

use clap::Args;
use console::{Alignment, measure_text_width, pad_str};
use klotski::{Puzzle, formats};

use crate::ending::{ExitStatus, Outcome};
use crate::files::Files;
use crate::output::{self, Format, OutputArgs};

#[derive(Args)]
#[command(
    after_help = "Any of a puzzle's names will do:\n  klotski solve red-donkey\n  klotski solve 横刀立马"
)]
pub struct List {
    #[command(flatten)]
    output: OutputArgs<Format>,
}

impl List {
    pub fn run(self) -> Outcome {
        let (format, output) = self.output.check(&mut Files::default())?;
        output.write(|out| match format {
            Format::Text => table(out, output.width()),
            Format::Json | Format::Jsonl => output::json_array(
                out,
                Puzzle::all_bundled().map(|puzzle| formats::to_json(&puzzle)),
            ),
        })?;
        Ok(ExitStatus::Finished)
    }
}

/// The boards are left out unless they all fit.
fn table(out: &mut dyn Write, width: Option<usize>) -> io::Result<()> {
    let mut lines = vec![(format!("{:<47}{:>4}", "name", "par"), "board".into())];
    lines.extend(Puzzle::all_bundled().map(|puzzle| (names(&puzzle), puzzle.board().join("/"))));
    let fits = |width| {
        lines.iter().all(|(names, board)| {
            measure_text_width(names) + 2 + measure_text_width(board) <= width
        })
    };
    let has_boards = width.is_none_or(fits);
    lines.iter().try_for_each(|(names, board)| match has_boards {
        true => writeln!(out, "{names}  {board}"),
        false => writeln!(out, "{}", names.trim_end()),
    })
}

/// A puzzle's English and Chinese names and its par, in columns.
fn names(puzzle: &Puzzle) -> String {
    let (english, chinese): (Vec<_>, Vec<_>) =
        puzzle.short_names().into_iter().partition(|name| name.is_ascii());
    let (english, chinese) = (english.join(", "), chinese.concat());
    let par = puzzle.par().map(|par| par.to_string()).unwrap_or_default();
    format!("{english:<33}{}{par:>4}", pad_str(&chinese, 14, Alignment::Left, None))
}

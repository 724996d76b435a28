//! What goes to standard error, and the options that every command takes to control it.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anstyle::{AnsiColor, Style};
use clap::{Args, ColorChoice};
use klotski::{InputError, Note};
use unicode_width::UnicodeWidthChar;

use crate::terminal::screen::{self, Screen};

const RED: Style = AnsiColor::Red.on_default().bold();

static IS_QUIET: AtomicBool = AtomicBool::new(false);

#[derive(Args)]
#[command(next_help_heading = "Messages")]
pub struct MessageArgs {
    /// Print only results and errors: no progress, notes or summary
    #[arg(long, short, global = true)]
    quiet: bool,
    /// When to use colour
    #[arg(long, alias = "colour", global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(num_args = 0..=1, default_missing_value = "always")]
    color: ColorChoice,
}

impl MessageArgs {
    pub fn apply(&self) {
        IS_QUIET.store(self.quiet, Relaxed);
        let choice = match self.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        choice.write_global();
    }
}

pub fn is_quiet() -> bool {
    IS_QUIET.load(Relaxed)
}

/// Something that the user must know. It is broken into lines only for a terminal, so that a script
/// finds it whole. Nothing can be done if that fails.
pub fn alert(message: impl Display) {
    let mut text = Vec::new();
    match screen::stderr_width() {
        None => writeln!(text, "{message}"),
        width => Screen::new(&mut text, width).wrap(2, &message.to_string()),
    }
    .and_then(|()| anstream::stderr().write_all(&text))
    .ok();
}

/// Something that `--quiet` leaves out.
pub fn inform(message: impl Display) {
    if !is_quiet() {
        alert(message);
    }
}

pub fn error(message: impl Display) {
    alert(format_args!("{RED}error:{RED:#} {message}"));
}

/// Says what was assumed in reading the puzzle at `place`.
pub fn notes<'a>(place: impl Display, notes: impl IntoIterator<Item = &'a Note>) {
    notes.into_iter().for_each(|note| inform(format_args!("{place}: note: {}", note.text)));
}

pub fn input_error(error: &InputError) {
    alert(format_args!("{RED}{}:{RED:#} {}", error.place(), error.cause()));
    if let Some((line, caret)) = error.excerpt().as_ref().and_then(|lines| lines.split_once('\n')) {
        let width = screen::stderr_width().map_or(usize::MAX, |width| width - 2);
        let (line, caret) = cropped(line, caret.len() - 1, width);
        writeln!(anstream::stderr(), "  {line}\n  {:caret$}^", "").ok();
    }
}

/// At most `width` columns of a line, around the column `caret`, and that column's place in them.
fn cropped(line: &str, caret: usize, width: usize) -> (String, usize) {
    let (mut shown, mut skipped, mut end) = (String::new(), 0, 0);
    for character in line.chars() {
        end += character.width().unwrap_or(0);
        if end <= caret.saturating_sub(width / 2) {
            skipped = end;
        } else if end - skipped <= width {
            shown.push(character);
        }
    }
    (shown, caret - skipped)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cropped_line_keeps_its_caret_in_place() {
        assert_eq!(super::cropped("0123456789", 7, 4), ("5678".into(), 2));
        assert_eq!(super::cropped("横刀立马X横刀", 8, 6), ("立马X".into(), 4));
        assert_eq!(super::cropped("short", 5, 40), ("short".into(), 5));
    }
}

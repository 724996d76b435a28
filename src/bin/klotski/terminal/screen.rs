//! Text that fits the terminal, in the look that all results share.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;
use console::measure_text_width;
use terminal_size::{Height, Width, terminal_size_of};
use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// The width of text in a file or a pipe.
const PAGE: usize = 100;
/// A narrower terminal breaks the lines itself.
const NARROWEST: usize = 30;
/// The column at which the value of a fact starts.
const VALUES: usize = 22;

fn columns((Width(width), _): (Width, Height)) -> usize {
    usize::from(width).max(NARROWEST)
}

/// The width of the terminal, or else what `COLUMNS` says.
pub fn stdout_width() -> Option<usize> {
    let stated = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|&width| width > 0);
    terminal_size_of(io::stdout()).or_else(|| Some((Width(stated()?), Height(0)))).map(columns)
}

pub fn stderr_width() -> Option<usize> {
    terminal_size_of(io::stderr()).map(columns)
}

/// A writer that knows its width.
pub struct Screen<'a> {
    out: &'a mut dyn Write,
    pub width: usize,
}

impl<'a> Screen<'a> {
    pub fn new(out: &'a mut dyn Write, width: Option<usize>) -> Self {
        Self { out, width: width.unwrap_or(PAGE) }
    }

    /// Writes `lead` and then the items, with spaces between them. An item that does not fit starts
    /// a new line at the column `indent`.
    pub fn flow(
        &mut self,
        lead: &str,
        indent: usize,
        items: impl IntoIterator<Item: AsRef<str>>,
    ) -> io::Result<()> {
        let spaced = Vec::from_iter(items.into_iter().map(|item| format!("{} ", item.as_ref())));
        let words = Vec::from_iter(spaced.iter().map(|item| Word::from(item)));
        let room = [measure_text_width(lead), indent].map(|used| self.width as f64 - used as f64);
        let lines = wrap_first_fit(&words, &room).into_iter();
        let lines = lines.map(|line| Vec::from_iter(line.iter().map(|item| item.word)).join(" "));
        writeln!(self.out, "{lead}{}", Vec::from_iter(lines).join(&format!("\n{:indent$}", "")))
    }

    /// Writes the words of some text, and starts any further lines at the column `indent`.
    pub fn wrap(&mut self, indent: usize, text: &str) -> io::Result<()> {
        self.flow("", indent, text.split(' '))
    }

    /// A labelled line of a summary.
    pub fn fact(&mut self, label: &str, value: impl Display) -> io::Result<()> {
        self.facts(label, value.to_string().split(' '))
    }

    /// A labelled line of items, each of which is kept whole.
    pub fn facts(
        &mut self,
        label: &str,
        items: impl IntoIterator<Item: AsRef<str>>,
    ) -> io::Result<()> {
        self.flow(&format!("  {label:<0$}", VALUES - 2), VALUES, items)
    }

    pub fn title(&mut self, text: &str) -> io::Result<()> {
        self.wrap(0, &format!("{BOLD}{text}{BOLD:#}"))
    }

    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.out)?;
        self.title(text)
    }
}

impl Write for Screen<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// The items with a comma after each but the last.
pub fn with_commas(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.iter_mut().rev().skip(1).for_each(|item| item.push(','));
    items
}

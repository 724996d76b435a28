//! Text that fits the terminal, in the look that all results share.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;
use terminal_size::{Height, Width, terminal_size_of};
use unicode_width::UnicodeWidthStr;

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

/// The columns that some text takes, not counting its colours.
pub fn width_of(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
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
        self.out.write_all(lead.as_bytes())?;
        let mut used = width_of(lead);
        for (index, item) in items.into_iter().enumerate() {
            let (item, width) = (item.as_ref(), width_of(item.as_ref()));
            if index > 0 && used + 1 + width > self.width {
                write!(self.out, "\n{:indent$}", "")?;
                used = indent;
            } else if index > 0 {
                self.out.write_all(b" ")?;
                used += 1;
            }
            self.out.write_all(item.as_bytes())?;
            used += width;
        }
        writeln!(self.out)
    }

    /// As [`flow`](Self::flow), for the words of some text.
    pub fn hanging(&mut self, lead: &str, indent: usize, text: &str) -> io::Result<()> {
        self.flow(lead, indent, text.split(' '))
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
        self.hanging("", 0, &format!("{BOLD}{text}{BOLD:#}"))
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

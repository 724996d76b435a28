//! Small histograms for a terminal.

use std::io::{self, Write};

use klotski::Histogram;
use klotski::text::grouped;

use super::screen::Screen;

const LONGEST_BAR: usize = 40;

pub fn histogram(out: &mut Screen, values: &Histogram) -> io::Result<()> {
    let ((bins, width), counts) = (values.binned(12), values.counts());
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1);
    let digits = grouped(tallest).len();
    let room = out.width.saturating_sub(15 + digits).clamp(1, LONGEST_BAR);
    for (index, &count) in bins.iter().enumerate().skip_while(|(_, count)| **count == 0) {
        let (first, last) = (index * width, (index * width + width).min(counts.len()) - 1);
        let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let bar = "█".repeat((u128::from(count) * room as u128).div_ceil(tallest.into()) as usize);
        writeln!(out, "  {label:>9}  {bar:<room$}  {:>digits$}", grouped(count))?;
    }
    Ok(())
}

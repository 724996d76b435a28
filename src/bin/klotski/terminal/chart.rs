//! Small histograms for a terminal.

use std::io::{self, Write};

use klotski::Histogram;
use klotski::text::grouped;

const BAR: u64 = 40;

pub fn histogram(out: &mut dyn Write, values: &Histogram) -> io::Result<()> {
    let ((bins, width), counts) = (values.binned(12), values.counts());
    let tallest = bins.iter().copied().max().unwrap_or(0).max(1);
    for (index, &count) in bins.iter().enumerate().skip_while(|(_, count)| **count == 0) {
        let (first, last) = (index * width, (index * width + width).min(counts.len()) - 1);
        let label = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let bar =
            "█".repeat((u128::from(count) * u128::from(BAR)).div_ceil(tallest.into()) as usize);
        writeln!(
            out,
            "  {label:>9}  {bar:<0$}  {1:>2$}",
            BAR as usize,
            grouped(count),
            grouped(tallest).len()
        )?;
    }
    Ok(())
}

//! Small histograms for a terminal.

use std::io::{self, Write};

use crate::text::grouped;

const BAR: u64 = 40;

/// Sums `counts` into at most `most` bins of equal width, and returns that width too.
pub fn binned(counts: &[u64], most: usize) -> (usize, Vec<u64>) {
    let width = counts.len().div_ceil(most).max(1);
    (width, counts.chunks(width).map(|bin| bin.iter().sum()).collect())
}

pub fn histogram(out: &mut dyn Write, counts: &[u64]) -> io::Result<()> {
    let (width, bins) = binned(counts, 12);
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

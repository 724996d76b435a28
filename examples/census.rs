//! Takes the census of the 4x5 board with two empty cells, and prints it as an HTML page.
//!
//! `cargo run --release --example census > census.html`

use klotski::census::{CensusOptions, Filter, PieceSets};
use klotski::{Options, report};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut filter = Filter::default();
    filter.empty = Some(2.into());
    let sets = PieceSets::standard(4, 5, None, filter)?;

    let options = Options::new().progress(|progress| {
        eprint!("\r{} of {} layouts", progress.done, progress.total.unwrap_or(0));
    });
    let census = sets.census(CensusOptions::new(), &options)?;
    eprintln!("\nThe hardest takes {} moves.", census.totals.hardest[0].distance);
    Ok(report::census_page(&mut std::io::stdout().lock(), &census)?)
}

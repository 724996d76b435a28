//! Solves every puzzle in a file, and prints what is wrong with the collection.
//!
//! `cargo run --release --example audit -- data/traditional.txt`

use std::fs::File;
use std::time::Duration;

use klotski::Options;
use klotski::batch::Batch;
use klotski::formats::{ReadOptions, records};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a file of puzzles")?;
    let records = records(&path, File::open(&path)?, ReadOptions::new());

    let mut rows = Vec::new();
    let options = Options::new().timeout(Duration::from_secs(10));
    let summary = Batch::new().run(records, &options, &mut rows)?;

    for row in rows.iter().filter(|row| !row.findings.is_empty() || row.optimal.is_none()) {
        println!("{}: {} {}", row.source, row.status.name(), row.remarks());
    }
    println!("{} puzzles checked", summary.rows);
    Ok(())
}

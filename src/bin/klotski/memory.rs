//! `--memory`, and what to advise when it runs out.

use std::sync::OnceLock;

use clap::Args;
use klotski::Options;

use crate::units;

static GIVEN: OnceLock<usize> = OnceLock::new();

#[derive(Args)]
#[group(skip)]
pub struct MemoryArgs {
    /// A ceiling on memory, such as 512M or 8G [default: 80% of what is free]
    #[arg(long, value_name = "SIZE", value_parser = units::bytes)]
    memory: Option<usize>,
}

impl MemoryArgs {
    pub fn limit(&self, options: Options) -> Options {
        let Some(bytes) = self.memory else { return options };
        GIVEN.get_or_init(|| bytes);
        options.memory(bytes)
    }
}

/// Whether `--memory` holds the run below what is free, and what is free would be `needed` or more.
pub fn can_be_raised_to(needed: u64) -> bool {
    GIVEN.get().is_some_and(|&given| needed.max(given as u64) < Options::new().ceiling() as u64)
}

/// How to get more memory.
pub fn advice() -> &'static str {
    if can_be_raised_to(0) { "raise --memory" } else { "run it where more memory is free" }
}

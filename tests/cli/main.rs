//! The command, run as a user would run it. The tests share one binary, which is quicker to build.

mod shell;
mod webdriver;

mod answers;
mod browser;
mod cluster;
mod commands;
mod games;
mod habits;
mod hard;
mod known;
mod limits;
mod long_runs;
mod outputs;
mod pictures;
mod reading;
mod shards;
mod signals;
mod stored;

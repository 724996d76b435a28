//! How work folders and shard files name the job that they belong to.
//!
//! Version 1 of both formats spells a job as its command line. So the words here are stored data:
//! they stay as they are, whatever any command comes to call its options.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use crate::common::error::Limit;

/// What a run must share with the run that it resumes, item by item, so that a refusal can name
/// the difference.
pub type Job = BTreeMap<String, String>;

pub fn job<const N: usize>(items: [(&str, &dyn Display); N]) -> Job {
    items.into_iter().map(|(item, value)| (item.into(), value.to_string())).collect()
}

/// The kind of work, with the choices that change what is stored.
#[derive(Clone, Copy)]
pub enum Command {
    Solve,
    Explore { counts_only: bool },
    Batch { solutions: bool, explore: bool },
    Census { components: bool },
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (name, choices): (_, &[_]) = match *self {
            Self::Solve => ("solve", &[]),
            Self::Explore { counts_only } => ("explore", &[(counts_only, " --count-only")]),
            Self::Batch { solutions, explore } => {
                ("batch", &[(solutions, " --solutions"), (explore, " --explore")])
            }
            Self::Census { components } => ("census", &[(components, " --components")]),
        };
        f.write_str(name)?;
        choices.iter().filter(|(chosen, _)| *chosen).try_for_each(|(_, word)| f.write_str(word))
    }
}

/// The item of a batch's job that holds its limit on layouts.
pub const STATE_LIMIT: &str = "--max-states";

/// The limits of a batch as its checkpoint stores them: in bytes, layouts and milliseconds.
pub fn stored_limits([memory, states, time]: [Option<u128>; 3]) -> Vec<(Limit, String)> {
    let spelt = |name, value: Option<u128>, unit| {
        value.map_or(format!("no {name}"), |value| format!("{name} {value}{unit}"))
    };
    vec![
        (Limit::Memory, spelt("--memory", memory, "")),
        (Limit::States, spelt(STATE_LIMIT, states, "")),
        (Limit::Time, spelt("--timeout", time, "ms")),
    ]
}

/// The first item in which two jobs differ.
pub fn difference(theirs: &Job, ours: &Job) -> Option<String> {
    let same = |item: &&String| theirs.get(*item) == ours.get(*item);
    // The others follow from these, if these differ.
    let causes = ["command", "puzzle", "metric"].map(String::from);
    let item = causes.iter().chain(theirs.keys()).chain(ours.keys()).find(|item| !same(item))?;
    let value =
        |job: &Job| crate::common::text::printable(job.get(item).map_or("none", |v| v)).to_string();
    Some(format!("its {item} is {}, not {}", value(theirs), value(ours)))
}

//! Tells how much counted work fits in the time that is left.

use web_time::Instant;

use crate::engine::Query;
use crate::search::Work;

#[derive(Clone, Copy)]
pub enum Deadline {
    /// There is none, or the answer must not depend on it.
    Ignored,
    At(Instant),
    /// After so much more work, which is the same on every machine.
    After(Work),
}

impl Deadline {
    /// For a search that has `spent` so much.
    pub fn of(query: &Query, spent: Work) -> Self {
        match (query.context.tuning.max_work, query.context.deadline) {
            (Some(most), _) => Self::After(most - spent),
            (None, Some(moment)) if !query.is_repeatable() => Self::At(moment),
            _ => Self::Ignored,
        }
    }

    /// `speed` is the work of a second, or zero if that is not known yet.
    pub fn work_left(self, speed: f64) -> Work {
        match self {
            Self::At(moment) if speed > 0.0 => {
                speed * moment.saturating_duration_since(Instant::now()).as_secs_f64()
            }
            Self::After(work) => work.max(0.0),
            _ => Work::INFINITY,
        }
    }
}

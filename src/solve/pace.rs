//! Shares the time between the proof and the search for a good solution.
//!
//! The proof alone would answer in the end, so everything else is a bet. While the proof looks
//! likely to take `T` seconds in all, the rest may take `T / 4`. That costs a puzzle little if the
//! forecast is right, and the forecast mends as solutions are found.

use std::time::{Duration, Instant};

use crate::search::Context;

/// The rest may take this share of what the proof is expected to...
const SHARE: f64 = 0.25;
/// ...but no more than a ratio to what the proof has had, which starts at 1 and rises by this much
/// for each second of the proof.
const RATIO_A_SECOND: f64 = 3.0;
/// That ratio stops here.
const MOST_RATIO: f64 = 8.0;
/// Once better solutions stop coming, it may take only this share of what the proof has had, and
/// this many times what it took to find its best.
const IDLE_SHARE: f64 = 0.1;
const CREDIT: f64 = 3.0;
/// If the proof needs twice the time that is left, it may take this multiple of the proof's time,
/// times the share of the best solution that is not proved necessary.
const OVERRUN_RATIO: f64 = 10.0;
/// No forecast looks further than this many times the extent, for the best solution may be poor.
const HORIZON: f64 = 1.5;
/// What it takes to make and look up one successor, for a clock that only counts.
const SECONDS_A_SUCCESSOR: f64 = 15e-9;

/// How time is told.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Wall,
    /// By the work done, so that the same happens on any machine and any number of threads.
    Counted,
}

impl Clock {
    /// The seconds until the deadline. A clock that only counts cannot tell.
    pub fn seconds_left(self, context: &Context) -> Option<f64> {
        let deadline = context.deadline.filter(|_| self == Self::Wall)?;
        Some(deadline.saturating_duration_since(Instant::now()).as_secs_f64())
    }

    /// The seconds taken by what started at `began`, and was as much work as so many successors.
    pub fn since(self, began: Instant, successors: u64) -> f64 {
        match self {
            Self::Wall => began.elapsed().as_secs_f64(),
            Self::Counted => successors as f64 * SECONDS_A_SUCCESSOR,
        }
    }

    /// The moment so many seconds from now. A clock that only counts has none.
    pub fn after(self, seconds: f64) -> Option<Instant> {
        let time = Duration::try_from_secs_f64(seconds).ok().filter(|_| self == Self::Wall)?;
        Instant::now().checked_add(time)
    }
}

/// How far a proof had come, in moves, after so many seconds. Both rise.
#[derive(Default)]
struct Growth(Vec<(u32, f64)>);

impl Growth {
    /// The seconds that it will have taken to come as far as `end`. They are taken to grow as a
    /// power of the extent. That is modest, but growth that starts faster seldom lasts.
    fn extrapolate(&self, end: f64) -> f64 {
        let Some(&(extent, seconds)) = self.0.last() else { return 0.0 };
        let earlier = self.0.iter().rfind(|&&(from, before)| from > 0 && 3.0 * before < seconds);
        let power = earlier.map_or(1.0, |&(from, before)| {
            (seconds / before).ln() / (f64::from(extent) / f64::from(from)).ln()
        });
        seconds * (end / f64::from(extent.max(1))).min(HORIZON).powf(power)
    }
}

/// The seconds that each side has had.
#[derive(Default)]
pub struct Pace {
    pub proving: f64,
    pub guiding: f64,
    /// What `guiding` was when the best solution was found.
    fruitful: Option<f64>,
    /// How long the last level took for each of its successors.
    rate: f64,
    /// The seconds of `proving` before the proof started again to deepen.
    sunk: f64,
    /// Until then, and since.
    plain: Growth,
    deepening: Option<Growth>,
}

impl Pace {
    /// Notes a level of so many successors, which brought the proof as far as `extent`.
    pub fn record_level(&mut self, seconds: f64, successors: u64, extent: u32) {
        self.proving += seconds;
        self.rate = seconds / successors.max(1) as f64;
        let Growth(points) = self.deepening.as_mut().unwrap_or(&mut self.plain);
        if points.last().is_none_or(|&(before, _)| before < extent) {
            points.push((extent, self.proving - self.sunk));
        }
    }

    pub fn start_deepening(&mut self) {
        (self.deepening, self.sunk) = (Some(Growth::default()), self.proving);
    }

    /// The seconds that a level of so many successors will take.
    pub fn level_cost(&self, successors: u64) -> f64 {
        self.rate * successors as f64
    }

    /// The seconds that the proof will have taken when it has come as far as `end`, if its tables
    /// spare it the last so many levels.
    pub fn forecast(&self, end: f64, spared: f64) -> f64 {
        // The first passes are too short to go by.
        let deepening = self.deepening.as_ref().filter(|_| self.proving >= 3.0 * self.sunk);
        let seconds =
            deepening.map_or(self.plain.extrapolate(end - spared), |own| own.extrapolate(end));
        self.proving.max(self.sunk + seconds)
    }

    /// To be called when a better solution has been found.
    pub fn record_success(&mut self) {
        self.fruitful = Some(self.guiding);
    }

    /// The same as [`allowance`](Self::allowance), if only a solution is wanted.
    pub fn utmost(&self, level: f64) -> f64 {
        MOST_RATIO * (self.proving + level) - self.guiding
    }

    /// The seconds that the rest may still take before a level that costs `level`, in a proof that
    /// is expected to take `forecast`, and with so many seconds `left`. `doubt` is the share of the
    /// best solution's length that a better one might save.
    pub fn allowance(&self, level: f64, forecast: f64, left: Option<f64>, doubt: f64) -> f64 {
        let (proved, left) = (self.proving + level, left.unwrap_or(f64::INFINITY));
        if level > left {
            return f64::INFINITY;
        }
        let total = forecast.max(proved);
        let earned = self.fruitful.map_or(f64::INFINITY, |at| IDLE_SHARE * proved + CREDIT * at);
        // The further the proof lies beyond the deadline, the more it is only a solution that counts.
        let overrun = OVERRUN_RATIO * doubt * ((total - self.proving) / left - 1.0);
        // A forecast from a few short levels may be wild, so the proof gets time to mend it.
        let since = proved - self.sunk;
        let most = SHARE * self.sunk + (1.0 + RATIO_A_SECOND * since).min(MOST_RATIO) * since;
        (SHARE * total).min(earned).max(overrun * proved).min(most) - self.guiding
    }
}

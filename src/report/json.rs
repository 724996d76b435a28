//! Results as JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::explore::{Flood, Trail};
use crate::puzzle::Note;
use crate::run::progress::Usage;
use crate::solve::Status;

/// Writes a result as one line of JSON, with its usage as the field `run`.
///
/// # Errors
///
/// If the writer fails, or the result is no JSON object.
pub fn json(out: &mut dyn Write, result: &impl Serialize, run: Usage) -> io::Result<()> {
    #[derive(Serialize)]
    struct WithRun<'a, T> {
        #[serde(flatten)]
        result: &'a T,
        run: Usage,
    }
    serde_json::to_writer(&mut *out, &WithRun { result, run })?;
    writeln!(out)
}

/// A list that is made as it is written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct Walked<'a, D, P> {
    #[serde(skip_serializing_if = "<[Note]>::is_empty")]
    notes: &'a [Note],
    status: Status,
    optimal: Option<usize>,
    distances: D,
    path: Option<P>,
}

/// The JSON of the `maze` command, for a flood and the trail to its end if there is one.
pub fn maze_record<'a>(flood: &'a Flood, trail: Option<&'a Trail>) -> impl Serialize + 'a {
    let row = move |row| {
        Streamed(move || (0..flood.maze().columns()).map(move |column| flood.distance(row, column)))
    };
    Walked {
        notes: flood.maze().notes(),
        status: if trail.is_some() { Status::Solved } else { Status::Unsolvable },
        optimal: trail.map(|trail| trail.coordinates().len() - 1),
        distances: Streamed(move || (0..flood.maze().rows()).map(row)),
        path: trail.map(|trail| Streamed(|| trail.coordinates())),
    }
}

//! An exploration as the groups of fields that JSON shows. Single answers and batch rows share them.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

use super::diameter::Diameter;
use super::exits::{Exit, Exits};
use super::exploration::{Details, Exploration};
use super::stats::Statistics;
use crate::puzzle::Move;
use crate::run::parallel;
use crate::solve::Answer;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphCounts {
    pub states: u64,
    pub edges: Option<u64>,
    pub depth: Option<usize>,
    pub layers: Vec<u64>,
    pub goal_states: u64,
}

impl GraphCounts {
    pub fn new(graph: &Exploration) -> Self {
        let layers = graph.layers().to_vec();
        let depth = layers.len().checked_sub(1);
        Self {
            states: graph.states(),
            edges: graph.edges(),
            depth,
            layers,
            goal_states: graph.goal_states,
        }
    }
}

/// Unlike `to_raw_value`, it does not parse what it has written. That took a tenth off the exploration
/// of the largest 4x5 graph.
#[expect(unsafe_code)]
fn raw_json(exit: &Exit, buffer: &mut Vec<u8>) -> Box<RawValue> {
    buffer.clear();
    serde_json::to_writer(&mut *buffer, exit).expect("the keys are strings");
    let text = String::from_utf8(buffer.clone()).expect("JSON is text");
    // SAFETY: serde_json has just written it, as one object with no space around it.
    unsafe { RawValue::from_string_unchecked(text) }
}

/// The exits, each drawn only as it is written.
struct StreamedExits<'a>(&'a Exits);

impl Serialize for StreamedExits<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        // Written out in parallel, a batch at a time: there may be more of this than of the search.
        const BATCH: usize = 4096;
        let exits = self.0;
        let write = |(old, buffer): &mut (Option<Exit>, Vec<u8>), index| {
            let exit = exits.get_over(index, old.take());
            raw_json(old.insert(exit), buffer)
        };
        let batch = |indices| {
            parallel::map_with(parallel::chunks(indices, 256), Default::default, |own, some| {
                Vec::from_iter(some.map(|index| write(own, index)))
            })
        };
        to.collect_seq(parallel::chunks(0..exits.len(), BATCH).flat_map(batch).flatten())
    }
}

/// What only a finished search that kept its levels can tell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExitSummary<E = Vec<Exit>> {
    pub exits: E,
    pub exit_classes: usize,
    pub optimal_solutions: String,
}

impl<E> ExitSummary<E> {
    pub fn new(details: &Details, exits: E) -> Self {
        let optimal_solutions = details.optimal_solutions.to_string();
        Self { exits, exit_classes: details.exits.classes(), optimal_solutions }
    }
}

impl Serialize for Exploration {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Rest<'a> {
            solution: Option<&'a [Move]>,
            #[serde(flatten)]
            counts: GraphCounts,
            #[serde(flatten)]
            exits: Option<ExitSummary<StreamedExits<'a>>>,
            #[serde(flatten)]
            statistics: &'a Option<Statistics>,
            #[serde(skip_serializing_if = "Option::is_none")]
            diameter: &'a Option<Diameter>,
        }
        let details = self.details.as_ref();
        let rest = Rest {
            solution: self.solution.moves(),
            counts: GraphCounts::new(self),
            exits: details.map(|details| ExitSummary::new(details, StreamedExits(&details.exits))),
            statistics: &self.statistics,
            diameter: &self.diameter,
        };
        // An exploration looks for no solution but the optimal one.
        Answer::of(&self.solution, rest).without_best().serialize(to)
    }
}

//! A whole puzzle as data, for a caller to store or to send to another process.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Floor, Metric, Note, Puzzle, Setup};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredPuzzle {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    name: Option<String>,
    par: Option<u32>,
    par_metric: Option<Metric>,
    /// The rows, with line feeds between them.
    board: String,
    /// The number of each cell that is a gate, since a piece on the board may hide one.
    gates: Vec<usize>,
    setup: Setup,
    notes: Vec<Note>,
}

/// Refuses another version as soon as it is read, since its other fields may differ.
fn known_version<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match u32::deserialize(from)? {
        VERSION => Ok(VERSION),
        other => Err(de::Error::custom(format_args!(
            "the puzzle was stored in version {other}, and this release reads version {VERSION}"
        ))),
    }
}

/// This form keeps all of a puzzle, with its notes and its legend, and carries a version. Only
/// `Deserialize` reads it, and only from a format that names its fields, such as JSON. For a file
/// that people use, see [`to_json`](crate::formats::to_json).
///
/// ```
/// let tiles: klotski::Puzzle = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15".parse()?;
/// let again: klotski::Puzzle = serde_json::from_str(&serde_json::to_string(&tiles)?)?;
/// assert_eq!((&again, again.legend(), again.notes()), (&tiles, tiles.legend(), tiles.notes()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let floor = &self.family.floor;
        let stored = StoredPuzzle {
            version: VERSION,
            name: self.name.clone(),
            par: self.par,
            par_metric: self.par_metric,
            board: self.board().join("\n"),
            gates: (0..floor.len()).filter(|&cell| floor[cell] == Floor::Gate).collect(),
            setup: Setup::of(self),
            notes: self.notes().to_vec(),
        };
        stored.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Puzzle {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let stored = StoredPuzzle::deserialize(from)?;
        stored.check().ok_or_else(|| de::Error::custom("the stored puzzle is damaged"))
    }
}

impl StoredPuzzle {
    fn check(self) -> Option<Puzzle> {
        let Self { name, par, par_metric, .. } = self;
        let mut puzzle = Puzzle { name, par, par_metric, ..self.setup.puzzle(&self.board)? };
        puzzle.reading.notes = self.notes;
        let width = usize::from(puzzle.family.size.width);
        let gates: Vec<_> = self.gates.iter().map(|cell| [cell / width, cell % width]).collect();
        puzzle.add_gates(&gates).then_some(puzzle)
    }
}

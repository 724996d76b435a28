//! The puzzles that are built into the binary.

use crate::formats::{ReadOptions, Record, records};
use crate::puzzle::Puzzle;

const PACKS: [(&str, &str); 2] = [
    ("traditional.txt", include_str!("../data/traditional.txt")),
    ("modern.txt", include_str!("../data/modern.txt")),
];

fn all_records() -> impl Iterator<Item = Record> {
    PACKS
        .into_iter()
        .flat_map(|(file, text)| records(file, text.as_bytes(), ReadOptions::default()))
}

/// A puzzle's names, which slashes separate in its `name`.
fn names(name: &str) -> impl Iterator<Item = &str> {
    name.split(" / ")
}

/// A name as it is easiest to type: `Dad's Puzzler` is `dads-puzzler`.
fn slug(name: &str) -> String {
    let name = name.to_lowercase().replace(['\'', '’'], "");
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

impl Puzzle {
    /// Every puzzle that is built in.
    pub fn all_bundled() -> impl Iterator<Item = Self> {
        all_records().map(|record| record.parse().expect("a test reads every bundled puzzle"))
    }

    /// Each of the puzzle's names as it is easiest to type, such as `dads-puzzler`.
    pub fn short_names(&self) -> Vec<String> {
        self.name().into_iter().flat_map(names).map(slug).collect()
    }

    /// One of the puzzles that are built in, by its English or Chinese name. Letter case,
    /// spaces and hyphens do not matter.
    ///
    /// ```
    /// use klotski::Puzzle;
    ///
    /// assert_eq!(Puzzle::bundled("red-donkey"), Puzzle::bundled("横刀立马"));
    /// assert_eq!(Puzzle::bundled("Pennant").unwrap().par(), Some(59));
    /// ```
    pub fn bundled(name: &str) -> Option<Self> {
        let bare = |name: &str| name.to_lowercase().replace([' ', '-', '_', '\'', '’'], "");
        let wanted = bare(name);
        let is_wanted =
            |name: String| bare(&name) == wanted || names(&name).any(|one| bare(one) == wanted);
        all_records().find(|record| record.name().is_some_and(is_wanted))?.parse().ok()
    }
}

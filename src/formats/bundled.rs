//! The puzzles that are built into the binary.

use crate::puzzle::Puzzle;

/// In each pack a blank line separates two puzzles, and each puzzle has a `name:` line.
const PACKS: [&str; 4] = [
    include_str!("../../data/traditional.txt"),
    include_str!("../../data/modern.txt"),
    include_str!("../../data/rush.txt"),
    include_str!("../../data/tiles.txt"),
];

/// Names of whole games, and the puzzle that someone who types one is likely to want.
const GAMES: [(&str, &[&str]); 4] = [
    (
        "classic",
        &["klotski", "huarongdao", "huarong", "华容道", "華容道", "hengdaolima", "橫刀立馬"],
    ),
    ("rush-1", &["rush", "rushhour"]),
    ("eight-1", &["eight", "8puzzle", "eightpuzzle"]),
    ("fifteen-1", &["fifteen", "15puzzle", "fifteenpuzzle"]),
];

/// Each puzzle's name and its text, which is not parsed until it is wanted.
fn texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    let paragraphs = PACKS.into_iter().flat_map(|pack| pack.split("\n\n"));
    paragraphs
        .filter_map(|text| Some((text.lines().find_map(|line| line.strip_prefix("name: "))?, text)))
}

/// The letters of a name that count when it is looked up.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, ' ' | '-' | '_' | '\'' | '’')).flat_map(char::to_lowercase)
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
        texts().map(|(_, text)| text.parse().expect("a test reads every bundled puzzle"))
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
        let is_wanted = |known: &str| letters(known).eq(letters(name));
        let (_, text) = texts().find(|(all, _)| is_wanted(all) || names(all).any(is_wanted))?;
        text.parse().ok()
    }

    /// The name of the built-in puzzle that someone who typed `name` may have meant.
    ///
    /// ```
    /// use klotski::Puzzle;
    ///
    /// for typed in ["clasic", "Huarong Dao", "华容道", "klotski"] {
    ///     assert_eq!(Puzzle::nearest_bundled(typed).as_deref(), Some("classic"));
    /// }
    /// assert_eq!(Puzzle::nearest_bundled("levels.txt"), None);
    /// ```
    pub fn nearest_bundled(name: &str) -> Option<String> {
        let typed: String = letters(name).collect();
        let edits = |known: &str| strsim::levenshtein(&typed, &String::from_iter(letters(known)));
        let own = texts().flat_map(|(all, _)| names(all)).map(|name| (name, name));
        let games =
            GAMES.iter().flat_map(|&(name, games)| games.iter().map(move |&game| (game, name)));
        let (known, name) = own.chain(games).min_by_key(|(known, _)| edits(known))?;
        // Two swapped letters are two edits, which a name of six letters or more can bear.
        (3 * edits(known) <= typed.chars().count()).then(|| slug(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{ReadOptions, records};

    #[test]
    fn the_packs_are_cut_as_the_readers_cut_them() {
        let all =
            PACKS.iter().flat_map(|pack| records("pack", pack.as_bytes(), ReadOptions::new()));
        assert!(all.map(|record| record.parse().unwrap()).eq(Puzzle::all_bundled()));
        assert!(Puzzle::all_bundled().all(|puzzle| puzzle.notes().is_empty()));
    }

    #[test]
    fn every_suggestion_can_be_typed() {
        for (typed, expected) in [
            ("calssic", "classic"),
            ("penant", "pennant"),
            ("横刀立牛", "横刀立马"),
            ("Rush Hour", "rush-1"),
            ("8-puzzle", "eight-1"),
            ("15 puzzle", "fifteen-1"),
        ] {
            assert_eq!(Puzzle::nearest_bundled(typed).as_deref(), Some(expected));
            assert!(Puzzle::bundled(expected).is_some());
        }
        assert_eq!([Puzzle::nearest_bundled(""), Puzzle::nearest_bundled("board")], [None, None]);
    }
}

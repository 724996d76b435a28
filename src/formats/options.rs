//! What a caller can settle about an input.

use std::fmt;

/// Defines [`Format`] and its table from one list, so that each description is written once.
macro_rules! formats {
    ($($format:ident $name:literal $description:literal)*) => {
        /// A way to write puzzles down.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $description] $format),*
        }

        const FORMATS: &[(Format, &str, &str)] = &[$((Format::$format, $name, $description)),*];
    };
}

formats! {
    Native "native" "Only `.` is empty, and each grid is a puzzle of its own"
    Letters "letters" "A mark for each piece; 0, @, _ or a space may be empty, and a second grid the goal"
    TorontoArrows "toronto-arrows" "1 is a 2x2, each 2 a square, and `<>` and `^v` are dominoes"
    TorontoDigits "toronto-digits" "1 is the 2x2, 2 to 6 are dominoes, and each 7 is a square"
    Shapes4 "shapes-4" "Digits name shapes: 4 is 2x2, 2 tall, 3 wide, 1 square"
    Shapes1 "shapes-1" "Digits name shapes: 1 is 2x2, 2 wide, 3 tall, 4 square"
    Chinese "chinese" "A character or a name for each piece, and each 卒 or 兵 a square"
    Fogleman "fogleman" "Rush Hour with A as the red car, o empty and x a wall"
    Thinkfun "thinkfun" "Rush Hour with X as the red car"
    Code "code" "Common layout codes, such as 1A9BF0C"
    ShortCode "short-code" "Short layout codes, such as 4WVE1"
    Json "json" "JSON objects with `board` or `blocks`"
    Csv "csv" "A `board` column, in a table of commas, semicolons or tabs"
    RushRows "rush-rows" "Rush Hour as rows, with the exit on the right"
    RushExit "rush-exit" "Rush Hour with P as the red car, and a K at the exit"
    RushTable "rush-table" "Rush Hour as a table of car, orientation, col, row, length"
    Tiles "tiles" "Numbered tiles, with 0 as the blank"
    Bricks "bricks" "Sliding bricks: 1 is a wall, 2 the goal piece and -1 the exit"
    Gnome "gnome" "GNOME Klotski: a space is empty, and * must end on the dots"
}

impl Format {
    /// Every format.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|&(format, ..)| format)
    }

    /// The format that has this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = if name.eq_ignore_ascii_case("tsv") { "csv" } else { name };
        Self::all().find(|format| format.name().eq_ignore_ascii_case(name))
    }

    /// Its name, such as `toronto-arrows`.
    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    /// What it is, in one line.
    pub fn description(self) -> &'static str {
        FORMATS[self as usize].2
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Where numbered tiles must end, if their file does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileGoal {
    /// In reading order, with the blank after the tiles.
    #[default]
    Last,
    /// In reading order, with the blank before the tiles.
    First,
    /// Clockwise from the top left corner inwards, with the blank at the end.
    Spiral,
    /// The boards come in pairs, and the second of each is the goal of the first.
    Second,
}

impl TileGoal {
    /// Every goal.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Last, Self::First, Self::Spiral, Self::Second].into_iter()
    }

    /// The goal that has this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|goal| goal.name().eq_ignore_ascii_case(name))
    }

    /// `last`, `first`, `spiral` or `second`.
    pub fn name(self) -> &'static str {
        ["last", "first", "spiral", "second"][self as usize]
    }

    /// What it is, in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Last => "the tiles in order with the blank last",
            Self::First => "the tiles in order with the blank first",
            Self::Spiral => "the tiles in a clockwise spiral",
            Self::Second => "the second of each pair of boards",
        }
    }
}

/// Something that a message can ask the user to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Read the input in this format.
    Format(Format),
    /// Name the input's encoding.
    Encoding,
    /// Read the input as a collection.
    Collection,
    /// Give numbered tiles this goal.
    TileGoal(TileGoal),
}

/// What the caller has settled. The rest is told from the input.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(super) format: Option<Format>,
    /// `None` is UTF-8.
    pub(super) encoding: Option<&'static encoding_rs::Encoding>,
    pub(super) tile_goal: Option<TileGoal>,
    pub(super) ones_are_open: bool,
    /// Whether the boards are those of a solution, so that none is the goal of another.
    pub(super) is_sequence: bool,
    pub(super) remedies: Option<fn(Remedy) -> Option<String>>,
}

impl ReadOptions {
    /// Tells everything from the input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the input in this format only.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Decodes the input by a label such as `gbk`. Returns nothing if the label is unknown.
    /// Without this, the input is UTF-8. A byte-order mark overrules either.
    /// In WebAssembly the input is always UTF-8.
    #[cfg(not(target_family = "wasm"))]
    pub fn encoding(self, label: &str) -> Option<Self> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())?;
        Some(Self { encoding: Some(encoding).filter(|&it| it != encoding_rs::UTF_8), ..self })
    }

    /// Gives this goal to numbered tiles whose input has none.
    ///
    /// ```
    /// use klotski::formats::{ReadOptions, TileGoal, inline, to_json};
    ///
    /// let puzzle = inline("3 1 2 0 4 5 6 7 8", ReadOptions::new().tile_goal(TileGoal::First))?;
    /// assert!(to_json(&puzzle).contains(r#""goal":[".12","345","678"]"#));
    /// # Ok::<(), klotski::InputError>(())
    /// ```
    pub fn tile_goal(self, goal: TileGoal) -> Self {
        Self { tile_goal: Some(goal), ..self }
    }

    /// Takes 1 for an open cell and 0 for a wall, in a maze of digits.
    pub fn ones_are_open(self, ones_are_open: bool) -> Self {
        Self { ones_are_open, ..self }
    }

    /// The format, if one was set.
    pub fn chosen_format(&self) -> Option<Format> {
        self.format
    }

    /// Lets messages name each remedy as the caller's own users would type it.
    pub fn remedies(self, name: fn(Remedy) -> Option<String>) -> Self {
        Self { remedies: Some(name), ..self }
    }

    /// The caller's own name for a remedy.
    pub(super) fn remedy(&self, remedy: Remedy) -> Option<String> {
        self.remedies?(remedy)
    }

    /// How a message asks for a format.
    pub(super) fn ask_for(&self, format: Format) -> String {
        self.remedy(Remedy::Format(format)).unwrap_or_else(|| format!("the format `{format}`"))
    }

    /// The refusal of something that reads in two ways.
    pub(super) fn ambiguous(&self, readings: [(&str, Format); 2]) -> String {
        two_readings(readings.map(|(gist, format)| (gist, self.ask_for(format))))
    }

    /// How a message asks for a goal of numbered tiles.
    pub(super) fn ask_for_goal(&self, goal: TileGoal) -> String {
        let plain = || format!("the tile goal `{}`", goal.name());
        self.remedy(Remedy::TileGoal(goal)).unwrap_or_else(plain)
    }
}

/// Names two readings, each with the way to choose it.
pub fn two_readings(readings: [(&str, String); 2]) -> String {
    let [one, other] = readings.map(|(gist, remedy)| format!("{gist} ({remedy})"));
    format!("this reads both as {one} and as {other}; choose one")
}

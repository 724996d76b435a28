//! The keys of a puzzle's fields, and their other names.

use crate::formats::error::{Fault, brief};
use crate::puzzle::{Aim, Note, NoteKind, Sheet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKey {
    Name,
    Par,
    ParMetric,
    Rules,
    Version,
    Board,
    Goal(Aim),
}

const KEYS: [(&str, FieldKey); 8] = [
    ("name", FieldKey::Name),
    ("par", FieldKey::Par),
    ("par_metric", FieldKey::ParMetric),
    ("rules", FieldKey::Rules),
    ("version", FieldKey::Version),
    ("board", FieldKey::Board),
    ("goal", FieldKey::Goal(Aim::Goal)),
    ("target", FieldKey::Goal(Aim::Target)),
];

/// Other names for the board, in a table or a JSON object that has no `board`.
pub const BOARD_NAMES: [&str; 7] =
    ["layout", "grid", "code", "tiles", "initial", "initialstate", "startstate"];
/// The second words of names such as `goal state`.
const LAYOUT_NOUNS: [&str; 6] = ["state", "position", "board", "layout", "grid", "configuration"];

/// The fields that our own results have beside a puzzle.
const RESULT_FIELDS: &str = "row source metric status optimal findings remarks notes legend error \
    limit no_solution_within goal_reached_at best proof solution solutions layers next run legal \
    illegal_move reaches_goal length excess states edges depth goal_states exits exit_classes \
    optimal_solutions par_optimal component diameter goal_distances optimal_layers choices hardest_start states_on_optimal_paths bottlenecks \
    bottleneck_width branching mean_branching dead_ends bridges cut_states fixed_pieces";

impl FieldKey {
    pub fn named(word: &str) -> Option<Self> {
        KEYS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|&(_, key)| key)
    }

    /// The drawing that the key holds, if it holds one.
    pub fn sheet(self) -> Option<Sheet> {
        match self {
            Self::Board => Some(Sheet::Board),
            Self::Goal(_) => Some(Sheet::Goal),
            _ => None,
        }
    }

    pub fn index(self) -> usize {
        KEYS.iter().take_while(|&&(_, key)| key != self).count()
    }

    /// The key that a name such as `goal state`, `parMetric` or `rule` stands for.
    pub fn paraphrased(name: &str) -> Option<Self> {
        let letters = name.chars().filter(|c| !matches!(c, ' ' | '_' | '-'));
        match letters.collect::<String>().to_lowercase().as_str() {
            "parmetric" => Some(Self::ParMetric),
            "rule" => Some(Self::Rules),
            "goals" => Some(Self::Goal(Aim::Goal)),
            "targets" => Some(Self::Goal(Aim::Target)),
            name => match LAYOUT_NOUNS.iter().find_map(|noun| name.strip_suffix(noun))? {
                "target" => Some(Self::Goal(Aim::Target)),
                "goal" | "end" | "final" | "solved" => Some(Self::Goal(Aim::Goal)),
                _ => None,
            },
        }
    }

    /// Whether the two are the same key, or a goal and a target.
    pub fn is_like(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }

    /// Refuses a name that narrowly misses a key which would change the puzzle.
    pub fn check_not_misspelt(name: &str, source: &str, what: &str) -> Result<(), Fault> {
        let Some(key @ ("goal" | "target" | "rules")) = Self::misspelt(name) else { return Ok(()) };
        let cause = format!("did you mean `{key}`? If not, give this {what} another name");
        Err(Fault::at(source, cause))
    }

    /// The key that `word` misses by one slip of the fingers.
    pub fn misspelt(word: &str) -> Option<&'static str> {
        let word = word.to_ascii_lowercase();
        let mut names = KEYS.into_iter().map(|(name, _)| name);
        names.find(|name| {
            name.len().abs_diff(word.len()) < 4 && strsim::osa_distance(name, &word) == 1
        })
    }
}

/// Whether a title says that its grid is where the one before must end.
pub fn announces_goal(title: &str) -> bool {
    let title = title.to_lowercase();
    ["goal", "target", "end", "finish", "solved", "目标", "终局"].contains(&&*title)
        || title.contains(' ') && matches!(FieldKey::paraphrased(&title), Some(FieldKey::Goal(_)))
}

pub fn is_result_field(name: &str) -> bool {
    RESULT_FIELDS.split(' ').any(|field| field == name)
}

/// The note about some keys or columns that mean nothing here, if there are any.
pub fn ignored(mut names: Vec<String>, what: &str) -> Option<Note> {
    names.sort_unstable();
    names.dedup();
    let list = names.iter().map(|name| brief(name)).collect::<Vec<_>>().join(", ");
    let text = match names.len() {
        0 => return None,
        1 => format!("the {what} {list} is unknown, and was ignored"),
        _ => format!("the {what}s {list} are unknown, and were ignored"),
    };
    Some(Note::new(NoteKind::KeyIgnored, text))
}

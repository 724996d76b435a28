//! What a family of formats must be able to do.

use super::candidate::Candidate;
use crate::formats::error::Fault;
use crate::formats::options::Format;
use crate::puzzle::Puzzle;

/// A puzzle, or the reason why its text is refused.
pub type Parsed = Result<Puzzle, Fault>;

pub trait FamilyReader {
    /// The formats by which a caller can ask for this family. A family that has none is asked
    /// about every record.
    fn formats(&self) -> &'static [Format];

    /// Reads the record, or returns `None` if it is not of this family.
    fn read(&self, candidate: &Candidate) -> Option<Parsed>;

    /// Readings of a record that may be of this family, although nothing in it shows that.
    fn rivals(&self, _: &Candidate) -> Vec<Rival> {
        Vec::new()
    }

    /// A truer cause for a record that no family took, and that is no valid grid either.
    fn explain(&self, _: &Candidate) -> Option<Fault> {
        None
    }

    /// Whether `line` is a whole puzzle of this family, and can hardly be a row or a title.
    fn is_whole_line(&self, _line: &str) -> bool {
        false
    }

    /// Whether the record's first line belongs to this family's form, although it looks like a
    /// title.
    fn keeps_first_line(&self, _: &Candidate) -> bool {
        false
    }

    /// Whether `next` belongs to the same puzzle as `rows`, although a blank line is before it.
    fn is_resumed_by(&self, _rows: &[&str], _next: &str) -> bool {
        false
    }
}

/// One of several ways to read a record.
pub struct Rival {
    pub format: Format,
    /// What sets this reading apart from the others, in words.
    pub gist: &'static str,
    pub parsed: Parsed,
}

impl Rival {
    /// The reading in which each mark is one piece.
    pub fn letters(candidate: &Candidate) -> Self {
        let parsed = candidate.as_letters();
        Self { format: Format::Letters, gist: "one piece for each mark", parsed }
    }
}

/// The puzzle on which all valid readings agree, or else the first reading's fault. Where two
/// differ the record is refused, since a guess would be a wrong answer that nobody could see.
pub fn agree(
    candidate: &Candidate,
    mut chosen: Rival,
    others: impl IntoIterator<Item = Rival>,
) -> Parsed {
    for other in others {
        match (&chosen.parsed, &other.parsed) {
            (Err(_), Ok(_)) => chosen = other,
            (Ok(one), Ok(another)) if !is_same(one, another) => {
                let readings = [chosen, other].map(|rival| (rival.gist, rival.format));
                return Err(candidate.fault(candidate.fields.options.ambiguous(readings)));
            }
            _ => {}
        }
    }
    chosen.parsed
}

/// Whether two puzzles differ in nothing but their marks.
pub fn is_same(a: &Puzzle, b: &Puzzle) -> bool {
    (&a.family, &a.start) == (&b.family, &b.start)
}

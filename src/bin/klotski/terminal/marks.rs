//! Pieces and moves, in the author's own words as far as those tell the pieces apart.

use klotski::Move;
use klotski::text::printable;

use super::screen::with_commas;

/// A move of the piece that has this label, such as `B ↓←`. Letters would read badly in `D D`.
pub fn spelt(label: &str, turn: &Move) -> String {
    format!("{label} {}", turn.arrows())
}

/// Items such as `a b c = 卒`, for those marks that stand for something else.
pub fn legend<'a>(marks: impl Iterator<Item = (char, &'a str)>) -> Vec<String> {
    let mut marks: Vec<_> = marks.collect();
    marks.sort_by_key(|&(mark, text)| (text, mark));
    let item = |alike: &[(char, &str)]| {
        let marks: String = alike.iter().flat_map(|&(mark, _)| [mark, ' ']).collect();
        format!("{marks}= {}", printable(alike[0].1))
    };
    let mut items: Vec<_> = marks.chunk_by(|a, b| a.1 == b.1).map(item).collect();
    items.sort_unstable();
    with_commas(items)
}

//! Numbered tiles, as far as their numbers alone show them.

use crate::formats::text::words::{bare, is_among, separated, whole_number};

/// The fewest cells of a board on one line. Four numbers could be anything.
pub const MIN_LINE: usize = 9;
/// The most figures, such as an optimum or a count of nodes, that may follow a board on its line.
const MAX_FIGURES: usize = 4;

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    /// The blank is 0.
    pub number: usize,
    pub text: &'a str,
}

/// The tiles of a line, without its brackets and its comment. A line of one word has a tile for
/// each digit if that word `is_touching`.
pub fn tiles(
    line: &str,
    dot_is_blank: bool,
    is_touching: impl Fn(&str) -> bool,
) -> Option<Vec<Tile<'_>>> {
    let line = line.split('#').next().map(bare)?.trim_matches(['[', ']', '(', ')', '{', '}', ' ']);
    let tile = |text| {
        let is_blank = || {
            is_among(text, "_ - * x b -1 none null")
                || str::is_empty(text)
                || dot_is_blank && text == "."
        };
        let number = whole_number(text).or_else(|| is_blank().then_some(0))?;
        Some(Tile { number: number as usize, text })
    };
    match line.is_ascii() && is_touching(line) && separated(line).count() == 1 {
        true => (0..line.len()).map(|at| tile(&line[at..=at])).collect(),
        false if line.contains('|') => line.split('|').map(str::trim).map(tile).collect(),
        false => separated(line).map(tile).collect(),
    }
}

/// Whether this is a capital that starts none of the ways to write the blank.
pub fn starts_no_tile(first: char) -> bool {
    first.is_ascii_uppercase() && !matches!(first, 'X' | 'B' | 'N')
}

/// The numbers below the count of tiles that no tile has. Where there is no 0, the count itself
/// stands for it.
pub fn missing(tiles: &[Tile]) -> impl Iterator<Item = usize> + use<> {
    let (count, has_zero) = (tiles.len(), tiles.iter().any(|tile| tile.number == 0));
    let mut is_there = vec![false; count];
    let fits = |tile: &&Tile| tile.number < count + usize::from(!has_zero);
    tiles.iter().filter(fits).for_each(|tile| is_there[tile.number % count] = true);
    (0..count).filter(move |&number| !is_there[number])
}

pub fn is_complete(tiles: &[Tile]) -> bool {
    missing(tiles).next().is_none()
}

/// A square board on one line, perhaps between an index and some figures.
pub struct TileLine<'a> {
    pub index: Option<&'a str>,
    pub tiles: Vec<Tile<'a>>,
    /// The first of the figures.
    pub figure: Option<&'a str>,
}

impl<'a> TileLine<'a> {
    pub fn of(line: &'a str, dot_is_blank: bool) -> Option<Self> {
        // A layout code may have nine characters too, but nearly always has such a letter.
        let is_code = line.len() == MIN_LINE && line.contains(starts_no_tile);
        if line.len() < MIN_LINE || is_code || line.trim_start().starts_with(starts_no_tile) {
            return None;
        }
        let all = tiles(line, dot_is_blank, |digits| digits.len() == MIN_LINE)?;
        let area = all.len().isqrt().pow(2);
        let (extra, most_extra) =
            (all.len() - area, if area > MIN_LINE { 1 + MAX_FIGURES } else { 1 });
        // Twenty numbers that go on counting are a board of another shape.
        if area < MIN_LINE || extra > most_extra || extra > 1 && is_complete(&all) {
            return None;
        }
        // An index could pass for the highest tile, so a board that has a 0 comes first.
        let merit = |&start: &usize| {
            let tiles = &all[start..][..area];
            (is_complete(tiles), is_complete(tiles) && tiles.iter().any(|tile| tile.number == 0))
        };
        let start = [0, extra.min(1)].into_iter().max_by_key(merit)?;
        let text = |at: usize| all.get(at).map(|tile| tile.text);
        let (index, tiles) = (start.checked_sub(1).and_then(text), all[start..][..area].to_vec());
        (extra < 2 || is_complete(&tiles)).then(|| Self {
            index,
            tiles,
            figure: text(start + area),
        })
    }

    /// Nine numbers in order are more likely to head the columns of a grid.
    pub fn is_unmistakable(&self) -> bool {
        is_complete(&self.tiles) && !self.tiles.is_sorted_by_key(|tile| tile.number)
    }
}

/// The numbers of some rows in ascending order, if they are those of tiles and blanks.
pub fn tile_set(rows: &[&str]) -> Option<Vec<usize>> {
    let rows = rows.iter().flat_map(|row| row.split('/'));
    let is_touching = |digits: &str| digits.len() > 1;
    let all: Vec<_> = rows.map(|row| tiles(row, false, is_touching)).collect::<Option<_>>()?;
    let mut numbers: Vec<_> = all.iter().flatten().map(|tile| tile.number).collect();
    numbers.sort_unstable();
    let tiles = || numbers.iter().copied().filter(|&number| number > 0);
    (tiles().count() > 2 && tiles().eq(1..=tiles().count())).then_some(numbers)
}

//! Seeded puzzles with odd shapes, walls, gates, rules, symmetry and every kind of goal.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::slow::{Cells, Slow, figures, shifted};
use crate::puzzle::{Aim, Draft, Drawing, Metric, Puzzle, Rules};

const SHAPES: [&[(i32, i32)]; 12] = [
    &[(0, 0)],
    &[(0, 0)],
    &[(0, 0)],
    &[(0, 0)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (0, 1)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (1, 0)],
    &[(0, 0), (0, 1), (0, 2)],
    &[(0, 0), (1, -1), (1, 0)],
    &[(0, 0), (0, 1), (1, 0), (1, 1)],
    &[(0, 0), (1, 1)],
];

fn paint(rows: &mut Drawing, cells: &Cells, mark: char) -> bool {
    let is_free = |&(row, column): &(i32, i32)| {
        rows.get(row as usize).and_then(|row| row.get(column as usize)) == Some(&'.')
    };
    let fits = cells.iter().all(is_free);
    cells
        .iter()
        .filter(|_| fits)
        .for_each(|&(row, column)| rows[row as usize][column as usize] = mark);
    fits
}

fn board(random: &mut ChaCha8Rng) -> Drawing {
    let (height, width) = (random.random_range(1..=4), random.random_range(2..=5));
    let mut rows = vec![vec!['.'; width as usize]; height as usize];
    let (is_symmetric, holes) = (random.random_bool(0.4), random.random_range(1..=5));
    let mut marks = 'A'..='z';
    for _ in 0..60 {
        let floor = random.random_bool(0.08).then(|| *['#', '-'].choose(random).unwrap());
        let shape = if floor.is_some() { SHAPES[0] } else { SHAPES.choose(random).unwrap() };
        let cells = shifted(
            &shape.to_vec(),
            (random.random_range(0..height), random.random_range(0..width)),
        );
        let mut image: Cells =
            cells.iter().map(|&(row, column)| (row, width - 1 - column)).collect();
        image.sort_unstable();
        let mut trial = rows.clone();
        let mut put =
            |cells| paint(&mut trial, cells, floor.or_else(|| marks.next()).unwrap_or('.'));
        let fits = put(&cells) && (!is_symmetric || image == cells || put(&image));
        if fits && trial.concat().iter().filter(|&&mark| mark == '.').count() >= holes {
            rows = trial;
        }
    }
    // A frame of walls takes the same puzzle to each wider kind of bitboard.
    let frame = *[0, 0, 0, 1, 2, 3, 5].choose(random).unwrap();
    let side = vec!['#'; frame];
    let edge = vec![vec!['#'; width as usize + 2 * frame]; frame];
    [&edge[..], &rows.iter().map(|row| [&side[..], row, &side].concat()).collect::<Vec<_>>(), &edge]
        .concat()
}

/// Some or all of the pieces, after a random walk or else anywhere.
fn goal(draft: &Draft, random: &mut ChaCha8Rng) -> Option<(Aim, Drawing)> {
    let aim = *[Aim::Goal, Aim::Goal, Aim::Target].choose(random).unwrap();
    let every_piece = Draft { goal: Some((Aim::Goal, draft.board.clone())), ..draft.clone() };
    let slow = Slow::new(&every_piece, Metric::Moves);
    let mut state = slow.start();
    for _ in 0..*[0, 5, 40, 40].choose(random).unwrap() {
        state = slow.neighbours(&state).choose(random).cloned().unwrap_or(state);
    }
    let mut rows = vec![vec!['.'; draft.board[0].len()]; draft.board.len()];
    let (share, stray) = (*[0.15, 0.4, 1.0].choose(random).unwrap(), random.random_bool(0.2));
    for (mark, cells) in state {
        if random.random_bool(share) {
            paint(&mut rows, &shifted(&cells, (i32::from(stray), 0)), mark.unwrap());
        }
    }
    (!figures(&rows).is_empty()).then_some((aim, rows))
}

/// Valid puzzles without end, none of which relies on the default goal.
pub fn puzzles(seed: u64) -> impl Iterator<Item = (Draft, Puzzle)> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let attempt = move || {
        let rules = Rules { axis: random.random_bool(0.2), split: true };
        let mut draft = Draft { rules, board: board(&mut random), ..Draft::default() };
        draft.goal = goal(&draft, &mut random);
        let puzzle = draft.check().ok()?;
        (puzzle.family.has_goal() == draft.goal.is_some()).then_some((draft, puzzle))
    };
    std::iter::repeat_with(attempt).flatten()
}

//! How good the guided search's answers are, and that tiles always get one.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::guided::assert_solves;
use super::{options, with_query};
use crate::formats::records;
use crate::puzzle::{Metric, Player, Puzzle};
use crate::solve::guided::{Method, Methods, Path};

/// Each puzzle, the longest solution that will do, and a length that must be ruled out.
const PINS: [(&str, usize, u32); 4] = [
    ("Dense 6x6", 85, 53),
    ("Pillars", 50, 16),
    ("Rush Hour 9x9", 37, 14),
    ("Tiles 6x6", 173, 138),
];

/// `benches/guided.rs` judges a change on the whole set. These only notice one that does harm.
#[test]
fn a_little_work_reaches_these_lengths_and_bounds() {
    let pack = &include_bytes!("../../data/hard.txt")[..];
    let puzzles =
        Vec::from_iter(records("hard", pack, Default::default()).map(|it| it.parse().unwrap()));
    for (name, longest, ruled_out) in PINS {
        let puzzle = puzzles.iter().find(|puzzle| puzzle.name() == Some(name)).unwrap();
        let [one, three] = [1, 3].map(|threads| {
            crate::solve(puzzle, &options(Metric::Moves, threads).max_work(40_000_000)).unwrap()
        });
        assert_eq!(one.outcome, three.outcome, "{name}");
        let (best, few) = (one.best().unwrap().len(), one.no_solution_within().unwrap());
        assert!(best <= longest && few >= ruled_out, "{name}: {best}, and none within {few}");
    }
}

#[test]
fn a_tube_keeps_to_its_size_where_a_layout_has_hundreds_of_successors() {
    let room = "........\n".repeat(6);
    let text = format!("ABCDEFGH\n{room}........\ngoal:\n........\n{room}HGFEDCBA");
    let puzzle: Puzzle = text.parse().unwrap();
    let solved = crate::solve(&puzzle, &options(Metric::Moves, 1).any_solution(true)).unwrap();
    let mut player = Player::start(&puzzle);
    let layouts = solved.moves().or(solved.best()).unwrap().iter().map(|turn| {
        player.play(turn).unwrap();
        player.layout()
    });
    let known = [Path::through(&puzzle, layouts)];
    for size in [40, 100, 140, 1000] {
        let expanded = with_query(Metric::Moves, 1, |mut query| {
            query.context.max_states = Some(20 * size);
            let methods = Methods::new(&puzzle, query);
            let path = methods.run(Method::Tube, size, &known, 0).unwrap().unwrap();
            assert_solves(&puzzle, &path.moves(&puzzle));
            methods.meter.reading().layouts
        });
        assert!(expanded <= 3 * size, "{expanded} for {size}");
    }
}

/// Tiles after a random walk, and their goal. Of the first `unnamed` it says nothing.
fn scrambled(
    [height, width]: [usize; 2],
    holes: usize,
    unnamed: usize,
    random: &mut ChaCha8Rng,
) -> Puzzle {
    let marks = Vec::from_iter(('\u{100}'..).take(height * width - holes));
    let mut cells = [&marks[..], &vec!['.'; holes]].concat();
    cells.shuffle(random);
    let hidden = |&mark: &char| if marks[..unnamed].contains(&mark) { '.' } else { mark };
    let goal = Vec::from_iter(cells.iter().map(hidden));
    for _ in 0..50 * cells.len().pow(2) {
        let at = random.random_range(0..cells.len());
        let next = *[at + 1, at + width].choose(random).unwrap();
        let is_beside = next < cells.len() && (next == at + width || next % width > 0);
        if is_beside && [cells[at], cells[next]].contains(&'.') {
            cells.swap(at, next);
        }
    }
    let rows =
        |cells: &[char]| Vec::from_iter(cells.chunks(width).map(String::from_iter)).join("\n");
    format!("{}\ngoal:\n{}", rows(&cells), rows(&goal)).parse().unwrap()
}

fn by_tiles(puzzle: &Puzzle, size: u64, threads: usize) -> Path {
    let found = with_query(Metric::Steps, threads, |query| {
        Methods::new(puzzle, query).run(Method::Tiles, size, &[], 0).unwrap()
    });
    let path = found.unwrap_or_else(|_| panic!("{}", crate::formats::to_text(puzzle)));
    assert_solves(puzzle, &path.moves(puzzle));
    path
}

#[test]
fn the_narrowest_search_solves_any_rectangle_of_tiles() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    for round in 0..150 {
        let size = [(); 2].map(|()| random.random_range(2..=6));
        let (holes, unnamed) = [(1, 0), (1, 0), (2, 0), (1, 1), (1, 2), (3, 0)][round % 6];
        by_tiles(&scrambled(size, holes, unnamed, random), 1, 1);
    }
    by_tiles(&scrambled([11, 11], 1, 0, random), 1, 2);
}

#[test]
fn two_empty_cells_mend_the_parity() {
    for board in ["BAC/DEF/G..", "..A/BCD/EGF", "B.C/DEF/GA.", "ABC/D.F/E.G"] {
        for goal in ["ABC/DEF/G..", "ABC/DEF/.G.", "..A/BCD/EFG"] {
            by_tiles(&format!("{board}\ngoal: {goal}").parse().unwrap(), 1, 1);
        }
    }
}

#[test]
fn a_beam_that_holds_every_layout_is_shortest_on_any_threads() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    for size in [[2, 3], [3, 3], [4, 2], [3, 3], [2, 4]] {
        let puzzle = scrambled(size, 1, 0, random);
        let path = by_tiles(&puzzle, 1_000_000, 3);
        assert_eq!(by_tiles(&puzzle, 1_000_000, 1), path);
        let optimal = crate::solve(&puzzle, &options(Metric::Steps, 1)).unwrap().optimal();
        assert_eq!(Some(path.len()), optimal);
    }
}

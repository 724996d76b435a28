//! Numbered tiles by blocks of bits, against the level loop.

use super::with_query;
use crate::engine::{Cpu, Query};
use crate::explore::{Exploration, Scope, explore};
use crate::formats::to_text;
use crate::puzzle::{Aim, Draft, Metric, Puzzle};
use crate::run::options::Visited;
use crate::search::Storage;

/// The tiles of a rectangle with the empty cell at `empty`, and a goal that is shuffled by `turn`.
fn tiles(width: usize, height: usize, empty: usize, turn: usize) -> Puzzle {
    let mut cells: Vec<_> = ('A'..).take(width * height - 1).collect();
    cells.insert(empty, '.');
    let board = cells.chunks(width).map(Vec::from).collect();
    cells.rotate_left(turn % 5);
    // A goal that leaves a tile out is met by two layouts.
    cells
        .iter_mut()
        .filter(|mark| **mark == 'C' && turn.is_multiple_of(3))
        .for_each(|mark| *mark = '.');
    let goal = Some((Aim::Goal, cells.chunks(width).map(Vec::from).collect()));
    Draft { board, goal, ..Draft::default() }.check().unwrap()
}

fn count(puzzle: &Puzzle, threads: usize, change: impl FnOnce(&mut Query) + Send) -> Exploration {
    with_query(Metric::Moves, threads, |mut query| {
        change(&mut query);
        explore(puzzle, Scope::Counts, &query).unwrap()
    })
}

#[test]
fn small_rectangles_agree_from_every_empty_cell() {
    for (width, height) in [(2, 3), (3, 2), (2, 4), (4, 2), (3, 3)] {
        for empty in 0..width * height {
            let puzzle = tiles(width, height, empty, empty + height);
            let by_levels = count(&puzzle, 2, |query| query.context.visited = Visited::Partitions);
            let by_blocks = count(&puzzle, 1 + empty % 3, |query| {
                query.cpu = [Cpu::Portable, query.cpu][empty % 2]
            });
            assert_eq!(by_blocks, by_levels, "{}", to_text(&puzzle));
            assert_eq!(by_blocks.states(), (3..=(width * height) as u64).product::<u64>());
        }
    }
}

#[test]
fn larger_rectangles_agree_as_far_as_the_level_loop_is_quick() {
    for (width, height, empty) in [(6, 2, 10), (3, 4, 1)] {
        let puzzle = tiles(width, height, empty, 1);
        let count = |visited| {
            count(&puzzle, 2, |query| {
                (query.context.visited, query.context.max_states) = (visited, Some(3_750_000))
            })
        };
        assert_eq!(count(Visited::Auto), count(Visited::Partitions));
    }
}

#[test]
fn a_checkpoint_is_resumed_in_the_way_that_made_it() {
    let puzzle = tiles(3, 3, 4, 3);
    let whole = count(&puzzle, 1, |_| {});
    for (first, stored) in [(Visited::Auto, "tile_layers"), (Visited::Partitions, "searches")] {
        let folder = tempfile::tempdir().unwrap();
        let count = |visited, max_states| {
            count(&puzzle, 2, |query| {
                query.context.storage = Some(Storage::new(folder.path().into()));
                (query.context.visited, query.context.max_states) = (visited, max_states);
            })
        };
        let stopped = count(first, Some(50_000));
        let manifest = std::fs::read_to_string(folder.path().join("klotski.manifest")).unwrap();
        assert!(manifest.contains(stored));
        assert_eq!(count(Visited::Auto, Some(1)).layers(), stopped.layers());
        let resumed = count(Visited::Auto, None);
        let figures = |all: &Exploration| {
            (all.layers().to_vec(), all.edges(), all.goal_states(), all.solution().optimal())
        };
        assert_eq!(figures(&resumed), figures(&whole));
    }
}

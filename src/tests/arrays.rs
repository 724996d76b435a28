//! Boards as arrays, against the same questions asked of one puzzle at a time.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::{options, random};
use crate::common::error::{Error, Limit};
use crate::puzzle::{Cell, Metric, Move, Position, Puzzle};
use crate::{DistanceTable, Graph, Sampling, Solution};

/// The piece's place among the marks, and the corner at which the move leaves it.
pub fn arrival(puzzle: &Puzzle, turn: &Move) -> (usize, Cell) {
    let piece = puzzle.marks.iter().position(|&mark| mark == turn.piece).unwrap();
    let step = |at, &direction| puzzle.family.size.step(at, direction).unwrap();
    (piece, turn.path.iter().fold(puzzle.start.0[piece], step))
}

/// The same board with the numbers of alike pieces reversed.
fn renumbered(puzzle: &Puzzle, board: &[u8]) -> Vec<u8> {
    let (mut numbers, mut first) = (Vec::from_iter(0..=u8::MAX), 1);
    for kind in &puzzle.family.kinds {
        numbers[first..first + kind.count].reverse();
        first += kind.count;
    }
    board.iter().map(|&number| numbers[usize::from(number)]).collect()
}

fn small_tables(seed: u64) -> impl Iterator<Item = (Puzzle, Metric, DistanceTable)> {
    random::puzzles(seed).zip(Metric::ALL.iter().cycle()).filter_map(|((_, puzzle), &metric)| {
        match DistanceTable::new(&puzzle, &options(metric, 2).max_states(5000)) {
            Ok(table) => Some((puzzle, metric, table)),
            Err(Error::NoGoal | Error::Stopped(Limit::States)) => None,
            Err(error) => panic!("{error}"),
        }
    })
}

#[test]
fn arrays_get_the_answers_that_puzzles_get() {
    for (puzzle, metric, table) in small_tables(70).take(80) {
        let (options, cells) = (options(metric, 2), puzzle.family.size.area());
        let graph = Graph::new(&puzzle, &options).unwrap();
        let boards = graph.boards(&options).unwrap();
        assert_eq!(boards[..cells], puzzle.to_array());

        let boards = renumbered(&puzzle, &boards);
        let to_goal: Vec<_> = graph.nodes().map(|node| graph.to_goal(node)).collect();
        assert_eq!(table.distances(&boards, &options).unwrap(), to_goal);

        let masks = table.best_move_masks(&boards, &options).unwrap();
        let pairs = boards.chunks(cells).zip(masks.chunks(cells * puzzle.marks.len()));
        for (board, mask) in pairs.step_by(to_goal.len().div_ceil(20)) {
            let here = puzzle.with_array(board).unwrap();
            let mut expected = vec![false; mask.len()];
            for turn in table.best_moves(&here).unwrap() {
                let piece = puzzle.marks.iter().position(|&mark| mark == turn.piece).unwrap();
                expected[piece * cells + arrival(&here, &turn).1.index()] = true;
            }
            assert_eq!(mask, expected, "{:?}", here.board());
        }
    }
}

#[test]
fn an_edges_move_leads_from_its_source_to_its_target() {
    for (puzzle, metric, _) in small_tables(71).take(30) {
        let (options, size) = (options(metric, 2), puzzle.family.size);
        let graph = Graph::new(&puzzle, &options).unwrap();
        let moves = graph.edge_moves(&options).unwrap();
        assert_eq!(moves.len(), graph.edges().count());
        for ((source, target), [piece, row, column]) in graph.edges().zip(moves) {
            let mut corners = graph.layout(source).0;
            corners[usize::from(piece) - 1] = size.cell(row, column);
            assert_eq!(puzzle.family.layout(corners), graph.layout(target));
        }
    }
}

#[test]
fn a_sample_lies_at_its_distances_and_is_the_same_on_any_threads() {
    for (puzzle, metric, table) in small_tables(72).take(60) {
        let (cells, layouts) = (puzzle.family.size.area(), table.histogram());
        let available = (layouts.count(0) + layouts.count(2)) as usize;
        // Few are drawn by rejection, and many from a list.
        for count in [available / 2, available] {
            let sampling = Sampling::new(count).distances([0, 2]).distinct(true).seed(5);
            let [one, three] = [1, 3].map(|threads| options(metric, threads));
            let boards = table.sample(&sampling, &one).unwrap();
            assert_eq!(boards, table.sample(&sampling, &three).unwrap());
            assert_eq!(BTreeSet::from_iter(boards.chunks(cells)).len(), count);
            let distances = table.distances(&boards, &one).unwrap();
            assert!(distances.iter().all(|distance| matches!(distance, Some(0 | 2))));
        }
        let too_many = Sampling::new(available + 1).distances([0, 2]).distinct(true);
        let refusal = table.sample(&too_many, &options(metric, 1));
        assert!(
            matches!(refusal, Err(Error::TooFewLayouts { available: n }) if n == available as u64)
        );
    }
}

#[test]
fn every_layout_is_as_likely_as_the_next() {
    let (puzzle, options) =
        ("ABB\nCD.\n...\ngoal:\n...\n...\n.BB".parse().unwrap(), options(Metric::Moves, 1));
    let table = DistanceTable::new(&puzzle, &options).unwrap();
    let layouts = table.histogram().total() as usize;
    for (count, seeds) in [(layouts / 2, 200), (layouts * 100, 1)] {
        let mut seen = BTreeMap::<Vec<u8>, f64>::new();
        for seed in 0..seeds {
            let boards = table.sample(&Sampling::new(count).seed(seed), &options).unwrap();
            boards.chunks(9).for_each(|board| *seen.entry(board.into()).or_default() += 1.0);
        }
        assert_eq!((layouts, seen.len()), (210, 210));
        // Chi-squared, which has a mean of 209 and a deviation of 20.
        let spread: f64 = seen.values().map(|times| (times - 100.0).powi(2) / 100.0).sum();
        assert!((130.0..290.0).contains(&spread), "{spread}");
    }
}

#[test]
fn an_impossible_board_is_named_with_its_fault() {
    let puzzle: Puzzle = "AAB\n#C-\ngoal:\n...\n.AA".parse().unwrap();
    let options = options(Metric::Moves, 2);
    let table = DistanceTable::new(&puzzle, &options).unwrap();
    for (board, fault) in [
        (&[3, 3, 1, 0, 2, 0][..], "at 1,0 holds 0, but the puzzle has a wall"),
        (&[3, 3, 1, 255, 2, 255], "at 1,2 holds 255, but the puzzle has no wall"),
        (&[3, 3, 1, 255, 2, 4], "holds 4, but the pieces are numbered from 1 to 3"),
        (&[3, 3, 0, 255, 2, 0], "piece 1 covers 0 cells, and not 1"),
        (&[3, 3, 1, 255, 2, 3], "piece 3 covers 3 cells, and not 2"),
        (&[1, 3, 2, 255, 3, 0], "piece 3 has another shape"),
        (&[3, 3, 1, 255, 0, 2], "piece 2 has another shape than in the puzzle, or is on a gate"),
        (&[3, 3, 1], "it has 3 cells, and not 6"),
    ] {
        let boards = [&puzzle.to_array().repeat(5000)[..], board].concat();
        let error = table.distances(&boards, &options).unwrap_err().to_string();
        assert!(error.starts_with("board 5000: ") && error.contains(fault), "{error}");
        assert!(puzzle.with_array(board).unwrap_err().to_string().contains(fault));
    }
}

#[test]
fn a_stored_puzzle_and_its_solution_come_back_whole() {
    let mut hidden_gates = 0;
    for (_, puzzle) in random::puzzles(73).take(1000) {
        let mut position = Position::new(puzzle);
        for turn in position.legal_moves(Metric::Moves) {
            position.play(turn).unwrap();
            let puzzle = position.to_puzzle();
            hidden_gates += usize::from(puzzle.family.hides_gate(&puzzle.start.0));
            let stored = serde_json::to_string(&puzzle).unwrap();
            assert_eq!(serde_json::from_str::<Puzzle>(&stored).unwrap(), puzzle);
            position.undo();
        }
    }
    assert!(hidden_gates > 0);

    let (pennant, options) = (Puzzle::bundled("pennant").unwrap(), options(Metric::Steps, 1));
    for options in [options.clone(), options.max_states(50)] {
        let stored = serde_json::to_value(crate::solve(&pennant, &options).unwrap()).unwrap();
        let again = Solution::restore(&pennant, &stored).unwrap();
        assert_eq!(serde_json::to_value(again).unwrap(), stored);
    }
}

#[test]
fn a_later_version_and_a_contradiction_are_refused() {
    let later = serde_json::from_str::<Puzzle>(r#"{"version": 2, "board": []}"#);
    assert!(later.unwrap_err().to_string().contains("version 2"));

    let pennant = Puzzle::bundled("pennant").unwrap();
    let solution = crate::solve(&pennant, &options(Metric::Moves, 1)).unwrap();
    let best = json!({"length": 59, "solution": solution.moves()});
    for stored in [
        json!({"metric": "moves", "status": "solved"}),
        json!({"metric": "moves", "status": "solved", "optimal": 58, "solution": solution.moves()}),
        json!({"metric": "moves", "status": "found", "best": best, "no_solution_within": u32::MAX}),
    ] {
        let error = Solution::restore(&pennant, &stored).unwrap_err();
        assert!(error.to_string().contains("disagree"), "{error}");
    }
}

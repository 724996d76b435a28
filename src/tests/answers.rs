//! Every solution, the ways to the exits and other layouts as goals, against the slow search.

use std::collections::{BTreeSet, HashMap};

use super::slow::{Slow, State};
use super::{TINY, options, random, with_query};
use crate::explore::{Extras, Scope, explore};
use crate::puzzle::{Metric, Position, Puzzle};
use crate::search::Storage;
use crate::{Error, Options, Status};

/// The distance of each layout by the ways that go on from no goal layout.
fn distances_before_a_goal(slow: &Slow) -> HashMap<State, u32> {
    let (mut distances, mut level) = (HashMap::new(), BTreeSet::from([slow.start()]));
    for distance in 0.. {
        level.retain(|state| !distances.contains_key(state));
        if level.is_empty() {
            break;
        }
        distances.extend(level.iter().map(|state| (state.clone(), distance)));
        let open = level.iter().filter(|state| !slow.is_goal(state));
        level = open.flat_map(|state| slow.neighbours(state)).collect();
    }
    distances
}

#[test]
fn each_exit_has_a_shortest_way_that_arrives_first_if_any_does() {
    let mut counts = [0; 2];
    for ((draft, puzzle), &metric) in random::puzzles(91).take(120).zip(Metric::ALL.iter().cycle())
    {
        let slow = Slow::new(&draft, metric);
        if slow.graph(vec![slow.start()], 1500).is_none() {
            continue;
        }
        let found = crate::explore(&puzzle, &options(metric, 1).exit_solutions(true)).unwrap();
        let before_a_goal = distances_before_a_goal(&slow);
        for exit in found.exits() {
            let (moves, end) = (exit.solution.unwrap(), slow.read(&exit.board));
            assert_eq!((moves.len() as u32, &slow.replay(&moves)), (exit.distance, &end));
            let is_first = before_a_goal.get(&end) == Some(&exit.distance);
            let meets_goal =
                (0..moves.len()).any(|made| slow.is_goal(&slow.replay(&moves[..made])));
            assert_eq!((exit.first_arrival, meets_goal), (Some(is_first), !is_first), "{draft:?}");
            counts[usize::from(is_first)] += 1;
        }
        let folder = tempfile::tempdir().unwrap();
        let stored = with_query(metric, 3, |mut query| {
            query.context.tuning = TINY;
            query.context.storage = Some(Storage::new(folder.path().into()));
            explore(&puzzle, Scope::Whole(Extras { solutions: true, ..Extras::default() }), &query)
        });
        assert!(stored.unwrap().exits().eq(found.exits()), "{draft:?}");
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn every_optimal_solution_comes_once() {
    let mut several = 0;
    for ((draft, puzzle), &metric) in random::puzzles(92).take(200).zip(Metric::ALL.iter().cycle())
    {
        let (slow, options) = (Slow::new(&draft, metric), options(metric, 2).max_states(3000));
        let found = crate::explore(&puzzle, &options).unwrap();
        let count = found.optimal_solutions().and_then(|count| count.parse::<usize>().ok());
        let Some(count) = count.filter(|&count| count < 300 && puzzle.goal().is_some()) else {
            continue;
        };
        let all = crate::solve_all(&puzzle, &options).unwrap();
        assert_eq!(all.total(), count.to_string());
        let all = Vec::from_iter(all);
        assert_eq!(all.first().map(Vec::as_slice), found.solution().moves());
        let layouts = |moves: &Vec<_>| {
            Vec::from_iter((0..=moves.len()).map(|made| slow.replay(&moves[..made])))
        };
        let ways: BTreeSet<_> = all.iter().map(layouts).collect();
        assert_eq!((all.len(), ways.len()), (count, count), "{draft:?}");
        let is_optimal = |way: &Vec<State>| {
            Some(way.len() as u32 - 1) == found.solution().optimal()
                && slow.is_goal(&way[way.len() - 1])
        };
        assert!(ways.iter().all(is_optimal), "{draft:?}");
        several += usize::from(count > 1);
    }
    assert!(several > 20, "{several}");
}

#[test]
fn another_layout_can_be_the_goal() {
    let distance = |from: &str, to: &str| {
        let from = Puzzle::bundled(from).unwrap_or_else(|| from.parse().unwrap());
        let solution = crate::solve(&from.to_layout(&to.parse().unwrap())?, &Options::new())?;
        Ok::<_, Error>((solution.status(), solution.optimal()))
    };
    assert_eq!(distance("classic", "ZXXY/ZXXY/WVVU/W..U/TSRQ").unwrap(), (Status::Solved, Some(2)));
    assert_eq!(distance("A.B#", ".BA#").unwrap(), (Status::Solved, Some(1)));
    assert_eq!(distance("A..\ngoal:\n..A", ".X.").unwrap(), (Status::Solved, Some(1)));
    // Tiles keep their numbers.
    assert_eq!(
        distance("1 2 3/4 5 6/7 8 0", "1 2 3/4 5 6/0 7 8").unwrap(),
        (Status::Solved, Some(2))
    );
    assert_eq!(
        distance("1 2 3/4 5 6/7 8 0", "2 1 3/4 5 6/7 8 0").unwrap(),
        (Status::Unsolvable, None)
    );
    for other in ["AA.#", "A..#", "A.B.", "A.B#."] {
        assert!(matches!(distance("A.B#", other), Err(Error::Target(_))), "{other}");
    }
    assert!(matches!(distance("AB-.\ngoal:\n...A", "A.-B"), Err(Error::Target(_))));
}

#[test]
fn arrays_have_the_moves_that_positions_have() {
    for ((_, puzzle), &metric) in random::puzzles(93).take(300).zip(Metric::ALL.iter().cycle()) {
        let (options, size) = (options(metric, 2), puzzle.family.size);
        let (board, mut expected) =
            (puzzle.to_array(), vec![false; puzzle.marks.len() * size.area()]);
        for turn in Position::new(puzzle.clone()).legal_moves(metric) {
            let (piece, to) = super::arrays::arrival(&puzzle, &turn);
            expected[piece * size.area() + to.index()] = true;
            let ((row, column), mut position) =
                (size.row_and_column(to), Position::new(puzzle.clone()));
            position.play(turn).unwrap();
            let after = puzzle.step(&board, &[[piece as u16 + 1, row, column]], &options).unwrap();
            assert_eq!(after, position.to_puzzle().to_array());
            let solved = puzzle.goal().map(|_| vec![position.is_solved()]);
            assert_eq!(puzzle.are_solved(&after, &options).ok(), solved);
        }
        assert_eq!(puzzle.legal_move_masks(&board, &options).unwrap(), expected);
        let at = expected.iter().position(|&is_legal| !is_legal).unwrap() as u16;
        let illegal =
            [at / size.area() as u16 + 1, at % size.area() as u16 / size.width, at % size.width];
        assert!(matches!(
            puzzle.step(&board, &[illegal], &options),
            Err(Error::Board { index: 0, .. })
        ));
    }
}

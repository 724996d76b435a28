//! The guided search, forced on for puzzles that are small enough to check.

use super::slow::Slow;
use super::{TINY, random, with_query};
use crate::common::error::Limit;
use crate::engine::Query;
use crate::puzzle::{Metric, Move, Player, Puzzle};
use crate::run::memory::Budget;
use crate::search::Tuning;
use crate::solve::deadline::Deadline;
use crate::solve::guided::Finder;
use crate::solve::{Outcome, SolveOptions, Status, solve};

/// Every puzzle counts as large, and may build its tables.
pub fn forced(mut query: Query, tuning: Tuning, table_size: u64) -> Query {
    query.context.tuning = Tuning { patience: 0.0, table_size, ..tuning };
    query.context.max_states.get_or_insert(u64::MAX);
    query
}

pub fn assert_solves(puzzle: &Puzzle, moves: &[Move]) {
    let mut player = Player::start(puzzle);
    moves.iter().for_each(|turn| player.play(turn).unwrap());
    assert!(player.is_solved());
}

fn take_turn(finder: &mut Finder, shortest: u32) {
    finder.take_turn(finder.next_turn(Deadline::Ignored).unwrap(), shortest).unwrap();
}

#[test]
fn guidance_changes_no_answer() {
    let (mut pruned, mut found) = (0, 0);
    let puzzles = random::puzzles(11).filter(|(_, puzzle)| puzzle.family.has_goal());
    for (number, (draft, puzzle)) in puzzles.take(240).enumerate() {
        let (metric, table_size) = (Metric::ALL[number % 3], [1, 200, 5000, 50_000][number % 4]);
        let slow = Slow::new(&draft, metric);
        let Some(graph) = slow.graph(vec![slow.start()], 1500) else { continue };
        println!("{metric} {table_size}\n{}", crate::formats::to_text(&puzzle));
        let optimal = slow.optimal(&graph);
        let run = |threads, tuning, any_solution, options: SolveOptions| {
            with_query(metric, threads, |query| {
                let query = Query { any_solution, ..forced(query, tuning, table_size) };
                solve(&puzzle, &query, options).unwrap()
            })
        };

        let plain =
            with_query(metric, 1, |query| solve(&puzzle, &query, SolveOptions::default()).unwrap());
        let guided = run(2, TINY, false, SolveOptions::default());
        assert_eq!((guided.status, guided.optimal), (plain.status, optimal));
        assert_eq!(guided.route, plain.route);
        assert!(plain.layers.starts_with(&guided.layers));
        pruned += usize::from(guided.layers.len() < plain.layers.len());
        let length_only = SolveOptions { length_only: true, ..SolveOptions::default() };
        assert_eq!(run(1, Tuning::default(), false, length_only).optimal, optimal);

        // A small proof seldom gives the finder a turn, so the second search is handed the result of one.
        let first_found = with_query(metric, 1, |query| {
            let mut finder = Finder::new(&puzzle, query, None);
            take_turn(&mut finder, 0);
            finder.best().cloned()
        });
        for known in [None, first_found] {
            let options = || SolveOptions { known: known.clone(), ..SolveOptions::default() };
            let any = run(1, Tuning::default(), true, options());
            assert_eq!(run(8, TINY, true, options()), any);
            if let Some(best) = &any.best {
                assert!(any.status == Status::Found && slow.is_goal(&slow.replay(best)));
                assert!(any.no_solution_within < optimal && optimal <= Some(best.len() as u32));
                found += 1;
            } else {
                assert_eq!(any.optimal, optimal);
            }
        }
    }
    assert!(pruned > 20 && found > 20, "{pruned} pruned, {found} found");
}

#[test]
fn narrow_beams_find_true_solutions_that_only_get_shorter() {
    for (name, metric) in
        [("classic", Metric::Moves), ("pennant", Metric::Slides), ("classic", Metric::Steps)]
    {
        let puzzle = Puzzle::bundled(name).unwrap();
        let run = |threads, tuning| {
            with_query(metric, threads, |mut query| {
                query.context.tuning = tuning;
                let (mut finder, mut lengths) = (Finder::new(&puzzle, query, None), Vec::new());
                for _ in 0..12 {
                    take_turn(&mut finder, 200);
                    lengths.extend(finder.best().map(|path| path.len()));
                }
                assert!(lengths.is_sorted_by(|earlier, later| earlier >= later));
                finder.best().unwrap().moves(&puzzle)
            })
        };
        let best = run(1, Tuning::default());
        assert_solves(&puzzle, &best);
        assert_eq!(run(3, Tuning { grain: 8, ..Tuning::default() }), best);
    }
}

const FIFTEEN: &str = "FKBC\nA.EJ\nIHOD\nMNLG\ngoal:\nABCD\nEFGH\nIJKL\nMNO.";
/// Far beyond any proof in a test's time.
const TWENTY_FOUR: &str = include_str!("../../data/twenty-four.txt");

#[test]
fn deepening_gives_the_plain_route() {
    let puzzle: Puzzle = FIFTEEN.parse().unwrap();
    let plain = with_query(Metric::Moves, 2, |query| {
        solve(&puzzle, &query, SolveOptions::default()).unwrap()
    });
    let guided = with_query(Metric::Moves, 2, |query| {
        solve(&puzzle, &forced(query, Tuning::default(), 4096), SolveOptions::default()).unwrap()
    });
    assert!(plain.route.is_some() && guided.route == plain.route);
}

#[test]
fn a_limit_leaves_the_best_solution() {
    let puzzle = Puzzle::bundled("classic").unwrap();
    let stopped = |threads| -> Outcome {
        with_query(Metric::Moves, threads, |mut query| {
            query.context.max_states = Some(11_000);
            solve(&puzzle, &query, SolveOptions::default()).unwrap()
        })
    };
    assert_eq!(stopped(1), stopped(4));
    assert_eq!(stopped(1).limit, Some(Limit::States));

    let puzzle: Puzzle = TWENTY_FOUR.parse().unwrap();
    let outcome = with_query(Metric::Moves, 2, |mut query| {
        (query.context.budget, query.context.tuning.table_size) = (Budget::new(3 << 20), 1000);
        solve(&puzzle, &query, SolveOptions::default()).unwrap()
    });
    assert_eq!(outcome.limit, Some(Limit::Memory));
    assert_solves(&puzzle, outcome.best.as_ref().unwrap());
}

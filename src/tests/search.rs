//! Exploring and solving, against the slow search and under limits.

use std::collections::BTreeSet;

use super::slow::{Graph, Slow};
use super::{TINY, random, with_query};
use crate::common::error::{Error, Limit};
use crate::engine::{Cpu, KeyPlan, Query, Style};
use crate::explore::{Exploration, Scope, explore};
use crate::piece_sets::PieceSet;
use crate::puzzle::{Aim, Cell, Draft, Metric, Puzzle, Size};
use crate::run::memory::Budget;
use crate::run::options::Visited;
use crate::search::Tuning;
use crate::solve::{Status, solve};

fn check_against(slow: &Slow, graph: &Graph, found: &Exploration) {
    let is_goal: Vec<_> = graph.states.iter().map(|state| slow.is_goal(state)).collect();
    let goals = || (0..is_goal.len()).filter(|&node| is_goal[node]);
    let optimal = goals().next().map(|node| graph.distances[node]);
    assert_eq!(found.layers(), graph.layers());
    assert_eq!(found.edges(), Some(graph.neighbours.concat().len() as u64 / 2));
    assert_eq!(found.goal_states(), goals().count() as u64);
    assert_eq!(found.solution().optimal(), optimal.map(|optimal| optimal as u32));

    let mut ways = vec![1u128; is_goal.len()];
    for node in 1..ways.len() {
        let earlier = graph.neighbours[node]
            .iter()
            .filter(|&&other| graph.distances[other] < graph.distances[node]);
        ways[node] = earlier.map(|&other| ways[other]).sum();
    }
    let solutions: u128 =
        goals().filter(|&node| Some(graph.distances[node]) == optimal).map(|node| ways[node]).sum();
    assert_eq!(found.optimal_solutions(), Some(solutions.to_string()));

    let exits = goals().filter(|&node| graph.neighbours[node].iter().any(|&other| !is_goal[other]));
    let exits: BTreeSet<_> =
        exits.map(|node| (graph.distances[node] as u32, graph.states[node].clone())).collect();
    let listed: Vec<_> =
        found.exits().map(|exit| (exit.distance, slow.read(&exit.board))).collect();
    assert!(listed.is_sorted_by_key(|exit| exit.0) && listed.len() == exits.len());
    assert_eq!(BTreeSet::from_iter(listed), exits);

    assert_eq!(found.solution().moves().map(<[_]>::len), optimal);
    assert!(found.solution().moves().is_none_or(|moves| slow.is_goal(&slow.replay(moves))));
}

/// Mixtures of thread counts, visited sets, keys and instruction sets.
fn variants() -> [(usize, Visited, Tuning, Cpu); 8] {
    let (usual, best) = (Tuning::default(), Cpu::detect());
    [
        (1, Visited::Dashmap, usual, Cpu::Portable),
        (1, Visited::Partitions, Tuning { tight: true, ..TINY }, best.older()),
        (2, Visited::Auto, TINY, best),
        (2, Visited::Partitions, Tuning { tight: true, ..usual }, Cpu::Portable),
        (2, Visited::Dashmap, Tuning { key_bits: 128, ..TINY }, best),
        (8, Visited::Partitions, Tuning { key_bits: 128, tight: true, ..TINY }, best),
        (8, Visited::Partitions, Tuning { key_bits: 256, ..TINY }, best),
        (2, Visited::Partitions, Tuning { key_bits: u32::MAX, tight: true, ..usual }, best),
    ]
}

fn agrees_with_the_slow_search(metric: Metric) {
    let (mut statuses, mut symmetric) = (Vec::new(), 0);
    for (number, (draft, puzzle)) in random::puzzles(metric as u64).take(160).enumerate() {
        let slow = Slow::new(&draft, metric);
        let Some(graph) = slow.graph(vec![slow.start()], 1500) else { continue };
        println!("{}", crate::formats::to_text(&puzzle));
        let found = with_query(metric, 1, |query| explore(&puzzle, Scope::PLAIN, &query).unwrap());
        check_against(&slow, &graph, &found);
        statuses.push(found.solution.outcome.status);
        let Puzzle { family, start, .. } = &puzzle;
        symmetric += usize::from(
            graph.states.len() > 9 && family.folds().any(|mirror| mirror.image(&start.0) == *start),
        );

        for (threads, visited, tuning, cpu) in variants().into_iter().skip(number % 2).step_by(2) {
            with_query(metric, threads, |mut query| {
                (query.context.visited, query.context.tuning, query.cpu) = (visited, tuning, cpu);
                assert_eq!(
                    explore(&puzzle, Scope::PLAIN, &query).unwrap(),
                    found,
                    "{threads} {visited:?} {tuning:?}"
                );
                assert_eq!(
                    explore(&puzzle, Scope::Counts, &query).unwrap().layers(),
                    found.layers()
                );
                let expected = &found.solution.outcome;
                match solve(&puzzle, &query, Default::default()) {
                    Ok(solved) => {
                        assert_eq!(
                            (solved.status, &solved.route),
                            (expected.status, &expected.route)
                        );
                    }
                    Err(Error::NoGoal) => assert_eq!(expected.status, Status::NoGoal),
                    Err(error) => panic!("{error}"),
                }
            });
        }
    }
    // The generator must keep reaching what this test is for.
    assert!(
        symmetric >= 3
            && [Status::Solved, Status::Unsolvable, Status::NoGoal]
                .iter()
                .all(|status| statuses.contains(status))
    );
}

#[test]
fn moves_agree_with_the_slow_search() {
    agrees_with_the_slow_search(Metric::Moves);
}

#[test]
fn slides_agree_with_the_slow_search() {
    agrees_with_the_slow_search(Metric::Slides);
}

#[test]
fn steps_agree_with_the_slow_search() {
    agrees_with_the_slow_search(Metric::Steps);
}

#[test]
fn ranks_and_hashes_give_one_result() {
    // Symmetric or not, and with squares in the target.
    for text in [
        "AA.B/AA../CD../EF.G",
        "B..C/DAAE/.AA./F..G",
        "B..C\nDAAE\n.AA.\nF..G\ntarget:\n.XY.\n....\n....\n....",
    ] {
        let puzzle: Puzzle = text.parse().unwrap();
        assert!(
            crate::tables::FamilyCount::worth_ranking(&puzzle.family, &Budget::new(1 << 30))
                .is_some()
        );
        let run = |visited| {
            with_query(Metric::Moves, 2, |mut query: Query| {
                (query.context.visited, query.context.tuning.grain) = (visited, 16);
                explore(&puzzle, Scope::PLAIN, &query).unwrap()
            })
        };
        assert_eq!(run(Visited::Auto), run(Visited::Partitions));
    }
}

#[test]
fn the_usual_puzzles_have_one_word_keys() {
    let filter = Default::default();
    let sets = PieceSet::standard(Size { width: 4, height: 5 }, Cell(13), &filter);
    let families =
        sets.map(|set| set.family).chain(Puzzle::all_bundled().map(|puzzle| puzzle.family));
    for family in families.filter(|family| !family.axis) {
        assert_eq!(
            [Style::Fast, Style::Tight].map(|style| KeyPlan::new(&family, None, style).key_bits),
            [64; 2]
        );
    }
}

#[test]
fn the_largest_puzzle_is_searched() {
    // 128 named pieces on 512 cells, of which one is free to move.
    let marks: Vec<char> = ('一'..).skip(1).take(128).collect();
    let mut cells = vec!['#'; 512];
    (0..127).for_each(|piece| cells[2 * piece + piece / 16 % 2] = marks[piece]);
    cells[480..].fill('.');
    let rows = |at: usize| {
        [&cells[..at], &marks[127..], &cells[at + 1..]].concat().chunks(32).map(Vec::from).collect()
    };
    let draft =
        Draft { board: rows(480), goal: Some((Aim::Goal, rows(511))), ..Default::default() };
    let solution = with_query(Metric::Steps, 2, |query| {
        solve(&draft.check().unwrap(), &query, Default::default()).unwrap()
    });
    assert_eq!(solution.optimal, Some(31));
}

#[test]
fn every_budget_gives_the_answer_or_a_true_bound() {
    let puzzle = Puzzle::bundled("classic").unwrap();
    let whole =
        with_query(Metric::Moves, 1, |query| explore(&puzzle, Scope::PLAIN, &query).unwrap());
    let mut stops = 0;
    for (kilobytes, threads) in
        (0..24).map(|step| 8 + 3 * step * step).zip([1, 2, 8].into_iter().cycle())
    {
        let found = with_query(Metric::Moves, threads, |mut query| {
            query.context.budget = Budget::new(kilobytes << 10);
            explore(&puzzle, Scope::PLAIN, &query).unwrap()
        });
        if found.solution.outcome.limit == Some(Limit::Memory) {
            stops += 1;
            assert!(
                whole.layers().starts_with(found.layers())
                    && found.solution.outcome.no_solution_within < Some(81)
            );
        } else {
            assert_eq!(found, whole);
        }
    }
    assert!((1..24).contains(&stops));
}

#[test]
fn an_exhausted_search_is_not_stopped_by_its_last_level() {
    let puzzle = Puzzle::bundled("classic").unwrap();
    let stop_at = |most| {
        let found = with_query(Metric::Moves, 1, |mut query| {
            query.context.max_states = Some(most);
            explore(&puzzle, Scope::Counts, &query).unwrap()
        });
        let outcome = &found.solution.outcome;
        (outcome.status, outcome.goal_at, outcome.no_solution_within)
    };
    assert_eq!(stop_at(25_954), (Status::Solved, None, None));
    assert_eq!(stop_at(25_000), (Status::Limit, Some(81), Some(80)));
}

#[test]
fn exits_are_classed_by_every_reflection() {
    let classes = |text: &str| {
        let found = crate::explore(&text.parse().unwrap(), &crate::Options::new()).unwrap();
        assert!(found.exits().enumerate().all(|(index, exit)| exit.mirror != Some(index)));
        (found.exits().count(), found.exit_classes().unwrap())
    };
    // The other piece on an edge or in a corner; then on the diagonal or off it.
    assert_eq!(classes("AB.\n...\n...\ngoal:\n...\n.A.\n..."), (8, 2));
    assert_eq!(classes("AB.\n...\n...\ngoal:\n...\n...\n..A"), (8, 5));
}

//! No bound may exceed the true distance, and no proof may refute a puzzle that has a solution.

use std::collections::{HashMap, VecDeque};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::slow::Slow;
use super::{random, with_query};
use crate::engine::{Engine, KeyPlan, Style, WidestKey};
use crate::puzzle::{Aim, Draft, Layout, Metric, Player, Puzzle};
use crate::solve::bounds::{Bounds, Estimator, NEVER, Proof, refute};

/// Every layout that the start can reach, with its distance to the goal, found cell by cell.
fn distances(puzzle: &Puzzle, metric: Metric) -> Option<Vec<(Layout, Option<u32>)>> {
    let mut players = vec![Player::start(puzzle)];
    let mut numbers = HashMap::from([(puzzle.start.clone(), 0)]);
    let mut neighbours: Vec<Vec<usize>> = Vec::new();
    while let Some(player) = players.get(neighbours.len()).cloned() {
        let after = |turn| {
            let mut next = player.clone();
            next.play(&turn).unwrap();
            *numbers.entry(next.layout()).or_insert_with(|| {
                players.push(next);
                players.len() - 1
            })
        };
        neighbours.push(player.legal_moves(metric).into_iter().map(after).collect());
        if players.len() > 3000 {
            return None;
        }
    }
    let mut distances: Vec<_> = players.iter().map(|at| at.is_solved().then_some(0)).collect();
    let mut queue: VecDeque<_> = (0..players.len()).filter(|&at| distances[at].is_some()).collect();
    while let Some(at) = queue.pop_front() {
        for &next in &neighbours[at] {
            if distances[next].is_none() {
                distances[next] = distances[at].map(|distance| distance + 1);
                queue.push_back(next);
            }
        }
    }
    Some(players.iter().map(Player::layout).zip(distances).collect())
}

fn bounds_of(puzzle: &Puzzle, metric: Metric, table_size: u64, layouts: &[&Layout]) -> Vec<u32> {
    with_query(metric, 2, |query| {
        let context = &query.context;
        let bounds = Bounds::new(puzzle, metric, table_size, &context.budget, context).unwrap();
        let style = if table_size.is_power_of_two() { Style::Fast } else { Style::Tight };
        let plan = KeyPlan::new(&puzzle.family, Some(&puzzle.start), style);
        let engine = Engine::<WidestKey>::new(plan, metric, None, query.cpu);
        let keys: Vec<_> = layouts.iter().map(|layout| engine.key(&layout.0)).collect();
        let mut found = Vec::new();
        Estimator::new(&engine).each(&bounds, &keys, |_, bound| found.push(bound));
        assert!(found.iter().all(|&bound| bound <= bounds.greatest || bound >= NEVER));
        found
    })
}

#[test]
fn no_bound_exceeds_the_distance() {
    let (mut known, mut all, mut refuted) = (0, 0, 0);
    let puzzles = random::puzzles(7).filter(|(_, puzzle)| puzzle.family.has_goal());
    for ((_, puzzle), &metric) in puzzles.take(360).zip(Metric::ALL.iter().cycle()) {
        let Some(truth) = distances(&puzzle, metric) else { continue };
        println!("{metric}\n{}", crate::formats::to_text(&puzzle));
        assert!(refute(&puzzle).is_none() || truth[0].1.is_none());
        let layouts: Vec<_> = truth.iter().map(|(layout, _)| layout).collect();
        for table_size in [1, 100, 2048, 30_000] {
            let bounds = bounds_of(&puzzle, metric, table_size, &layouts);
            refuted += usize::from(bounds[0] >= NEVER);
            for (&bound, (layout, distance)) in bounds.iter().zip(&truth) {
                let Some(distance) = *distance else { continue };
                assert!(bound <= distance, "{bound} > {distance} in {table_size}: {layout:?}");
                (known, all) = (known + bound, all + distance);
            }
        }
    }
    // Bounds of zero would pass too.
    assert!(3 * known > all && refuted > 10, "{known} of {all}, {refuted} refuted");
}

#[test]
fn a_table_of_every_piece_is_exact() {
    for text in
        ["123\n45.\ngoal:\n123\n45.", "rules: axis\nAAB.\n..B.\nCC..\ngoal:\n..AA\n....\n...."]
    {
        let puzzle: Puzzle = text.parse().unwrap();
        let truth = distances(&puzzle, Metric::Steps).unwrap();
        let layouts: Vec<_> = truth.iter().map(|(layout, _)| layout).collect();
        let bounds = bounds_of(&puzzle, Metric::Steps, 1 << 16, &layouts);
        assert!(bounds.into_iter().map(Some).eq(truth.iter().map(|(_, distance)| *distance)));
    }
}

#[test]
fn a_move_sweeps_no_more_cells_than_are_empty() {
    // Alone on the board, the goal piece would cross it in one move.
    let puzzle: Puzzle = "AAbcdefg\nAAhij..k\ngoal:\n......AA\n......AA".parse().unwrap();
    assert_eq!(bounds_of(&puzzle, Metric::Moves, 1, &[&puzzle.start]), [6]);
}

#[test]
fn more_alike_pieces_than_a_table_holds_still_have_a_bound() {
    let text = "abcd\nefgh\nijkl\nm...\ntarget:\n...a\nbcde\nfghi\njklm";
    let puzzle: Puzzle = text.parse().unwrap();
    assert_eq!(bounds_of(&puzzle, Metric::Steps, 1 << 20, &[&puzzle.start]), [3]);
}

#[test]
fn parity_settles_half_of_all_tile_boards() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (number, left_out) in (0..60).zip(["", "5", "45"].into_iter().cycle()) {
        let mut shuffled = || {
            let mut marks: Vec<_> = "12345.".chars().collect();
            marks.shuffle(&mut random);
            marks
        };
        let rows = |marks: Vec<char>| marks.chunks(2 + number % 2).map(Vec::from).collect();
        let (board, mut goal) = (rows(shuffled()), shuffled());
        goal.iter_mut().filter(|mark| left_out.contains(**mark)).for_each(|mark| *mark = '.');
        let draft = Draft { board, goal: Some((Aim::Goal, rows(goal))), ..Draft::default() };
        let slow = Slow::new(&draft, Metric::Steps);
        let graph = slow.graph(vec![slow.start()], 720).unwrap();
        let is_solvable = graph.states.iter().any(|state| slow.is_goal(state));
        assert_eq!(refute(&draft.check().unwrap()), (!is_solvable).then_some(Proof::Parity));
    }
}

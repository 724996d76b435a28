//! The statistics of a graph, against their definitions.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::slow::Slow;
use super::{TINY, options, random};
use crate::common::error::Limit;
use crate::common::histogram::Histogram;
use crate::explore::{Extras, Graph, Measured, measure};
use crate::puzzle::{Metric, Player, Position, Puzzle};
use crate::search::Tuning;

/// The nodes that `from` reaches along the arcs that `keep` allows.
fn reached(neighbours: &[Vec<usize>], from: usize, keep: impl Fn(usize, usize) -> bool) -> usize {
    let (mut seen, mut waiting) = (vec![false; neighbours.len()], vec![from]);
    while let Some(node) = waiting.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            waiting.extend(neighbours[node].iter().filter(|&&next| keep(node, next)));
        }
    }
    seen.iter().filter(|&&seen| seen).count()
}

#[test]
fn each_measure_matches_its_definition() {
    let mut bridges_seen = 0;
    for ((draft, puzzle), metric) in
        random::puzzles(10).take(150).zip(Metric::ALL.iter().copied().cycle())
    {
        let slow = Slow::new(&draft, metric);
        let Some(graph) = slow.graph(vec![slow.start()], 120) else { continue };
        let (nodes, neighbours) = (graph.states.len(), &graph.neighbours);
        let fast = Graph::new(&puzzle, &options(metric, 2)).unwrap();
        let stats = fast.statistics(&options(metric, 2)).unwrap();
        let last = fast.nodes().end - 1;
        assert_eq!(slow.replay(&fast.route(last)), slow.read(&fast.board(last)));

        let legal = Position::new(puzzle.clone()).legal_moves(metric);
        let mut next: Vec<_> = legal.into_iter().map(|turn| slow.replay(&[turn])).collect();
        let mut expected = slow.neighbours(&slow.start());
        next.sort();
        expected.sort();
        assert_eq!(next, expected);

        let edges = (0..nodes)
            .flat_map(|a| neighbours[a].iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
        let bridges = edges
            .filter(|&edge| reached(neighbours, 0, |a, b| (a.min(b), a.max(b)) != edge) < nodes)
            .count();
        let is_cut = |&cut: &usize| {
            nodes > 1 && reached(neighbours, (cut + 1) % nodes, |_, next| next != cut) < nodes - 1
        };
        assert_eq!(
            (stats.bridges, stats.cut_states),
            (bridges as u64, (0..nodes).filter(is_cut).count() as u64)
        );
        assert_eq!(stats.branching, neighbours.iter().map(Vec::len).collect());
        let fixed = graph.states[0]
            .iter()
            .filter(|piece| graph.states.iter().all(|state| state.contains(piece)));
        assert_eq!(stats.fixed_pieces.len(), fixed.count());
        bridges_seen += bridges;

        let goals: Vec<_> =
            graph.states.iter().filter(|state| slow.is_goal(state)).cloned().collect();
        let back = slow.graph(goals, nodes).unwrap();
        let Some(&farthest) = back.distances.last() else {
            assert_eq!((stats.goal_distances, stats.hardest_start), (None, None));
            continue;
        };
        let to_goal = |state: &_| {
            back.distances[back.states.iter().position(|other| other == state).unwrap()]
        };
        assert_eq!(
            stats.goal_distances,
            Some(back.distances.iter().copied().collect::<Histogram>())
        );
        assert_eq!(to_goal(&slow.read(&stats.hardest_start.unwrap().board)), farthest);
        let on_paths = (0..nodes).filter(|&node| {
            graph.distances[node] + to_goal(&graph.states[node]) == to_goal(&graph.states[0])
        });
        assert_eq!(stats.states_on_optimal_paths, Some(on_paths.count() as u64));
        let closer = neighbours[0]
            .iter()
            .filter(|&&next| to_goal(&graph.states[next]) < to_goal(&graph.states[0]));
        assert_eq!(
            stats.choices.unwrap().first().map_or(0, |choice| choice.closer),
            closer.count()
        );
    }
    assert!(bridges_seen > 50);
}

#[test]
fn statistics_are_the_same_when_they_spill_and_resume() {
    // The first folds, and the second does not.
    for name in ["classic", "pennant"] {
        let (puzzle, folder) = (Puzzle::bundled(name).unwrap(), tempfile::tempdir().unwrap());
        let whole = crate::measure(&puzzle, &options(Metric::Moves, 1)).unwrap();
        let mut stops = 0;
        let resumed = loop {
            let (flag, levels) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
            let options = options(Metric::Moves, 3).work_dir(folder.path()).cancel(flag.clone());
            let options =
                options.progress(move |_| flag.store(levels.fetch_add(1, Relaxed) >= 50, Relaxed));
            let measured = options.run(|mut query| {
                query.context.tuning = Tuning { grain: 64, partition: 1024, ..TINY };
                measure(&puzzle, Extras { routes: true, ..Extras::default() }, &query).unwrap()
            });
            match measured.unwrap() {
                Measured { statistics: Err(limit), .. } => assert_eq!(limit, Limit::Interrupted),
                finished => break finished,
            }
            stops += 1;
            assert!(stops < 20, "it makes no headway");
        };
        assert!(stops >= 4 && folder.path().join("bridges/klotski.manifest").exists());
        assert_eq!((&resumed.statistics, &resumed.routes), (&whole.statistics, &whole.routes));
        let exits = whole.exploration.exit_list().unwrap();
        assert_eq!(whole.routes.len(), exits.len());
        for (&index, route) in &whole.routes {
            let mut player = Player::start(&puzzle);
            route.iter().for_each(|turn| player.play(turn).unwrap());
            assert_eq!(
                (&player.layout().0[..], route.len() as u32),
                (exits.layout(index), exits.distance(index))
            );
        }
    }
}

#[test]
fn the_diameter_is_the_greatest_distance_from_any_layout() {
    let mut longest = 0;
    for ((draft, puzzle), metric) in
        random::puzzles(11).take(200).zip(Metric::ALL.iter().copied().cycle())
    {
        let slow = Slow::new(&draft, metric);
        let Some(graph) = slow.graph(vec![slow.start()], 400) else { continue };
        let distances = |from: usize| {
            let (mut all, mut queue) =
                (vec![None; graph.states.len()], VecDeque::from([(from, 0)]));
            while let Some((node, distance)) = queue.pop_front() {
                if all[node].is_none() {
                    all[node] = Some(distance);
                    queue.extend(graph.neighbours[node].iter().map(|&next| (next, distance + 1)));
                }
            }
            all
        };
        let fast = Graph::new(&puzzle, &options(metric, 1)).unwrap();
        let diameter = fast.diameter(&options(metric, 1)).unwrap();
        assert_eq!(
            (0..graph.states.len()).flat_map(distances).max(),
            Some(Some(diameter.distance))
        );
        let node = |rows| graph.states.iter().position(|state| *state == slow.read(rows)).unwrap();
        assert_eq!(distances(node(&diameter.from))[node(&diameter.to)], Some(diameter.distance));
        assert_eq!(fast.diameter(&options(metric, 8)).unwrap(), diameter);
        longest = longest.max(diameter.distance);
    }
    assert!(longest > 15);
}

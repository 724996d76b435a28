//! Packs and the findings `near` and `overlap`, against the slow search.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::audit::audit;
use super::options;
use super::slow::{Slow, State, mirrored};
use crate::batch::{Batch, Finding};
use crate::census::{Counts, Draw, Filter, Game, Pack, PieceSets, Scarcity};
use crate::puzzle::{Aim, Draft, Metric, Puzzle, drawing};

fn draft(puzzle: &Puzzle) -> Draft {
    let goal = puzzle.goal().map(|rows| (Aim::Goal, drawing(&rows)));
    Draft { rules: puzzle.rules, board: drawing(&puzzle.board()), goal, ..Draft::default() }
}

/// The layouts that are fewer than so many moves from the start.
fn within(draft: &Draft, metric: Metric, moves: u32) -> BTreeSet<State> {
    let slow = Slow::new(draft, metric);
    let (mut seen, mut level) = (BTreeSet::new(), vec![slow.start()]);
    for _ in 0..moves {
        level.retain(|state| seen.insert(state.clone()));
        level = level.iter().flat_map(|state| slow.neighbours(state)).collect();
    }
    seen
}

fn is_shorter(draft: &Draft, metric: Metric, moves: u32) -> bool {
    let slow = Slow::new(draft, metric);
    within(draft, metric, moves).iter().any(|state| slow.is_goal(state))
}

/// Whether one puzzle is too near another that has the same symmetric goal, or its mirror image.
fn is_near(one: &Puzzle, other: &Puzzle, metric: Metric, apart: u32) -> bool {
    let (around, other) = (within(&draft(one), metric, apart), draft(other));
    let images = [Draft { board: mirrored(&other.board), ..other.clone() }, other];
    images.iter().any(|image| around.contains(&Slow::new(image, metric).start()))
}

fn check_par(level: &Puzzle, metric: Metric) {
    let (draft, par) = (draft(level), level.par.unwrap());
    assert!(!is_shorter(&draft, metric, par) && is_shorter(&draft, metric, par + 1), "{draft:?}");
}

fn check_minimal(level: &Puzzle, metric: Metric) {
    for &mark in level.marks.iter().filter(|mark| !level.goal_pieces().contains(mark)) {
        let mut fewer = draft(level);
        fewer.board.iter_mut().flatten().filter(|cell| **cell == mark).for_each(|cell| *cell = '.');
        assert!(is_shorter(&fewer, metric, level.par.unwrap()), "{fewer:?}");
    }
}

fn pars(pack: &Pack) -> Vec<u32> {
    pack.levels.iter().map(|level| level.par.unwrap()).collect()
}

fn causes(pack: &Pack) -> Vec<(String, usize, Scarcity)> {
    pack.shortfalls.iter().map(|it| (it.distances.to_string(), it.missing, it.cause)).collect()
}

fn standard(empty: usize) -> PieceSets {
    let filter = Filter { empty: Some(empty.into()), ..Filter::default() };
    PieceSets::standard(4, 4, None, filter).unwrap()
}

#[test]
fn a_drawn_ramp_is_minimal_and_apart() {
    for &metric in Metric::ALL {
        let draw = Draw::new(12, 6..=11).ramp(true).apart(5).minimal(true).seed(3);
        let pack = standard(3).pack(&draw, &options(metric, 1)).unwrap();
        assert_eq!(pars(&pack), [6, 6, 7, 7, 8, 8, 9, 9, 10, 10, 11, 11]);
        for (at, level) in pack.levels.iter().enumerate() {
            check_par(level, metric);
            check_minimal(level, metric);
            assert!(!pack.levels[..at].iter().any(|other| is_near(level, other, metric, 5)));
        }
        assert_eq!(standard(3).pack(&draw, &options(metric, 8)).unwrap().levels, pack.levels);
    }
}

#[test]
fn the_audit_finds_exactly_the_levels_that_are_too_near() {
    let sets = PieceSets::of(&"BAAC/BAAC/.DE./F..G".parse().unwrap());
    for (&metric, apart) in Metric::ALL.iter().cycle().zip(2..=5) {
        let levels = sets.pack(&Draw::new(14, 2..=3), &options(metric, 2)).unwrap().levels;
        let rows = audit(&levels, Batch::new().apart(apart), &options(metric, 2));
        for (at, row) in rows.iter().enumerate() {
            let near =
                levels[..at].iter().position(|other| is_near(&levels[at], other, metric, apart));
            let expected = Vec::from_iter(near.map(|of| Finding::Near { of: of as u64 + 1 }));
            assert_eq!(row.findings, expected, "row {} in {metric}, {apart} apart", row.row);
        }
        assert!(apart < 4 || rows.iter().any(|row| !row.findings.is_empty()));
    }
}

#[test]
fn a_searched_ramp_is_minimal_and_the_same_on_any_threads() {
    let games = [
        (Game::cars(5, 5).unwrap().walls(1), Metric::Slides, 1),
        (Game::cars(4, 4).unwrap(), Metric::Steps, 0),
        (Game::polyominoes(3, 4).unwrap(), Metric::Moves, 0),
        (Game::polyominoes(4, 3).unwrap().walls(1).empty(3), Metric::Slides, 1),
    ];
    for (game, metric, walls) in games {
        let draw = Draw::new(4, 5..=8).ramp(true).minimal(true).seed(5);
        let pack = game.pack(&draw, &options(metric, 1)).unwrap();
        assert_eq!(pars(&pack), [5, 6, 7, 8], "{game:?}");
        for level in &pack.levels {
            check_par(level, metric);
            check_minimal(level, metric);
            assert_eq!(level.board().concat().matches('#').count(), walls);
        }
        assert_eq!(game.pack(&draw, &options(metric, 8)).unwrap().levels, pack.levels);
    }
}

#[test]
fn the_hardest_that_a_search_finds_have_their_pars() {
    let (game, metric) = (Game::cars(4, 3).unwrap().walls(1), Metric::Slides);
    let pack = game.hardest(1, &options(metric, 2)).unwrap();
    pack.levels.iter().for_each(|level| check_par(level, metric));
    assert!(pack.levels.len() > 2 && pack.levels.is_sorted_by_key(|level| level.marks.len()));
    assert_eq!(game.hardest(1, &options(metric, 3)).unwrap().levels, pack.levels);
}

#[test]
fn a_pack_says_what_it_lacks() {
    let options = options(Metric::Slides, 2);
    let pack = Game::cars(4, 4).unwrap().pack(&Draw::new(4, 6..=9).ramp(true), &options).unwrap();
    assert_eq!(
        (pars(&pack), causes(&pack)),
        (vec![6, 7], vec![("8..9".into(), 2, Scarcity::TooHard(7))])
    );

    // A lone car is one slide from the goal, wherever it starts.
    let lone = Game::cars(4, 4).unwrap().piece_count(1);
    let pack = lone.pack(&Draw::new(2, 1), &options).unwrap();
    assert_eq!((pars(&pack), causes(&pack)), (vec![1], vec![("1".into(), 1, Scarcity::Repeated)]));

    let sets = PieceSets::of(&".AA./.AA./....".parse().unwrap());
    let pack = sets.pack(&Draw::new(5, 1..=2), &options).unwrap();
    assert_eq!(causes(&pack), [("1..2".into(), 2, Scarcity::NoMoreLayouts)]);
    let pack = sets.pack(&Draw::new(2, 1..=2).apart(9), &options).unwrap();
    let near = Scarcity::Rejected {
        near: true,
        not_minimal: false,
        overlapping: false,
        excluded: false,
        tried_all: true,
    };
    assert_eq!(causes(&pack), [("1..2".into(), 1, near)]);

    let open = Draw::new(2, "1..".parse::<Counts>().unwrap()).ramp(true);
    assert_eq!(pars(&sets.pack(&open, &options).unwrap()), [1, 2]);

    let all = Draw::new(usize::MAX, "1,2".parse::<Counts>().unwrap()).each(true);
    assert_eq!(sets.pack(&all, &options).unwrap().levels.len(), 3);
}

#[test]
fn an_empty_range_of_distances_gives_no_levels() {
    let (draw, options) = (Draw::new(2, RangeInclusive::new(5, 3)), options(Metric::Slides, 2));
    let walked = PieceSets::of(&Puzzle::bundled("fifteen-1").unwrap()).pack(&draw, &options);
    for pack in [walked.unwrap(), Game::cars(4, 4).unwrap().pack(&draw, &options).unwrap()] {
        assert!(pack.levels.is_empty());
        assert!(matches!(causes(&pack)[..], [(_, 2, Scarcity::NotFound)]));
    }
}

#[test]
fn the_hardest_level_keeps_a_gate_that_the_start_hides() {
    let open: Puzzle = "A-.\nB..\ngoal:\n..A\n...".parse().unwrap();
    let hidden = open.with_array(&[0, 2, 0, 1, 0, 0]).unwrap();
    assert_eq!(hidden.board(), [".A.", "B.."]);
    let hardest =
        |puzzle| PieceSets::of(puzzle).hardest(&options(Metric::Steps, 1)).unwrap().levels;
    assert_eq!(hardest(&open).len(), 1);
    assert_eq!(hardest(&hidden), hardest(&open));
}

/// The layouts of the solution that klotski gives, each as the lesser of it and its mirror image.
fn footprint(level: &Puzzle, metric: Metric) -> BTreeSet<State> {
    let (draft, solution) = (draft(level), crate::solve(level, &options(metric, 1)).unwrap());
    let (slow, moves) = (Slow::new(&draft, metric), solution.moves().unwrap());
    let last = draft.board[0].len() as i32 - 1;
    let folded = |state: State| {
        let image = state.iter().map(|(name, cells)| {
            let cells: BTreeSet<_> =
                cells.iter().map(|&(row, column)| (row, last - column)).collect();
            (name.map(|_| '*'), Vec::from_iter(cells))
        });
        let own = state.iter().map(|(name, cells)| (name.map(|_| '*'), cells.clone()));
        State::from_iter(image).min(own.collect())
    };
    (0..=moves.len()).map(|made| folded(slow.replay(&moves[..made]))).collect()
}

#[test]
fn the_audit_finds_the_overlaps_that_a_pack_can_avoid() {
    let (sets, metric) = (PieceSets::of(&"BAAC/BAAC/.DE./F..G".parse().unwrap()), Metric::Moves);
    for (draw, is_varied) in
        [(Draw::new(90, 5..=9), false), (Draw::new(20, 5..=9).overlap(50), true)]
    {
        let levels = sets.pack(&draw, &options(metric, 3)).unwrap().levels;
        assert_eq!(sets.pack(&draw, &options(metric, 1)).unwrap().levels, levels);
        let rows = audit(&levels, Batch::new().overlap(50), &options(metric, 2));
        let all = Vec::from_iter(levels.iter().map(|level| footprint(level, metric)));
        for (at, (row, own)) in rows.iter().zip(&all).enumerate() {
            let overlaps = |other: &BTreeSet<_>| {
                2 * own.intersection(other).count() > own.len().min(other.len())
            };
            let first = all[..at]
                .iter()
                .position(overlaps)
                .map(|of| Finding::Overlap { of: of as u64 + 1 });
            assert_eq!(row.findings, Vec::from_iter(first));
        }
        assert!(rows.len() > 10 && rows.iter().all(|row| row.findings.is_empty()) == is_varied);
    }
}

#[test]
fn a_pack_keeps_out_of_the_components_of_another() {
    let options = options(Metric::Moves, 2);
    let components = |pack: &Pack| {
        let rows = audit(&pack.levels, Batch::new().explore(true), &options);
        BTreeSet::from_iter(rows.iter().map(|row| row.component()))
    };
    let (sets, game) = (standard(2), Game::cars(4, 4).unwrap());
    let packs: [&dyn Fn(&Draw) -> Pack; 2] =
        [&|draw| sets.pack(draw, &options).unwrap(), &|draw| game.pack(draw, &options).unwrap()];
    for pack in packs {
        let first = pack(&Draw::new(10, 2..=3));
        let second = pack(&Draw::new(10, 2..=3).exclude(first.levels.clone()));
        assert!(second.levels.len() == 10 && components(&first).is_disjoint(&components(&second)));
    }
}

#[test]
fn a_puzzle_that_is_too_large_for_a_census_gets_levels_from_walks() {
    let roomy =
        "AABBCD./AAEFGH./IJKKLM./NOPQRS./TUVWXY.\ngoal:\n......./.AA..../.AA..../......./.......";
    for model in [Puzzle::bundled("fifteen-1").unwrap(), roomy.parse().unwrap()] {
        let (sets, draw) = (PieceSets::of(&model), Draw::new(6, 1..=3).ramp(true).seed(2));
        let pack = sets.pack(&draw, &options(Metric::Steps, 1).memory(32 << 20)).unwrap();
        // Two layouts are one move from the 15-puzzle's goal, and they may be reflections.
        assert!(pack.is_walked && pars(&pack).ends_with(&[1, 2, 2, 3, 3]), "{:?}", pars(&pack));
        pack.levels.iter().for_each(|level| check_par(level, Metric::Steps));
        assert_eq!(
            sets.pack(&draw, &options(Metric::Steps, 3).memory(32 << 20)).unwrap().levels,
            pack.levels
        );
    }
    let fifteen = Puzzle::bundled("fifteen-1").unwrap();
    let draw = Draw::new(1, 5).exclude([fifteen.clone()]);
    let pack = PieceSets::of(&fifteen).pack(&draw, &options(Metric::Moves, 2)).unwrap();
    assert!(matches!(causes(&pack)[..], [(_, 1, Scarcity::Rejected { excluded: true, .. })]));
}

#[test]
fn walks_that_are_stopped_keep_their_levels() {
    use std::sync::atomic::{AtomicBool, Ordering};

    let flag = std::sync::Arc::new(AtomicBool::new(false));
    let options = options(Metric::Steps, 1).cancel(flag.clone());
    let options =
        options.progress(move |progress| flag.store(progress.done >= 5, Ordering::Relaxed));
    let sets = PieceSets::of(&Puzzle::bundled("fifteen-1").unwrap());
    let pack = sets.pack(&Draw::new(500, 14), &options).unwrap();
    assert_eq!((pack.limit, pars(&pack)), (Some(crate::Limit::Interrupted), vec![14; 5]));
}

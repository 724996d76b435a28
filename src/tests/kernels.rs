//! The special ways to search, against the level loop with the general move generator.

use super::slow::Slow;
use super::{TINY, batch, random, with_query};
use crate::census::{CensusOptions, Draw, Filter, PieceSets};
use crate::engine::{Cpu, KeyPlan, Query, Style, Tiles};
use crate::explore::{Scope, explore};
use crate::formats::{to_json, to_text};
use crate::puzzle::{Aim, Draft, Metric, Puzzle};
use crate::run::memory::Budget;
use crate::run::options::Visited;
use crate::search::Tuning;
use crate::tables::{FamilyCount, Tiler, prefers_sets};

/// Runs `work` by the level loop, and then by sets on several threads and in each instruction set.
fn assert_kernels_agree<T: PartialEq + std::fmt::Debug + Send>(
    metric: Metric,
    work: impl Fn(&Query) -> T + Sync,
) {
    let run = |threads, by_sets, tuning, cpu| {
        with_query(metric, threads, |mut query| {
            (query.context.tuning, query.cpu) = (Tuning { by_sets: Some(by_sets), ..tuning }, cpu);
            work(&query)
        })
    };
    let by_levels = run(1, false, Tuning::default(), Cpu::detect());
    assert_eq!(run(1, true, Tuning::default(), Cpu::Portable), by_levels);
    assert_eq!(run(3, true, TINY, Cpu::detect()), by_levels);
}

#[test]
fn sets_agree_with_the_level_loop_on_random_families() {
    let mut checked = 0;
    for ((_, puzzle), &metric) in random::puzzles(50).take(300).zip(Metric::ALL.iter().cycle()) {
        let suits = with_query(metric, 1, |mut query| {
            query.context.tuning.by_sets = Some(true);
            let tiler = &mut Tiler::new(&[&puzzle.family], 20_000, &query.context);
            FamilyCount::new(&puzzle.family, tiler).is_ok_and(|count| {
                count.layouts < 50_000 && prefers_sets(&count, count.layouts, &query.context)
            })
        });
        if suits {
            println!("{metric}\n{}", to_text(&puzzle));
            let (sets, scope) = (PieceSets::of(&puzzle), CensusOptions::new().components(true));
            assert_kernels_agree(metric, |query| sets.census_with(scope, query).unwrap().sets);
            checked += 1;
        }
    }
    assert!(checked > 60, "{checked}");
}

#[test]
fn sets_explore_as_the_level_loop_does() {
    let boards = ["AA.B/AA../CD../EF.G", "B..C/DAAE/.AA./F..G", "B..C/DEFG/.AA./HAA."];
    // Mirror images of dominoes, where some skeletons and tracks are their own.
    let boards = boards.into_iter().chain(["BAAC/BAAC/D..E/F..G", "BB.CC/D.A.E/F...G"]);
    let boards = boards.flat_map(|board| Metric::ALL.iter().map(|_| board.parse().unwrap()));
    let is_ranked = |puzzle: &Puzzle| {
        let ranked = FamilyCount::worth_ranking(&puzzle.family, &Budget::new(1 << 30));
        ranked.is_some_and(|(count, _)| count.layouts < 50_000)
    };
    let others = random::puzzles(51).map(|(_, puzzle)| puzzle).filter(is_ranked).take(30);
    for (puzzle, &metric) in boards.chain(others).zip(Metric::ALL.iter().cycle()) {
        println!("{metric}\n{}", to_text(&puzzle));
        for scope in [Scope::Counts, Scope::PLAIN] {
            assert_kernels_agree(metric, |query| explore(&puzzle, scope, query).unwrap());
        }
    }
}

#[test]
fn siblings_share_a_search_and_a_table() {
    let sets = PieceSets::standard(4, 4, None, Filter::default()).unwrap();
    let pack = sets.pack(&Draw::new(300, 0..=99), &crate::Options::new()).unwrap().levels;
    let text: String = pack.iter().map(|puzzle| to_json(puzzle) + "\n").collect();
    for &metric in Metric::ALL {
        let scope = CensusOptions::new();
        assert_kernels_agree(metric, |query| sets.census_with(scope, query).unwrap().sets);
        assert_kernels_agree(metric, |query| {
            let (rows, summary) = batch::rows(&text, query).unwrap();
            assert!(summary.looked_up > 0);
            serde_json::to_string(&rows).unwrap()
        });
    }
}

fn draft(board: &str, goal: &str) -> Draft {
    let rows = |text: &str| text.split('/').map(|row| row.chars().collect()).collect();
    Draft { board: rows(board), goal: Some((Aim::Goal, rows(goal))), ..Draft::default() }
}

fn assert_agrees_with_the_slow_search(draft: &Draft, metric: Metric) {
    let (puzzle, slow) = (draft.check().unwrap(), Slow::new(draft, metric));
    let graph = slow.graph(vec![slow.start()], usize::MAX).unwrap();
    for (threads, visited, scope) in [
        (1, Visited::Auto, Scope::Counts),
        (3, Visited::Auto, Scope::Counts),
        (2, Visited::Partitions, Scope::PLAIN),
    ] {
        let found = with_query(metric, threads, |mut query| {
            (query.context.visited, query.context.tuning) = (visited, TINY);
            explore(&puzzle, scope, &query).unwrap()
        });
        assert_eq!(found.layers(), graph.layers());
        assert_eq!(found.edges(), Some(graph.neighbours.concat().len() as u64 / 2));
        assert_eq!(found.solution().optimal(), slow.optimal(&graph));
    }
}

#[test]
fn numbered_tiles_agree_with_the_slow_search() {
    // The last has walls, and few tiles that can move, so that its graph is small.
    for (board, goal) in [
        ("CAB/E.D", "ABC/DE."),
        ("BA/CD/E.", "AB/CD/E."),
        ("ABC#D/E.F##/###GH", "EAB#D/F.C##/###GH"),
    ] {
        assert_agrees_with_the_slow_search(&draft(board, goal), Metric::Moves);
    }
    let nine = draft("ABCDE/FGHI.", "ABCDE/FGH.I").check().unwrap();
    assert!(Tiles::new(&KeyPlan::new(&nine.family, Some(&nine.start), Style::Fast)).is_some());
    let count = |visited| {
        with_query(Metric::Moves, 2, |mut query| {
            query.context.visited = visited;
            explore(&nine, Scope::Counts, &query).unwrap()
        })
    };
    let by_blocks = count(Visited::Auto);
    assert_eq!(by_blocks.layers().iter().sum::<u64>(), (3..=10).product::<u64>());
    assert_eq!(by_blocks, count(Visited::Partitions));
}

#[test]
fn a_piece_that_leaves_the_crop_agrees_with_the_slow_search() {
    let draft = draft(
        "#####.../#BAA#.../#B.C-.../#D..-.../#####.../......../........",
        "......../......../......../......../......../......../AA......",
    );
    let Puzzle { family, start, .. } = &draft.check().unwrap();
    let crop = KeyPlan::new(family, Some(start), Style::Fast).crop;
    assert!(crop.is_some_and(|crop| crop.roamer.is_some()));
    Metric::ALL.iter().for_each(|&metric| assert_agrees_with_the_slow_search(&draft, metric));
}

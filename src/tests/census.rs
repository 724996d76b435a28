//! Censuses and draws of given pieces, against the slow search from every arrangement.

use std::collections::{BTreeSet, HashMap};

use super::slow::{Slow, State, shifted};
use super::{TINY, options, random, with_query};
use crate::census::{CensusOptions, Counts, Draw, Filter, PieceSets, SetResult};
use crate::piece_sets::PieceSet;
use crate::puzzle::{Aim, Cell, Draft, Metric, Puzzle, Size, drawing};

/// Every arrangement of the pieces, unless there are more than `most` at some point.
fn arrangements(slow: &Slow, most: usize) -> Option<BTreeSet<State>> {
    let mut all = BTreeSet::from([State::new()]);
    let (height, width) = (slow.draft.board.len() as i32, slow.draft.board[0].len() as i32);
    let mut pieces: Vec<_> = slow.start().into_iter().collect();
    pieces.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
    for (name, cells) in pieces {
        let places = (0..height * width)
            .map(|cell| shifted(&cells, (cell / width - cells[0].0, cell % width - cells[0].1)));
        let places: Vec<_> = places.filter(|place| slow.fits(&State::new(), name, place)).collect();
        let add = |state: &State| {
            let fitting = places.iter().filter(|place| slow.fits(state, name, place));
            fitting
                .map(|place| state.iter().cloned().chain([(name, place.clone())]).collect())
                .collect::<Vec<State>>()
        };
        all = Some(all.iter().flat_map(add).collect::<BTreeSet<_>>())
            .filter(|all| all.len() <= most)?;
    }
    Some(all)
}

fn check(slow: &Slow, mut all: BTreeSet<State>, result: &SetResult) {
    let back = slow
        .graph(all.iter().filter(|state| slow.is_goal(state)).cloned().collect(), usize::MAX)
        .unwrap();
    let distances: HashMap<_, _> =
        back.states.iter().zip(back.distances.iter().map(|&distance| distance as u32)).collect();
    assert_eq!(
        (result.totals.layouts, result.totals.distances.counts()),
        (all.len() as u64, &back.layers()[..])
    );
    assert!(
        result.totals.hardest.iter().all(
            |hardest| distances[&slow.read(&hardest.board)] as usize == back.layers().len() - 1
        )
    );

    let mut components = Vec::new();
    while let Some(state) = all.first() {
        let states = slow.graph(vec![state.clone()], usize::MAX).unwrap().states;
        components.push((
            states.len() as u64,
            states.iter().filter_map(|state| distances.get(state).copied()).max(),
        ));
        states.iter().for_each(|state| assert!(all.remove(state)));
    }
    components.sort_unstable_by(|a, b| b.cmp(a));
    let listed = result.component_list.as_ref().unwrap();
    assert_eq!(
        listed.iter().map(|component| (component.size, component.distance)).collect::<Vec<_>>(),
        components
    );
    assert!(listed.iter().all(
        |component| distances.get(&slow.read(&component.board)).copied() == component.distance
    ));
    assert_eq!(
        (result.totals.components, result.totals.largest_component),
        (components.len() as u64, components[0].0)
    );
}

#[test]
fn any_pieces_agree_with_the_slow_search() {
    let mut checked = 0;
    for ((draft, puzzle), metric) in
        random::puzzles(20).take(150).zip(Metric::ALL.iter().copied().cycle())
    {
        let slow = Slow::new(&draft, metric);
        let Some(all) = arrangements(&slow, 1200) else { continue };
        println!("{}", crate::formats::to_text(&puzzle));
        let run = |threads, list, tuning| {
            with_query(metric, threads, |mut query| {
                query.context.tuning = tuning;
                PieceSets::of(&puzzle)
                    .census_with(CensusOptions::new().components(list), &query)
                    .unwrap()
            })
        };
        let census = run(1, true, Default::default());
        check(&slow, all, &census.sets[0]);
        assert_eq!(run(8, false, TINY).totals, census.totals);
        checked += 1;
    }
    assert!(checked > 60);
}

#[test]
fn small_sets_of_the_4x6_board_agree_with_the_slow_search() {
    let (size, goal) = (Size { width: 4, height: 6 }, Cell(17));
    let only = |count: usize| Some(Counts::from(count));
    for (tall, wide, small) in [(0, 0, 1), (1, 1, 0), (0, 0, 18), (0, 9, 0)] {
        let filter =
            Filter { tall: only(tall), wide: only(wide), small: only(small), ..Filter::default() };
        let (sets, scope) =
            (PieceSets::standard(4, 6, None, filter).unwrap(), CensusOptions::new());
        let census = sets.census(scope.components(true), &options(Metric::Moves, 2)).unwrap();
        let (board, end) = (
            drawing(&census.sets[0].component_list.as_ref().unwrap()[0].board),
            drawing(&PieceSet::bare(size, goal).board()),
        );
        let draft = Draft { board, goal: Some((Aim::Goal, end)), ..Draft::default() };
        let slow = Slow::new(&draft, Metric::Moves);
        // Putting many alike pieces down one by one is too slow, so these list their own layouts.
        let listed = census.sets[0]
            .component_list
            .iter()
            .flatten()
            .map(|component| slow.read(&component.board));
        let reachable =
            || slow.graph(listed.collect(), usize::MAX).unwrap().states.into_iter().collect();
        check(&slow, arrangements(&slow, 4000).unwrap_or_else(reachable), &census.sets[0]);
    }
}

fn draw(
    sets: &PieceSets,
    seed: u64,
    count: usize,
    distances: &str,
    threads: usize,
) -> Vec<Vec<String>> {
    let draw = Draw::new(count, distances.parse::<Counts>().unwrap()).seed(seed);
    let pack = sets.pack(&draw, &options(Metric::Moves, threads)).unwrap().levels;
    pack.iter().map(Puzzle::board).collect()
}

#[test]
fn a_draw_is_uniform_over_mirror_classes() {
    // Of the 12 places of the square beside a solved 2x2, 6 differ by more than a reflection.
    let sets = PieceSets::of(&"B.../..../.AA./.AA.".parse().unwrap());
    assert_eq!(draw(&sets, 0, 100, "0", 1).len(), 6);
    let mut times = HashMap::<_, u32>::new();
    (0..600).for_each(|seed| *times.entry(draw(&sets, seed, 1, "0", 1)).or_default() += 1);
    assert!(times.len() == 6 && times.values().all(|times| (70..130).contains(times)), "{times:?}");
}

#[test]
fn a_draw_is_the_same_on_any_threads_and_hides_no_gate() {
    let filter = Filter { empty: Some(2.into()), ..Filter::default() };
    let sets = PieceSets::standard(4, 4, None, filter).unwrap();
    assert_eq!(draw(&sets, 7, 30, "5..", 1), draw(&sets, 7, 30, "5..", 8));
    let gated = PieceSets::of(&"AB.\n#-#\n...\ngoal:\n...\n...\n..A".parse().unwrap());
    let boards = draw(&gated, 0, 100, "0..", 2);
    assert!(boards.len() > 10 && boards.iter().all(|board| board[1] == "#-#"));
}

use std::io::Cursor;

use super::{random, with_query};
use crate::analysis::{Query, solve};
use crate::batch::{Request, Row, RowStatus, Sink, StoredRow, run};
use crate::census::{Counts, Draw, PieceSet, Survey, Tabulator, generate};
use crate::error::Stop;
use crate::formats::{records, to_json};
use crate::memory::Budget;
use crate::puzzle::{Metric, Puzzle};
use crate::shard::Shard;

impl Sink for Vec<Row> {
    type Error = Stop;

    fn push(&mut self, entry: StoredRow) -> Result<(), Stop> {
        Vec::push(self, entry.row);
        Ok(())
    }

    fn idle(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}

pub fn rows(text: &str, query: &Query) -> Result<Vec<Row>, Stop> {
    let request = Request {
        solutions: true,
        explore: false,
        pictures: true,
        timeout: None,
        memory: None,
        shard: Shard::WHOLE,
    };
    let mut rows = Vec::new();
    run(
        records("pack", Cursor::new(text.to_owned()), Default::default()),
        request,
        false,
        query,
        &mut rows,
    )?;
    Ok(rows)
}

#[test]
fn a_table_gives_what_a_search_gives() {
    let mut checked = 0;
    for ((_, puzzle), metric) in random::puzzles(30).take(200).zip(Metric::ALL.into_iter().cycle())
    {
        with_query(metric, 2, |query| {
            let counted = Tabulator::new(&puzzle.family, 1 << 14, &query.context.budget);
            let Some(counted) = counted
                .ok()
                .filter(|counted| counted.layouts() < 20_000 && puzzle.family.has_goal())
            else {
                return;
            };
            let looked_up =
                counted.build(&query.context.budget, &query).unwrap().solve(&puzzle, true);
            let searched = solve(&puzzle, &query).unwrap();
            assert_eq!((looked_up.status, looked_up.moves), (searched.status, searched.moves));
            checked += 1;
        });
    }
    assert!(checked > 80);
}

#[test]
fn sharing_threads_and_memory_change_no_row() {
    let classic = Puzzle::bundled("classic").unwrap();
    let puzzles: Vec<_> = with_query(Metric::Moves, 2, |query| {
        let survey =
            Survey::new(vec![PieceSet::of(&classic)], Shard::WHOLE, &query.context.budget).unwrap();
        let draw = Draw { seed: 1, count: 40, pools: vec![Counts(vec![0..=99])] };
        generate(&survey, &draw, &query, &|_| {})
            .unwrap()
            .iter()
            .map(|layout| classic.with_board(&layout.board))
            .collect()
    });
    let text: String = puzzles.iter().map(|puzzle| to_json(puzzle) + "\n").collect();
    for (threads, kilobytes, max_states) in
        [(1, 1 << 20, None), (8, 1 << 20, None), (8, 700, None), (2, 1 << 20, Some(3000))]
    {
        with_query(Metric::Moves, threads, |mut query| {
            query.context.max_states = max_states;
            let alone: Vec<_> =
                puzzles.iter().map(|puzzle| solve(puzzle, &query).unwrap()).collect();
            query.context.budget = Budget::new(kilobytes << 10);
            let rows = rows(&text, &query).unwrap();
            assert_eq!(rows.len(), alone.len());
            for (row, alone) in rows.into_iter().zip(alone) {
                assert_eq!(
                    (row.status, row.worked.unwrap().solution),
                    (RowStatus::from(alone.status), alone.moves)
                );
            }
        });
    }
}

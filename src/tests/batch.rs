use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{options, random, with_query};
use crate::batch::{Batch, Row, RowStatus, Summary};
use crate::census::{Draw, PieceSets};
use crate::common::error::Error;
use crate::engine::Query;
use crate::formats::{chunks, records, to_json, to_text};
use crate::puzzle::{Cell, Metric, Position, Puzzle};
use crate::report::{RowFormat, RowWriter};
use crate::run::memory::Budget;
use crate::run::options::Options;
use crate::solve::solve;
use crate::tables::DistanceTable;

pub fn rows(text: &str, query: &Query) -> Result<(Vec<Row>, Summary), Error> {
    let records = Box::new(chunks("pack", Cursor::new(text.to_owned()), Default::default()));
    let (batch, mut rows) = (Batch::new().solutions(true).boards(true), Vec::new());
    let summary = batch.run_with(records, None, &Options::new(), query, &mut rows)?;
    Ok((rows, summary))
}

#[test]
fn a_table_gives_what_a_search_gives() {
    let mut checked = 0;
    for ((_, puzzle), &metric) in random::puzzles(30).take(200).zip(Metric::ALL.iter().cycle()) {
        let options = options(metric, 2);
        let table = match DistanceTable::new(&puzzle, &options.clone().max_states(20_000)) {
            Ok(table) => table,
            Err(Error::NoGoal | Error::Stopped(crate::Limit::States)) => continue,
            Err(error) => panic!("{error}"),
        };
        // From the start, and from wherever the last of the legal moves leads.
        let mut position = Position::new(puzzle);
        for _ in 0..2 {
            let puzzle = position.to_puzzle();
            let hint = crate::hint(&puzzle, &options).unwrap();
            assert_eq!(table.solution(&puzzle).unwrap().as_deref(), hint.solution().moves());
            assert_eq!(table.best_moves(&puzzle).unwrap(), hint.next());
            position
                .legal_moves(metric)
                .pop()
                .into_iter()
                .for_each(|turn| position.play(turn).unwrap());
        }
        let other = Puzzle::bundled("classic").unwrap();
        assert!(matches!(table.distance(&other), Err(Error::OtherFamily)));
        checked += 1;
    }
    assert!(checked > 80);
}

#[test]
fn tables_threads_and_memory_change_no_row() {
    let sets = PieceSets::of(&Puzzle::bundled("classic").unwrap());
    let puzzles = sets.pack(&Draw::new(40, 0..=99).seed(1), &Options::new()).unwrap().levels;
    let text: String = puzzles.iter().map(|puzzle| to_json(puzzle) + "\n").collect();
    // The family has 65,880 layouts, so the last two cases leave no room for its table.
    for (threads, kilobytes, max_states, has_table) in [
        (1, 1 << 20, None, true),
        (8, 1 << 20, None, true),
        (8, 700, None, false),
        (2, 1 << 20, Some(3000), false),
    ] {
        with_query(Metric::Moves, threads, |mut query| {
            query.context.max_states = max_states;
            let alone: Vec<_> = puzzles
                .iter()
                .map(|puzzle| solve(puzzle, &query, Default::default()).unwrap())
                .collect();
            query.context.budget = Budget::new(kilobytes << 10);
            let (rows, summary) = rows(&text, &query).unwrap();
            assert_eq!(
                (rows.len(), summary.looked_up > 0),
                (alone.len(), has_table),
                "{kilobytes}"
            );
            for (row, alone) in rows.into_iter().zip(alone) {
                let moves = alone.route.as_ref().map(|route| &route.moves[..]);
                assert_eq!((row.status, row.solution()), (RowStatus::from(alone.status), moves));
            }
        });
    }
}

#[test]
fn a_batch_reports_its_progress() {
    let done = Arc::new(AtomicU64::new(0));
    let seen = done.clone();
    let options = Options::new().progress(move |progress| seen.store(progress.done, Relaxed));
    let pack = records("pack", &b"1A9BF0C\n1A9BF0C\n1A9BF0C\n"[..], Default::default());
    Batch::new().run(pack, &options, &mut Vec::new()).unwrap();
    assert_eq!(done.load(Relaxed), 3);
}

#[test]
fn rows_that_the_workers_print_are_those_of_the_writer() {
    // Codes of one family, of both kinds and with repeats, among lines that are something else.
    let sets = PieceSets::of(&Puzzle::bundled("classic").unwrap());
    let levels = sets.pack(&Draw::new(80, 0..=99).seed(2), &Options::new()).unwrap().levels;
    let mut lines =
        Vec::from_iter(levels.iter().flat_map(|it| [it.code(), it.short_code()]).flatten());
    let boards = levels[..20].iter().map(|it| it.board());
    lines.extend(boards.flat_map(|rows| [rows.concat(), rows.join("/")]));
    let others =
        ["1A9BF0C", "1A9BFFC", "ABBC/ABBC/DEEF/DGHF/I..J", "123456780", "; remark", "1EFA9C0"];
    lines.extend(others.map(String::from));
    let text = (lines.join("\n") + "\n").repeat(100);
    for (format, threads) in [(RowFormat::Csv, 1), (RowFormat::Json, 8), (RowFormat::Jsonl, 2)] {
        let summary = printed_as_written(&text, Batch::new(), format, threads);
        assert!(summary.looked_up > 8000 && summary.count(RowStatus::Invalid) == 200);
    }
}

/// Checks the rows that workers print from chunks against those of records that are read one by one.
fn printed_as_written(text: &str, batch: Batch, format: RowFormat, threads: usize) -> Summary {
    let options = Options::new().threads(threads);
    let input = || Cursor::new(text.to_owned());
    let [mut printed, mut written] = [Vec::new(), Vec::new()];
    let mut writer = RowWriter::new(&mut printed, format, batch);
    let pack = chunks("pack", input(), Default::default());
    let summary = batch.run(pack, &options, &mut writer).unwrap();
    writer.finish().unwrap();

    let (pack, mut rows) = (records("pack", input(), Default::default()), Vec::new());
    let expected = batch.run(pack, &options, &mut rows).unwrap();
    let mut writer = RowWriter::new(&mut written, format, batch);
    rows.iter().for_each(|row| writer.write(row).unwrap());
    writer.finish().unwrap();
    let [printed, written] = [printed, written].map(|bytes| String::from_utf8(bytes).unwrap());
    printed.lines().zip(written.lines()).for_each(|(a, b)| assert_eq!(a, b));
    assert_eq!(printed.len(), written.len());
    assert!(
        summary.statuses().eq(expected.statuses()) && summary.findings().eq(expected.findings())
    );
    summary
}

/// Layouts of the puzzle's family, whether or not it can reach them.
fn scattered(puzzle: &Puzzle, random: &mut ChaCha8Rng) -> Vec<Puzzle> {
    let family = &puzzle.family;
    let mut scatter = || {
        let (mut taken, mut corners) = (Vec::new(), Vec::new());
        for kind in family.pieces() {
            let is_free = |&at: &Cell| kind.shape.cells(at).all(|cell| !taken.contains(&cell));
            corners.push(family.places(kind).filter(is_free).choose(random)?);
            taken.extend(kind.shape.cells(*corners.last()?));
        }
        Some(Puzzle { start: family.layout(corners), ..puzzle.clone() })
    };
    (0..400).filter_map(|_| scatter()).take(30).collect()
}

#[test]
fn plain_records_give_the_rows_that_the_notations_give() {
    let random = &mut ChaCha8Rng::seed_from_u64(5);
    let is_small = |puzzle: &Puzzle| puzzle.family.size.area() <= 12 && puzzle.family.has_goal();
    let others = random::puzzles(31).map(|(_, puzzle)| puzzle).filter(is_small).take(20);
    let usual = ["AABC/AA../DE.F", "AABC/AABC/DD.E/.FFE", "ABBC/ABBC/DEEF/DGHF/I..J"];
    let usual = usual.map(|text| text.parse::<Puzzle>().unwrap()).into_iter();
    let (mut exact, mut objects, mut table, mut list) =
        <(String, String, String, String)>::default();
    let (mut written, mut grids, mut tiles, mut cars) =
        <(String, String, String, String)>::default();
    for puzzle in others.chain(usual.clone()) {
        let all = scattered(&puzzle, random);
        exact += &String::from_iter(all.iter().map(|it| to_json(it) + "\n")).repeat(30);
        let name = |(at, it): (usize, &Puzzle)| Puzzle {
            name: ["", "a: b", "x = [1]", "横"].get(at % 6).map(|&name| name.into()),
            par: Some(at as u32).filter(|par| par % 3 == 0),
            ..it.clone()
        };
        let texts = all.iter().enumerate().map(|it| to_text(&name(it)) + "\n");
        written += &String::from_iter(texts).repeat(30);
    }
    for at in 0..200 {
        let mut digits = Vec::from_iter("012345678".chars().map(String::from));
        digits.shuffle(random);
        tiles += &(digits.join([" ", ""][at % 2]) + "\n");
        let mut cells = [b"o."[at % 2]; 36];
        let (red, other) = (random.random_range(1..3) * 6 + at % 5, random.random_range(0..30));
        (cells[other], cells[other + 6], cells[[35, 17][at / 100]]) = (b'B', b'B', b'x');
        cells[red..red + 2].fill(b"AAX"[at % 7 % 3]);
        cells.iter_mut().filter(|cell| at % 4 == 1 && **cell == b'x').for_each(|it| *it = b'.');
        cars += &format!("{}{}\n", ["", "4 "][at % 3 / 2], str::from_utf8(&cells).unwrap());
    }
    for (at, puzzle) in usual.flat_map(|it| scattered(&it, random)).enumerate() {
        let (rows, code) = (puzzle.board(), puzzle.code());
        let board = code.filter(|_| at % 2 == 0).unwrap_or_else(|| rows.join("/"));
        let name = ["", "level 1", " ", " a ", "'=1", "横", "null"][at % 7];
        let (par, metric) = (at % 9, ["moves", "moves", "moves", "steps"][at % 4]);
        objects += &match at % 3 {
            0 => format!(r#"{{"board": "{board}"}}"#),
            1 => format!(r#"{{"name": "{name}", "board": {rows:?}, "par": {par}}}"#),
            _ => format!(
                r#"{{"board":"{board}","name":"{name}","par":{par},"par_metric":"{metric}"}}"#
            ),
        };
        objects += "\n";
        table += &format!("{name},{board},x,{}\n", ["", "3", "4.0", " 5", "many"][at % 5]);
        list += &format!("{board}\n");
        grids += &(rows.join("\n") + "\n\n");
        let retype = |row: &String| {
            let row = if at % 3 == 0 { row.clone() } else { row.to_lowercase() };
            let row = row.replace('.', [".", "0", "@", "_"][at % 4]);
            Vec::from_iter(row.chars().map(String::from)).join(["", " "][at % 5 / 3])
        };
        let rows = Vec::from_iter(rows.iter().map(retype));
        objects += &format!("{{\"board\": {rows:?}}}\n");
        list += &(rows.join("/") + "\n");
        grids += &(rows.join("\n") + "\n\n");
    }
    let table = format!("name,board,author,par\n{}", table.repeat(200));
    let lists = [objects, list, grids, tiles, cars].map(|text| text.repeat(200));
    let framed = "FFFFFF\nFAA..F\nFAA..F\nF....F\nFF..FF\n\n".repeat(20_000)
        + "F F F F F F\nF A A . . F\nF A A . . F\nF . . . . F\nF F . . F F\n\nname: last\nAA.\nAA.\n";
    for text in [exact, written, table, framed].into_iter().chain(lists) {
        for batch in [Batch::new(), Batch::new().solutions(true)] {
            let Summary { looked_up, rows, .. } =
                printed_as_written(&text, batch, RowFormat::Jsonl, 2);
            assert!(looked_up > rows / 3, "{looked_up} of {rows}");
        }
    }
}

//! What the audit of a batch finds.

use super::random;
use super::slow::mirrored;
use crate::batch::{Batch, Finding, Row, RowStatus};
use crate::common::error::Limit;
use crate::formats::{records, to_json};
use crate::puzzle::{Draft, Drawing, Metric, Puzzle, drawing};
use crate::run::options::Options;

fn rows(text: String, batch: Batch, options: &Options) -> Vec<Row> {
    let records = records("pack", std::io::Cursor::new(text), Default::default());
    let mut rows = Vec::new();
    batch.run(records, options, &mut rows).unwrap();
    rows
}

/// The rows of a batch that reads these puzzles from a file.
pub fn audit(puzzles: &[Puzzle], batch: Batch, options: &Options) -> Vec<Row> {
    rows(puzzles.iter().map(|puzzle| to_json(puzzle) + "\n").collect(), batch, options)
}

fn audit_drafts(drafts: &[Draft], batch: Batch, options: &Options) -> Vec<Row> {
    audit(&Vec::from_iter(drafts.iter().map(|draft| draft.check().unwrap())), batch, options)
}

fn redrawn(draft: &Draft, change: fn(&Drawing) -> Drawing) -> Draft {
    let goal = draft.goal.as_ref().map(|(aim, rows)| (*aim, change(rows)));
    Draft { board: change(&draft.board), goal, ..draft.clone() }
}

fn upside_down(rows: &Drawing) -> Drawing {
    rows.iter().rev().cloned().collect()
}

fn transposed(rows: &Drawing) -> Drawing {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

/// A draft and its seven reflections and rotations.
fn images(draft: Draft) -> Vec<Draft> {
    let mut images = vec![draft];
    for change in [mirrored, upside_down, transposed] {
        images.extend(images.clone().iter().map(|image| redrawn(image, change)));
    }
    images
}

#[test]
fn every_image_of_a_puzzle_is_its_duplicate() {
    let mut squares = 0;
    for (draft, _) in random::puzzles(40).filter(|(draft, _)| draft.goal.is_some()).take(150) {
        squares += usize::from(draft.board.len() == draft.board[0].len());
        let images = images(draft);
        for row in &audit_drafts(&images, Batch::new(), &Options::new().max_states(1))[1..] {
            assert_eq!(row.findings.last(), Some(&Finding::Duplicate { of: 1 }), "{:?}", images[0]);
        }
    }
    assert!(squares > 15);
}

#[test]
fn every_image_of_every_layout_has_the_same_component() {
    let (mut seen, mut moved) = (std::collections::BTreeSet::new(), 0);
    let puzzles = random::puzzles(42).filter(|(draft, _)| draft.goal.is_some());
    for (number, (draft, puzzle)) in puzzles.take(80).enumerate() {
        let Ok(graph) = crate::Graph::new(&puzzle, &Options::new().max_states(500)) else {
            continue;
        };
        let last = graph.nodes().end - 1;
        if puzzle.family.hides_gate(&graph.layout(last).0) {
            continue;
        }
        let board = drawing(&graph.board(last));
        let drafts = [vec![draft.clone()], images(Draft { board, ..draft })].concat();
        let explore = |metric| {
            audit_drafts(&drafts, Batch::new().explore(true), &Options::new().metric(metric))
        };
        let rows = [explore(Metric::Steps), explore(Metric::ALL[number % 2])].concat();
        assert!(rows.iter().all(|row| row.component() == rows[0].component()), "{:?}", drafts[0]);
        moved += usize::from(rows[1].findings.contains(&Finding::SameComponent { of: 1 }));
        seen.insert(rows[0].component().unwrap());
    }
    assert!(moved > 25 && seen.len() > 40, "{moved} moved, {} components", seen.len());
}

#[test]
fn tiles_of_the_other_parity_are_another_component() {
    let text = ["AB/C.", "AB/.C", "BA/C."]
        .map(|board| format!(r#"{{"board": "{board}", "goal": "AB/C."}}"#));
    let rows = rows(text.join("\n"), Batch::new().explore(true), &Options::new());
    assert_eq!(rows[1].findings, [Finding::SameComponent { of: 1 }]);
    assert_eq!(rows[2].findings, [Finding::Unsolvable]);
}

#[test]
fn a_par_is_checked_in_its_own_metric() {
    let line = |par| {
        format!(r#"{{"board": "ABBC/ABBC/DEEF/DGHF/I..J", "par": {par}, "par_metric": "steps"}}"#)
    };
    // So many that tables take over, in both metrics.
    let text = Vec::from_iter([116, 81].repeat(30).into_iter().map(line)).join("\n");
    for row in rows(text, Batch::new(), &Options::new()) {
        assert_eq!((row.optimal, row.par_optimal), (Some(81), Some(116)));
        assert_eq!(row.findings.contains(&Finding::WrongPar), row.par == Some(81));
    }
    let stopped =
        rows([3, 116].map(line).join("\n"), Batch::new(), &Options::new().max_states(1000));
    assert_eq!(stopped[0].findings, [Finding::WrongPar]);
    assert_eq!(stopped[1].findings, [Finding::Duplicate { of: 1 }]);
}

#[test]
fn a_missing_goal_is_a_finding_unless_the_batch_explores() {
    let findings = |batch| rows("AB./CC.".into(), batch, &Options::new()).remove(0).findings;
    assert_eq!(findings(Batch::new()), [Finding::NoGoal]);
    assert_eq!(findings(Batch::new().explore(true)), []);
}

#[test]
fn an_optimum_outlasts_a_limit_on_the_rest_of_the_graph() {
    let text = r#"{"board": "ABBC/ABBC/DEEF/DGHF/I..J", "par": 90}"#;
    let row = rows(text.into(), Batch::new().statistics(true), &Options::new().max_states(24_500))
        .remove(0);
    assert_eq!(
        (row.status, row.limit, row.optimal),
        (RowStatus::Limit, Some(Limit::States), Some(81))
    );
    assert_eq!(row.findings, [Finding::WrongPar]);
}

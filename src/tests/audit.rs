//! What the audit of a batch finds.

use super::random;
use crate::batch::{Batch, Finding, Row};
use crate::formats::{records, to_json};
use crate::puzzle::{Draft, Drawing};
use crate::run::options::Options;

fn audited(drafts: &[Draft]) -> Vec<Row> {
    let text: String = drafts.iter().map(|draft| to_json(&draft.check().unwrap()) + "\n").collect();
    let records = records("pack", std::io::Cursor::new(text), Default::default());
    let mut rows = Vec::new();
    Batch::new().run(records, &Options::new().max_states(1), &mut rows).unwrap();
    rows
}

fn redrawn(draft: &Draft, change: fn(&Drawing) -> Drawing) -> Draft {
    let goal = draft.goal.as_ref().map(|(aim, rows)| (*aim, change(rows)));
    Draft { board: change(&draft.board), goal, ..draft.clone() }
}

fn mirrored(rows: &Drawing) -> Drawing {
    rows.iter().map(|row| row.iter().rev().copied().collect()).collect()
}

fn upside_down(rows: &Drawing) -> Drawing {
    rows.iter().rev().cloned().collect()
}

fn transposed(rows: &Drawing) -> Drawing {
    (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()).collect()
}

#[test]
fn every_image_of_a_puzzle_is_its_duplicate() {
    let mut squares = 0;
    for (draft, _) in random::puzzles(40).filter(|(draft, _)| draft.goal.is_some()).take(150) {
        let is_square = draft.board.len() == draft.board[0].len();
        let mut images = vec![draft];
        for change in
            [mirrored, upside_down, transposed].into_iter().take(2 + usize::from(is_square))
        {
            images.extend(images.clone().iter().map(|image| redrawn(image, change)));
        }
        for row in &audited(&images)[1..] {
            assert_eq!(row.findings.last(), Some(&Finding::Duplicate { of: 1 }), "{:?}", images[0]);
        }
        squares += usize::from(is_square);
    }
    assert!(squares > 15);
}

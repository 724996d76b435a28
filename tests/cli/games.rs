//! Whole games and packs, as a user meets them.

use serde_json::Value;

use crate::shell::Shell;

fn each(list: &Value, field: &str) -> Vec<u64> {
    list.as_array().unwrap().iter().map(|item| item[field].as_u64().unwrap()).collect()
}

#[test]
fn each_hardest_puzzle_is_input_for_solve() {
    let shell = Shell::new();
    for (game, metric, hardest) in
        [("5x5 --pieces cars", "slides", 20), ("3x4 --pieces polyominoes", "moves", 43)]
    {
        let puzzles = shell.json(&format!("census --board {game} -m {metric}"))["by_count"].take();
        assert_eq!(each(&puzzles, "distance").into_iter().max(), Some(hardest));
        shell.write("hardest.json", puzzles.to_string());
        let rows = shell.json(&format!("batch hardest.json -m {metric}"));
        assert_eq!(each(&rows, "optimal"), each(&puzzles, "distance"));
    }
}

#[test]
fn a_game_that_is_stopped_says_how_far_it_came_and_writes_no_file() {
    let shell = Shell::new();
    // No machine finishes this game.
    let command = "census --board 7x7 --pieces cars -o out.json";
    for (limit, name) in [("--timeout 200ms", "time"), ("--memory 12M", "memory")] {
        let ran = shell.run(&format!("{command} {limit}"));
        ran.refuses(3, " tasks");
        assert_eq!((&ran.json()["status"], &ran.json()["limit"]), (&"limit".into(), &name.into()));
        assert!(!shell.path("out.json").exists());
    }
}

#[test]
fn a_work_folder_serves_one_slice_of_one_game() {
    let shell = Shell::new();
    let command = "census --board 3x3 --pieces polyominoes --work-dir work";
    let first = shell.json(command);
    let again = shell.run(&format!("{command} -f json"));
    assert!(again.json() == first && again.out.contains("\"expanded\":0"), "{again:?}");
    shell.run(&format!("{command} --empty 2")).refuses(2, "its slice is");
}

#[test]
fn a_pack_of_pieces_reads_back_and_passes_its_audit() {
    let shell = Shell::new();
    let command = "generate --board 6x6 --pieces cars -m slides -d 4..8 -n 5 --ramp --walls 0..2";
    assert_eq!(shell.run(&format!("{command} -f pieces -o pack.json")).status, Some(0));
    let rows = shell.json("batch pack.json -m slides --explore --apart 4 --strict");
    assert_eq!(each(&rows, "optimal"), [4, 5, 6, 7, 8]);
    assert_eq!(shell.run("convert pack.json -f pieces").out, shell.read("pack.json"));
    assert_eq!(
        shell.run("convert pack.json -f json").out,
        shell.run(&format!("{command} -f json")).out
    );
}

#[test]
fn only_the_chosen_findings_fail_an_audit() {
    let shell = Shell::new();
    let command = "batch classic ABBC/ABBC/DEEF/D..F/IGHJ --apart 3";
    for (options, status) in [
        ("-q", 0),
        ("--strict", 1),
        ("--strict --findings wrong_par,duplicate", 0),
        ("--findings near", 1),
    ] {
        assert_eq!(shell.run(&format!("{command} {options}")).status, Some(status), "{options}");
    }
}

#[test]
fn a_row_has_the_statistics_of_explore() {
    let shell = Shell::new();
    let (row, explored) =
        (shell.json("batch pennant --stats")[0].take(), shell.json("explore pennant --stats"));
    for field in ["hardest_start", "goal_distances", "bottlenecks", "choices", "bridges", "states"]
    {
        assert!(!row[field].is_null() && row[field] == explored[field], "{field}");
    }
}

#[test]
fn the_diameters_of_the_classic_and_the_pennant() {
    let shell = Shell::new();
    for (puzzle, distance) in [("classic", 145), ("classic -m steps", 190), ("pennant", 105)] {
        assert_eq!(
            shell.json(&format!("explore {puzzle} --diameter"))["diameter"]["distance"],
            distance
        );
    }
}

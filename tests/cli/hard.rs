//! What the command says of a puzzle that it cannot finish.

use serde_json::Value;

use crate::shell::{Shell, finish, signal};

const TILES: &str = include_str!("../../data/twenty-four.txt");

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("tiles.txt", TILES);
    shell
}

/// Checks that `best` is a solution and lies above the length ruled out, and returns its length.
fn check_best(shell: &Shell, answer: &Value) -> u64 {
    assert!(answer["optimal"].is_null() && answer["solution"].is_null());
    let length = answer["best"]["length"].as_u64().unwrap();
    assert!(answer["no_solution_within"].as_u64().unwrap() < length);
    shell.write("best.json", answer["best"]["solution"].to_string());
    let verdict = shell.run("verify tiles.txt best.json --max-states 10 --json").json();
    assert!(verdict["reaches_goal"] == true && verdict["length"]["moves"] == length);
    assert!(verdict["best"]["length"].as_u64() <= Some(length));
    length
}

#[test]
fn any_solution_is_the_same_on_any_number_of_threads() {
    let shell = shell();
    let answer = shell.json("solve tiles.txt --any -j 1");
    assert_eq!(answer["status"], "found");
    check_best(&shell, &answer);
    assert_eq!(shell.json("solve tiles.txt --any -j 3"), answer);
    assert_eq!(shell.json("solve classic --any")["optimal"], 81);

    // The text lists the moves, and `verify` reads it.
    let text = shell.run("solve tiles.txt --any").out;
    let verdict = shell.pipe(&text, "verify tiles.txt - --max-states 10 --json").json();
    assert_eq!(verdict["length"]["moves"], answer["best"]["length"]);
}

#[test]
fn a_par_outside_the_bounds_is_wrong() {
    let shell = shell();
    let best = shell.json("solve tiles.txt --any")["best"]["length"].as_u64().unwrap();
    let pack = [5, best, best + 2]
        .map(|par| format!("par: {par}\n{}\n", TILES.split_once("\n\n").unwrap().1));
    shell.write("pack.txt", pack.concat());
    let rows = shell.json("batch pack.txt --any");
    let is_wrong = |row: usize| rows[row]["findings"][0]["kind"] == "wrong_par";
    assert_eq!([0, 1, 2].map(is_wrong), [true, false, true]);
    assert!(rows[1]["status"] == "found" && rows[1]["best"]["length"] == best);
}

#[test]
fn each_unsolvable_puzzle_names_its_proof() {
    let shell = Shell::new();
    for (text, proof) in [
        ("1234\n5678\n9ABC\nDFE.\ngoal:\n1234\n5678\n9ABC\nDEF.", "parity"),
        ("A.#.\n..#.\ngoal:\n....\n...A", "relaxation"),
        ("AB..\ngoal:\n...A", "exhaustion"),
    ] {
        let ran = shell.pipe(text, "solve - --json");
        assert_eq!((ran.status, &ran.json()["proof"]), (Some(1), &proof.into()));
        assert_eq!(shell.pipe(text, "batch - --json").json()[0]["proof"], proof);
    }
}

#[test]
#[cfg(unix)]
fn the_best_solution_and_the_bound_survive_a_kill() {
    let shell = shell();
    let child = shell.start("solve tiles.txt --work-dir work");
    shell.wait_for("work/klotski.manifest", "\"best\"");
    signal(&child, "KILL");
    finish(child);
    // Too few layouts for any search of its own.
    let ran = shell.run("solve tiles.txt --work-dir work --max-states 1 --json");
    assert_eq!(ran.status, Some(3));
    check_best(&shell, &ran.json());
    assert!(ran.json()["no_solution_within"].as_u64() > Some(10));
    // Nor are they lost if the time is up before the levels have been read.
    check_best(
        &shell,
        &shell.run("solve tiles.txt --work-dir work --timeout 0.000001 --json").json(),
    );
}

//! Every solution, the solutions of the exits, varied packs and bare pictures.

use serde_json::{Value, json};

use crate::shell::Shell;

#[test]
fn every_solution_is_written_in_each_format() {
    let shell = Shell::new();
    let lines = shell.run("solve classic --all --format jsonl").out;
    let lines =
        lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["solution"].take());
    let whole = shell.json("solve classic --all");
    assert_eq!(json!(Vec::from_iter(lines)), whole["solutions"]);
    assert_eq!(
        (&whole["solutions"][0], &whole["optimal_solutions"]),
        (&whole["solution"], &json!("256"))
    );
    assert_eq!(shell.run("solve classic --all --count 3").out.matches("\nSolution ").count(), 3);
    let unsolvable = shell.pipe("AB.\ngoal:\n..A", "solve - --all --format jsonl");
    assert_eq!((unsolvable.status, &unsolvable.json()["solution"]), (Some(1), &Value::Null));
}

#[test]
fn a_list_of_solutions_that_is_cut_short_says_so() {
    let room = |first: &str, last: &str| format!("{first}\n{}{last}\n", "......\n".repeat(20));
    let puzzle = format!("{}goal:\n{}", room("AB....", "......"), room("......", "....AB"));
    let ran = Shell::new().pipe(&puzzle, "solve - --all --metric steps --timeout 1s --json");
    assert!(ran.status == Some(3) && ran.out.contains(r#""limit":"time""#), "{}", ran.err);
}

#[test]
fn a_search_that_spills_gives_the_same_ways_to_the_exits() {
    let shell = Shell::new();
    let exits = shell.json("explore classic --solutions")["exits"].take();
    assert_eq!(
        shell.json("explore classic --solutions --memory 2M --work-dir work")["exits"],
        exits
    );
    let board = exits[29]["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap());
    let there = shell.json(&format!("solve classic --to {}", Vec::from_iter(board).join("/")));
    assert_eq!(
        (&there["optimal"], exits[29]["solution"].as_array().unwrap().len()),
        (&json!(115), 115)
    );
    assert_eq!(shell.run("explore classic --solutions").out.matches("\nExit ").count(), 30);
    shell.run("solve classic --to pennant").refuses(2, "other shapes");
}

#[test]
fn a_pack_that_cannot_be_filled_fails_only_if_strict() {
    let shell = Shell::new();
    let command = "generate classic --distance 70..90 --count 20 --overlap 50 -o pack.txt";
    let ran = shell.run(command);
    assert!(ran.status == Some(0) && ran.err.contains("in much the same way"), "{ran:?}");
    assert_eq!(shell.run(&format!("{command} --strict")).status, Some(1));
    assert_eq!(shell.run("batch pack.txt --overlap 50% --strict").status, Some(0));
    shell
        .run("generate classic --distance 81 --exclude pack.txt -o pack.txt")
        .refuses(2, "pack.txt");
    assert_eq!(shell.run("generate classic --distance 500 --strict").status, Some(1));
    shell.write("aimless.txt", "AB.\n");
    shell
        .run("generate classic --exclude aimless.txt")
        .refuses(2, "aimless.txt:1:1: this board has no goal");
}

#[test]
fn a_new_pack_does_not_replace_one_in_a_folder_that_it_excludes() {
    let (shell, old) = (Shell::new(), "ABBC/ABBC/DEEF/DGHF/I..J\n");
    shell.write("packs/old.txt", old);
    shell
        .run("generate pennant --exclude packs -o packs/old.txt")
        .refuses(2, "both an input and an output");
    assert_eq!(shell.read("packs/old.txt"), old);
}

#[test]
fn shards_are_audited_for_overlap_when_they_are_merged() {
    let shell = Shell::new();
    shell.write("twins.txt", "ABBC/ABBC/DEEF/DGHF/I..J\nABBC/ABBC/DEEF/DGHF/I.J.\n");
    for shard in 0..2 {
        shell.run(&format!("batch twins.txt --overlap 50 --shard {shard}/2 -o {shard}.jsonl"));
    }
    assert_eq!(
        shell.json("merge 0.jsonl 1.jsonl")[1]["findings"],
        json!([{"kind": "overlap", "of": 1}])
    );
}

#[test]
fn a_bare_picture_gives_nothing_away() {
    let shell = Shell::new();
    let [bare, plain] = ["--bare", "--black-and-white --no-letters"]
        .map(|look| shell.run(&format!("render classic {look}")).out);
    assert!(bare.contains(">B</text>") && !bare.contains("Classic") && !bare.contains("Par"));
    let colours = plain.match_indices("=\"#").map(|(at, _)| &plain[at + 2..at + 7]);
    assert!(
        colours.clone().count() > 10
            && colours.clone().all(|colour| ["#000\"", "#fff\""].contains(&colour))
    );
    assert!(!plain.contains("<text") && !plain.contains("opacity"));
}

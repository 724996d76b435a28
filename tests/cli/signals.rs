//! What Ctrl-C and SIGTERM leave behind, and how the process then ends.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;

use libc::SIGINT;

use crate::shell::{Shell, finish, signal, wait_until};

const ROW: &str = r#"{"board": [".AA.", ".AA.", "B..."]}"#;

/// A search that is under way, and far from its end.
fn searching(shell: &Shell) -> Child {
    let child = shell.start("explore fifteen-2 --count-only -f json --work-dir work");
    shell.wait_for("work/klotski.manifest", "job");
    child
}

#[test]
fn a_signal_that_comes_twice_at_once_keeps_the_result() {
    // `timeout` signals its child, and then the child's group.
    for (name, death, status) in [("INT", Some(SIGINT), None), ("TERM", None, Some(130))] {
        let shell = Shell::new();
        let child = searching(&shell);
        let twice = format!("kill -{name} {0}; kill -{name} {0}", child.id());
        std::process::Command::new("sh").args(["-c", &twice]).status().unwrap();
        let ended = child.wait_with_output().unwrap();
        assert_eq!((ended.status.signal(), ended.status.code()), (death, status));
        assert!(String::from_utf8_lossy(&ended.stdout).contains(r#""limit":"interrupted""#));
    }
}

#[test]
fn a_later_signal_ends_a_process_that_cannot_stop() {
    let shell = Shell::new();
    // Nobody reads the rest of the pipe, so the write never returns.
    let mut child = shell.start("explore pennant -o /dev/null --report /dev/stdout");
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    wait_until(|| {
        signal(&child, "INT");
        child.try_wait().unwrap().is_some()
    });
    assert_eq!(child.wait().unwrap().signal(), Some(SIGINT));
}

/// Interrupts a batch after its first row, once a file in the folder `out` has that.
fn interrupted_batch(shell: &Shell) -> String {
    let mut child = shell.start("batch - -o out/rows.csv");
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{ROW}\n{ROW}").unwrap();
    let has_row = |name: &String| {
        std::fs::read_to_string(shell.path("out").join(name))
            .is_ok_and(|rows| rows.contains("solved"))
    };
    wait_until(|| shell.files_in("out").iter().any(has_row));
    // Ctrl-C ends whatever writes the input too.
    signal(&child, "INT");
    drop(input);
    let ran = finish(child);
    ran.refuses(130, "interrupted");
    ran.err
}

#[test]
fn an_interrupted_batch_leaves_the_old_file_and_names_its_rows() {
    let shell = Shell::new();
    shell.write("out/rows.csv", "old");
    let said = interrupted_batch(&shell);
    let [_, kept] = &shell.files_in("out")[..] else { panic!("{said}") };
    assert_eq!(shell.read("out/rows.csv"), "old");
    assert!(shell.read(&format!("out/{kept}")).starts_with("row,name,"));
    assert!(said.contains(kept) && said.contains("rows.csv was not written"), "{said}");
}

#[test]
fn the_rows_of_a_batch_go_straight_into_a_new_file() {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("out")).unwrap();
    assert!(!interrupted_batch(&shell).contains("not written"));
    assert_eq!(shell.files_in("out"), ["rows.csv"]);
}

#[test]
fn a_search_with_no_limit_says_how_to_get_its_solution() {
    let shell = Shell::new();
    shell.write("hard.txt", include_str!("../../data/twenty-four.txt"));
    let mut child = shell.start("solve hard.txt --json");
    let mut messages = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(messages.any(|line| line.unwrap().contains("Ctrl-C stops and prints")));
    signal(&child, "INT");
    assert!(finish(child).json()["best"]["length"].is_u64());
}

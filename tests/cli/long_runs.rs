//! Runs that are killed, interrupted or short of memory.
#![cfg(unix)]

use std::time::Duration;

use rand::{RngExt, SeedableRng};

use crate::shell::{Shell, finish, signal};

#[test]
fn a_run_that_is_stopped_at_random_points_resumes() {
    let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(6);
    for command in [
        "explore tiles-2x5",
        "explore tiles-2x5 --count-only",
        "batch traditional.txt tiles-2x5 --explore",
        "census --board 4x5 --empty 2..3",
        "census --board 3x5 --pieces polyominoes --empty 2..3",
    ] {
        let shell = Shell::new();
        // SIGINT and SIGTERM leave a checkpoint for each SIGKILL to threaten.
        for (threads, name) in
            [(1, "INT"), (2, "KILL"), (3, "TERM"), (1, "KILL"), (2, "INT"), (8, "KILL")]
        {
            let child =
                shell.start(&format!("{command} -j {threads} --memory 20M --work-dir work"));
            shell.wait_for("work/klotski.manifest", "job");
            std::thread::sleep(Duration::from_millis(random.random_range(0..120)));
            signal(&child, name);
            let ran = finish(child);
            assert!(matches!(ran.status, None | Some(0 | 130)), "{ran:?}");
        }
        assert_eq!(
            shell.json(&format!("{command} --memory 20M --work-dir work")),
            shell.json(command),
            "{command}"
        );
    }
}

#[test]
fn an_interrupt_keeps_what_is_known_and_the_folder_has_one_user() {
    let shell = Shell::new();
    let command = "explore tiles-3x4 -f json --work-dir work";
    let child = shell.start(command);
    shell.wait_for("work/klotski.manifest", "job");
    shell.run(command).refuses(2, "in use by another run");
    signal(&child, "INT");
    let ran = finish(child);
    ran.refuses(130, "the same command resumes");
    assert!(ran.json()["status"] == "limit" && ran.json()["layers"][1] == 2);
}

#[test]
fn a_search_that_does_not_fit_says_what_would_let_it_go_on() {
    let shell = Shell::new();
    // The walled-in domino keeps the rule of parity from applying.
    shell.write("far.txt", "12345#Z\n6789.#Z\ngoal:\n21345#Z\n6789.#Z");
    let ran = shell.run("solve far.txt --memory 12M -f json");
    ran.refuses(3, "--work-dir");
    assert!(
        ran.json()["status"] == "limit" && ran.json()["no_solution_within"].as_u64() > Some(20)
    );
    // Only exhaustion proves that the two tiles cannot swap.
    assert_eq!(shell.run("solve far.txt --memory 12M --work-dir work").status, Some(1));
}

#[test]
fn a_batch_spills_its_one_large_puzzle() {
    let shell = Shell::new();
    let command = "batch classic tiles-2x5 pennant --explore";
    let starved = shell.run(&format!("{command} --memory 14M -f json"));
    assert_eq!(
        [0, 1, 2].map(|row| starved.json()[row]["status"].clone()),
        ["solved", "limit", "solved"]
    );
    assert_eq!(shell.json(&format!("{command} --memory 14M --work-dir work")), shell.json(command));
    assert!(!shell.path("work/row-2").exists());
}

#[test]
fn stale_limit_rows_are_not_replayed() {
    let shell = Shell::new();
    assert_eq!(shell.run("batch classic --max-states 10 --work-dir work").status, Some(3));
    shell.run("batch classic --work-dir work").refuses(2, "give --max-states 10 again");
    shell.run("batch pennant --max-states 10 --work-dir work").refuses(2, "its input differs");
}

#[test]
fn a_timeout_stops_a_search_and_only_one_row_of_a_batch() {
    // The 15-puzzle's graph is far too large to finish, however fast the machine.
    let shell = Shell::new();
    shell.write("huge.txt", "1234\n5678\n9ABC\nDEF.\ngoal:\n1234\n5678\n9ABC\nDEF.");
    let ran = shell.run("explore huge.txt --count-only --timeout 200ms --format json");
    ran.refuses(3, "raise --timeout");
    assert_eq!((&ran.json()["status"], &ran.json()["limit"]), (&"limit".into(), &"time".into()));

    let ran = shell.run("batch huge.txt AA./AA. --explore --timeout 1s --format json");
    let rows = ran.json();
    assert_eq!(
        (ran.status, &rows[0]["limit"], &rows[1]["states"]),
        (Some(3), &"time".into(), &2.into())
    );
}

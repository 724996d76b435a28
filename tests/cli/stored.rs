//! Files that earlier releases wrote, in a folder for each. Every later release must still take
//! them up, so they are never written again.

use serde_json::{Value, json};

use crate::shell::Shell;

fn shell_with_files_of(release: &str) -> Shell {
    let (shell, stored) =
        (Shell::new(), format!("{}/tests/stored/{release}", env!("CARGO_MANIFEST_DIR")));
    let entries = walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap);
    for file in entries.filter(|entry| entry.path().is_file()) {
        let name = file.path().strip_prefix(&stored).unwrap().to_str().unwrap();
        shell.write(name, std::fs::read(file.path()).unwrap());
    }
    shell
}

/// The result whatever the exit status, and the layouts that the run expanded.
fn result(shell: &Shell, command: &str) -> (Value, Value) {
    let ran = shell.run(&format!("{command} -f json"));
    let mut whole: Value = serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{ran:?}"));
    (ran.json(), whole.pointer_mut("/run/expanded").map(Value::take).unwrap_or_default())
}

/// Each row without the place of its puzzle or the words of its error, and those places.
fn without_sources(mut rows: Value) -> (Value, Vec<Value>) {
    let take = |row: &mut Value| {
        row["error"].take();
        row["source"].take()
    };
    let sources = rows.as_array_mut().unwrap().iter_mut().map(take).collect();
    (rows, sources)
}

#[test]
fn searches_go_on_from_their_stored_levels() {
    let shell = shell_with_files_of("0.1.0");
    for (folder, command, limit, levels) in [
        ("explore", "explore pennant", "", 53),
        ("count", "explore euler-766 --count-only", " --max-states 3000", 36),
        ("solve", "solve tiles.txt", "", 11),
    ] {
        // A search that began again would stop after two levels.
        let (stopped, _) = result(&shell, &format!("{command} --max-states 1 --work-dir {folder}"));
        assert_eq!(stopped["layers"].as_array().unwrap().len(), levels, "{command}");
        let (resumed, _) = result(&shell, &format!("{command}{limit} --work-dir {folder}"));
        assert_eq!(resumed, result(&shell, &format!("{command}{limit}")).0, "{command}");
    }
}

#[test]
fn a_guided_search_keeps_its_bounds_and_finishes_its_pass() {
    let shell = shell_with_files_of("0.1.1");
    let (stopped, _) = result(&shell, "solve tiles.txt --max-states 1 --work-dir guided");
    assert_eq!([&stopped["no_solution_within"], &stopped["best"]["length"]], [29, 34]);
    assert_eq!(shell.json("solve tiles.txt --work-dir guided"), shell.json("solve tiles.txt"));
}

#[test]
fn a_batch_keeps_its_stored_rows() {
    for (release, input, option, stored) in
        [("0.1.0", "pack.txt", "--solutions", 2), ("0.1.1", "pack.jsonl", "--explore", 5)]
    {
        let shell = shell_with_files_of(release);
        // Stored rows name the file that they were read from.
        let (text, command) = (shell.read(input), format!("batch moved-{input} {option}"));
        shell.write(&format!("moved-{input}"), text.replace('C', "Z"));
        shell.run(&format!("{command} --work-dir batch")).refuses(2, "its input differs");
        shell.write(&format!("moved-{input}"), text);
        let (fresh, _) = without_sources(result(&shell, &command).0);
        // The first run rewrites the folder, and the second reads that.
        for _ in 0..2 {
            let (rows, sources) =
                without_sources(result(&shell, &format!("{command} --work-dir batch")).0);
            assert_eq!(rows, fresh);
            let kept = sources.iter().filter(|source| source.as_str().unwrap().starts_with(input));
            assert_eq!(kept.count(), stored);
        }
    }
}

#[test]
fn a_census_keeps_its_finished_work() {
    let (shell, command) = (shell_with_files_of("0.1.0"), "census --board 4x3 --empty 2");
    let (resume, manifest) =
        (format!("{command} --work-dir census"), shell.read("census/klotski.manifest"));
    assert_eq!(shell.json(&resume), shell.json(command));
    // Every set is stored, so none was added. That the folder is read at all shows when it is damaged.
    assert_eq!(shell.read("census/klotski.manifest"), manifest);
    let segment = "census/klotski-000001.segment";
    shell.write(segment, shell.read(segment).replace("384", "385"));
    shell.run(&resume).refuses(2, "damaged");

    let (shell, command) =
        (shell_with_files_of("0.1.1"), "census --board 3x4 --pieces polyominoes -j 1");
    let (fresh, all) = result(&shell, command);
    let (resumed, rest) = result(&shell, &format!("{command} --work-dir game"));
    assert_eq!(resumed, fresh);
    assert!(rest.as_u64() < all.as_u64(), "{rest} of {all}");
}

#[test]
fn shards_merge() {
    for (release, job, command) in [
        ("0.1.0", "batch", "batch pack.txt --explore"),
        ("0.1.0", "census", "census --board 4x3 --empty 2"),
        ("0.1.1", "game", "census --board 3x4 --pieces polyominoes"),
    ] {
        let shell = shell_with_files_of(release);
        assert_eq!(shell.json(&format!("merge {job}-0.jsonl {job}-1.jsonl")), shell.json(command));
    }
}

#[test]
fn old_rows_get_the_whole_audit() {
    let shell = shell_with_files_of("0.1.1");
    let merged = without_sources(result(&shell, "merge batch-0.jsonl batch-1.jsonl").0);
    assert_eq!(merged, without_sources(result(&shell, "batch pack.jsonl --explore").0));
    // Release 0.1.1 missed the quarter turn, the par in steps and the mirror image.
    assert_eq!(
        merged.0[1]["findings"],
        json!([{"kind": "wrong_par"}, {"kind": "duplicate", "of": 1}])
    );
    assert_eq!(merged.0[4]["findings"], json!([{"kind": "same_component", "of": 1}]));
}

/// Each second puzzle there mirrors the one before it, and version 0.1.0 stored other hashes for the two.
#[test]
fn duplicates_are_found_among_the_old_identities_of_square_boards() {
    let shell = shell_with_files_of("0.1.0");
    let duplicates = |rows: Value| -> Vec<_> {
        let rows = rows.as_array().unwrap().iter();
        rows.filter_map(|row| row["findings"][0]["of"].as_u64()).collect()
    };
    // A stored row has no goal, so two old ones are matched only if theirs is the default.
    assert_eq!(duplicates(shell.json("merge square/part-0.jsonl square/part-1.jsonl")), [1]);
    for (old, new) in [(0, 1), (1, 0)] {
        shell.run(&format!("batch square/mirrors.jsonl --shard {new}/2 -o new.jsonl"));
        let rows = shell.json(&format!("merge square/part-{old}.jsonl new.jsonl"));
        assert_eq!(duplicates(rows), [1, 3, 5]);
    }
    let resumed = shell.json("batch square/mirrors.jsonl --work-dir square/batch");
    assert_eq!(resumed[2]["source"], "<stdin>:3");
    assert_eq!(duplicates(resumed), [1, 3, 5]);
}

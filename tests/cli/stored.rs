//! Files that format version 1 wrote. Every later release must still take them up, so they are
//! never written again.

use crate::shell::Shell;

fn shell_with_stored_files() -> Shell {
    let (shell, stored) =
        (Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1.0"));
    for file in walkdir::WalkDir::new(stored)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        shell.write(
            file.path().strip_prefix(stored).unwrap().to_str().unwrap(),
            std::fs::read(file.path()).unwrap(),
        );
    }
    shell
}

#[test]
fn work_folders_resume() {
    let shell = shell_with_stored_files();
    let jobs = [
        ("explore", "explore pennant"),
        ("count", "explore euler-766 --count-only --max-states 3000"),
        ("solve", "solve tiles.txt"),
        ("batch", "batch pack.txt --solutions"),
        ("census", "census --board 4x3 --empty 2"),
    ];
    for (folder, command) in jobs {
        assert!(shell.read(&format!("{folder}/klotski.manifest")).contains("generation"));
        let resumed = shell.run(&format!("{command} -f json --work-dir {folder}"));
        assert_eq!(resumed.json(), shell.run(&format!("{command} -f json")).json(), "{command}");
    }
}

#[test]
fn shards_merge() {
    let shell = shell_with_stored_files();
    assert_eq!(
        shell.json("merge batch-0.jsonl batch-1.jsonl"),
        shell.json("batch pack.txt --explore")
    );
    assert_eq!(
        shell.json("merge census-0.jsonl census-1.jsonl"),
        shell.json("census --board 4x3 --empty 2")
    );
}

/// Each second puzzle there mirrors the one before it, and version 0.1.0 stored other hashes for the two.
#[test]
fn duplicates_are_found_among_the_old_identities_of_square_boards() {
    let shell = shell_with_stored_files();
    let duplicates = |rows: serde_json::Value| -> Vec<_> {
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

//! Files that format version 1 wrote. Every later release must still take them up, so they are
//! never written again.

mod common;

use common::Shell;

fn shell_with_stored_files() -> Shell {
    let (shell, stored) = (Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored-1"));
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

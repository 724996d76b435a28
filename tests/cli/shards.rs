//! `--shard` and `merge`.

use crate::shell::Shell;

fn run_shards(shell: &Shell, command: &str, count: usize) -> String {
    let name = |index| format!("part{index}.jsonl");
    (0..count).for_each(|index| {
        _ = shell.run(&format!("{command} --shard {index}/{count} -o {}", name(index)))
    });
    (0..count).rev().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_merged_batch_is_the_whole_batch() {
    let shell = Shell::new();
    shell.write("more.txt", "ABBC/ABB\nCAAB/CAAB/EFFD/EHGD/J..I\n");
    for (options, count) in
        [("--solutions", 3), ("--explore -m steps", 2), ("--stats --apart 9", 2)]
    {
        let command = format!("batch traditional.txt more.txt {options}");
        let parts = run_shards(&shell, &command, count);
        let sizes: Vec<_> = parts.split(' ').map(|part| shell.read(part).lines().count()).collect();
        assert!(sizes.iter().max().unwrap() - sizes.iter().min().unwrap() <= 4, "{sizes:?}");
        for format in ["jsonl", "csv"] {
            let whole = shell.run(&format!("{command} -f {format} --report whole.html"));
            assert_eq!(
                shell.run(&format!("merge {parts} -f {format} --report merged.html")),
                whole
            );
            assert_eq!(shell.read("merged.html"), shell.read("whole.html"));
        }
    }
}

#[test]
fn a_merged_census_is_the_whole_census() {
    let shell = Shell::new();
    // The second has more shards than piece sets.
    for command in [
        "census --board 4x4 --empty 2..3",
        "census pennant --components",
        "census --board 3x4 --pieces polyominoes",
        "census --board 4x4 --pieces cars",
    ] {
        let parts = run_shards(&shell, command, 3);
        assert_eq!(
            shell.json(&format!("merge {parts} --report merged.html")),
            shell.json(&format!("{command} --report whole.html"))
        );
        assert_eq!(shell.read("merged.html"), shell.read("whole.html"));
    }
}

#[test]
fn parts_that_are_not_one_whole_job_are_refused() {
    let shell = Shell::new();
    run_shards(&shell, "batch traditional.txt", 3);
    shell.run("merge part0.jsonl part2.jsonl").refuses(2, "shard 1/3 is missing");
    shell.run("merge part0.jsonl part1.jsonl part1.jsonl").refuses(2, "shard 1/3 is repeated");
    let part = shell.read("part1.jsonl");
    let with = |text: &str| {
        shell.write("part1.jsonl", text);
        shell.run("merge part0.jsonl part1.jsonl part2.jsonl")
    };
    assert_eq!(with(&part.replace('\n', "\r\n")).status, Some(0));
    with(&part[..part.len() / 2]).refuses(2, "last line is missing");
    with(&part.replacen("solved", "limit", 1)).refuses(2, "damaged");
    with(&part.replace("\"klotski_shard\":2", "\"klotski_shard\":3")).refuses(2, "later klotski");
    with(&shell.run("batch traditional.txt -m steps --shard 1/3").out)
        .refuses(2, "its metric is steps, not moves");
    with(&shell.run("batch classic --shard 1/3").out).refuses(2, "its input is");
}

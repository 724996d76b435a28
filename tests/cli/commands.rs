//! What each command prints, and how it ends.

use std::io::{BufRead, BufReader, Write};

use crate::shell::{COMMANDS, Shell, complete};

const SMALL: &str = "BAAC/BAAC/.DE./F..G";

const PACK: &str = "\
name,board,par
横刀立马,ABBC/ABBC/DEEF/DGHF/I..J,80
=1+1,CAAB/CAAB/EFFD/EHGD/J..I,81
short row,ABBC/ABB/DEEF,
done,B..C/.AA./.AA.,0
stuck,BAAC/BAAC/DEGF/DEHF/I..J,
\u{1b}[2Jred,ABBC/ABBC/DEEF/D.HF/IG.J,
";

/// A transcript of some commands.
fn transcript(shell: &Shell, commands: &[&str]) -> String {
    let one = |arguments: &&str| {
        let ran = shell.run(arguments);
        let out = ran
            .out
            .split_once(",\"run\":")
            .map_or(ran.out.clone(), |(result, _)| format!("{result}}}\n"));
        format!("$ klotski {arguments}\n{out}{}[exit {}]\n\n", ran.err, ran.status.unwrap())
    };
    commands.iter().map(one).collect()
}

#[test]
fn one_puzzle() {
    let shell = Shell::new();
    shell.write("turn.txt", "A.B\n#..\ngoal:\n...\n..A\n");
    shell.write("moves.txt", "A R, A D, B L, A R");
    shell.write("illegal.txt", "A R, A R");
    let transcript = transcript(
        &shell,
        &[
            "explore classic",
            &format!("explore {SMALL} --stats"),
            "explore turn.txt --stats -f json",
            "explore 123/45. --count-only",
            "solve turn.txt --show -m slides",
            "solve turn.txt -f json",
            "solve no-way-out",
            "solve classic --max-states 50",
            "solve classic --max-states 50 -f json",
            "hint classic",
            "verify turn.txt moves.txt",
            "verify turn.txt illegal.txt -f json",
            "convert pennant 4WVE1",
            "convert classic -f short-code",
        ],
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn collections() {
    let shell = Shell::new();
    shell.write("levels/pack.csv", PACK);
    shell.write("levels/README.md", "Not a puzzle.");
    let transcript = transcript(
        &shell,
        &[
            "batch levels",
            "batch levels/pack.csv --explore",
            "batch levels/pack.csv -f csv --max-states 9000",
            &format!("batch {SMALL} {SMALL} -f jsonl --solutions --strict"),
            "census --board 4x3 --empty 2 --tall 1..",
            "census --board 3x3 --goal 0,0 --small 2.. -f csv",
            "census BAAC/BAAC/.DD. --components",
            "census BAAC/BAAC/.DD. -f json",
            "generate classic -d 10,90.. --each -n 1 --seed 3",
            "list",
        ],
    );
    // Windows joins paths with a backslash.
    let transcript = transcript.replace("levels\\", "levels/");
    insta::assert_snapshot!(transcript);
}

#[test]
fn games_and_packs() {
    let shell = Shell::new();
    let transcript = transcript(
        &shell,
        &[
            "census --board 3x3 --pieces polyominoes",
            "census --board 4x4 --pieces cars --piece-count 5..6 -m slides -f json",
            "census --board 4x3 --pieces cars -f csv",
            "generate --board 4x4 --pieces cars -m slides -d 6..8 -n 3 --ramp -f pieces",
            "generate --board 3x3 --pieces polyominoes --piece-count 4..5 --hardest",
            "generate --board 4x4 --pieces polyominoes --walls 1 -d 12 -n 1 --seed 2",
            "explore ABB/AC./D.. --diameter",
            "explore AB. --diameter -f json",
            &format!("batch {SMALL} BAAC/BAAC/D.E./F..G --apart 2 --stats"),
            &format!("batch {SMALL} --stats -f csv"),
            "census --board 6x6 --pieces polyominoes",
            "census --board 2x6 --pieces cars",
            "census --board 4x4 --pieces cars --tall 2",
            "census --board 4x4 --pieces cars --piece-count 9",
            "generate --board 4x4 --walls 1",
            "generate --board 6x6 --pieces cars --ramp",
            "generate --board 4x4 --ramp -d 1..4000000000 -n 4000000000 --memory 100M",
        ],
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn mazes() {
    let shell = Shell::new();
    shell.write("maze.txt", include_str!("../../data/maze.txt"));
    let transcript = transcript(
        &shell,
        &[
            "maze maze.txt",
            "maze maze.txt --from 2,2 --to 0,0 -f json",
            "maze maze.txt --to 4,8",
            "maze maze.txt --to 7,0",
        ],
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn refusals() {
    let shell = Shell::new();
    shell.write("split.txt", "name: typo\nABBC\nABBC\nDEEF\nDGHF\nA..J\n");
    shell.write("large.txt", format!("A{0}\n.{0}\n", ".".repeat(300)));
    let transcript = transcript(
        &shell,
        &[
            "solve split.txt",
            "solve split.txt -f json",
            "solve large.txt",
            "solve aab./acd./efgh",
            "solve clasic",
            "solve traditional.txt",
            "explore classic --graph graph.png",
            "batch traditional.txt -o traditional.txt",
            "census --board 5x5",
            "generate classic -d 10..20,15 --each",
            "generate classic -d 94",
        ],
    );
    insta::assert_snapshot!(transcript);
}

#[test]
fn help_has_examples() {
    let shell = Shell::new();
    let overview = shell.run("--help").out;
    for command in COMMANDS.split(' ') {
        let help = shell.run(&format!("{command} --help")).out;
        let example = format!("klotski {}", if command == "list" { "solve" } else { command });
        let is_example = |line: &str| line.contains(&example) && !line.starts_with("Usage:");
        assert!(overview.contains(command) && help.lines().any(is_example), "{command}");
    }
    assert!(shell.run("completions bash").out.contains("--count-only"));
}

#[test]
fn what_solve_prints_verifies() {
    let shell = Shell::new();
    for (puzzle, options) in
        [("pennant", "--show"), ("pennant", "-f json"), (".AA./.AA.", "--show")]
    {
        let ran = shell.pipe(
            &shell.run(&format!("solve {puzzle} {options}")).out,
            &format!("verify {puzzle} - -f json"),
        );
        assert_eq!((ran.status, &ran.json()["excess"]), (Some(0), &0.into()));
    }
}

#[test]
fn colour_is_only_where_it_is_allowed() {
    let shell = Shell::new();
    let has_colour = |variables: &[(&str, &str)]| {
        complete(shell.command("explore pennant").envs(variables.to_vec())).out.contains('\u{1b}')
    };
    assert_eq!([has_colour(&[]), has_colour(&[("CLICOLOR_FORCE", "1")])], [false, true]);
}

#[test]
fn a_closed_pipe_is_quiet_and_loses_nothing() {
    let shell = Shell::new();
    for (arguments, status) in [
        ("explore classic", 0),
        ("solve no-way-out", 1),
        ("batch traditional.txt", 0),
        ("batch traditional.txt --strict --report r.html", 1),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let ran = complete(shell.command(arguments).stdout(closed));
        assert!(ran.status == Some(status) && !ran.err.contains("error"), "{arguments}: {ran:?}");
    }
    assert!(shell.read("r.html").contains("横刀立马"));
}

#[test]
fn rows_come_out_while_the_input_is_still_open() {
    let shell = Shell::new();
    let mut child = shell.start("batch - -f jsonl");
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{0}\n{0}", r#"{"board": [".AA.", ".AA.", "B..."]}"#).unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.contains("\"optimal\":1"));
    drop(input);
    child.wait().unwrap();
}

#[test]
fn a_run_that_fails_to_start_leaves_files_as_they_were() {
    let shell = Shell::new();
    shell.write("out.csv", "old");
    shell.write("mine/notes.txt", "mine");
    shell.run("batch missing.txt -o out.csv").refuses(2, "no such file");
    shell.run("batch traditional.txt -o out.csv --work-dir mine").refuses(2, "not a work folder");
    shell.run("batch traditional.txt -o out.csv --report no/where.html").refuses(2, "cannot write");
    assert_eq!(shell.read("out.csv"), "old");
}

#[test]
fn a_goal_that_is_lost_or_walled_up_is_pointed_out() {
    let shell = Shell::new();
    assert_eq!(shell.run("convert classic -f code").err, "");
    shell.run("convert pennant -f code").succeeds("goal or rules are left out");
    shell.run("solve .AA./.AA./..../####").refuses(1, "lies on a wall");
}

#[test]
fn graph_files_hold_the_graph_and_keep_text_inert() {
    let shell = Shell::new();
    shell.write("odd.json", r#"{"name": "</data>\"]; x", "board": ["=<\"", "&.\\"], "goal": ["...", "..="], "version": 1}"#);
    let counts = shell.json("explore odd.json --graph g.graphml");
    let (states, edges) =
        (counts["states"].as_u64().unwrap() as usize, counts["edges"].as_u64().unwrap() as usize);
    let xml = shell.read("g.graphml");
    assert_eq!((xml.matches("<node ").count(), xml.matches("<edge ").count()), (states, edges));
    assert!(xml.contains(">&lt;/data&gt;\"]; x<") && xml.contains(">=&lt;\"/&amp;.\\<"));

    shell.json("explore odd.json --graph g.dot");
    let dot = shell.read("g.dot");
    assert!(
        dot.starts_with(r#"graph "</data>\"]; x" {"#)
            && dot.contains(r#"0 [board="=<\"/&.\ ", from_start=0"#)
    );
    assert_eq!(dot.matches(" -- ").count(), edges);
    // Gephi would make nodes of any other statement.
    let is_other = |line: &&str| !line.trim_start().starts_with(|c: char| c.is_ascii_digit());
    assert!(dot.lines().skip(1).filter(is_other).eq(["  // metric: moves", "}"]));

    shell.json("explore odd.json --graph g.csv");
    assert_eq!(
        [shell.read("g.nodes.csv").lines().count(), shell.read("g.edges.csv").lines().count()],
        [states + 1, edges + 1]
    );
    assert!(shell.read("g.nodes.csv").contains("\n0,\"'=<\"\"/&.\\\",0,"));
}

#[test]
fn large_reports_stay_small_and_say_what_they_leave_out() {
    let shell = Shell::new();
    let row = |number| {
        format!(
            "{{\"name\": \"{number} <{}>\", \"board\": [\".AA.\", \".AA.\", \"B...\"]}}\n",
            "&".repeat(20)
        )
    };
    shell.write("many.jsonl", (0..100_000).map(row).collect::<String>());
    for arguments in ["batch many.jsonl -o out.csv", "explore .AA./.AA./BCD./EF../...."] {
        assert_eq!(shell.run(&format!("{arguments} --report r.html")).status, Some(0));
        let page = shell.read("r.html");
        assert!(page.len() < 10_000_000 && page.contains("To keep this page small"), "{arguments}");
    }
}

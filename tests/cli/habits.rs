//! What a newcomer types, and what the output must tell about how a puzzle was read.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::shell::{COMMANDS, Shell, complete};

const TILES: &str = "1,2,3,4/5,6,7,8/9,10,11,12/13,0,14,15";
const GENERALS: &str = "张曹曹马\n张曹曹马\n黄关关赵\n黄卒卒赵\n卒..卒\n";

#[test]
fn json_quiet_and_color_work_on_every_command() {
    let shell = Shell::new();
    shell.write("maze", "1 2\n0 0\n");
    shell.write("shard", shell.run("batch pennant --shard 0/1").out);
    let small = "B..C/.AA./.AA./....";
    let commands = ["solve", "hint", "explore", "batch", "census", "generate -n 1", "convert"];
    let commands = commands.map(|command| format!("{command} {small}"));
    let others = [&format!("verify {small} AD"), "merge shard", "maze maze", "list"];
    for command in commands.iter().map(String::as_str).chain(others) {
        let ran = shell.run(&format!("{command} --json --quiet --color never"));
        assert_eq!((ran.json(), &*ran.err), (shell.json(command), ""), "{command}");
    }
    let has_colour =
        |arguments| complete(shell.command(arguments).env("NO_COLOR", "1")).out.contains('\u{1b}');
    assert!(has_colour("solve pennant --color") && has_colour("--color always solve pennant"));
    assert!(!has_colour("solve pennant --color=auto"));
    shell.run("batch missing.txt --quiet").refuses(2, "no such file");
}

#[test]
fn a_slip_is_pointed_to_what_was_meant() {
    let shell = Shell::new();
    for word in ["classic", "clasic", "huarongdao", "华容道"] {
        shell.run(word).refuses(2, "try `klotski solve classic`");
    }
    for word in ["clasic", "huarongdao", "华容道"] {
        shell.run(&format!("batch {word}")).refuses(2, "did you mean `classic`?");
    }
    shell.run(".").refuses(2, "try `klotski batch .`");
    shell.run("sovle").refuses(2, "'solve'");
}

#[test]
fn text_fits_a_narrow_terminal() {
    let shell = Shell::new();
    shell.write("maze", format!("12 12\n{}", "000000000000\n".repeat(12)));
    let helps = COMMANDS.split(' ').map(|command| format!("{command} --help"));
    let results = [
        "--help",
        "explore classic --stats",
        "solve classic --max-states 5000",
        "verify classic GD,HD,BD",
        "batch traditional.txt --solutions --max-states 3000",
        "batch classic classic --explore",
        "census --board 4x3 --components",
        "maze maze",
        "list",
    ];
    for arguments in helps.chain(results.map(String::from)) {
        let out = complete(shell.command(&arguments).env("COLUMNS", "60")).out;
        let longest = out.lines().max_by_key(|line| line.width()).expect(&arguments);
        assert!(longest.width() <= 60, "{arguments}: {longest}");
    }
}

#[test]
fn the_manual_page_has_every_command_and_its_options() {
    let page = Shell::new().run("man").out;
    for part in
        [".TH KLOTSKI 1", "KLOTSKI SOLVE", "KLOTSKI MERGE", r"\-\-count\-only", "Exit status"]
    {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn what_was_assumed_is_said() {
    let shell = Shell::new();
    for command in ["solve", "hint", "explore --max-states 9", "batch", "convert"] {
        let ran = shell.run(&format!("{command} {TILES}"));
        assert!(ran.err.contains(": note: "), "{ran:?}");
    }
    assert_eq!(shell.run(&format!("solve {TILES} --quiet")).err, "");
    assert_eq!(shell.json(&format!("solve {TILES}"))["notes"][0]["kind"], "goal_assumed");
    assert_eq!(shell.json("solve pennant").get("notes"), None);

    let batch = format!("batch {TILES} {TILES} --solutions");
    let rows = shell.json(&batch);
    assert_eq!(rows[1]["notes"][0]["kind"], "goal_assumed");
    let ran = shell.run(&batch);
    ran.succeeds("notes: 2 goal assumed");
    assert_eq!(ran.err.matches("note: ").count(), 1);
    shell.run(&format!("{batch} --shard 0/1 -o shard"));
    assert_eq!(shell.json("merge shard"), rows);

    let first = shell.json("solve 1,0,2/3,4,5/6,7,8 --tile-goal first");
    assert_eq!((&first["optimal"], &first["goal"][0]), (&json!(1), &json!(".12")));
}

#[test]
fn solutions_keep_the_authors_marks_or_give_a_legend() {
    let shell = Shell::new();
    shell.write("generals.txt", GENERALS);
    assert!(shell.run(&format!("solve {TILES}")).out.ends_with("1. 14 ←\n    2. 15 ←\n"));
    assert!(shell.run(&format!("batch {TILES} --solutions")).out.contains("14 ←, 15 ←"));
    assert!(shell.run(&format!("verify {TILES} 15L")).out.contains("piece 14 is in the way"));
    assert_eq!(shell.json(&format!("solve {TILES}"))["legend"]["F"], "15");
    for command in ["solve", "batch --solutions"] {
        assert!(shell.run(&format!("{command} generals.txt")).out.contains(" = 卒"));
    }
    shell.write("numbered.txt", "name: 1. Easy\n.AA.\n.AA.\nB...\n");
    for puzzle in [TILES, "generals.txt", "numbered.txt"] {
        for options in ["--show", "--json"] {
            let solution = shell.run(&format!("solve {puzzle} {options}")).out;
            let verdict = shell.pipe(&solution, &format!("verify {puzzle} - --json"));
            assert_eq!(verdict.json()["excess"], 0, "{puzzle} {options}");
        }
    }
}

#[test]
fn pars_are_checked_in_their_own_metric() {
    let shell = Shell::new();
    shell.run("generate BAAC/BAAC/.DE./F..G -m steps -d 9 -n 3 -o pack.txt");
    let ran = shell.run("batch pack.txt --strict");
    ran.succeeds("findings: none\n");
    let stopped = shell.run("batch pack.txt --strict --max-states 1");
    stopped.refuses(3, "not checked: 3 pars in steps");
    shell.write("pack.txt", shell.read("pack.txt").replacen("par: 9", "par: 8", 1));
    for metric in ["steps", "moves"] {
        shell
            .run(&format!("batch pack.txt --strict -m {metric}"))
            .refuses(1, "findings: 1 wrong par\n");
    }
}

#[test]
fn a_census_and_a_draw_stop_at_a_timeout() {
    let shell = Shell::new();
    for command in ["census", "generate"] {
        let ran = shell.run(&format!("{command} --board 4x5 --timeout 0"));
        ran.refuses(3, "out of time; raise --timeout");
    }
    assert_eq!(shell.run("census --board 4x5 --timeout 0 --json").json()["limit"], "time");
}

#[test]
fn a_maze_that_is_stopped_says_so_under_either_name_for_json() {
    let shell = Shell::new();
    shell.write("maze.txt", "S..\n.#.\n..E\n");
    for format in ["json", "jsonl"] {
        let ran = shell.run(&format!("maze maze.txt --timeout 0 --format {format}"));
        assert!(ran.status == Some(3) && ran.json()["limit"] == "time", "{ran:?}");
    }
}

#[test]
fn more_memory_is_advised_only_where_it_can_help() {
    let shell = Shell::new();
    let large = shell.run("census --board 4x6 --memory 16M -j 1");
    large.refuses(3, "has 1,749,098,135 layouts");
    large.refuses(3, "raise --memory, or narrow it with --empty");
    shell.write("tiles.txt", "12345\n6789A\nBCDEF\nGHIJ.\ngoal:\n12345\n6789A\nBCDEF\nGHIJ.\n");
    let huge = shell.run("census tiles.txt --memory 1G");
    assert!(huge.status == Some(3) && !huge.err.contains("--memory"), "{huge:?}");
}

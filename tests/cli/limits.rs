//! The ceiling on memory, the deadline and the signal, in the cases that strain them.
#![cfg(target_os = "linux")]

use std::process::{Command, Stdio};

use crate::shell::{Shell, complete, finish, peak_memory, wait_until};

/// Each level is tens or hundreds of times the last.
const ROOMY: &str = "ABCDEF../GH....../......../......../......../......../II.JJJ.K/LLLL...K";

/// 128 squares with room around each: the start alone has 49,152 successors.
fn crowd() -> String {
    let mut marks = '\u{4e10}'..;
    let mut mark = |at: usize| if at & 0x21 == 0 { marks.next().unwrap() } else { '.' };
    let cells: Vec<char> = (0..512).map(&mut mark).collect();
    let rows: Vec<String> = cells.chunks(32).map(String::from_iter).collect();
    let named = String::from_iter(cells[..12].iter().step_by(2));
    let above = format!("{}\n", ".".repeat(32)).repeat(15);
    format!("version: 1\n{}\ngoal:\n{above}{named}{}", rows.join("\n"), ".".repeat(26))
}

#[track_caller]
fn stays_within(mebibytes: u64, shell: &Shell, command: &str, status: i32) {
    let (ran, peak) = peak_memory(shell.start(&format!("{command} --memory {mebibytes}M")));
    assert_eq!(ran.status, Some(status), "{command}: {}", ran.err);
    assert!(peak < mebibytes * 1024 * 11 / 10, "{command} took {peak} KiB");
}

#[test]
fn resident_memory_stays_under_the_ceiling() {
    for (command, status) in [
        (format!("explore {ROOMY}").as_str(), 3),
        ("explore tiles-3x4 --count-only --visited partitions", 3),
        ("explore tiles-3x4 --max-states 8000000 --work-dir work", 3),
        ("census --board 4x5 --empty 4", 0),
    ] {
        stays_within(40, &Shell::new(), &format!("{command} -f json"), status);
    }
}

#[test]
fn rows_that_wait_for_a_slow_one_stay_under_the_ceiling() {
    // Each has 7,224 exits or more, and the first row is put off for want of memory.
    let shell = Shell::new();
    shell.write("roomy.txt", "name: roomy\nAABC\nAADE\nF...\n....\n\n".repeat(60));
    stays_within(32, &shell, "batch tiles-3x4 roomy.txt --explore -j 2 -f csv", 3);
}

#[test]
fn rows_are_the_same_however_they_wait() {
    let shell = Shell::new();
    let (small, large) = ("AAB.\nAA..\n....\n\n", "AABC\nAADE\nF...\n....\n\n");
    shell.write("mixed.txt", [large, small, small, large, large, small].concat().repeat(2));
    let expected = shell.json("batch mixed.txt --explore -j 1");
    for threads in [1, 4] {
        let tight = shell.json(&format!("batch mixed.txt --explore -j {threads} --memory 12M"));
        assert!(tight == expected, "on {threads} threads");
    }
}

#[test]
fn large_boards_that_wait_in_many_threads_stay_under_the_ceiling() {
    // Each has its wall elsewhere, and so is a family of its own.
    let board = |number: usize| {
        let mut cells = vec![b'.'; 22 * 22];
        (cells[0], cells[1 + number % 240], cells[241 + number / 240]) = (b'A', b'#', b'#');
        Vec::from_iter(cells.chunks(22).map(String::from_utf8_lossy)).join("/") + "\n"
    };
    let shell = Shell::new();
    shell.write("pack.txt", String::from_iter((0..8000).map(board)));
    stays_within(56, &shell, "batch pack.txt -f jsonl -j 16", 0);
}

#[test]
fn a_million_moves_stay_under_the_ceiling() {
    let shell = Shell::new();
    shell.write("long.txt", "I R\nI L\n".repeat(500_000));
    stays_within(32, &shell, "verify classic long.txt", 1);
    shell.run("verify classic long.txt --timeout 0.01").refuses(3, "out of time");
}

#[test]
fn a_maze_of_one_row_stays_under_the_ceiling() {
    let shell = Shell::new();
    shell.write("thin.txt", format!("1 1000000\n{}", "0".repeat(1_000_000)));
    stays_within(26, &shell, "maze thin.txt", 0);
}

#[test]
fn a_long_row_of_a_maze_is_read_and_drawn_whole() {
    let shell = Shell::new();
    let row = "0 ".repeat(40_000);
    shell.write("long.txt", format!("2 40000\n{row}\n#{row}\n{row}"));
    let table = shell.run("maze long.txt").out;
    for (first, line) in (0..2).zip(table.lines()) {
        let steps = line.split_whitespace().map(|cell| cell.parse::<u32>().unwrap());
        assert!(steps.eq(first..first + 40_000));
    }
    shell.write("bad.txt", format!("1 40001\n{row}2"));
    shell.run("maze bad.txt").refuses(2, "bad.txt:2:80001: a cell is 0");
}

#[test]
fn many_threads_stay_under_the_ceiling() {
    let shell = Shell::new();
    shell.write("crowd.txt", crowd());
    stays_within(24, &shell, "census --board 4x5 --empty 2 -j 64", 0);
    stays_within(24, &shell, "census --board 8x16 -j 64", 3);
    stays_within(128, &shell, "explore crowd.txt -j 64", 3);
}

#[test]
fn the_pictures_of_a_large_pack_are_drawn_under_the_ceiling() {
    let shell = Shell::new();
    shell.write("many.txt", format!("name: {}\nA.\n\n", "long ".repeat(190)).repeat(20_000));
    // The first picture cannot be written, which ends the run once all the pack has been read.
    shell.write(&format!("out/00001{}-lo.svg/file", "-long".repeat(9)), "");
    stays_within(24, &shell, "render many.txt -o out", 2);
}

#[test]
fn a_graph_file_keeps_to_the_timeout() {
    let shell = Shell::new();
    shell.write("out/g.nodes.csv", "old");
    Command::new("mkfifo").arg(shell.path("out/g.edges.csv")).status().unwrap();
    let child = shell.start("explore rush-1 --graph out/g.csv --timeout 1s");
    let is_written = |name: &str| {
        name.ends_with(".partial")
            && shell.path("out").join(name).metadata().is_ok_and(|it| it.len() > 0)
    };
    // The edges wait for a reader, who comes too late.
    wait_until(|| shell.files_in("out").iter().any(|name| is_written(name)));
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(shell.read("out/g.edges.csv"), "");
    finish(child).refuses(3, "raise --timeout");
    assert_eq!((shell.read("out/g.nodes.csv"), shell.files_in("out").len()), ("old".into(), 2));
}

#[test]
fn a_refusal_for_size_gives_sizes_past_64_bits() {
    let shell = Shell::new();
    // Squares fill half of six rows, so the layouts are a central binomial coefficient.
    for (width, size) in [
        (11, "has 7,219,428,434,016,265,740, and needs about 501 EiB"),
        (12, "at least 442,512,540,276,836,779,204 layouts"),
    ] {
        let mut marks = '\u{4e10}'..;
        let full = [(); 3].map(|()| String::from_iter(marks.by_ref().take(width))).join("\n");
        let empty = format!("\n{}", ".".repeat(width)).repeat(3);
        shell.write("half.txt", format!("version: 1\n{full}{empty}"));
        shell.run("census half.txt").refuses(3, size);
    }
}

#[test]
fn a_limit_on_address_space_lowers_the_ceiling() {
    for (limit, options) in [("-v 100000", "-j 64"), ("-v 100000", "--memory 8G"), ("-d 40000", "")]
    {
        let klotski = env!("CARGO_BIN_EXE_klotski");
        let script = format!("ulimit {limit}; exec \"$0\" explore \"$1\" {options}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, klotski, ROOMY]).stdout(Stdio::piped()).stderr(Stdio::piped());
        complete(&mut shell).refuses(3, "out of memory");
    }
}

#[test]
fn the_default_ceiling_is_within_what_slurm_grants() {
    let shell = Shell::new();
    let ran = complete(shell.command("explore tiles-2x5 -f json").env("SLURM_MEM_PER_NODE", "12"));
    assert_eq!(ran.json()["limit"], "memory");
}

mod library {
    use std::sync::Arc;
    use std::time::Duration;

    use klotski::census::{CensusError, CensusOptions, Draw, Filter, PieceSets};
    use klotski::{DistanceTable, Error, Limit, Options, Puzzle};

    #[test]
    fn counting_a_family_can_be_stopped() {
        // Unless it is stopped, counting ends in a refusal.
        let crowd: Puzzle = super::crowd().parse().unwrap();
        for (options, limit) in [
            (Options::new().timeout(Duration::from_millis(20)), Limit::Time),
            (Options::new().cancel(Arc::new(true.into())), Limit::Interrupted),
        ] {
            let sets = PieceSets::of(&crowd);
            assert_eq!(sets.census(CensusOptions::new(), &options).unwrap().limit, Some(limit));
            let pack = sets.pack(&Draw::new(1, 5), &options);
            assert!(matches!(pack, Err(CensusError::Search(Error::Stopped(at))) if at == limit));
            let table = DistanceTable::new(&crowd, &options);
            assert!(matches!(table, Err(Error::Stopped(at)) if at == limit));
        }
    }

    #[test]
    fn a_level_of_wide_layouts_is_stopped_before_memory_runs_out() {
        let options = Options::new().memory(2 << 30).timeout(Duration::from_millis(300));
        let graph = klotski::count(&super::crowd().parse().unwrap(), &options).unwrap();
        assert_eq!(graph.solution().limit(), Some(Limit::Time));
    }

    #[test]
    fn a_refusal_says_whether_memory_would_help() {
        let could_help = |sets: PieceSets, memory| {
            let census = sets.census(CensusOptions::new(), &Options::new().memory(memory));
            census.unwrap_err().more_memory_could_help()
        };
        assert!(could_help(PieceSets::standard(4, 6, None, Filter::default()).unwrap(), 20 << 20));
        let tiles = "1234\n5678\n9ABC\nDE..\ngoal:\n1234\n5678\n9ABC\nDE..".parse().unwrap();
        assert!(!could_help(PieceSets::of(&tiles), 1 << 30));
    }
}

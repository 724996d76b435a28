//! Where results go, in which format, and what they must never destroy.
#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::shell::{Shell, complete, finish};

const PUZZLE: &str = "B..C\n.AA.\n.AA.\n....\n";

/// Every way to name a file that a command writes. The file's name goes at the end.
const WRITERS: [&str; 16] = [
    "solve in -o",
    "solve in --report",
    "hint in -o",
    "verify in AD -o",
    "explore in -o",
    "explore in --report",
    "batch in -o",
    "batch in --shard 0/1 -o",
    "batch in --report",
    "census in -o",
    "census in --report",
    "generate in -o",
    "convert in -o",
    "merge shard -o",
    "maze maze -o",
    "list -o",
];

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("in", PUZZLE);
    shell.write("maze", "1 2\n0 0\n");
    shell.write("shard", shell.run("batch in --shard 0/1").out);
    shell
}

fn set_mode(shell: &Shell, name: &str, mode: u32) {
    fs::set_permissions(shell.path(name), Permissions::from_mode(mode)).unwrap();
}

fn appending(shell: &Shell, name: &str) -> File {
    File::options().append(true).open(shell.path(name)).unwrap()
}

#[test]
fn an_input_is_never_written_over() {
    let shell = shell();
    for writer in WRITERS {
        let Some(input) = writer.split(' ').nth(1).filter(|&word| word != "-o") else { continue };
        let before = shell.read(input);
        fs::hard_link(shell.path(input), shell.path("twin")).unwrap();
        let mut runs = vec![
            shell.run(&format!("{writer} ./{input}")),
            shell.run(&format!("{writer} twin")),
            complete(
                shell.command(&format!("{writer} /dev/stdout")).stdout(appending(&shell, input)),
            ),
        ];
        if input != "shard" {
            let piped = writer.replace(&format!(" {input} "), " - ");
            let stdin = File::open(shell.path(input)).unwrap();
            runs.push(complete(shell.command(&format!("{piped} {input}")).stdin(stdin)));
        }
        runs.iter().for_each(|ran| ran.refuses(2, "both an input and an output"));
        assert_eq!(shell.read(input), before, "{writer}");
        fs::remove_file(shell.path("twin")).unwrap();
    }
    shell.write("moves", "A D");
    shell.run("verify in moves -o moves").refuses(2, "both an input and an output");
    complete(shell.command("batch in").stdout(appending(&shell, "in"))).refuses(2, "both an input");
}

#[test]
fn results_may_lie_in_an_input_folder_but_replace_no_puzzle() {
    let shell = shell();
    shell.write("levels/a.txt", PUZZLE);
    shell.write("levels/b.txt", PUZZLE);
    for name in ["out.txt", "out.csv", "out.json", "out.jsonl"] {
        for _ in 0..2 {
            shell.run(&format!("batch levels --solutions -o levels/{name}")).succeeds("2 solved");
        }
        fs::remove_file(shell.path(&format!("levels/{name}"))).unwrap();
    }
    let log = File::create(shell.path("levels/log")).unwrap();
    complete(shell.command("batch levels").stdout(log)).succeeds("2 puzzles: 2 solved");
    for command in ["batch", "convert"] {
        shell.run(&format!("{command} levels -o levels/b.txt")).refuses(2, "both an input");
    }
    assert_eq!(shell.read("levels/b.txt"), PUZZLE);
}

#[test]
fn two_outputs_are_never_one_file() {
    let shell = shell();
    symlink("out", shell.path("link")).unwrap();
    for arguments in ["batch in -o out --report ./out", "explore in -o link --report out"] {
        shell.run(arguments).refuses(2, "is the same file");
    }
    shell.run("explore in -o g.nodes.csv -f text --graph g.csv").refuses(2, "is the same file");
    let page = File::create(shell.path("r.html")).unwrap();
    complete(shell.command("explore in --report r.html").stdout(page))
        .refuses(2, "is the same file");
}

#[test]
fn links_stay_links_and_files_keep_their_permissions() {
    let shell = shell();
    let mode = |name| shell.path(name).metadata().unwrap().mode();
    symlink("target", shell.path("link")).unwrap();
    for writer in WRITERS {
        shell.run(&format!("{writer} link")).succeeds("");
        assert!(shell.path("link").is_symlink() && mode("target") == mode("in"), "{writer}");
        let written = shell.read("target");

        shell.write("target", "old");
        set_mode(&shell, "target", 0o600);
        shell.run(&format!("{writer} link")).succeeds("");
        assert_eq!((shell.read("target"), mode("target") & 0o777), (written, 0o600), "{writer}");
        fs::remove_file(shell.path("target")).unwrap();
    }
    symlink("loop", shell.path("loop")).unwrap();
    shell.run("solve in -o loop").refuses(2, "symbolic links");
    shell.run("solve in -o new/").refuses(2, "this is a folder");
}

#[test]
fn a_file_with_two_names_is_refused() {
    let shell = shell();
    shell.write("kept", "old");
    fs::hard_link(shell.path("kept"), shell.path("twin")).unwrap();
    for writer in WRITERS {
        shell
            .run(&format!("{writer} kept"))
            .refuses(2, "hard link; name another file, or write with `>`");
    }
    assert_eq!(shell.read("kept"), "old");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_keeps_its_acl_and_gains_none_from_its_folder() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    const ACCESS: &str = "system.posix_acl_access";
    // Its version, and then the tag, the rights and the id of the owner, one more user, the group,
    // the mask and the others.
    let acl = |user: u32| {
        let entry =
            |(tag, rights): (u32, u32)| [tag | rights << 16, if tag == 2 { user } else { !0 }];
        let entries = [(1, 6), (2, 6), (4, 0), (0x10, 6), (0x20, 0)].map(entry).concat();
        [2].into_iter().chain(entries).flat_map(u32::to_le_bytes).collect::<Vec<_>>()
    };
    let shell = shell();
    let access = |name| {
        let (path, mut value) = (shell.path(name), [0; 64]);
        let acl = getxattr(&path, ACCESS, &mut value).ok().map(|len| value[..len].to_vec());
        (acl, path.metadata().unwrap().mode() & 0o777)
    };
    ["team/plain", "team/listed"].iter().for_each(|name| shell.write(name, ""));
    set_mode(&shell, "team/plain", 0o640);
    let set = |name, kind, user| setxattr(shell.path(name), kind, &acl(user), XattrFlags::empty());
    if set("team/listed", ACCESS, 1234) == Err(rustix::io::Errno::NOTSUP) {
        return eprintln!("skipped: this file system has no ACLs");
    }
    set("team", "system.posix_acl_default", 4321).unwrap();
    for name in ["team/plain", "team/listed", "team/new"] {
        for writer in ["solve in -o", "batch in -o", "solve in --report"] {
            shell.run(&format!("{writer} {name}")).succeeds("");
        }
    }
    assert_eq!(access("team/plain"), (None, 0o640));
    assert_eq!(access("team/listed"), (Some(acl(1234)), 0o660));
    assert_eq!(access("team/new"), (Some(acl(4321)), 0o660));
}

#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let shell = shell();
    shell.write("out/kept", "old");
    for writer in WRITERS {
        let script = format!("ulimit -f 0; exec \"$0\" {writer} out/kept");
        let mut sh = Command::new("sh");
        sh.args(["-c", &script, env!("CARGO_BIN_EXE_klotski")]).current_dir(shell.path(""));
        complete(sh.stdout(Stdio::null()).stderr(Stdio::piped())).refuses(2, "cannot write");
        assert_eq!(
            (shell.read("out/kept"), shell.files_in("out").len()),
            ("old".into(), 1),
            "{writer}"
        );
    }
}

#[test]
fn a_pipe_is_written_into() {
    let shell = shell();
    complete(Command::new("mkfifo").arg(shell.path("pipe"))).succeeds("");
    for command in ["solve", "batch"] {
        let child = shell.start(&format!("{command} classic -o pipe"));
        assert!(shell.read("pipe").contains("Classic") && !shell.path("pipe").is_file());
        finish(child).succeeds("");
    }
}

#[test]
fn a_descriptor_is_added_to() {
    let shell = shell();
    symlink("/dev/stdout", shell.path("link")).unwrap();
    for (writer, name) in WRITERS.iter().zip(["/dev/stdout", "/dev/fd/1", "link"].iter().cycle()) {
        shell.write("log", "old\n");
        let log = appending(&shell, "log");
        complete(shell.command(&format!("{writer} {name}")).stdout(log)).succeeds("");
        assert!(shell.read("log").strip_prefix("old\n").is_some_and(|new| !new.is_empty()));
        shell.run(&format!("{writer} /dev/null")).succeeds("");
    }
    for command in ["convert", "batch"] {
        shell.write("log", "old\n");
        let script = format!("\"$0\" {command} classic -o /dev/fd/3 3>>log");
        let mut sh = Command::new("sh");
        sh.args(["-c", &script, env!("CARGO_BIN_EXE_klotski")]).current_dir(shell.path(""));
        complete(sh.stderr(Stdio::null())).succeeds("");
        assert!(shell.read("log").starts_with("old\n") && shell.read("log").contains("Classic"));
    }
}

#[test]
fn a_read_only_file_is_refused() {
    let shell = shell();
    shell.write("kept", "old");
    set_mode(&shell, "kept", 0o444);
    WRITERS.iter().for_each(|writer| shell.run(&format!("{writer} kept")).refuses(2, "read-only"));
    assert_eq!(shell.read("kept"), "old");
}

#[test]
fn a_file_that_a_rename_cannot_stand_in_for_is_refused() {
    const NOBODY: u32 = 65534;
    let shell = shell();
    // Root may write in any folder, so another user runs a copy that is within reach.
    let is_root = shell.path("in").metadata().unwrap().uid() == 0;
    let mut copy = Command::new("cp");
    complete(copy.arg(env!("CARGO_BIN_EXE_klotski")).arg(shell.path("klotski"))).succeeds("");
    for name in ["shut/open", "shared/open", "shared/nobodys"] {
        shell.write(name, "old");
        set_mode(&shell, name, 0o666);
    }
    set_mode(&shell, "shared", 0o777);
    ["", "klotski", "in", "maze", "shard"].iter().for_each(|name| set_mode(&shell, name, 0o755));
    set_mode(&shell, "shut", 0o555);
    let as_user = |arguments: String| {
        let mut command = Command::new(shell.path("klotski"));
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.args(arguments.split(' ')).current_dir(shell.path(""));
        complete(command.stdout(Stdio::null()).stderr(Stdio::piped()))
    };
    for writer in WRITERS {
        as_user(format!("{writer} shut/open")).refuses(2, "its folder is read-only; name another");
        assert_eq!(shell.read("shut/open"), "old", "{writer}");
        as_user(format!("{writer} shut/new")).refuses(2, "cannot write");
    }
    set_mode(&shell, "shut", 0o755);
    if is_root {
        as_user("solve in -o shared/open".into()).refuses(2, "cannot be given its owner");
        let path = shell.path("shared/nobodys");
        std::os::unix::fs::chown(&path, Some(NOBODY), Some(NOBODY)).unwrap();
        shell.run("solve in -o shared/nobodys").succeeds("");
        assert_eq!(path.metadata().map(|new| (new.uid(), new.gid())).unwrap(), (NOBODY, NOBODY));
    }
}

#[test]
fn an_output_is_what_its_name_says() {
    let shell = shell();
    for writer in WRITERS {
        for extension in ["pdf", "SVG", "xlsx", "tsv", "tex", "graphml"] {
            shell.run(&format!("{writer} x.{extension}")).refuses(2, "cannot write .");
        }
        shell.run(&format!("{writer} x.out")).succeeds("");
        let ran = shell.run(&format!("{writer} x.json"));
        if writer.ends_with("--report") {
            ran.refuses(2, "--report cannot write .json");
        } else if !writer.contains("--shard") {
            serde_json::from_str::<serde_json::Value>(&shell.read("x.json")).expect(writer);
        }
    }
    shell.run("convert in -o x.csv").refuses(2, "cannot write .csv");
    shell.run("batch in -f csv -o x.json").succeeds("");
    assert!(shell.read("x.json").starts_with("row,name,"));
    shell.run("generate in -n 3 -o pack.json");
    shell.run("batch pack.json").succeeds("3 solved");
}

#[test]
fn csv_takes_a_byte_order_mark() {
    let shell = shell();
    for command in ["batch in", "census in", "merge shard"] {
        let [plain, marked] =
            ["", " --bom"].map(|bom| shell.run(&format!("{command} -f csv{bom}")));
        assert_eq!(marked.out, format!("\u{feff}{}", plain.out));
        shell.run(&format!("{command} --json --bom")).refuses(2, "only for CSV");
    }
    shell.run("explore in --graph g.csv --bom");
    assert!(shell.read("g.nodes.csv").starts_with("\u{feff}id,"));
}

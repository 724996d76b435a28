//! Files as other people have them: mazes, solutions and encodings, and what `convert` writes.

use serde_json::{Value, json};

use crate::shell::Shell;

#[test]
fn a_maze_has_its_marked_ends_or_asks_for_them() {
    let shell = Shell::new();
    shell.write("drawn", "########\n#S..#..#\n##.##.##\n#.....E#\n########\n");
    assert_eq!(shell.json("maze drawn")["optimal"], 7);
    assert_eq!(shell.json("maze drawn --to 1,6")["optimal"], 9);
    shell.write("closed", "####\n#  #\n####\n");
    shell.run("maze closed").refuses(2, "mark it with S, or give --from");
    shell.write("inverse", "4 5\n11101\n10101\n10111\n10001\n");
    shell.run("maze inverse").refuses(2, "use --open 1");
    assert_eq!(shell.json("maze inverse --open 1")["optimal"], 7);
    assert_eq!(shell.run("maze inverse --open 0").status, Some(1));
}

#[test]
fn verify_can_do_without_a_search_and_notes_what_it_assumed() {
    let shell = Shell::new();
    let verdict = shell.json("verify 2,0,3/1,4,5/7,8,6 LDRRD --no-search");
    assert_eq!([&verdict["reaches_goal"], &verdict["optimal"]], [&json!(true), &Value::Null]);
    assert_eq!(verdict["notes"][1]["kind"], "moves_assumed");
    assert_eq!(shell.run("verify 2,0,3/1,4,5/7,8,6 LDRRD --no-search").status, Some(0));
    assert_eq!(shell.run("verify 2,0,3/1,4,5/7,8,6 LDRR --no-search").status, Some(1));
    shell.write("one", "A..\n...\ngoal:\n...\n..A\n");
    let verdict = shell.pipe("1. A RR\nA UUU\n2. A D\n", "verify one - --json").json();
    assert_eq!(verdict["illegal_move"]["number"], 2);
}

#[test]
fn other_encodings_must_be_named() {
    let shell = Shell::new();
    shell.write("latin", b"name: R\xe4tsel\n1A9BF0C");
    shell.run("convert latin").refuses(2, "with --encoding, such as gbk, windows-1252");
    assert_eq!(shell.json("convert latin --encoding windows-1252")["name"], "Rätsel");
}

#[test]
fn a_json_file_is_one_array() {
    let shell = Shell::new();
    for command in ["convert classic pennant", "generate classic -n 2 -d 3"] {
        for options in ["-o two.json", "-f json -o two.json", "-f json-array -o two.json"] {
            shell.run(&format!("{command} {options}"));
            assert_eq!(
                serde_json::from_str::<Vec<Value>>(&shell.read("two.json")).unwrap().len(),
                2
            );
        }
        assert_eq!(shell.run(&format!("{command} -f jsonl")).out.lines().count(), 2);
    }
}

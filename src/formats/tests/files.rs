//! Collections, encodings, limits and streaming.

use std::io::{self, Read};

use super::{CLASSIC, WINDING, check, check_noted, grid, outcome};
use crate::NoteKind::{KeyIgnored, LineIgnored};
use crate::formats::{ReadOptions, only, records};

/// Gives one byte a read.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(&mut buffer[..1])
    }
}

/// Fails at once, as a stand-in for a pipe that has nothing more yet.
struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("no more"))
    }
}

fn read(input: impl Read + Send) -> Vec<String> {
    records("f", input, ReadOptions::default()).map(outcome).collect()
}

#[test]
fn encodings_and_line_ends() {
    for (text, expected) in
        [("name: 关\nA.\nAB\n", "A./AB <关>"), ("曹曹一\n曹曹卒\n", "曹曹./曹曹卒")]
    {
        for line_end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let text = text.replace('\n', line_end);
            let marked = format!("\u{feff}{text}");
            let units = || marked.encode_utf16();
            let files = [
                units().flat_map(u16::to_le_bytes).collect(),
                units().flat_map(u16::to_be_bytes).collect(),
                marked.clone().into_bytes(),
                text.into_bytes(),
            ];
            for file in files {
                check(&file, &[expected]);
                assert_eq!(read(Trickle(&file)), [expected], "{file:x?}");
            }
        }
    }
    let latin = b"name: caf\xe9\nA.\n\nname: b\n.B";
    check(latin, &["!1:10: these bytes are not text", ".B <b>"]);
    check(b"A\0.\0", &["!1:2: these bytes are not text"]);
    check("name: \u{fffd}\nA.", &["A. <\u{fffd}>"]);
    for (label, name) in
        [("windows-1252", "café"), ("gbk", "横刀"), ("big5", "橫刀"), ("shift_jis", "箱入り娘")]
    {
        let text = format!("name: {name}\nA.");
        let file = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text).0;
        check(&file, &["!1:"]);
        let options = ReadOptions::new().encoding(label).unwrap();
        assert_eq!(only(records("f", &file[..], options)).unwrap().name(), Some(name));
    }
}

#[test]
fn every_line_and_key_is_used_noted_or_refused() {
    let (board, named) = (grid(CLASSIC), format!("{CLASSIC} <Classic>"));
    let piece = r#"{"cells": [[0, 0]], "color": "red"}"#;
    for (text, expected, kind, mentioned) in [
        (format!("locked: B\n{board}"), CLASSIC, KeyIgnored, "`locked`"),
        (format!("{board}\nauthor: me"), CLASSIC, KeyIgnored, "`author`"),
        (
            format!(r#"{{"board": "{CLASSIC}", "locked": ["B"], "optimal": 81}}"#),
            CLASSIC,
            KeyIgnored,
            "key `locked`",
        ),
        (
            format!(r#"{{"width": 2, "height": 1, "pieces": [{piece}]}}"#),
            "A.",
            KeyIgnored,
            "`color`",
        ),
        (format!("board,locked\n{CLASSIC},B"), CLASSIC, KeyIgnored, "column `locked`"),
        (format!("My pack\n\nClassic\n{board}"), &named, LineIgnored, "`My pack`"),
        (format!("Classic\n{board}\nThanks for playing"), &named, LineIgnored, "`Thanks"),
        (format!("ABB\n\n{board}"), &format!("{CLASSIC} <ABB>"), LineIgnored, "`ABB`"),
        (format!("5 4\n{board}"), CLASSIC, LineIgnored, "`5 4`"),
    ] {
        check_noted(&text, expected, &[kind]);
        assert!(
            text.parse::<crate::Puzzle>().unwrap().notes()[0].text.contains(mentioned),
            "{text}"
        );
    }
    check(format!("{CLASSIC}\n{WINDING}\n2"), &[CLASSIC, WINDING, "!3:1: `2` stands alone"]);
    check(
        format!("{CLASSIC}\n{WINDING}\n\nThanks for playing"),
        &[CLASSIC, WINDING, "!4:1: this belongs to no"],
    );
    for below in [r#"{"board": "AA./..."}"#, "name,board\n,AA./..."] {
        check(format!("rules: axis\n{below}"), &["!1:1: rules cannot stand above", "AA./..."]);
    }
    check("3 4\nABBC\nA  C\nDDEE", &["ABBC/A..C/DDEE"]);
    check("5 4\nABBC\nA  C\nDDEE", &["!1:1: this line gives the board's size"]);
    check("12\n1223\n1223\n4005", &["!"]);
}

#[test]
fn titles() {
    for title in
        ["Classic", "Level 1", "LEVEL 12", "No. 5", "横刀立马", "第1关", "my favourite puzzle"]
    {
        for gap in ["\n", "\n\n", "\n=========\n"] {
            for board in [grid(CLASSIC), grid("A,B,B,C/A,B,B,C/D,E,E,F/D,G,H,F/I,0,0,J")] {
                check(format!("{title}{gap}{board}"), &[&format!("{CLASSIC} <{title}>")]);
            }
        }
    }
    check(
        grid("指挥若定/甲曹曹乙/丙曹曹丁/张关关马/张赵黄马/一赵黄一"),
        &["甲曹曹乙/丙曹曹丁/张关关马/张赵黄马/.赵黄. <指挥若定>"],
    );
    check(
        "Some long remarks\n\n".repeat(9999) + &grid(CLASSIC),
        &[&format!("{CLASSIC} <Some long remarks>")],
    );
    // A first row that is set off by a blank line is still a row.
    check(grid("1,2,2,3//1,2,2,3/4,0,0,5"), &["1223/1223/4..5"]);
    check(grid("ABBC//ABBC/D..E"), &["ABBC/ABBC/D..E"]);
    check(grid("# my pack/Last:/AB.../AC.../# the end"), &["AB.../AC... <Last>"]);
    for nothing in ["", "\n", "; a comment", "Only some words\n", "[]", "name,board\n"] {
        check(nothing, &["! there is no puzzle here"]);
    }
}

#[test]
fn titles_as_wide_as_the_board() {
    for title in ["No.1", "Lv01", "Lv.1", "# 1", "# 10", "GAME #1"] {
        let name = title.trim_start_matches("# ");
        for gap in ["\n", "\n\n"] {
            check(format!("{title}{gap}{}", grid(CLASSIC)), &[&format!("{CLASSIC} <{name}>")]);
        }
    }
    for title in ["Easy", "#100", "0001"] {
        check(grid(&format!("{title}/{CLASSIC}")), &["!1:1: this reads both as a title"]);
    }
    // A character of each stands above the same one.
    for title in ["横刀立马", "将拥曹营", "兵临曹营"] {
        check(
            grid(&format!("{title}/张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙空空丁")),
            &[&format!("张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙..丁 <{title}>")],
        );
    }
    let six_rows = "许曹曹典/许曹曹典/张关关马/张甲乙马/黄丙丁赵/黄..赵";
    check(grid(six_rows), &[six_rows]);
}

#[test]
fn no_row_or_puzzle_is_lost_as_a_title() {
    for remark in ["; top", "// top", "# top", "<- the top"] {
        check(format!("GHIJ {remark}\n{}", grid("ABBC/ABBC/DEEF/D..F")), &["!"]);
    }
    check(format!("ABBC top row\n{}", grid("ABBC/DEEF/D..F")), &["!"]);
    check(
        format!("easy: {CLASSIC}\nLevel 2: {WINDING}\n\n{}", grid(CLASSIC)),
        &[&format!("{CLASSIC} <easy>"), &format!("{WINDING} <Level 2>"), CLASSIC],
    );
    let full = "ABBC/ABBC/DEEF/DGHF/IKLJ";
    check(grid(&format!("{full}//{WINDING}")), &[full, WINDING]);
    check(grid("ABBC/ABBC/DEEF/DGHF//I..J"), &[CLASSIC]);
}

#[test]
fn a_title_may_announce_the_goal() {
    for label in ["Goal state:", "End", "Finish:", "Final position", "目标："] {
        for goal in ["...../...AA", "..B.C/...AA"] {
            check(
                grid(&format!("Initial state:/AAB../...C.//{label}/{goal}")),
                &[&format!("AAB../...C. goal {goal} <Initial state>")],
            );
        }
    }
    check(grid("AAB../...C.//Final:/AAB../....C"), &["AAB../...C.", "AAB../....C <Final>"]);
}

#[test]
fn one_bad_puzzle_costs_only_its_own_record() {
    let (classic, winding) = (format!("{CLASSIC} <1A9BF0C>"), format!("{WINDING} <AXCZN>"));
    let good = r#"{"board": ["A."]}"#;
    for (text, expected) in [
        ("A.\nAB\n\nA.\nA\n\n.C\nDD".into(), ["A./AB", "!5:2:", ".C/DD"]),
        ("1A9BF0C\n1A9BF0X\nAXCZN".into(), [&classic, "!2:1: this is no layout code", &winding]),
        ("Some codes\n1A9BF0C\n1.00E+03\nAXCZN".into(), [&classic, "!3:1:", &winding]),
        (
            "ABBCABBCDEEFDGHFI..J\nnot a board\nABCDEEFDEEFG.HHG.IJJ".into(),
            [CLASSIC, "!2:", WINDING],
        ),
        (format!("ABBC/ABB/I..J\n{CLASSIC}\n{WINDING}"), ["!1:9:", CLASSIC, WINDING]),
        (
            format!("{good}\n{{\"board\": [\"A.\",\n{good}"),
            ["A.", "!2:1: this JSON value is never", "A."],
        ),
        (format!("{good}\n{{\"board\": [\"A\n{good}"), ["A.", "!2:", "A."]),
        (format!("{{\"board]}},\n {good}\n{good}"), ["!1:1:", "A.", "A."]),
        (format!("[{good}, 7, {good},]"), ["A.", "!1:21: this should be a JSON object", "A."]),
        (format!("[{good}, {good}"), ["A.", "A.", "!1:38: the file ends inside an array"]),
        (
            format!("{good}\n{}{}\n{good}", r#"{"a":"#.repeat(99), "}".repeat(99)),
            ["A.", "!2:496: this is not valid JSON", "A."],
        ),
        (
            format!("[{good},{{\"a\":\"{}\"}},{good}]", "x".repeat(200_000)),
            ["A.", "!1:20: this puzzle's text is longer", "A."],
        ),
        (
            format!("{CLASSIC}\n{}\n{WINDING}", "A".repeat(200_000)),
            [CLASSIC, "!2:1: this line is longer", WINDING],
        ),
        (
            format!("A.\n\n{}\n.B", "C.\n".repeat(9999)),
            ["A.", "!259:1: the board has more than 512", ".B"],
        ),
        (
            "name,board\na,A./..\n\"b,A./..\nc,.C/..".into(),
            ["A./.. <a>", "!3:1: this quote is never", ".C/.. <c>"],
        ),
        (
            "name,board\na,A./..\nb,b,A./..\nc,.C/..".into(),
            ["A./.. <a>", "!3:5: this row has more cells", ".C/.. <c>"],
        ),
    ] {
        let text: String = text;
        check(text, &expected);
    }
}

#[test]
fn tables() {
    let expected = ["-A./#.. goal A../... par 1 <One, \"two\">"];
    for text in [
        "name,board,goal,par\n\"One, \"\"two\"\"\",'-A./#..,A../...,1\n",
        "sep=;\nMy pack;;\n;;\n;PAR ;Goal;Board;Name;Notes\n;;;;;checked\n0;1,0;A../...;-A./#..;One, \"two\";x;\n",
        "Name\tLayout\tGoal\tPar\n One, \"two\" \t\"-A.\n#..\"\t\"A..\n...\"\t1.0E+00\n\t\t\t\n",
        "name, board, goal, par\n\"One, \"\"two\"\"\", \"-A./#..\", A../..., 1\nname, board, goal, par\n",
    ] {
        check(text, &expected);
    }
    check("name,board,gaol\na,A.,.A", &["!1:12: did you mean `goal`?"]);
    check(
        "code,par\n1A9BF0C,81\n1E+30,5",
        &[&format!("{CLASSIC} par 81 <1A9BF0C>"), "!3:1: a spreadsheet"],
    );
}

#[test]
fn json_objects() {
    for (text, expected) in [
        (
            r#"{"Name": "a", "BOARD": ["A."], "goal": null, "par": 1.0, "x": {"y": []}}"#,
            "A. par 1 <a>",
        ),
        (
            r#"{"board": "AA./...", "target": [".ZZ", "..."], "rules": "axis"}"#,
            "AA./... target .ZZ/... axis",
        ),
        (r#"{"board": [[1, 10], [0, 10]]}"#, "1A/.A"),
        (r#"{"board": ["AAB................."]}"#, "AAB................."),
        (r#"{"version": 1, "board": ["A0"]}"#, "A0"),
        ("{\n \"board\": [\n  \"AB.\",\n  \"C.A\"\n ]\n}", "!4:6: piece A lies"),
        (r#"{"board": ["A.", "\u0041"]}"#, "!1:18: this row has 1 cell"),
        (r#"{"board": ["A."], "board": ["B."]}"#, "!1:28: this field is given twice"),
        (r#"{"board": ["A."] "par": 1}"#, "!1:18: this is not valid JSON"),
        (r#"{"levels": []}"#, "!1:1: this object has neither"),
    ] {
        check(text, &[expected]);
    }
}

#[test]
fn an_invalid_puzzle_keeps_its_name_and_shows_its_line() {
    for text in
        ["name: 关\n卒卒\n卒", "name,board\n关,AB./A", r#"{"par": "x", "board": [], "name": "关"}"#]
    {
        let record = records("f", text.as_bytes(), ReadOptions::default()).next().unwrap();
        assert_eq!(record.name().as_deref(), Some("关"));
    }
    let error = "甲乙.\n丙\x1b甲".parse::<crate::Puzzle>().unwrap_err();
    assert_eq!(error.excerpt().unwrap(), "丙\\u{1b}甲\n  ^");
    let error = only(records("f", &b"A.\n\n.B"[..], ReadOptions::default())).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("f:3:1: a second puzzle starts here; read the input as a collection")
    );
}

#[test]
fn records_come_before_the_input_ends() {
    struct Endless<'a>(std::iter::Cycle<std::str::Bytes<'a>>);

    impl Read for Endless<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            buffer.fill_with(|| self.0.next().unwrap());
            Ok(buffer.len())
        }
    }

    let object = format!("{{\"board\": \"{CLASSIC}\"}},");
    for (start, each) in [
        ("", grid(CLASSIC) + "\n"),
        ("", "1A9BF0C\n".into()),
        ("", "ABBCABBCDEEFDGHFI..J\n".into()),
        ("[", object),
        ("board,par\n", format!("{CLASSIC},\n")),
    ] {
        let input = start.as_bytes().chain(Endless(each.bytes().cycle()));
        let found = records("f", input, ReadOptions::default()).take(9999).map(outcome);
        assert_eq!(found.filter(|found| found.starts_with(CLASSIC)).count(), 9999);
    }
    let endless_line = only(records("f", io::repeat(b'A'), ReadOptions::default()));
    assert!(endless_line.unwrap_err().cause().contains("65,536 bytes"));
    // A row in brackets starts like JSON.
    check("[\"A\", \".\"]\n[\"A\", \"B\"]", &["A./AB"]);
    check(r#"[["{A..", "{B.."]]"#, &["{A../{B.."]);
    // A grid that is cut short by an error is not a smaller puzzle.
    assert_eq!(read(b"A.\nAB\n".chain(Broken)), ["! cannot read it: no more"]);
    assert_eq!(read(br#"[{"board": ["A."]}"#.chain(Broken)), ["A.", "! cannot read it: no more"]);
}

//! Each way to write a board.

use super::{CLASSIC, WINDING, check, check_with, grid, summary};
use crate::formats::{Format, ReadOptions, inline, looks_inline};

#[test]
fn grids() {
    for (rows, expected) in [
        ("ABBC/ABBC/DEEF/DGHF/I00J", CLASSIC),
        ("ABBC/ABBC/DEEF/DGHF/I__J", CLASSIC),
        ("  ABBC /  ABBC /  DEEF /  DGHF /  I  J ", CLASSIC),
        (" AA/BAAC/BDDC", ".AA./BAAC/BDDC"),
        ("A B B C/A B B C/D E E F/D G H F/I     J", CLASSIC),
        ("A\tB\tB/\tB\tB", "ABB/.BB"),
        ("\"A\";\"B\";\"B\";/;\"B\";\"B\";", "ABB/.BB"),
        ("A;B;B;/ ;B;B;", "ABB/.BB"),
        ("10 10 2/ 0 11 2", "AA2/.B2"),
        ("1.0,2.0/0.0,１２/0.0,12", "12/.A/.A"),
        // Beside a dot, 0 and @ are pieces.
        ("0@./0@.", "0@./0@."),
        ("123/45.", "123/45."),
        ("1122/1133/44..", "1122/1133/44.."),
        ("#*.#/#--#", "#*.#/#--#"),
        (".A.", ".A."),
        ("AB/CD", "AB/CD"),
        ("^11^/v11v/2222/<>..", "A11B/A11B/CDEF/<<.."),
        ("1111/1111/<>V./..^.", "!3:3: this v should be part of a tall domino"),
        ("2113/2113/7777/4455/6600", "2113/2113/ABCD/4455/66.."),
        ("2113/2113/7777/2455/6600", "!4:1: where each 7 is a square, 2 must be one domino"),
        ("2442/2442/2332/2112/1001", "A44B/A44B/C33D/CEFD/G..H"),
        ("3113/3113/3223/3443/4004", "A11B/A11B/C22D/CEFD/G..H"),
        ("3443/3443/3223/3113/1001", "A44B/A44B/C22D/CEFD/G..H"),
        ("2442/2442/2332/1112/1001", "!1:4: piece 2 lies in separate places"),
        ("张曹曹马/飞操操超/卒卒关羽/兵一一兵", "张曹曹马/张曹曹马/AB关关/C..D"),
        ("曹曹卒/曹曹/\u{3000}卒卒", "曹曹A/曹曹./.BC"),
        ("曹操 曹操 小卒/曹操 曹操 小卒/空 关羽 关羽", "曹曹A/曹曹B/.关关"),
        ("曹曹一/曹曹二/空空三", "曹曹一/曹曹二/..三"),
        ("张曹曹飞/空曹曹空", "!1:4: 张飞 is a name"),
        ("ABB/ABBC/D..E", "!2:4: this row has 4 cells, but the first has 3"),
        ("A B B/A B/C . .", "!2:4: this row has 2 cells"),
        ("ABBC/ABBCK/D  E", "!2:5: this row has 5 cells"),
        ("A@@/B_C", "!2:2: either @ or _"),
        ("1,2,2/NaN,2,2/0,0,3", "!2:"),
    ] {
        check(grid(rows), &[expected]);
    }
}

#[test]
fn two_readings_are_refused_until_a_format_is_named() {
    for (text, readings) in [
        (
            grid("11./11./22."),
            [(Format::Letters, "11./11./22."), (Format::TorontoArrows, "11./11./AB.")],
        ),
        (
            grid("1177/1122/0000"),
            [(Format::Letters, "1177/1122/...."), (Format::TorontoDigits, "11AB/1122/....")],
        ),
        (
            grid("4411/4411/0000"),
            [(Format::Letters, "4411/4411/...."), (Format::Shapes4, "44AB/44CD/....")],
        ),
        (
            r#"{"board": ["卒卒", ".."]}"#.into(),
            [(Format::Chinese, "AB/.."), (Format::Letters, "卒卒/..")],
        ),
        (
            "1A9BF".into(),
            [
                (Format::Code, "ABBC/ABBC/DEEF/DGHF/I... <1A9BF>"),
                (Format::ShortCode, "AA../AAB./.C../DC../E.FF <1A9BF>"),
            ],
        ),
    ] {
        let error = text.parse::<crate::Puzzle>().unwrap_err();
        for (format, expected) in readings {
            assert!(error.cause().contains(&format!("(the format `{format}`)")), "{error}");
            check_with(Some(format), &text, &[expected]);
        }
    }
    check_with(Some(Format::Native), grid("A0/B0"), &["A0/B0"]);
    check_with(Some(Format::Shapes1), grid("4411/4411/0000"), &["AB11/CD11/...."]);
}

#[test]
fn goals() {
    for (rows, expected) in [
        ("AB./AC./goal:/..A/..A", &["AB./AC. goal ..A/..A"][..]),
        ("AB./AC.// Target ://..Z/..Z", &["AB./AC. target ..Z/..Z"]),
        ("AB./AC.//..A/..A", &["AB./AC. goal ..A/..A"]),
        ("AB0/AC0//00A/00A", &["AB./AC. goal ..A/..A"]),
        ("10 2/0 11//0 0/0 10", &["A2/.B goal ../.A"]),
        ("AB./AC.//.BA/.CA", &["AB./AC.", ".BA/.CA"]),
        ("AB./AC.//name: x/..A/..A", &["AB./AC.", "..A/..A <x>"]),
        ("AB./AC//..A/..A", &["!2:3:"]),
        ("ABC/DEF/...//.../ABC/DE.", &["!5:1: this reads both as the goal"]),
        ("<>2/2..//2.2/.<>", &["<<A/B.. target A.B/.<<"]),
        ("<>2/2..//2.2/.<>//22./.<>", &["!4:1: this reads both as the target"]),
        ("卒卒/曹空/goal:/空空/空卒", &["!5:2: several pieces share this mark"]),
        ("AB./goal:/.A./target:/.A.", &["!4:8: a puzzle has a goal or a target"]),
        ("AB./gaol:/.A.", &["!2:1: this is no key; did you mean `goal:`?"]),
        ("AB./goal:", &["!2:1: the goal has no rows"]),
        ("AB./goal:/..Z", &["!3:3: the goal names piece Z"]),
    ] {
        check(grid(rows), expected);
    }
}

#[test]
fn fields() {
    for (rows, expected) in [
        (
            "NAME : One/Par: 8.0/author: me/Rules: Axis, split/; note/A.A",
            &["A.A axis split par 8 <One>"][..],
        ),
        ("name: One//A./par: 1", &["A. par 1 <One>"]),
        ("name: One/A./par: 1/name: Two/.B", &["A. par 1 <One>", ".B <Two>"]),
        ("version: 1/name: \"a\\nb\"/\";0\"", &[";0 <a\nb>"]),
        ("version: 2/A.", &["!1:10: this program reads version 1"]),
        ("rules: axes/A.", &["!1:8: `axes` is no rule"]),
        ("par: many/A.", &["!1:6: par must be a whole number"]),
        ("name: One", &["!1:1: this puzzle has no board"]),
    ] {
        check(grid(rows), expected);
    }
}

#[test]
fn lines() {
    let rush = "..B.../..B.../AAB.../.....#/CC..../...... goal ....../....../....AA/....../....../...... axis";
    for (text, expected) in [
        (CLASSIC, CLASSIC),
        ("ABBCABBCDEEFDGHFI@@J", CLASSIC),
        ("ABBCABBCDEEFDGHFI  J", CLASSIC),
        ("1a9bf0c00", &format!("{CLASSIC} <1a9bf0c00>")),
        ("axczn", &format!("{WINDING} <axczn>")),
        ("ooBoooooBoooAABooooooooxCCoooooooooo", rush),
        ("03 ..B.....B...AAB........xCC.......... 0042", &format!("{rush} par 3")),
        (
            "AA....O.....O.XX....................",
            "AA..../O...../O.XX../....../....../...... goal ....../....../....XX/....../....../...... axis",
        ),
        ("AAooooooooooXXoooooooooooooooooooooo", "!1:1: this reads both as red car A"),
        ("BBooooBoooooAAoooooooooooooooooooooo", "!1:7: car B must be a straight line"),
        ("ABBCABBCDEEFDGHFA..J", "!1:17: piece A lies in separate places"),
        ("ABBC/ABB/DEEF", "!1:9: this row has 3 cells"),
        ("1.00E+03", "!1:1: a spreadsheet has turned this code"),
        ("1A9BFFC", "!1:1: `1A9BFFC` is not the code"),
    ] {
        check(text, &[expected]);
        assert!(looks_inline(text), "{text}");
        match inline(text, ReadOptions::default()) {
            Ok(puzzle) => assert_eq!(summary(&puzzle), expected),
            Err(error) => {
                assert!(error.to_string().starts_with(&expected.replace('!', "<argument>:")))
            }
        }
    }
}

#[test]
fn paths_and_names_are_not_boards() {
    for text in [
        "data/pack.txt",
        "./foo",
        "../up/here",
        "/srv/x",
        "clasic",
        "penny",
        "a.txt",
        "src/bin",
        "横刀立牛",
        "",
    ] {
        assert!(!looks_inline(text), "{text}");
    }
    for text in [".A./.#./...", "AB./#-#/...", "../AB", "aab./acd./efgh", "abbc/abb/d..f", "AB."] {
        assert!(looks_inline(text), "{text}");
    }
}

#[test]
fn block_lists() {
    let list = |rest: &str| {
        let first = r#"{"shape": [1, 2], "position": [0, 0], "directions": [1, 3]}"#;
        format!(
            "{{\"boardSize\": [2, 3], \"escapePoint\": [0, 1], \"blocks\": [{first},\n{rest}]}}"
        )
    };
    for (second, expected) in [
        (r#"{"shape": [1, 1], "position": [1, 2]}"#, "AA./..B goal .AA/... axis"),
        (r#"{"shape": [1, 1], "position": [1, 2], "directions": []}"#, "AA./..# goal .AA/... axis"),
        (r#"{"shape": [2, 1], "position": [0, 2]}"#, "!2:1: block 2 has directions"),
        (r#"{"shape": [1, 1], "position": [1, 2], "directions": [0]}"#, "!2:53: a one-way"),
        (r#"{"shape": [1, 1], "position": [0, 1]}"#, "!2:1: block 2 overlaps"),
        (r#"{"shape": [1, 1], "position": [4000000000, 0]}"#, "!2:1: block 2 lies off"),
        (r#"{"shape": [1, 1], "position": [4294967295, 0]}"#, "!2:1: block 2 lies off"),
        (r#"{"shape": [1, 1], "position": [-1, 0]}"#, "!2:31: this should be two whole numbers"),
    ] {
        check(list(second), &[expected]);
    }
    check(
        r#"{"blocks": [{"shape": [2, 2], "position": [0, 2]}]}"#,
        &["..AA/..AA/..../..../.... goal ..../..../..../.AA./.AA."],
    );
}

#[test]
fn a_count_does_not_choose_the_red_car() {
    let exit = "goal ....../....../....XX/....../....../...... axis par 8";
    check(
        "8 AA...OP..Q.OPXXQ.OP..Q..B...CCB.RRR.",
        &[&format!("AA...O/P..Q.O/PXXQ.O/P..Q../B...CC/B.RRR. {exit}")],
    );
}

#[test]
fn chinese_marks_beyond_the_usual() {
    let unknown_name = grid("许曹曹甲/褚操操乙/空关羽空");
    check(&unknown_name, &["!1:1: 许褚 reads both as one piece"]);
    check_with(Some(Format::Chinese), &unknown_name, &["许曹曹甲/褚曹曹乙/.关关."]);
    check(
        r#"{"board": ["许曹曹甲", "褚操操乙", ".关羽."]}"#,
        &["!1:13: this reads both as a Chinese"],
    );
    check(grid("二曹曹/三操操/空空四"), &["二曹曹/三曹曹/..四"]);
    check(grid("曹曹口/曹曹口"), &["曹曹./曹曹."]);
    check(grid("曹曹口/曹曹空"), &["曹曹口/曹曹."]);
}

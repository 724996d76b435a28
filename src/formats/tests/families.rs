//! Rush Hour, tiles, bricks, GNOME levels and block lists, and the formats that are refused.

use super::{CLASSIC, check, check_noted, check_with, grid, outcome, spaced};
use crate::NoteKind::{EmptyAssumed, GoalAssumed, RulesAssumed};
use crate::formats::{Format, ReadOptions, Remedy, TileGoal, inline, records, to_json, to_text};
use crate::{Metric, Puzzle};

const CARS: &str = "BB..C./....C./.XX.CD/.E...D/.EFF../......";

/// The summary of a Rush Hour board of six rows, whose `red` car lies in the third.
fn rush(rows: &str, red: char) -> String {
    format!("{rows} goal ....../....../....{red}{red}/....../....../...... axis")
}

#[test]
fn rush_hour_as_rows() {
    let assumed = [RulesAssumed, GoalAssumed];
    for red in ['X', 'x', 'R', 'A'] {
        let rows = CARS.replace('X', &red.to_string());
        for heading in ["", "6\n", "5\n", "6 6\n", "6 6 rush\n"] {
            for board in [grid(&rows), spaced(&rows, " "), spaced(&rows, ",")] {
                check_noted(&format!("{heading}{board}"), &rush(&rows, red), &assumed);
            }
        }
    }
    let dashes = spaced(&CARS.replace('.', "-"), " ");
    check_noted(&dashes, &rush(CARS, 'X'), &[EmptyAssumed, RulesAssumed, GoalAssumed]);
    let numbers = spaced("11..2./....2./.00.23/.4...3/.455../......", ",").replace('.', "-1");
    check(numbers, &[&rush("11..2./....2./.00.23/.4...3/.455../......", '0')]);
    check(format!("31\n{}", grid(CARS)), &[&(rush(CARS, 'X') + " <31>")]);
    // The second board has only cars of the first, but is not its goal.
    let fewer = CARS.replace(['B', 'F'], ".");
    check(grid(&format!("{CARS}//{fewer}")), &[&rush(CARS, 'X'), &rush(&fewer, 'X')]);
}

#[test]
fn the_red_car_is_never_a_guess() {
    let unmarked = CARS.replace('X', "Q");
    let refusal = ["!1:1: this looks like Rush Hour, but nothing shows which car is red"];
    check(grid(&unmarked), &refusal);
    check(grid(&unmarked.replace('B', "A")), &refusal);
    // Car 10 gets the mark A, which its author did not choose.
    check(spaced("110020/000020/0XX023/040003/045500/000000", " ").replace('X', "10"), &refusal);
    check(grid(&unmarked.replace("CD/", "CD>/")), &[&rush(&unmarked, 'Q')]);
    check_with(Some(Format::Letters), grid(&unmarked), &[&unmarked]);
    check(format!("version: 1\n{}", grid(CARS)), &[CARS]);
}

#[test]
fn rush_hour_rows_with_walls() {
    for rows in [
        "...B../...BCC/AA.B../.xDDE./.x..E./....FF",
        "....B./....B./xxAAB./....../..CC../......",
        "...x../...B../AA.B../..CC../....../......",
    ] {
        for text in [grid(rows), grid(&rows.replace('.', "o")), spaced(rows, " ")] {
            check(text, &[&rush(&rows.replace('x', "#"), 'A')]);
        }
    }
    check(
        grid("....../....../AA.xx./....../BB..CC/......"),
        &["!1:1: this reads both as a board with x for walls"],
    );
    check(grid(&CARS.replace("CD/", "CD EXIT/")), &[&rush(CARS, 'X')]);
    check(grid("2 4 rush/AAxx/..../BB..>"), &["!1:1: this looks like Rush Hour, but nothing"]);
}

#[test]
fn rush_hour_with_an_exit_mark() {
    for (rows, expected) in [
        ("..A./PPA.K/....", "..A./PPA./.... goal ..../..PP/.... axis"),
        (" .A../K.APP/ ....", ".A../.APP/.... goal ..../PP../.... axis"),
        ("  K/.AA./..P./..P.", ".AA./..P./..P. goal ..P./..P./.... axis"),
        ("P.../P.../KK../K", "P.../P.../KK.. goal ..../P.../P... axis"),
        ("..A.K/PPA./....", "!3:5: the exit K is not in line with the car P"),
        ("..A./PPA./....", "!1:1: this form of Rush Hour needs one K"),
        ("..A./PPA.K", "!1:1: this line gives the board's size"),
    ] {
        check(grid(&format!("3 4/7/{rows}")), &[expected]);
    }
    check(grid("3 4/1//..A.//PPA.K/...."), &["..A./PPA./.... goal ..../..PP/.... axis"]);
}

#[test]
fn rush_hour_as_a_table() {
    let table = |cars: &str| grid(&format!("car,orientation,col,row,length/{cars}"));
    let cars = table("A,V,3,1,2/X,H,1,2,2/AB,H,3,4,2");
    let expected = "..A./XXA./..../..BB goal ..../..XX/..../.... axis";
    let broken = ["\n\nAB", "\n,,,,\nAB"].map(|gap| cars.replace("\nAB", gap));
    for text in
        broken.into_iter().chain([cars.clone(), cars.replace(',', ";"), cars.replace('\n', "\n\n")])
    {
        check_noted(&text, expected, &[RulesAssumed, GoalAssumed]);
    }
    assert_eq!(cars.parse::<Puzzle>().unwrap().label('B'), "AB");
    check(table("X,H,1,2,2/A,V,2,1,2"), &["!3:1: car `A` overlaps an earlier car"]);
    check(table("X,H,1,2,2,A,V,4,1,2"), &["!2:11: this row has more cells than the header"]);
    check(table("X,H,0,2,2"), &["!2:5: this gives a car's top left cell, counted from 1"]);
    check(table("A,H,1,2,2"), &["!1:1: the table needs a red car"]);
    // One word of the header may stand in a title.
    check(grid("Orientation day/AB./AC.//H../DD."), &["AB./AC. <Orientation day>", "H../DD."]);
}

#[test]
fn rush_hour_lines() {
    let rows = CARS.replace('X', "A");
    let (line, board) = (rows.replace('/', ""), rush(&rows, 'A'));
    check(
        "02 oooBAAoBoooooxoo 9 3,6",
        &["...B/AA.B/..../.#.. goal ..../..AA/..../.... axis par 2"],
    );
    check(format!("#\n# Monday\n{line} -1\n#\n{line} # hard\n"), &[&board, &board]);
    check(format!("{line}\n{line} B4\n{line}\n"), &[&board, "!2:38: `B4` limits how far", &board]);
    let levels = [1, 2, 3].map(|level| format!("{board} <{level}>"));
    check(format!("1 {line}\n2 {line}\n3 {line}\n"), &levels.each_ref().map(String::as_str));
}

#[test]
fn a_faulty_board_does_not_become_the_next_title() {
    let lines = [
        CARS.replace('/', ""),
        CARS.replace('/', "").replace('.', "o").replace('X', "A"),
        CLASSIC.replace('/', ""),
        CLASSIC.into(),
        "4 1 3 7 2 6 0 5 8".into(),
    ];
    for line in &lines {
        let shortened = (0..line.len()).map(|at| format!("{}{}", &line[..at], &line[at + 1..]));
        for faulty in shortened.chain([" B4", " C1 G0", "?"].map(|more| format!("{line}{more}"))) {
            for next in [grid(CLASSIC), lines[0].clone()] {
                let text = format!("{faulty}\n\n{next}");
                let records = crate::formats::records("f", text.as_bytes(), ReadOptions::new());
                let names: Vec<_> = records.map(|record| record.name()).collect();
                assert_eq!(names, [None, None], "in {text:?}");
            }
        }
    }
}

#[test]
fn numbered_tiles() {
    let expected = "413/726/.58 goal 123/456/78.";
    for text in [
        "4 1 3\n7 2 6\n0 5 8",
        "3\n 4  1  3\n 7  2  6\n 0  5  8",
        "# scrambled by hand\n3 # side\n4 1 3 # top\n7 2 6\n0 5 8#end",
        "413\n726\n058",
        "4 1 3 7 2 6 0 5 8",
        "413726058",
        "[4, 1, 3, 7, 2, 6, 0, 5, 8]",
        "[[4, 1, 3], [7, 2, 6], [0, 5, 8]]",
        r#"{"start": [[4, 1, 3], [7, 2, 6], [0, 5, 8]]}"#,
    ] {
        check_noted(text, expected, &[GoalAssumed]);
    }
    check_noted("4 1 3\n7 2 6\n9 5 8", expected, &[EmptyAssumed, GoalAssumed]);
    check("3 2\n1 2\n5 0\n4 3", &["12/5./43 goal 12/34/5."]);
    check(" 1  2  3  4\n 5     6  7\n 8  9 10 11", &["!2:1: this row of tiles lacks its blank"]);
    check("0 1 2\n3 4 5", &[".12/345 goal 123/45."]);
    let named = [7, 8].map(|index| format!("{expected} <{index}>"));
    check("7 4 1 3 7 2 6 0 5 8\n8. 4 1 3 7 2 6 0 5 8", &[&named[0], &named[1]]);
    check("3\n4 1 3\n7 2 6\n0 5 5", &["!4:5: the tiles are 0 to 8, each once"]);
    check("3\n4 1 3\n7 0 6", &["!1:1: this gives the board's side, but one row is missing"]);
}

#[test]
fn two_boards_of_the_same_tiles_need_an_option() {
    let (start, end) = ("4 1 3/7 2 6/0 5 8", "1 2 3/8 0 4/7 6 5");
    let lines = format!("{start}\n{end}").replace('/', " ");
    let (apart, stacked) = (grid(&format!("{start}//{end}")), grid(&format!("{start}/{end}")));
    let read = |text: &str, goal| {
        Vec::from_iter(
            records("f", text.as_bytes(), ReadOptions::new().tile_goal(goal)).map(outcome),
        )
    };
    let pair = "413/726/.58 goal 123/8.4/765";
    for text in [&lines, &format!("3\n{apart}"), &apart, &stacked] {
        let error = text.parse::<Puzzle>().unwrap_err();
        assert!(error.cause().contains("`second`") && error.cause().contains("`last`"), "{error}");
        assert_eq!(read(text, TileGoal::Second), [pair]);
    }
    assert_eq!(read("1A9BF0C\nAXCZN", TileGoal::Second).len(), 2);
    let two = ["413/726/.58 goal 123/456/78.", "123/8.4/765 goal 123/456/78."];
    assert_eq!([read(&lines, TileGoal::Last), read(&apart, TileGoal::Last)], [two; 2]);
    check(format!("{apart}\n{}", grid(start)), &[two[0], two[1], two[0]]);
    assert_eq!(read(&format!("{lines}\n{lines}"), TileGoal::Second), [pair; 2]);
}

#[test]
fn the_goal_of_tiles() {
    let goal_of = |text, goal| {
        inline(text, ReadOptions::new().tile_goal(goal)).unwrap().goal().unwrap().join("/")
    };
    let twelve = "1 2 3 4/5 6 7 8/9 10 11 0";
    assert_eq!(goal_of(twelve, TileGoal::Last), "1234/5678/9AB.");
    assert_eq!(goal_of(twelve, TileGoal::First), ".123/4567/89AB");
    assert_eq!(goal_of(twelve, TileGoal::Spiral), "1234/AB.5/9876");

    let name = |remedy| matches!(remedy, Remedy::TileGoal(TileGoal::Spiral)).then(|| "coil".into());
    let snail = inline("1 2 3 0 8 4 7 6 5", ReadOptions::new().remedies(name)).unwrap();
    let advice = "the board can reach the tiles in a clockwise spiral (coil)";
    assert!(snail.notes()[0].text.ends_with(advice), "{:?}", snail.notes());
}

#[test]
fn sliding_bricks() {
    let bricks =
        |rows| format!("5,4,\n{}", spaced(rows, ",").replace('\n', ",\n").replace('-', "-1"));
    let side_exit = bricks("11111/12301/1200-/11111");
    check(
        bricks("1--11/10331/10221/11111"),
        &["#--##/#.33#/#.22#/##### goal .22../...../...../....."],
    );
    check(&side_exit, &["!4:9: brick 2 cannot cover every -1"]);
    let wide = bricks("11111/12231/1000-/11111");
    for text in [wide.clone(), wide.replace('\n', "\n\n")] {
        check_noted(&text, "#####/#223#/#...-/##### goal ...../...../...22/.....", &[]);
    }
    check(wide.replace("5,4", "5,3"), &["!1:1: this line gives the board's size"]);
    let inner = "1,1,1,1,1,\n1,2,2,0,1,\n1,0,-1,0,1,\n1,1,1,1,1,\n";
    check(inner, &["!3:5: brick 2 can cover this exit in several places"]);
}

#[test]
fn gnome_levels() {
    let expected = "#####/#**a#/#b..#/##--#/..... goal ...../...../...../...../..**.";
    for last in ["  .. ", "  .."] {
        check_noted(&grid(&format!("#####/#**a#/#b  #/##--#/{last}")), expected, &[]);
    }
    check_noted(&grid("#..a#/#b**#"), "#..a#/#b**# goal .**../.....", &[GoalAssumed]);
    check(grid("#####/#**a#/#b  #/##--#/  ."), &["!5:3: the dots must show the one place"]);
    let only_a_title = r#"{"board":["Hello big. world","****"]}"#;
    check_with(Some(Format::Gnome), only_a_title, &["!1:21: the dots must show"]);
    // Without a space, and with a default goal, the dots are empty cells.
    check(grid("#**#/#**#/#..#/#..#"), &["#**#/#**#/#..#/#..#"]);
}

#[test]
fn the_goal_piece_of_a_block_list() {
    let blocks = r#""blocks": [{"shape": [1, 1], "position": [0, 0]}, {"shape": [2, 2], "position": [0, 1]}]"#;
    let board = "ABB./.BB./..../..../....";
    let by_shape = format!("{board} goal ..../..../..../.BB./.BB.");
    check_noted(&format!("{{{blocks}}}"), &by_shape, &[GoalAssumed]);
    let first = format!("{board} goal ..../..../..../..../A...");
    check_noted(&format!(r#"{{{blocks}, "escapePoint": [4, 0]}}"#), &first, &[]);
}

#[test]
fn other_formats_get_one_message() {
    let cars = r#"[{"id": "X", "x": 1, "y": 2}, {"id": "A", "x": 0, "y": 0}]"#;
    for (text, cause) in [
        ("6\n1 2 h 2\n0 1 v 3\n3 1 v 3\n", "1:1: this looks like a list of cars"),
        ("X horizontal 2 0 2\nB vertical 0 2 3\n", "1:1: this looks like a list of cars"),
        ("1 0 2 2\n0 0 1 2\n3 0 1 2\n1 2 2 1\n0 4 1 1\n", "1:1: this looks like a list of cars or"),
        ("3x3:1,2,3,4,5,6,7,0,8", "1:1: this looks like the ID"),
        ("*****\n*.B.*\n*XB.Z\n*...*\n*****\n", "1:1: this looks like a board inside a frame"),
        (r#"{"board": [{"x": 1, "y": 0}]}"#, "1:11: this object lists its pieces"),
        ("3 4\n1 1 0 0\n1 1 0 2\n1 2 2 2\n", "1:1: this looks like a tray"),
        // As a grid, this tray would be valid.
        ("2 4\n1 1 0 0\n1 1 0 2\n", "1:1: this looks like a tray"),
        ("xsize: 3\nysize: 2\npiece: 1 (0,0)\n\nput: 1 (0,0)\n", "1:1: this looks like a JimSlide"),
        ("2 3\nA B .\nA . .\nB\n1 2\n", "1:1: this looks like HackerRank's"),
        (r#"{"W": 2, "H": 1, "pieces": [[[0, 0]]]}"#, "1:1: this object lists its pieces"),
        ("3513\n1111\n3413\n1221\n2002\n", "1:1: this looks like digits that mark only"),
        ("父娘娘母\n親娘娘親\n丁番頭小\n稚　　僧\n", "1:1: this looks like a grid of Japanese"),
        (
            "┌───┬───┐\n│   │ E │\n│   ├───┤\n│   │   │\n└───┴───┘\n",
            "1:1: this looks like a drawing",
        ),
        (cars, "1:2: this object has neither"),
        (
            "n=(2, 3)\ncar=X@1,2;h;red\n\nn=(4, 4)\ncar=X@0,1;h;red\n",
            "1:1: this is in none of the known formats",
        ),
    ] {
        check(text, &[&format!("!{cause}")]);
    }
    // Once a puzzle follows, no refusal is left out.
    let pack = "{\"a\": 1}\n{\"b\": 2}\n{\"board\": [\"A.\"]}\n";
    check(pack, &["!1:1: this object has neither", "!2:1: this object has neither", "A."]);
}

#[test]
fn the_metric_of_a_par_is_read_and_written() {
    for text in [
        "par: 1\npar_metric: steps\nA.\n..",
        r#"{"board": ["A.", ".."], "par": 1, "par_metric": "steps"}"#,
        "board,par,Par metric\nA./..,1,Steps",
    ] {
        let puzzle: Puzzle = text.parse().unwrap();
        for written in [text.into(), to_text(&puzzle), to_json(&puzzle)] {
            assert_eq!(written.parse::<Puzzle>().unwrap().par_metric(), Some(Metric::Steps));
        }
    }
    check("par_metric: turns\nA.", &["!1:13: `turns` is no metric"]);
}

#[test]
fn bundled_pars_hold_in_their_own_metric() {
    let mut count = 0;
    for puzzle in Puzzle::all_bundled() {
        let Some(metric) = puzzle.par_metric() else { continue };
        let solved = crate::solve(&puzzle, &crate::Options::new().metric(metric)).unwrap();
        assert_eq!(solved.optimal(), puzzle.par(), "{:?}", puzzle.name());
        count += 1;
    }
    assert!(count > 0);
}

#[test]
fn a_goal_in_a_second_list_is_no_second_puzzle() {
    let (start, goal) = ("[[1, 2], [0, 3]]", "[[0, 2], [1, 3]]");
    let (pair, second) = ("12/.3 goal .2/13", ReadOptions::new().tile_goal(TileGoal::Second));
    check(format!("start = {start}\ngoal_state = np.array({goal})\n"), &[pair]);
    check(format!(r#"{{"start": {start}, "end": {goal}}}"#), &[pair]);
    let bare = format!("{start}\n{goal}\n");
    check(&bare, &["!2:1: this reads both as the goal of the board above"]);
    assert_eq!(Vec::from_iter(records("f", bare.as_bytes(), second).map(outcome)), [pair]);
    assert_eq!(records("f", bare.repeat(2).as_bytes(), ReadOptions::new()).count(), 4);
}

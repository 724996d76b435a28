//! The ways to write a maze.

use crate::Maze;
use crate::formats::{ReadOptions, maze};

/// The rows joined by `/` with the ends as `S` and `E`, or the error as `!line:column: cause`.
pub fn read(text: &str, options: ReadOptions) -> String {
    let draw = |maze: Maze| {
        let mark = |cell @ (row, column)| match maze.is_open(row, column) {
            false => '#',
            true if maze.start() == Some(cell) => 'S',
            true if maze.end() == Some(cell) => 'E',
            true => '.',
        };
        let row = |row| String::from_iter((0..maze.columns()).map(|column| mark((row, column))));
        Vec::from_iter((0..maze.rows()).map(row)).join("/")
    };
    maze("f", text.as_bytes(), options)
        .map_or_else(|error| error.to_string().replacen("f:", "!", 1), draw)
}

#[test]
fn digits_lists_and_maps() {
    for text in [
        "2 3\n0 1 0\n0 0 0",
        "A maze\r\n2,3,\r\n\r\n0,1,0\r\n0, 0, 0,\r\n",
        "# by hand\n2x3\n010\n  000\n\n",
        "3\t2\n0\t1\t0\n0\t0\t0\n",
        "0.0 1.0 0.0\n0.0 0.0 0.0",
        "maze = [[0, 1, 0],\n        [0, 0, 0]]\n",
        "{{0, 1, 0}, {0, 0, 0}};",
        r#"["010", "000"]"#,
        "type octile\nheight 2\nwidth 3\nmap\n.T.\n...\n",
    ] {
        assert_eq!(read(text, ReadOptions::new()), "S#./..E", "{text}");
    }
    assert_eq!(read("101\n111", ReadOptions::new().ones_are_open(true)), "S#./..E");
    let wide: Maze = format!("1 99999\n{}1", "0 ".repeat(99_998)).parse().unwrap();
    assert!(wide.is_open(0, 99_997) && !wide.is_open(0, 99_998));
}

#[test]
fn drawings() {
    for text in [
        "##E##\n#  ##\nS ###",
        "Level 1\n3 5\n##G##\n#..##\nS.###",
        "  ██B██\n  █  ██\n  A ███",
        "##X##\n#  ##\nO ###",
        "# # e # #\n#     # #\ns   # # #",
        "['#','#','E','#','#'],\n['#',' ',' ','#','#'],\n['S',' ','#','#','#']",
        "[\"XXEXX\",\n \"X  XX\",\n \"S XXX\"]",
    ] {
        assert_eq!(read(text, ReadOptions::new()), "##E##/#..##/S.###", "{text}");
    }
    // The gaps in the border are the ends, and an editor has trimmed one.
    assert_eq!(read("# ##\n#\n####", ReadOptions::new()), "#S##/#..E/####");
    assert_eq!(read("####\n#S #\n####", ReadOptions::new()), "####/#S.#/####");
}

#[test]
fn spaces_are_cells_where_something_shows_it() {
    for (text, maze) in [
        ("[['S',' ','#'],['#',' ','#'],['#',' ','E']]", "S.#/#.#/#.E"),
        ("S #\n# #\n# E", "S.#/#.#/#.E"),
        ("[\"S#E\",\" # \",\"   \"]", "S#E/.#./..."),
        ("3 3\nS#E\n # \n   ", "S#E/.#./..."),
        ("3 3\r\n   \r\n # \r\nS#E\r\n", ".../.#./S#E"),
        ("3 3\n#S \n## \n#E ", "#S./##./#E."),
        ("  #S#  \n  # E  \n  ###  \n  ", "#S#/#.E/###"),
        ("xxxxx\ns...x\nxxxxe", "#####/S...#/####E"),
    ] {
        assert_eq!(read(text, ReadOptions::new()), maze, "{text}");
    }
}

#[test]
fn a_blank_column_at_a_side_gets_a_note_unless_the_width_is_plain() {
    for (text, is_noted) in [
        ("0,1,0,\n0,0,0,", true),
        ("0;1;0;;\n0;0;0;;", true),
        ("0\t1\t0\t\n0\t0\t0\t\n", true),
        ("S,#,.,\n.,.,E,", true),
        ("\t0\t1\t0\n\t0\t0\t0", true),
        ("0 1 0\t\n0 0 0\t\n", false),
        ("0,1,0;\n0,0,0;", false),
        ("2 3\n0,1,0,\n0,0,0,", false),
        ("0,1,0,\n0,0,0", false),
        ("[[0, 1, 0,], [0, 0, 0,]]", false),
    ] {
        assert_eq!(read(text, ReadOptions::new()), "S#./..E", "{text}");
        let maze: Maze = text.parse().unwrap();
        let has_note = maze.notes().iter().any(|note| note.text.contains("a blank column"));
        assert_eq!(has_note, is_noted, "{text}");
    }
}

#[test]
fn faults_are_placed() {
    for (text, start) in [
        ("", "!1:1: there is no maze"),
        ("0 3", "!1:1: a maze has from 1"),
        ("60000 60000\n01", "!2:3: this row has fewer"),
        ("2 2\n0 1 0\n0", "!2:6: this row has more"),
        ("2 2\n0 1", "!1:1: this line gives 2 rows, but the maze has 1"),
        ("1 2\n0 1\n0 0", "!3:1: the maze goes on"),
        ("1 3\n0 10", "!2:3: a cell is 0"),
        ("1 2\n0 2", "!2:3: a cell is 0"),
        ("NaN,0,1\n0,0,0", "!1:1: a cell is 0"),
        ("#####\n#S E#\n#####\n0 0", "!4:4: this row has fewer"),
        ("start: 0 2\n000\n010", "!1:1: an end cannot be read"),
        ("000\n010\n\n000\n000", "!4:1: the rows go on after a break"),
        ("####\n#S.#\n#E#\n####", "!3:4: this row has fewer"),
        ("####\n#S*#\n#E.#", "!2:3: both `#` and `*`"),
        ("####\n#SE#\n#E.#", "!3:2: a maze has one start"),
        ("#S \n## \n#E ", "!1:1: the spaces around"),
        ("S  #\n## #\nE# #\n    ", "!1:1: the spaces around"),
        ("    \nS##E\n####", "!2:1: the spaces around"),
        ("S0.\n.0.\n.0E", "!1:3: both `0` and `.`"),
        ("#####\n#S_ #\n# _E#", "!1:1: both `_` and ` `"),
        ("S,,0\n0,,E", "!1:3: this cell is blank"),
        ("1; ;1;;\n1; ;1;;", "!1:3: this cell is blank"),
        (",1,1\n1,1,", "!2:1: this row starts in another column"),
        ("1\t\t1\n1\t\t1", "!1:3: this cell is blank"),
        ("+--+\n|S |\n+--+", "!1:1: walls that are lines"),
    ] {
        let error = read(text, ReadOptions::new());
        assert!(error.starts_with(start), "{error} in {text}");
    }
}

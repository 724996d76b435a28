//! Random puzzles, written as the owners of each notation write them and read with no option, come
//! back as themselves or are refused. They never become another puzzle.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::mazes;
use crate::Puzzle;
use crate::formats::ReadOptions;

type Rng = ChaCha8Rng;
type Board = Vec<Vec<String>>;

const ROUNDS: usize = 400;

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    *all.choose(rng).unwrap()
}

/// A piece's top row, left column, height and width.
type Block = [usize; 4];

/// Adds blocks of the given sizes to `blocks` at random, where they fit.
fn scatter(
    rng: &mut Rng,
    [height, width]: [usize; 2],
    sizes: &[[usize; 2]],
    blocks: &mut Vec<Block>,
) {
    for &[rows, columns] in sizes {
        let new = [
            rng.random_range(..=height - rows),
            rng.random_range(..=width - columns),
            rows,
            columns,
        ];
        let is_clear = |old: &Block| {
            (0..2).any(|i| old[i] + old[i + 2] <= new[i] || new[i] + new[i + 2] <= old[i])
        };
        blocks.extend(blocks.iter().all(is_clear).then_some(new));
    }
}

/// `mark` is given a block's index, its size, and how many of its cells come before this one.
fn draw(
    [height, width]: [usize; 2],
    blocks: &[Block],
    empty: &str,
    mark: &dyn Fn(usize, [usize; 2], usize) -> String,
) -> Board {
    let mut board = vec![vec![empty.to_owned(); width]; height];
    for (index, &[top, left, rows, columns]) in blocks.iter().enumerate() {
        for at in 0..rows * columns {
            board[top + at / columns][left + at % columns] = mark(index, [rows, columns], at);
        }
    }
    board
}

fn joined(board: &Board, separator: &str, line_end: &str) -> String {
    board.iter().map(|row| row.join(separator) + line_end).collect()
}

/// The rows with some separator, perhaps below a title or their size.
fn typed(rng: &mut Rng, board: &Board) -> String {
    let are_short = board.iter().flatten().all(|cell| cell.chars().count() == 1);
    let separator = pick(rng, &["", "", " ", ",", "\t"][if are_short { 0 } else { 2 }..]);
    let size = format!("{} {}\n", board.len(), board[0].len());
    let (split, indexed) = (size.replace(' ', "\n"), format!("41\n{size}"));
    let heading = pick(rng, &["", "", "", &size, &split, &indexed, "Level 7\n", "My puzzle\n\n"]);
    format!("{heading}{}", joined(board, separator, "\n"))
}

fn letter(index: usize) -> String {
    char::from(b'A' + index as u8).into()
}

/// `write` gives a text, and the native text of the puzzle that it means.
fn holds(write: impl Fn(&mut Rng) -> (String, String)) {
    let (mut rng, mut refused) = (Rng::seed_from_u64(7), 0);
    for _ in 0..ROUNDS {
        let (text, native) = write(&mut rng);
        let meant: Puzzle = format!("version: 1\n{native}").parse().unwrap();
        match text.parse::<Puzzle>() {
            Ok(read) => assert!(read.plays_as(&meant), "{text}\nis not\n{native}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused < ROUNDS / 8, "{refused} were refused");
}

#[test]
fn klotski() {
    holds(|rng| {
        let (size, mut blocks) = ([5, 4], Vec::new());
        scatter(rng, size, &[[2, 2]], &mut blocks);
        scatter(rng, size, &[[2, 1], [1, 2]].repeat(8), &mut blocks);
        blocks.truncate(6);
        scatter(rng, size, &[[1, 1]; 40], &mut blocks);
        blocks.truncate(blocks.len() - 2);
        let by_shape = |marks: [&'static str; 4]| {
            move |_, [rows, columns]: [usize; 2], at: usize| {
                marks[2 * rows + columns - 3].chars().cycle().nth(at).unwrap().into()
            }
        };
        let is_square = |size| size == [1, 1];
        let board = match rng.random_range(0..7) {
            0 => draw(size, &blocks, pick(rng, &[".", "0", "_", "-", "x"]), &|index, _, _| {
                letter(index)
            }),
            1 => draw(size, &blocks, "0", &|index, _, _| (index + 1).to_string()),
            2 => draw(size, &blocks, ".", &by_shape(["2", "<>", "^v", "1"])),
            3 => draw(size, &blocks, "0", &by_shape(["1", "3", "2", "4"])),
            4 => draw(size, &blocks, "0", &by_shape(["4", "2", "3", "1"])),
            5 => draw(size, &blocks, "0", &|index, size, _| {
                if is_square(size) { 7 } else { index + 1 }.to_string()
            }),
            _ => draw(size, &blocks, "空", &|index, size, _| {
                "曹关张赵马黄卒"
                    .chars()
                    .nth(if is_square(size) { 6 } else { index })
                    .unwrap()
                    .into()
            }),
        };
        (
            typed(rng, &board),
            joined(&draw(size, &blocks, ".", &|index, _, _| letter(index)), "", "\n"),
        )
    });
}

#[test]
fn rush_hour() {
    holds(|rng| {
        let side = pick(rng, &[6, 6, 6, 7, 8]);
        let (size, row) = ([side; 2], (side - 1) / 2);
        let mut blocks: Vec<Block> = vec![[row, rng.random_range(..side - 1), 1, 2]];
        scatter(rng, size, &[[2, 1], [1, 2], [3, 1], [1, 3]].repeat(4), &mut blocks);
        let (red, walls) = pick(rng, &[("X", 0), ("A", 0), ("A", 1), ("A", 2), ("A", 4)]);
        scatter(rng, size, &vec![[1, 1]; walls], &mut blocks);
        let marks = |wall: &'static str| {
            move |index: usize, size: [usize; 2], _: usize| match (index, size) {
                (0, _) => String::from(red),
                (_, [1, 1]) => wall.into(),
                _ => letter(index),
            }
        };
        let board = draw(size, &blocks, pick(rng, &[".", "o"]), &marks("x"));
        let text =
            if side == 6 && rng.random() { joined(&board, "", "") } else { typed(rng, &board) };
        let [start, goal] = [&blocks[..], &[[row, side - 2, 1, 2]]]
            .map(|it| joined(&draw(size, it, ".", &marks("#")), "", "\n"));
        // A wall on the goal makes no puzzle.
        let start = start.replace("#\n", ".\n").replace("#.\n", "..\n");
        let is_walled = start.matches('#').count() != text.matches('x').count();
        let native = format!("rules: axis\n{start}goal:\n{goal}");
        (if is_walled { native.clone() } else { text }, native)
    });
}

#[test]
fn numbered_tiles() {
    holds(|rng| {
        let (height, width): (usize, usize) = (rng.random_range(2..6), rng.random_range(2..6));
        let mut tiles = Vec::from_iter(1..=height * width);
        let (goal, blank) = (tiles.clone(), tiles.len());
        tiles.shuffle(rng);
        let draw = |tiles: &[usize], empty: &str, mark: fn(usize) -> String| -> Board {
            let cell = |&tile: &usize| if tile == blank { empty.into() } else { mark(tile) };
            tiles.chunks(width).map(|row| row.iter().map(cell).collect()).collect()
        };
        let board =
            draw(&tiles, pick(rng, &["0", "0", "_", &blank.to_string()]), |tile| tile.to_string());
        let text = match rng.random_range(0..4) {
            0 if height == width && width > 2 => joined(&board, " ", " "),
            1 if height == width => format!("{width}\n{}", joined(&board, " ", "\n")),
            2 => format!("[[{}]]", joined(&board, ", ", "], [").trim_end_matches("], [")),
            _ => typed(rng, &board),
        };
        let [start, goal] = [tiles, goal].map(|it| joined(&draw(&it, ".", letter), "", "\n"));
        (text, format!("{start}goal:\n{goal}"))
    });
}

#[test]
fn mazes() {
    let mut rng = Rng::seed_from_u64(7);
    for _ in 0..ROUNDS {
        let (size, mut blocks) = ([rng.random_range(4..9), rng.random_range(4..9)], Vec::new());
        let [wall, floor, start, end] =
            pick(&mut rng, &[["1", "0", "0", "0"], ["#", ".", "S", "E"], ["#", " ", "A", "B"]]);
        blocks.extend([
            [0, 0, 1, 1],
            [size[0] - 1, size[1] - 1, 1, 1],
            [0, 1, 2, 1],
            [0, size[1] - 1, size[0] - 1, 1],
        ]);
        scatter(&mut rng, size, &[[1, 1]; 20], &mut blocks);
        let maze = |marks: [&str; 4]| {
            draw(size, &blocks, marks[3], &|index, _, _| marks[index.min(2)].into())
        };
        let (text, meant) =
            (typed(&mut rng, &maze([start, end, wall, floor])), maze(["S", "E", "#", "."]));
        // Only files of boards have an index above the size.
        let text = text.trim_start_matches("41\n");
        assert_eq!(mazes::read(text, ReadOptions::new()) + "/", joined(&meant, "", "/"), "{text}");
    }
}

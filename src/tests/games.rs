//! The census of a whole game, against the slow search from every way of filling the board.

use std::collections::BTreeMap;

use super::options;
use super::slow::{Cells, Slow, State};
use crate::census::{Counts, Game, GameCensus, Hardest};
use crate::puzzle::{Aim, Draft, Metric, Rules, drawing};

/// The greatest distance for each number of pieces and of empty cells.
type Greatest = BTreeMap<(usize, usize), u32>;

/// A game, with its own reading of the rules.
#[derive(Clone, Copy, Debug)]
struct SlowGame {
    width: i32,
    height: i32,
    has_cars: bool,
}

fn is_connected(piece: &Cells) -> bool {
    let (mut reached, mut next) = (vec![piece[0]], 0);
    while let Some(&(row, column)) = reached.get(next) {
        let beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        for cell in beside {
            if piece.contains(&cell) && !reached.contains(&cell) {
                reached.push(cell);
            }
        }
        next += 1;
    }
    reached.len() == piece.len()
}

/// The first and the last row of a piece, and then the same for its columns.
fn extent(piece: &Cells) -> [i32; 4] {
    let (rows, columns): (Vec<i32>, Vec<i32>) = piece.iter().copied().unzip();
    [rows.iter().min(), rows.iter().max(), columns.iter().min(), columns.iter().max()]
        .map(|end| *end.unwrap())
}

/// Adds every layout that has the pieces of `state` and at most `more` others, on `free` cells.
fn fill(state: &State, free: &[(i32, i32)], pieces: &[Cells], more: usize, all: &mut Vec<State>) {
    let Some((first, rest)) = free.split_first().filter(|_| more > 0) else {
        return all.push(state.clone());
    };
    fill(state, rest, pieces, more, all);
    let fits = |piece: &&Cells| piece[0] == *first && piece.iter().all(|cell| free.contains(cell));
    for piece in pieces.iter().filter(fits) {
        let left: Cells = rest.iter().copied().filter(|cell| !piece.contains(cell)).collect();
        let state = state.iter().cloned().chain([(None, piece.clone())]).collect();
        fill(&state, &left, pieces, more - 1, all);
    }
}

impl SlowGame {
    fn cells(self) -> Cells {
        (0..self.height).flat_map(|row| (0..self.width).map(move |column| (row, column))).collect()
    }

    /// Every place of the goal piece at the goal, and every place of another piece.
    fn pieces(self) -> (Vec<Cells>, Vec<Cells>) {
        let (cells, red_row) = (self.cells(), (self.height - 1) / 2);
        let subset = |bits: u32| -> Cells {
            cells.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1).map(|it| *it.0).collect()
        };
        let sized = |bits: &u32| !self.has_cars || (2..=3).contains(&bits.count_ones());
        let mut all: Vec<_> =
            (1..1 << cells.len()).filter(sized).map(subset).filter(is_connected).collect();
        if self.has_cars {
            all.retain(|car| {
                let [top, bottom, left, right] = extent(car);
                left == right || top == bottom && top != red_row
            });
            return (vec![vec![(red_row, self.width - 2), (red_row, self.width - 1)]], all);
        }
        let has_arrived = |piece: &&Cells| {
            let [_, bottom, _, right] = extent(piece);
            (bottom + 1, right + 1) == (self.height, self.width)
        };
        (all.iter().filter(has_arrived).cloned().collect(), all)
    }

    fn is_start(self, state: &State) -> bool {
        let [top, _, left, _] = extent(&state.iter().find(|piece| piece.0.is_some()).unwrap().1);
        self.has_cars || (top, left) == (0, 0)
    }

    fn greatest(self, metric: Metric, most_pieces: usize) -> Greatest {
        let ((arrived, others), mut greatest) = (self.pieces(), Greatest::new());
        for goal_piece in arrived {
            let board = vec![vec!['.'; self.width as usize]; self.height as usize];
            let mut goal = board.clone();
            goal_piece.iter().for_each(|&(row, column)| goal[row as usize][column as usize] = 'A');
            let rules = Rules { axis: self.has_cars, split: false };
            let draft = Draft { rules, board, goal: Some((Aim::Goal, goal)), ..Draft::default() };

            let (mut free, mut goals) = (self.cells(), Vec::new());
            free.retain(|cell| !goal_piece.contains(cell));
            fill(&[(Some('A'), goal_piece)].into(), &free, &others, most_pieces - 1, &mut goals);
            let graph = Slow::new(&draft, metric).graph(goals, usize::MAX).unwrap();
            for (state, &distance) in graph.states.iter().zip(&graph.distances) {
                if distance > 0 && self.is_start(state) {
                    let covered: usize = state.iter().map(|piece| piece.1.len()).sum();
                    let empty = (self.width * self.height) as usize - covered;
                    let best = greatest.entry((state.len(), empty)).or_default();
                    *best = (distance as u32).max(*best);
                }
            }
        }
        greatest
    }

    fn game(self) -> Game {
        let make = if self.has_cars { Game::cars } else { Game::polyominoes };
        make(self.width as u16, self.height as u16).unwrap()
    }

    /// The puzzle must be a start of this game, and as far from the goal as it says.
    fn confirm(self, puzzle: &Hardest, metric: Metric) {
        let draft = Draft {
            rules: Rules { axis: puzzle.rules == ["axis"], split: false },
            board: drawing(&puzzle.board),
            goal: Some((Aim::Goal, drawing(&puzzle.goal))),
            ..Draft::default()
        };
        let slow = Slow::new(&draft, metric);
        let graph = slow.graph(vec![slow.start()], usize::MAX).unwrap();
        assert_eq!(slow.optimal(&graph), Some(puzzle.distance), "{puzzle:?}");
        assert!(self.is_start(&slow.start()) && slow.start().len() == puzzle.count, "{puzzle:?}");
    }

    /// Checks the game up to so many pieces, and each slice of that by its empty cells.
    fn check(self, most_pieces: usize) {
        let game = self.game().piece_count(1..=most_pieces);
        for &metric in Metric::ALL.iter() {
            let greatest = self.greatest(metric, most_pieces);
            let expected = |empty: &Counts| {
                let mut by_count = BTreeMap::<usize, u32>::new();
                for (&(count, _), &distance) in greatest.iter().filter(|it| empty.contains(it.0.1))
                {
                    let best = by_count.entry(count).or_default();
                    *best = distance.max(*best);
                }
                Vec::from_iter(by_count)
            };
            let whole = game.census(None, &options(metric, 1)).unwrap();
            assert_eq!(distances(&whole), expected(&(0..=64).into()), "{self:?} in {metric}");
            whole.by_count.iter().for_each(|puzzle| self.confirm(puzzle, metric));
            assert_eq!(game.census(None, &options(metric, 8)).unwrap().by_count, whole.by_count);

            for empty in (1..self.cells().len()).map(Counts::from) {
                let slice = game.clone().empty(empty.clone()).census(None, &options(metric, 2));
                let found = slice.as_ref().map(distances).unwrap_or_default();
                assert_eq!(found, expected(&empty), "{self:?} in {metric} with {empty} empty");
            }
        }
    }
}

fn distances(census: &GameCensus) -> Vec<(usize, u32)> {
    census.by_count.iter().map(|puzzle| (puzzle.count, puzzle.distance)).collect()
}

#[test]
fn polyominoes_agree_with_the_slow_search() {
    for (width, height) in [(2, 1), (1, 5), (2, 2), (3, 2), (2, 4), (3, 3)] {
        SlowGame { width, height, has_cars: false }.check(9);
    }
}

#[test]
fn few_polyominoes_on_a_roomy_board_agree_with_the_slow_search() {
    SlowGame { width: 4, height: 3, has_cars: false }.check(2);
}

#[test]
fn cars_agree_with_the_slow_search() {
    for (width, height) in [(3, 1), (3, 3), (4, 4), (3, 5), (5, 3), (8, 2)] {
        SlowGame { width, height, has_cars: true }.check(8);
    }
}

#[test]
fn a_slice_by_piece_count_is_that_part_of_the_whole() {
    for game in [Game::polyominoes(3, 4).unwrap(), Game::cars(5, 4).unwrap()] {
        let options = options(Metric::Slides, 2);
        let whole = game.census(None, &options).unwrap().by_count;
        assert!(whole.len() > 7);
        for puzzle in whole {
            let slice = game.clone().piece_count(puzzle.count).census(None, &options).unwrap();
            assert_eq!(slice.by_count, [puzzle]);
        }
    }
}

//! What the player on a page is given.

use serde::Serialize;

use super::kit::{Kit, KitBoard};
use crate::common::text::printable;
use crate::puzzle::{Move, Player, Puzzle};
use crate::report::svg::BoardStyle;
use crate::solve::Solution;

/// Some moves from the start.
#[derive(Serialize)]
pub struct PlayedRoute {
    title: &'static str,
    /// Each is the number of its piece and then its path, as in `3DL 0U`.
    moves: String,
    /// The number of moves after which the goal is first met, if more moves follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub early_goal: Option<usize>,
}

impl PlayedRoute {
    pub fn new(title: &'static str, puzzle: &Puzzle, moves: &[Move]) -> Self {
        // A scene has its pieces in the order of their marks.
        let number = |turn: &Move| puzzle.marks.iter().filter(|&&mark| mark < turn.piece).count();
        let spelt: Vec<_> =
            moves.iter().map(|turn| format!("{}{}", number(turn), turn.letters())).collect();
        let mut player = Player::start(puzzle);
        let early_goal = moves.iter().position(|turn| {
            let was_solved = player.is_solved();
            player.play(turn).ok();
            was_solved
        });
        Self { title, moves: spelt.join(" "), early_goal }
    }

    /// An optimal solution, or else the best that is known, or else no moves.
    pub fn solving(puzzle: &Puzzle, optimal: Option<&[Move]>, best: Option<&[Move]>) -> Self {
        match (optimal, best) {
            (Some([]), _) => Self::new("The start, which meets the goal", puzzle, &[]),
            (Some(moves), _) => Self::new("An optimal solution", puzzle, moves),
            (_, Some(moves)) => Self::new("A solution that is not proved optimal", puzzle, moves),
            _ => Self::new("The start", puzzle, &[]),
        }
    }
}

/// All that the player shows beside the board.
#[derive(Serialize)]
pub struct Play {
    goal: Option<KitBoard>,
    /// What the author wrote for the pieces that have been given letters.
    #[serde(skip_serializing_if = "String::is_empty")]
    legend: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    route: PlayedRoute,
}

impl Play {
    /// Also gives the board.
    pub fn new(puzzle: &Puzzle, route: PlayedRoute, kit: &mut Kit) -> (KitBoard, Self) {
        let board = kit.add(&BoardStyle::of(puzzle).lettered().scene(&puzzle.board()));
        let goal = BoardStyle::goal_scene(puzzle).map(|goal| kit.add(&goal));
        let lettered = puzzle.legend().iter().filter(|(mark, text)| puzzle.label(*mark) != *text);
        let legend: Vec<_> =
            lettered.map(|(mark, text)| format!("{mark} is {}", printable(text))).collect();
        let rule = puzzle.rules.axis.then_some("A long piece slides only along its length.");
        (board, Self { goal, legend: legend.join(", "), rule, route })
    }

    pub fn of(solution: &Solution, kit: &mut Kit) -> (KitBoard, Self) {
        let puzzle = solution.puzzle();
        Self::new(puzzle, PlayedRoute::solving(puzzle, solution.moves(), solution.best()), kit)
    }
}

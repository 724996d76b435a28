//! The report on a search for a solution.

use std::io::{self, Write};

use askama::Template;

use super::kit::{Kit, KitBoard};
use super::page::{Header, title};
use super::player::Play;
use crate::common::text::{counted, grouped};
use crate::formats;
use crate::solve::{Solution, Status};

#[derive(Template)]
#[template(path = "solution.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    header: Header,
    solution: &'a Solution,
    /// Why there is no optimal solution to play.
    notice: Option<String>,
    play: (KitBoard, Play),
    kit: Kit,
}

/// Writes the page on a solution, with a player. If no optimum is proved, the page gives its bounds
/// and plays the best solution that is known.
///
/// # Errors
///
/// If the writer fails.
pub fn solution_page(out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
    let mut kit = Kit::default();
    let play = Play::of(solution, &mut kit);
    Page { header: header(solution), solution, notice: notice(solution), play, kit }.write_into(out)
}

fn header(solution: &Solution) -> Header {
    let (puzzle, metric) = (solution.puzzle(), solution.metric());
    let length = |number: u64| counted(number, metric.name());
    let is_settled = matches!(solution.status(), Status::Solved | Status::Unsolvable);
    let par = |par| puzzle.par_metric().map_or(grouped(par), |unit| counted(par, unit.name()));
    let figures = [
        (Some(if is_settled { solution.summary() } else { "not proved".into() }), "optimum"),
        (solution.no_solution_within().map(|few| length(u64::from(few) + 1)), "lower bound"),
        (solution.best().map(|best| length(best.len() as u64)), "best solution found"),
        (puzzle.par().map(par), "par"),
    ];
    Header {
        title: title(puzzle),
        subtitle: format!("Counted in {metric}: {}.", metric.description()),
        figures: figures.into_iter().filter_map(|(value, label)| Some((value?, label))).collect(),
    }
}

fn notice(solution: &Solution) -> Option<String> {
    if let Some(proof) = solution.proof() {
        return Some(format!("It is proved that there is no solution: {}.", proof.description()));
    }
    let cause = match solution.limit() {
        Some(limit) => format!("The search stopped early ({limit})."),
        None if solution.status() == Status::Found => "The search stopped at a solution.".into(),
        None => return None,
    };
    let known = match (solution.best(), solution.no_solution_within()) {
        (Some(_), _) => format!("The optimum is {}.", solution.summary()),
        (_, Some(few)) => {
            let few = counted(few, solution.metric().name());
            format!("There is no solution within {few}, and there may be none at all.")
        }
        _ => "It is not known whether there is a solution.".into(),
    };
    Some(format!("{cause} {known}"))
}

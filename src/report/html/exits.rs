//! The gallery of exit layouts.

use askama::Template;

use super::page::page_bytes;
use super::player::PlayedRoute;
use crate::common::text::{counted, grouped};
use crate::explore::{Exits, SHOWN_CLASSES};
use crate::puzzle::Move;
use crate::report::svg::BoardStyle;
use crate::solve::Solution;

/// The gallery stops at this size.
const MOST_BYTES: usize = 3 << 20;
/// Any further classes are folded away until the reader asks for them.
const OPEN_CLASSES: usize = 24;

struct ShownExit {
    board: String,
    distance: String,
    code: Option<String>,
    /// Its index among the routes.
    route: usize,
}

#[derive(Default, Template)]
#[template(path = "exits.html", config = "src/report/html/askama.toml")]
pub struct Gallery {
    classes: Vec<Vec<ShownExit>>,
    /// A shortest way to each exit that is shown.
    pub routes: Vec<PlayedRoute>,
    left_out: u64,
}

impl askama::filters::HtmlSafe for Gallery {}

impl Gallery {
    /// `route_to` gives a shortest way to the exit with an index.
    pub fn new(exits: &Exits, solution: &Solution, route_to: &dyn Fn(usize) -> Vec<Move>) -> Self {
        let (style, mut gallery, mut bytes) =
            (BoardStyle::of(&solution.puzzle), Self::default(), 0);
        for class in exits.nearest_classes(SHOWN_CLASSES) {
            let show = |(route, index)| {
                let exit = exits.get(index).expect("the class lists it");
                let moves = route_to(index);
                let shown = ShownExit {
                    board: style.scene(&exit.board).to_string(),
                    distance: counted(exit.distance, solution.metric.name()),
                    code: exit.code,
                    route,
                };
                let title = "A shortest way to an exit layout";
                (shown, PlayedRoute::new(title, &solution.puzzle, &moves))
            };
            let (shown, routes): (Vec<_>, Vec<_>) =
                (gallery.routes.len()..).zip(class).map(show).unzip();
            bytes += page_bytes(&routes) + shown.iter().map(|exit| exit.board.len()).sum::<usize>();
            if bytes > MOST_BYTES {
                break;
            }
            gallery.classes.push(shown);
            gallery.routes.extend(routes);
        }
        Self { left_out: (exits.len() - gallery.routes.len()) as u64, ..gallery }
    }

    /// The classes that are in view, and then any that are folded away.
    fn parts(&self) -> impl Iterator<Item = &[Vec<ShownExit>]> {
        let (open, folded) = self.classes.split_at(OPEN_CLASSES.min(self.classes.len()));
        [open, folded].into_iter().filter(|part| !part.is_empty())
    }

    /// How many of the routes meet the goal before their last move.
    fn early(&self) -> usize {
        self.routes.iter().filter(|route| route.early_goal.is_some()).count()
    }
}

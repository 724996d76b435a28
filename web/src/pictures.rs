//! Pictures as SVG, and the report on a puzzle as HTML.

use klotski::{Error, Graph, Limit, Usage, report};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::{Fallible, written};
use crate::options::Settings;
use crate::puzzles::open;

#[wasm_bindgen]
pub fn picture(text: &str, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    written(|out| match settings.bare || settings.look() != Default::default() {
        true => report::board_svg(out, &puzzle, settings.look()),
        false => report::puzzle_svg(out, &puzzle),
    })
}

#[wasm_bindgen]
pub fn sketch(rows: Vec<String>, goal: Vec<String>, settings: &str) -> Fallible<String> {
    let look = Settings::new(settings)?.look();
    written(|out| report::sketch_svg(out, &rows, &goal, look))
}

/// Solves a puzzle, and draws the solution as a strip or else as an animation.
#[wasm_bindgen(js_name = drawSolution)]
pub fn draw_solution(text: &str, is_strip: bool, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    let solution = klotski::solve(&puzzle, &settings.searching()?)?;
    written(|out| match is_strip {
        true => report::strip_svg(out, &solution, None),
        false => report::animation_svg(out, &solution),
    })
}

/// If the graph is too large to hold, the page lacks its picture.
#[wasm_bindgen]
pub fn report(text: &str, settings: &str) -> Fallible<String> {
    let (puzzle, settings) = open(text, settings)?;
    let options = settings.searching()?;
    let measured = klotski::measure(&puzzle, &options)?;
    let (found, statistics) = (&measured.exploration, measured.statistics.as_ref());
    let statistics = statistics.map_err(|&limit| Error::Stopped(limit))?;
    let after = |used: Usage| settings.rest(&options, used);
    let used = found.solution().usage();
    let place = |graph: Graph| Ok((graph.embedding(&after(used.then(graph.usage())))?, graph));
    match found.graph(&after(used)).and_then(place) {
        Ok((embedding, graph)) => {
            written(|out| report::puzzle_page(out, found, &graph, statistics, Some(&embedding)))
        }
        Err(Error::Stopped(Limit::Memory | Limit::Time)) => {
            written(|out| report::measured_page(out, &measured))
        }
        Err(error) => Err(error.into()),
    }
}

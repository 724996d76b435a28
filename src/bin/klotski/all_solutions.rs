//! Writes the solutions of `solve --all` as they come.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use klotski::{AllSolutions, Limit, Move, Solution};
use serde::{Serialize, Serializer};

use crate::ending::Failure;
use crate::one_puzzle::Printer;
use crate::output::Format;
use crate::signals;

/// A list that is made as it is written, once.
struct Once<I>(RefCell<I>);

impl<I: Iterator<Item: Serialize>> Serialize for Once<I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(&mut *self.0.borrow_mut())
    }
}

#[derive(Serialize)]
struct Whole<'a, L> {
    #[serde(flatten)]
    solution: &'a Solution,
    optimal_solutions: &'a str,
    solutions: L,
    /// It comes last, since it is known only when the list has ended.
    #[serde(skip_serializing_if = "is_unset")]
    limit: &'a Cell<Option<Limit>>,
}

fn is_unset(limit: &Cell<Option<Limit>>) -> bool {
    limit.get().is_none()
}

#[derive(Serialize)]
struct Line {
    solution: Vec<Move>,
}

/// Writes up to `most` solutions, and returns the limit that cut them short, if any did.
pub fn write(
    printer: &Printer,
    all: AllSolutions,
    most: usize,
    deadline: Option<Instant>,
) -> Result<Option<Limit>, Failure> {
    let (solution, total, limit) = (&all.solution().clone(), &all.total(), Cell::new(None));
    let mut solutions = all.take(most).take_while(|_| {
        let is_late = deadline.is_some_and(|deadline| Instant::now() >= deadline);
        limit.set(
            signals::is_interrupted()
                .then_some(Limit::Interrupted)
                .or(is_late.then_some(Limit::Time)),
        );
        limit.get().is_none()
    });
    if printer.format == Format::Jsonl && solution.moves().is_some() {
        printer.output.write(|out| {
            solutions.try_for_each(|solution| {
                serde_json::to_writer(&mut *out, &Line { solution })?;
                out.write_all(b"\n")
            })
        })?;
    } else {
        let whole = Whole {
            solution,
            optimal_solutions: total,
            solutions: Once(solutions.into()),
            limit: &limit,
        };
        printer.print(solution.puzzle(), &whole, solution.usage(), |text, out| {
            text.all_solutions(out, solution, total, &mut *whole.solutions.0.borrow_mut())
        })?;
    }
    Ok(limit.get())
}

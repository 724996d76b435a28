//! One puzzle's results, for a person.

use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};
use klotski::text::{counted, grouped, printable};
use klotski::{
    Exit, Exits, Exploration, Hint, Metric, Move, MoveError, Position, Puzzle, Solution, Status,
    Verdict,
};

use super::gallery::Painter;
use super::marks;
use super::screen::{BOLD, DIM, Screen, with_commas};

/// The classes of exits that a gallery shows, unless all are asked for.
const GALLERY: usize = 60;

/// A puzzle, and how to show it.
pub struct PuzzleText<'a> {
    puzzle: &'a Puzzle,
    pub metric: Metric,
    pub painter: Painter,
}

impl<'a> PuzzleText<'a> {
    pub fn new(puzzle: &'a Puzzle, metric: Metric) -> Self {
        Self { puzzle, metric, painter: Painter::new(puzzle) }
    }

    pub(super) fn length(&self, number: impl Into<u64>) -> String {
        counted(number, self.metric.name())
    }

    fn spelt(&self, turn: &Move) -> String {
        marks::spelt(&self.puzzle.label(turn.piece), turn)
    }

    fn opening(&self, out: &mut Screen) -> io::Result<()> {
        if let Some(name) = self.puzzle.name() {
            out.title(&printable(name))?;
            writeln!(out)?;
        }
        self.beside_goal(out, self.puzzle.board(), "start")
    }

    /// Draws a board and the goal, and explains their marks.
    fn beside_goal(&self, out: &mut Screen, board: Vec<String>, caption: &str) -> io::Result<()> {
        self.painter.with_goal(out, Some((board, vec![caption.into()])), self.puzzle)?;
        writeln!(out)?;
        self.painter.legend(out)
    }

    fn optimum(&self, out: &mut Screen, solution: &Solution) -> io::Result<()> {
        let metric = self.puzzle.par_metric().unwrap_or(self.metric);
        let par = match self.puzzle.par().zip(solution.optimal()) {
            Some((par, _)) if metric != self.metric => {
                format!(" (the par is {})", counted(par, metric.name()))
            }
            Some((par, optimal)) if par != optimal => format!(" (the par is {par})"),
            _ => String::new(),
        };
        out.fact("optimum", format_args!("{BOLD}{}{BOLD:#}{par}", solution.summary()))?;
        solution.proof().map_or(Ok(()), |proof| out.fact("proof", proof.description()))
    }

    /// With `show`, the board is drawn after each move.
    pub fn solution(&self, out: &mut Screen, solution: &Solution, show: bool) -> io::Result<()> {
        self.opening(out)?;
        self.optimum(out, solution)?;
        if let Some(best) = solution.best() {
            out.fact("best found", self.length(best.len() as u64))?;
        } else if solution.limit().is_some() {
            layers(out, solution.layers())?;
        }
        let Some(moves @ [_, ..]) = solution.moves().or(solution.best()) else { return Ok(()) };
        if show {
            return self.boards(out, moves);
        }
        writeln!(out)?;
        (1..)
            .zip(moves)
            .try_for_each(|(number, turn)| writeln!(out, "{number:>5}. {}", self.spelt(turn)))
    }

    /// Each of `all` comes after its number. There are `total` of them, unless some are left out.
    pub fn all_solutions(
        &self,
        out: &mut Screen,
        solution: &Solution,
        total: &str,
        all: &mut dyn Iterator<Item = Vec<Move>>,
    ) -> io::Result<()> {
        if solution.moves().is_none() {
            return self.solution(out, solution, false);
        }
        self.opening(out)?;
        self.optimum(out, solution)?;
        out.fact("optimal solutions", grouped(total))?;
        (1u64..).zip(all).try_for_each(|(number, moves)| {
            out.heading(&format!("Solution {number}"))?;
            self.in_a_row(out, &moves)
        })
    }

    fn in_a_row(&self, out: &mut Screen, moves: &[Move]) -> io::Result<()> {
        out.flow("  ", 2, with_commas(moves.iter().map(|turn| self.spelt(turn))))
    }

    /// The board after each move. The captions still read as a numbered list of moves.
    fn boards(&self, out: &mut Screen, moves: &[Move]) -> io::Result<()> {
        writeln!(out, "\n  {DIM}* marks the piece that moved{DIM:#}\n")?;
        let caption = |(number, turn): (usize, _)| format!("{number}. {}", self.spelt(turn));
        let captions: Vec<_> = (1..).zip(moves).map(caption).collect();
        let widest = captions.iter().map(|caption| measure_text_width(caption)).max().unwrap_or(0);
        let mut position = Position::new(self.puzzle.clone());
        let step = |(turn, caption): (&Move, String)| {
            position.play(turn.clone()).expect("the solution is legal");
            (
                (position.board(), vec![pad_str(&caption, widest, Alignment::Left, None).into()]),
                turn.piece,
            )
        };
        self.painter.steps(out, moves.iter().zip(captions).map(step))
    }

    pub fn hint(&self, out: &mut Screen, hint: &Hint) -> io::Result<()> {
        self.opening(out)?;
        out.fact("left", hint.solution().summary())?;
        if let Some(turn) = hint.solution().best().and_then(<[_]>::first) {
            out.fact("best known next", self.spelt(turn))?;
        }
        let labels = std::iter::once("optimal next").chain(std::iter::repeat(""));
        labels.zip(hint.next()).try_for_each(|(label, turn)| out.fact(label, self.spelt(turn)))
    }

    pub fn verdict(&self, out: &mut Screen, verdict: &Verdict) -> io::Result<()> {
        self.beside_goal(out, verdict.end.clone(), "end")?;
        let finding = match &verdict.illegal_move {
            Some(illegal) => {
                let (turn, cause) = (self.spelt(&illegal.turn), self.relabelled(&illegal.cause));
                format!("move {} ({turn}) is illegal: {cause}", illegal.number)
            }
            None if verdict.reaches_goal => "legal, and reaches the goal".into(),
            None => "legal, but does not reach the goal".into(),
        };
        out.fact("verdict", printable(&finding))?;
        let lengths = Metric::ALL
            .iter()
            .map(|&metric| counted(verdict.length.get(metric) as u64, metric.name()));
        let lengths: Vec<_> = lengths.collect();
        out.fact(
            if verdict.illegal_move.is_none() { "length" } else { "legal so far" },
            lengths.join(", "),
        )?;
        verdict.search.iter().try_for_each(|search| self.optimum(out, search))?;
        let best = verdict.search.as_ref().and_then(Solution::best);
        let over_best = best.map(|best| verdict.length.get(self.metric).saturating_sub(best.len()));
        let excess = match (verdict.excess, over_best) {
            (Some(0), _) => "none: it is optimal".into(),
            (Some(excess), _) => self.length(excess as u64),
            (None, Some(excess @ 1..)) => format!("at least {}", self.length(excess as u64)),
            (None, _) => return Ok(()),
        };
        out.fact("excess", excess)
    }

    /// Why a move is illegal, with any piece that is in the way called by its label.
    fn relabelled(&self, cause: &str) -> String {
        let mut marks = self.puzzle.legend().iter().map(|&(mark, _)| mark);
        let blocker = marks.find(|&mark| MoveError::Blocked(mark).to_string() == cause);
        blocker
            .map_or(cause.into(), |mark| format!("piece {} is in the way", self.puzzle.label(mark)))
    }

    pub fn summary(&self, out: &mut Screen, found: &Exploration) -> io::Result<()> {
        self.opening(out)?;
        let Some(edges) = found.edges() else {
            out.fact("layouts so far", grouped(found.states()))?;
            self.optimum(out, found.solution())?;
            return layers(out, found.layers());
        };
        out.fact("layouts", format_args!("{BOLD}{}{BOLD:#}", grouped(found.states())))?;
        out.fact("edges", grouped(edges))?;
        out.fact("depth", self.length(found.layers().len() as u64 - 1))?;
        self.optimum(out, found.solution())?;
        if found.solution().status() == Status::Solved {
            if let Some(count) = found.optimal_solutions() {
                out.fact("optimal solutions", grouped(count))?;
            }
            out.fact("goal layouts", grouped(found.goal_states()))?;
            if let Some(exits) = found.exit_list() {
                out.fact("exit layouts", self.exit_summary(exits))?;
            }
        }
        if found.exit_list().is_none() { layers(out, found.layers()) } else { Ok(()) }
    }

    fn exit_summary(&self, exits: &Exits) -> String {
        let distance = |index| exits.get(index).map(|exit| exit.distance);
        let Some((nearest, farthest)) = distance(0).zip(distance(exits.len().wrapping_sub(1)))
        else {
            return "none: every layout meets the goal".into();
        };
        let classes = match exits.classes() {
            classes if classes == exits.len() => String::new(),
            classes if 2 * classes == exits.len() && exits.are_all_paired() => {
                format!(", in {}", counted(classes as u64, "mirror pairs"))
            }
            classes => format!(", {} up to reflection", grouped(classes)),
        };
        let from =
            if nearest == farthest { String::new() } else { format!("{} to ", grouped(nearest)) };
        format!("{}{classes}, at {from}{}", grouped(exits.len()), self.length(farthest))
    }

    /// Each exit's board, and the way there.
    pub fn exit_solutions(&self, out: &mut Screen, exits: &Exits) -> io::Result<()> {
        for (number, Exit { distance, board, solution, first_arrival, .. }) in
            (1u64..).zip(exits.iter())
        {
            let way =
                if first_arrival == Some(false) { ", by way of another goal layout" } else { "" };
            out.heading(&format!("Exit {number}: {}{way}", self.length(distance)))?;
            writeln!(out)?;
            self.painter.board(out, &board)?;
            writeln!(out)?;
            self.in_a_row(out, &solution.unwrap_or_default())?;
        }
        Ok(())
    }

    pub fn exits(&self, out: &mut Screen, exits: &Exits, all: bool) -> io::Result<()> {
        let classes = exits.nearest_classes(if all { usize::MAX } else { GALLERY });
        if classes.is_empty() {
            return Ok(());
        }
        out.heading("Exit layouts")?;
        writeln!(out)?;
        let panel = |&index: &usize| {
            let Exit { distance, board, code, .. } = exits.get(index).expect("the class lists it");
            (board, std::iter::once(format!("{:<9}", self.length(distance))).chain(code).collect())
        };
        self.painter.gallery(out, classes.iter().map(|class| class.iter().map(panel).collect()))?;
        match exits.len() - classes.iter().map(Vec::len).sum::<usize>() {
            0 => Ok(()),
            more => {
                writeln!(out, "\n  {DIM}and {} more; --all-exits draws them{DIM:#}", grouped(more))
            }
        }
    }
}

fn layers(out: &mut Screen, layers: &[u64]) -> io::Result<()> {
    match layers {
        [] => Ok(()),
        _ => out.facts("layers", layers.iter().map(u64::to_string)),
    }
}

//! One puzzle's results, for a person.

use std::io::{self, Write};

use klotski::text::{counted, grouped, printable};
use klotski::{
    Exit, Exits, Exploration, Hint, Metric, Position, Puzzle, Solution, Status, Verdict,
};

use super::gallery::Painter;
use super::style::{BOLD, DIM, fact, heading};

/// The classes of exits that a gallery shows, unless all are asked for.
const GALLERY: usize = 60;

/// A puzzle, and how to show it.
pub struct PuzzleText<'a> {
    pub puzzle: &'a Puzzle,
    pub metric: Metric,
    pub painter: Painter,
}

impl<'a> PuzzleText<'a> {
    pub fn new(puzzle: &'a Puzzle, metric: Metric, width: usize) -> Self {
        Self { puzzle, metric, painter: Painter { goal_pieces: puzzle.goal_pieces(), width } }
    }

    pub(super) fn length(&self, number: impl Into<u64>) -> String {
        counted(number, self.metric.name())
    }

    fn opening(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(name) = self.puzzle.name() {
            writeln!(out, "{BOLD}{}{BOLD:#}\n", printable(name))?;
        }
        self.painter.board(out, &self.puzzle.board())?;
        writeln!(out)
    }

    fn optimum(&self, out: &mut dyn Write, solution: &Solution) -> io::Result<()> {
        let par = self
            .puzzle
            .par()
            .filter(|&par| solution.optimal().is_some_and(|optimal| optimal != par));
        let par = par.map(|par| format!(" (the par is {par})")).unwrap_or_default();
        fact(out, "optimum", format_args!("{BOLD}{}{BOLD:#}{par}", solution.summary()))
    }

    /// With `show`, the board is drawn after each move.
    pub fn solution(&self, out: &mut dyn Write, solution: &Solution, show: bool) -> io::Result<()> {
        self.opening(out)?;
        self.optimum(out, solution)?;
        if solution.limit().is_some() {
            layers(out, solution.layers())?;
        }
        let mut position = Position::new(self.puzzle.clone());
        for (index, turn) in solution.moves().into_iter().flatten().enumerate() {
            writeln!(
                out,
                "{}{:>5}. {turn}",
                if show || index == 0 { "\n" } else { "" },
                index + 1
            )?;
            if show {
                position.play(turn.clone()).expect("the solution is legal");
                self.painter.board(out, &position.board())?;
            }
        }
        Ok(())
    }

    pub fn hint(&self, out: &mut dyn Write, hint: &Hint) -> io::Result<()> {
        self.opening(out)?;
        fact(out, "left", hint.solution().summary())?;
        let labels = std::iter::once("optimal next").chain(std::iter::repeat(""));
        labels.zip(hint.next()).try_for_each(|(label, turn)| fact(out, label, turn))
    }

    pub fn verdict(&self, out: &mut dyn Write, verdict: &Verdict) -> io::Result<()> {
        self.painter.board(out, &verdict.end)?;
        writeln!(out)?;
        let finding = match &verdict.illegal_move {
            Some(illegal) => {
                format!("move {} ({}) is illegal: {}", illegal.number, illegal.turn, illegal.cause)
            }
            None if verdict.reaches_goal => "legal, and reaches the goal".into(),
            None => "legal, but does not reach the goal".into(),
        };
        fact(out, "verdict", printable(&finding))?;
        let lengths = Metric::ALL
            .iter()
            .map(|&metric| counted(verdict.length.get(metric) as u64, metric.name()));
        let lengths: Vec<_> = lengths.collect();
        fact(
            out,
            if verdict.illegal_move.is_none() { "length" } else { "legal so far" },
            lengths.join(", "),
        )?;
        verdict.search.iter().try_for_each(|search| self.optimum(out, search))?;
        match verdict.excess {
            Some(0) => fact(out, "excess", "none: it is optimal"),
            Some(excess) => fact(out, "excess", self.length(excess as u64)),
            None => Ok(()),
        }
    }

    pub fn summary(&self, out: &mut dyn Write, graph: &Exploration) -> io::Result<()> {
        self.opening(out)?;
        let Some(edges) = graph.edges() else {
            fact(out, "layouts so far", grouped(graph.states()))?;
            self.optimum(out, graph.solution())?;
            return layers(out, graph.layers());
        };
        fact(out, "layouts", format_args!("{BOLD}{}{BOLD:#}", grouped(graph.states())))?;
        fact(out, "edges", grouped(edges))?;
        fact(out, "depth", self.length(graph.layers().len() as u64 - 1))?;
        self.optimum(out, graph.solution())?;
        if graph.solution().status() == Status::Solved {
            graph
                .optimal_solutions()
                .iter()
                .try_for_each(|count| fact(out, "optimal solutions", grouped(count)))?;
            fact(out, "goal layouts", grouped(graph.goal_states()))?;
            graph
                .exit_list()
                .iter()
                .try_for_each(|exits| fact(out, "exit layouts", self.exit_summary(exits)))?;
        }
        if graph.exit_list().is_none() { layers(out, graph.layers()) } else { Ok(()) }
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

    pub fn exits(&self, out: &mut dyn Write, exits: &Exits, all: bool) -> io::Result<()> {
        let classes = exits.nearest_classes(if all { usize::MAX } else { GALLERY });
        if classes.is_empty() {
            return Ok(());
        }
        heading(out, "Exit layouts")?;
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

fn layers(out: &mut dyn Write, layers: &[u64]) -> io::Result<()> {
    for (index, line) in layers.chunks(6).enumerate() {
        let numbers: Vec<_> = line.iter().map(u64::to_string).collect();
        fact(out, if index == 0 { "layers" } else { "" }, numbers.join(" "))?;
    }
    Ok(())
}

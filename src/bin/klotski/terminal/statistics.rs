//! The statistics of a state graph, for a person.

use std::io::{self, Write};

use klotski::Statistics;
use klotski::report::measures;

use super::chart::histogram;
use super::puzzle::PuzzleText;
use super::style::{fact, heading};

pub fn write(
    out: &mut dyn Write,
    text: &PuzzleText,
    layers: &[u64],
    stats: &Statistics,
) -> io::Result<()> {
    let metric = text.metric;
    heading(out, "Statistics")?;
    measures(stats, metric).into_iter().try_for_each(|(label, value)| fact(out, label, value))?;
    if let Some(hardest) = &stats.hardest_start {
        heading(out, &format!("Hardest start: {}", text.length(hardest.distance)))?;
        text.painter.board(out, &hardest.board)?;
    }
    heading(out, &format!("Layouts by {metric} from the start"))?;
    histogram(out, &layers.into())?;
    if let Some(distances) = &stats.goal_distances {
        heading(out, &format!("Layouts by {metric} from the goal"))?;
        histogram(out, distances)?;
    }
    heading(out, "Layouts by number of neighbours")?;
    histogram(out, &stats.branching)?;
    if let Some(choices) = stats.choices.as_ref().filter(|choices| !choices.is_empty()) {
        heading(out, &format!("Along the solution: {metric} that make progress / legal {metric}"))?;
        for (index, line) in choices.chunks(10).enumerate() {
            let line: String = line
                .iter()
                .map(|choice| format!("{:>6}", format!(" {}/{}", choice.closer, choice.legal)))
                .collect();
            writeln!(out, "  {:>9} {line}", 10 * index)?;
        }
    }
    Ok(())
}

//! Plays a bundled puzzle to the end, each time by a move that a table of distances calls best.
//!
//! `cargo run --release --example play -- pennant`

use klotski::{DistanceTable, Metric, Options, Position, Puzzle};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = std::env::args().nth(1).unwrap_or_else(|| "classic".into());
    let puzzle = Puzzle::bundled(&name).ok_or("no bundled puzzle has that name")?;
    let table = DistanceTable::new(&puzzle, &Options::new())?;

    let mut position = Position::new(puzzle);
    while let Some(best) = table.best_moves(&position.to_puzzle())?.pop() {
        println!("{best}, of {} legal moves", position.legal_moves(Metric::Moves).len());
        position.play(best)?;
    }
    let ending = if position.is_solved() { "Solved" } else { "Found unsolvable" };
    println!("{ending} after {} moves:\n{}", position.history().len(), position.board().join("\n"));
    Ok(())
}

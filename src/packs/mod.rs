//! Packs of levels: drawn from a census of piece sets, walked to, or searched for in a whole game.

mod climb;
mod draw;
mod excluded;
mod game;
mod hardest;
mod pack;
mod piece_sets;
mod probe;
mod sample;
mod search;
mod selection;
mod solver;
mod spacing;
mod walk;

pub use draw::Draw;
pub use pack::{Pack, Scarcity, Shortfall};

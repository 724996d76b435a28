//! Boards whose pieces are all 1x1, which need neither keys nor a move generator.

mod beam;
mod board;
mod rows;

pub use beam::LAYOUT_WORK;
pub use board::TileBoard;

use super::meter::Meter;
use super::path::Path;
use crate::common::error::Stop;
use crate::search::Context;

/// A beam of about `size` layouts goes as far as it can, and any rest is done a row at a time.
pub fn search(
    board: &TileBoard,
    size: u64,
    best: Option<u32>,
    meter: &Meter,
    context: &Context,
) -> Result<Option<Path>, Stop> {
    rows::finish(board, beam::search(board, size, best, meter, context)?, meter, context)
}

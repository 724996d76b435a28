//! Solves tiles as people do: a line at a time, and never moving a finished line again.
//!
//! Each tile goes home by a shortest route, found by a search that follows only that tile and the
//! hole. The last tile of a line cannot get in while its neighbour is frozen, so then the neighbour
//! thaws and is followed too. Lines are taken from the longer side, so what is left is always at least
//! two cells wide, and there any two tiles can go anywhere. The last 2x2 is right by parity. So this
//! cannot fail on a rectangle, though walls may defeat it.

use super::board::{PLACES, Place, TileBoard};
use crate::common::error::Stop;
use crate::search::{Bfs, Context, History, Listed};
use crate::solve::guided::meter::Meter;
use crate::solve::guided::path::Path;

/// Enough for a rectangle. Each further tile would multiply the search by the number of cells.
const MOST_FOLLOWED: usize = 2;

/// Makes a solution of a `route`, which is the cells that the hole goes through from the start.
pub fn finish(
    board: &TileBoard,
    mut route: Vec<Place>,
    meter: &Meter,
    context: &Context,
) -> Result<Option<Path>, Stop> {
    let (order, mut tiles, mut played) = (order(board), board.start.clone(), 0);
    route.insert(0, board.hole);
    'tiles: for placed in 1..=order.len() {
        route[played..].array_windows().for_each(|&[from, to]| tiles.swap(from.into(), to.into()));
        played = route.len() - 1;
        if board.is_solved(&tiles) {
            break;
        }
        for thawed in 1..=placed.min(MOST_FOLLOWED) {
            let (frozen, followed) = order[..placed].split_at(placed - thawed);
            if let Some(holes) = bring_home(board, &tiles, frozen, followed, meter, context)? {
                route.extend(&holes[1..]);
                continue 'tiles;
            }
        }
        return Ok(None);
    }
    Ok(Some(board.path(&route[1..])))
}

/// The tiles, line by line towards the hole's home.
fn order(board: &TileBoard) -> Vec<Place> {
    let home = board.row_and_column(board.hole_home);
    let family = &board.puzzle.family;
    let mut left = Vec::from_iter(family.places(&family.kinds[0]).map(|cell| cell.0 as Place));
    let mut order = Vec::new();
    while left.len() > 1 {
        let span = |axis: usize| {
            let lines = left.iter().map(|&place| board.row_and_column(place)[axis]);
            lines.fold((u16::MAX, 0), |(first, last), line| (first.min(line), last.max(line)))
        };
        let [(top, bottom), (first, last)] = [0, 1].map(span);
        let axis = usize::from(last - first > bottom - top);
        let (first, last) = span(axis);
        let line = if home[axis] - first >= last - home[axis] { first } else { last };
        order.extend(left.extract_if(.., |&mut place| board.row_and_column(place)[axis] == line));
    }
    order
}

/// The cells that the hole goes through, from where it is, to bring the `followed` tiles home.
fn bring_home(
    board: &TileBoard,
    tiles: &[Place],
    frozen: &[Place],
    followed: &[Place],
    meter: &Meter,
    context: &Context,
) -> Result<Option<Vec<Place>>, Stop> {
    let mut is_frozen = [false; PLACES];
    frozen.iter().for_each(|&place| is_frozen[usize::from(place)] = true);
    // A key has a byte for the hole's cell, and one for that of each tile that is followed.
    let key = |places: &mut dyn DoubleEndedIterator<Item = Place>| {
        places.rev().fold(0, |key, place| key << Place::BITS | u64::from(place))
    };
    let space = Listed(|key: u64, successors: &mut Vec<u64>| {
        let hole = key as Place;
        for next in board.beside[usize::from(hole)] {
            if next != hole && !is_frozen[usize::from(next)] {
                let mut places = key.to_le_bytes();
                places[0] = next;
                places[1..=followed.len()]
                    .iter_mut()
                    .filter(|at| **at == next)
                    .for_each(|at| *at = hole);
                successors.push(u64::from_le_bytes(places));
            }
        }
    });
    let cell_of = |&tile: &Place| tiles.iter().take_while(|&&other| other != tile).count() as Place;
    let start = key(&mut [board.hole_home].iter().chain(followed).map(cell_of));
    let homes = key(&mut followed.iter().copied());
    let arrivals = |keys: &[u64], found: &mut Vec<u64>| {
        found.extend(keys.iter().filter(|&key| key >> Place::BITS == homes));
    };
    let mut search = Bfs::in_memory(&space, &[start], History::Keep, context)?;
    while !search.is_exhausted() {
        if let Some(end) = search.pick(&arrivals)?.into_iter().min() {
            return Ok(Some(search.trace(&space, end)?.iter().map(|&key| key as Place).collect()));
        }
        meter.step(&mut search)?;
    }
    Ok(None)
}

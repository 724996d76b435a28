//! The parity that keeps half of all layouts of numbered tiles from the other half.

/// With one hole among 1x1 pieces, a move swaps two items of `order` and changes `hole_distance`,
/// the hole's steps from some fixed cell, by one. So no move changes the result, which is 0 or 1.
pub fn tile_parity(order: &[impl Ord], hole_distance: usize) -> usize {
    let inversions = |at: usize| order[at..].iter().filter(|&later| *later < order[at]).count();
    ((0..order.len()).map(inversions).sum::<usize>() + hole_distance) % 2
}

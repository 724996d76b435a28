//! The Lehmer code of a row of distinct numbers below `top`. Each digit counts the lesser numbers
//! that are still unused, so the radices fall from `top`.

/// The number of rows of `len` numbers.
pub fn arrangements(top: usize, len: usize) -> usize {
    (top - len + 1..=top).product()
}

pub fn rank(row: &[usize], top: usize) -> usize {
    let digit = |at: usize| row[at] - row[..at].iter().filter(|&&used| used < row[at]).count();
    (0..row.len()).fold(0, |rank, at| rank * (top - at) + digit(at))
}

fn digits(rank: usize, top: usize, len: usize) -> impl Iterator<Item = usize> {
    (0..len).map(move |at| rank / arrangements(top - at - 1, len - at - 1) % (top - at))
}

pub fn unrank(rank: usize, top: usize, len: usize) -> Vec<usize> {
    let mut unused = Vec::from_iter(0..top);
    digits(rank, top, len).map(|digit| unused.remove(digit)).collect()
}

/// The parity of the sum of the digits, which for a whole permutation counts its inversions.
pub fn parity(rank: usize, top: usize, len: usize) -> usize {
    digits(rank, top, len).sum::<usize>() % 2
}

//! The ways to choose some of a few things: their number, and each as a word with a bit for each thing.

/// `CHOOSE[n][k]` is [`binomial`], for hot loops.
pub static CHOOSE: [[u32; 33]; 33] = {
    let (mut table, mut at) = ([[0; 33]; 33], 0);
    while at < 33 * 33 {
        table[at / 33][at % 33] = binomial(at / 33, at % 33) as u32;
        at += 1;
    }
    table
};

/// The ways to choose `k` of `n`. Above 2^120, it may be too low.
pub const fn binomial(n: usize, k: usize) -> u128 {
    let Some(others) = n.checked_sub(k) else { return 0 };
    let (mut ways, mut chosen) = (1u128, 0);
    // Past half of `n` the ways fall again, and an overflow at their peak would spoil a small result.
    while chosen < k && chosen < others {
        ways = ways.saturating_mul((n - chosen) as u128) / (chosen as u128 + 1);
        chosen += 1;
    }
    ways
}

/// Every word with `k` of its low `n` bits set, ascending, by Gosper's step.
#[inline]
pub fn subsets(n: u32, k: u32) -> impl Iterator<Item = u64> {
    let next = |&set: &u64| {
        let carried = set.checked_add(set & set.wrapping_neg()).filter(|_| set != 0)?;
        Some(carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    let first = u64::MAX.unbounded_shr(64 - k);
    std::iter::successors(Some(first), next).take_while(move |set| set.unbounded_shr(n) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subsets_are_listed_as_they_are_counted() {
        for (n, k) in [(0, 0), (3, 4), (9, 0), (9, 4), (32, 31), (64, 2), (64, 64)] {
            let all: Vec<_> = subsets(n, k).collect();
            assert!(all.is_sorted_by(|a, b| a < b) && all.iter().all(|set| set.count_ones() == k));
            assert_eq!(all.len() as u128, binomial(n as usize, k as usize), "{k} of {n}");
        }
        assert_eq!(CHOOSE[32][16], 601_080_390);
    }

    #[test]
    fn nearly_all_of_many_are_counted_exactly() {
        assert_eq!([binomial(130, 128), binomial(128, 128)], [130 * 129 / 2, 1]);
    }
}

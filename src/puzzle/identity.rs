//! The hashes by which the audit knows a puzzle again, whichever way round it is drawn.
//!
//! A puzzle's identity is the least hash among its images under the board's whole symmetry group.
//! Every image has the same set of images, and so the same identity.
//!
//! Version 0.1.0 left out the two quarter turns of a square board, and stored rows still have those
//! identities. The eight images fall into four pairs, each a half turn apart, and the quarter turns
//! of any image are one such pair. So an old identity is the least hash of the best pair or, if that
//! pair was left out, of the second best. That second hash is the puzzle's *alias*.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::puzzle::{Cell, Family, Layout, MAX_PIECES, Transform};

/// 96 bits of a hash: among a billion puzzles, the odds that two share one are 1 in 10^11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint([u32; 3]);

impl Fingerprint {
    fn new(seed: u64, layout: &[Cell]) -> Self {
        let mut bytes = [[0; 2]; MAX_PIECES];
        bytes.iter_mut().zip(layout).for_each(|(bytes, corner)| *bytes = corner.0.to_le_bytes());
        let hash = xxh3_128_with_seed(bytes[..layout.len()].as_flattened(), seed);
        Self([0, 32, 64].map(|shift| (hash >> shift) as u32))
    }
}

/// Hashes the layouts of one family.
pub struct Fingerprinter {
    /// A hash of the family, and of each of its images.
    seed: u64,
    images: Vec<(u64, Transform)>,
}

impl Fingerprinter {
    pub fn new(family: &Family) -> Self {
        let seed = |family: &Family| xxh3_64(family.signature().as_bytes());
        let images = family.images().map(|(image, transform)| (seed(&image), transform));
        Self { seed: seed(family), images: images.collect() }
    }

    /// The hash of a layout, just as it stands.
    pub fn fingerprint(&self, layout: &Layout) -> Fingerprint {
        Fingerprint::new(self.seed, &layout.0)
    }

    /// The identity of a puzzle and, on a square board, its alias.
    pub fn identity(&self, family: &Family, start: &Layout) -> (Fingerprint, Option<Fingerprint>) {
        let mut pairs = [Some(self.fingerprint(start)), None, None, None];
        let image = &mut [Cell(0); MAX_PIECES][..start.0.len()];
        for (seed, transform) in &self.images {
            transform.write_image(&start.0, image);
            let hash = Fingerprint::new(*seed, image);
            let least = pairs[transform.symmetry.pair()].get_or_insert(hash);
            *least = hash.min(*least);
        }
        pairs.sort_unstable();
        let is_square = family.size.width == family.size.height;
        let mut hashes = pairs.into_iter().flatten();
        (hashes.next().expect("the start is one"), hashes.next().filter(|_| is_square))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::random;

    /// The identity that version 0.1.0 stored.
    fn old_identity(family: &Family, start: &Layout) -> Fingerprint {
        let hasher = Fingerprinter::new(family);
        let images = hasher.images.iter().filter(|(_, each)| each.symmetry.is_own_inverse());
        let hashes = images.map(|(seed, each)| Fingerprint::new(*seed, &each.image(&start.0).0));
        hashes.fold(hasher.fingerprint(start), Fingerprint::min)
    }

    #[test]
    fn an_old_identity_is_the_identity_or_the_alias() {
        let mut aliases = 0;
        for (_, puzzle) in random::puzzles(41).take(400) {
            let (family, start) = (&puzzle.family, &puzzle.start);
            let (identity, alias) = Fingerprinter::new(family).identity(family, start);
            for (image, transform) in family.images() {
                let old = old_identity(&image, &transform.image(&start.0));
                assert!(old == identity || Some(old) == alias, "{:?}", puzzle.board());
                aliases += usize::from(old != identity);
            }
        }
        assert!(aliases > 20);
    }
}

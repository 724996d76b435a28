//! The hashes by which the audit knows a puzzle again, whichever way round it is drawn.
//!
//! A puzzle's identity is the least hash among those of its reflections and rotations that are no
//! wider than tall. Every image has the same set of images, and so the same identity.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed, xxh3_128_with_seed};

use super::symmetry::Symmetry;
use super::{Cell, Family, MAX_PIECES, Transform};

/// 96 bits of a hash: among a billion puzzles, the odds that two share one are 1 in 10^11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint(pub [u32; 3]);

impl Fingerprint {
    /// Of a layout just as it stands, in the family with this [`seed`](Family::seed).
    pub fn new(seed: u64, layout: &[Cell]) -> Self {
        let mut bytes = [[0; 2]; MAX_PIECES];
        bytes.iter_mut().zip(layout).for_each(|(bytes, corner)| *bytes = corner.0.to_le_bytes());
        Self::of_bits(xxh3_128_with_seed(bytes[..layout.len()].as_flattened(), seed))
    }

    fn of_bits(bits: u128) -> Self {
        Self([0, 32, 64].map(|shift| (bits >> shift) as u32))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().rev().try_for_each(|word| write!(f, "{word:08x}"))
    }
}

impl Serialize for Fingerprint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Fingerprint {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let digits = String::deserialize(from)?;
        u128::from_str_radix(&digits, 16).map(Self::of_bits).map_err(de::Error::custom)
    }
}

impl Family {
    /// A hash of all that it is.
    pub fn seed(&self) -> u64 {
        xxh3_64(self.signature().as_bytes())
    }
}

/// Hashes the layouts of one family.
pub struct Fingerprinter {
    /// The seed of each image that is no wider than tall, and the way there unless it is the family
    /// as it stands.
    images: Vec<(u64, Option<Transform>)>,
}

impl Fingerprinter {
    pub fn new(family: &Family) -> Self {
        let is_upright = |size: super::Size| size.width <= size.height;
        let turned = Symmetry::ALL.into_iter().filter(|each| is_upright(each.size(family.size)));
        let turned = turned.map(|each| family.image(each));
        let own = is_upright(family.size).then(|| (family.seed(), None));
        Self { images: turned.map(|(image, way)| (image.seed(), Some(way))).chain(own).collect() }
    }

    pub fn identity(&self, layout: &[Cell]) -> Fingerprint {
        let image = &mut [Cell(0); MAX_PIECES][..layout.len()];
        let hash = |(seed, way): &(u64, Option<Transform>)| match way {
            None => Fingerprint::new(*seed, layout),
            Some(way) => {
                way.write_image(layout, image);
                Fingerprint::new(*seed, image)
            }
        };
        self.images.iter().map(hash).min().expect("some image is upright")
    }

    /// Zobrist tables, each with a word for every kind and corner. A layout's least sum over them is
    /// the same for all its images, like its identity, but is far cheaper.
    pub fn zobrist_tables(&self, family: &Family) -> Vec<Vec<Vec<u64>>> {
        let least = self.images.iter().map(|(seed, _)| *seed).min();
        let table = |(seed, way): &(u64, Option<Transform>)| {
            let words = |kind: usize| {
                let word = |corner: Cell| {
                    let (kind, corner) = way.as_ref().map_or((Some(kind), Some(corner)), |way| {
                        (way.sources.iter().position(|&own| own == kind), way.corner(kind, corner))
                    });
                    let place = kind.zip(corner).map_or(0, |(kind, to)| kind << 16 | to.index());
                    xxh3_64_with_seed(&(place as u64).to_le_bytes(), *seed)
                };
                family.size.cells().map(word).collect()
            };
            (0..family.kinds.len()).map(words).collect()
        };
        self.images.iter().filter(|(seed, _)| Some(*seed) == least).map(table).collect()
    }
}

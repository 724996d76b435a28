//! Every way to park cars in one row or column, and the moves between those ways.

use std::collections::BTreeMap;

use crate::puzzle::Metric;

/// The most cells in a lane, so that they fit in a byte.
pub const MOST_CELLS: usize = 8;

/// The cells of each car in a lane, in order.
pub type Parking = Vec<u8>;

/// The parkings that one move leads to: a byte for each, and their number.
#[derive(Clone, Copy, Default)]
pub struct LaneMoves {
    pub targets: u64,
    pub count: u8,
}

/// The lengths of the cars in a lane, in order, which no move changes.
pub struct Load {
    pub cars: u32,
    pub cells: u32,
    /// There are at most 15.
    pub parkings: Vec<Parking>,
    /// For each parking, and each choice of cells that crossing cars block.
    pub moves: Vec<[LaneMoves; 1 << MOST_CELLS]>,
}

pub fn covered(parking: &Parking) -> u8 {
    parking.iter().sum()
}

impl Load {
    /// Every load of a lane of this length.
    pub fn all(length: u32, metric: Metric) -> Vec<Self> {
        let mut loads = BTreeMap::<Vec<u32>, Vec<Parking>>::new();
        for parking in parkings(0, length) {
            loads
                .entry(parking.iter().map(|car| car.count_ones()).collect())
                .or_default()
                .push(parking);
        }
        loads.into_values().map(|parkings| Self::new(parkings, metric)).collect()
    }

    /// The red car, anywhere but at the goal.
    pub fn red(length: u32, metric: Metric) -> Self {
        Self::new((0..length - 2).map(|cell| vec![0b11 << cell]).collect(), metric)
    }

    fn new(parkings: Vec<Parking>, metric: Metric) -> Self {
        let moves_from = |from: &Parking| {
            let sweep = |(target, to)| Some((target as u64, swept(from, to, metric)?));
            let sweeps: Vec<_> = parkings.iter().enumerate().filter_map(sweep).collect();
            std::array::from_fn(|blocked| {
                let open = sweeps.iter().filter(|&&(_, cells)| cells & blocked as u8 == 0);
                open.fold(LaneMoves::default(), |LaneMoves { targets, count }, (target, _)| {
                    LaneMoves { targets: targets << 8 | target, count: count + 1 }
                })
            })
        };
        let moves = parkings.iter().map(moves_from).collect();
        let (cars, cells) = (parkings[0].len() as u32, covered(&parkings[0]).count_ones());
        Self { cars, cells, parkings, moves }
    }
}

/// Every parking of the cells from `first` on.
fn parkings(first: u32, length: u32) -> Vec<Parking> {
    if first + 2 > length {
        return vec![Vec::new()];
    }
    let mut all = parkings(first + 1, length);
    for size in (2..=3).filter(|size| first + size <= length) {
        let car = ((1u8 << size) - 1) << first;
        all.extend(parkings(first + size, length).iter().map(|rest| [&[car], &rest[..]].concat()));
    }
    all
}

/// The cells that a car passes over, if one move turns one parking into the other.
fn swept(from: &Parking, to: &Parking, metric: Metric) -> Option<u8> {
    let mut moved = from.iter().zip(to).filter(|(old, new)| old != new);
    let (old, new) = moved.next().filter(|_| moved.next().is_none())?;
    let is_step = old.trailing_zeros().abs_diff(new.trailing_zeros()) == 1;
    let ends = old | new;
    (is_step || metric != Metric::Steps)
        .then_some(u8::MAX >> ends.leading_zeros() & u8::MAX << ends.trailing_zeros())
}

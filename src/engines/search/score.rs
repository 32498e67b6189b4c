//! What one tiling adds to a tally.

use dashu_int::UBig;

use crate::arith::{Tally, Track};
use crate::model::{Instance, Tile};

/// The weight of the tiles so far, and the number of ways that they count.
pub(super) struct Score {
    pub weight: u64,
    pub ways: UBig,
}

impl Score {
    /// Starts the score of a tiling that counts so many times.
    pub fn new(times: u64) -> Self {
        Self {
            weight: 0,
            ways: times.into(),
        }
    }

    pub fn add(&mut self, weight: u64, multiplicity: u64) {
        self.weight += weight;
        if multiplicity > 1 {
            self.ways *= multiplicity;
        }
    }

    /// Adds a tile or, under a fold, an orbit of so many copies of it.
    pub fn add_tile(&mut self, tile: &Tile, copies: u32) {
        self.add(
            u64::from(tile.weight) * u64::from(copies),
            tile.multiplicity,
        );
    }

    /// Enters a score that is made of the instance's tiles.
    pub fn enter(mut self, instance: &Instance, tally: &mut Tally) {
        if instance.chooses_one {
            self.ways *= self.weight;
        }
        match instance.track {
            Track::Plain => tally.add(0, &self.ways),
            Track::Every | Track::Least => tally.add(self.weight, &self.ways),
        }
    }
}

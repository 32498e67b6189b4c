//! The tilings that have been given out, so that none is given again.
//!
//! On a small wrapped board, several tilings may have the same cells. A list has each of them, so
//! what is kept is how often those cells have come up.

use std::collections::BTreeMap;

use crate::error::Result;
use crate::model::Fingerprint;
use crate::model::Placed;
use crate::runtime::{Budget, Reservation};

/// This covers a fingerprint with its text, and its share of the map.
const BYTES_PER_ENTRY: u64 = 128;

/// The record of what has been given. The tilings that it is shown must be sorted.
pub(super) struct Given {
    times: BTreeMap<Fingerprint, Times>,
    reservation: Reservation,
}

#[derive(Default)]
struct Times {
    given: u64,
    /// The number of times that these cells have come up in the present list.
    listed: u64,
}

impl Given {
    pub fn new(budget: &Budget) -> Self {
        Self {
            times: BTreeMap::new(),
            reservation: budget.reserve_nothing(),
        }
    }

    /// Whether to give a tiling that was found by chance.
    pub fn admits_chanced(&mut self, tiling: &[Placed]) -> Result<bool> {
        let times = self.entry(tiling)?;
        let is_new = times.given == 0;
        times.given = times.given.max(1);
        Ok(is_new)
    }

    /// Whether to give the next tiling of the list.
    pub fn admits_listed(&mut self, tiling: &[Placed]) -> Result<bool> {
        Ok(self.entry(tiling)?.list())
    }

    /// Whether to give the next tiling of the list, once nothing but the list is left. This takes
    /// no more memory.
    pub fn admits_listed_at_last(&mut self, tiling: &[Placed]) -> bool {
        self.times.is_empty()
            || self
                .times
                .get_mut(&fingerprint(tiling))
                .is_none_or(Times::list)
    }

    pub fn start_another_list(&mut self) {
        for times in self.times.values_mut() {
            times.listed = 0;
        }
    }

    fn entry(&mut self, tiling: &[Placed]) -> Result<&mut Times> {
        let entries = self.times.len() as u64 + 1;
        self.reservation.resize(entries * BYTES_PER_ENTRY)?;
        Ok(self.times.entry(fingerprint(tiling)).or_default())
    }
}

impl Times {
    /// Notes one more listing, and says whether that is more often than the cells have been given.
    fn list(&mut self) -> bool {
        self.listed += 1;
        let is_new = self.listed > self.given;
        self.given = self.given.max(self.listed);
        is_new
    }
}

fn fingerprint(tiling: &[Placed]) -> Fingerprint {
    let mut numbers = Vec::new();
    for Placed { tile, cells } in tiling {
        numbers.push(*tile);
        numbers.extend(cells.iter().flat_map(|&(row, col)| [row, col]));
    }
    Fingerprint::of(bytemuck::cast_slice::<_, u8>(&numbers))
}

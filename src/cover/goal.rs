//! The states between two rows that are finished tilings of the rows above.

use super::compiled::Cover;
use super::keys::{Key, has_bit, overlap};

/// What such a state looks like, supplies aside.
pub(super) struct Goal {
    /// The cells, into which no tile may reach.
    pub clear: Key,
    /// The marks that must be set, and that no site has tested.
    pub set: Key,
}

impl Cover {
    /// Whether a state between two rows is a finished tiling of the rows above.
    pub fn accepts(&self, key: &[u64]) -> bool {
        let has_chosen = self.chosen_bit().is_none_or(|bit| has_bit(key, bit));
        self.accepts_profile(key) && has_chosen && self.has_used_enough(key)
    }

    /// The same, for a state without its counters.
    pub fn accepts_profile(&self, key: &[u64]) -> bool {
        let mut words = key.iter().zip(&self.goal().set);
        !self.has_covered_cell(key) && words.all(|(word, wanted)| word & wanted == *wanted)
    }

    pub fn has_covered_cell(&self, key: &[u64]) -> bool {
        overlap(key, &self.goal().clear)
    }

    fn has_used_enough(&self, key: &[u64]) -> bool {
        let mut tiles = self.instance().tiles.iter().enumerate();
        tiles.all(|(number, tile)| self.copies_used(number, key) >= tile.supply.least)
    }
}

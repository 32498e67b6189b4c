//! The accepting states: those between two rows that are finished tilings of the rows above.

use super::compiled::Cover;
use super::keys::{Key, has_bit, overlap};

/// The bits that make a state accepting, apart from its counters and its chosen bit.
pub(super) struct AcceptingBits {
    /// The bits that must be clear. They are the cells, since no tile may reach into the rows
    /// below.
    pub clear: Key,
    /// The bits that must be set. They are the required marks that no stop has tested.
    pub set: Key,
}

impl Cover {
    /// Tells whether a state between two rows is a finished tiling of the rows above.
    pub fn accepts(&self, key: &[u64]) -> bool {
        let has_chosen = self.chosen_bit().is_none_or(|bit| has_bit(key, bit));
        self.accepts_profile(key) && has_chosen && self.has_used_enough(key)
    }

    /// Tells whether a state's cells and marks are those of a finished tiling, whatever its
    /// counters say.
    pub fn accepts_profile(&self, key: &[u64]) -> bool {
        let mut words = key.iter().zip(&self.accepting().set);
        !self.has_covered_cell(key) && words.all(|(word, wanted)| word & wanted == *wanted)
    }

    pub fn has_covered_cell(&self, key: &[u64]) -> bool {
        overlap(key, &self.accepting().clear)
    }

    fn has_used_enough(&self, key: &[u64]) -> bool {
        let mut tiles = self.instance().tiles.iter().enumerate();
        tiles.all(|(number, tile)| self.copies_used(number, key) >= tile.supply.least)
    }
}

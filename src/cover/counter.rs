//! The fields of a key that count the copies of tiles in limited supply.

use crate::model::{Instance, Tile};

/// The most values that all counters together may take before `memo` is faster than `split`.
/// Counters travel with `split`'s claims, so many values break its groups into small pieces.
pub(crate) const MANY_COUNTER_VALUES: usize = 64;

/// A field of a key that counts the copies of one tile. It lies within one word, and is just wide
/// enough to hold `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Counter {
    word: usize,
    shift: u32,
    most: u64,
}

impl Counter {
    /// Allots a counter at the first position from bit `end` on where it fits, and moves `end` past
    /// it.
    pub(super) fn after(end: &mut usize, most: u64) -> Self {
        let width = most.ilog2() as usize + 1;
        let would_straddle = *end % 64 + width > 64;
        let start = if would_straddle {
            end.next_multiple_of(64)
        } else {
            *end
        };
        *end = start + width;
        Self {
            word: start / 64,
            shift: start as u32 % 64,
            most,
        }
    }

    #[inline(always)]
    pub(super) fn read(self, key: &[u64]) -> u64 {
        let field = u64::MAX >> self.most.leading_zeros();
        key[self.word] >> self.shift & field
    }

    /// Adds copies to the counter. If the supply does not have that many more, it returns false and
    /// leaves the key as it was.
    #[inline(always)]
    pub(super) fn try_add(self, key: &mut [u64], copies: u32) -> bool {
        if u64::from(copies) > self.most - self.read(key) {
            return false;
        }
        key[self.word] += u64::from(copies) << self.shift;
        true
    }

    /// Returns the counter's one bit, if it counts a single copy.
    pub(super) fn single_bit(self) -> Option<usize> {
        (self.most == 1).then_some(self.word * 64 + self.shift as usize)
    }
}

/// Returns the most that the tile's counter must hold. The tile needs no counter, and the result is
/// `None`, if no tiling can break its supply or if it cannot be used at all.
pub(crate) fn most_to_count(instance: &Instance, tile: &Tile) -> Option<u64> {
    let room = u64::try_from(instance.room_for(tile)).unwrap_or(u64::MAX);
    let most = tile.supply.most.min(room);
    let is_limited = tile.supply.least > 0 || most < room;
    (most > 0 && is_limited).then_some(most)
}

/// Returns the number of values that the counters can take together.
pub(crate) fn counter_values(instance: &Instance) -> f64 {
    let tiles = instance.tiles.iter();
    let limits = tiles.filter_map(|tile| most_to_count(instance, tile));
    limits.map(|most| most as f64 + 1.0).product()
}

/// Tells whether the tiles are a box of pieces: whether there are several counters, which together
/// take more than [`MANY_COUNTER_VALUES`] values. `split` is the fastest with one or two of any
/// size.
pub(crate) fn has_many_counters(instance: &Instance) -> bool {
    const MOST_FOR_SPLIT: usize = 2;

    let counters = (instance.tiles.iter()).filter_map(|tile| most_to_count(instance, tile));
    counters.count() > MOST_FOR_SPLIT && counter_values(instance) > MANY_COUNTER_VALUES as f64
}

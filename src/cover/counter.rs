//! The fields of a key that count the copies of tiles in limited supply.

use crate::model::{Instance, Tile};

/// Counters travel with `split`'s claims. If together they can take more values than this, they
/// shatter its groups, and `memo` is the faster engine.
pub(crate) const MANY_COUNTER_VALUES: usize = 64;

/// It lies within one word, and is just wide enough for `most`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counter {
    word: usize,
    shift: u32,
    most: u64,
}

impl Counter {
    /// A counter at the first place from bit `end` on where it fits. `end` moves past it.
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

    /// False, with the key as it was, if the supply does not have that many more.
    #[inline(always)]
    pub(super) fn try_add(self, key: &mut [u64], copies: u32) -> bool {
        if u64::from(copies) > self.most - self.read(key) {
            return false;
        }
        key[self.word] += u64::from(copies) << self.shift;
        true
    }

    /// The counter's one bit, if it counts a single copy.
    pub(super) fn single_bit(self) -> Option<usize> {
        (self.most == 1).then_some(self.word * 64 + self.shift as usize)
    }
}

/// The most that the tile's counter must hold. `None` if no tiling can break its supply, or if the
/// tile cannot be used at all.
pub(crate) fn most_to_count(instance: &Instance, tile: &Tile) -> Option<u64> {
    let room = instance.board.free_cells() / tile.area();
    let room = u64::try_from(room).unwrap_or(u64::MAX);
    let most = tile.supply.most.min(room);
    let is_limited = tile.supply.least > 0 || most < room;
    (most > 0 && is_limited).then_some(most)
}

pub(crate) fn has_many_counters(instance: &Instance) -> bool {
    let tiles = instance.tiles.iter();
    let limits = tiles.filter_map(|tile| most_to_count(instance, tile));
    let values: f64 = limits.map(|most| most as f64 + 1.0).product();
    values > MANY_COUNTER_VALUES as f64
}

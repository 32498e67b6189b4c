//! Allocates slots to symbols, as registers are allocated, so that a tape runs in as little memory
//! as it can.
//!
//! The tape is walked backwards. A symbol takes a slot at its last use, and frees it at the sum
//! that makes it. A sum whose symbol has no slot by then is never used, and is dropped.

use super::symbols::Symbols;
use super::tape::{FIRST_SLOT, Load, Sum, Sums, TRASH_SLOT, Tape};
use crate::arith::Track;

/// Allocates the slots of one tape after another. It is kept between tapes only to reuse its
/// buffers.
#[derive(Default)]
pub(super) struct SlotAssigner {
    /// The slot of each symbol, which is [`TRASH_SLOT`] until a use of the symbol is met.
    slot_of: Vec<u32>,
    /// The free slots. The one that was freed last is taken first, since it is still in the cache.
    vacant: Vec<u32>,
    /// The first slot that no symbol has had.
    never_used: u32,
}

impl SlotAssigner {
    /// Makes the tape that does the sums in this `order`. `loads` and `stores` name symbols.
    ///
    /// Its gain, its store weights and its most weight are left for the recorder to fill in.
    pub fn assign(
        &mut self,
        symbols: Symbols,
        order: impl DoubleEndedIterator<Item = usize>,
        mut loads: Vec<Load>,
        mut stores: Vec<u32>,
        track: Track,
    ) -> Tape {
        self.reset(symbols.len());
        for store in &mut stores {
            *store = self.slot_for(*store);
        }

        let mut sums = Vec::with_capacity(symbols.sums.len());
        let mut sum_weights = Vec::new();
        for number in order.rev() {
            let to = self.slot_of[symbols.made_by(number)];
            if to == TRASH_SLOT {
                continue;
            }
            self.vacant.push(to);
            let sum = symbols.sums[number];
            let a = self.slot_for(sum.a);
            let b = self.slot_for(sum.b);
            sums.push(Sum { to, a, b });
            if track != Track::Plain {
                sum_weights.push(sum.weight);
            }
        }
        sums.reverse();
        sum_weights.reverse();

        for load in &mut loads {
            *load = self.with_slot(*load);
        }
        Tape {
            loads,
            sums: Sums::new(sums, self.never_used as usize),
            stores,
            sum_weights,
            store_weights: Vec::new(),
            gain: 1.0,
            most_weight: 0,
        }
    }

    fn reset(&mut self, symbols: usize) {
        self.slot_of.clear();
        self.slot_of.resize(symbols, TRASH_SLOT);
        self.vacant.clear();
        self.never_used = FIRST_SLOT;
    }

    /// Returns the symbol's slot, which it is given now if it has none.
    #[inline(always)]
    fn slot_for(&mut self, symbol: u32) -> u32 {
        let slot = &mut self.slot_of[symbol as usize];
        if *slot == TRASH_SLOT {
            *slot = self.vacant.pop().unwrap_or_else(|| {
                self.never_used += 1;
                self.never_used - 1
            });
        }
        *slot
    }

    /// Replaces the symbol of a load by that symbol's slot.
    #[inline(always)]
    fn with_slot(&self, load: Load) -> Load {
        let slot = match load {
            Load::UNUSED => TRASH_SLOT,
            _ => self.slot_of[load.slot()],
        };
        match slot {
            TRASH_SLOT => Load::setting(TRASH_SLOT),
            _ => load.redirected(slot),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::symbols::SymbolSum;
    use super::*;

    #[test]
    fn a_dead_sum_is_dropped_and_a_slot_is_used_again() {
        // Symbols 0 to 2 are loaded. 3 = 0 + 1 is stored, and 4 = 1 + 2 is not.
        let sums = [(0, 1), (1, 2)].map(|(a, b)| SymbolSum { a, b, weight: 0 });
        let symbols = Symbols {
            loaded: 3,
            sums: &sums,
        };
        let loads = [0, 1, 2].map(Load::setting).into();
        let tape = SlotAssigner::default().assign(symbols, 0..2, loads, vec![3], Track::Plain);
        assert_eq!(tape.loads, [2, 3, TRASH_SLOT].map(Load::setting));
        assert_eq!(tape.sums.list(), [Sum { to: 2, a: 2, b: 3 }]);
        assert_eq!(tape.stores, [2]);
        assert_eq!(tape.slots(), 4);
    }
}

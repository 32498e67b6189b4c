//! Allocates slots to symbols, as registers are allocated, so that a tape runs in as little memory
//! as it can.
//!
//! The tape is walked backwards. A symbol takes a slot at its last use, and frees it at the sum
//! that makes it. A sum whose symbol has no slot by then is never used, and is dropped.

use super::sums::{MOST_TERMS, SumsFromLast};
use super::symbols::Symbols;
use super::tape::{FIRST_SLOT, Load, TRASH_SLOT, Tape};
use super::{fusion, locality};
use crate::arith::Track;

/// A tape that is run for this many halves in all repays joining its sums.
const HALVES_TO_REPAY_FUSION: usize = 200;
/// One that is run for this many also repays ordering them for the cache.
const HALVES_TO_REPAY_ORDERING: usize = 700;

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
    sums: SumsFromLast,
}

impl SlotAssigner {
    /// Makes a tape that will be run for about this many `halves`. `loads` and `stores` name
    /// symbols.
    ///
    /// Its gain, its store weights and its most weight are left for the caller to fill in.
    pub fn assign(
        &mut self,
        symbols: Symbols,
        halves: usize,
        mut loads: Vec<Load>,
        stores: &[u32],
        track: Track,
    ) -> Tape {
        self.reset(symbols.len());
        let stored_slots = stores.iter().map(|&symbol| self.slot_for(symbol)).collect();
        let order = if halves >= HALVES_TO_REPAY_ORDERING {
            locality::order(symbols)
        } else {
            (0..symbols.sums.len() as u32).collect()
        };

        let mut sum_weights = Vec::new();
        if track == Track::Plain && halves >= HALVES_TO_REPAY_FUSION {
            for sum in fusion::fuse(symbols, &order, stores).iter().rev() {
                self.prepend(sum.made as usize, sum.terms());
            }
        } else {
            for &number in order.iter().rev() {
                let sum = symbols.sums[number as usize];
                let is_used = self.prepend(symbols.made_by(number as usize), &[sum.a, sum.b]);
                if is_used && track != Track::Plain {
                    sum_weights.push(sum.weight);
                }
            }
            sum_weights.reverse();
        }

        for load in &mut loads {
            *load = self.with_slot(*load);
        }
        Tape {
            loads,
            sums: self.sums.finish(self.never_used as usize),
            stores: stored_slots,
            sum_weights,
            store_weights: Vec::new(),
            gain: 1.0,
            most_weight: 0,
        }
    }

    /// Puts the sum that makes a symbol before those so far, and tells whether it was needed.
    #[inline(always)]
    fn prepend(&mut self, made: usize, terms: &[u32]) -> bool {
        let to = self.slot_of[made];
        if to == TRASH_SLOT {
            return false;
        }
        self.vacant.push(to);
        let mut slots = [TRASH_SLOT; MOST_TERMS];
        for (slot, &term) in slots.iter_mut().zip(terms) {
            *slot = self.slot_for(term);
        }
        self.sums.prepend(to, &slots[..terms.len()]);
        true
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
        let tape = SlotAssigner::default().assign(symbols, 1, loads, &[3], Track::Plain);
        assert_eq!(tape.loads, [2, 3, TRASH_SLOT].map(Load::setting));
        assert_eq!(tape.sums.of_two_terms(), [[2, 2, 3]]);
        assert_eq!(tape.stores, [2]);
        assert_eq!(tape.slots(), 4);
    }
}

//! A tape as it is first recorded, in static single assignment form.
//!
//! A *symbol* is the name of a count, which has no slot yet. Each distinct input is a symbol, and
//! then each sum makes the next one. No symbol is ever written twice.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;

use super::occupancy::Members;

/// The count at a node.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct SymbolicCount {
    pub symbol: u32,
    /// The weight gained since that symbol was made.
    pub weight: u32,
    /// The members of the group that can get there.
    pub members: Members,
}

impl SymbolicCount {
    /// Returns the sum of two counts, and the count of the new `symbol` that it makes. The weight
    /// that both have gained is not applied yet, but carried along.
    #[inline(always)]
    pub fn plus(self, other: Self, symbol: usize) -> (SymbolSum, Self) {
        let is_lighter = self.weight <= other.weight;
        let sum = SymbolSum {
            a: select_unpredictable(is_lighter, self.symbol, other.symbol),
            b: select_unpredictable(is_lighter, other.symbol, self.symbol),
            weight: self.weight.abs_diff(other.weight),
        };
        let total = Self {
            symbol: symbol as u32,
            weight: self.weight.min(other.weight),
            members: self.members.or(other.members),
        };
        (sum, total)
    }

    /// Returns this count, or the other if the condition holds. It goes field by field, which keeps
    /// both in registers.
    #[inline(always)]
    pub fn or_if(self, condition: bool, other: Self) -> Self {
        Self {
            symbol: select_unpredictable(condition, other.symbol, self.symbol),
            weight: select_unpredictable(condition, other.weight, self.weight),
            members: select_unpredictable(condition, other.members, self.members),
        }
    }
}

/// The sum of two symbols, of which `b` has gained `weight` more than `a`.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub(super) struct SymbolSum {
    pub a: u32,
    pub b: u32,
    pub weight: u32,
}

/// The symbols of one tape: first its inputs, and then one for each sum.
#[derive(Clone, Copy)]
pub(super) struct Symbols<'a> {
    /// The number of symbols that are inputs.
    pub loaded: usize,
    pub sums: &'a [SymbolSum],
}

impl Symbols<'_> {
    pub fn len(self) -> usize {
        self.loaded + self.sums.len()
    }

    /// Returns the symbol that a sum makes.
    #[inline(always)]
    pub fn made_by(self, sum: usize) -> usize {
        self.loaded + sum
    }
}

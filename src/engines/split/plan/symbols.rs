//! A tape as it is first recorded, in static single assignment form.
//!
//! A *symbol* is the name of a count, which has no slot yet. Each distinct input is a symbol, and
//! then each sum makes the next one. No symbol is ever written twice.

/// The sum of two symbols, of which `b` has gained `weight` more than `a`.
#[derive(Clone, Copy, Debug, Default)]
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

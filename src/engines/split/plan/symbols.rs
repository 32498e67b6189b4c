//! A tape as it is first recorded, with a symbol for each count and no slots yet.
//!
//! Each distinct input is a symbol, and then each sum makes the next one. No symbol is ever
//! written twice.

/// Adds two symbols, of which `b` has gained `weight` more than `a`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SymbolSum {
    pub a: u32,
    pub b: u32,
    pub weight: u32,
}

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

    /// The symbol that a sum makes.
    #[inline(always)]
    pub fn made_by(self, sum: usize) -> usize {
        self.loaded + sum
    }
}

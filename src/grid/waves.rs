//! Breadth-first search, a word of cells at a time.

use std::ops::ControlFlow;

use super::{Bitboard, Cell, WordColumns, column_bit};

/// The cells at one distance, as the indices of words and some bits of each. A word may come twice.
type Wave = Vec<(usize, u64)>;

/// Calls `visit(distance, index, bits)` for the cells at each distance from `starts` in turn, until
/// it breaks. Words are numbered by [`WordColumns`].
///
/// Only words at the wave's edge are touched, and each cell joins one wave, so time is linear in
/// the grid.
pub(crate) fn waves<B>(
    open: &Bitboard,
    starts: &[Cell],
    mut visit: impl FnMut(usize, usize, u64) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let columns = WordColumns::of(open);
    let mut dry = columns.copy(open);
    let mut wave = Wave::new();
    for &(row, col) in starts {
        if open.contains((row, col)) {
            let index = columns.word_of((row, col));
            wet(&mut dry, &mut wave, index, column_bit(col));
        }
    }

    let mut next = Wave::new();
    let mut distance = 0;
    while !wave.is_empty() {
        for (index, bits) in wave.drain(..) {
            visit(distance, index, bits)?;
            wet(&mut dry, &mut next, index, (bits << 1) | (bits >> 1));
            wet(&mut dry, &mut next, index.wrapping_sub(1), bits);
            wet(&mut dry, &mut next, index + 1, bits);
            columns.beside(index, bits, |index, bits| {
                wet(&mut dry, &mut next, index, bits)
            });
        }
        std::mem::swap(&mut wave, &mut next);
        distance += 1;
    }
    ControlFlow::Continue(())
}

/// Takes those of `bits` that are still dry into the wave.
#[inline(always)]
fn wet(dry: &mut [u64], wave: &mut Wave, index: usize, bits: u64) {
    if let Some(word) = dry.get_mut(index)
        && *word & bits != 0
    {
        wave.push((index, *word & bits));
        *word &= !bits;
    }
}

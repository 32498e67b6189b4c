//! The order in which floods keep a grid's words.

use super::{Bitboard, Cell, WORD_BITS, ones};

const LEFTMOST: u64 = 1;
const RIGHTMOST: u64 = 1 << (WORD_BITS - 1);

/// Numbers a grid's words down each column of words, with a blank one after each column.
///
/// A flood steps to the next row 64 times as often as to the next column, so this order keeps it in
/// cache. A step off any edge of the grid comes to a blank word or to an index out of range, so a
/// flood needs no other test for edges.
#[derive(Clone, Copy)]
pub(crate) struct WordColumns {
    /// The number of words in a column, with the blank one.
    height: usize,
    /// The number of words in all the columns.
    pub words: usize,
}

impl WordColumns {
    pub fn of(grid: &Bitboard) -> Self {
        let height = grid.rows() + 1;
        let words = height * grid.stride();
        Self { height, words }
    }

    /// The index of the word that holds a cell.
    #[inline(always)]
    pub fn word_of(self, (row, col): Cell) -> usize {
        col / WORD_BITS * self.height + row
    }

    /// The cells that `bits` stand for in the word at `index`.
    pub fn cells(self, index: usize, bits: u64) -> impl Iterator<Item = Cell> {
        let row = index % self.height;
        let left = index / self.height * WORD_BITS;
        ones(bits).map(move |bit| (row, left + bit))
    }

    /// Copies the grid's words into this order.
    pub(super) fn copy(self, grid: &Bitboard) -> Vec<u64> {
        let mut words = vec![0; self.words];
        for row in 0..grid.rows() {
            let places = words.iter_mut().skip(row).step_by(self.height);
            for (place, word) in places.zip(grid.row(row)) {
                *place = *word;
            }
        }
        words
    }

    /// Flips the cells of `grid` that `words`, which are in this order, have set.
    pub(super) fn toggle(self, grid: &mut Bitboard, words: &[u64]) {
        for row in 0..grid.rows() {
            let flips = words.iter().skip(row).step_by(self.height);
            for (word, flip) in grid.row_mut(row).iter_mut().zip(flips) {
                *word ^= flip;
            }
        }
    }

    /// Calls `visit(index, bits)` for the cells of other words that lie left and right of `bits` of
    /// the word at `index`.
    #[inline(always)]
    pub(super) fn beside(self, index: usize, bits: u64, mut visit: impl FnMut(usize, u64)) {
        if bits & LEFTMOST != 0 {
            visit(index.wrapping_sub(self.height), RIGHTMOST);
        }
        if bits & RIGHTMOST != 0 {
            visit(index + self.height, LEFTMOST);
        }
    }
}

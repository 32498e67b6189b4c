//! The complement of a state, on a board that is its own mirror image from top to bottom.
//!
//! Two partial tilings make a whole one if the second, turned upside down, covers just the cells
//! that the first leaves open. Each of their two states is then the *complement* of the other:
//! where one covers a cell ahead of its scan, the other has left a cell open behind its own.

use std::ops::Range;

use super::compiled::Cover;
use super::keys::{Key, flip_bit, has_bit};
use super::span::{Cut, CutSide};
use crate::grid::Cell;

/// Maps the halves of a scan that has done `from_base` rows to their complements in a scan that has
/// done `to_base` rows.
pub(crate) struct Complements<'a> {
    pub cover: &'a Cover,
    pub cut: Cut,
    pub from_base: usize,
    pub to_base: usize,
}

impl Complements<'_> {
    /// Returns the complement of a half. The result is `None` if no key can hold it, because it has
    /// an open cell above its window or a covered cell below.
    pub fn of(&self, half: &[u64], side: CutSide) -> Option<Key> {
        let instance = self.cover.instance();
        let lines = self.cover.lines();
        let window = lines.rows_in_window(self.to_base);
        let cols = (0..instance.cols()).filter(|&col| self.cut.side_of(col) == side);
        let mut complement = self.cover.empty_key();
        for row in self.rows_in_doubt() {
            for col in cols.clone().filter(|&col| instance.is_open((row, col))) {
                let must_cover = !self.covers(half, (instance.rows() - 1 - row, col));
                if !window.contains(&row) {
                    let does_cover = row < window.start;
                    if must_cover != does_cover {
                        return None;
                    }
                } else if must_cover {
                    flip_bit(&mut complement, lines.bit(self.to_base, (row, col)));
                }
            }
        }
        Some(complement)
    }

    /// Returns the rows that either window holds, as the complement numbers them.
    fn rows_in_doubt(&self) -> Range<usize> {
        let rows = self.cover.rows();
        let from = self.cover.lines().rows_in_window(self.from_base);
        let to = self.cover.lines().rows_in_window(self.to_base);
        to.start.min(rows - from.end)..to.end.max(rows - from.start)
    }

    /// Tells whether a half covers a cell. It covers all above its window, and none below.
    fn covers(&self, half: &[u64], cell: Cell) -> bool {
        let lines = self.cover.lines();
        let window = lines.rows_in_window(self.from_base);
        let (row, _) = cell;
        if window.contains(&row) {
            has_bit(half, lines.bit(self.from_base, cell))
        } else {
            row < window.start
        }
    }
}
